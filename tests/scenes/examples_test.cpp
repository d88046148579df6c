// Compares each example scene with the closed form that its comment describes.
#include <numbers>

#include "support/scenes.hpp"

namespace orrery::test {
namespace {

constexpr double fullTurn = 2 * std::numbers::pi;

Simulation loadExample(const std::string& name, Options options = {}) {
  return Simulation(Scene::fromFile(getProjectPath("scenes/" + name + ".x3d")), std::move(options));
}

glm::dvec3 rotateXAboutY(double angle) { return {std::cos(angle), 0, -std::sin(angle)}; }

/// Checks that Z is along `forward`, and Y as near to `up` as a right angle allows.
void checkFacing(const glm::dmat4& pose, const glm::dvec3& forward, const glm::dvec3& up) {
  const glm::dvec3 z = glm::normalize(forward);
  const glm::dvec3 x = glm::normalize(glm::cross(up, z));
  CHECK(computeMaxAbsDifference(glm::dvec3(pose[0]), x) < 1e-12);
  CHECK(computeMaxAbsDifference(glm::dvec3(pose[1]), glm::cross(z, x)) < 1e-12);
  CHECK(computeMaxAbsDifference(glm::dvec3(pose[2]), z) < 1e-12);
}

}  // namespace

TEST_CASE("after 10 s the Earth has done 0.274 of its year, which is 1.72 rad") {
  auto simulation =
      loadExample("solar_system", {.fields = {"Year.fraction_changed", "Earth.rotation"}});
  CHECK(sampleField(simulation, "Year.fraction_changed", 10).number() ==
        Approx(0.274).margin(5e-4));
  const Value rotation = simulation.field("Earth.rotation");
  CHECK(computeMaxAbsDifference(rotation.vec3(), {0, 1, 0}) < 1e-12);
  CHECK(rotation.numbers()[3] == Approx(1.72).margin(5e-3));
}

TEST_CASE("the Earth circles the Sun, and the Moon the Earth") {
  auto simulation = loadExample("solar_system");
  for (const double time : {0.0, 0.7, 10.0, 36.5, 100.0}) {
    const double year = fullTurn * time / 36.5;
    const double month = fullTurn * time / 2.9;
    CHECK(computeMaxAbsDifference(samplePosition(simulation, "Sun", time), glm::dvec3(0)) == 0);
    CHECK(computeMaxAbsDifference(samplePosition(simulation, "Earth", time),
                                  10.0 * rotateXAboutY(year)) < 1e-11);
    CHECK(computeMaxAbsDifference(samplePosition(simulation, "Moon", time),
                                  10.0 * rotateXAboutY(year) + 3.0 * rotateXAboutY(year + month)) <
          1e-11);
  }
}

TEST_CASE("the basic FixedRotation faces its ball, and the inverted one faces away") {
  checkFacing(loadExample("fixed_rotation_basic").worldFromLocal("Axes"), {2, 1, 2}, {0, 1, 0});
  checkFacing(loadExample("fixed_rotation_inverted").worldFromLocal("Axes"), {-2, -1, -2},
              {0, 1, 0});
}

TEST_CASE("a FixedRotation follows a ball along its ellipse") {
  auto simulation = loadExample("fixed_rotation_follow_one");
  for (const double eccentricAnomaly : {0.0, 1.0, std::numbers::pi, 5.0}) {
    // Kepler's equation is easy in this direction.
    const double time = 10 * (eccentricAnomaly - 0.5 * std::sin(eccentricAnomaly)) / fullTurn;
    const double across = 3 * std::sqrt(0.75) * std::sin(eccentricAnomaly);
    const glm::dvec3 ball(3 * (std::cos(eccentricAnomaly) - 0.5), across * 0.5,
                          across * std::sqrt(0.75));
    CHECK(computeMaxAbsDifference(samplePosition(simulation, "Ball", time), ball) < 1e-12);
    checkFacing(simulation.worldFromLocal("Axes"), ball, {0, 1, 0});
  }
}

TEST_CASE("a FixedRotation follows two balls at once") {
  auto simulation = loadExample("fixed_rotation_follow_two");
  for (const double time : {0.0, 1.0, 5.0, 13.0}) {
    const double inner = fullTurn * time / 10;
    const double outer = fullTurn * (time / 20 + 0.125);
    simulation.seek(time);
    checkFacing(simulation.worldFromLocal("Axes"), {std::cos(inner), std::sin(inner), 0},
                {std::cos(outer), 0, std::sin(outer)});
  }
}

TEST_CASE("an axis mapping stands a Z-up model upright") {
  checkFacing(loadExample("fixed_rotation_axis_mapping").worldFromLocal("Axes"), {0, 1, 0},
              {0, 0, -1});
}

TEST_CASE("the roller coaster's car faces along its track") {
  auto simulation = loadExample("roller_coaster");
  // Halfway along the first straight, from 8 1 0 to 6 3 6.
  CHECK(computeMaxAbsDifference(samplePosition(simulation, "Car", 1), {7, 2, 3}) < 1e-12);
  checkFacing(simulation.worldFromLocal("Car"), {-2, 2, 6}, {0, 1, 0});
  // Just before the lap ends, its target is past the corner, at 7.75 1.25 0.75.
  CHECK(computeMaxAbsDifference(samplePosition(simulation, "Car", 15.75), {7.75, 1, -0.75}) <
        1e-12);
  checkFacing(simulation.worldFromLocal("Car"), {0, 0.25, 1.5}, {0, 1, 0});
}

TEST_CASE("a pivot is fixed while its box rotates or scales") {
  auto simulation = loadExample("pivots");
  CHECK(computeMaxAbsDifference(samplePosition(simulation, "Spin", 2), {-3, 3, 0}) < 1e-12);
  CHECK(computeMaxAbsDifference(samplePosition(simulation, "Swell", 2), {-3, -3, 0}) < 1e-12);
  CHECK(computeMaxAbsDifference(samplePosition(simulation, "Tip", 2), {1, 3, 0}) < 1e-12);
  CHECK(computeMaxAbsDifference(samplePosition(simulation, "Grow", 2), {4, -2, 0}) < 1e-12);
  simulation.seek(0.7);
  const glm::dvec4 edge(-1, -1, 0, 1);
  CHECK(computeMaxAbsDifference(glm::dvec3(simulation.worldFromLocal("Tip") * edge), {2, 2, 0}) <
        1e-12);
  CHECK(computeMaxAbsDifference(glm::dvec3(simulation.worldFromLocal("Grow") * edge), {2, -4, 0}) <
        1e-12);
}

TEST_CASE("the door stays shut until it is clicked, then swings about its hinge") {
  auto untouched = loadExample("door");
  CHECK(computeMaxAbsDifference(samplePosition(untouched, "Door", 5), {0, 1, 0}) < 1e-12);

  auto clicked = loadExample("door", {.events = readEvents(getProjectPath("scenes/door.events"))});
  const glm::dvec3 hinge(-0.5, 1, 0);
  CHECK(computeMaxAbsDifference(samplePosition(clicked, "Door", 1), {0, 1, 0}) < 1e-12);
  CHECK(computeMaxAbsDifference(samplePosition(clicked, "Door", 2),
                                hinge + 0.5 * rotateXAboutY(fullTurn / 8)) < 1e-12);
  CHECK(computeMaxAbsDifference(samplePosition(clicked, "Knob", 5),
                                hinge + glm::dvec3(0.05, 0, -0.9)) < 1e-12);
}

TEST_CASE("check reports nothing for any example") {
  const CommandResult result = runShell("orrery check --strict scenes/*.x3d");
  CHECK(result.err.empty());
  CHECK(result.status == 0);
}

}  // namespace orrery::test
