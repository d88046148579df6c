#include "geometry/mesh.hpp"
#include "formats/gltf/gltf_builder.hpp"
#include "geometry/shapes.hpp"
#include "orrery/spaces.hpp"
#include "runtime/simulation/internal_access.hpp"

namespace orrery::test {
namespace {

using Vertices = std::vector<glm::dvec3>;

/// Joint j of 5 is at z = j + 1, and node "A" is at x = 100.
GltfBuilder makeSkinnedTriangle() {
  GltfBuilder gltf = makeTriangleGltf();
  gltf.json["nodes"][0].update({{"skin", 0}, {"translation", {100, 0, 0}}});
  for (int node = 1; node <= 5; ++node) {
    gltf.json["nodes"].push_back({{"translation", {0, 0, node}}});
    gltf.json["scenes"][0]["nodes"].push_back(node);
    gltf.json["skins"][0]["joints"].push_back(node);
  }
  const Json attributes{
      {"JOINTS_0", gltf.addAccessor<std::uint8_t>(4, {0, 0, 0, 0, 0, 1, 2, 3, 1, 2, 0, 0})},
      {"WEIGHTS_0", gltf.addAccessor(4, {1, 0, 0, 0, 0.125, 0.125, 0.125, 0.125, 2, 2, 0, 0})},
      {"JOINTS_1", gltf.addAccessor<std::uint16_t>(4, {0, 0, 0, 0, 4, 0, 0, 0, 999, 0, 0, 0})},
      {"WEIGHTS_1", gltf.addAccessor(4, {0, 0, 0, 0, 0.5, 0, 0, 0, 0, 0, 0, 0})}};
  gltf.json["meshes"][0]["primitives"][0]["attributes"].update(attributes);
  return gltf;
}

}  // namespace

TEST_CASE("accessors can be interleaved, quantised and sparse") {
  GltfBuilder gltf = makeTriangleGltf();
  const std::size_t accessor =
      gltf.addAccessor<std::int16_t>(3, {7, 32767, 0, 0, 7, 0, -32768, 0, 7, 0, 0, 0}, true);
  gltf.json["bufferViews"][accessor]["byteStride"] = 8;
  gltf.json["accessors"][accessor].update({{"byteOffset", 2}, {"count", 3}});
  gltf.json["meshes"][0]["primitives"][0]["attributes"]["POSITION"] = accessor;
  CHECK(gltf.computeVertices("A/Shape#1") == Vertices{{1, 0, 0}, {0, -1, 0}, {0, 0, 0}});

  const std::size_t indices = gltf.addView(getBytes(std::vector<std::uint8_t>{2}));
  const std::size_t values = gltf.addView(getBytes(std::vector<std::int16_t>{0, 0, 32767}));
  gltf.json["accessors"][accessor]["sparse"] = {
      {"count", 1},
      {"indices", {{"bufferView", indices}, {"componentType", 5121}}},
      {"values", {{"bufferView", values}}}};
  CHECK(gltf.computeVertices("A/Shape#1") == Vertices{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}});
  gltf.json["accessors"][accessor].erase("bufferView");
  CHECK(gltf.computeVertices("A/Shape#1") == Vertices{{0, 0, 0}, {0, 0, 0}, {0, 0, 1}});
}

TEST_CASE("a skin uses every joint set, normalises weights, and ignores its node's pose") {
  GltfBuilder gltf = makeSkinnedTriangle();
  CHECK(gltf.computeVertices("A/Shape#1") == Vertices{{0, 0, 1}, {1, 0, 3.75}, {0, 2, 2.5}});
  CHECK(Spaces(gltf.load()).extent("A").size == glm::dvec3(1, 2, 2.75));

  std::vector<float> matrices;
  for (int joint = 0; joint < 5; ++joint) {
    matrices.insert(matrices.end(), {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, -1, 1});
  }
  const std::size_t accessor = gltf.addAccessor(16, matrices);
  gltf.json["skins"][0]["inverseBindMatrices"] = accessor;
  CHECK(gltf.computeVertices("A/Shape#1") == Vertices{{0, 0, 0}, {2, 0, 2.75}, {0, 4, 1.5}});
}

TEST_CASE("each instance of an Inline is skinned by its own joints") {
  const TemporaryDirectory directory;
  directory.write("a.glb", makeSkinnedTriangle().makeGlb());
  VertexSimulation simulation(Scene::fromFile(directory.write(
      "a.x3d",
      "<X3D version='4.0'><Scene><Inline DEF='I' url='\"a.glb\"'/>"
      "<Transform translation='0 7 0'><Inline USE='I'/></Transform></Scene></X3D>")));
  CHECK(simulation.computeVertices("I/A/Shape#1", 0)[0] == glm::dvec3(0, 0, 1));
  CHECK(simulation.computeVertices("I/A#2/Shape#1", 0)[0] == glm::dvec3(0, 7, 1));
}

TEST_CASE(
    "morph weights come from the animation, the node or the mesh, and apply before the skin") {
  GltfBuilder gltf = makeSkinnedTriangle();
  gltf.json["nodes"][1]["scale"] = {2, 2, 2};
  for (const std::size_t accessor : {gltf.addAccessor(3, {1, 0, 0, 0, 0, 0, 0, 0, 0}),
                                     gltf.addAccessor(3, {0, 1, 0, 0, 0, 0, 0, 0, 0})}) {
    gltf.json["meshes"][0]["primitives"][0]["targets"].push_back({{"POSITION", accessor}});
  }
  gltf.json["meshes"][0]["weights"] = {0.5, 1};
  CHECK(gltf.computeVertices("A/Shape#1")[0] == glm::dvec3(1, 2, 1));
  gltf.json["nodes"][0]["weights"] = {-1, 3};
  CHECK(gltf.computeVertices("A/Shape#1")[0] == glm::dvec3(-2, 6, 1));
  gltf.addChannel(0, "/nodes/0/weights/1", {0, 2}, gltf.addAccessor(1, {0, 8}));
  CHECK(gltf.computeVertices("A/Shape#1", 1)[0] == glm::dvec3(-2, 8, 1));
  gltf.json.erase("animations");
  gltf.addChannel(0, "weights", {0, 2}, gltf.addAccessor(1, {0, 1, 4, 5}));
  CHECK(gltf.computeVertices("A/Shape#1", 1)[0] == glm::dvec3(4, 6, 1));

  // Blocks of several moments take another code path.
  VertexSimulation simulation(gltf.load(), {.fps = {1}});
  simulation.run(simulation.makeTimeline({}), [](const VertexBlock& block) {
    CHECK(block.getVertices(1, 0)[0] == glm::dvec3(4, 6, 1));
    CHECK(block.getVertices(2, 0)[0] == glm::dvec3(8, 10, 1));
  });
}

TEST_CASE("primitives have their topology, and colours are converted to sRGB") {
  using Indices = std::vector<std::uint32_t>;
  GltfBuilder gltf = makeTriangleGltf();
  gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = {0.2140411, 0, 1, 0.5};
  gltf.json["meshes"][0]["primitives"][0]["material"] = 0;
  for (const auto& [mode, expected] : {std::pair{0, Indices{0, 1, 2}},
                                       {1, {0, 1}},
                                       {2, {0, 1, 1, 2, 2, 0}},
                                       {3, {0, 1, 1, 2}},
                                       {4, {0, 1, 2}},
                                       {5, {0, 1, 2}},
                                       {6, {0, 1, 2}}}) {
    gltf.json["meshes"][0]["primitives"][0]["mode"] = mode;
    const Scene scene = gltf.load();
    InitialFieldSource fields(getGraph(scene));
    const NodeReader shape =
        fields.getReader(findVisibleShapes(getGraph(scene), fields).at(0).node);
    CHECK(buildMesh(buildGeometry(findGeometry(shape).value(), 4).value()).indices == expected);
    CHECK(computeMaxAbsDifference(readMaterial(shape).diffuse, {0.5, 0, 1}) < 1e-6);
    CHECK(readMaterial(shape).opacity == 1);
  }
}

}  // namespace orrery::test
