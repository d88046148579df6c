#include "math/decomposition.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <limits>

#include "math/affine.hpp"
#include "math/transform_parts.hpp"
#include "math/vector.hpp"

namespace orrery {

std::optional<glm::dquat> computeNearestRotation(const glm::dmat3& axes) {
  // Orthogonal right-handed axes, the usual case, need no iteration.
  const glm::dvec3 lengths = computeAxisLengths(axes);
  const glm::dmat3 unit(axes[0] / lengths.x, axes[1] / lengths.y, axes[2] / lengths.z);
  const glm::dvec3 residual = glm::cross(unit[0], unit[1]) - unit[2];
  if (glm::dot(residual, residual) < 1e-28 && std::abs(glm::dot(unit[0], unit[1])) < 1e-14) {
    return glm::normalize(glm::quat_cast(unit));
  }
  if (isSingular(axes)) return std::nullopt;
  glm::dmat3 rightHanded = axes;
  if (computeNormalisedDeterminant(axes) < 0) rightHanded[0] = -axes[0];
  return TransformParts::fromMatrix(glm::dmat4(rightHanded)).rotation;
}

bool isAlignedWith(const glm::dmat3& axes, const glm::dquat& rotation, double tolerance) {
  const glm::dmat3 directions = glm::mat3_cast(rotation);
  return std::ranges::none_of(std::array{0, 1, 2}, [&](int i) {
    return computeLength(glm::cross(axes[i], directions[i])) > tolerance * computeLength(axes[i]);
  });
}

AxesDecomposition decomposeAxes(const glm::dmat3& axes, const glm::dmat3& ownStretch) {
  constexpr double skewTolerance = 1e-9;
  const std::optional<glm::dmat3> inverseStretch = invertAxes(ownStretch);
  const std::optional<glm::dquat> rotation =
      inverseStretch ? computeNearestRotation(axes * *inverseStretch) : std::nullopt;
  if (!rotation) {
    return {.scale = glm::min(computeAxisLengths(axes), std::numeric_limits<double>::max())};
  }
  return {rotation->w < 0 ? -*rotation : *rotation,
          {glm::dot(axes[0], *rotation * glm::dvec3(1, 0, 0)),
           glm::dot(axes[1], *rotation * glm::dvec3(0, 1, 0)),
           glm::dot(axes[2], *rotation * glm::dvec3(0, 0, 1))},
          !isAlignedWith(axes, *rotation, skewTolerance)};
}

}  // namespace orrery
