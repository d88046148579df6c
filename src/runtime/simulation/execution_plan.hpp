// The immutable result of planning one SimulationRequest: the dependency closure, the compiled pose
// programs and the configuration of the cascade.
#pragma once

#include <optional>

#include "runtime/plan/dependency_closure.hpp"
#include "runtime/plan/timer_starts.hpp"
#include "runtime/pose/on_demand_evaluator.hpp"
#include "runtime/simulation/simulation_request.hpp"

namespace orrery {

/// The viewer's world pose while no viewpoint is bound.
[[nodiscard]] glm::dmat4 getDefaultViewerPose();

class ExecutionPlan {
 public:
  /// With `observesAllEvents`, the cascade also carries events that cannot affect the request.
  ExecutionPlan(const SceneGraph& graph, const Options& options, const SimulationRequest& request,
                bool observesAllEvents);
  ExecutionPlan(const ExecutionPlan&) = delete;
  ExecutionPlan& operator=(const ExecutionPlan&) = delete;

  [[nodiscard]] const DependencyGraph& getDependencies() const { return dependencies_; }
  /// Everything that can affect a requested value.
  [[nodiscard]] const DependencyClosure& getClosure() const { return closure_; }
  [[nodiscard]] const TimerStartTable& getTimerStarts() const { return timerStarts_; }
  [[nodiscard]] const CascadeConfig& getCascadeConfig() const { return cascadeConfig_; }
  /// For the requested rows.
  [[nodiscard]] const Program& getProgram() const { return program_; }
  /// For the viewpoints that can be bound.
  [[nodiscard]] const OnDemandPrograms& getViewpointPrograms() const { return *viewpoints_; }
  /// For the rows that behaviours read.
  [[nodiscard]] const OnDemandPrograms& getSensedPrograms() const { return *sensed_; }
  /// The errors in the fields that were read during planning.
  [[nodiscard]] const std::vector<DeferredDiagnostic>& getDiagnostics() const {
    return fields_.deferredDiagnostics;
  }

 private:
  void compilePrograms(const SimulationRequest& request, const DependencyClosure& executed);

  DependencyGraph dependencies_;
  InitialFieldSource fields_;
  DependencyClosure closure_;
  TimerStartTable timerStarts_;
  FieldBindingTable bindings_;
  std::optional<OnDemandPrograms> viewpoints_;
  std::optional<OnDemandPrograms> sensed_;
  Program program_;
  CascadeConfig cascadeConfig_;
};

}  // namespace orrery
