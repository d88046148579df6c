#include "tools/bake/omissions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <set>

namespace orrery::bake {
namespace {

bool isOmittedType(const NodeType& type) {
  constexpr auto components = std::to_array<std::string_view>(
      {"CubeMapTexturing", "DIS", "EnvironmentalEffects", "EnvironmentalSensor", "KeyDeviceSensor",
       "Layering", "Layout", "Lighting", "ParticleSystems", "Picking", "PointingDeviceSensor",
       "RigidBodyPhysics", "Scripting", "Shaders", "Sound", "TextureProjection", "Texturing",
       "Texturing3D", "VolumeRendering"});
  constexpr auto names = std::to_array<std::string_view>(
      {"Anchor", "Billboard", "ClipPlane", "FillProperties", "GeoLOD", "GeoViewpoint", "LOD",
       "LineProperties", "NavigationInfo", "OrthoViewpoint", "PointProperties"});
  return std::ranges::contains(components, type.component) ||
         std::ranges::contains(names, type.name);
}

/// Whether the field affects how an exported node looks.
bool affectsExportedAppearance(const SceneGraph& graph, FieldRef fieldRef) {
  const NodeType& type = graph.getType(fieldRef.node);
  return type.component == "Shape" || type.component == "Rendering" ||
         type.component.starts_with("Geometry") || type.name == "GltfProperty" ||
         (type.isViewpoint() && graph.getField(fieldRef).name == "fieldOfView");
}

std::string formatNameList(std::vector<std::string> names) {
  constexpr std::size_t maxCount = 20;
  const std::size_t count = names.size();
  names.resize(std::min(count, maxCount));
  return fmt::format("{}{}", fmt::join(names, ", "),
                     count > maxCount ? fmt::format(" and {} more", count - maxCount) : "");
}

}  // namespace

void reportOmittedNodes(const DependencyGraph& dependencies,
                        std::span<const AnimationTarget> targets, Notes& notes) {
  const SceneGraph& graph = dependencies.getSceneGraph();
  const std::set<FieldRef> exportedFields(std::from_range, listTargetFields(targets));
  std::set<std::string> typeNames;
  std::vector<std::string> fieldNames;
  for (NodeId node = 0; node < graph.nodes.size(); ++node) {
    if (!graph.isReal(node)) continue;
    const NodeType& type = graph.getType(node);
    if (isOmittedType(type)) typeNames.emplace(type.name);
    if (!dependencies.receivesEvents(node)) continue;
    for (FieldRef field{node, 0}; field.field < type.fieldCount(); ++field.field) {
      if (affectsExportedAppearance(graph, field) && !exportedFields.contains(field) &&
          dependencies.getOrigin(field).exists()) {
        fieldNames.push_back(fmt::format("{}.{}", graph.getPath(node), graph.getField(field).name));
      }
    }
  }
  if (!typeNames.empty()) {
    notes.add("not-exported",
              fmt::format("the result has no equivalent of these node types: {}",
                          fmt::join(typeNames, ", ")),
              "any motion that they cause without user input is exported");
  }
  if (!fieldNames.empty()) {
    notes.add("look-frozen",
              "changes of these fields are not exported: " + formatNameList(std::move(fieldNames)));
  }
}

std::map<std::string, AnimationExtras> inspectGltfAsset(const Document& document, Notes& notes) {
  using Json = nlohmann::json;
  const Json asset = Json::parse(document.source.getText(), nullptr, false);
  const auto getArray = [&](const char* key) -> const Json& {
    static const Json empty = Json::array();
    const auto found = asset.find(key);
    return found != asset.end() && found->is_array() ? *found : empty;
  };
  std::vector<std::string> omitted;
  if (!getArray("textures").empty()) omitted.emplace_back("textures and texture coordinates");
  if (!getArray("materials").empty())
    omitted.emplace_back("material properties other than colours and opacity");
  if (!getArray("cameras").empty()) omitted.emplace_back("cameras");
  if (getArray("scenes").size() > 1) omitted.emplace_back("scenes other than the default one");
  constexpr auto convertedExtensions = std::to_array<std::string_view>(
      {"EXT_meshopt_compression", "KHR_animation_pointer", "KHR_draco_mesh_compression",
       "KHR_mesh_quantization", "KHR_node_visibility"});
  for (const Json& name : getArray("extensionsUsed")) {
    if (name.is_string() && !std::ranges::contains(convertedExtensions, name.get<std::string>()))
      omitted.push_back(name);
  }
  if (!omitted.empty())
    notes.add("not-exported", "the result omits the asset's " + formatNameList(std::move(omitted)));

  std::map<std::string, AnimationExtras> extras;
  for (const Json& animation : getArray("animations")) {
    const Json::json_pointer period("/extras/orrery/loopPeriod"),
        truncated("/extras/orrery/truncated");
    if (!animation.contains("name") || !animation["name"].is_string()) continue;
    extras[animation["name"]] = {animation.contains(period) && animation[period].is_number()
                                     ? animation[period].get<double>()
                                     : 0,
                                 animation.contains(truncated) && animation[truncated] == true};
  }
  return extras;
}

void reportSharedSkinPoints(const Model& model, Notes& notes) {
  std::map<std::size_t, std::set<const ModelNode*>> skinsByAnimation;
  for (const ModelNode& node : model.nodes) {
    if (node.joints.empty()) continue;
    for (const auto& channel : node.morphWeights.channels) {
      skinsByAnimation[channel.animation].insert(&node);
    }
  }
  for (const auto& [first, firstSkins] : skinsByAnimation) {
    if (!model.animations[first].autoplays) continue;
    for (const auto& [second, secondSkins] : skinsByAnimation) {
      const auto isShared = [&](const ModelNode* skin) { return firstSkins.contains(skin); };
      if (std::ranges::any_of(secondSkins, isShared)) continue;
      notes.add({Severity::warning,
                 "not-exported",
                 {},
                 fmt::format("the animations '{}' and '{}' morph different skins, which share one "
                             "Coordinate in X3D, so they cannot play at the same time",
                             model.animations[first].name, model.animations[second].name),
                 "--duration exports all playing animations as one"});
      return;
    }
  }
}

}  // namespace orrery::bake
