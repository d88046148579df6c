#include "orrery/times.hpp"

#include "support/catch.hpp"

namespace orrery::test {

TEST_CASE("a date counts seconds from noon UTC on 1 January 2000") {
  const auto [text, expected] = GENERATE(table<std::string, double>({
      {"2000-01-01T12:00Z", 0},
      {"2000 JAN 01 12:00:00", 0},
      {"2000 january 1 12:00", 0},
      {"2000-01-01", -43200},
      {"2000-03-01 12:00:01.25 UTC", 60 * 86400 + 1.25},
      {"2000-01-01T07:00-05", 0},
      {"2000-01-01T07:00:00-05:00", 0},
      {"2000-01-01T17:30+0530", 0},
      {"2000-01-01T08:30-03:30", 0},
      {"2001-01-01T13", 366 * 86400 + 3600},
  }));
  CAPTURE(text);
  CHECK(parseDate(text) == expected);
}

TEST_CASE("an invalid or ambiguous date is rejected") {
  const std::string text =
      GENERATE("2001-02-29", "01-02-2003", "2000-13-01", "2000-01-01T25:00", "2000-01-01T12:61",
               "2000-01-01T12:00 EST", "2000-01-01T12:00+", "2000-01-01T12:00+05x", "2000", "");
  CAPTURE(text);
  CHECK_FALSE(parseDate(text));
}

TEST_CASE("a duration has an optional unit") {
  CHECK(parseDuration("2.5") == 2.5);
  CHECK(parseDuration("300ms") == 0.3);
  CHECK(parseDuration("3 s") == 3);
  CHECK(parseDuration("1.5min") == 90);
  CHECK(parseDuration("2h") == 7200);
  CHECK(parseDuration("1e1d") == 864000);
  CHECK_FALSE(parseDuration("5m"));
  CHECK_FALSE(parseDuration("s"));
  CHECK_FALSE(parseDuration("1e308d"));
}

TEST_CASE("a decimal step gives decimal frame times") {
  CHECK(makeFrameRate(0.1).frame(3).time == 0.3);
  CHECK(makeFrameRate(0.07).frame(100).time == 7);
  CHECK(makeFrameRate(86400).frame(2).time == 172800);
}

TEST_CASE("dates select epoch 0, unless one is before 2000") {
  CHECK_FALSE(chooseEpoch(std::array{TimeValue{5}}));
  CHECK(chooseEpoch(std::array{TimeValue{5}, TimeValue{9, true}}) == 0);
  CHECK(chooseEpoch(std::array{TimeValue{-7, true}, TimeValue{9, true}}) == -7);
}

}  // namespace orrery::test

TEST_CASE("a date in the basic format, and an X3D time as a date") {
  CHECK(orrery::parseDate("20000102T1200Z") == 86400);
  CHECK(orrery::parseDate("20000102T120030Z") == 86430);
  CHECK_FALSE(orrery::parseDate("2000-01-02T00:00+99"));
  CHECK(orrery::formatDate(86430.4) == "2000-01-02T12:00:30Z");
  CHECK(orrery::formatDate(-43201) == "1999-12-31T23:59:59Z");
}
