#include "runtime/plan/dependency_closure.hpp"

#include <algorithm>
#include <utility>

namespace orrery {

DependencyClosure::DependencyClosure(const DependencyGraph& dependencies, bool includesPoses)
    : dependencies_(&dependencies),
      fields_(dependencies.getFieldCount()),
      nodes_(dependencies.getSceneGraph().nodes.size()),
      behaviours_(nodes_),
      rows_(dependencies.getSceneGraph().rows.size()),
      includesPoses_(includesPoses) {}

DependencyClosure DependencyClosure::computeForAllRows(const DependencyGraph& dependencies) {
  DependencyClosure closure(dependencies);
  for (RowId row = 0; row < dependencies.getSceneGraph().rows.size(); ++row) closure.addRow(row);
  closure.addStructure();
  return closure;
}

void DependencyClosure::addRow(RowId row) {
  markRow(row);
  drainWorklists();
}

void DependencyClosure::addField(FieldRef fieldRef) {
  markField(fieldRef);
  drainWorklists();
}

void DependencyClosure::addAccessSet(const AccessSet& accessSet) {
  markAccessSet(accessSet);
  drainWorklists();
}

void DependencyClosure::addViewer() {
  markViewer();
  drainWorklists();
}

void DependencyClosure::addStructure() {
  const SceneAnalysis& analysis = dependencies_->getAnalysis();
  for (const NodeId script : analysis.getScripts()) {
    const AccessSet* accessSet = analysis.findAccessSet(script);
    if (accessSet != nullptr && accessSet->changesRows) addField({script, 0});
  }
  for (const FieldRef target : analysis.getStructuralTargets()) {
    if (dependencies_->getOrigin(target).exists()) addField(target);
  }
  for (const FieldRef input : dependencies_->getExternalInputs()) {
    if (analysis.isStructuralField(input)) addField(input);
  }
}

void DependencyClosure::addAllEvents() {
  for (const Route& route : dependencies_->getSceneGraph().routes) addField(route.to);
  for (const NodeId script : dependencies_->getAnalysis().getScripts()) addField({script, 0});
}

bool DependencyClosure::isAffectedBy(const DeferredDiagnostic& diagnostic) const {
  if (diagnostic.effect != DeferredDiagnostic::Effect::subjects) {
    return diagnostic.effect == DeferredDiagnostic::Effect::rows;
  }
  return std::ranges::any_of(diagnostic.subjects, [&](FieldRef subject) {
    return subject.field == invalidField ? hasNode(subject.node) : hasField(subject);
  });
}

// All fields of a behaviour enter the closure together. In `pendingFields_`, `invalidField`
// denotes all of them.
void DependencyClosure::markField(FieldRef fieldRef) {
  const std::size_t index = dependencies_->getGlobalIndex(fieldRef);
  if (fields_.test(index)) return;
  nodes_.set(fieldRef.node);
  const Node& node = dependencies_->getSceneGraph().nodes[fieldRef.node];
  if (fieldRef.field < node.type->behaviourFields) {
    behaviours_.set(fieldRef.node);
    for (FieldIndex field = 0; field < node.type->behaviourFields; ++field) {
      fields_.set(index - fieldRef.field + field);
    }
    pendingFields_.push_back({fieldRef.node, invalidField});
    return;
  }
  fields_.set(index);
  if (node.scope != 0 || !dependencies_->getRoutesTo(fieldRef.node).empty() ||
      !dependencies_->getDirectWritesTo(fieldRef.node).empty()) {
    pendingFields_.push_back(fieldRef);
  }
}

void DependencyClosure::markRow(RowId row) {
  if (row == invalidRow || rows_.test(row)) return;
  rows_.set(row);
  pendingRows_.push_back(row);
}

void DependencyClosure::markViewer() {
  if (std::exchange(hasViewer_, true)) return;
  const SceneGraph& graph = dependencies_->getSceneGraph();
  if (graph.firstViewpoint != invalidNode) markRow(graph.firstRow[graph.firstViewpoint]);
  for (const NodeId viewpoint : dependencies_->getAnalysis().getViewpoints()) {
    const FieldRef bindInput{viewpoint, graph.getType(viewpoint).find("set_bind")};
    if (!dependencies_->getOrigin(bindInput).exists()) continue;
    bindInputs_.push_back(bindInput);
    markField(bindInput);
    markRow(graph.firstRow[viewpoint]);
  }
}

void DependencyClosure::markAccessSet(const AccessSet& accessSet) {
  for (const FieldRef source : accessSet.reads) markField(source);
  if (!includesPoses_) return;
  for (const RowId row : accessSet.poses) markRow(row);
  if (accessSet.viewer) markViewer();
}

void DependencyClosure::expandField(FieldRef fieldRef) {
  const SceneGraph& graph = dependencies_->getSceneGraph();
  const bool isBehaviour = fieldRef.field == invalidField;
  const FieldIndex begin = isBehaviour ? 0 : fieldRef.field;
  const FieldIndex end = isBehaviour ? graph.getType(fieldRef.node).behaviourFields : begin + 1;
  const auto isInRange = [&](FieldRef target) {
    return begin <= target.field && target.field < end;
  };
  for (const std::uint32_t route : dependencies_->getRoutesTo(fieldRef.node)) {
    if (isInRange(graph.routes[route].to)) markField(graph.routes[route].from);
  }
  for (const DirectWrite& write : dependencies_->getDirectWritesTo(fieldRef.node)) {
    if (isInRange(write.target) && write.writer != invalidNode) markField({write.writer, 0});
  }
  const AccessSet* accessSet = isBehaviour ? dependencies_->findAccessSet(fieldRef.node) : nullptr;
  if (accessSet != nullptr) markAccessSet(*accessSet);
  if (!includesPoses_ || graph.nodes[fieldRef.node].scope == 0) return;
  for (FieldIndex field = begin; field < end; ++field) {
    if (const auto link = graph.findValueLink({fieldRef.node, field})) markField(*link);
  }
}

void DependencyClosure::expandRow(RowId row) {
  const SceneGraph& graph = dependencies_->getSceneGraph();
  const NodeId node = graph.rows[row].node;
  const auto markPoseFields = [&](NodeId owner) {
    const NodeType& type = graph.getType(owner);
    for (int field = 0; field < type.poseFields; ++field)
      markField({owner, type.getPoseField(field)});
  };
  markRow(graph.rows[row].parent);
  markPoseFields(node);
  const NodeType& type = graph.getType(node);
  if (type.role == Role::matrix) markField({node, getMatrixField(type)});
  if (type.role == Role::billboard) markViewer();
  for (const NodeId modifier : dependencies_->getModifiers(node)) markPoseFields(modifier);
  if (const LookAtConstraint* constraint = dependencies_->findLookAt(node)) {
    for (const std::optional<RowId>& target : constraint->targets) {
      markRow(target.value_or(invalidRow));
    }
    markRow(constraint->from.value_or(invalidRow));
  }
}

void DependencyClosure::drainWorklists() {
  while (!pendingRows_.empty() || !pendingFields_.empty()) {
    if (pendingFields_.empty()) {
      const RowId row = pendingRows_.back();
      pendingRows_.pop_back();
      expandRow(row);
    } else {
      const FieldRef fieldRef = pendingFields_.back();
      pendingFields_.pop_back();
      expandField(fieldRef);
    }
  }
}

}  // namespace orrery
