// The geometry of sensors: boxes and view volumes.
#pragma once

#include <glm/ext/matrix_double4x4.hpp>
#include <glm/ext/quaternion_double.hpp>

#include "math/affine.hpp"

namespace orrery {

struct SensorBox {
  glm::dvec3 center;
  glm::dvec3 size;  ///< -1 -1 -1 is all of space.

  [[nodiscard]] bool isEverywhere() const { return size == glm::dvec3(-1); }
  /// Includes the surface. A box with a size component of 0 contains no point.
  [[nodiscard]] bool holds(const glm::dvec3& point) const;
};

/// The frustum of a camera that looks along -Z, with an aspect ratio of 4:3 and no far plane.
class ViewVolume {
 public:
  /// `fieldOfView` is the vertical angle.
  [[nodiscard]] static ViewVolume perspective(double fieldOfView);
  /// The screen is the smallest that contains the rectangle from `low` to `high`.
  [[nodiscard]] static ViewVolume orthographic(const glm::dvec2& low, const glm::dvec2& high);

  /// False only if the box is entirely behind the camera or beyond one edge of the screen.
  [[nodiscard]] bool mayIntersect(const SensorBox& box, const glm::dmat4& cameraFromBox) const;

 private:
  glm::dvec2 center_{0};
  double halfHeight_ = 0;
  double halfHeightSlope_ = 0;  ///< Increase of the half height per metre of depth.
};

/// The orientation that a sensor reports: the nearest rotation, after all three axes of a
/// left-handed matrix are negated as browsers do. The identity if `matrix` is singular.
[[nodiscard]] glm::dquat computeSensorOrientation(const glm::dmat4& matrix);

}  // namespace orrery
