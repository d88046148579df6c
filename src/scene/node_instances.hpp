// Instances of nodes that need not be rows: shapes, sensors, groups. USE gives a node several.
#pragma once

#include "scene/scene_graph.hpp"

namespace orrery {

/// A Switch or LOD on the path to a node, and the index of the child on that path.
struct SwitchBranch {
  NodeId switchNode;
  std::uint32_t child;
  RowId parent;         ///< The coordinate space of `switchNode`.
  std::uint32_t outer;  ///< The next branch towards the root, or `invalidIndex`.
};

struct NodeInstance {
  NodeId node;
  RowId space;                 ///< The node's own row if it is one, else the nearest ancestor row.
  std::uint32_t switchBranch;  ///< The innermost branch on its path, or `invalidIndex`.
};

struct NodeInstanceTable {
  std::vector<NodeInstance> instances;  ///< Depth first.
  std::vector<SwitchBranch> switchBranches;
};

/// Every path to each built-in node that satisfies `predicate`. Takes one pass, and throws
/// if there are more than `limits::maxRows`.
[[nodiscard]] NodeInstanceTable findNodeInstances(const SceneGraph& graph,
                                                  const std::function<bool(NodeId)>& predicate);

}  // namespace orrery
