#include "runtime/plan/scene_analysis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "nodes/time.hpp"

namespace orrery {

std::shared_ptr<const SceneAnalysis> SceneAnalysis::getShared(const SceneGraph& graph) {
  const std::scoped_lock lock(graph.plannerCacheMutex);
  if (!graph.plannerCache) {
    graph.plannerCache = std::make_shared<const SceneAnalysis>(graph, std::span<const FieldRef>());
  }
  return std::static_pointer_cast<const SceneAnalysis>(graph.plannerCache);
}

SceneAnalysis::SceneAnalysis(const SceneGraph& graph, std::span<const FieldRef> externalInputs)
    : graph_(&graph),
      fields_(graph),
      routesBySource_(indexRoutes(&Route::from)),
      routesByTarget_(indexRoutes(&Route::to)) {
  firstField_.resize(graph.nodes.size() + 1);
  std::vector<NodeId> locatedNodes;
  std::vector<NodeId> accessingNodes;
  bool hasModifiers = false;
  std::size_t fieldCount = 0;
  for (NodeId node = 0; node < graph.nodes.size(); ++node) {
    const NodeType* type = graph.nodes[node].type;
    fieldCount += type != nullptr ? type->fields.size() : 0;
    if (fieldCount >= invalidIndex) {
      throw Error("limit", "the scene has more than 4 billion fields", graph.getLocation(node));
    }
    firstField_[node + 1] = static_cast<std::uint32_t>(fieldCount);
    if (type == nullptr || type->definition == nullptr) continue;
    const NodeKind kind = getNodeKind(*type);
    if (kind == NodeKind::timer) addTimer(node);
    if (kind == NodeKind::script) scripts_.push_back(node);
    if (kind == NodeKind::humanoid) humanoids_.push_back(node);
    if (kind == NodeKind::bindable && type->isRow()) viewpoints_.push_back(node);
    if (type->definition->located) locatedNodes.push_back(node);
    if (type->definition->accessSet != nullptr) accessingNodes.push_back(node);
    hasModifiers |= type->isModifier();
  }
  if (!locatedNodes.empty()) locateNodes(locatedNodes);

  for (const FieldRef input : externalInputs) directWrites_.push_back({input, invalidNode});
  for (const NodeId node : accessingNodes) addAccessSet(node);
  std::ranges::stable_sort(directWrites_, {}, &DirectWrite::target);
  std::ranges::stable_sort(directReads_, {}, &DirectRead::source);

  computeOrigins();
  findStructuralTargets();
  if (hasModifiers) findModifiers();
  findUnsupportedSources();
}

SceneAnalysis::RouteIndex SceneAnalysis::indexRoutes(FieldRef Route::* end) const {
  const LargeVector<Route>& routes = graph_->routes;
  RouteIndex index;
  index.offsets.resize(graph_->nodes.size() + 2);
  index.routes.resize(routes.size());
  for (const Route& route : routes) ++index.offsets[(route.*end).node + 2];
  std::partial_sum(index.offsets.begin(), index.offsets.end(), index.offsets.begin());
  for (std::uint32_t route = 0; route < routes.size(); ++route) {
    index.routes[index.offsets[(routes[route].*end).node + 1]++] = route;
  }
  return index;
}

void SceneAnalysis::addTimer(NodeId node) {
  timerIndexByNode_.resize(graph_->nodes.size());
  timerIndexByNode_[node] = static_cast<std::uint32_t>(timers_.size());
  TimerDescription& description = timers_.emplace_back(node).description;
  if (graph_->getType(node).definition->fractionField == invalidField) return;
  const NodeReader reader = fields_.getReader(node);
  description = describeTimer(reader);
  validateCycleInterval(reader, description, *this);
  latestTimerTime_ = std::max(latestTimerTime_, description.getLatestTime());
  if (isGltfAnimation(*graph_, node)) gltfAnimations_.push_back(node);
}

std::span<const TimerEntry> SceneAnalysis::getTimers() const {
  std::call_once(motionsDescribed_, [this] {
    InitialFieldSource fields(*graph_);
    for (TimerEntry& timer : timers_) {
      if (graph_->getType(timer.node).definition->fractionField != invalidField) continue;
      timer.description = describeTimer(fields.getReader(timer.node));
    }
  });
  return timers_;
}

const TimerDescription& SceneAnalysis::getTimerDescription(NodeId timer) const {
  const bool isDescribed = graph_->getType(timer).definition->fractionField != invalidField;
  const std::span<const TimerEntry> timers = isDescribed ? timers_ : getTimers();
  return timers[timerIndexByNode_[timer]].description;
}

void SceneAnalysis::locateNodes(std::span<const NodeId> locatedNodes) {
  std::vector<NodeId> nodes(locatedNodes.begin(), locatedNodes.end());
  for (const NodeId node : locatedNodes) {
    const NodeType& type = graph_->getType(node);
    for (FieldIndex field = 0; field < type.behaviourFields; ++field) {
      if (type.fields[field].type == FieldType{Element::Node, false}) {
        graph_->appendNodesIn({node, field}, nodes);
      }
    }
  }
  std::vector<bool> isRequested(graph_->nodes.size());
  for (const NodeId node : nodes) {
    const NodeId builtInNode = graph_->resolveBuiltInNode(node);
    if (builtInNode != invalidNode) isRequested[builtInNode] = true;
  }
  instances_ = findNodeInstances(*graph_, [&](NodeId node) -> bool { return isRequested[node]; });
  std::ranges::stable_sort(instances_.instances, {}, &NodeInstance::node);
}

std::span<const NodeInstance> SceneAnalysis::findInstances(NodeId node) const {
  return std::ranges::equal_range(instances_.instances, node, {}, &NodeInstance::node);
}

void SceneAnalysis::addAccessSet(NodeId node) {
  AccessSet accessSet;
  graph_->getType(node).definition->accessSet(fields_.getReader(node), *this, accessSet);
  for (const FieldRef target : accessSet.writes) directWrites_.push_back({target, node});
  for (const FieldRef source : accessSet.reads) directReads_.push_back({source, node});
  if (accessSet.viewer || accessSet.changesRows || accessSet.shared || !accessSet.reads.empty() ||
      !accessSet.writes.empty() || !accessSet.poses.empty()) {
    accessSets_.emplace(node, std::move(accessSet));
  }
}

const AccessSet* SceneAnalysis::findAccessSet(NodeId node) const {
  const NodeDefinition* definition = graph_->getType(node).definition;
  if (definition == nullptr || definition->accessSet == nullptr) return nullptr;
  const auto found = accessSets_.find(node);
  return found == accessSets_.end() ? nullptr : &found->second;
}

std::span<const DirectWrite> SceneAnalysis::getDirectWrites(NodeId target) const {
  return std::ranges::equal_range(directWrites_, target, {},
                                  [](const DirectWrite& write) { return write.target.node; });
}

std::span<const DirectRead> SceneAnalysis::getDirectReads(NodeId source) const {
  return std::ranges::equal_range(directReads_, source, {},
                                  [](const DirectRead& read) { return read.source.node; });
}

void SceneAnalysis::computeOrigins() {
  const LargeVector<Route>& routes = graph_->routes;
  routeOrigins_.resize(routes.size());
  const auto accessOrigin = [&](std::uint32_t route) -> EventOrigin& {
    return routeOrigins_[route];
  };
  for (const DirectWrite& write : directWrites_) {
    propagateOrigin(write.target, EventOrigin::makeMixed(), accessOrigin);
  }
  for (std::uint32_t route = 0; route < routes.size(); ++route) {
    const FieldRef source = routes[route].from;
    if (!isBehaviourField(source) || isEchoedField(source)) continue;
    routeOrigins_[route] = {source};
    propagateOrigin(routes[route].to, {source}, accessOrigin);
  }
}

bool SceneAnalysis::isStructuralField(FieldRef fieldRef) const {
  const NodeType& type = graph_->getType(fieldRef.node);
  return isBehaviourField(fieldRef) && type.definition->guardsRows &&
         graph_->inHierarchy[fieldRef.node] &&
         (type.fields[fieldRef.field].type.element == Element::Node || type.role == Role::inlined);
}

void SceneAnalysis::findStructuralTargets() {
  for (const Route& route : graph_->routes) {
    if (isStructuralField(route.to)) structuralTargets_.push_back(route.to);
  }
  for (const DirectWrite& write : directWrites_) {
    if (isStructuralField(write.target)) structuralTargets_.push_back(write.target);
  }
  sortAndRemoveDuplicates(structuralTargets_);
}

void SceneAnalysis::findModifiers() {
  const SceneGraph& graph = *graph_;
  const auto reportMisplaced = [&](NodeId node, std::string message,
                                   DeferredDiagnostic::Effect effect, NodeId subject) {
    fields_.deferredDiagnostics.push_back(
        {{Severity::error, "misplaced", graph.getLocation(node), std::move(message)},
         effect,
         {{subject, invalidField}}});
  };
  LookAtReader lookAtReader(*this, fields_);
  std::vector<NodeId> children;
  const auto addModifiers = [&](NodeId parent) {
    bool hasLookAt = false;
    for (const NodeId declaredChild : children) {
      const NodeId child = graph.resolveBuiltInNode(declaredChild);
      if (child == invalidNode || !graph.getType(child).isModifier()) continue;
      const bool isLookAt = graph.getType(child).role == Role::lookAt;
      if (parent == invalidNode || graph.getType(parent).role != Role::transform) {
        reportMisplaced(
            declaredChild,
            fmt::format("{} must be a direct child of a Transform", graph.describeNode(child)),
            DeferredDiagnostic::Effect::rows, child);
      } else if (isLookAt && std::exchange(hasLookAt, true)) {
        reportMisplaced(declaredChild,
                        fmt::format("{} has a second FixedRotation", graph.describeNode(parent)),
                        DeferredDiagnostic::Effect::subjects, parent);
      } else {
        modifiers_[parent].push_back(child);
        if (const auto constraint = isLookAt ? lookAtReader.read(child, parent) : std::nullopt) {
          lookAts_.emplace(parent, *constraint);
        }
      }
    }
    children.clear();
  };
  for (NodeId parent = 0; parent < graph.nodes.size(); ++parent) {
    if (!graph.inHierarchy[parent]) continue;
    graph.appendChildren(parent, children);
    addModifiers(parent);
  }
  graph.appendRoots(0, children);
  addModifiers(invalidNode);
}

std::span<const NodeId> SceneAnalysis::getModifiers(NodeId node) const {
  if (modifiers_.empty()) return {};
  const auto found = modifiers_.find(node);
  return found == modifiers_.end() ? std::span<const NodeId>() : found->second;
}

const LookAtConstraint* SceneAnalysis::findLookAt(NodeId node) const {
  if (lookAts_.empty()) return nullptr;
  const auto found = lookAts_.find(node);
  return found == lookAts_.end() ? nullptr : &found->second;
}

bool SceneAnalysis::isUnsupportedSource(FieldRef fieldRef) const {
  const NodeType& type = graph_->getType(fieldRef.node);
  if (isBehaviourField(fieldRef) || type.isPrototype || type.isUnknown) return false;
  const bool isSimulated = type.definition == nullptr || type.definition->unsimulated.empty();
  return type.fields[fieldRef.field].access == Access::outputOnly ||
         (!isSimulated && type.childFields.empty());
}

bool SceneAnalysis::dependsOnEventAt(FieldRef fieldRef) const {
  return graph_->getType(fieldRef.node).role == Role::lookAt || isUnsupportedSource(fieldRef);
}

void SceneAnalysis::findUnsupportedSources() {
  for (const Route& route : graph_->routes) {
    if (!isUnsupportedSource(route.from)) continue;
    const auto isExternalEvent = [&](const DirectWrite& write) {
      return write.target == route.from && write.writer == invalidNode;
    };
    if (std::ranges::any_of(getDirectWrites(route.from.node), isExternalEvent)) continue;
    const NodeDefinition* definition = graph_->getType(route.from.node).definition;
    const std::string_view cause = definition == nullptr ? "" : definition->unsimulated;
    fields_.deferredDiagnostics.push_back(
        {{Severity::error, "unsupported", graph_->getLocation(route),
          fmt::format("orrery does not compute {} of {}{}{}", graph_->getField(route.from).name,
                      graph_->describeNode(route.from.node),
                      cause.empty() ? "" : ", which depends on ", cause),
          "send its values with --events, or ignore the ROUTE with --keep-going"},
         DeferredDiagnostic::Effect::subjects,
         {route.to}});
  }
}

std::span<const FieldRef> SceneAnalysis::getRoutedViewpointFields(std::string_view name) {
  const auto [entry, isNew] = routedViewpointFields_.try_emplace(std::string(name));
  if (!isNew) return entry->second;
  for (const NodeId viewpoint : viewpoints_) {
    for (const std::uint32_t route : getRoutesTo(viewpoint)) {
      const FieldRef target = graph_->routes[route].to;
      if (graph_->getField(target).name == name) entry->second.push_back(target);
    }
  }
  return entry->second;
}

std::span<const NodeId> SceneAnalysis::getNodesOfType(std::string_view typeName) {
  const auto [entry, isNew] = nodesByType_.try_emplace(std::string(typeName));
  if (!isNew) return entry->second;
  for (NodeId node = 0; node < graph_->nodes.size(); ++node) {
    const NodeType* type = graph_->nodes[node].type;
    if (type != nullptr && type->name == typeName && !type->isPrototype && !type->isUnknown) {
      entry->second.push_back(node);
    }
  }
  return entry->second;
}

}  // namespace orrery
