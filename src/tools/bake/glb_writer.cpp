// Serializes a Model as binary glTF 2.0.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/glm.hpp>
#include <map>
#include <nlohmann/json.hpp>
#include <numbers>
#include <set>
#include <utility>

#include "tools/bake/colour_encoding.hpp"
#include "tools/bake/float_keys.hpp"
#include "tools/bake/model.hpp"

namespace orrery::bake {
namespace {

using Json = nlohmann::json;

// The specification's enumerators.
constexpr int unsignedByteType = 5121, unsignedShortType = 5123, unsignedIntType = 5125,
              floatType = 5126;
constexpr int noBufferTarget = 0, vertexBufferTarget = 34962, indexBufferTarget = 34963;
constexpr int pointsMode = 0, linesMode = 1, trianglesMode = 4;

/// The file states its length in 32 bits, and the JSON chunk needs room too.
constexpr std::size_t maxBufferBytes = std::size_t{3} << 30U;

std::size_t appendJson(Json& array, Json element) {
  array.push_back(std::move(element));
  return array.size() - 1;
}

void appendUint32(std::string& bytes, std::size_t value) {
  for (unsigned shift = 0; shift < 32; shift += 8)
    bytes.push_back(static_cast<char>(value >> shift));
}

/// glTF requires distinct joints, and positive weights that sum to 1. The largest is first.
std::vector<JointInfluence> normaliseInfluences(std::span<const JointInfluence> influences) {
  std::map<std::uint32_t, double> weights;
  for (const auto& [joint, weight] : influences) weights[joint] += weight;
  std::erase_if(weights, [](const auto& entry) { return entry.second < 1e-9; });
  double sum = 0;
  for (const auto& [joint, weight] : weights) sum += weight;
  std::vector<JointInfluence> normalised;
  normalised.reserve(weights.size());
  for (const auto& [joint, weight] : weights) normalised.push_back({joint, weight / sum});
  std::ranges::stable_sort(normalised, std::greater(), &JointInfluence::weight);
  return normalised;
}

class GlbWriter {
 public:
  explicit GlbWriter(const Model& model) : model_(model), animations_(model.animations.size()) {}

  std::string write() && {
    root_["asset"] = {{"version", "2.0"},
                      {"generator", fmt::format("orrery {}", version())},
                      {"extras", {{"orrery", {{"tolerance", model_.tolerance}}}}}};
    if (model_.frameRate > 0) root_["asset"]["extras"]["orrery"]["fps"] = model_.frameRate;
    if (model_.epoch != 0) root_["asset"]["extras"]["orrery"]["epoch"] = model_.epoch;
    root_["scene"] = 0;
    root_["scenes"] = Json::array({Json::object()});
    for (std::size_t i = 0; i < model_.nodes.size(); ++i) addNode(i);
    for (std::size_t i = 0; i < animations_.size(); ++i)
      addAnimation(model_.animations[i], std::move(animations_[i]));
    if (!extensions_.empty()) root_["extensionsUsed"] = extensions_;
    if (!buffer_.empty()) root_["buffers"] = Json::array({{{"byteLength", buffer_.size()}}});

    std::string json = root_.dump(-1, ' ', false, Json::error_handler_t::replace);
    json.resize((json.size() + 3) / 4 * 4, ' ');
    std::string header = "glTF";
    appendUint32(header, 2);
    appendUint32(header, 20 + json.size() + (buffer_.empty() ? 0 : 8 + buffer_.size()));
    appendUint32(header, json.size());
    header.append("JSON").append(json);
    if (!buffer_.empty()) {
      appendUint32(header, buffer_.size());
      header.append("BIN", 4);
    }
    return std::move(buffer_.insert(0, header));
  }

 private:
  template <class Element>
  std::size_t addAccessor(const std::vector<Element>& elements, int componentType,
                          std::size_t width, int target) {
    const std::size_t byteCount = elements.size() * sizeof(Element);
    if (buffer_.size() + byteCount > maxBufferBytes) {
      throw Error("limit", "the glTF file would exceed 3 GiB", {},
                  "choose a shorter --duration or a larger --tolerance");
    }
    Json view{{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", byteCount}};
    if (target != noBufferTarget) view["target"] = target;
    buffer_.append(reinterpret_cast<const char*>(elements.data()), byteCount);
    buffer_.resize((buffer_.size() + 3) / 4 * 4);
    const std::size_t componentSize = componentType == unsignedByteType    ? 1
                                      : componentType == unsignedShortType ? 2
                                                                           : 4;
    return appendJson(root_["accessors"],
                      {{"bufferView", appendJson(root_["bufferViews"], std::move(view))},
                       {"componentType", componentType},
                       {"count", byteCount / (componentSize * width)},
                       {"type", width == 1   ? "SCALAR"
                                : width == 2 ? "VEC2"
                                : width == 3 ? "VEC3"
                                : width == 4 ? "VEC4"
                                             : "MAT4"}});
  }

  std::size_t addPositions(const std::vector<glm::vec3>& positions) {
    glm::vec3 low = positions[0], high = positions[0];
    for (const glm::vec3& position : positions) {
      low = glm::min(low, position);
      high = glm::max(high, position);
    }
    const std::size_t accessor = addAccessor(positions, floatType, 3, vertexBufferTarget);
    root_["accessors"][accessor].update(
        {{"min", {low.x, low.y, low.z}}, {"max", {high.x, high.y, high.z}}});
    return accessor;
  }

  void addNode(std::size_t index) {
    const ModelNode& node = model_.nodes[index];
    Json json{{"name", node.name}};
    const auto addProperty = [&](const char* path, const ModelProperty& property,
                                 const std::vector<double>& defaultValue) {
      if (!property.value.empty() && property.value != defaultValue) json[path] = property.value;
      addChannels(property, {{"node", index}, {"path", path}},
                  defaultValue.empty() ? 1 : defaultValue.size(), node.name);
    };
    addProperty("translation", node.translation, {0, 0, 0});
    addProperty("rotation", node.rotation, {0, 0, 0, 1});
    addProperty("scale", node.scale, {1, 1, 1});
    addProperty("weights", node.morphWeights, {});
    if (!node.visibility.value.empty() &&
        (node.visibility.value[0] == 0 || !node.visibility.channels.empty())) {
      extensions_.insert("KHR_node_visibility");
      json["extensions"]["KHR_node_visibility"]["visible"] = node.visibility.value[0] != 0;
      addPointerChannels(node.visibility,
                         fmt::format("/nodes/{}/extensions/KHR_node_visibility/visible", index),
                         true);
    }
    if (node.fieldOfView) {
      const Json perspective{{"yfov", std::clamp(*node.fieldOfView, 1e-3, std::numbers::pi - 1e-3)},
                             {"aspectRatio", 1},
                             {"znear", 0.125},
                             {"zfar", 1e5}};
      json["camera"] =
          appendJson(root_["cameras"], {{"type", "perspective"}, {"perspective", perspective}});
    }
    if (!node.primitives.empty()) {
      // A viewer without KHR_node_visibility would draw the mesh of a node that is never shown.
      (node.isNeverShown ? json["extras"]["orrery"]["hiddenMesh"] : json["mesh"]) = findMesh(node);
    }
    if (!node.joints.empty()) json["skin"] = findSkin(node);
    root_["nodes"].push_back(std::move(json));
    (node.parent == invalidIndex ? root_["scenes"][0]["nodes"]
                                 : root_["nodes"][node.parent]["children"])
        .push_back(index);
  }

  std::size_t findSkin(const ModelNode& node) {
    const Skin& skin = *model_.meshes[node.primitives[0].mesh].skin;
    const auto [entry, isNew] = skins_.try_emplace({&skin, node.joints});
    if (isNew) {
      const std::vector<glm::mat4> matrices(skin.inverseBindMatrices.begin(),
                                            skin.inverseBindMatrices.end());
      entry->second = appendJson(
          root_["skins"],
          {{"joints", node.joints},
           {"inverseBindMatrices", addAccessor(matrices, floatType, 16, noBufferTarget)}});
    }
    return entry->second;
  }

  std::size_t findMesh(const ModelNode& node) {
    if (const auto found = meshes_.find(node.primitives); found != meshes_.end())
      return found->second;
    Json mesh;
    for (const auto& [meshIndex, material] : node.primitives) {
      const auto [entry, isNew] = primitives_.try_emplace(meshIndex);
      if (isNew) entry->second = buildPrimitive(model_.meshes[meshIndex]);
      mesh["primitives"].emplace_back(entry->second)["material"] = findMaterial(material);
    }
    if (std::ranges::any_of(node.morphTargetNames,
                            [](const std::string& name) { return !name.empty(); })) {
      std::vector<std::string> names = node.morphTargetNames;
      names.resize(node.morphWeights.value.size());
      mesh["extras"]["targetNames"] = names;
    }
    return meshes_[node.primitives] = appendJson(root_["meshes"], std::move(mesh));
  }

  Json buildPrimitive(const ModelMesh& source) {
    const Mesh& mesh = source.geometry;
    Json attributes{{"POSITION", addPositions(mesh.positions)}};
    if (!mesh.normals.empty())
      attributes["NORMAL"] = addAccessor(mesh.normals, floatType, 3, vertexBufferTarget);
    if (!mesh.colours.empty()) {
      std::vector<glm::vec4> colours;
      for (const glm::vec4& colour : mesh.colours) {
        std::array<double, 3> rgb{colour.r, colour.g, colour.b};
        encodeColour(ModelFormat::gltf, rgb);
        colours.emplace_back(loadVector(rgb), std::clamp(colour.a, 0.0F, 1.0F));
      }
      attributes["COLOR_0"] = addAccessor(colours, floatType, 4, vertexBufferTarget);
    }
    if (source.skin) addInfluences(*source.skin, mesh.pointIndices, attributes);
    Json primitive{{"attributes", std::move(attributes)},
                   {"indices", addAccessor(mesh.indices, unsignedIntType, 1, indexBufferTarget)},
                   {"mode", mesh.topology == PrimitiveTopology::faces   ? trianglesMode
                            : mesh.topology == PrimitiveTopology::lines ? linesMode
                                                                        : pointsMode}};
    for (const std::vector<glm::vec3>& displacements : source.morphTargets) {
      primitive["targets"].push_back({{"POSITION", addPositions(displacements)}});
    }
    return primitive;
  }

  void addInfluences(const Skin& skin, std::span<const std::uint32_t> pointIndices,
                     Json& attributes) {
    if (skin.inverseBindMatrices.size() > UINT16_MAX)
      throw Error("limit", "a glTF skin is limited to 65,535 joints");
    // A set has four influences for each vertex.
    std::vector<std::vector<std::uint16_t>> jointSets;
    std::vector<std::vector<float>> weightSets;
    for (std::size_t vertex = 0; vertex < pointIndices.size(); ++vertex) {
      const std::vector<JointInfluence> influences =
          normaliseInfluences(skin.getInfluences(pointIndices[vertex]));
      for (std::size_t i = 0; i < influences.size(); ++i) {
        if (i / 4 == jointSets.size()) {
          jointSets.emplace_back(4 * pointIndices.size());
          weightSets.emplace_back(4 * pointIndices.size());
        }
        jointSets[i / 4][4 * vertex + i % 4] = static_cast<std::uint16_t>(influences[i].joint);
        weightSets[i / 4][4 * vertex + i % 4] = static_cast<float>(influences[i].weight);
      }
    }
    for (std::size_t set = 0; set < jointSets.size(); ++set) {
      attributes[fmt::format("JOINTS_{}", set)] =
          addAccessor(jointSets[set], unsignedShortType, 4, vertexBufferTarget);
      attributes[fmt::format("WEIGHTS_{}", set)] =
          addAccessor(weightSets[set], floatType, 4, vertexBufferTarget);
    }
  }

  std::size_t findMaterial(std::uint32_t modelIndex) {
    const auto [entry, isNew] = materials_.try_emplace(modelIndex, materials_.size());
    if (!isNew) return entry->second;
    const ModelMaterial& material = model_.materials[modelIndex];
    bool isBlended = material.hasVertexOpacity || material.baseColour.value[3] < 1;
    for (const auto& [animation, keys] : material.baseColour.channels) {
      for (std::size_t i = 3; i < keys.values.size(); i += 4) isBlended |= keys.values[i] < 1;
    }
    Json json{{"pbrMetallicRoughness",
               {{"baseColorFactor", material.baseColour.value}, {"metallicFactor", 0}}},
              {"emissiveFactor", material.emissiveColour.value},
              {"alphaMode", isBlended ? "BLEND" : "OPAQUE"},
              {"doubleSided", material.isDoubleSided}};
    if (!material.name.empty()) json["name"] = material.name;
    if (const std::optional<ModelTextureTransform>& transform = material.textureTransform) {
      Json& extras = json["extras"]["textureTransform"] = {{"name", transform->name}};
      for (std::size_t i = 0; i < textureTransformFields.size(); ++i) {
        const char* field = textureTransformFields.at(i);
        const ModelProperty& property = transform->properties.at(i);
        extras[field] = property.value.size() == 1 ? Json(property.value[0]) : Json(property.value);
        addPointerChannels(property, fmt::format("/materials/{}/extras/textureTransform/{}",
                                                 entry->second, field));
      }
    }
    root_["materials"].push_back(std::move(json));
    addPointerChannels(
        material.baseColour,
        fmt::format("/materials/{}/pbrMetallicRoughness/baseColorFactor", entry->second));
    addPointerChannels(material.emissiveColour,
                       fmt::format("/materials/{}/emissiveFactor", entry->second));
    return entry->second;
  }

  void addPointerChannels(const ModelProperty& property, const std::string& pointer,
                          bool isBoolean = false) {
    if (property.channels.empty()) return;
    extensions_.insert("KHR_animation_pointer");
    addChannels(
        property,
        {{"path", "pointer"}, {"extensions", {{"KHR_animation_pointer", {{"pointer", pointer}}}}}},
        property.value.size(), pointer, isBoolean);
  }

  void addChannels(const ModelProperty& property, const Json& target, std::size_t width,
                   std::string_view subject, bool isBoolean = false) {
    for (const auto& [index, exactKeys] : property.channels) {
      const ModelAnimation& animation = model_.animations[index];
      KeyChannel keys = roundTimesToFloat(exactKeys, animation.origin);
      // The last key time is the only record of the animation's duration.
      if (keys.isConstant() && animation.duration > 0) {
        keys.addKey(roundDownToFloat(animation.duration), std::vector(keys.values));
      }
      std::vector<float> values(keys.values.size());
      std::ranges::transform(keys.values, values.begin(), [&](double number) {
        if (std::abs(number) <= std::numeric_limits<float>::max())
          return static_cast<float>(number);
        throw Error("limit",
                    fmt::format("a key of '{}' is too large for single precision", subject));
      });
      if (keys.format.isRotation) alignQuaternionSigns(values);
      const std::size_t output =
          isBoolean ? addAccessor(std::vector<std::uint8_t>(values.begin(), values.end()),
                                  unsignedByteType, 1, noBufferTarget)
                    : addAccessor(values, floatType, width, noBufferTarget);
      const Json sampler{
          {"input", findTimes(keys.times)},
          {"output", output},
          {"interpolation", isBoolean || exactKeys.isStepFunction() ? "STEP" : "LINEAR"}};
      animations_[index]["channels"].push_back(
          {{"sampler", appendJson(animations_[index]["samplers"], sampler)}, {"target", target}});
    }
  }

  /// A player that interpolates components takes the shorter arc only if the signs agree.
  static void alignQuaternionSigns(std::span<float> values) {
    for (std::size_t i = 4; i < values.size(); i += 4) {
      float dot = 0;
      for (std::size_t j = i; j < i + 4; ++j) dot += values[j] * values[j - 4];
      for (std::size_t j = i; j < i + 4 && dot < 0; ++j) values[j] = -values[j];
    }
  }

  std::size_t findTimes(std::span<const double> keyTimes) {
    const auto [entry, isNew] =
        timeAccessors_.try_emplace(std::vector<float>(keyTimes.begin(), keyTimes.end()));
    if (isNew) {
      const std::vector<float>& times = entry->first;
      entry->second = addAccessor(times, floatType, 1, noBufferTarget);
      root_["accessors"][entry->second].update(
          {{"min", Json::array({times.front()})}, {"max", Json::array({times.back()})}});
    }
    return entry->second;
  }

  void addAnimation(const ModelAnimation& animation, Json json) {
    if (json.is_null()) return;
    json["name"] = animation.name;
    if (!animation.autoplays) json["extras"]["orrery"]["autoplay"] = false;
    if (animation.loopPeriod > 0) json["extras"]["orrery"]["loopPeriod"] = animation.loopPeriod;
    if (animation.isTruncated) json["extras"]["orrery"]["truncated"] = true;
    root_["animations"].push_back(std::move(json));
  }

  const Model& model_;
  Json root_;
  std::string buffer_;
  std::vector<Json> animations_;
  std::set<std::string> extensions_;
  std::map<std::uint32_t, Json> primitives_;
  std::map<std::uint32_t, std::size_t> materials_;
  std::map<std::vector<ModelPrimitive>, std::size_t> meshes_;
  std::map<std::pair<const Skin*, std::vector<std::uint32_t>>, std::size_t> skins_;
  std::map<std::vector<float>, std::size_t> timeAccessors_;
};

}  // namespace

std::string writeModelAsGlb(const Model& model) { return GlbWriter(model).write(); }

}  // namespace orrery::bake
