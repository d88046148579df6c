#include <cstring>
#include <nlohmann/json.hpp>

#include "orrery/vertices.hpp"
#include "support/scenes.hpp"

namespace orrery::test {
namespace {

std::string dumpVertices(const TemporaryDirectory& directory, const std::string& name,
                         const DumpOptions& dumpOptions = {},
                         std::string_view newPoints = "5 0 0, 6 0 0") {
  VertexSimulation simulation(
      parseScene("<Transform translation='0 0.5 0'><Shape DEF='a,b'><PointSet>"
                 "<Coordinate DEF='C' point='1 0 0, 0 0 2'/></PointSet></Shape></Transform>"),
      {.fps = {2}, .events = {{0.5, "C.point", std::string(newPoints)}}});
  writeVertexDump(simulation, simulation.makeTimeline({.count = 2}), directory.path() / name,
                  dumpOptions);
  return directory.read(name);
}

}  // namespace

TEST_CASE("a CSV vertex dump has one line for each vertex of each frame") {
  CHECK(dumpVertices({}, "a.csv") ==
        "frame,time,mesh,vertex,x,y,z\n0,0,\"a,b\",0,1,0.5,0\n0,0,\"a,b\",1,0,0.5,2\n"
        "1,0.5,\"a,b\",0,5,0.5,0\n1,0.5,\"a,b\",1,6,0.5,0\n");
}

TEST_CASE("a JSON lines vertex dump has the same columns") {
  const std::string text = dumpVertices({}, "a.jsonl");
  CHECK(nlohmann::json::parse(text.substr(0, text.find('\n'))) == nlohmann::json{{"frame", 0},
                                                                                 {"time", 0},
                                                                                 {"mesh", "a,b"},
                                                                                 {"vertex", 0},
                                                                                 {"x", 1},
                                                                                 {"y", 0.5},
                                                                                 {"z", 0}});
}

TEST_CASE("a vertex table has aligned columns") {
  CHECK(
      dumpVertices({}, "a.txt", {.format = DumpFormat::table})
          .starts_with(" frame       time  mesh  vertex            x            y            z\n"
                       "     0     0.0000  a,b        0            1          0.5            0\n"));
}

TEST_CASE("an npy vertex dump has the shape (frames, vertices, 3)") {
  const TemporaryDirectory directory;
  const std::string bytes = dumpVertices(directory, "a.npy");
  CHECK(bytes.contains("'shape': (2, 2, 3)"));
  std::array<double, 12> numbers{};
  REQUIRE(bytes.size() == 128 + sizeof numbers);
  std::memcpy(numbers.data(), bytes.data() + 128, sizeof numbers);
  CHECK(numbers == std::array<double, 12>{1, 0.5, 0, 0, 0.5, 2, 5, 0.5, 0, 6, 0.5, 0});
  CHECK(nlohmann::json::parse(directory.read("a.npy.json"))["labels"] ==
        nlohmann::json::array({"a,b[0]", "a,b[1]"}));
}

TEST_CASE("a changing vertex count is an error only for npy") {
  const TemporaryDirectory directory;
  CHECK(dumpVertices(directory, "a.csv", {}, "7 0 0").ends_with("2\n1,0.5,\"a,b\",0,7,0.5,0\n"));
  CHECK(captureErrorCode([&] { dumpVertices(directory, "a.npy", {}, "7 0 0"); }) == "vertex-count");
  CHECK(!std::filesystem::exists(directory.path() / "a.npy"));
}

TEST_CASE("run --vertices dumps the selected meshes") {
  const CommandResult skin = runShell("orrery run scenes/skinned_character.x3d --vertices --at 0");
  CHECK(skin.status == 0);
  CHECK(skin.out.starts_with("frame,time,mesh,vertex,x,y,z\n0,0,Skin,0,-0.17,0.9,0.1\n"));
  const CommandResult spheres = runShell("orrery run scenes/solar_system.x3d --vertices --at 0");
  CHECK(spheres.err.contains("[no-meshes]"));
  CHECK(runShell("orrery run scenes/skinned_character.x3d --vertices --local").status == 2);
}

}  // namespace orrery::test
