// A bounding volume hierarchy that finds the extreme point of a set in any direction.
#pragma once

#include <glm/ext/vector_double4.hpp>
#include <vector>

#include "geometry/bounds.hpp"

namespace orrery {

class PointTree {
 public:
  /// The hierarchy is built only if `queryCount` queries justify its cost.
  PointTree(std::vector<glm::dvec3> points, std::size_t queryCount);

  /// Raises `maximum` to the largest `dot(plane, (point, 1))`. Subtrees that cannot exceed it are
  /// skipped, so a query costs little once `maximum` is close to its final value.
  void updateMaximum(const glm::dvec4& plane, double& maximum) const;

 private:
  struct TreeNode {
    Bounds box;
    std::uint32_t firstPoint;
    std::uint32_t endPoint;
    std::uint32_t firstChild = invalidIndex;  ///< The second child follows it.
  };

  void addNode(std::uint32_t firstPoint, std::uint32_t endPoint);
  void searchNode(const TreeNode& node, const glm::dvec4& plane, double& maximum) const;

  std::vector<glm::dvec3> points_;
  std::vector<TreeNode> nodes_;
};

}  // namespace orrery
