// Which fields can change which: a SceneAnalysis, extended by the external inputs of one request.
#pragma once

#include "runtime/plan/scene_analysis.hpp"

namespace orrery {

class DependencyGraph {
 public:
  /// `externalInputs` are the fields that receive external events. After the first call for
  /// `graph`, the cost is proportional to their number.
  explicit DependencyGraph(const SceneGraph& graph, std::span<const FieldRef> externalInputs = {});

  [[nodiscard]] const SceneGraph& getSceneGraph() const { return analysis_->getSceneGraph(); }
  [[nodiscard]] const SceneAnalysis& getAnalysis() const { return *analysis_; }

  // These depend on the external inputs.

  [[nodiscard]] std::span<const DirectWrite> getDirectWritesTo(NodeId node) const;
  [[nodiscard]] EventOrigin getRouteOrigin(std::uint32_t route) const;
  [[nodiscard]] EventOrigin getOrigin(FieldRef fieldRef) const;
  /// Whether an event can arrive at any field of `node`.
  [[nodiscard]] bool receivesEvents(NodeId node) const;
  [[nodiscard]] std::span<const FieldRef> getExternalInputs() const { return externalInputs_; }

  // These forward to SceneAnalysis.

  [[nodiscard]] std::span<const std::uint32_t> getRoutesFrom(NodeId node) const {
    return analysis_->getRoutesFrom(node);
  }
  [[nodiscard]] std::span<const std::uint32_t> getRoutesTo(NodeId node) const {
    return analysis_->getRoutesTo(node);
  }
  [[nodiscard]] const AccessSet* findAccessSet(NodeId node) const {
    return analysis_->findAccessSet(node);
  }
  [[nodiscard]] std::size_t getGlobalIndex(FieldRef fieldRef) const {
    return analysis_->getGlobalIndex(fieldRef);
  }
  [[nodiscard]] std::size_t getFieldCount() const { return analysis_->getFieldCount(); }
  [[nodiscard]] bool isBehaviourField(FieldRef fieldRef) const {
    return analysis_->isBehaviourField(fieldRef);
  }
  [[nodiscard]] std::span<const NodeId> getModifiers(NodeId node) const {
    return analysis_->getModifiers(node);
  }
  [[nodiscard]] const LookAtConstraint* findLookAt(NodeId node) const {
    return analysis_->findLookAt(node);
  }
  [[nodiscard]] std::span<const TimerEntry> getTimers() const { return analysis_->getTimers(); }
  [[nodiscard]] const std::vector<DeferredDiagnostic>& getDiagnostics() const {
    return analysis_->getDiagnostics();
  }
  [[nodiscard]] std::span<const NodeInstance> getInstances(NodeId node) const {
    return analysis_->findInstances(node);
  }
  [[nodiscard]] const SwitchBranch& getSwitchBranch(std::uint32_t index) const {
    return analysis_->getSwitchBranch(index);
  }

 private:
  /// Returns false if the shared analysis is not valid for the external inputs.
  bool overlayExternalInputs();

  std::shared_ptr<const SceneAnalysis> analysis_;
  std::vector<FieldRef> externalInputs_;  ///< Sorted and unique.
  /// These replace the corresponding entries of `analysis_`.
  std::unordered_map<NodeId, std::vector<DirectWrite>> directWrites_;
  std::unordered_map<std::uint32_t, EventOrigin> routeOrigins_;
};

}  // namespace orrery
