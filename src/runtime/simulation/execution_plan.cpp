#include "runtime/simulation/execution_plan.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <utility>

#include "runtime/plan/cascade_plan.hpp"

namespace orrery {

glm::dmat4 getDefaultViewerPose() { return glm::translate(glm::dmat4(1), glm::dvec3(0, 0, 10)); }

ExecutionPlan::ExecutionPlan(const SceneGraph& graph, const Options& options,
                             const SimulationRequest& request, bool observesAllEvents)
    : dependencies_(graph, request.inputs),
      fields_(graph),
      closure_(dependencies_),
      timerStarts_(dependencies_, request.epoch, request.played),
      bindings_(dependencies_, fields_, timerStarts_, options.tuning.lift) {
  for (const RowId row : request.rows) closure_.addRow(row);
  closure_.addRow(request.space);
  for (const FieldRef fieldRef : request.fields) closure_.addField(fieldRef);
  closure_.addStructure();

  std::optional<DependencyClosure> observed;
  if (observesAllEvents) observed.emplace(closure_).addAllEvents();
  const DependencyClosure& executed = observed ? *observed : closure_;
  compilePrograms(request, executed);
  cascadeConfig_ = planCascade(
      bindings_, executed,
      {.inputs = request.inputs, .fields = request.fields, .observesAllEvents = observesAllEvents});
}

void ExecutionPlan::compilePrograms(const SimulationRequest& request,
                                    const DependencyClosure& executed) {
  const SceneGraph& graph = dependencies_.getSceneGraph();
  const RowId firstViewpoint = executed.hasViewer() && graph.firstViewpoint != invalidNode
                                   ? graph.firstRow[graph.firstViewpoint]
                                   : invalidRow;
  std::vector<RowId> viewpointRows{firstViewpoint};
  for (const FieldRef bind : executed.getBindInputs()) {
    viewpointRows.push_back(graph.firstRow[bind.node]);
  }
  PoseRequest poses{.epoch = request.epoch};
  viewpoints_.emplace(dependencies_, bindings_, fields_, poses, viewpointRows);

  poses.viewer = PoseRequest::Viewer::recorded;
  if (executed.getBindInputs().empty()) {
    poses.fixedViewpoint = firstViewpoint;
    if (!viewpoints_->canMove()) {
      poses.viewer = PoseRequest::Viewer::constant;
      poses.constantViewer = firstViewpoint == invalidRow
                                 ? toPose(getDefaultViewerPose())
                                 : *viewpoints_->world.findConstantPose(firstViewpoint);
    }
  }

  std::vector<RowId> sensedRows;
  // A viewpoint's centre of rotation is in its parent's space.
  for (const RowId row : viewpointRows) {
    if (row != invalidRow) sensedRows.push_back(graph.rows[row].parent);
  }
  for (const NodeId node : executed.getBehaviours()) {
    if (const AccessSet* accessSet = dependencies_.findAccessSet(node)) {
      sensedRows.append_range(accessSet->poses);
    }
  }
  sensed_.emplace(dependencies_, bindings_, fields_, poses, std::move(sensedRows));

  poses.rows = request.rows;
  poses.space = request.space;
  poses.local = request.local;
  program_ = compilePoses(dependencies_, bindings_, fields_, poses);
}

}  // namespace orrery
