// Inverses and relative poses of affine matrices at any scale.
#pragma once

#include <glm/ext/matrix_double3x3.hpp>
#include <glm/ext/matrix_double4x4.hpp>
#include <optional>

namespace orrery {

[[nodiscard]] glm::dvec3 computeAxisLengths(const glm::dmat3& axes);
/// The determinant after each axis is normalised, which neither overflows nor underflows. 0 if an
/// axis has length 0 or is not finite.
[[nodiscard]] double computeNormalisedDeterminant(const glm::dmat3& axes);
/// Whether the axes are coplanar up to rounding, whatever their lengths.
[[nodiscard]] bool isSingular(const glm::dmat3& axes);
/// Returns nullopt if `axes` is singular.
[[nodiscard]] std::optional<glm::dmat3> invertAxes(const glm::dmat3& axes);

/// `outer * inner`, with the same fused operations as the pose kernel and so the same bits.
[[nodiscard]] glm::dmat4 multiplyAffine(const glm::dmat4& outer, const glm::dmat4& inner);

/// `inverse(outerFromSpace) * outerFromNode`, or nullopt if `outerFromSpace` is singular. Rounding
/// error is proportional to the distance from the origin of the outer space, which should be the
/// nearest common ancestor.
[[nodiscard]] std::optional<glm::dmat4> computeRelativePose(const glm::dmat4& outerFromSpace,
                                                            const glm::dmat4& outerFromNode);

}  // namespace orrery
