#include "math/factors.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

namespace orrery {
namespace {

/// Skew or scale below this fraction of the largest matrix element is treated as rounding error.
constexpr double relativeTolerance = 1e-14;

/// One-sided Jacobi iteration: rotates pairs of columns by the smallest angle that makes them
/// orthogonal, and accumulates the rotations in `axes`.
void orthogonaliseColumns(glm::dmat3& columns, glm::dquat& axes) {
  bool hasRotated = true;
  for (int sweep = 0; hasRotated && sweep < 30; ++sweep) {
    hasRotated = false;
    for (int pivot = 0; pivot < 3; ++pivot) {
      const glm::dvec3 p = columns[(pivot + 1) % 3], q = columns[(pivot + 2) % 3];
      const double pp = glm::dot(p, p), qq = glm::dot(q, q), pq = glm::dot(p, q);
      if (std::abs(pq) <= relativeTolerance * std::sqrt(pp * qq) || std::min(pp, qq) < 1e-32) {
        continue;
      }
      const double angle = std::atan(2 * pq / (pp - qq)) / 2;
      columns[(pivot + 1) % 3] = p * std::cos(angle) + q * std::sin(angle);
      columns[(pivot + 2) % 3] = q * std::cos(angle) - p * std::sin(angle);
      axes = glm::normalize(axes * glm::angleAxis(angle, glm::dmat3(1)[pivot]));
      hasRotated = true;
    }
  }
}

/// A rotation whose columns are parallel to `columns`, preserving the signs of `previous.scale`.
glm::dmat3 computeColumnDirections(const glm::dmat3& columns, const Factors& previous) {
  const glm::dmat3 previousAxes = glm::mat3_cast(previous.outer);
  std::array<int, 3> order{0, 1, 2};
  std::ranges::sort(order, std::greater{}, [&](int i) { return glm::length(columns[i]); });
  const auto getSignedColumn = [&](int i) {
    return columns[i] * (previous.scale[i] < 0 ? -1.0 : 1.0);
  };
  const auto isZero = [&](int i) { return glm::length(columns[i]) < relativeTolerance; };
  const auto [first, second, third] = order;

  // A zero column has no direction, and stays as close as possible to its previous one.
  glm::dmat3 u;
  u[first] = glm::normalize(getSignedColumn(first));
  u[second] = isZero(second) ? previousAxes[second] : getSignedColumn(second);
  if (isZero(second) && std::abs(glm::dot(u[first], u[second])) > 0.9) {
    u[second] = previousAxes[third];
  }
  u[second] = glm::normalize(u[second] - u[first] * glm::dot(u[first], u[second]));
  u[third] = glm::cross(u[(third + 1) % 3], u[(third + 2) % 3]);
  if (isZero(third) || glm::dot(u[third], getSignedColumn(third)) > 0) return u;

  // The handedness changed. The axis that rotated furthest is the one whose scale crossed 0.
  u[third] = -u[third];
  const int mirrored =
      std::ranges::min(order, {}, [&](int i) { return glm::dot(u[i], previousAxes[i]); });
  u[mirrored] = -u[mirrored];
  return u;
}

}  // namespace

Factors computeSingularFactors(const glm::dmat3& matrix, const Factors& previous) {
  double magnitude = 0;
  for (int i = 0; i < 9; ++i) magnitude = std::max(magnitude, std::abs(matrix[i / 3][i % 3]));
  if (magnitude == 0) return {previous.outer, glm::dvec3(0), previous.axes};

  Factors factors = previous;
  glm::dmat3 columns = matrix / magnitude * glm::mat3_cast(previous.axes);
  orthogonaliseColumns(columns, factors.axes);
  const glm::dmat3 directions = computeColumnDirections(columns, previous);
  for (int i = 0; i < 3; ++i) factors.scale[i] = magnitude * glm::dot(directions[i], columns[i]);
  factors.outer = glm::normalize(glm::quat_cast(directions));
  if (glm::dot(factors.outer, previous.outer) < 0) factors.outer = -factors.outer;
  return factors;
}

}  // namespace orrery
