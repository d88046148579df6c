#include <cmath>

#include "formats/gltf/gltf_builder.hpp"
#include "orrery/spaces.hpp"

namespace orrery::test {
namespace {

/// Accessors and their views: 0 positions, 1 translations, 2 key times, 3 indices, 4 joints and
/// 5 weights.
GltfBuilder makeCompleteGltf() {
  GltfBuilder gltf = makeTriangleGltf();
  gltf.addChannel(0, "translation", {0, 1}, gltf.addAccessor(3, {0, 0, 0, 1, 0, 0}));
  gltf.addAccessor<std::uint8_t>(1, {0, 1, 2});
  gltf.addAccessor(4, std::vector<std::uint8_t>(12, 1));
  gltf.addAccessor(4, std::vector<float>(12, 0.25));
  gltf.json["meshes"][0]["primitives"][0] = {
      {"indices", 3}, {"attributes", {{"POSITION", 0}, {"JOINTS_0", 4}, {"WEIGHTS_0", 5}}}};
  gltf.json["nodes"][0].update({{"skin", 0}, {"children", {1}}});
  gltf.json["nodes"][1] = gltf.json["nodes"][2] = Json::object();
  gltf.json["skins"][0]["joints"] = {0, 1};
  return gltf;
}

struct Corruption {
  const char* pointer;
  const char* value;
  const char* expectedCode;
};

GltfBuilder applyCorruption(const Corruption& corruption) {
  GltfBuilder gltf = makeCompleteGltf();
  gltf.json[Json::json_pointer(corruption.pointer)] = Json::parse(corruption.value);
  return gltf;
}

void checkLocatedError(const Corruption& corruption, const std::function<void()>& action) {
  const std::vector<Diagnostic> diagnostics = captureDiagnostics(action);
  REQUIRE(!diagnostics.empty());
  CHECK(diagnostics[0].code == corruption.expectedCode);
  CHECK(diagnostics[0].location.line > 1);
}

}  // namespace

TEST_CASE("errors that could change a pose are located") {
  for (const Corruption& corruption : std::initializer_list<Corruption>{
           {"/asset/version", R"("1.0")", "unsupported"},
           {"/extensionsRequired", R"(["CESIUM_RTC"])", "unsupported"},
           {"/extensionsUsed", R"(["KHR_interactivity"])", "unsupported"},
           {"/scene", "1", "bad-index"},
           {"/scenes/0/nodes/0", "3", "bad-index"},
           {"/nodes/1/children", "[0]", "bad-hierarchy"},
           {"/nodes/0/children", "[1, 1]", "bad-hierarchy"},
           {"/nodes/0/children/0", "-1", "bad-value"},
           {"/nodes/0/scale", "[1, 2]", "bad-value"},
           {"/nodes/1/matrix", "[1,0,0,5, 0,1,0,0, 0,0,1,0, 0,0,0,1]", "bad-value"},
           {"/animations/0/channels/0/sampler", "1", "bad-index"},
           {"/animations/0/channels/0/target/node", "3", "bad-index"},
           {"/animations/0/channels/0/target/path", R"("position")", "unknown-field"},
           {"/animations/0/samplers/0/input", "6", "bad-index"},
           {"/animations/0/samplers/0/input", "1", "bad-value"},
           {"/animations/0/samplers/0/output", "6", "bad-index"},
           {"/animations/0/samplers/0/output", "0", "key-count"},
           {"/animations/0/samplers/0/interpolation", R"("SMOOTH")", "bad-value"},
           {"/accessors/1/bufferView", "6", "bad-index"},
           {"/accessors/1/byteOffset", "1", "bad-range"},
           {"/accessors/1/count", "4000000000", "bad-range"},
           {"/accessors/1/count", "1e30", "bad-value"},
           {"/accessors/1/componentType", "5124", "bad-value"},
           {"/accessors/1/sparse", R"({"count": 3})", "bad-range"},
           {"/accessors/1/sparse", R"({"count": 1, "values": {"bufferView": 0},
              "indices": {"bufferView": 3, "byteOffset": 2, "componentType": 5121}})",
            "bad-index"},
           {"/accessors/2", R"({"componentType": 5126, "count": 1e12, "type": "SCALAR"})", "limit"},
           {"/accessors/2", R"({"bufferView": 0, "byteOffset": 12, "componentType": 5126,
              "count": 2, "type": "SCALAR"})",
            "key-order"},
           {"/bufferViews/1/buffer", "1", "bad-index"},
           {"/bufferViews/1/byteLength", "4294967296", "bad-range"},
           {"/bufferViews/1/byteStride", "4", "bad-range"},
           {"/buffers/0/byteLength", "40", "bad-range"},
           {"/buffers/0/uri", R"("missing.bin")", "missing-file"}}) {
    INFO(corruption.pointer << " = " << corruption.value);
    checkLocatedError(corruption,
                      [&] { Simulation(applyCorruption(corruption).load()).seek(0.5); });
  }
}

TEST_CASE("errors in geometry stop only the runs that need it") {
  for (const Corruption& corruption : std::initializer_list<Corruption>{
           {"/nodes/0/mesh", "1", "bad-index"},
           {"/nodes/0/skin", "1", "bad-index"},
           {"/nodes/0/extensions", R"({"EXT_mesh_gpu_instancing": {}})", "unsupported"},
           {"/meshes/0/primitives/0/mode", "7", "bad-value"},
           {"/meshes/0/primitives/0/attributes/POSITION", "6", "bad-index"},
           {"/meshes/0/primitives/0/attributes/POSITION", "2", "bad-value"},
           {"/meshes/0/primitives/0/attributes/WEIGHTS_0", "6", "bad-index"},
           {"/meshes/0/primitives/0/indices", "6", "bad-index"},
           {"/accessors/3", R"({"bufferView": 0, "componentType": 5125, "count": 6,
              "type": "SCALAR"})",
            "bad-index"},
           {"/accessors/0", R"({"componentType": 5126, "count": 1e12, "type": "VEC3"})", "limit"},
           {"/accessors/0/byteOffset", "4", "bad-range"},
           {"/accessors/5/count", "2", "vertex-count"},
           {"/skins/0/joints", "[0]", "bad-index"},
           {"/skins/0/joints/1", "2", "bad-index"},
           {"/skins/0/joints/1", "3", "bad-index"},
           {"/skins/0/inverseBindMatrices", "0", "bad-value"}}) {
    INFO(corruption.pointer << " = " << corruption.value);
    const Scene scene = applyCorruption(corruption).load();
    Simulation simulation(scene);
    CHECK(samplePosition(simulation, "A", 1) == glm::dvec3(1, 0, 0));
    checkLocatedError(corruption, [&] { std::ignore = Spaces(scene).extent("A"); });
  }
}

TEST_CASE("an invalid material stops neither poses nor vertices") {
  GltfBuilder gltf = makeTriangleGltf();
  gltf.json["meshes"][0]["primitives"][0]["material"] = 0;
  gltf.json["materials"][0] = {{"emissiveFactor", {1, "a", 3}}, {"name", "Paint"}};
  CHECK(gltf.computeVertices("A/Shape#1").size() == 3);
}

TEST_CASE("a component that is not finite is an error") {
  GltfBuilder gltf(R"({"nodes": [{}]})");
  gltf.addChannel(0, "scale", {0}, gltf.addAccessor(3, {1, NAN, 1}));
  CHECK(captureErrorCode([&] { Simulation(gltf.load()).step(); }) == "bad-value");
}

TEST_CASE("accessors cannot be reused without limit") {
  GltfBuilder gltf = makeTriangleGltf();
  gltf.json["accessors"][1] = {{"componentType", 5126}, {"count", 1'000'000}, {"type", "VEC3"}};
  Json& primitives = gltf.json["meshes"][0]["primitives"];
  for (int i = 0; i < 50; ++i) primitives.push_back({{"attributes", {{"POSITION", 1}}}});
  CHECK(captureErrorCode([&] { VertexSimulation{gltf.load()}; }) == "limit");
}

TEST_CASE("every truncation of a file is a located error") {
  const GltfBuilder gltf = makeTriangleGltf();
  for (const auto& [name, bytes] :
       {std::pair{"a.glb", gltf.makeGlb()}, {"a.gltf", gltf.json.dump()}}) {
    for (std::size_t size = 4; size < bytes.size(); ++size) {
      INFO(name << " with " << size << " bytes");
      const std::vector<Diagnostic> diagnostics =
          captureDiagnostics([&] { std::ignore = Scene::fromString(bytes.substr(0, size), name); });
      REQUIRE(!diagnostics.empty());
      CHECK(diagnostics[0].code == "syntax");
      CHECK(diagnostics[0].location.line == 1);
    }
  }
}

}  // namespace orrery::test
