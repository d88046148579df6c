#include <numbers>

#include "orrery/spaces.hpp"
#include "support/scenes.hpp"

namespace orrery::test {
namespace {

constexpr AxisAngle quarterAboutZ{0, 0, 1, std::numbers::pi / 2};

std::string capturePlaceErrorCode(const std::string& nodes, const PlacementTarget& target) {
  return captureErrorCode([&] { std::ignore = Spaces(parseScene(nodes)).place("Node", target); });
}

}  // namespace

TEST_CASE("a position is reached through a parent's scale and mirror") {
  const Spaces spaces(parseScene(
      "<Transform translation='1 0 0' scale='-2 4 1'><Transform DEF='Node'/></Transform>"));
  const LocalFields fields = spaces.place("Node", {.position = glm::dvec3(5, 2, 3)});
  CHECK(fields.translation == glm::dvec3(-2, 0.5, 3));
  CHECK_FALSE(fields.setsRotation);
}

TEST_CASE("an orientation about a center preserves the node's origin") {
  const Spaces spaces(parseScene("<Transform DEF='Node' center='1 0 0'/>"));
  // The rotation alone would move the origin to 1 -1 0.
  CHECK(spaces.place("Node", {.orientation = quarterAboutZ}).translation == glm::dvec3(-1, 1, 0));
}

TEST_CASE("a position accounts for the rotation and the orbit at that time") {
  const Scene solar = Scene::fromFile(getProjectPath("scenes/solar_system.x3d"));
  // After half a year, the Earth's rotation has moved it 20 m along -X.
  CHECK(computeMaxAbsDifference(
            Spaces(solar, 18.25).place("Earth", {.position = glm::dvec3(0)}).translation,
            {20, 0, 0}) < 1e-12);
  const Scene orbit = parseScene(
      "<Transform DEF='Node'><KeplerTranslation semiMajorAxis='2' period='4'/></Transform>");
  CHECK(computeMaxAbsDifference(
            Spaces(orbit, 1).place("Node", {.position = glm::dvec3(0)}).translation, {0, -2, 0}) <
        1e-12);
}

TEST_CASE("a move follows the camera's axes in metres, whatever their scale") {
  const Spaces spaces(parseScene(R"(
    <Transform scale='5 5 5'><Viewpoint DEF='Camera' orientation='0 1 0 1.5707963267948966'/>
    </Transform><Transform scale='2 2 2'><Transform DEF='Node' translation='1 1 1'/></Transform>)"));
  CHECK(spaces.move("Node", {0, 1, -4}, "Camera").translation == glm::dvec3(-1, 1.5, 1));
  CHECK(spaces.move("Camera", {5, 0, 0}).translation == glm::dvec3(1, 0, 10));
}

TEST_CASE("an unreachable orientation is an error unless nearest is set") {
  const std::string stretched = "<Transform scale='2 1 1'><Transform DEF='Node'/></Transform>";
  const AxisAngle oblique{0, 0, 1, 0.5};
  CHECK(capturePlaceErrorCode(stretched, {.orientation = quarterAboutZ}).empty());
  CHECK(capturePlaceErrorCode(stretched, {.orientation = oblique}) == "skewed-axes");
  CHECK(capturePlaceErrorCode(stretched, {.orientation = oblique, .nearest = true}).empty());

  const std::string mirrored = "<Transform scale='1 1 -1'><Transform DEF='Node'/></Transform>";
  CHECK(capturePlaceErrorCode(mirrored, {.orientation = oblique}) == "mirrored-axes");
  CHECK(capturePlaceErrorCode(mirrored, {.orientation = oblique, .space = "Transform#1"}).empty());
}

TEST_CASE("a target without a solution is an error with a specific code") {
  const PlacementTarget positionTarget{.position = glm::dvec3(1)};
  const PlacementTarget orientationTarget{.orientation = quarterAboutZ};
  CHECK(
      capturePlaceErrorCode("<Transform DEF='P' scale='1 0 1'><Transform DEF='Node'/></Transform>",
                            positionTarget) == "singular-space");
  CHECK(capturePlaceErrorCode("<Billboard DEF='Node'/>", positionTarget) == "not-placeable");
  CHECK(capturePlaceErrorCode("<Transform DEF='Node'/>", {.orientation = AxisAngle{0, 0, 0, 1}}) ==
        "zero-axis");

  const std::string routed = "<Transform DEF='Node'/><PositionInterpolator DEF='Path'/>" +
                             route("Path.value_changed", "Node.translation");
  CHECK(capturePlaceErrorCode(routed, positionTarget) == "overridden-field");
  CHECK(capturePlaceErrorCode(routed, orientationTarget).empty());

  const std::string aim = R"(<FixedRotation zAxis='Ball' yAxis='0 1 0'/></Transform>
                             <Transform DEF='Ball' translation='5 0 0'/>)";
  CHECK(capturePlaceErrorCode("<Transform DEF='Node'>" + aim, orientationTarget) ==
        "overridden-field");
  CHECK(capturePlaceErrorCode("<Transform DEF='Node'>" + aim, positionTarget).empty());
  CHECK(capturePlaceErrorCode("<Transform DEF='Node' center='1 0 0'>" + aim, positionTarget) ==
        "overridden-field");
}

TEST_CASE("a ROUTE overrides a field through a PROTO's interface too") {
  const std::string instance = R"(
    <ProtoDeclare name='Mover'><ProtoInterface>
      <field name='at' type='SFVec3f' accessType='inputOutput'/></ProtoInterface>
      <ProtoBody><Transform><IS><connect nodeField='translation' protoField='at'/></IS></Transform>
    </ProtoBody></ProtoDeclare>
    <ProtoInstance DEF='Node' name='Mover'/><PositionInterpolator DEF='Path'/>)";
  const PlacementTarget positionTarget{.position = glm::dvec3(1)};
  CHECK(capturePlaceErrorCode(instance, positionTarget).empty());
  CHECK(capturePlaceErrorCode(instance + route("Path.value_changed", "Node.at"), positionTarget) ==
        "overridden-field");
}

TEST_CASE("place prints the fields, and requires a target") {
  const std::string knob = "orrery place scenes/door.x3d Knob ";
  CHECK(runShell(knob + "--position -0.25 1.5 0 --json").out ==
        "{\"translation\":[-0.25,0.5,0],\"rotation\":[0,0,1,0]}\n");
  CHECK(runShell(knob + "--move -0.1 0 0 --along Door").out ==
        "translation 0.3 0 0.05\nrotation    0 0 1 0\n");
  CHECK(runShell(knob).status == 2);
  CHECK(runShell(knob + "--move 1 0 0 --position 0 0 0").status == 2);
}

}  // namespace orrery::test
