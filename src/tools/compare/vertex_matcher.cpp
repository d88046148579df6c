#include "tools/compare/vertex_matcher.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <utility>

#include "math/vector.hpp"

namespace orrery {
namespace {

/// The assumed depth of a skeleton, for the rounding error of a skinned vertex.
constexpr std::uint32_t typicalJointDepth = 16;

glm::dvec3 getVertex(Numbers points, std::size_t vertex) {
  return {points[3 * vertex], points[3 * vertex + 1], points[3 * vertex + 2]};
}

/// The position along a unit vector to which regular grids are not perpendicular.
double projectVertex(const glm::dvec3& point) {
  return glm::dot(point, glm::dvec3(0.4623, 0.7071, 0.5350));
}

Magnitudes measureMesh(Numbers points) {
  if (points.size() < 3) return {};
  glm::dvec3 low = getVertex(points, 0);
  glm::dvec3 high = low;
  for (std::size_t vertex = 1; vertex < points.size() / 3; ++vertex) {
    low = glm::min(low, getVertex(points, vertex));
    high = glm::max(high, getVertex(points, vertex));
  }
  return {computeLength(glm::max(-low, high)), computeLength(high - low), typicalJointDepth};
}

}  // namespace

template <class Allowance>
VertexMatcher::Result VertexMatcher::findUnmatched(const std::array<Numbers, 2>& points,
                                                   std::size_t side,
                                                   const Allowance& computeAllowance) {
  const Numbers others = points[1 - side];
  const std::size_t otherCount = others.size() / 3;
  std::vector<std::uint32_t>& partners = partners_[side];
  partners.resize(points[side].size() / 3);
  std::vector<std::pair<double, std::uint32_t>> sorted;
  Result result{.side = side};
  for (std::size_t vertex = 0; vertex < partners.size(); ++vertex) {
    const glm::dvec3 point = getVertex(points[side], vertex);
    const double allowance = computeAllowance(side, vertex);
    double distance = HUGE_VAL;
    const auto consider = [&](std::size_t other) {
      const double candidate = computeLength(getVertex(others, other) - point);
      if (candidate >= distance) return;
      distance = candidate;
      partners[vertex] = static_cast<std::uint32_t>(other);
    };
    if (partners[vertex] < otherCount) consider(partners[vertex]);
    if (distance > allowance) {
      if (sorted.empty()) {
        for (std::uint32_t other = 0; other < otherCount; ++other) {
          sorted.emplace_back(projectVertex(getVertex(others, other)), other);
        }
        std::ranges::sort(sorted);
      }
      const double key = projectVertex(point);
      for (auto at = std::ranges::lower_bound(sorted, std::pair(key - allowance, 0U));
           at != sorted.end() && at->first <= key + allowance && distance > allowance; ++at) {
        consider(at->second);
      }
    }
    if (distance > allowance) {
      for (std::size_t other = 0; other < otherCount; ++other) consider(other);
    }
    result.excess = std::max(result.excess, computeRatio(distance, allowance));
    if (distance > allowance) return {result.excess, distance, vertex, side};
  }
  return result;
}

VertexMatcher::Result VertexMatcher::compare(const std::array<Numbers, 2>& points,
                                             Numbers reference, const Tolerance& tolerance,
                                             double factor, double slack) {
  const bool isFirstSample = std::exchange(isFirstSample_, false);
  if (std::ranges::equal(points[0], points[1])) return {};
  const Magnitudes magnitudes = measureMesh(reference);
  const bool isOwnReference = reference.data() == points[0].data();
  const auto computeAllowance = [&](std::size_t side, std::size_t vertex) {
    const double distance =
        isOwnReference ? computeLength(getVertex(points[side], vertex)) : magnitudes.position;
    return factor * tolerance.computePositionAllowance(distance, magnitudes) + slack;
  };

  const bool hasSameCount = points[0].size() == points[1].size();
  Result byIndex;
  for (std::size_t vertex = 0; hasSameCount && vertex < points[0].size() / 3; ++vertex) {
    const double distance =
        computeLength(getVertex(points[1], vertex) - getVertex(points[0], vertex));
    const double excess = computeRatio(distance, computeAllowance(0, vertex));
    if (excess > 1 ? distance > byIndex.distance : excess > byIndex.excess) {
      byIndex = {excess, excess > 1 ? distance : 0, vertex};
    }
  }
  if (hasSameCount && (byIndex.excess <= 1 || !(allowsSets_ || isFirstSample))) return byIndex;

  Result asSets = findUnmatched(points, 0, computeAllowance);
  if (asSets.excess <= 1) {
    const Result reverse = findUnmatched(points, 1, computeAllowance);
    if (reverse.excess > asSets.excess) asSets = reverse;
  }
  allowsSets_ = allowsSets_ || asSets.excess <= 1;
  return allowsSets_ || !hasSameCount ? asSets : byIndex;
}

}  // namespace orrery
