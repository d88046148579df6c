#include "runtime/plan/pose_order.hpp"

#include <fmt/format.h>

#include <unordered_set>

#include "nodes/extensions.hpp"
#include "nodes/grouping.hpp"

namespace orrery {
namespace {

/// A depth-first search in which vertex 2 r is row r's matrix, and 2 r + 1 its origin alone.
class PoseSorter {
 public:
  PoseSorter(const DependencyGraph& dependencies, FieldSource& fields)
      : dependencies_(dependencies),
        graph_(dependencies.getSceneGraph()),
        fields_(fields),
        taskByVertex_(2 * graph_.rows.size(), unvisited) {}

  PoseOrder sort(std::span<const RowId> requestedRows) {
    order_.tasks.reserve(requestedRows.size());
    order_.taskByRequestedRow.reserve(requestedRows.size());
    for (const RowId row : requestedRows) {
      if (taskByVertex_[2 * row] == unvisited) pushVertex(2 * row);
      while (!stack_.empty()) visitNextEdge();
      order_.taskByRequestedRow.push_back(taskByVertex_[2 * row]);
    }
    return std::move(order_);
  }

 private:
  static constexpr std::uint32_t unvisited = invalidIndex;
  static constexpr std::uint32_t onStack = invalidIndex - 1;

  struct StackFrame {
    std::uint32_t vertex;
    PoseTask task;
    int next = -1;  ///< The parent comes first, then the look-at targets.
  };

  void pushVertex(std::uint32_t vertex) {
    taskByVertex_[vertex] = onStack;
    PoseTask task{.row = vertex / 2, .isOriginOnly = vertex % 2 == 1};
    if (!task.isOriginOnly && !cyclicRows_.contains(task.row)) {
      task.aim = dependencies_.findLookAt(graph_.rows[task.row].node);
    }
    stack_.push_back({vertex, task});
  }

  /// A rotation about a `center` moves the origin, which then requires the whole matrix.
  std::uint32_t getOriginVertex(RowId row) {
    const NodeId node = graph_.rows[row].node;
    const bool isComputed = taskByVertex_[2 * row] < onStack;
    if (isComputed || dependencies_.findLookAt(node) == nullptr) return 2 * row;
    const FieldRef center{node, graph_.getType(node).getPoseField(transformFields("center"))};
    const bool hasCenter = dependencies_.getOrigin(center).exists() ||
                           fields_.getValue(center).vec3() != glm::dvec3(0);
    return 2 * row + (hasCenter ? 0 : 1);
  }

  static RowId getTargetRow(const LookAtConstraint& aim, int targetIndex) {
    return (targetIndex < 3 ? aim.targets[targetIndex] : aim.from).value_or(invalidRow);
  }

  void visitNextEdge() {
    StackFrame& frame = stack_.back();
    PoseTask& task = frame.task;
    if (frame.next == (task.aim != nullptr ? 4 : 0)) {
      taskByVertex_[frame.vertex] = static_cast<std::uint32_t>(order_.tasks.size());
      order_.tasks.push_back(task);
      stack_.pop_back();
      return;
    }
    const bool isParent = frame.next < 0;
    const RowId row = isParent ? graph_.rows[task.row].parent : getTargetRow(*task.aim, frame.next);
    if (row != invalidRow) {
      const std::uint32_t vertex = isParent ? 2 * row : getOriginVertex(row);
      if (taskByVertex_[vertex] == unvisited) return pushVertex(vertex);
      if (taskByVertex_[vertex] == onStack) return breakCycle();
      (isParent ? task.parent : task.targetTaskIndices[frame.next]) = taskByVertex_[vertex];
    }
    ++frame.next;
  }

  /// Parent edges are acyclic, so the cycle contains a look-at edge.
  void breakCycle() {
    while (stack_.back().next < 0) {
      taskByVertex_[stack_.back().vertex] = unvisited;
      stack_.pop_back();
    }
    StackFrame& frame = stack_.back();
    const LookAtConstraint& aim = *frame.task.aim;
    const NodeId owner = graph_.rows[frame.task.row].node;
    const FieldIndex field =
        frame.next < 3 ? static_cast<FieldIndex>(frame.next) : lookAtFields("attached");
    fields_.report(
        owner,
        {Severity::error, "aim-cycle", graph_.getLocation(FieldRef{aim.node, field}),
         fmt::format("the FixedRotation of {} needs the position of '{}', which "
                     "depends on that same rotation",
                     graph_.describeNode(owner), graph_.getLabel(getTargetRow(aim, frame.next))),
         "a node cannot aim at its own children, nor at a node with a center that "
         "aims back"});
    cyclicRows_.insert(frame.task.row);
    frame.task = {.row = frame.task.row, .parent = frame.task.parent};
    frame.next = 0;
  }

  const DependencyGraph& dependencies_;
  const SceneGraph& graph_;
  FieldSource& fields_;
  std::vector<std::uint32_t> taskByVertex_;
  std::vector<StackFrame> stack_;
  std::unordered_set<RowId> cyclicRows_;
  PoseOrder order_;
};

}  // namespace

PoseOrder orderPoses(const DependencyGraph& dependencies, std::span<const RowId> requestedRows,
                     FieldSource& fields) {
  return requestedRows.empty() ? PoseOrder() : PoseSorter(dependencies, fields).sort(requestedRows);
}

}  // namespace orrery
