// The mutable state through which the cascades of one ExecutionPlan query poses and report.
#pragma once

#include "runtime/simulation/execution_plan.hpp"

namespace orrery {

class SimulationHost final : public CascadeHost {
 public:
  SimulationHost(const ExecutionPlan& plan, const SimulationRequest& request,
                 DiagnosticSink& diagnostics);

  /// A cascade before frame 0. Reports the errors that could change a requested value.
  [[nodiscard]] Cascade createCascade();
  /// The viewer's pose at `time`, which may be later than the cascade's last tick.
  [[nodiscard]] glm::dmat4 computeViewerPose(const Cascade& cascade, RowId ancestor, double time);
  /// Call before a new copy of the cascade is ticked.
  void invalidatePoseCache();

  [[nodiscard]] Value getValue(FieldRef fieldRef) override { return fields_.getValue(fieldRef); }
  [[nodiscard]] bool canChange(FieldRef fieldRef) const override {
    return plan_->getDependencies().getOrigin(fieldRef).exists();
  }
  [[nodiscard]] TimerStart getTimerStart(NodeId node) const override {
    return plan_->getTimerStarts().get(node);
  }
  void report(NodeId node, Diagnostic diagnostic) override {
    fields_.report(node, std::move(diagnostic));
  }

  [[nodiscard]] glm::dmat4 getPoseInAncestor(const Cascade& cascade, RowId row,
                                             RowId ancestor) override;
  [[nodiscard]] glm::dmat4 getViewerPoseInAncestor(const Cascade& cascade,
                                                   RowId ancestor) override {
    return computeViewerPose(cascade, ancestor, cascade.getTickTime().time);
  }
  [[nodiscard]] bool isPoseConstant(RowId row, RowId ancestor) const override {
    return plan_->getSensedPrograms().isPoseConstant(row, ancestor);
  }
  [[nodiscard]] bool canPosesMove() const override {
    return plan_->getViewpointPrograms().canMove() || plan_->getSensedPrograms().canMove();
  }
  [[nodiscard]] std::span<const NodeInstance> getInstances(NodeId node) override {
    return plan_->getDependencies().getInstances(node);
  }
  [[nodiscard]] const SwitchBranch& getSwitchBranch(std::uint32_t index) override {
    return plan_->getDependencies().getSwitchBranch(index);
  }
  [[nodiscard]] const AccessSet* findAccessSet(NodeId node) const override {
    return plan_->getDependencies().findAccessSet(node);
  }
  [[nodiscard]] bool affectsOutput(FieldRef fieldRef) const override {
    return plan_->getClosure().hasField(fieldRef);
  }
  [[nodiscard]] std::uint64_t getSeed() const override { return seed_; }
  [[nodiscard]] EventObserver* getObserver() const override { return diagnostics_->getObserver(); }
  void fail(NodeId node, Diagnostic diagnostic) override;
  void warn(Diagnostic diagnostic) override { diagnostics_->reportWarning(std::move(diagnostic)); }
  void print(std::string_view text) override { diagnostics_->printText(text); }

 private:
  const ExecutionPlan* plan_;
  DiagnosticSink* diagnostics_;
  std::uint64_t seed_;
  InitialFieldSource fields_;
  OnDemandPoseEvaluator viewpoints_;
  OnDemandPoseEvaluator sensed_;
};

}  // namespace orrery
