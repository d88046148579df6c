#include "geometry/point_tree.hpp"

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

/// Monotonic in each coordinate, even after rounding, so a box corner gives an exact upper bound.
double evaluatePlane(const glm::dvec4& plane, const glm::dvec3& point) {
  return (plane.x * point.x + plane.y * point.y) + (plane.z * point.z + plane.w);
}

double computeUpperBound(const glm::dvec4& plane, const Bounds& box) {
  return evaluatePlane(plane,
                       {plane.x < 0 ? box.low.x : box.high.x, plane.y < 0 ? box.low.y : box.high.y,
                        plane.z < 0 ? box.low.z : box.high.z});
}

}  // namespace

PointTree::PointTree(std::vector<glm::dvec3> points, std::size_t queryCount)
    : points_(std::move(points)) {
  constexpr std::size_t maxLeafSize = 16;
  constexpr std::size_t minQueryCount = 100;
  addNode(0, static_cast<std::uint32_t>(points_.size()));
  for (std::size_t index = 0; index < nodes_.size() && queryCount >= minQueryCount; ++index) {
    const TreeNode node = nodes_[index];
    if (node.endPoint - node.firstPoint <= maxLeafSize) continue;
    const glm::dvec3 size = node.box.size();
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    const std::uint32_t middle = node.firstPoint + (node.endPoint - node.firstPoint) / 2;
    std::nth_element(points_.begin() + node.firstPoint, points_.begin() + middle,
                     points_.begin() + node.endPoint,
                     [&](const glm::dvec3& a, const glm::dvec3& b) { return a[axis] < b[axis]; });
    nodes_[index].firstChild = static_cast<std::uint32_t>(nodes_.size());
    addNode(node.firstPoint, middle);
    addNode(middle, node.endPoint);
  }
}

void PointTree::addNode(std::uint32_t firstPoint, std::uint32_t endPoint) {
  Bounds box;
  for (std::uint32_t index = firstPoint; index < endPoint; ++index) box.add(points_[index]);
  nodes_.push_back({box, firstPoint, endPoint});
}

void PointTree::updateMaximum(const glm::dvec4& plane, double& maximum) const {
  if (!points_.empty()) searchNode(nodes_.front(), plane, maximum);
}

void PointTree::searchNode(const TreeNode& node, const glm::dvec4& plane, double& maximum) const {
  if (computeUpperBound(plane, node.box) <= maximum) return;
  if (node.firstChild == invalidIndex) {
    for (std::uint32_t index = node.firstPoint; index < node.endPoint; ++index) {
      const double value = evaluatePlane(plane, points_[index]);
      maximum = std::isnan(value) ? HUGE_VAL : std::max(maximum, value);
    }
    return;
  }
  const TreeNode* first = &nodes_[node.firstChild];
  const TreeNode* second = first + 1;
  if (computeUpperBound(plane, first->box) < computeUpperBound(plane, second->box)) {
    std::swap(first, second);
  }
  searchNode(*first, plane, maximum);
  searchNode(*second, plane, maximum);
}

}  // namespace orrery
