#include "math/affine.hpp"

#include <cmath>
#include <glm/matrix.hpp>

#include "math/vector.hpp"

namespace orrery {
namespace {

constexpr double minNormalisedDeterminant = 1e-14;

glm::dmat3 normaliseAxes(const glm::dmat3& axes) {
  const glm::dvec3 lengths = computeAxisLengths(axes);
  return {axes[0] / lengths.x, axes[1] / lengths.y, axes[2] / lengths.z};
}

}  // namespace

glm::dvec3 computeAxisLengths(const glm::dmat3& axes) {
  return {computeLength(axes[0]), computeLength(axes[1]), computeLength(axes[2])};
}

double computeNormalisedDeterminant(const glm::dmat3& axes) {
  const double determinant = glm::determinant(normaliseAxes(axes));
  return std::isnan(determinant) ? 0 : determinant;
}

bool isSingular(const glm::dmat3& axes) {
  return std::abs(computeNormalisedDeterminant(axes)) < minNormalisedDeterminant;
}

std::optional<glm::dmat3> invertAxes(const glm::dmat3& axes) {
  // Sensors call this in every frame, so well-conditioned matrices skip the normalisation.
  const double determinant = std::abs(glm::determinant(axes));
  const double squaredNorm =
      glm::dot(axes[0], axes[0]) + glm::dot(axes[1], axes[1]) + glm::dot(axes[2], axes[2]);
  if (squaredNorm < 1e20 && determinant > 1e-30 &&
      determinant * determinant > 1e-20 * squaredNorm * squaredNorm * squaredNorm) {
    return glm::inverse(axes);
  }
  if (isSingular(axes)) return std::nullopt;
  glm::dmat3 inverse = glm::inverse(normaliseAxes(axes));
  const glm::dvec3 lengths = computeAxisLengths(axes);
  for (int column = 0; column < 3; ++column) inverse[column] /= lengths;
  return inverse;
}

glm::dmat4 multiplyAffine(const glm::dmat4& outer, const glm::dmat4& inner) {
  glm::dmat4 product(1);
  for (int column = 0; column < 4; ++column) {
    for (int row = 0; row < 3; ++row) {
      double sum = column == 3 ? outer[3][row] : 0;
      for (int i = 0; i < 3; ++i) sum = std::fma(outer[i][row], inner[column][i], sum);
      product[column][row] = sum;
    }
  }
  return product;
}

std::optional<glm::dmat4> computeRelativePose(const glm::dmat4& outerFromSpace,
                                              const glm::dmat4& outerFromNode) {
  const std::optional<glm::dmat3> spaceFromOuter = invertAxes(glm::dmat3(outerFromSpace));
  if (!spaceFromOuter) return std::nullopt;
  glm::dmat4 spaceFromNode(*spaceFromOuter * glm::dmat3(outerFromNode));
  // Subtracting the origins first is exact when they are close.
  spaceFromNode[3] =
      glm::dvec4(*spaceFromOuter * glm::dvec3(outerFromNode[3] - outerFromSpace[3]), 1);
  return spaceFromNode;
}

}  // namespace orrery
