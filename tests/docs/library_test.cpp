// The C++ example of docs/spaces.md. Those of library.md and testing.md are tests of their own.
#include <orrery/spaces.hpp>

#include "support/scenes.hpp"

namespace orrery::test {

TEST_CASE("the example of Spaces moves the door's knob") {
  const TemporaryDirectory directory;
  const std::filesystem::path output = directory.path() / "higher_knob.x3d";

  const orrery::Spaces spaces(orrery::Scene::fromFile("scenes/door.x3d"), /*time=*/0);
  const glm::dvec3 hinge = spaces.point("Door", {-0.5, 0, 0});
  const orrery::Extent box = spaces.extent("Door");
  spaces.save(spaces.place("Knob", {.position = glm::dvec3(0.4, 1.1, 0.05)}), output);

  CHECK(computeMaxAbsDifference(hinge, {-0.5, 1, 0}) < 1e-12);
  CHECK(box.size.y == Approx(2));
  Simulation saved(Scene::fromFile(output));
  CHECK(computeMaxAbsDifference(samplePosition(saved, "Knob", 0), {0.4, 1.1, 0.05}) < 1e-12);
}

}  // namespace orrery::test
