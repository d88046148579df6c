#include "nodes/catalog.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <span>

#include "base/strings.hpp"
#include "scene/parse_value.hpp"

namespace orrery {
namespace {

struct NodeTableEntry {
  std::string_view name;
  std::string_view component;
  std::string_view containerField;
  std::string_view fields;
};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the table determines the size.
constexpr NodeTableEntry standardNodes[] = {
#include "nodes/standard_nodes.inc"
};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the table determines the size.
constexpr NodeTableEntry gltfNodes[] = {
#include "formats/gltf/gltf_nodes.inc"
};

constexpr std::array definitionFiles{
    getBindableDefinitions,     getEnvironmentSensorDefinitions,
    getEventUtilityDefinitions, getExtensionDefinitions,
    getFollowerDefinitions,     getGeospatialDefinitions,
    getGroupingDefinitions,     getHumanoidDefinitions,
    getInputSensorDefinitions,  getInterpolatorDefinitions,
    getNurbsDefinitions,        getScriptDefinitions,
    getTimeDefinitions,         getUnsimulatedDefinitions,
};

const NodeDefinition* findDefinition(std::string_view name) {
  for (const auto definitions : definitionFiles) {
    for (const NodeDefinition& definition : definitions()) {
      if (equalIgnoringCase(definition.name, name)) return &definition;
    }
  }
  return nullptr;
}

Field parseFieldEntry(std::string_view entry) {
  constexpr std::array<std::string_view, 4> accessWords{"init", "in", "out", "io"};
  const std::vector<std::string_view> words = split(entry);
  const std::vector<std::string_view> names = split(words.at(2), "|");
  const std::vector<std::string_view> typeAndQuantity = split(words[1], ":");
  Field field{
      .name = names[0],
      .type = FieldType::named(typeAndQuantity[0]).value(),
      .access = static_cast<Access>(std::ranges::find(accessWords, words[0]) - accessWords.begin()),
      .defaultText = trimWhitespace(entry.substr(words[2].data() + words[2].size() - entry.data())),
      .synonym = names.size() > 1 ? names[1] : ""};
  if (typeAndQuantity.size() > 1) {
    field.quantity = typeAndQuantity[1] == "length" ? Quantity::length : Quantity::angle;
  }
  std::optional<ValueProblem> problem;
  field.defaultValue =
      field.defaultText.empty()
          ? makeZeroValue(field.type)
          : parseValue(field.defaultText, field.type, Encoding::xml, problem).value();
  return field;
}

/// Moves the named fields, in order, to start at `first`. Returns their count.
FieldIndex moveFieldsTo(NodeType& type, FieldList names, FieldIndex first) {
  auto destination = type.fields.begin() + first;
  for (const std::string_view name : split(names.names)) {
    const auto found = std::ranges::find(destination, type.fields.end(), name, &Field::name);
    if (found == type.fields.end()) {
      throw std::logic_error(std::string(type.name).append(" lacks the field ").append(name));
    }
    std::rotate(destination++, found, found + 1);
  }
  return static_cast<FieldIndex>(destination - type.fields.begin() - first);
}

NodeType makeType(const NodeTableEntry& standard, const NodeDefinition* definition) {
  NodeType type{standard.name, standard.component, standard.containerField};
  const std::string_view extra = definition != nullptr ? definition->extraFields : "";
  for (const std::string_view table : {extra, standard.fields, {"io SFNode metadata"}}) {
    for (const std::string_view entry : split(table, ";")) {
      type.fields.push_back(parseFieldEntry(entry));
    }
  }
  type.isBindable = type.find("set_bind") != invalidField;
  if (definition == nullptr) return type;
  type.definition = definition;
  type.role = definition->role;
  type.behaviourFields = moveFieldsTo(type, definition->fields, 0);
  type.poseFields = moveFieldsTo(type, definition->poseFields, type.behaviourFields);
  for (const std::string_view name : split(definition->childFields.names)) {
    type.childFields.push_back(type.find(name));
  }
  return type;
}

/// Types are built on first use, because a scene uses few and start-up time matters.
const NodeType* getCachedType(const NodeTableEntry& entry, const NodeDefinition* definition) {
  static std::mutex mutex;
  static std::map<std::string_view, NodeType> types;
  const std::scoped_lock lock(mutex);
  auto found = types.find(entry.name);
  if (found == types.end()) found = types.emplace(entry.name, makeType(entry, definition)).first;
  return &found->second;
}

const NodeTableEntry* findTableEntry(std::span<const NodeTableEntry> table, std::string_view name) {
  const auto entry = std::ranges::find_if(
      table, [&](const NodeTableEntry& node) { return equalIgnoringCase(node.name, name); });
  return entry == table.end() ? nullptr : &*entry;
}

}  // namespace

const NodeType* findNodeType(std::string_view name) {
  const NodeDefinition* definition = findDefinition(name);
  if (const NodeTableEntry* entry = findTableEntry(standardNodes, name)) {
    return getCachedType(*entry, definition);
  }
  if (definition == nullptr) return nullptr;
  return getCachedType({definition->name, "Extensions", "children", ""}, definition);
}

const NodeType* findGltfNodeType(std::string_view name) {
  const NodeTableEntry* entry = findTableEntry(gltfNodes, name);
  return entry == nullptr ? nullptr : getCachedType(*entry, nullptr);
}

std::vector<std::string_view> listNodeTypeNames() {
  std::vector<std::string_view> names;
  for (const NodeTableEntry& node : standardNodes) names.push_back(node.name);
  for (const auto definitions : definitionFiles) {
    for (const NodeDefinition& definition : definitions()) names.push_back(definition.name);
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

}  // namespace orrery
