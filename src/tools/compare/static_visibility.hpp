// What is known about the visibility of nodes without simulating.
#pragma once

#include "runtime/plan/dependency_graph.hpp"
#include "scene/hierarchy.hpp"

namespace orrery {

class StaticVisibility {
 public:
  StaticVisibility(const DependencyGraph& dependencies, const Hierarchy& hierarchy);

  /// These give `invalidField` if the node has no such field.
  [[nodiscard]] FieldRef findVisibleField(NodeId node);
  [[nodiscard]] FieldRef findChoiceField(NodeId node);
  /// Whether the field has `requiredValue`; nothing if events drive it. True for `invalidField`.
  [[nodiscard]] std::optional<bool> evaluateCondition(FieldRef fieldRef, int requiredValue) const;

  [[nodiscard]] bool isShape(NodeId node) const { return isShape_[node]; }
  /// The Shapes at or below `node` that can be shown if its parent is; all, for `invalidNode`.
  [[nodiscard]] std::uint32_t getShapeCount(NodeId node) const {
    return node == invalidNode ? totalShapeCount_ : shapeCounts_[node];
  }
  /// Whether any instance of the node can be shown.
  [[nodiscard]] bool canBeShown(NodeId node) const { return canBeShown_[node]; }

 private:
  struct DisplayFields {
    FieldIndex visible = invalidField;
    FieldIndex whichChoice = invalidField;
    FieldIndex geometry = invalidField;
  };

  [[nodiscard]] DisplayFields getDisplayFields(NodeId node);
  /// The children that neither a constant `visible` of `node` nor its `whichChoice` hides.
  [[nodiscard]] std::vector<NodeId> listShowableChildren(const Hierarchy& hierarchy, NodeId node);

  const DependencyGraph* dependencies_;
  std::unordered_map<const NodeType*, DisplayFields> fieldsByType_;
  std::vector<bool> isShape_;
  std::vector<std::uint32_t> shapeCounts_;
  std::uint32_t totalShapeCount_ = 0;
  std::vector<bool> canBeShown_;
};

}  // namespace orrery
