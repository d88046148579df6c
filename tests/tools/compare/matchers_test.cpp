#include "orrery/catch2.hpp"
#include "support/motions.hpp"

namespace orrery::test {

using namespace matchers;

TEST_CASE("Satisfies holds only for a true assertion on a measure") {
  const Scene scene = Scene::fromFile("scenes/solar_system.x3d");
  CHECK_THAT(scene, Satisfies({.measure = "distance(Moon, Earth)", .equals = 3}));
  CHECK_THAT(scene, !Satisfies({.measure = "distance(Moon, Earth)", .equals = 4}));
}

TEST_CASE("a failed MovesLike describes itself by the report") {
  const auto matcher = MovesLike(parseScene(makeArmXml(2)));
  CHECK_FALSE(matcher.match(parseScene(makeArmXml(1))));
  CHECK(matcher.describe() ==
        "\n" + toString(compare(parseScene(makeArmXml(1)), parseScene(makeArmXml(2)))));
  CHECK_THROWS_AS(MovesLike("missing.csv").match(parseScene(makeArmXml())), Error);
}

TEST_CASE("IsAt and PointsAt hold only for the true position and direction") {
  const NodeAt hand = nodeAt(parseScene(makeArmXml()), "Hand", 1);
  CHECK_THAT(hand, IsAt({3 * std::cos(0.5), 3 * std::sin(0.5), 0}));
  CHECK_THAT(hand, !IsAt({3, 0, 0}));
  CHECK_THAT(hand, PointsAt("Finger", {1, 0, 0}));
  CHECK_THAT(hand, !PointsAt("Base", {1, 0, 0}));
  CHECK_THAT(hand, !PointsAt("Hand"));
  CHECK_THAT(hand, PointsAtPosition({0, 0, 0}, {-1, 0, 0}));
  CHECK_THAT(isAt(nodeAt(hand.scene, "Hand"), {3, 4, 0}).report,
             ContainsSubstring("test.x3d:3:1: it is at (3, 0, 0), a distance of 4 away"));
}

TEST_CASE("the examples in the manual are the ones that the tests compile") {
  CHECK_THAT(runShell("cat docs/testing.md").out,
             ContainsSubstring(runShell("cat tests/tools/compare/example_test.cpp").out));
  CHECK_THAT(runShell("cat docs/library.md").out,
             ContainsSubstring(runShell("cat tests/install/project/where.cpp").out));
}

}  // namespace orrery::test
