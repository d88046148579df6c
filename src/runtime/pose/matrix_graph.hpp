// The matrix products that a PoseRequest needs, as a graph in evaluation order.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/plan/pose_order.hpp"
#include "runtime/pose/compile.hpp"

namespace orrery {

/// Nodes refer to earlier nodes by index. The index `invalidIndex` denotes the identity matrix.
struct MatrixNode {
  enum class Kind : std::uint8_t {
    local,     ///< Of the PoseTask `first`. `second` indexes `MatrixGraph::targets`, if it has any.
    product,   ///< first · second
    relative,  ///< first⁻¹ · second
  };

  Kind kind;
  std::uint32_t first;
  std::uint32_t second;
  std::uint32_t column = invalidIndex;  ///< Index into `PoseRequest::rows`, if it is an output.
  std::uint32_t useCount = 0;           ///< The number of references from required nodes.

  [[nodiscard]] bool isRequired() const { return useCount != 0 || column != invalidIndex; }
};

/// The nodes that one axis of a FixedRotation reads, all relative to their nearest common ancestor.
struct AxisTarget {
  std::uint32_t parent = invalidIndex;
  std::uint32_t target = invalidIndex;
  std::uint32_t eye = invalidIndex;
};

/// A Billboard uses the first element only. Its target is the viewpoint, or `invalidIndex` if it
/// faces the viewer's world pose.
using AxisTargets = std::array<AxisTarget, 3>;

struct MatrixGraph {
  std::vector<MatrixNode> nodes;
  std::vector<AxisTargets> targets;

  template <class Visit>
  void forEachInput(const MatrixNode& node, Visit visit) const {
    const auto visitValid = [&](std::uint32_t input) {
      if (input != invalidIndex) visit(input);
    };
    if (node.kind != MatrixNode::Kind::local) {
      visitValid(node.first);
      visitValid(node.second);
    } else if (node.second != invalidIndex) {
      for (const AxisTarget& axis : targets[node.second]) {
        visitValid(axis.parent);
        visitValid(axis.target);
        visitValid(axis.eye);
      }
    }
  }
};

struct MatrixGraphTasks {
  std::span<const PoseTask> all;
  std::span<const std::uint32_t> byColumn;
  std::uint32_t space = invalidIndex;
  std::uint32_t viewpoint = invalidIndex;
};

/// Every relative pose is computed in the space of the nearest common ancestor, so it contains no
/// rounding error from the transforms above that. A column whose pose is the identity has no node.
[[nodiscard]] MatrixGraph buildMatrixGraph(const SceneGraph& graph, const PoseRequest& request,
                                           const MatrixGraphTasks& tasks);

}  // namespace orrery
