// Random chains of Transforms with all five fields.
#include <fmt/format.h>

#include <glm/gtc/quaternion.hpp>
#include <iterator>
#include <random>
#include <sstream>

#include "orrery/dump.hpp"
#include "orrery/spaces.hpp"
#include "support/scenes.hpp"

namespace orrery::test {
namespace {

class RandomHierarchy {
 public:
  enum class Scales : std::uint8_t { uniform, any };

  explicit RandomHierarchy(unsigned seed) : random_(seed) {}

  glm::dvec3 drawVector() { return {drawUniform(-3, 3), drawUniform(-3, 3), drawUniform(-3, 3)}; }
  AxisAngle drawRotation() {
    return {drawUniform(-1, 1), drawUniform(-1, 1), drawUniform(0.1, 1), drawUniform(-6, 6)};
  }

  /// The paths are A/B/Node and A/Other. Node's own scale is always non-uniform.
  std::string generateXml(Scales scales) {
    std::string scene = "<X3D version='4.0'><Scene>" + formatStartTag("A", scales);
    scene += formatStartTag("B", scales);
    scene += formatStartTag("Node", Scales::any) + "</Transform></Transform>";
    return scene + formatStartTag("Other", scales) + "</Transform></Transform></Scene></X3D>";
  }

 private:
  double drawUniform(double low, double high) {
    return std::uniform_real_distribution(low, high)(random_);
  }
  double drawScale() { return drawUniform(0.3, 3) * (random_() % 4 == 0 ? -1 : 1); }
  static std::string formatValue(const glm::dvec3& v) {
    return fmt::format("{} {} {}", v.x, v.y, v.z);
  }
  static std::string formatValue(const AxisAngle& r) {
    return fmt::format("{} {} {} {}", r[0], r[1], r[2], r[3]);
  }

  std::string formatStartTag(std::string_view name, Scales scales) {
    const glm::dvec3 scale = scales == Scales::uniform
                                 ? glm::dvec3(drawUniform(0.3, 3))
                                 : glm::dvec3{drawScale(), drawScale(), drawScale()};
    const std::array parts{formatValue(drawVector()), formatValue(drawRotation()),
                           formatValue(drawVector()), formatValue(drawRotation())};
    return fmt::format(
        "<Transform DEF='{}' translation='{}' rotation='{}' center='{}' scaleOrientation='{}' "
        "scale='{}'>",
        name, parts[0], parts[1], parts[2], parts[3], formatValue(scale));
  }

  std::mt19937 random_;
};

glm::dmat4 makeRotationMatrix(const AxisAngle& r) {
  return glm::mat4_cast(glm::angleAxis(r[3], glm::normalize(glm::dvec3(r[0], r[1], r[2]))));
}

Spaces saveAndReload(const Spaces& spaces, const LocalFields& fields) {
  const TemporaryDirectory directory;
  spaces.save(fields, directory.path() / "placed.x3d");
  return Spaces(Scene::fromFile(directory.path() / "placed.x3d"));
}

}  // namespace

TEST_CASE("a conversion followed by its inverse is the identity") {
  const unsigned seed = GENERATE(range(0U, 30U));
  CAPTURE(seed);
  RandomHierarchy random(seed);
  const Spaces spaces(Scene::fromString(random.generateXml(RandomHierarchy::Scales::any)));
  const glm::dvec3 start = random.drawVector();
  for (const std::string_view space : {"world", "A", "Other"}) {
    CHECK(computeMaxAbsDifference(spaces.point(space, spaces.point("Node", start, space), "Node"),
                                  start) < 1e-9);
    CHECK(computeMaxAbsDifference(spaces.vector(space, spaces.vector("Node", start, space), "Node"),
                                  start) < 1e-9);
  }
}

TEST_CASE("query returns the pose that place was given") {
  const unsigned seed = GENERATE(range(0U, 60U));
  CAPTURE(seed);
  RandomHierarchy random(seed);
  const bool isUniform = seed % 2 == 0;
  const Spaces spaces(Scene::fromString(random.generateXml(
      isUniform ? RandomHierarchy::Scales::uniform : RandomHierarchy::Scales::any)));
  const PlacementTarget target{random.drawVector(), random.drawRotation(),
                               std::array{"world", "A", "Other"}[seed % 3], !isUniform};
  const NodePose pose =
      saveAndReload(spaces, spaces.place("Node", target)).pose("Node", target.space);
  CHECK(computeMaxAbsDifference(pose.translation, *target.position) < 1e-9);
  CHECK(computeMaxAbsDifference(makeRotationMatrix(pose.rotation.value()),
                                makeRotationMatrix(*target.orientation)) < 1e-9);
}

TEST_CASE("a move changes the origin by the steps, and preserves the axes") {
  const unsigned seed = GENERATE(range(0U, 30U));
  CAPTURE(seed);
  RandomHierarchy random(seed);
  const Spaces spaces(Scene::fromString(random.generateXml(RandomHierarchy::Scales::any)));
  const glm::dvec3 steps = random.drawVector();
  glm::dmat4 expected = spaces.spaceFromNode("Node");
  const glm::dmat4 camera = spaces.spaceFromNode("Other");
  for (int axis = 0; axis < 3; ++axis) expected[3] += steps[axis] * glm::normalize(camera[axis]);
  CHECK(computeMaxAbsDifference(
            saveAndReload(spaces, spaces.move("Node", steps, "Other")).spaceFromNode("Node"),
            expected) < 1e-9);
}

TEST_CASE("the table format and query report the same rotation and scale") {
  const unsigned seed = GENERATE(range(0U, 20U));
  CAPTURE(seed);
  const Scene scene =
      Scene::fromString(RandomHierarchy(seed).generateXml(RandomHierarchy::Scales::any));
  const std::string space = std::array{"world", "Other"}[seed % 2];
  // In some runs an event replaces the scale.
  Options options{.nodes = {"Node"}, .space = space};
  if (seed % 4 < 2) options.events = {{0, "Node.scale", "-1 -3 0.5"}};
  Simulation simulation(scene, options);
  const TemporaryDirectory directory;
  writeDump(simulation, simulation.timeline({.count = 1}), directory.path() / "table",
            {.format = DumpFormat::table, .digits = 12});
  const std::string table = directory.read("table");
  std::istringstream line(table.substr(table.find("Node") + 4));
  const std::vector<double> numbers{std::istream_iterator<double>(line), {}};
  REQUIRE(numbers.size() == 10);

  const NodePose pose = Spaces(scene, 0, options).pose("Node", space);
  for (int i = 0; i < 4; ++i)
    CHECK(numbers[3 + i] == Approx(pose.rotation.value()[i]).margin(1e-9));
  for (int i = 0; i < 3; ++i) CHECK(numbers[7 + i] == Approx(pose.scale[i]).margin(1e-9));
}

}  // namespace orrery::test
