#include "runtime/simulation/simulation_host.hpp"

#include <utility>

namespace orrery {

SimulationHost::SimulationHost(const ExecutionPlan& plan, const SimulationRequest& request,
                               DiagnosticSink& diagnostics)
    : plan_(&plan),
      diagnostics_(&diagnostics),
      seed_(request.seed),
      fields_(plan.getDependencies().getSceneGraph()),
      viewpoints_(plan.getViewpointPrograms(), request.instructionSet),
      sensed_(plan.getSensedPrograms(), request.instructionSet) {}

Cascade SimulationHost::createCascade() {
  const DependencyGraph& dependencies = plan_->getDependencies();
  invalidatePoseCache();
  Cascade cascade(dependencies.getSceneGraph(), plan_->getCascadeConfig(), *this,
                  plan_->getTimerStarts().getEpoch());
  std::vector<Diagnostic> errors;
  for (const auto* candidates :
       {&dependencies.getSceneGraph().deferredDiagnostics, &dependencies.getDiagnostics(),
        &plan_->getDiagnostics(), &std::as_const(fields_.deferredDiagnostics)}) {
    for (const DeferredDiagnostic& candidate : *candidates) {
      if (plan_->getClosure().isAffectedBy(candidate)) {
        errors.push_back(candidate.diagnostic);
      } else if (candidate.warnsIfUnaffected) {
        diagnostics_->reportWarning(candidate.diagnostic);
      }
    }
  }
  fields_.deferredDiagnostics.clear();
  diagnostics_->reportErrors(std::move(errors));
  return cascade;
}

glm::dmat4 SimulationHost::computeViewerPose(const Cascade& cascade, RowId ancestor, double time) {
  const NodeId viewpoint = cascade.getBoundViewpoint();
  const RowId row = viewpoint == invalidNode
                        ? invalidRow
                        : plan_->getDependencies().getSceneGraph().firstRow[viewpoint];
  return (row == invalidRow ? getDefaultViewerPose()
                            : viewpoints_.getPoseInAncestor(row, ancestor, cascade, time, {})) *
         cascade.getViewerOffset();
}

void SimulationHost::invalidatePoseCache() {
  viewpoints_.invalidateCache();
  sensed_.invalidateCache();
}

glm::dmat4 SimulationHost::getPoseInAncestor(const Cascade& cascade, RowId row, RowId ancestor) {
  return sensed_.getPoseInAncestor(row, ancestor, cascade, cascade.getTickTime().time,
                                   [&] { return getViewerPoseInAncestor(cascade, invalidRow); });
}

void SimulationHost::fail(NodeId node, Diagnostic diagnostic) {
  if (plan_->getClosure().hasNode(node)) {
    diagnostics_->reportErrors({std::move(diagnostic)});
  } else {
    diagnostics_->reportWarning(std::move(diagnostic));
  }
}

}  // namespace orrery
