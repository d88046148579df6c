// Vector length without overflow or underflow.
#pragma once

#include <cmath>
#include <glm/ext/vector_double3.hpp>

namespace orrery {

/// The Euclidean length. Infinite if a component is infinite, and otherwise NaN if one is NaN.
[[nodiscard]] inline double computeLength(const glm::dvec3& v) {
  const double squared = v.x * v.x + v.y * v.y + v.z * v.z;
  if (squared > 1e-200 && squared < 1e200) return std::sqrt(squared);
  if (v.x == 0 && v.y == 0 && v.z == 0) return 0;
  // The three-argument std::hypot of libstdc++ returns NaN for an infinite component.
  return std::hypot(std::hypot(v.x, v.y), v.z);
}

}  // namespace orrery
