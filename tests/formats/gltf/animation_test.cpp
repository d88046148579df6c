#include <cmath>

#include "formats/gltf/gltf_builder.hpp"
#include "orrery/compare.hpp"
#include "orrery/export.hpp"

namespace orrery::test {
namespace {

/// "Right" and "Up" translate node "A" from (0, 0, 0) by 2 in 2 s; "Grow" scales it.
GltfBuilder makeThreeAnimations() {
  GltfBuilder gltf(R"({"nodes": [{"name": "A", "translation": [0, 0, 9]}],
                       "animations": [{"name": "Right"}, {"name": "Up"}, {"name": "Grow"}]})");
  gltf.addChannel(0, "translation", {0, 2}, gltf.addAccessor(3, {0, 0, 0, 2, 0, 0}));
  gltf.addChannel(1, "translation", {0, 2}, gltf.addAccessor(3, {0, 0, 0, 0, 2, 0}));
  gltf.addChannel(2, "scale", {0, 1}, gltf.addAccessor(3, {1, 1, 1, 3, 3, 3}));
  return gltf;
}

glm::dvec3 sampleTranslation(const std::vector<float>& times, const std::vector<float>& values,
                             const std::string& interpolation, double time) {
  GltfBuilder gltf(R"({"nodes": [{"name": "A"}]})");
  gltf.addChannel(0, "translation", times, gltf.addAccessor(3, values), interpolation);
  Simulation simulation(gltf.load());
  return samplePosition(simulation, "A", time);
}

}  // namespace

TEST_CASE("a linear channel holds its first value, plays once, and holds its last") {
  for (const auto& [time, x] : {std::pair{0.0, 2.0}, {2, 3}, {3, 4}, {100, 4}}) {
    CHECK(sampleTranslation({1, 3}, {2, 0, 0, 4, 0, 0}, "LINEAR", time).x == Approx(x));
  }
  CHECK(sampleTranslation({0}, {5, 0, 0}, "LINEAR", 0).x == 5);
}

TEST_CASE("a step takes effect on its key, although key times are floats") {
  for (const auto& [time, x] : {std::pair{0.09, 1.0}, {0.1, 2}, {0.29, 2}, {0.3, 3}}) {
    CHECK(sampleTranslation({0, 0.1F, 0.3F}, {1, 0, 0, 2, 0, 0, 3, 0, 0}, "STEP", time).x == x);
  }
}

TEST_CASE("the tangents of a cubic spline are per second") {
  // x = (t - 1)³ on [1, 3]: its derivatives at the ends are 0 and 12.
  const std::vector<float> values{9, 9, 9, 0, 0, 0, 0, 0, 0, 12, 0, 0, 8, 0, 0, 9, 9, 9};
  CHECK(sampleTranslation({1, 3}, values, "CUBICSPLINE", 2.5).x == Approx(3.375));
}

TEST_CASE("quantised rotations are normalised and take the shorter arc") {
  GltfBuilder gltf(R"({"nodes": [{"name": "A"}]})");
  gltf.addChannel(0, "rotation", {0, 1},
                  gltf.addAccessor<std::int8_t>(4, {0, 0, 0, 127, 0, 0, -128, -127}, true));
  Simulation simulation(gltf.load());
  simulation.seek(0.5);
  CHECK(computeMaxAbsDifference(glm::dvec3(simulation.worldFromLocal("A")[0]),
                                {std::sqrt(0.5), std::sqrt(0.5), 0}) < 1e-14);
}

TEST_CASE("an animation plays unless an earlier one or --play has a target in common with it") {
  GltfBuilder gltf = makeThreeAnimations();
  const auto samplePose = [&](Options options) {
    Simulation simulation(gltf.load(), std::move(options));
    CHECK(!simulation.hasState());
    simulation.seek(1);
    const glm::dmat4 pose = simulation.worldFromLocal("A");
    return glm::dvec4(glm::dvec3(pose[3]), pose[0][0]);
  };
  CHECK(samplePose({}) == glm::dvec4(1, 0, 0, 3));
  CHECK(samplePose({.epoch = 1000}) == glm::dvec4(1, 0, 0, 3));
  CHECK(samplePose({.play = {"Up"}}) == glm::dvec4(0, 1, 0, 3));
  gltf.json["animations"][2]["extras"]["orrery"]["autoplay"] = false;
  CHECK(samplePose({}) == glm::dvec4(1, 0, 0, 1));
  CHECK(samplePose({.play = {"Grow"}}) == glm::dvec4(1, 0, 0, 3));
  gltf.json["animations"][1]["name"] = "A";
  CHECK(samplePose({.play = {"A"}}) == glm::dvec4(0, 1, 0, 1));
}

TEST_CASE("a selection does not start an animation that waits for one that it stops") {
  GltfBuilder gltf = makeThreeAnimations();
  gltf.addChannel(0, "scale", {0, 1}, gltf.addAccessor(3, {1, 1, 1, 2, 2, 2}));
  Simulation simulation(gltf.load(), {.play = {"Up"}});
  simulation.seek(1);
  CHECK(simulation.worldFromLocal("A")[0][0] == 1);
}

TEST_CASE("unnamed animations of the same targets pair with those of a conversion") {
  GltfBuilder gltf(R"({"nodes": [{"name": "A"}], "animations": [{}, {}]})");
  gltf.addChannel(0, "translation", {0, 2}, gltf.addAccessor(3, {0, 0, 0, 2, 0, 0}));
  gltf.addChannel(1, "translation", {0, 2}, gltf.addAccessor(3, {0, 0, 0, 0, 2, 0}));
  CHECK(compare(gltf.load(), Scene::fromString(bakeX3d(gltf.load()))).alike());
}

TEST_CASE("a conversion to X3D warns of animations that morph different skins") {
  GltfBuilder gltf(R"({
    "nodes": [{"mesh": 0, "skin": 0}, {"mesh": 0, "skin": 0}, {}], "skins": [{"joints": [2]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2},
                                "targets": [{"POSITION": 0}]}]}],
    "animations": [{"name": "First"}, {"name": "Second"}]})");
  gltf.addAccessor(3, {0, 0, 0, 1, 0, 0, 0, 2, 0});
  gltf.addAccessor(4, std::vector<std::uint16_t>(12));
  gltf.addAccessor(4, {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
  for (const int index : {0, 1}) {
    gltf.addChannel(index, "weights", {0, 1}, gltf.addAccessor(1, {0, 1}));
    gltf.json["animations"][index]["channels"][0]["target"]["node"] = index;
  }
  std::string log;
  const Options options{.onWarning = [&](const Diagnostic& warning) { log += warning.message; }};
  std::ignore = bakeX3d(gltf.load(), options);
  CHECK_THAT(log, ContainsSubstring("'First' and 'Second'"));
  CHECK(compare(gltf.load(), Scene::fromString(bakeX3d(gltf.load(), {}, {.duration = 1}))).alike());
}

TEST_CASE("inside an Inline, animations wait and are exported by name") {
  const std::string exportedName = GENERATE("Up", "Timer2");
  const TemporaryDirectory directory;
  directory.write("a.glb", makeThreeAnimations().makeGlb());
  const auto path = directory.write(
      "a.x3d",
      "<X3D version='4.0'><Scene><Inline DEF='I' url='\"a.glb\"'/><TouchSensor DEF='Touch'/>"
      "<IMPORT inlineDEF='I' AS='Up' importedDEF='" +
          exportedName + "'/>" + route("Touch.touchTime", "Up.startTime") + "</Scene></X3D>");
  Simulation simulation(Scene::fromFile(path), {.events = {{2, "Touch.touchTime", "now"}}});
  CHECK(samplePosition(simulation, "I/A", 1) == glm::dvec3(0, 0, 9));
  CHECK(samplePosition(simulation, "I/A", 3) == glm::dvec3(0, 1, 0));
}

TEST_CASE("KHR_animation_pointer drives nodes, materials and other properties") {
  GltfBuilder gltf(R"({"nodes": [{"name": "A", "extensions": {"KHR_node_visibility":
      {"visible": false}}}], "materials": [{"name": "Paint", "alphaMode": "BLEND"}]})");
  Simulation constant(gltf.load());
  CHECK(!constant.field("A.visible").boolean());

  gltf.addChannel(0, "/nodes/0/translation", {0, 2}, gltf.addAccessor(3, {0, 0, 0, 2, 0, 0}));
  gltf.addChannel(0, "/nodes/0/extensions/KHR_node_visibility/visible", {0, 1},
                  gltf.addAccessor<std::uint8_t>(1, {0, 255}), "STEP");
  gltf.addChannel(0, "/materials/0/pbrMetallicRoughness/baseColorFactor", {0, 2},
                  gltf.addAccessor(4, {1, 0, 0, 1, 0, 1, 0, 0.5}));
  gltf.addChannel(0, "/cameras/0/perspective/yfov", {0, 2}, gltf.addAccessor(1, {1, 2}));
  Simulation simulation(gltf.load());
  CHECK(!sampleField(simulation, "A.visible", 0.5).boolean());
  CHECK(sampleField(simulation, "A.visible", 1).boolean());
  CHECK(samplePosition(simulation, "A", 1) == glm::dvec3(1, 0, 0));
  CHECK(simulation.field("Paint.baseColor").vec3() == glm::dvec3(0.5, 0.5, 0));
  CHECK(simulation.field("Paint.transparency").number() == 0.25);
  CHECK(simulation.field("/cameras/0/perspective/yfov.value").number() == 1.5);
}

TEST_CASE("a texture transform in a material's extras is a TextureTransform") {
  GltfBuilder gltf(R"({"nodes": [{}], "materials": [{"extras": {"textureTransform":
      {"name": "Scroll", "rotation": 0.5}}}]})");
  gltf.addChannel(0, "/materials/0/extras/textureTransform/translation", {0, 2},
                  gltf.addAccessor(2, {0, 0, 2, 4}));
  Simulation simulation(gltf.load());
  CHECK(sampleField(simulation, "Scroll.translation", 1).vec3() == glm::dvec3(1, 2, 0));
  CHECK(simulation.field("Scroll.rotation").number() == 0.5);
}

}  // namespace orrery::test
