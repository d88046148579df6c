// The nodes that the Scripts of one run can refer to, including those that they create.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "script/analysis/creation_log.hpp"

namespace orrery::script {

inline constexpr const char* detachedNodesHelp =
    "a node that is created after frame 0 stores values but does not run; create it in "
    "initialize()";

/// As a field of a scope's first node, the scope's top-level nodes.
inline constexpr FieldIndex rootNodesField = invalidField;

struct NodeField {
  NodeReference node;
  FieldIndex field;

  auto operator<=>(const NodeField&) const = default;
};

struct ResolvedNode {
  const SceneGraph& graph;
  NodeId node;

  [[nodiscard]] ScopeId getScope() const { return graph.nodes[node].scope; }
};

/// A Creation is *open* until the function that made it returns. Until then, its nodes have the
/// values in their text, and assignments set initial values instead of sending events.
class NodeStore {
 public:
  explicit NodeStore(const SceneGraph& graph) : graph_(&graph) {}

  [[nodiscard]] static bool isDetached(NodeReference node) { return node >= firstDetachedNode; }
  /// Whether `number` is a reference to any entry of a graph, such as the first one of a scope.
  [[nodiscard]] bool isInRange(double number) const;
  /// Whether it is also a real node.
  [[nodiscard]] bool isNode(double number) const;
  [[nodiscard]] ResolvedNode resolve(NodeReference reference) const;
  [[nodiscard]] const NodeType& getType(NodeReference node) const;
  /// For a node of the graph of any ResolvedNode.
  [[nodiscard]] NodeReference toReference(NodeId node) const;
  [[nodiscard]] Value toReferences(std::span<const NodeId> nodes) const;

  /// Opens the scope of `text`: the graph's, if the log has this call, and else a detached one.
  const Creation& create(NodeId creator, std::string text, bool isFirstFrame);
  [[nodiscard]] bool hasOpenCreations() const { return !openCreations_.empty(); }
  [[nodiscard]] bool isOpen(NodeReference node) const;
  /// Names an open node from `createNode` or `createProto`, and ignores other nodes.
  void setNodeName(NodeReference node, const std::string& name);
  /// Returns the values that differ from those with which the graph was linked.
  [[nodiscard]] std::vector<std::pair<NodeField, Value>> closeCreations(bool isFirstFrame);
  [[nodiscard]] const std::vector<Creation>& getFirstFrameCreations() const { return creations_; }

  /// The last stored value, or else the initial one.
  [[nodiscard]] Value getStoredValue(NodeField nodeField) const;
  void storeValue(NodeField nodeField, const Value& value);
  /// Also records the value as the initial one. The node must be open.
  void setInitialValue(NodeField nodeField, const Value& value);

  /// Whether a browser could change this field of a detached node by an event.
  [[nodiscard]] bool requiresSimulation(NodeField nodeField) const;
  void markRouteTarget(NodeReference node) { routeTargets_.insert(node); }

 private:
  struct OpenCreation {
    Creation current;
    const Creation* logged = nullptr;
  };

  [[nodiscard]] Value getWrittenValue(NodeField nodeField) const;

  const SceneGraph* graph_;
  std::unique_ptr<FragmentLinker> linker_;
  std::map<NodeId, std::size_t> creationCounts_;
  std::map<NodeReference, OpenCreation> openCreations_;  ///< By first node.
  std::vector<NodeReference> openOrder_;
  std::vector<Creation> creations_;
  std::map<NodeField, Value> values_;
  std::set<NodeReference> routeTargets_;
};

/// The node must not be detached.
[[nodiscard]] inline FieldRef toFieldRef(NodeField nodeField) {
  return {static_cast<std::uint32_t>(nodeField.node), nodeField.field};
}

/// The reference that a number of a Value stores.
[[nodiscard]] inline NodeReference toNodeReference(double number) {
  return static_cast<NodeReference>(number);
}

}  // namespace orrery::script
