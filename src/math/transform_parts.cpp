#include "math/transform_parts.hpp"

#include <glm/gtc/quaternion.hpp>

#include "math/affine.hpp"
#include "math/factors.hpp"

namespace orrery {

glm::dmat3 computeStretch(const glm::dvec3& scale, const glm::dquat& scaleOrientation) {
  const glm::dmat3 axes = glm::mat3_cast(scaleOrientation);
  return glm::dmat3(axes[0] * scale.x, axes[1] * scale.y, axes[2] * scale.z) * glm::transpose(axes);
}

TransformParts TransformParts::fromMatrix(const glm::dmat4& matrix, const glm::dvec3& center) {
  const glm::dmat3 axes(matrix);
  const bool isMirrored = !isSingular(axes) && computeNormalisedDeterminant(axes) < 0;
  const Factors factors = computeSingularFactors(axes, {.scale = {isMirrored ? -1 : 1, 1, 1}});
  return {glm::dvec3(matrix[3]) - center + axes * center,
          glm::normalize(factors.outer * glm::conjugate(factors.axes)), factors.scale, factors.axes,
          center};
}

glm::dmat4 TransformParts::matrix() const {
  const glm::dmat3 axes = glm::mat3_cast(rotation) * computeStretch(scale, scaleOrientation);
  glm::dmat4 result(axes);
  result[3] = glm::dvec4(translation + center - axes * center, 1);
  return result;
}

}  // namespace orrery
