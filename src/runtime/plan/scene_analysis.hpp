// The part of dependency analysis that takes time proportional to the whole scene. It is computed
// once for each SceneGraph, and is immutable afterwards.
#pragma once

#include <map>
#include <mutex>
#include <utility>

#include "runtime/events/node_definition.hpp"
#include "runtime/events/sorted_vector.hpp"
#include "runtime/plan/look_at_constraints.hpp"

namespace orrery {

/// The source of the events that can arrive at a field, through fields that only forward them.
struct EventOrigin {
  FieldRef output{};  ///< The only behaviour output that is a source; no node if mixed or none.

  /// There are several sources, or one that is not connected by a ROUTE.
  [[nodiscard]] static constexpr EventOrigin makeMixed() { return {{invalidNode, 0}}; }
  [[nodiscard]] bool isMixed() const { return output == makeMixed().output; }
  [[nodiscard]] bool exists() const { return output.field != invalidField; }
  /// Returns whether this origin changed.
  bool merge(const EventOrigin& other) {
    if (isMixed() || !other.exists() || other.output == output) return false;
    *this = exists() ? makeMixed() : other;
    return true;
  }
};

/// A write to a field without a ROUTE.
struct DirectWrite {
  FieldRef target;
  NodeId writer;  ///< `invalidNode` for an external event.
};

/// An entry of `AccessSet::reads`.
struct DirectRead {
  FieldRef source;
  NodeId reader;
};

struct TimerEntry {
  NodeId node;
  TimerDescription description;
};

class SceneAnalysis final : private SceneQueries {
 public:
  /// `externalInputs` are the fields that receive external events.
  SceneAnalysis(const SceneGraph& graph, std::span<const FieldRef> externalInputs);
  /// The analysis without external inputs, which is cached in `graph`. Thread-safe.
  [[nodiscard]] static std::shared_ptr<const SceneAnalysis> getShared(const SceneGraph& graph);

  [[nodiscard]] const SceneGraph& getSceneGraph() const { return *graph_; }
  /// Ascending indices of `SceneGraph::routes`.
  [[nodiscard]] std::span<const std::uint32_t> getRoutesFrom(NodeId node) const {
    return routesBySource_.find(node);
  }
  [[nodiscard]] std::span<const std::uint32_t> getRoutesTo(NodeId node) const {
    return routesByTarget_.find(node);
  }
  /// The index of the field among all fields of all nodes.
  [[nodiscard]] std::size_t getGlobalIndex(FieldRef fieldRef) const {
    return firstField_[fieldRef.node] + fieldRef.field;
  }
  [[nodiscard]] std::size_t getFieldCount() const { return firstField_.back(); }
  [[nodiscard]] bool isBehaviourField(FieldRef fieldRef) const {
    return fieldRef.field < graph_->getType(fieldRef.node).behaviourFields;
  }

  /// Null if the node accesses only its own fields.
  [[nodiscard]] const AccessSet* findAccessSet(NodeId node) const;
  [[nodiscard]] std::span<const DirectWrite> getDirectWrites(NodeId target) const;
  [[nodiscard]] std::span<const DirectRead> getDirectReads(NodeId source) const;
  [[nodiscard]] EventOrigin getRouteOrigin(std::uint32_t route) const {
    return routeOrigins_[route];
  }
  /// Merges `origin`, which arrives at `fieldRef`, into the origins of the routes downstream.
  /// `accessOrigin(route)` returns a reference to a route's origin.
  template <class AccessOrigin>
  void propagateOrigin(FieldRef fieldRef, EventOrigin origin, AccessOrigin accessOrigin) const;
  /// Whether an event at `fieldRef` would change the look-at constraints or the diagnostics.
  [[nodiscard]] bool dependsOnEventAt(FieldRef fieldRef) const;

  /// The FixedRotations and KeplerTranslations among the children of `node`.
  [[nodiscard]] std::span<const NodeId> getModifiers(NodeId node) const;
  /// Null if the Transform `node` has no valid FixedRotation.
  [[nodiscard]] const LookAtConstraint* findLookAt(NodeId node) const;
  /// The instances of `located` nodes, and of the nodes in their SFNode behaviour fields.
  [[nodiscard]] std::span<const NodeInstance> findInstances(NodeId node) const;
  [[nodiscard]] const SwitchBranch& getSwitchBranch(std::uint32_t index) const {
    return instances_.switchBranches.at(index);
  }

  // Each of these lists is in file order.
  [[nodiscard]] std::span<const TimerEntry> getTimers() const;
  [[nodiscard]] std::span<const NodeId> getViewpoints() const { return viewpoints_; }
  [[nodiscard]] std::span<const NodeId> getHumanoids() const { return humanoids_; }
  [[nodiscard]] std::span<const NodeId> getScripts() const { return scripts_; }
  [[nodiscard]] std::span<const NodeId> getGltfAnimations() const { return gltfAnimations_; }
  /// The targets of routes and direct writes for which `isStructuralField` is true.
  [[nodiscard]] std::span<const FieldRef> getStructuralTargets() const {
    return structuralTargets_;
  }

  [[nodiscard]] const TimerDescription& getTimerDescription(NodeId timer) const;
  /// The latest X3D time that is written in a timer, or 0.
  [[nodiscard]] double getLatestTimerTime() const { return latestTimerTime_; }
  /// Whether an event at `fieldRef` could add, remove or move rows.
  [[nodiscard]] bool isStructuralField(FieldRef fieldRef) const;
  [[nodiscard]] const std::vector<DeferredDiagnostic>& getDiagnostics() const {
    return fields_.deferredDiagnostics;
  }

 private:
  /// Route indices grouped by node, in compressed sparse row format.
  struct RouteIndex {
    LargeVector<std::uint32_t> offsets;
    LargeVector<std::uint32_t> routes;

    [[nodiscard]] std::span<const std::uint32_t> find(NodeId node) const {
      return {routes.data() + offsets[node], routes.data() + offsets[node + 1]};
    }
  };

  [[nodiscard]] std::span<const NodeInstance> getInstances(NodeId node) override {
    return findInstances(node);
  }
  [[nodiscard]] const SwitchBranch& getSwitchBranch(std::uint32_t index) override {
    return std::as_const(*this).getSwitchBranch(index);
  }
  [[nodiscard]] std::span<const NodeId> getNodesOfType(std::string_view typeName) override;
  [[nodiscard]] std::span<const std::uint32_t> getRoutesInto(NodeId node) override {
    return getRoutesTo(node);
  }
  [[nodiscard]] std::span<const FieldRef> getRoutedViewpointFields(std::string_view name) override;

  [[nodiscard]] RouteIndex indexRoutes(FieldRef Route::* end) const;
  void addTimer(NodeId node);
  void locateNodes(std::span<const NodeId> locatedNodes);
  void addAccessSet(NodeId node);
  void computeOrigins();
  void findStructuralTargets();
  void findModifiers();
  void findUnsupportedSources();
  /// Whether a behaviour's field sends only the events that it receives.
  [[nodiscard]] bool isEchoedField(FieldRef fieldRef) const {
    return fieldRef.field < graph_->getType(fieldRef.node).definition->echoedFields &&
           graph_->getField(fieldRef).access == Access::inputOutput;
  }
  [[nodiscard]] bool isUnsupportedSource(FieldRef fieldRef) const;

  const SceneGraph* graph_;
  InitialFieldSource fields_;
  LargeVector<std::uint32_t> firstField_;
  RouteIndex routesBySource_, routesByTarget_;
  LargeVector<EventOrigin> routeOrigins_;
  std::unordered_map<NodeId, AccessSet> accessSets_;
  std::vector<DirectWrite> directWrites_;  ///< Sorted by target.
  std::vector<DirectRead> directReads_;    ///< Sorted by source.
  std::unordered_map<NodeId, std::vector<NodeId>> modifiers_;
  std::unordered_map<NodeId, LookAtConstraint> lookAts_;
  NodeInstanceTable instances_;  ///< Sorted by node.
  std::vector<NodeId> viewpoints_, humanoids_, scripts_, gltfAnimations_;
  std::vector<FieldRef> structuralTargets_;

  /// HAnimMotions are described on demand, because that parses all of their frames.
  mutable LargeVector<TimerEntry> timers_;
  mutable std::once_flag motionsDescribed_;
  LargeVector<std::uint32_t> timerIndexByNode_;
  double latestTimerTime_ = 0;

  std::map<std::string, std::vector<NodeId>, std::less<>> nodesByType_;
  std::map<std::string, std::vector<FieldRef>, std::less<>> routedViewpointFields_;
};

/// Combines the origins of `directWrites` and `routes` that end at `fieldRef`.
template <class GetRouteOrigin>
[[nodiscard]] EventOrigin combineOrigins(const SceneAnalysis& analysis, FieldRef fieldRef,
                                         std::span<const DirectWrite> directWrites,
                                         GetRouteOrigin getRouteOrigin) {
  for (const DirectWrite& write : directWrites) {
    if (write.target == fieldRef) return EventOrigin::makeMixed();
  }
  EventOrigin origin;
  for (const std::uint32_t route : analysis.getRoutesTo(fieldRef.node)) {
    if (analysis.getSceneGraph().routes[route].to.field == fieldRef.field) {
      origin.merge(getRouteOrigin(route));
    }
  }
  return origin;
}

// A route's origin changes at most twice: from none to one output, and from there to mixed.
template <class AccessOrigin>
void SceneAnalysis::propagateOrigin(FieldRef fieldRef, EventOrigin origin,
                                    AccessOrigin accessOrigin) const {
  std::vector<std::uint32_t> changedRoutes;
  while (true) {
    const bool isBehaviour = isBehaviourField(fieldRef);
    if (!isBehaviour || isEchoedField(fieldRef)) {
      if (isBehaviour) origin = {fieldRef};  // The behaviour may reject some events.
      for (const std::uint32_t route : getRoutesFrom(fieldRef.node)) {
        if (graph_->routes[route].from.field != fieldRef.field) continue;
        if (!accessOrigin(route).merge(origin)) break;  // All routes from a field are equal.
        changedRoutes.push_back(route);
      }
    }
    if (changedRoutes.empty()) return;
    fieldRef = graph_->routes[changedRoutes.back()].to;
    origin = accessOrigin(changedRoutes.back());
    changedRoutes.pop_back();
  }
}

}  // namespace orrery
