#include "tools/compare/visible_fields.hpp"

#include <algorithm>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/quaternion.hpp>
#include <unordered_set>

#include "tools/compare/hashing.hpp"

namespace orrery {
namespace {

bool isDisplayedNode(const NodeType& type) {
  const NodeKind kind = getNodeKind(type);
  return !type.isPrototype && !type.isModifier() && type.component != "Core" &&
         type.component != "Sound" &&
         (kind == NodeKind::other || kind == NodeKind::bindable || kind == NodeKind::humanoid);
}

bool isVisibleField(const NodeType& type, FieldIndex index) {
  const Field& field = type.fields[index];
  const bool isPoseField =
      index >= type.getPoseField(0) && index < type.getPoseField(type.poseFields);
  const bool isMatrixInput = type.role == Role::matrix && index < type.behaviourFields &&
                             field.type.element != Element::Node && field.name != "set_bind";
  return !isPoseField && !isMatrixInput && isInput(field.access) && field.name != "description" &&
         field.name != "metadata" && !field.name.starts_with("bbox");
}

/// Exact in a double, and small enough that sums of hashes keep their last digit.
double convertHashToNumber(std::uint64_t hash) { return static_cast<double>(hash >> 36U); }

}  // namespace

std::vector<FieldRef> findDrivenVisibleFields(const DependencyGraph& dependencies,
                                              const InfluenceGraph& influence) {
  const SceneGraph& graph = dependencies.getSceneGraph();
  std::vector<FieldRef> fields;
  for (InfluenceGraph::Vertex vertex = 0; vertex < influence.getVertexCount(); ++vertex) {
    const auto [node, own] = influence.getField(vertex);
    if (node == invalidNode || !graph.isReal(node) || !isDisplayedNode(graph.getType(node)))
      continue;
    const NodeType& type = graph.getType(node);
    const FieldIndex end = own == invalidField ? type.behaviourFields : own + 1;
    for (FieldIndex field = own == invalidField ? 0 : own; field < end; ++field) {
      if (!isVisibleField(type, field) || !dependencies.getOrigin({node, field}).exists()) continue;
      // The nodes that Scripts add in frame 0 are compared as rows.
      if (type.fields[field].type.element == Element::Node && !graph.finalChildren.empty())
        continue;
      const FieldIndex isBound =
          type.fields[field].name == "set_bind" ? type.find("isBound") : invalidField;
      fields.push_back({node, isBound != invalidField ? isBound : field});
    }
  }
  std::ranges::sort(fields);
  return fields;
}

std::unordered_map<NodeId, std::vector<std::uint32_t>> groupFieldsByHost(
    const SceneGraph& graph, std::span<const FieldRef> fields) {
  std::unordered_map<NodeId, std::vector<NodeId>> containers;
  std::vector<NodeId> contents;
  for (NodeId node = 0; node < graph.nodes.size() && !fields.empty(); ++node) {
    if (!graph.isReal(node) || !isDisplayedNode(graph.getType(node))) continue;
    const NodeType& type = graph.getType(node);
    contents.clear();
    for (FieldIndex field = 0; field < type.fieldCount(); ++field) {
      if (type.fields[field].type.element == Element::Node &&
          type.fields[field].name != "metadata" && type.fields[field].access != Access::inputOnly &&
          !std::ranges::contains(type.childFields, field)) {
        graph.appendNodesIn({node, field}, contents);
      }
    }
    for (const NodeId content : contents) {
      const NodeId builtIn = graph.resolveBuiltInNode(content);
      // A humanoid's `joints` and `segments` only refer to nodes of its skeleton.
      if (builtIn != invalidNode && graph.getType(builtIn).childFields.empty()) {
        containers[builtIn].push_back(node);
      }
    }
  }

  std::unordered_map<NodeId, std::vector<std::uint32_t>> fieldsByHost;
  for (std::uint32_t index = 0; index < fields.size(); ++index) {
    std::vector<NodeId> pending{fields[index].node};
    std::unordered_set<NodeId> visited;
    while (!pending.empty()) {
      const NodeId node = pending.back();
      pending.pop_back();
      if (!visited.insert(node).second) continue;
      if (const auto found = containers.find(node); found != containers.end()) {
        pending.insert(pending.end(), found->second.begin(), found->second.end());
      }
      if (graph.inHierarchy[node]) fieldsByHost[node].push_back(index);
    }
  }
  return fieldsByHost;
}

FieldEncoder::FieldEncoder(const SceneGraph& graph, FieldRef fieldRef)
    : graph_(&graph),
      fieldRef_(fieldRef),
      element_(graph.getField(fieldRef).type.element),
      isLinearColor_(element_ == Element::Color &&
                     graph.getDocument(fieldRef.node).encoding == Encoding::gltf),
      initialNodes_(element_ == Element::Node ? graph.parseInitialValue(fieldRef) : Value()) {}

bool FieldEncoder::isDiscrete() const {
  return element_ == Element::Bool || element_ == Element::Int32 || element_ == Element::String ||
         element_ == Element::Image || element_ == Element::Node;
}

Numbers FieldEncoder::encode(const Value& value, std::vector<double>& buffer) const {
  const Numbers numbers = value.numbers();
  buffer.clear();
  std::uint64_t hash = 0;
  if (element_ == Element::String) {
    for (const std::string& text : value.strings()) hash = hashText(text, hash);
    buffer.push_back(convertHashToNumber(hash));
  } else if (element_ == Element::Node) {
    // Node indices differ between files, so only a change is encoded, by the names of the nodes.
    for (const double index : numbers) {
      const bool isLoaded = index >= 0 && index < static_cast<double>(graph_->nodes.size());
      hash =
          hashText(isLoaded ? graph_->describeNode(static_cast<std::uint32_t>(index)) : "", hash);
    }
    buffer.push_back(value == initialNodes_ ? 0 : 1 + convertHashToNumber(hash));
  } else if (element_ == Element::Rotation) {
    for (std::size_t i = 0; i + 4 <= numbers.size(); i += 4) {
      const glm::dmat3 matrix = glm::mat3_cast(Value(numbers.subspan(i, 4)).rotation());
      for (int j = 0; j < 9; ++j) buffer.push_back(matrix[j / 3][j % 3]);
    }
  } else if (isLinearColor_) {
    for (const double linear : numbers) {
      buffer.push_back(glm::convertLinearToSRGB(glm::dvec3(linear), 2.4).x);
    }
  } else {
    return numbers;
  }
  return buffer;
}

std::vector<double> FieldEncoder::encodeInitialValue() const {
  if (graph_->getField(fieldRef_).name == "isBound") {
    return {fieldRef_.node == graph_->firstViewpoint ? 1.0 : 0.0};
  }
  const Value value = graph_->parseInitialValue(fieldRef_);
  std::vector<double> buffer;
  const Numbers numbers = encode(value, buffer);
  return {numbers.begin(), numbers.end()};
}

}  // namespace orrery
