// Compares the children that events give to grouping nodes with the rows of the graph.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <vector>

#include "script/host/node_store.hpp"

namespace orrery::script {

inline constexpr const char* fixedRowsHelp =
    "rows are fixed at the end of frame 0; create all of them in initialize(), under a Switch if "
    "necessary";

/// The children after an event `value` at `editor`, which is addChildren or removeChildren.
[[nodiscard]] Value editChildren(const Value& children, const Field& editor, const Value& value);

/// The field whose nodes an event at `field` replaces or edits, if they are in the node's space.
[[nodiscard]] std::optional<FieldIndex> findChildField(const NodeType& type, FieldIndex field);

class HierarchyTracker {
 public:
  HierarchyTracker(const SceneGraph& graph, NodeStore& nodes) : graph_(&graph), nodes_(&nodes) {}

  /// Applies an event at a child field, at an editor of one, or at `rootNodesField`.
  void applyEvent(NodeField target, const Value& value);
  /// Whether the event that was just applied left the rows as the graph has them.
  [[nodiscard]] bool keepsRows(NodeField target, const Value& value);

  /// A node whose children, or a scope whose roots, give other rows than the graph has.
  [[nodiscard]] std::optional<NodeField> findChangedRows();
  [[nodiscard]] FirstFrameChanges collectChanges() const;

 private:
  [[nodiscard]] bool isInHierarchy(NodeField target) const;
  [[nodiscard]] std::vector<double> getChildren(NodeField target) const;
  [[nodiscard]] bool matchesGraph(NodeField target);
  [[nodiscard]] bool containsRows(NodeReference root);
  [[nodiscard]] std::vector<double> selectRowContainers(std::span<const double> nodes);

  const SceneGraph* graph_;
  NodeStore* nodes_;
  std::set<NodeField> editedFields_;
  /// Nodes outside the graph's hierarchy that an event has put into it.
  std::set<NodeReference> attachedNodes_;
};

}  // namespace orrery::script
