// Conversion between axis-angle and quaternions, and spherical interpolation.
#pragma once

#include <array>
#include <glm/ext/quaternion_double.hpp>
#include <span>

namespace orrery {

/// The axis need not be of unit length; a zero axis is the identity.
[[nodiscard]] glm::dquat toQuaternion(std::span<const double, 4> axisAngle);
/// A unit axis and an angle in [0, 2π]; the identity is 0 0 1 0.
[[nodiscard]] std::array<double, 4> toAxisAngle(const glm::dquat& rotation);
/// With an angle in [0, π]. A rotation that is the identity up to rounding error is 0 0 1 0.
[[nodiscard]] std::array<double, 4> toCanonicalAxisAngle(const glm::dquat& rotation);
/// The shortest rotation that maps the direction `from` to `to`. The identity if one is zero.
[[nodiscard]] glm::dquat computeRotationBetween(const glm::dvec3& from, const glm::dvec3& to);

/// The shorter arc between two rotations is `from cos(a) + across sin(a)` for a up to `angle`,
/// which is at most π/2.
struct Arc {
  glm::dquat across;
  double angle;
};

[[nodiscard]] Arc computeArc(const glm::dquat& from, const glm::dquat& to);
/// Along the shorter arc at constant speed.
[[nodiscard]] glm::dquat slerp(const glm::dquat& from, const glm::dquat& to, double weight);

}  // namespace orrery
