#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "formats/gltf/gltf_builder.hpp"
#include "orrery/spaces.hpp"

namespace orrery::test {
namespace {

std::string captureVertexErrorCode(const GltfBuilder& gltf) {
  return captureErrorCode([&] { std::ignore = gltf.computeVertices("A/Shape#1"); });
}

}  // namespace

TEST_CASE("Draco meshes are decoded, and only if vertices are requested") {
  const std::array<float, 9> points{0, 0, 0, 3, 0, 0, 0, 2, 1};
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  const int attribute =
      builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  builder.SetAttributeValuesForFace(attribute, draco::FaceIndex(0), points.data(), &points[3],
                                    &points[6]);
  draco::EncoderBuffer buffer;
  REQUIRE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok());

  GltfBuilder gltf = makeTriangleGltf();
  const std::size_t view = gltf.addView({buffer.data(), buffer.size()});
  gltf.json["accessors"][0].erase("bufferView");
  gltf.json["extensionsRequired"].push_back("KHR_draco_mesh_compression");
  gltf.json["meshes"][0]["primitives"][0]["extensions"]["KHR_draco_mesh_compression"] = {
      {"bufferView", view}, {"attributes", {{"POSITION", 0}}}};
  CHECK(Spaces(gltf.load()).extent("A").size == glm::dvec3(3, 2, 1));

  gltf.json["bufferViews"][view]["byteLength"] = 12;
  CHECK(Simulation(gltf.load()).worldFromLocal("A") == glm::dmat4(1));
  CHECK(captureVertexErrorCode(gltf) == "bad-compression");
}

TEST_CASE("meshopt buffer views are decoded") {
  // With the exponential filter, 0xFF000003 is 3 * 2^-1.
  const std::vector<std::uint32_t> points{0, 0, 0, 0xFF000003, 0, 0, 0, 5, 0};
  std::vector<unsigned char> encoded(meshopt_encodeVertexBufferBound(3, 12));
  encoded.resize(meshopt_encodeVertexBuffer(encoded.data(), encoded.size(), points.data(), 3, 12));

  GltfBuilder gltf = makeTriangleGltf();
  const std::size_t view = gltf.addView(getBytes(encoded));
  Json extension = gltf.json["bufferViews"][view];
  extension.update(
      {{"byteStride", 12}, {"count", 3}, {"mode", "ATTRIBUTES"}, {"filter", "EXPONENTIAL"}});
  const auto setExtension = [&](const Json& changes) {
    Json& target = gltf.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"];
    (target = extension).update(changes);
  };
  setExtension(Json::object());
  CHECK(gltf.computeVertices("A/Shape#1") ==
        std::vector<glm::dvec3>{{0, 0, 0}, {1.5, 0, 0}, {0, 5, 0}});

  setExtension({{"byteLength", 9}});
  CHECK(captureVertexErrorCode(gltf) == "bad-compression");
  setExtension({{"byteStride", 13}});
  CHECK(captureVertexErrorCode(gltf) == "bad-compression");
  setExtension({{"count", 1'000'000'000'000}});
  CHECK(captureVertexErrorCode(gltf) == "limit");
}

}  // namespace orrery::test
