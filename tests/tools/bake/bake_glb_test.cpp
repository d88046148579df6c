#include <glm/gtc/quaternion.hpp>

#include "tools/bake/bake_samples.hpp"
#include "tools/bake/gltf_player.hpp"

namespace orrery::test {
namespace {

/// The largest error of any row, under both kinds of rotation interpolation.
double measureGltfError(const Scene& scene, GltfPlayer player, std::span<const double> times,
                        const Options& options = {}) {
  Simulation simulation(scene, options);
  double error = 0;
  for (const double time : times) {
    simulation.seek(time);
    for (const bool usesNlerp : {false, true}) {
      player.usesNlerp = usesNlerp;
      const std::vector<glm::dmat4> poses = player.computeWorldPoses(time);
      for (std::size_t row = 0; row < scene.rowCount(); ++row) {
        error = std::max(error, measurePoseError(simulation.worldFromLocal(row),
                                                 poses[player.findNode(scene.label(row))]));
      }
    }
  }
  return error;
}

}  // namespace

TEST_CASE("glTF nodes have their rows' poses, through centres, reflections and shear") {
  const Scene scene = parseScene(
      "<Transform DEF='Deck' center='1 2 0' scale='1 -2 0.5' scaleOrientation='1 2 3 1'>"
      "<Transform DEF='Dish'><FixedRotation zAxis='Ball' yAxis='0 1 0'/><Transform translation='0 "
      "0 1'/></Transform></Transform>"
      "<Transform DEF='Ball'/><Transform DEF='Flat'/>" +
      makeAnimationXml("A", "Ball.translation", "cycleInterval='3' loop='true'") +
      makeAnimationXml("B", "Deck.rotation", "cycleInterval='2' loop='true'",
                       "0 1 0 0, 0 1 0 2, 0 1 0 4, 0 1 0 0") +
      makeAnimationXml("C", "Flat.scale", "cycleInterval='2'", "1 1 1, 0 0 0, -1 2 0, 1 1 -1"));
  const std::string precise = bakeGlb(scene), coarse = bakeGlb(scene, {}, {}, {.tolerance = 0.01});
  CHECK(measureGltfError(scene, GltfPlayer(precise), listIrregularTimes(3, 40)) < 1e-5);
  CHECK(measureGltfError(scene, GltfPlayer(coarse), listIrregularTimes(3, 40)) < 0.01);
  CHECK(coarse.size() < precise.size() / 4);
  CHECK(GltfPlayer(precise).json["asset"]["extras"]["orrery"]["tolerance"] == 1e-5);
}

TEST_CASE("the bound holds for the solar system under slerp and under nlerp") {
  const Scene scene = Scene::fromFile(getProjectPath("scenes/solar_system.x3d"));
  CHECK(measureGltfError(scene, GltfPlayer(bakeGlb(scene)), listIrregularTimes(36.5)) < 1e-5);
}

TEST_CASE("linear motion keeps only its own keys in glTF") {
  const GltfPlayer player(bakeGlb(parseScene(
      "<Transform DEF='Ball'/>" + makeAnimationXml("A", "Ball.translation", "cycleInterval='4'"))));
  REQUIRE(player.json["animations"][0]["channels"].size() == 1);
  CHECK(player.readAccessor(player.json["animations"][0]["samplers"][0]["input"]) ==
        std::vector<double>{0, 1, 3, 4});
}

TEST_CASE("a spike between two frames is exported, also if a click starts its timer") {
  const Scene scene =
      parseScene("<Transform DEF='Ball'/><TouchSensor DEF='Touch'/>" +
                 makeKeyedFieldXml("PositionInterpolator", "0 0.502 0.505 0.508 1",
                                   "0 0 0, 0 0 0, 0 0.1 0, 0 0 0, 0 0 0", "Ball.translation", "") +
                 route("Touch.touchTime", "Clock.startTime"));
  for (const Options& options :
       {Options{.play = {"Clock"}}, Options{.events = {{0, "Touch.touchTime", "now"}}}}) {
    const GltfPlayer player(bakeGlb(scene, options));
    CHECK(player.evaluate(0, "translation", 0.505)[1] == Approx(0.1).margin(1e-5));
  }
}

TEST_CASE("each frame is on the correct side of a jump") {
  // The loop jumps just after each cycle, and the repeated key exactly at a third of it.
  const Scene scene = parseScene(
      "<Transform DEF='Ball'/>" +
      makeKeyedFieldXml("PositionInterpolator", "0 0.3333333333333333 0.3333333333333333 1",
                        "0 0 0, 0.1 0 0, 5 0 0, 5.2 0 0", "Ball.translation",
                        "cycleInterval='0.7' loop='true'"));
  std::vector<double> times = listIrregularTimes(3, 20);
  for (int frame = 0; frame <= 180; ++frame) times.push_back(frame / 60.0);
  CHECK(measureGltfError(scene, GltfPlayer(bakeGlb(scene, {}, {.duration = 3})), times) < 1e-5);
}

TEST_CASE("glTF gets the shown meshes, shared and in linear colours") {
  const std::string box =
      "<Transform><Shape><Appearance><Material diffuseColor='1 0.5 0'/></Appearance><Box size='2 4 "
      "6'/></Shape></Transform>";
  std::string log;
  const GltfPlayer player(bakeGlb(
      parseScene(box + box +
                 "<Switch><Shape><Sphere/></Shape></Switch><Shape><Text/></Shape><PointLight/>"),
      logDiagnostics(log)));
  REQUIRE(player.json["meshes"].size() == 1);
  const int positions = player.json["meshes"][0]["primitives"][0]["attributes"]["POSITION"];
  CHECK(player.json["accessors"][positions]["max"] == std::vector<double>{1, 2, 3});
  CHECK(player.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"][1].get<double>() ==
        Approx(0.21404).margin(1e-5));
  CHECK(player.json["nodes"][1]["mesh"] == 0);
  CHECK_THAT(log,
             ContainsSubstring("[not-drawn]") && ContainsSubstring("PointLight [not-exported]"));
}

TEST_CASE("an HAnim skin becomes a glTF skin") {
  const GltfPlayer player(bakeGlb(parseScene(makeArmXml())));
  for (const double time : listIrregularTimes(1, 10)) {
    const std::vector<glm::dvec3> vertices = player.computeVertices(player.findNode("Body"), time);
    const glm::dvec3 turned(-std::sin(1.5 * time), 1 + std::cos(1.5 * time), 2);
    // Vertex 1 has no weights, and stays in the humanoid's space.
    CHECK(computeMaxAbsDifference(vertices.at(1), {1, 0, 2}) < 1e-5);
    CHECK(computeMaxAbsDifference(vertices.at(2), 0.75 * turned + 0.25 * glm::dvec3(0, 2, 2)) <
          1e-5);
  }
}

TEST_CASE("each distinct shape of a CoordinateInterpolator becomes one morph target") {
  const Scene scene = parseScene(
      flagXml + makeKeyedFieldXml(
                    "CoordinateInterpolator", "0 0.25 0.5 1",
                    "0 0 0 1 0 0 0 0 0, 0 0 0 1 0 0 0 1 1, 0 0 0 1 0 0 0 3 0, 0 0 0 1 0 0 0 0 0",
                    "Points.point"));
  const GltfPlayer player(bakeGlb(scene, {}, {.duration = 3}));
  CHECK(player.json["meshes"][0]["primitives"][0]["targets"].size() == 2);
  // The triangle has no area in the first frame.
  CHECK(computeMaxAbsDifference(player.computeVertices(0, 2.375).at(2), {0, 2, 0.5}) < 1e-5);
}

TEST_CASE("points that a Script moves along a circle need two morph targets") {
  const Scene scene = parseScene(
      flagXml +
      "<TimeSensor DEF='Clock'/><Script DEF='Wave'><field name='fraction' type='SFFloat' "
      "accessType='inputOnly'/>"
      "<field name='points' type='MFVec3f' accessType='outputOnly'/><![CDATA[ecmascript: function "
      "fraction(f) {"
      "points = new MFVec3f(new SFVec3f(), new SFVec3f(1, 0, 0), new SFVec3f(0, 2 + Math.cos(4 * "
      "f), Math.sin(4 * f))); }]]></Script>" +
      route("Clock.fraction_changed", "Wave.fraction") + route("Wave.points", "Points.point"));
  const GltfPlayer player(bakeGlb(scene, {.fps = {100}}));
  CHECK(player.json["asset"]["extras"]["orrery"]["fps"] == 100);
  CHECK(player.json["meshes"][0]["primitives"][0]["targets"].size() == 2);
  // Between frames, a chord of 0.04 rad is up to 2e-4 from the circle.
  for (const double time : listIrregularTimes(1, 10)) {
    CHECK(glm::distance(player.computeVertices(0, time).at(2),
                        {0, 2 + std::cos(4 * time), std::sin(4 * time)}) < 2.1e-4);
  }
}

TEST_CASE("a Switch becomes node visibility, without the meshes that are never shown") {
  const GltfPlayer player(bakeGlb(parseScene(switchXml)));
  const auto getVisibility = [&](int node, double time) {
    return player
        .evaluate(-1, fmt::format("/nodes/{}/extensions/KHR_node_visibility/visible", node), time)
        .at(0);
  };
  CHECK(std::array{getVisibility(0, 0.0999), getVisibility(1, 0.0999)} == std::array{1.0, 0.0});
  CHECK(std::array{getVisibility(0, 0.1), getVisibility(1, 0.1)} == std::array{0.0, 1.0});
  CHECK(player.json["nodes"][2]["extensions"]["KHR_node_visibility"]["visible"] == false);
  CHECK(!player.json["nodes"][2].contains("mesh"));
}

TEST_CASE("a Shape that no event can show is omitted with a note") {
  std::string log;
  const GltfPlayer player(
      bakeGlb(parseScene("<Switch>" + flagXml + "</Switch>"), logDiagnostics(log)));
  CHECK_THAT(log, ContainsSubstring("(1 in all) [not-exported]"));
  CHECK(!player.json.contains("meshes"));
}

TEST_CASE("an animated colour is exported in linear light, and other animated fields are named") {
  std::string log;
  const GltfPlayer player(
      bakeGlb(parseScene(flagXml +
                         makeKeyedFieldXml("ColorInterpolator", "0 1", "1 0 0, 0 1 0",
                                           "Paint.diffuseColor") +
                         route("Keys.value_changed", "Paint.specularColor")),
              logDiagnostics(log)));
  // A quarter of the way from red to green in HSV is 1 0.5 0.
  const std::vector<double> colour =
      player.evaluate(-1, "/materials/0/pbrMetallicRoughness/baseColorFactor", 0.25);
  CHECK(computeMaxAbsDifference({colour.at(0), colour.at(1), colour.at(2)}, {1, 0.214041, 0}) <
        1e-5);
  CHECK_THAT(log, ContainsSubstring("Paint.specularColor [look-frozen]") &&
                      !ContainsSubstring("diffuseColor"));
}

TEST_CASE("each clip becomes an animation with its timer's name and duration") {
  const Scene scene = parseScene(clipsXml);
  GltfPlayer player(bakeGlb(scene));
  REQUIRE(player.json["animations"].size() == 2);
  for (const auto& [name, duration] : {std::pair{"WalkClock", 2.0}, {"JumpClock", 1.0}}) {
    const nlohmann::json& animation = player.json["animations"][player.animation];
    CHECK(animation["name"] == name);
    CHECK(animation["extras"]["orrery"]["autoplay"] == false);
    CHECK(player.readAccessor(animation["samplers"][0]["input"]).back() == duration);
    CHECK(measureGltfError(scene, player, listIrregularTimes(duration, 20), {.play = {name}}) <
          1e-5);
    ++player.animation;
  }
}

TEST_CASE("a pose that overflows single precision is refused for glTF") {
  CHECK(captureErrorCode(
            [] { (void)bakeGlb(parseScene("<Transform translation='1e50 0 0'/>")); }) == "limit");
}

}  // namespace orrery::test
