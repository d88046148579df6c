// Conversion between the five fields of a Transform and its matrix.
#pragma once

#include <glm/ext/matrix_double3x3.hpp>
#include <glm/ext/matrix_double4x4.hpp>
#include <glm/ext/quaternion_double.hpp>

namespace orrery {

/// SR · S · SR⁻¹
[[nodiscard]] glm::dmat3 computeStretch(const glm::dvec3& scale,
                                        const glm::dquat& scaleOrientation);

struct TransformParts {
  glm::dvec3 translation{0};
  glm::dquat rotation{1, 0, 0, 0};
  glm::dvec3 scale{1};
  glm::dquat scaleOrientation{1, 0, 0, 0};
  glm::dvec3 center{0};

  /// Accepts any affine matrix. A reflection makes `scale.x` negative, and `scaleOrientation` is
  /// the identity unless the axes are skewed.
  [[nodiscard]] static TransformParts fromMatrix(const glm::dmat4& matrix,
                                                 const glm::dvec3& center = {});
  [[nodiscard]] glm::dmat4 matrix() const;
};

}  // namespace orrery
