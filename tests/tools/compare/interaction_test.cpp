// Scenarios for navigation and for several sensors, and what belongs to a row.
#include "comparison_fixtures.hpp"

namespace orrery::test {
namespace {

std::string makeColouredShape(std::string_view material) {
  return fmt::format("<Shape><Appearance><Material {}/></Appearance><Box/></Shape>", material);
}

std::string animateColour(std::string_view target) {
  return animate("loop='true'", "ColorInterpolator", "key='0 1' keyValue='1 0 0 0 0 1'", target);
}

}  // namespace

TEST_CASE("a ROUTE from a node that responds to navigation is compared") {
  const auto [node, output] = GENERATE(table<std::string, std::string>({
      {"<ProximitySensor DEF='N' center='0 0 -50' size='5 5 5'/>", "N.enterTime"},
      {"<ProximitySensor DEF='N' center='0 0 -50' size='5 5 5'/>", "N.exitTime"},
      {"<VisibilitySensor DEF='N' center='0 0 50' size='5 5 5'/>", "N.enterTime"},
      {"<Collision DEF='N'><Shape><Box/></Shape></Collision>", "N.collideTime"},
      {"<Viewpoint/><Viewpoint DEF='N' position='0 0 20'/>", "N.bindTime"},
  }));
  const std::string connection = route(output, "Clock.startTime");
  const std::string nodes = node + makeSlider("startTime='-10'") + connection;
  checkEditDiffers(nodes, connection, "");
  if (node.contains("Sensor")) {
    checkVerdict(true, nodes, replaceAll(replaceAll(nodes, "'N'", "'M'"), "\"N\"", "\"M\""));
  }
}

TEST_CASE("a ProximitySensor that contains the viewer is not entered again") {
  checkVerdict(true, makeSlider(""),
               "<ProximitySensor DEF='N' size='1e3 1e3 1e3'/>" + makeSlider("startTime='-10'") +
                   route("N.enterTime", "Clock.startTime"));
}

TEST_CASE("a row that follows the viewer's orientation differs from one that does not") {
  const std::string connection = route("N.orientation_changed", "Panel.rotation");
  checkEditDiffers("<ProximitySensor DEF='N' size='1e3 1e3 1e3'/><Transform DEF='Panel'/>" +
                       route("N.position_changed", "Panel.translation") + connection,
                   connection, "");
}

TEST_CASE("sensors that share a timer are also operated in turn") {
  const std::string stop = route("Abort.touchTime", "Clock.stopTime");
  const std::string nodes = "<TouchSensor DEF='Abort'/>" + makeClickedSlider() + stop;
  checkEditDiffers(nodes, stop, "");
  const Comparison comparison =
      compareNodes(nodes, replaceAll(nodes, stop, ""), {.scenario = "Abort+Touch"});
  CHECK(comparison.scenarios.size() == 1);
  CHECK_FALSE(comparison.alike());
}

TEST_CASE("a sensor that another one enables is compared") {
  checkEditDiffers(
      "<TouchSensor DEF='Unlock'/><BooleanTrigger DEF='On'/><Transform DEF='Box'/>"
      "<PlaneSensor DEF='Drag' enabled='false' maxPosition='1 0'/>" +
          route("Unlock.touchTime", "On.set_triggerTime") +
          route("On.triggerTrue", "Drag.enabled") +
          route("Drag.translation_changed", "Box.translation"),
      "'1 0'", "'5 0'");
}

TEST_CASE("a Shape that leaves a moving row is a difference, and a divided Shape is none") {
  const std::string shape = "<Shape><Sphere/></Shape>";
  const std::string slider = makeSlider("loop='true'");
  const std::string withShape = replaceAll(slider, "</Transform>", shape + "</Transform>");
  checkVerdict(false, withShape, slider + shape);
  checkVerdict(true, withShape, slider);
}

TEST_CASE("driven fields pair by the Shapes that show them") {
  const auto makeRow = [](std::string_view second) {
    return "<Transform DEF='Box'>" + makeColouredShape("DEF='A'") + makeColouredShape(second) +
           "</Transform>";
  };
  const std::string shared = makeRow("USE='A'") + animateColour("A.diffuseColor");
  const std::string first = makeRow("DEF='B'") + animateColour("A.diffuseColor");
  checkVerdict(false, first, makeRow("DEF='B'") + animateColour("B.diffuseColor"));
  checkVerdict(false, first, shared);
  checkVerdict(true, first + route("Curve.value_changed", "B.diffuseColor"), shared);
}

TEST_CASE("binding another Background is a difference") {
  const std::string nodes =
      "<Transform/><TouchSensor DEF='Touch'/><Background/><Background DEF='Red'/><Background "
      "DEF='Green'/>";
  checkVerdict(false, nodes + route("Touch.isActive", "Red.set_bind"),
               nodes + route("Touch.isActive", "Green.set_bind"));
}

}  // namespace orrery::test
