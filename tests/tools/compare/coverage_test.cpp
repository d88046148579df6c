// The times, scenarios and channels of a default comparison.
#include "comparison_fixtures.hpp"

namespace orrery::test {
namespace {

std::vector<std::string> listScenarioNames(std::string_view nodes) {
  std::vector<std::string> names;
  for (const Scenario& scenario : listScenarios(parseScene(nodes))) names.push_back(scenario.name);
  return names;
}

std::string makeScript(std::string_view inputType, std::string_view body) {
  return fmt::format(
      "<Transform DEF='Box'/><Script DEF='S'><field name='input' type='{}' accessType='inputOnly'/>"
      "<field name='p' type='SFVec3f' accessType='outputOnly'/>"
      "<![CDATA[ecmascript: var n = 0; function input(v) {{ {} }}]]></Script>{}",
      inputType, body, route("S.p", "Box.translation"));
}

}  // namespace

TEST_CASE("the times run past what is written in a timer, and for two cycles") {
  const std::string loop = makeSlider("cycleInterval='4' loop='true'");
  CHECK(compareNodes(loop, loop).end.time == 8);
  checkEditDiffers(loop, "loop='true'", "loop='false'");
  checkEditDiffers(loop, "loop='true'", "loop='true' stopTime='100'");
  checkEditDiffers(loop, "loop='true'", "loop='true' pauseTime='30'");
  checkEditDiffers(makeSlider("cycleInterval='4' loop='true' stopTime='5000'"), "5000", "5004");
  checkEditDiffers(makeSlider("startTime='1e6'"), "1 0 0", "2 0 0");
}

TEST_CASE("motion after the golden's last time is a difference") {
  const std::string box = "<Transform DEF='Box'/>";
  const auto makeRamp = [&](std::string_view timer, std::string_view keys) {
    return box + animate(timer, "PositionInterpolator", keys, "Box.translation");
  };
  const std::string shortRamp = makeRamp("cycleInterval='2'", "key='0 1' keyValue='0 0 0 2 0 0'");
  const std::string longRamp =
      makeRamp("cycleInterval='8'", "key='0 0.25 0.75 1' keyValue='0 0 0 2 0 0 2 0 0 2 9 0'");
  checkVerdict(false, shortRamp, longRamp);
  checkVerdict(true, shortRamp, replaceAll(longRamp, "2 9 0", "2 0 0"));

  const std::string fourCycles =
      makeRamp("cycleInterval='4' loop='true'",
               "key='0 .125 .25 .375 .5 .625 .75 .875 1' "
               "keyValue='0 0 0 1 0 0 0 0 0 1 0 0 0 0 0 1 0 0 0 0 0 1 0 0, 0 0 0'");
  const std::string oneCycle = replaceAll(makeSlider("loop='true'"), "<Shape><Box/></Shape>", "");
  checkVerdict(true, oneCycle, fourCycles);
  checkVerdict(false, oneCycle, replaceAll(fourCycles, "1 0 0,", "1.1 0 0,"));
}

TEST_CASE("key intervals between frames and cycles that alias with them are sampled") {
  checkEditDiffers(makeSlider("cycleInterval='0.016666666666666666' loop='true'"), "1 0 0",
                   "0 1 0");
  const std::string ramp =
      "<Transform DEF='Box'/>" +
      animate("", "PositionInterpolator", "key='0 1' keyValue='0 0 0 1 0 0'", "Box.translation");
  const std::string subdivided =
      replaceAll(ramp, "key='0 1' keyValue='0 0 0 1 0 0'",
                 "key='0 .502 .503 .504 1' keyValue='0 0 0 .502 0 0 .503 0 0 .504 0 0 1 0 0'");
  checkVerdict(true, ramp, subdivided);
  checkVerdict(false, ramp, replaceAll(subdivided, ".503 0 0", ".503 1 0"));
}

TEST_CASE("a scene with state runs for a minute") {
  checkEditDiffers("<TimeSensor DEF='Clock' loop='true'/>" +
                       makeScript("SFTime", "if (++n > 50) p = new SFVec3f(1, 0, 0);") +
                       route("Clock.cycleTime", "S.input"),
                   "(1, 0, 0)", "(2, 0, 0)");
}

TEST_CASE("each sensor has a scenario, and so has each timer that none of them starts") {
  const std::string clip =
      "<Transform DEF='Other'/>" + replaceAll(drive("Other", "translation", "0 0 0 0 1 0"),
                                              "<TimeSensor", "<TimeSensor enabled='false'");
  const std::string nodes = makeClickedSlider() + clip + "<TouchSensor DEF='Unused'/>";
  CHECK(listScenarioNames(nodes) == std::vector<std::string>{"idle", "Touch", "OtherClock"});
  checkEditDiffers(nodes, "1 0 0 0 0 0", "-1 0 0 0 0 0");
  checkEditDiffers(nodes, "0 0 0 0 1 0", "0 0 0 0 2 0");
  checkEditDiffers(nodes, route("Touch.touchTime", "Clock.startTime"), "");
  checkVerdict(true, nodes, replaceAll(nodes, "'Clock'", "'Renamed'"));

  const std::string changed = replaceAll(nodes, "1 0 0 0 0 0", "-1 0 0 0 0 0");
  const Comparison comparison = compareNodes(nodes, changed);
  CHECK(comparison.scenarios[comparison.reportedScenario].name == "Touch");
  CHECK(compareNodes(nodes, changed, {.exclude = {"Touch", "Clock"}}).alike());
  CHECK(compareNodes(nodes, changed, {.scenario = "OtherClock"}).alike());
  CHECK(compareNodes(nodes, changed, {.play = {.play = {"OtherClock"}}}).scenarios.size() == 1);
  CHECK(captureErrorCode([&] { (void)compareNodes(nodes, nodes, {.scenario = "Tuch"}); }) ==
        "unknown-scenario");
}

TEST_CASE("a scenario clicks twice, drags to the limits, and presses keys") {
  checkEditDiffers("<TouchSensor DEF='Touch'/>" +
                       makeScript("SFTime", "p = new SFVec3f(++n == 2 ? 7 : 1, 0, 0);") +
                       route("Touch.touchTime", "S.input"),
                   "? 7", "? 8");
  checkEditDiffers("<PlaneSensor DEF='Drag' maxPosition='5 0'/><Transform DEF='Box'/>" +
                       route("Drag.translation_changed", "Box.translation"),
                   "5 0", "6 0");
  checkEditDiffers("<CylinderSensor DEF='Drag' minAngle='-3' maxAngle='0'/><Transform DEF='Box'/>" +
                       route("Drag.rotation_changed", "Box.rotation"),
                   "-3", "-2");
  checkEditDiffers("<KeySensor DEF='Keys'/>" +
                       makeScript("SFInt32", "if (v == 19) p = new SFVec3f(1, 0, 0);") +
                       route("Keys.actionKeyPress", "S.input"),
                   "(1, 0, 0)", "(2, 0, 0)");
}

TEST_CASE("a timer that runs only while a button is pressed is also played in full") {
  checkEditDiffers("<TouchSensor DEF='Touch'/>" +
                       replaceAll(makeSlider("cycleInterval='5' loop='true' enabled='false'"),
                                  "1 0 0 0 0 0", "1 0 0 3 0 0") +
                       route("Touch.isActive", "Clock.enabled"),
                   "3 0 0", "4 0 0");
}

TEST_CASE("sensors that exchange their targets differ, although they are played together") {
  const std::string nodes =
      "<PlaneSensor DEF='A'/><PlaneSensor DEF='B'/><Transform DEF='X'/><Transform DEF='Y'/>";
  checkVerdict(false,
               nodes + route("A.translation_changed", "X.translation") +
                   route("B.translation_changed", "Y.translation"),
               nodes + route("A.translation_changed", "Y.translation") +
                   route("B.translation_changed", "X.translation"));
}

TEST_CASE("an unplayable scenario is listed, and is an error if the sides differ in its reach") {
  const std::string nodes = "<TouchSensor DEF='Touch'/>" + makeScript("SFTime", "p = missing(1);") +
                            route("Touch.touchTime", "S.input");
  const Comparison same = compareNodes(nodes, nodes);
  CHECK(same.alike());
  CHECK(same.scenarios.at(1).status == Comparison::ScenarioResult::Status::notCompared);
  CHECK(compareWithGolden(parseScene(nodes), parseScene(nodes)).alike());
  const Scene changed = parseScene(replaceAll(nodes, "missing(1)", "missing(2)"));
  CHECK(captureErrorCode([&] { (void)compare(parseScene(nodes), changed); }) ==
        "scenario-not-compared");
  CHECK(captureErrorCode([&] { (void)compareWithGolden(parseScene(nodes), changed); }) ==
        "scenario-not-compared");
}

TEST_CASE("visibility and the presence of geometry are compared for every row") {
  const std::string rows =
      "<Transform DEF='A'><Shape><Box/></Shape></Transform><Transform DEF='B'/>";
  const std::string choice = "<Switch DEF='Choice' whichChoice='0'>" + rows + "</Switch>";
  checkEditDiffers(choice, "whichChoice='0'", "whichChoice='1'");
  checkEditDiffers(rows, "DEF='B'", "DEF='B' visible='false'");
  checkEditDiffers(rows, "<Shape><Box/></Shape></Transform>", "</Transform><Shape><Box/></Shape>");
  checkEditDiffers(choice + animate("loop='true'", "IntegerSequencer",
                                    "key='0 0.505' keyValue='0 1'", "Choice.whichChoice"),
                   "0.505", "0.51");
  checkVerdict(true, rows, replaceAll(rows, "<Box/>", "<Sphere/>"));
}

TEST_CASE("driven fields are compared, and constant materials are not") {
  const std::string shape =
      "<Transform DEF='A'><Shape><Appearance><Material DEF='Paint' "
      "shininess='0.5'/></Appearance><Box/></Shape></Transform>";
  const std::string nodes =
      shape +
      animate("", "ColorInterpolator", "key='0 1' keyValue='1 0 0 0 1 0'", "Paint.diffuseColor");
  checkEditDiffers(nodes, "0 1 0'", "0 0 1'");
  checkEditDiffers(nodes, "diffuseColor", "emissiveColor");
  checkVerdict(false, nodes, shape);
  checkVerdict(true, nodes, replaceAll(replaceAll(nodes, "Paint", "Colour"), "0.5", "0.9"));
  checkVerdict(true, nodes, shape, {.posesOnly = true});
  checkVerdict(true, nodes, shape, {.exclude = {"Paint.*"}});
  const Comparison comparison = compareNodes(nodes, shape);
  CHECK(comparison.first->channel == Channel::fields);
  CHECK(comparison.first->node == "Paint.diffuseColor");
}

TEST_CASE("vertices are compared by index, and as sets if the sides order them differently") {
  const auto makeFlag = [](std::string_view keyValue) {
    return "<Transform DEF='Flag'><Shape><IndexedFaceSet coordIndex='0 1 2'>"
           "<Coordinate DEF='Points' point='0 0 0 1 0 0 0 1 "
           "0'/></IndexedFaceSet></Shape></Transform>" +
           animate("", "CoordinateInterpolator", fmt::format("key='0 1' keyValue='{}'", keyValue),
                   "Points.point");
  };
  const std::string flag = makeFlag("0 0 0 1 0 0 0 1 0, 0 0 0 1 0 0 0 1 1");
  checkEditDiffers(flag, "0 1 1'", "0 1 3'");
  checkEditDiffers(flag, route("Curve.value_changed", "Points.point"), "");
  checkVerdict(true, flag, makeFlag("0 1 0 0 0 0 1 0 0, 0 1 1 0 0 0 1 0 0"));
  const Comparison comparison = compareNodes(flag, replaceAll(flag, "0 1 1'", "0 1 3'"));
  CHECK(comparison.worst->channel == Channel::vertices);
  CHECK(comparison.worst->vertex == 2);
  CHECK(comparison.worst->moment.time == 1);
  CHECK(comparison.worst->distance == Approx(2));
}

TEST_CASE("the sides must have the same unresolved resources") {
  const std::string nodes = "<Transform/><Inline url='\"https://example.invalid/a.x3d\"'/>";
  checkEditDiffers(nodes, "a.x3d", "b.x3d");
}

}  // namespace orrery::test
