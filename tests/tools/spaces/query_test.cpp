#include <numbers>

#include "orrery/spaces.hpp"
#include "support/scenes.hpp"

namespace orrery::test {
namespace {

// Table's X is the world's -Z, doubled. Cup's origin is at 10 1 -2.
constexpr std::string_view tableAndCup = R"(
  <Transform DEF='Table' translation='10 0 0' rotation='0 1 0 1.5707963267948966' scale='2 1 1'>
    <Transform DEF='Cup' translation='1 1 0'><Shape><Box size='1 2 3'/></Shape></Transform>
  </Transform>
  <Transform DEF='Flat' scale='1 0 1'/>)";

}  // namespace

TEST_CASE("points are translated and vectors are not") {
  const Spaces spaces(parseScene(tableAndCup));
  CHECK(computeMaxAbsDifference(spaces.point("Cup", {1, 0, 0}), {10, 1, -4}) < 1e-14);
  CHECK(computeMaxAbsDifference(spaces.vector("Cup", {1, 0, 0}), {0, 0, -2}) < 1e-14);
  CHECK(computeMaxAbsDifference(spaces.point("world", {10, 1, -4}, "Cup"), {1, 0, 0}) < 1e-14);
  CHECK(computeMaxAbsDifference(spaces.point("Table", {0, 0, 0}, "Cup"), {-1, -1, 0}) < 1e-14);
  CHECK(spaces.spaceFromNode("world", "world") == glm::dmat4(1));
}

TEST_CASE("a pose decomposes into translation, rotation and scale") {
  const NodePose pose = Spaces(parseScene(tableAndCup)).pose("Cup");
  CHECK(computeMaxAbsDifference(pose.translation, {10, 1, -2}) < 1e-14);
  CHECK(computeMaxAbsDifference(pose.scale, {2, 1, 1}) < 1e-14);
  CHECK(pose.rotation.value()[1] == Approx(1));
  CHECK(pose.rotation.value()[3] == Approx(std::numbers::pi / 2));
  CHECK_FALSE(pose.skewed);
}

TEST_CASE("a node's own reflection appears in its scale, and skew is flagged") {
  const Spaces spaces(parseScene(R"(<Transform DEF='Mirror' scale='1 -2 1'/>
    <Transform scale='2 1 1'><Transform DEF='Skew' rotation='0 0 1 0.5'/></Transform>)"));
  CHECK(computeMaxAbsDifference(spaces.pose("Mirror").scale, {1, -2, 1}) < 1e-14);
  CHECK(spaces.pose("Mirror").rotation.value()[3] == 0);
  CHECK(spaces.pose("Skew").skewed);
}

TEST_CASE("points convert out of a singular space, but not into it") {
  const Spaces spaces(parseScene(tableAndCup));
  CHECK(spaces.point("Flat", {1, 2, 3}) == glm::dvec3(1, 0, 3));
  CHECK_FALSE(spaces.pose("Flat").rotation);
  CHECK(captureErrorCode([&] { std::ignore = spaces.pose("Cup", "Flat"); }) == "singular-space");
}

TEST_CASE("a very small or large scale is not singular") {
  const Spaces spaces(parseScene("<Transform DEF='Atom' scale='1e-150 1e-150 1e-120'/>"));
  CHECK(spaces.point("world", {1e-150, 0, 0}, "Atom").x == Approx(1));
  CHECK(spaces.pose("Atom").rotation.value()[3] == 0);
  CHECK(captureErrorCode([&] { std::ignore = spaces.point("world", {1e200, 0, 0}, "Atom"); }) ==
        "not-finite");
}

TEST_CASE("a size includes the scale of every ancestor") {
  const Spaces spaces(parseScene(tableAndCup));
  CHECK(computeMaxAbsDifference(spaces.extent("Cup").size, {3, 2, 2}) < 1e-14);
  CHECK(computeMaxAbsDifference(spaces.extent("Table").center, {10, 1, -2}) < 1e-14);
  CHECK(computeMaxAbsDifference(spaces.extent("world").size, {3, 2, 2}) < 1e-14);
  CHECK(computeMaxAbsDifference(spaces.extent("Cup", "Cup").size, {1, 2, 3}) < 1e-14);
  CHECK(captureErrorCode([&] { std::ignore = spaces.extent("Flat"); }) == "no-geometry");
}

TEST_CASE("a size is that of the geometry at the requested time") {
  const Scene scene = parseScene(R"(
    <Transform DEF='Rod'><Shape><PointSet><Coordinate DEF='Ends' point='0 0 0, 1 0 0'/></PointSet>
    </Shape></Transform>
    <TimeSensor DEF='Clock' cycleInterval='4' loop='true'/>
    <CoordinateInterpolator DEF='Grow' key='0 1' keyValue='0 0 0, 1 0 0, 0 0 0, 9 0 0'/>)" +
                                 route("Clock.fraction_changed", "Grow.set_fraction") +
                                 route("Grow.value_changed", "Ends.point"));
  CHECK(Spaces(scene, 2).extent("Rod").size.x == Approx(5));
}

TEST_CASE("geometry that cannot be measured is an error") {
  const Scene scene = parseScene(R"(<Transform DEF='Sign'>
    <Shape><Sphere/></Shape><Shape><Text string='"Exit"'/></Shape></Transform>)");
  CHECK(captureErrorCode([&] { std::ignore = Spaces(scene).extent("Sign"); }) ==
        "unmeasured-geometry");
  CHECK(Spaces(scene, 0, {.keepGoing = true}).extent("Sign").size == glm::dvec3(2));
}

TEST_CASE("geometry of an unknown type is not left out of a size") {
  const Spaces spaces(
      parseScene("<Transform DEF='A'><Shape><Torus/></Shape><Shape><Box/></Shape></Transform>"));
  CHECK(captureErrorCode([&] { std::ignore = spaces.extent("A"); }) == "unmeasured-geometry");
}

TEST_CASE("only errors that affect the result stop a query") {
  const Spaces spaces(
      parseScene("<Transform DEF='Good' translation='1 2 3'/><Transform DEF='Bad' scale='1 2'/>"));
  CHECK(spaces.pose("Good").translation == glm::dvec3(1, 2, 3));
  CHECK(captureErrorCode([&] { std::ignore = spaces.pose("Bad"); }) == "bad-value");
  CHECK(captureErrorCode([&] { std::ignore = spaces.pose("Godo"); }) == "unknown-name");
}

TEST_CASE("query prints rounded text or exact JSON") {
  const std::string door = "orrery query scenes/door.x3d ";
  CHECK(runShell(door + "Door --point -0.5 -1 0").out == "point       -0.5 0 0\n");
  CHECK(runShell(door + "world --in Door --vector 0 2 0 --json").out == "{\"vector\":[0,2,0]}\n");
  CHECK(runShell(door + "Post --size").out == "size        0.1 2 0.1\ncenter      -0.55 1 0\n");
  CHECK_THAT(runShell(door + "Door --at 3 --events scenes/door.events").out,
             ContainsSubstring("translation -0.5 1 -0.5\nrotation    0 1 0 1.5707963267949\n"));
  CHECK(runShell(door + "Door --size --point 0 0 0").status == 2);
  CHECK(runShell(door + "Door --point 0 0").status == 2);
}

}  // namespace orrery::test
