#include <orrery/catch2.hpp>

using namespace orrery::matchers;

TEST_CASE("the solar system keeps its motion") {
  const auto scene = orrery::Scene::fromFile("scenes/solar_system.x3d");
  CHECK_THAT(scene, MovesLike("tests/compare/goldens/solar_system.golden"));

  // After half a year, the Earth is opposite its initial position.
  CHECK_THAT(nodeAt(scene, "Earth", 18.25), IsAt({-10, 0, 0}));
  // The same side of the Moon always faces the Earth.
  CHECK_THAT(nodeAt(scene, "Moon", 7), PointsAt("Earth", {-1, 0, 0}));
}
