#include "runtime/pose/on_demand_evaluator.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "runtime/pose/row_sets.hpp"

namespace orrery {

std::size_t OnDemandPrograms::RowProgram::getColumn(RowId row) const {
  const auto found = std::ranges::lower_bound(rows, row);
  if (found == rows.end() || *found != row) {
    throw std::logic_error("the requested pose is not in any AccessSet");
  }
  return found - rows.begin();
}

const Pose* OnDemandPrograms::RowProgram::findConstantPose(RowId row) const {
  const Operand slot = program.slots[getColumn(row)];
  return isConstant(slot) ? &program.constantPoses[slot & ~constantBit] : nullptr;
}

OnDemandPrograms::OnDemandPrograms(const DependencyGraph& dependencies, FieldBindingTable& bindings,
                                   FieldSource& fields, PoseRequest request,
                                   std::vector<RowId> rows)
    : graph(&dependencies.getSceneGraph()) {
  normaliseRows(rows);
  local.rows = addAncestorRows(*graph, rows);
  std::erase_if(local.rows, [&](RowId row) { return graph->rows[row].parent == invalidRow; });
  world.rows = std::move(rows);
  request.rows = world.rows;
  world.program = compilePoses(dependencies, bindings, fields, request);
  request.rows = local.rows;
  request.local = true;
  local.program = compilePoses(dependencies, bindings, fields, request);
}

bool OnDemandPrograms::isPoseConstant(RowId row, RowId ancestor) const {
  if (row != ancestor && ancestor == invalidRow) return world.findConstantPose(row) != nullptr;
  while (row != ancestor && local.findConstantPose(row) != nullptr) row = graph->rows[row].parent;
  return row == ancestor;
}

glm::dmat4 OnDemandPoseEvaluator::getPoseInAncestor(RowId row, RowId ancestor,
                                                    const Cascade& cascade, double time,
                                                    const PoseBlock::ViewerSource& getViewer) {
  if (row == ancestor) return glm::dmat4(1);
  const auto getPose = [&](const OnDemandPrograms::RowProgram& source, CachedBlock& cache,
                           RowId requested) {
    const std::size_t column = source.getColumn(requested);
    if (const Operand slot = source.program.slots[column]; isConstant(slot)) {
      return toMatrix(source.program.constantPoses[slot & ~constantBit]);
    }
    if (const CacheKey key(&cascade, cascade.getRevision(), time); cache.key != key) {
      cache.block.beginRecording(1);
      cache.block.recordFrame(cascade, {0, time}, false, getViewer);
      cache.block.evaluate();
      cache.key = key;
    }
    return cache.block.getBlock().worldFromLocal(0, column);
  };
  if (ancestor == invalidRow) return getPose(programs_->world, world_, row);
  glm::dmat4 pose = getPose(programs_->local, local_, row);
  while ((row = programs_->graph->rows[row].parent) != ancestor) {
    pose = getPose(programs_->local, local_, row) * pose;
  }
  return pose;
}

}  // namespace orrery
