// Non-recursive traversal of the transform hierarchy. USE makes it a DAG with exponentially many
// paths, so the paths below each node are counted before they are enumerated.
#pragma once

#include "base/limits.hpp"
#include "scene/scene_graph.hpp"

namespace orrery {

/// The children of each built-in node, with PROTO instances replaced by their first nodes.
/// A child that is one of its own ancestors is replaced by `invalidNode`.
class Hierarchy {
 public:
  struct Cycle {
    NodeId parent;
    NodeId child;
  };

  explicit Hierarchy(const SceneGraph& graph);

  /// For `invalidNode`, returns the scene's roots.
  [[nodiscard]] std::span<const NodeId> getChildren(NodeId node) const {
    const Range& range = node == invalidNode ? roots_ : ranges_[node];
    return std::span(children_).subspan(range.first, range.count);
  }
  [[nodiscard]] const std::vector<Cycle>& getCycles() const { return cycles_; }

  /// For each node, counts the paths to nodes that satisfy `predicate`, itself included. Counts
  /// saturate at `limits::maxRows + 1`.
  template <class Predicate>
  [[nodiscard]] std::vector<std::uint32_t> countPaths(Predicate predicate) const {
    std::vector<std::uint32_t> counts(ranges_.size());
    for (const NodeId node : postOrder_) {
      counts[node] = sumChildCounts(node, counts) + (predicate(node) ? 1 : 0);
    }
    return counts;
  }
  /// The saturating sum of `counts` over the children of `node`.
  [[nodiscard]] std::uint32_t sumChildCounts(NodeId node,
                                             std::span<const std::uint32_t> counts) const;

  /// Visits each path to a node with a nonzero count, depth first. `enter(node, index, state)` gets
  /// the state of the node's parent and returns the node's own.
  template <class State, class Enter>
  void visitPaths(std::span<const std::uint32_t> counts, State rootState, Enter enter) const {
    struct Level {
      std::span<const NodeId> children;
      std::uint32_t next;
      State state;
    };
    std::vector<Level> levels{{getChildren(invalidNode), 0, rootState}};
    while (!levels.empty()) {
      Level& level = levels.back();
      if (level.next == level.children.size()) {
        levels.pop_back();
        continue;
      }
      const std::uint32_t index = level.next++;
      const NodeId node = level.children[index];
      if (node == invalidNode || counts[node] == 0) continue;
      const State state = enter(node, index, level.state);
      levels.push_back({getChildren(node), 0, state});
    }
  }

  /// Whether a path leads from the roots to each node.
  [[nodiscard]] std::vector<bool> findReachableNodes() const;

 private:
  struct Range {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };

  Range resolveChildren(const SceneGraph& graph, std::size_t first);
  void sortInPostOrder(const SceneGraph& graph);

  std::vector<NodeId> children_;
  std::vector<Range> ranges_;
  Range roots_;
  std::vector<NodeId> postOrder_;
  std::vector<Cycle> cycles_;
};

}  // namespace orrery
