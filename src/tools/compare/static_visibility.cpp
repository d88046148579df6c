#include "tools/compare/static_visibility.hpp"

#include <algorithm>

namespace orrery {

StaticVisibility::StaticVisibility(const DependencyGraph& dependencies, const Hierarchy& hierarchy)
    : dependencies_(&dependencies),
      isShape_(dependencies.getSceneGraph().nodes.size()),
      shapeCounts_(isShape_.size()),
      canBeShown_(isShape_.size()) {
  const auto sumShapeCounts = [&](NodeId node) {
    std::uint32_t sum = 0;
    for (const NodeId child : listShowableChildren(hierarchy, node)) {
      sum = std::min<std::uint32_t>(sum + shapeCounts_[child], INT32_MAX);
    }
    return sum;
  };
  std::vector<NodeId> geometry;
  // `count` visits children before their parents.
  (void)hierarchy.countPaths([&](NodeId node) -> bool {
    if (!dependencies.getSceneGraph().isReal(node)) return false;
    geometry.clear();
    if (const FieldIndex field = getDisplayFields(node).geometry; field != invalidField) {
      dependencies.getSceneGraph().appendNodesIn({node, field}, geometry);
    }
    isShape_[node] = !geometry.empty();
    shapeCounts_[node] =
        isShape_[node] ? std::uint32_t{evaluateCondition(findVisibleField(node), 1).value_or(true)}
                       : sumShapeCounts(node);
    return false;
  });
  totalShapeCount_ = sumShapeCounts(invalidNode);

  for (std::vector<NodeId> pending{invalidNode}; !pending.empty();) {
    const NodeId parent = pending.back();
    pending.pop_back();
    for (const NodeId child : listShowableChildren(hierarchy, parent)) {
      if (canBeShown_[child] || shapeCounts_[child] == 0) continue;
      canBeShown_[child] = true;
      pending.push_back(child);
    }
  }
}

StaticVisibility::DisplayFields StaticVisibility::getDisplayFields(NodeId node) {
  if (node == invalidNode) return {};
  const NodeType& type = dependencies_->getSceneGraph().getType(node);
  const auto [entry, isNew] = fieldsByType_.try_emplace(&type);
  if (isNew) {
    const auto find = [&](std::string_view name, Element element) {
      const FieldIndex field = type.find(name);
      return field != invalidField && type.fields[field].type.element == element ? field
                                                                                 : invalidField;
    };
    entry->second = {find("visible", Element::Bool), find("whichChoice", Element::Int32),
                     find("geometry", Element::Node)};
  }
  return entry->second;
}

FieldRef StaticVisibility::findVisibleField(NodeId node) {
  return {node, getDisplayFields(node).visible};
}

FieldRef StaticVisibility::findChoiceField(NodeId node) {
  return {node, getDisplayFields(node).whichChoice};
}

std::optional<bool> StaticVisibility::evaluateCondition(FieldRef fieldRef,
                                                        int requiredValue) const {
  if (fieldRef.field == invalidField) return true;
  if (dependencies_->getOrigin(fieldRef).exists()) return std::nullopt;
  return dependencies_->getSceneGraph().parseInitialValue(fieldRef).integer() == requiredValue;
}

std::vector<NodeId> StaticVisibility::listShowableChildren(const Hierarchy& hierarchy,
                                                           NodeId node) {
  std::vector<NodeId> showable;
  const std::span<const NodeId> children = hierarchy.getChildren(node);
  if (children.empty() || !evaluateCondition(findVisibleField(node), 1).value_or(true)) return {};
  const FieldRef choice = findChoiceField(node);
  for (std::size_t index = 0; index < children.size(); ++index) {
    if (children[index] != invalidNode &&
        evaluateCondition(choice, static_cast<int>(index)).value_or(true)) {
      showable.push_back(children[index]);
    }
  }
  return showable;
}

}  // namespace orrery
