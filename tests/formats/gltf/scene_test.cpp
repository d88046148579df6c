#include "formats/gltf/gltf_builder.hpp"

namespace orrery::test {
namespace {

std::vector<std::string> listRowLabels(const Scene& scene) {
  std::vector<std::string> labels;
  labels.reserve(scene.rowCount());
  for (std::size_t row = 0; row < scene.rowCount(); ++row) labels.push_back(scene.label(row));
  return labels;
}

}  // namespace

TEST_CASE("the nodes of the default scene are rows, labelled by name") {
  const Scene scene = GltfBuilder(R"({"scene": 1, "scenes": [{"nodes": [0]}, {"nodes": [2, 1, 5]}],
      "nodes": [{"name": "Unused"}, {"name": "A"}, {"name": "A", "children": [4, 3]}, {},
                {"name": null}, {"name": "Node#2"}]})")
                          .load();
  CHECK(listRowLabels(scene) == std::vector<std::string>{"A", "Node#1", "Node#3", "A#2", "Node#2"});
  CHECK(scene.parent(2) == 0);
}

TEST_CASE("without scenes, every tree of nodes is played") {
  CHECK(listRowLabels(
            GltfBuilder(R"({"nodes": [{"name": "B"}, {"name": "A", "children": [0]}]})").load()) ==
        std::vector<std::string>{"A", "B"});
}

TEST_CASE("a node's pose is translation times normalised rotation times scale") {
  Simulation simulation(GltfBuilder(R"({"nodes": [{"name": "A", "translation": [1, 2, 3],
      "rotation": [0, 0, 5, 5], "scale": [2, 3, 4]}]})")
                            .load());
  CHECK(computeMaxAbsDifference(simulation.worldFromLocal("A"),
                                {0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, 1, 2, 3, 1}) < 1e-14);
}

TEST_CASE("a node's matrix may be skewed, mirrored or singular") {
  for (const glm::dmat4& matrix : {glm::dmat4{1, 0, 0, 0, 0.5, 2, 0, 0, 0, 1, 3, 0, 4, 5, 6, 1},
                                   glm::dmat4{0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                                   glm::dmat4{0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 7, 0, 0, 1}}) {
    GltfBuilder gltf(R"({"nodes": [{"name": "A"}]})");
    for (int i = 0; i < 16; ++i) gltf.json["nodes"][0]["matrix"].push_back(matrix[i / 4][i % 4]);
    CHECK(computeMaxAbsDifference(Simulation(gltf.load()).worldFromLocal("A"), matrix) < 1e-14);
  }
}

TEST_CASE("numbers may have any number of digits") {
  Simulation simulation(Scene::fromString(R"({"asset": {"version": "2.0"}, "nodes": [{"name": "A",
      "translation": [-0.07904822439840125109, 0.51626748576241543174 , 1E+2]}]})"));
  CHECK(samplePosition(simulation, "A", 0) ==
        glm::dvec3(-0.07904822439840125109, 0.51626748576241543174, 100));
}

TEST_CASE("buffers can be files or data URLs") {
  const TemporaryDirectory directory;
  GltfBuilder gltf = makeTriangleGltf();
  const auto bufferPath = directory.write("two words.bin", gltf.binary);
  for (const std::string uri :
       {"two%20words.bin",
        "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAAEAAAAAA"}) {
    gltf.json["buffers"][0]["uri"] = uri;
    const Scene scene = Scene::fromFile(directory.write("a.gltf", gltf.json.dump()));
    CHECK(VertexSimulation(scene).computeVertices("A/Shape#1", 0)[2] == glm::dvec3(0, 2, 0));
    CHECK((scene.files().back() == bufferPath) == !uri.starts_with("data:"));
  }
}

TEST_CASE("a deep hierarchy loads") {
  constexpr std::size_t depth = 20'000;
  std::string nodes;
  for (std::size_t index = 1; index < depth; ++index) {
    nodes += R"({"children":[)" + std::to_string(index) + "]},";
  }
  CHECK(Scene::fromString(R"({"asset":{"version":"2.0"},"nodes":[)" + nodes + "{}]}").rowCount() ==
        depth);
}

}  // namespace orrery::test
