// The rotation and scale of a pose, derived from the singular value decomposition in factors.hpp.
#pragma once

#include <glm/ext/matrix_double3x3.hpp>
#include <glm/ext/quaternion_double.hpp>
#include <optional>

namespace orrery {

/// The rotation of the polar decomposition. The X axis of a left-handed `axes` is negated first.
/// Returns nullopt if `axes` is singular.
[[nodiscard]] std::optional<glm::dquat> computeNearestRotation(const glm::dmat3& axes);

/// Whether each axis is parallel or antiparallel to that of `rotation`, within `tolerance` radians.
[[nodiscard]] bool isAlignedWith(const glm::dmat3& axes, const glm::dquat& rotation,
                                 double tolerance);

struct AxesDecomposition {
  std::optional<glm::dquat> rotation{};  ///< With w >= 0; nullopt if the axes are singular.
  glm::dvec3 scale{1};                   ///< Along the rotated axes; negative for a reversed axis.
  bool skewed = false;                   ///< If false, the axes equal `rotation * scale`.
};

/// `ownStretch` is the product of the node's own `scale` and `scaleOrientation`. It is divided out
/// before the rotation is computed, so that those fields do not affect the reported rotation.
[[nodiscard]] AxesDecomposition decomposeAxes(const glm::dmat3& axes,
                                              const glm::dmat3& ownStretch = glm::dmat3(1));

}  // namespace orrery
