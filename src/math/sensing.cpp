#include "math/sensing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/glm.hpp>

#include "math/decomposition.hpp"

namespace orrery {
namespace {

constexpr double screenAspect = 4.0 / 3;

}  // namespace

bool SensorBox::holds(const glm::dvec3& point) const {
  return isEverywhere() || (glm::all(glm::greaterThan(size, glm::dvec3(0))) &&
                            glm::all(glm::lessThanEqual(2.0 * glm::abs(point - center), size)));
}

ViewVolume ViewVolume::perspective(double fieldOfView) {
  ViewVolume volume;
  volume.halfHeightSlope_ = std::tan(fieldOfView / 2);
  return volume;
}

ViewVolume ViewVolume::orthographic(const glm::dvec2& low, const glm::dvec2& high) {
  ViewVolume volume;
  volume.center_ = (low + high) / 2.0;
  volume.halfHeight_ = std::max(high.y - low.y, (high.x - low.x) / screenAspect) / 2;
  return volume;
}

bool ViewVolume::mayIntersect(const SensorBox& box, const glm::dmat4& cameraFromBox) const {
  if (box.isEverywhere()) return true;
  if (box.size == glm::dvec3(0)) return false;
  // A point p is inside a plane if their dot product is not negative.
  const std::array<glm::dvec4, 5> planes{{
      {0, 0, -1, 0},
      {1, 0, -screenAspect * halfHeightSlope_, screenAspect * halfHeight_ - center_.x},
      {-1, 0, -screenAspect * halfHeightSlope_, screenAspect * halfHeight_ + center_.x},
      {0, 1, -halfHeightSlope_, halfHeight_ - center_.y},
      {0, -1, -halfHeightSlope_, halfHeight_ + center_.y},
  }};
  return std::all_of(planes.begin(), planes.end(), [&](const glm::dvec4& cameraPlane) {
    const glm::dvec4 plane = cameraPlane * cameraFromBox;
    const double cornerOffset = glm::dot(glm::abs(glm::dvec3(plane)), box.size) / 2;
    return glm::dot(plane, glm::dvec4(box.center, 1)) + cornerOffset >= 0;
  });
}

glm::dquat computeSensorOrientation(const glm::dmat4& matrix) {
  const glm::dmat3 axes(matrix);
  return computeNearestRotation(glm::determinant(axes) < 0 ? -axes : axes)
      .value_or(glm::dquat(1, 0, 0, 0));
}

}  // namespace orrery
