// Smooth curves through keyframes (ISO/IEC 19775-1, 19.2.4 and 19.4.13).
#pragma once

#include "math/curve.hpp"

namespace orrery {

struct SplineKeys {
  std::span<const double> keys;    ///< At least one.
  std::span<const double> values;  ///< `width` numbers for each key.
  std::size_t width = 1;
  /// One for every key, or for the first and the last key only. Any other count is ignored.
  std::span<const double> velocities{};
  /// Rescale each given velocity to the length of the path.
  bool normalizeVelocity = false;
  /// Applies only if the end values are equal and no velocities are given.
  bool closed = false;
};

[[nodiscard]] Curve buildSpline(const SplineKeys& spline);

/// Spherical cubic interpolation. `axisAngles` contains four numbers for each key.
[[nodiscard]] Curve buildSquad(std::span<const double> keys, std::span<const double> axisAngles,
                               bool closed);

}  // namespace orrery
