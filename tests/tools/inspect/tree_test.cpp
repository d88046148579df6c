#include <nlohmann/json.hpp>

#include "tools/inspect/chains.hpp"

namespace orrery::test {
namespace {

std::string formatTree(const Scene& scene) {
  std::string text;
  writeTree(scene, [&](std::string_view part) { text += part; });
  return text;
}

}  // namespace

TEST_CASE("the tree has each row under its parent, with its label") {
  CHECK(formatTree(
            parseScene("<Transform>\n<Transform DEF='Wheel'/><Transform USE='Wheel'/></Transform>\n"
                       "<Viewpoint DEF='Camera'/>")) ==
        "Transform#1  Transform  (line 1)\n"
        "  Wheel  Transform  (line 2)\n"
        "  Wheel#2  Transform  (line 2)\n"
        "Camera  Viewpoint  (line 3)\n");
}

TEST_CASE("the tree follows a driven field back to what starts it") {
  CHECK(formatTree(parseScene(makeClickedBoxXml("cycleInterval='2'"))) ==
        "Box  Transform  (line 3)\n"
        "    translation <- Path (PositionInterpolator) <- Clock (TimeSensor, 2 s)"
        " <- Touch.touchTime (TouchSensor)\n");
}

TEST_CASE("the JSON tree has each row with its parent and its drivers") {
  std::string text;
  writeTreeJson(
      parseScene("<Transform DEF='a&quot;'><Transform/></Transform>" + makeClickedBoxXml()),
      [&](std::string_view part) { text += part; });
  const nlohmann::json rows = nlohmann::json::parse(text).at("rows");
  REQUIRE(rows.size() == 3);
  CHECK(rows[0].at("parent").is_null());
  CHECK(rows[1].at("parent") == "a\"");
  CHECK(rows[2].at("line") == 3);
  const nlohmann::json& driven = rows[2].at("drivenFields").at(0);
  CHECK(driven.at("field") == "translation");
  CHECK(driven.at("drivers").at(0).at("drivers").at(0).at("node") == "Clock");
}

TEST_CASE("the tree sees through a PROTO's interface") {
  CHECK_THAT(formatTree(Scene::fromString(R"(#VRML V2.0 utf8
    PROTO Mover [exposedField SFVec3f at 0 0 0] { DEF Body Transform { translation IS at } }
    DEF Car Mover {} DEF Drag PlaneSensor {}
    ROUTE Drag.translation_changed TO Car.at)")),
             ContainsSubstring("Car/Body  Transform  (line 2)\n"
                               "    translation <- Drag.translation_changed (PlaneSensor)\n"));
}

TEST_CASE("the tree shows FixedRotations, and driven fields outside the rows") {
  const std::string tree = formatTree(parseScene(
      R"(<Transform><FixedRotation xAxis='1 0 0' yAxis='0 1 0'/></Transform>
         <PointLight DEF='Lamp'/><TouchSensor DEF='Touch'/>)" +
      route("Touch.isOver", "Lamp.on")));
  CHECK_THAT(tree, ContainsSubstring("axes <- FixedRotation xAxis 1 0 0, yAxis 0 1 0"));
  CHECK_THAT(tree, ContainsSubstring("Other driven fields\n  Lamp.on <- Touch.isOver"));
}

TEST_CASE("a loop of ROUTEs does not make the tree endless") {
  const std::string tree =
      formatTree(parseScene("<Transform DEF='A'/><Transform DEF='B'/>" +
                            route("A.scale", "B.scale") + route("B.scale", "A.scale")));
  CHECK_THAT(tree, ContainsSubstring("scale <- B.scale (Transform) <- A.scale (Transform)"));
}

TEST_CASE("tree warns when an error removes rows from it") {
  const CommandResult result =
      runShell("echo \"<Scene><Inline url='gone.x3d'/></Scene>\" | orrery tree -");
  CHECK(result.status == 0);
  CHECK_THAT(result.err, ContainsSubstring("warning"));
}

TEST_CASE("tree, explain and check take a very deep scene") {
  constexpr int depth = 100'000;
  const Scene scene = parseScene(makeNestedTransformsXml(depth));
  const std::string tree = formatTree(scene);
  CHECK(tree.size() < 120 * depth);
  CHECK(tree.ends_with("[99999] N99999  Transform  (line 1)\n"));
  CHECK_THAT(explain(scene, {"N99999"}), ContainsSubstring("in the world: at 100000 0 0"));
  CHECK(check(scene).empty());
}

}  // namespace orrery::test
