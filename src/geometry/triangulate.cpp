// Ear clipping: repeatedly removes a convex corner whose triangle contains no other corner.
#include <algorithm>
#include <glm/geometric.hpp>
#include <utility>

#include "geometry/mesh.hpp"

namespace orrery {
namespace {

/// Twice the area of the triangle; positive if it is counter-clockwise.
double computeSignedArea(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Drops the dominant axis of `normal`, and keeps the winding counter-clockwise.
std::vector<glm::dvec2> projectPolygon(std::span<const glm::dvec3> polygon,
                                       const glm::dvec3& normal) {
  const glm::dvec3 size = glm::abs(normal);
  const int w = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
  const double mirror = normal[w] < 0 ? -1 : 1;
  std::vector<glm::dvec2> flat;
  flat.reserve(polygon.size());
  for (const glm::dvec3& p : polygon) flat.emplace_back(p[(w + 1) % 3], mirror * p[(w + 2) % 3]);
  return flat;
}

class EarClipper {
 public:
  explicit EarClipper(std::vector<glm::dvec2> points) : points_(std::move(points)) {
    const auto count = static_cast<std::uint32_t>(points_.size());
    for (std::uint32_t i = 0; i < count; ++i) {
      previous_.push_back((i + count - 1) % count);
      next_.push_back((i + 1) % count);
    }
    for (std::uint32_t i = 0; i < count; ++i) {
      if (computeCornerArea(i) < 0) reflex_.push_back(i);
    }
    std::sort(reflex_.begin(), reflex_.end(),
              [&](std::uint32_t a, std::uint32_t b) { return points_[a].x < points_[b].x; });
  }

  void clip(std::vector<std::uint32_t>& triangles) {
    std::uint32_t corner = 0;
    // A self-intersecting polygon may have no ear; its remaining corners are clipped in order.
    bool hasNoEar = false;
    for (std::size_t remainingCount = points_.size(), attemptCount = 0; remainingCount > 2;) {
      hasNoEar = hasNoEar || attemptCount > remainingCount;
      if (hasNoEar || isEar(corner)) {
        triangles.insert(triangles.end(), {previous_[corner], corner, next_[corner]});
        next_[previous_[corner]] = next_[corner];
        previous_[next_[corner]] = previous_[corner];
        // Skipping a corner keeps the triangles small, and so the searches short.
        corner = next_[std::exchange(next_[corner], invalidIndex)];
        --remainingCount;
        attemptCount = 0;
      } else {
        corner = next_[corner];
        ++attemptCount;
      }
    }
  }

 private:
  [[nodiscard]] double computeCornerArea(std::uint32_t i) const {
    return computeSignedArea(points_[previous_[i]], points_[i], points_[next_[i]]);
  }

  [[nodiscard]] bool isEar(std::uint32_t corner) const {
    if (computeCornerArea(corner) < 0) return false;
    const glm::dvec2 a = points_[previous_[corner]], b = points_[corner],
                     c = points_[next_[corner]];
    const double low = std::min({a.x, b.x, c.x}), high = std::max({a.x, b.x, c.x});
    auto other = std::partition_point(reflex_.begin(), reflex_.end(),
                                      [&](std::uint32_t i) { return points_[i].x < low; });
    for (; computeCornerArea(corner) > 0 && other != reflex_.end() && points_[*other].x <= high;
         ++other) {
      const glm::dvec2 p = points_[*other];
      if (next_[*other] == invalidIndex || p == a || p == b || p == c) continue;
      if (computeSignedArea(a, b, p) >= 0 && computeSignedArea(b, c, p) >= 0 &&
          computeSignedArea(c, a, p) >= 0)
        return false;
    }
    return true;
  }

  std::vector<glm::dvec2> points_;
  std::vector<std::uint32_t> previous_, next_;
  std::vector<std::uint32_t> reflex_;  // Sorted by x.
};

}  // namespace

void triangulate(std::span<const glm::dvec3> polygon, const glm::dvec3& normal,
                 std::vector<std::uint32_t>& triangles) {
  const auto count = static_cast<std::uint32_t>(polygon.size());
  bool isFan = true;
  for (std::uint32_t i = 1; isFan && i + 1 < count; ++i) {
    isFan = glm::dot(glm::cross(polygon[i] - polygon[0], polygon[i + 1] - polygon[0]), normal) >= 0;
  }
  if (!isFan) return EarClipper(projectPolygon(polygon, normal)).clip(triangles);
  for (std::uint32_t i = 1; i + 1 < count; ++i) triangles.insert(triangles.end(), {0, i, i + 1});
}

}  // namespace orrery
