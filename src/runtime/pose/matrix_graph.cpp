#include "runtime/pose/matrix_graph.hpp"

#include <ranges>
#include <unordered_map>
#include <utility>

namespace orrery {
namespace {

/// Ancestor queries on the tree of PoseTasks in logarithmic time, by skew-binary jump pointers.
/// `invalidIndex`, the world, is the root.
class TaskTree {
 public:
  explicit TaskTree(std::span<const PoseTask> tasks) : tasks_(tasks) {}

  /// Call before querying `task` or an earlier one. Most requests never need the index.
  void indexThrough(std::uint32_t task) {
    while (entries_.size() <= task) {
      const std::uint32_t parent = tasks_[entries_.size()].parent;
      const std::uint32_t jump = getJump(parent);
      const bool merges = parent != invalidIndex && getDepth(parent) - getDepth(jump) ==
                                                        getDepth(jump) - getDepth(getJump(jump));
      entries_.push_back({getDepth(parent) + 1, merges ? getJump(jump) : parent});
    }
  }

  [[nodiscard]] std::uint32_t getParent(std::uint32_t task) const { return tasks_[task].parent; }
  [[nodiscard]] std::uint32_t getDepth(std::uint32_t task) const {
    return task == invalidIndex ? 0 : entries_[task].depth;
  }
  /// Either the parent, or `getJump(getJump(parent))`.
  [[nodiscard]] std::uint32_t getJump(std::uint32_t task) const {
    return task == invalidIndex ? invalidIndex : entries_[task].jump;
  }
  /// The jump target if its depth is at least `minDepth`, and otherwise the parent.
  [[nodiscard]] std::uint32_t stepUp(std::uint32_t task, std::uint32_t minDepth) const {
    return getDepth(getJump(task)) >= minDepth ? getJump(task) : getParent(task);
  }

  [[nodiscard]] std::uint32_t findCommonAncestor(std::uint32_t a, std::uint32_t b) const {
    if (getDepth(a) < getDepth(b)) std::swap(a, b);
    while (getDepth(a) > getDepth(b)) a = stepUp(a, getDepth(b));
    while (a != b) {
      const bool jumps = getJump(a) != getJump(b);
      a = jumps ? getJump(a) : getParent(a);
      b = jumps ? getJump(b) : getParent(b);
    }
    return a;
  }

 private:
  struct Entry {
    std::uint32_t depth;
    std::uint32_t jump;
  };

  std::span<const PoseTask> tasks_;
  std::vector<Entry> entries_;
};

class MatrixGraphBuilder {
 public:
  MatrixGraphBuilder(const SceneGraph& scene, const PoseRequest& request,
                     const MatrixGraphTasks& tasks)
      : scene_(scene), request_(request), tasks_(tasks), tree_(tasks.all) {}

  MatrixGraph build() {
    const std::size_t taskCount = tasks_.all.size();
    taskNodes_.resize(taskCount);
    graph_.nodes.reserve(2 * taskCount);
    std::uint32_t nextSpaceTask = 0;
    for (std::uint32_t task = 0; task < taskCount; ++task) {
      const std::uint32_t local = taskNodes_[task].local = addLocal(task);
      taskNodes_[task].world = addProduct(getWorld(tree_.getParent(task)), local);
      // Tasks that precede the space's own must wait for it.
      while (task >= tasks_.space && nextSpaceTask <= task) addPoseInSpace(nextSpaceTask++);
    }
    for (std::uint32_t column = 0; column < tasks_.byColumn.size(); ++column) {
      const TaskNodes& nodes = taskNodes_[tasks_.byColumn[column]];
      const std::uint32_t output = request_.local                 ? nodes.local
                                   : tasks_.space != invalidIndex ? nodes.inSpace
                                                                  : nodes.world;
      if (output != invalidIndex) graph_.nodes[output].column = column;
    }
    for (const MatrixNode& node : std::views::reverse(graph_.nodes)) {
      if (!node.isRequired()) continue;
      graph_.forEachInput(node, [&](std::uint32_t input) { ++graph_.nodes[input].useCount; });
    }
    return std::move(graph_);
  }

 private:
  struct TaskNodes {
    std::uint32_t local = invalidIndex;
    std::uint32_t world = invalidIndex;
    std::uint32_t inSpace = invalidIndex;
  };

  std::uint32_t addNode(MatrixNode::Kind kind, std::uint32_t first, std::uint32_t second) {
    graph_.nodes.push_back({kind, first, second});
    return static_cast<std::uint32_t>(graph_.nodes.size() - 1);
  }

  std::uint32_t addProduct(std::uint32_t outer, std::uint32_t inner) {
    return outer == invalidIndex ? inner : addNode(MatrixNode::Kind::product, outer, inner);
  }

  [[nodiscard]] std::uint32_t getWorld(std::uint32_t task) const {
    return task == invalidIndex ? invalidIndex : taskNodes_[task].world;
  }

  /// The product of the local matrices below `ancestor`, down to `task`. It takes a logarithmic
  /// number of new nodes, and its association depends on depths only, not on the request.
  std::uint32_t addPoseInAncestor(std::uint32_t task, std::uint32_t ancestor) {
    if (task == ancestor) return invalidIndex;
    if (ancestor == invalidIndex) return getWorld(task);
    if (ancestor == tree_.getParent(task)) return taskNodes_[task].local;
    const std::uint64_t key = std::uint64_t{task} << 32U | ancestor;
    if (const auto cached = ancestorPoses_.find(key); cached != ancestorPoses_.end()) {
      return cached->second;
    }
    std::uint32_t split = tree_.stepUp(task, tree_.getDepth(ancestor));
    if (split == ancestor) split = tree_.getParent(task);
    const std::uint32_t outer = addPoseInAncestor(split, ancestor);
    const std::uint32_t product = addProduct(outer, addPoseInAncestor(task, split));
    ancestorPoses_.emplace(key, product);
    return product;
  }

  std::uint32_t addLocal(std::uint32_t task) {
    const PoseTask& pose = tasks_.all[task];
    const bool isBillboard = request_.viewer != PoseRequest::Viewer::ignored &&
                             scene_.getType(scene_.rows[pose.row].node).role == Role::billboard;
    if (pose.aim == nullptr && !isBillboard) {
      return addNode(MatrixNode::Kind::local, task, invalidIndex);
    }
    tree_.indexThrough(task);
    graph_.targets.push_back(isBillboard ? addViewerTarget(task) : addLookAtTargets(pose));
    return addNode(MatrixNode::Kind::local, task,
                   static_cast<std::uint32_t>(graph_.targets.size() - 1));
  }

  AxisTargets addLookAtTargets(const PoseTask& pose) {
    AxisTargets targets;
    const std::uint32_t eye = pose.targetTaskIndices[3];
    for (std::size_t axis = 0; axis < targets.size(); ++axis) {
      if (!pose.aim->targets[axis]) continue;
      const std::uint32_t target = pose.targetTaskIndices[axis];
      std::uint32_t ancestor = tree_.findCommonAncestor(pose.parent, target);
      if (pose.aim->from) ancestor = tree_.findCommonAncestor(ancestor, eye);
      targets[axis] = {addPoseInAncestor(pose.parent, ancestor),
                       addPoseInAncestor(target, ancestor),
                       pose.aim->from ? addPoseInAncestor(eye, ancestor) : invalidIndex};
    }
    return targets;
  }

  AxisTargets addViewerTarget(std::uint32_t task) {
    // The viewer's pose ignores Billboards, so the viewpoint's node is usable only if it does not
    // depend on one. All that it depends on precedes it.
    viewpointHasBillboard_ = viewpointHasBillboard_ || task < tasks_.viewpoint;
    const std::uint32_t parent = tree_.getParent(task);
    const std::uint32_t ancestor =
        viewpointHasBillboard_ ? invalidIndex : tree_.findCommonAncestor(parent, tasks_.viewpoint);
    return {{{addPoseInAncestor(parent, ancestor),
              ancestor == invalidIndex ? invalidIndex
                                       : addPoseInAncestor(tasks_.viewpoint, ancestor)}}};
  }

  void addPoseInSpace(std::uint32_t task) {
    if (task == tasks_.space) return;
    if (spaceAncestors_.empty()) {
      tree_.indexThrough(tasks_.space);
      spaceAncestors_.resize(tasks_.space);
      for (std::uint32_t ancestor = tree_.getParent(tasks_.space); ancestor != invalidIndex;
           ancestor = tree_.getParent(ancestor)) {
        spaceAncestors_[ancestor] = true;
      }
    }
    const auto isAboveSpace = [&](std::uint32_t other) {
      return other == invalidIndex || (other < tasks_.space && spaceAncestors_[other]);
    };
    const std::uint32_t parent = tree_.getParent(task);
    TaskNodes& nodes = taskNodes_[task];
    if (isAboveSpace(task)) {
      nodes.inSpace =
          addNode(MatrixNode::Kind::relative, addPoseInAncestor(tasks_.space, task), invalidIndex);
    } else if (isAboveSpace(parent)) {
      nodes.inSpace =
          addNode(MatrixNode::Kind::relative, addPoseInAncestor(tasks_.space, parent), nodes.local);
    } else {
      nodes.inSpace = addProduct(taskNodes_[parent].inSpace, nodes.local);
    }
  }

  const SceneGraph& scene_;
  const PoseRequest& request_;
  const MatrixGraphTasks& tasks_;
  TaskTree tree_;
  MatrixGraph graph_;
  std::vector<TaskNodes> taskNodes_;
  std::unordered_map<std::uint64_t, std::uint32_t> ancestorPoses_;
  std::vector<bool> spaceAncestors_;
  bool viewpointHasBillboard_ = false;
};

}  // namespace

MatrixGraph buildMatrixGraph(const SceneGraph& graph, const PoseRequest& request,
                             const MatrixGraphTasks& tasks) {
  return MatrixGraphBuilder(graph, request, tasks).build();
}

}  // namespace orrery
