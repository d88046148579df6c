#include "scene/node_instances.hpp"

#include <fmt/format.h>

#include "scene/hierarchy.hpp"

namespace orrery {

NodeInstanceTable findNodeInstances(const SceneGraph& graph,
                                    const std::function<bool(NodeId)>& predicate) {
  const Hierarchy hierarchy(graph);
  std::vector<bool> isRequested(graph.nodes.size());
  const std::vector<std::uint32_t> requestedCounts = hierarchy.countPaths([&](NodeId node) -> bool {
    return isRequested[node] =
               graph.isReal(node) && !graph.getType(node).isPrototype && predicate(node);
  });
  if (hierarchy.sumChildCounts(invalidNode, requestedCounts) > limits::maxRows) {
    throw Error(
        "limit",
        fmt::format("USE creates more than {} instances of shapes or sensors", limits::maxRows),
        {graph.documents[0]->source.getName()});
  }

  // Rows are numbered depth first, so the traversal must visit all of them.
  const std::vector<std::uint32_t> counts = hierarchy.countPaths(
      [&](NodeId node) { return isRequested[node] || graph.getType(node).isRow(); });
  struct State {
    NodeId node;
    RowId space;
    std::uint32_t switchBranch;
  };
  NodeInstanceTable table;
  RowId nextRow = 0;
  hierarchy.visitPaths(
      counts, State{invalidNode, invalidRow, invalidIndex},
      [&](NodeId node, std::uint32_t index, const State& parent) {
        State state{node, graph.getType(node).isRow() ? nextRow++ : parent.space,
                    parent.switchBranch};
        if (requestedCounts[node] != 0 && parent.node != invalidNode &&
            graph.getType(parent.node).role == Role::selector) {
          state.switchBranch = static_cast<std::uint32_t>(table.switchBranches.size());
          table.switchBranches.push_back({parent.node, index, parent.space, parent.switchBranch});
        }
        if (isRequested[node]) table.instances.push_back({node, state.space, state.switchBranch});
        return state;
      });
  return table;
}

}  // namespace orrery
