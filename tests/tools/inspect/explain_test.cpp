#include "tools/inspect/chains.hpp"

namespace orrery::test {
namespace {

/// The text before the details of the first row.
std::string explainSummary(const std::string& nodes, double time, const Options& options = {}) {
  const std::string text = explain(parseScene(nodes), {"Box", time}, options);
  return text.substr(0, text.find("\n\n"));
}

}  // namespace

TEST_CASE("explain goes from the value back through the keys to the timer") {
  CHECK(explain(parseScene(makeMovingBoxXml("loop='true' cycleInterval='8'")), {"Box", 9}) ==
        "Box is moving at t = 9 s (frame 540).\n"
        "\n"
        "Box  Transform  test.x3d:3\n"
        "  translation 2 0 0\n"
        "    from PositionInterpolator 'Path'  test.x3d:2\n"
        "      has fraction 0.125, 25% of the way from key 0 (0 0 0) to key 0.5 (8 0 0), and "
        "gives 2 0 0\n"
        "      fraction from TimeSensor 'Clock'  test.x3d:1\n"
        "        is at fraction 0.125 of a loop of 8 s, started at t = 0\n"
        "  in the world: at 2 0 0\n");
}

TEST_CASE("explain gives each ancestor's part, and summarises the distant ones") {
  const std::string text = explain(parseScene(makeNestedTransformsXml(5)), {"N4", 0, 1});
  CHECK_THAT(text, ContainsSubstring("N3  Transform  test.x3d:1\n"
                                     "  translation 1 0 0  (written at test.x3d:1)\n"
                                     "  in N2: at 1 0 0\n"
                                     "  in the world: at 4 0 0\n"));
  CHECK_THAT(text, ContainsSubstring("N2 and the 2 above it"));
}

TEST_CASE("explain says why a node is stationary") {
  CHECK_THAT(explainSummary(boxXml, 1), ContainsSubstring("Box is stationary at t = 1 s"));
  CHECK_THAT(explainSummary(boxXml + makePathXml(), 1), ContainsSubstring("'Path'"));
  CHECK_THAT(explainSummary(makeMovingBoxXml("enabled='false'"), 1),
             ContainsSubstring("'Clock' is disabled"));
  CHECK_THAT(explainSummary(makeMovingBoxXml("startTime='5'"), 1),
             ContainsSubstring("until t = 5"));
  CHECK_THAT(explainSummary(makeMovingBoxXml("startTime='-5'"), 1),
             ContainsSubstring("ended at time -4"));
  CHECK_THAT(explainSummary(makeMovingBoxXml(""), 3), ContainsSubstring("has finished"));
  CHECK_THAT(explainSummary(makeMovingBoxXml("loop='true' pauseTime='0.25'"), 3),
             ContainsSubstring("paused at fraction 0.25"));
  CHECK_THAT(explainSummary(makeClickedBoxXml(), 1),
             ContainsSubstring("waits for Touch.touchTime"));
  CHECK_THAT(explainSummary(makeClickedBoxXml(), 1.25, {.events = {{1, "Touch.touchTime", "now"}}}),
             ContainsSubstring("is moving"));
  CHECK_THAT(
      explainSummary(boxXml + makePathXml() + route("Path.value_changed", "Box.translation"), 1),
      ContainsSubstring("no ROUTE to its set_fraction"));
  CHECK_THAT(
      explainSummary(
          makeMovingBoxXml("loop='true'",
                           "<PositionInterpolator DEF='Path' key='0 1' keyValue='1 2 3, 1 2 3'/>"),
          0.5),
      ContainsSubstring("the same value at key 1"));
}

TEST_CASE("explain reads the right node where a name is used twice, or there is none") {
  const Scene scene = Scene::fromString(R"(#VRML V2.0 utf8
    PROTO Slide [eventIn SFFloat in eventOut SFVec3f out] { PositionInterpolator {
      key [0 1] keyValue [0 0 0, 8 0 0] set_fraction IS in value_changed IS out } }
    DEF Clock TimeSensor { enabled FALSE }
    DEF Clock TimeSensor { loop TRUE cycleInterval 4 }
    DEF Path Slide {} DEF Box Transform {}
    ROUTE Clock.fraction_changed TO Path.in ROUTE Path.out TO Box.translation)");
  CHECK_THAT(explain(scene, {"Box", 1}), ContainsSubstring("has fraction 0.25, 25% of the way"));
}

TEST_CASE("the Earth's fraction and angle show in explain") {
  const CommandResult result = runShell("orrery explain scenes/solar_system.x3d Moon --at 10");
  CHECK_THAT(result.out, ContainsSubstring("fraction 0.273973 of a loop of 36.5 s"));
  CHECK_THAT(result.out, ContainsSubstring("rotation 0 1 0 1.72142"));
  CHECK(runShell("orrery explain scenes/solar_system.x3d Mars").status == 2);
}

}  // namespace orrery::test
