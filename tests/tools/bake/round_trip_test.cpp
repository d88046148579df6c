#include "tools/bake/bake_samples.hpp"

namespace orrery::test {
namespace {

void checkAlike(const Scene& a, const Scene& b) {
  const Comparison comparison = compare(a, b);
  INFO(toString(comparison));
  CHECK(comparison.alike());
}

/// Converts to glTF, to X3D and to glTF again, and compares each result with its predecessors.
std::string checkRoundTrip(const Scene& scene) {
  const Scene gltf = Scene::fromString(bakeGlb(scene), "a.glb");
  std::string text = bakeX3d(gltf);
  const Scene x3d = Scene::fromString(text, "b.x3d");
  checkAlike(scene, gltf);
  checkAlike(gltf, x3d);
  checkAlike(scene, x3d);
  checkAlike(gltf, Scene::fromString(bakeGlb(x3d), "c.glb"));
  checkAlike(gltf, Scene::fromString(bakeGlb(gltf), "d.glb"));
  return text;
}

}  // namespace

TEST_CASE("a skin survives conversion to glTF and back") {
  CHECK_THAT(checkRoundTrip(parseScene(makeArmXml())),
             ContainsSubstring("<HAnimJoint DEF=\"Elbow\"") && ContainsSubstring("loop=\"true\""));
}

TEST_CASE("a skin with a displacer survives conversion to glTF and back") {
  checkRoundTrip(Scene::fromFile(getProjectPath("scenes/skinned_character.x3d")));
}

TEST_CASE("morphs survive conversion to glTF and back") {
  checkRoundTrip(parseScene(flagXml + makeKeyedFieldXml("CoordinateInterpolator", "0 1",
                                                        "0 0 0 1 0 0 0 1 0, 0 0 0 1 0 0 0 3 1",
                                                        "Points.point")));
}

TEST_CASE("colours survive conversion to glTF and back") {
  checkRoundTrip(
      parseScene(flagXml + makeKeyedFieldXml("ColorInterpolator", "0 1", "0.8 0.2 0.2, 0.7 0.2 0.3",
                                             "Paint.diffuseColor")));
}

TEST_CASE("a colour that an event sets once survives conversion to glTF and back") {
  checkRoundTrip(parseScene(
      flagXml + makeKeyedFieldXml("ColorInterpolator", "0", "0.1 0.2 0.9", "Paint.diffuseColor")));
}

TEST_CASE("an animated TextureTransform survives conversion to glTF and back") {
  checkRoundTrip(parseScene(
      "<Shape><Appearance><TextureTransform DEF='Spin' scale='2 2'/></Appearance><Box/></Shape>" +
      makeKeyedFieldXml("ScalarInterpolator", "0 0.5 1", "0 2 0", "Spin.rotation")));
}

TEST_CASE("visibility survives conversion to glTF and back") {
  const Scene scene = parseScene(
      "<Transform DEF='Lamp'><Shape><Box/></Shape></Transform><Transform "
      "visible='false'><Shape><Cone/></Shape></Transform>" +
      makeKeyedFieldXml("BooleanSequencer", "0 0.1 1", "true false false", "Lamp.visible"));
  checkRoundTrip(scene);
}

TEST_CASE("a loop from a calendar date keeps its phase in glTF and back") {
  checkRoundTrip(parseScene("<Transform DEF='Ball'/>" +
                            makeKeyedFieldXml("PositionInterpolator", "0 0.5 1",
                                              "0 0 0, 4 0 0, 0 0 0", "Ball.translation",
                                              "loop='true' startTime='982121923.053146'")));
}

TEST_CASE("keys that single precision cannot separate survive conversion to glTF") {
  const Scene scene =
      parseScene("<Transform DEF='Ball'/>" +
                 makeKeyedFieldXml("PositionInterpolator", "0 1e-7 0.5 0.5000001 1",
                                   "0 0 0, 3 0 0, 0 2 0, 0 0 1, 5 5 5", "Ball.translation"));
  checkAlike(scene, Scene::fromString(bakeGlb(scene, {}, {.duration = 20}), "a.glb"));
}

TEST_CASE("the driven colour of a Shape that is never shown is not missed in glTF") {
  checkRoundTrip(
      parseScene("<Switch>" + flagXml + "</Switch><Transform DEF='A'/>" +
                 makeKeyedFieldXml("ScalarInterpolator", "0 1", "0 1", "Paint.transparency")));
}

TEST_CASE("a Switch child that no animation shows survives conversion to glTF and back") {
  checkRoundTrip(parseScene(switchXml));
}

TEST_CASE("a row that grows from a point survives conversion to glTF and back") {
  checkRoundTrip(
      parseScene("<Transform DEF='A'/><OrientationInterpolator DEF='Spin' key='0 0.2 1' "
                 "keyValue='0 1 0 0, 0 1 0 2.6, 1 0 0 1'/>" +
                 makeKeyedFieldXml("PositionInterpolator", "0.1 0.22 1", "0 0 0, 2 2 2, 1 1 1",
                                   "A.scale", "cycleInterval='7.7'") +
                 route("Clock.fraction_changed", "Spin.set_fraction") +
                 route("Spin.value_changed", "A.rotation")));
}

TEST_CASE("a morph that never plays survives conversion beside a skin") {
  checkRoundTrip(
      parseScene(makeArmXml() + flagXml +
                 "<CoordinateInterpolator DEF='Unused' key='0' keyValue='0 0 1, 1 0 1, 0 1 1'/>" +
                 route("Unused.value_changed", "Points.point")));
}

TEST_CASE("clips survive conversion to glTF and back") {
  CHECK_THAT(checkRoundTrip(parseScene(clipsXml)),
             ContainsSubstring("<TimeSensor DEF=\"JumpClock\""));
}

TEST_CASE("a glTF animation plays once in X3D, also at a browser's epoch") {
  const Scene gltf = Scene::fromString(
      bakeGlb(parseScene("<Transform DEF='Ball'/>" + makeKeyedFieldXml("PositionInterpolator",
                                                                       "0 1", "0 0 0, 4 0 0",
                                                                       "Ball.translation", ""))),
      "a.glb");
  const Scene x3d = Scene::fromString(bakeX3d(gltf));
  for (const double epoch : {0.0, 1.8e9}) {
    Simulation simulation(x3d, {.epoch = epoch});
    CHECK(samplePosition(simulation, "Ball", 0.5).x == Approx(2));
    CHECK(samplePosition(simulation, "Ball", 7.25).x == 4);
  }
}

}  // namespace orrery::test
