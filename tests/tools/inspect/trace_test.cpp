#include <nlohmann/json.hpp>

#include "tools/inspect/chains.hpp"

namespace orrery::test {
namespace {

std::vector<nlohmann::json> recordTrace(const std::string& nodes, TraceOptions trace,
                                        const Options& options = {}) {
  trace.json = true;
  std::string text;
  writeTrace(parseScene(nodes), trace, options, [&](std::string_view part) { text += part; });
  std::vector<nlohmann::json> events;
  for (std::size_t start = 0; start < text.size(); start = text.find('\n', start) + 1) {
    events.push_back(nlohmann::json::parse(text.substr(start, text.find('\n', start) - start)));
  }
  return events;
}

}  // namespace

TEST_CASE("a trace has each event in order, with its value and cause") {
  const auto events =
      recordTrace(makeMovingBoxXml(), {.frames = {.at = {0.25}},
                                       .fields = {"*fraction*", "Box.set_translation"},
                                       .kinds = {"received"}});
  REQUIRE(events.size() == 2);
  CHECK(events[0] == nlohmann::json::parse(R"({"frame":15, "time":0.25, "kind":"received",
      "node":"Path", "field":"set_fraction", "value":0.25, "cause":"Clock.fraction_changed"})"));
  CHECK(events[1]["value"] == nlohmann::json{4, 0, 0});
  CHECK(events[1]["cause"] == "Path.value_changed");
}

TEST_CASE("a trace covers the requested frames and no others") {
  const auto frames = [](const Frames& requested) {
    std::vector<int> frameNumbers;
    for (const auto& event : recordTrace(
             makeMovingBoxXml(), {.frames = requested, .fields = {"Clock.fraction_changed"}})) {
      frameNumbers.push_back(event["frame"]);
    }
    return frameNumbers;
  };
  CHECK(frames({.count = 3}) == std::vector{0, 1, 2});
  CHECK(frames({.start = 1, .count = 62}) == std::vector{60, 61});
  CHECK(frames({.at = {0.51}}) == std::vector{30});
}

TEST_CASE("a trace shows a start that a running timer ignores") {
  const Options clicks{.events = {{1, "Touch.touchTime", "now"}, {1.5, "Touch.touchTime", "now"}}};
  const auto ignored =
      recordTrace(makeClickedBoxXml(), {.frames = {.duration = 3}, .kinds = {"ignored"}}, clicks);
  REQUIRE(ignored.size() == 1);
  CHECK(ignored[0]["time"] == 1.5);
  CHECK(ignored[0]["field"] == "startTime");
  CHECK(ignored[0]["cause"] == "Touch.touchTime");
  CHECK(recordTrace(makeClickedBoxXml(), {.nodes = {"Touch"}}, clicks).at(0)["cause"] == "outside");
}

TEST_CASE("a trace shows where a loop of ROUTEs is broken") {
  const auto breaks = recordTrace("<Transform DEF='A'/><Transform DEF='B'/>" +
                                      route("A.scale", "B.scale") + route("B.scale", "A.scale"),
                                  {.frames = {.count = 1}, .kinds = {"loop-break"}},
                                  {.events = {{0, "A.scale", "2 2 2"}}});
  REQUIRE(breaks.size() == 1);
  CHECK(breaks[0]["node"] == "A");
  CHECK(breaks[0]["cause"] == "B.scale");
}

TEST_CASE("a filter that can match nothing is an error") {
  const auto captureCode = [](const TraceOptions& trace) {
    return captureErrorCode([&] { std::ignore = recordTrace(makeMovingBoxXml(), trace); });
  };
  CHECK(captureCode({.nodes = {"Clokc"}}) == "unknown-name");
  CHECK(captureCode({.fields = {"*.colour"}}) == "unknown-name");
  CHECK(captureCode({.kinds = {"lost"}}) == "unknown-name");
}

TEST_CASE("trace prints a line for each event") {
  CHECK(runShell("orrery trace scenes/door.x3d --events scenes/door.events --fields '*.isActive'")
            .out ==
        "    1.0000  sent        Opening.isActive = true  <- tick\n"
        "    3.0000  sent        Opening.isActive = false  <- tick\n");
}

}  // namespace orrery::test
