#include "script/host/hierarchy_tracker.hpp"

#include <algorithm>
#include <unordered_set>

#include "script/analysis/access_set.hpp"
#include "script/analysis/field_names.hpp"

namespace orrery::script {

Value editChildren(const Value& children, const Field& editor, const Value& value) {
  std::vector<double> edited(std::from_range, children.numbers());
  if (editor.name == "addChildren") {
    std::unordered_set<double> members(edited.begin(), edited.end());
    for (const double node : value.numbers()) {
      if (toNodeReference(node) != nullNode && members.insert(node).second) edited.push_back(node);
    }
  } else {
    const std::unordered_set<double> removed(value.numbers().begin(), value.numbers().end());
    std::erase_if(edited, [&](double node) { return removed.contains(node); });
  }
  return Value(std::move(edited));
}

std::optional<FieldIndex> findChildField(const NodeType& type, FieldIndex field) {
  if (isChildrenEditor(type.fields[field])) field = type.find("children");
  return std::ranges::contains(type.childFields, field) ? std::optional(field) : std::nullopt;
}

void HierarchyTracker::applyEvent(NodeField target, const Value& value) {
  NodeField edited = target;
  if (target.field != rootNodesField) {
    edited.field =
        findChildField(nodes_->getType(target.node), target.field).value_or(target.field);
  }
  nodes_->storeValue(edited,
                     edited == target
                         ? value
                         : editChildren(nodes_->getStoredValue(edited),
                                        nodes_->getType(target.node).fields[target.field], value));
  if (!NodeStore::isDetached(edited.node)) editedFields_.insert(edited);
}

bool HierarchyTracker::keepsRows(NodeField target, const Value& value) {
  if (!isInHierarchy(target)) {
    return !attachedNodes_.contains(target.node) || !containsRows(target.node);
  }
  const bool isEdit = target.field != rootNodesField &&
                      isChildrenEditor(nodes_->getType(target.node).fields[target.field]);
  return (isEdit && selectRowContainers(value.numbers()).empty()) || matchesGraph(target);
}

std::optional<NodeField> HierarchyTracker::findChangedRows() {
  std::set<NodeField> candidates = editedFields_;
  for (const auto& [node, children] : graph_->finalChildren) candidates.insert({node, 0});
  for (const auto& [scope, roots] : graph_->finalRoots) {
    candidates.insert({graph_->scopes[scope].firstNode, rootNodesField});
  }
  for (const NodeField candidate : candidates) {
    if (isInHierarchy(candidate) && !matchesGraph(candidate)) return candidate;
  }
  return std::nullopt;
}

FirstFrameChanges HierarchyTracker::collectChanges() const {
  FirstFrameChanges changes{.creations = nodes_->getFirstFrameCreations()};
  for (const NodeField edited : editedFields_) {
    const ResolvedNode resolved = nodes_->resolve(edited.node);
    const Value value = nodes_->getStoredValue(edited);
    if (edited.field != rootNodesField) {
      if (value == graph_->parseInitialValue({resolved.node, edited.field})) continue;
      changes.children[edited.node] = Value(getChildren(edited));
    } else if (isInHierarchy(edited) &&
               value != nodes_->toReferences(getWrittenRoots(*graph_, resolved.getScope()))) {
      changes.roots[edited.node] = value;
    }
  }
  return changes;
}

bool HierarchyTracker::isInHierarchy(NodeField target) const {
  if (NodeStore::isDetached(target.node)) return false;
  const ResolvedNode resolved = nodes_->resolve(target.node);
  if (target.field != rootNodesField) return graph_->inHierarchy[resolved.node];
  const NodeId owner = graph_->scopes[resolved.getScope()].owner;
  return owner == invalidNode ||
         (graph_->getType(owner).role == Role::inlined && graph_->inHierarchy[owner]);
}

std::vector<double> HierarchyTracker::getChildren(NodeField target) const {
  std::vector<double> children;
  const auto append = [&](NodeField source) {
    children.append_range(nodes_->getStoredValue(source).numbers());
  };
  if (target.field == rootNodesField) {
    append(target);
    return children;
  }
  const auto [graph, node] = nodes_->resolve(target.node);
  if (graph.getType(node).role == Role::inlined && graph.nodes[node].inner != invalidIndex) {
    append({nodes_->toReference(graph.scopes[graph.nodes[node].inner].firstNode), rootNodesField});
  }
  for (const FieldIndex field : graph.getType(node).childFields) append({target.node, field});
  return children;
}

bool HierarchyTracker::matchesGraph(NodeField target) {
  const ResolvedNode resolved = nodes_->resolve(target.node);
  std::vector<NodeId> linked;
  if (target.field == rootNodesField) {
    graph_->appendRoots(resolved.getScope(), linked);
  } else {
    graph_->appendChildren(resolved.node, linked);
  }
  return selectRowContainers(getChildren(target)) ==
         selectRowContainers(nodes_->toReferences(linked).numbers());
}

bool HierarchyTracker::containsRows(NodeReference root) {
  std::set<NodeReference> visited;
  for (std::vector pending{root}; !pending.empty();) {
    const NodeReference reference = pending.back();
    pending.pop_back();
    if (reference == nullNode) continue;
    const auto [graph, instance] = nodes_->resolve(reference);
    const NodeId node = graph.resolveBuiltInNode(instance);
    if (node == invalidNode) continue;
    const NodeType& type = graph.getType(node);
    const NodeField builtIn{nodes_->toReference(node), 0};
    if (type.isRow() || type.isModifier()) return true;
    if (isInHierarchy(builtIn)) {
      if (graph_->subtreeRowCounts[node] != 0) return true;
    } else if (NodeStore::isDetached(reference) && (type.isUnknown || type.role == Role::inlined)) {
      return true;  // Its content is not known, or can still change.
    } else if (visited.insert(builtIn.node).second) {
      attachedNodes_.insert(builtIn.node);
      for (const double child : getChildren(builtIn)) pending.push_back(toNodeReference(child));
    }
  }
  return false;
}

std::vector<double> HierarchyTracker::selectRowContainers(std::span<const double> nodes) {
  std::vector<double> containers;
  for (const double node : nodes) {
    if (containsRows(toNodeReference(node))) containers.push_back(node);
  }
  return containers;
}

}  // namespace orrery::script
