#include "runtime/simulation/pose_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace orrery {

void PoseChecks::checkConstantPoses(const Program& program) {
  for (std::size_t column = 0; column < program.slots.size(); ++column) {
    const Operand slot = program.slots[column];
    if (isConstant(slot)) requireFinite(program.constantPoses[slot & ~constantBit], column, 0);
  }
  for (const RowId row : program.degenerateRows) warnDegenerate(row, 0);
}

void PoseChecks::checkBlock(const PoseBlock& evaluated) {
  const Program& program = evaluated.getProgram();
  const Block& block = evaluated.getBlock();
  const Workspace& status = evaluated.getStatus();
  for (std::size_t index = 0; index < block.moments.size() && status.mayOverflow; ++index) {
    for (std::size_t column = 0; column < block.columns(); ++column) {
      requireFinite(block.pose(index, column), column, block.moments[index].time);
    }
  }
  for (std::size_t lookAt = 0; lookAt < program.lookAtOps.size() && status.hasDegenerate;
       ++lookAt) {
    const std::uint32_t index = status.firstDegenerateFrames[lookAt];
    if (index != invalidIndex)
      warnDegenerate(program.lookAtOps[lookAt].row, block.moments[index].time);
  }
}

void PoseChecks::requireFinite(const Pose& pose, std::size_t column, double time) const {
  if (std::ranges::all_of(pose, [](double number) { return std::isfinite(number); })) return;
  const RowId row = request_->rows[column];
  const Location location = graph_->getLocation(graph_->rows[row].node);
  if (request_->space != invalidRow) {
    throw Error("not-finite",
                fmt::format("'{}' has no pose in the space of '{}' at t = {} s",
                            graph_->getLabel(row), graph_->getLabel(request_->space), time),
                location, "a scale of 0 makes that space singular, or a number overflows");
  }
  throw Error("not-finite",
              fmt::format("the pose of '{}' overflows, or is not a number, at t = {} s",
                          graph_->getLabel(row), time),
              location);
}

void PoseChecks::warnDegenerate(RowId row, double time) {
  const NodeId node = graph_->rows[row].node;
  if (!warnedNodes_.insert(node).second) return;
  diagnostics_->reportWarning(
      {Severity::warning, "degenerate-aim", graph_->getLocation(node),
       fmt::format("the FixedRotation of '{}' is degenerate, first at t = {} s",
                   graph_->getLabel(row), time),
       "two axes are parallel, the target is at the pivot, or the parent is singular"});
}

}  // namespace orrery
