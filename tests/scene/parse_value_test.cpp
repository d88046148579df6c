#include "scene/parse_value.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <random>

#include "support/scenes.hpp"

namespace orrery::test {
namespace {

/// The value in canonical form or "none", followed by '!' if the text is invalid.
std::string parseAndFormat(std::string_view typeName, std::string_view text,
                           Encoding encoding = Encoding::xml) {
  const FieldType type = FieldType::named(typeName).value();
  std::optional<ValueProblem> problem;
  const std::optional<Value> value = parseValue(text, type, encoding, problem);
  return (value ? toString(*value, type) : "none") + (problem ? "!" : "");
}

}  // namespace

TEST_CASE("field values parse by their type, and invalid text gives what a browser uses") {
  CHECK(parseAndFormat("SFVec3f", " +1, .5\n-2E1") == "1 0.5 -20");
  CHECK(parseAndFormat("SFVec3f", "1 2") == "none!");
  CHECK(parseAndFormat("SFVec3f", "1 2 3 4") == "1 2 3!");
  CHECK(parseAndFormat("SFFloat", "") == "none");
  CHECK(parseAndFormat("SFFloat", "1.5f") == "none!");
  CHECK(parseAndFormat("MFVec2f", "1 2, 3 4, 5") == "1 2, 3 4!");
  CHECK(parseAndFormat("MFFloat", "1 - 2") == "1!");
  CHECK(parseAndFormat("MFInt32", "0xFFFFFFFF -0x10 7.0") == "-1 -16 7");
  CHECK(parseAndFormat("MFInt32", "1 2.5") == "1!");
  CHECK(parseAndFormat("MFBool", "TRUE false 1") == "true false true");
  CHECK(parseAndFormat("MFString", R"("a\"b", "")") == R"("a\"b" "")");
  CHECK(parseAndFormat("MFString", "a b") == "\"a b\"");
  CHECK(parseAndFormat("SFString", "\"a\"") == "\"a\"");
  CHECK(parseAndFormat("SFString", "\"a\"", Encoding::classic) == "a");
  CHECK(parseAndFormat("MFFloat", "1#2\n3", Encoding::classic) == "1 3");
  CHECK(parseAndFormat("MFFloat", "0 0,5 1") == "0 0 5 1!");
  CHECK(parseAndFormat("MFFloat", "0, 0,5 ,1", Encoding::json) == "0 0 5 1");
  CHECK(parseAndFormat("SFColor", "red") == "none!");
  CHECK(parseAndFormat("SFColor", "red", Encoding::html) == "1 0 0");
}

TEST_CASE("decimal numbers of any length round as strtod does") {
  std::mt19937_64 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must repeat.
  std::string text = "-0 -0.0";
  std::vector<double> expected{-0.0, -0.0};
  for (int i = 0; i < 20'000; ++i) {
    std::string number = fmt::format("{:020}", random()).substr(random() % 20);
    number.insert(random() % (number.size() + 1), ".");
    if (i % 2 == 0) number.insert(0, "-");
    expected.push_back(std::strtod(number.c_str(), nullptr));
    text += (i % 3 == 0 ? ", " : " ") + number;
  }
  std::optional<ValueProblem> problem;
  const Value value = parseValue(text, {Element::Double, true}, Encoding::xml, problem).value();
  CHECK(value == Value(std::span<const double>(expected)));
  CHECK(std::signbit(value.number()));
}

TEST_CASE("default values are those of ISO/IEC 19775-1, clause 5") {
  const auto [typeName, expected] = GENERATE(table<std::string, std::string>({
      {"SFVec3f", "0 0 0"},
      {"SFVec4f", "0 0 0 1"},
      {"SFVec4d", "0 0 0 1"},
      {"SFColorRGBA", "0 0 0 0"},
      {"SFRotation", "0 0 1 0"},
      {"SFMatrix3f", "1 0 0 0 1 0 0 0 1"},
      {"SFImage", "0 0 0"},
      {"MFVec4f", ""},
  }));
  const FieldType type = FieldType::named(typeName).value();
  CHECK(toString(makeZeroValue(type), type) == expected);
}

}  // namespace orrery::test
