// Builds .glb files for tests.
#pragma once

#include <nlohmann/json.hpp>

#include "orrery/vertices.hpp"
#include "support/scenes.hpp"

namespace orrery::test {

using Json = nlohmann::json;

template <class Component>
std::string_view getBytes(const std::vector<Component>& components) {
  return {reinterpret_cast<const char*>(components.data()), components.size() * sizeof(Component)};
}

struct GltfBuilder {
  /// `text` is the JSON without `asset`, `accessors`, `bufferViews` and `buffers`.
  explicit GltfBuilder(std::string_view text) : json(Json::parse(text)) {
    json["asset"] = {{"version", "2.0"}};
  }

  /// Returns the index of the new buffer view.
  std::size_t addView(std::string_view bytes) {
    json["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", binary.size()}, {"byteLength", bytes.size()}});
    binary.append(bytes).resize((binary.size() + 3) / 4 * 4);
    json["buffers"][0]["byteLength"] = binary.size();
    return json["bufferViews"].size() - 1;
  }

  /// Returns the index of the new accessor, whose elements have `width` components.
  template <class Component = float>
  std::size_t addAccessor(std::size_t width, const std::vector<Component>& components,
                          bool isNormalized = false) {
    const int componentType =
        std::is_floating_point_v<Component>
            ? 5126
            : 5120 + 2 * (sizeof(Component) == 2) + std::is_unsigned_v<Component>;
    const std::string type = width == 1    ? "SCALAR"
                             : width == 16 ? "MAT4"
                                           : "VEC" + std::to_string(width);
    const std::size_t view = addView(getBytes(components));
    json["accessors"].push_back({{"bufferView", view},
                                 {"componentType", componentType},
                                 {"count", components.size() / width},
                                 {"type", type},
                                 {"normalized", isNormalized}});
    return json["accessors"].size() - 1;
  }

  /// `path` is a property of node 0, or a JSON pointer.
  void addChannel(std::size_t animation, const std::string& path, const std::vector<float>& times,
                  std::size_t output, const std::string& interpolation = "LINEAR") {
    const std::size_t input = addAccessor(1, times);
    Json target{{"node", 0}, {"path", path}};
    if (path.starts_with('/')) {
      target = {{"path", "pointer"}};
      target["extensions"]["KHR_animation_pointer"]["pointer"] = path;
    }
    Json& object = json["animations"][animation];
    object["channels"].push_back({{"sampler", object["samplers"].size()}, {"target", target}});
    object["samplers"].push_back(
        {{"input", input}, {"output", output}, {"interpolation", interpolation}});
  }

  /// The JSON is indented, so that each value has its own line.
  [[nodiscard]] std::string makeGlb() const {
    std::string text = json.dump(1);
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const auto encode = [](std::size_t number) {
      return std::string(getBytes(std::vector{static_cast<std::uint32_t>(number)}));
    };
    return "glTF" + encode(2) + encode(28 + text.size() + binary.size()) + encode(text.size()) +
           "JSON" + text + encode(binary.size()) + std::string("BIN\0", 4) + binary;
  }

  [[nodiscard]] Scene load() const { return Scene::fromString(makeGlb(), "test.glb"); }

  [[nodiscard]] std::vector<glm::dvec3> computeVertices(std::string_view label,
                                                        double time = 0) const {
    return VertexSimulation(load()).computeVertices(label, time);
  }

  Json json;
  std::string binary;
};

/// A node "A" with a triangle: (0, 0, 0), (1, 0, 0), (0, 2, 0) in accessor 0.
inline GltfBuilder makeTriangleGltf() {
  GltfBuilder gltf(R"({"scenes": [{"nodes": [0]}], "nodes": [{"name": "A", "mesh": 0}],
                       "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})");
  gltf.addAccessor(3, {0, 0, 0, 1, 0, 0, 0, 2, 0});
  return gltf;
}

}  // namespace orrery::test
