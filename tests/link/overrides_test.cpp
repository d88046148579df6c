#include "formats/loading.hpp"

namespace orrery::test {
namespace {

Scene loadWithOverrides(std::vector<FieldOverride> overrides) {
  return Scene::fromString(addClassicHeader(R"(UNIT length dm 0.1
    PROTO Post [ initializeOnly SFVec3f at 0 0 0 ] {
      DEF Base Transform { translation IS at children [ DEF Top Transform {} DEF Slot Inline {} ] } }
    DEF A Post {} DEF B Post { at 10 0 0 } Transform {} DEF Part Inline { url "absent.x3d" load FALSE }
    DEF Dish Transform { children DEF Aim FixedRotation { zAxis 0 0 1 yAxis 0 1 0 } })"),
                           "test", {.overrides = std::move(overrides)});
}

const std::string partUrl = "data:,<Scene><Transform DEF='Wheel'/></Scene>";

}  // namespace

TEST_CASE("an override replaces the written value of one instance, in the units of its file") {
  Simulation simulation(loadWithOverrides({{"A.at", "0 90 0"},
                                           {"A.at", "0 20 0"},
                                           {"B/Top.translation", "0 0 30"},
                                           {"Transform#1.translation", "40,0,0"}}));
  CHECK(samplePosition(simulation, "A/Top", 0) == glm::dvec3(0, 2, 0));
  CHECK(samplePosition(simulation, "B/Top", 0) == glm::dvec3(1, 0, 3));
  CHECK(samplePosition(simulation, "Transform#1", 0) == glm::dvec3(4, 0, 0));
}

TEST_CASE("an override can name a FixedRotation target, and change what an Inline loads") {
  Simulation simulation(
      loadWithOverrides({{"Aim.zAxis", "B"}, {"Part.load", "true"}, {"Part.url", partUrl}}));
  CHECK(glm::dvec3(simulation.worldFromLocal("Dish")[2]) == glm::dvec3(1, 0, 0));
  CHECK(samplePosition(simulation, "Part/Wheel", 0) == glm::dvec3(0));
}

TEST_CASE("an invalid override is an error at load time") {
  const auto [field, value, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"Nobody.at", "0 0 0", "unknown-name"},
      {"A", "0 0 0", "unknown-name"},
      {"A.missing", "0", "unknown-field"},
      {"A.at", "1 2", "bad-value"},
      {"A.at", "", "bad-value"},
      {"Dish.children", "A", "bad-value"},
      {"Dish.addChildren", "A", "bad-value"},
      {"A/Slot.url", partUrl, "unsupported"},
  }));
  CAPTURE(field);
  CHECK(captureErrorCode([&] { (void)loadWithOverrides({{field, value}}); }) == expected);
}

}  // namespace orrery::test
