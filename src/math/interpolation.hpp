// Nonlinear interpolation of colours, directions and fractions.
#pragma once

#include <glm/ext/vector_double3.hpp>

namespace orrery {

/// Hue in turns, from 0 to below 1; then saturation and value.
[[nodiscard]] glm::dvec3 convertRgbToHsv(const glm::dvec3& rgb);
/// Any hue is allowed.
[[nodiscard]] glm::dvec3 convertHsvToRgb(const glm::dvec3& hsv);
/// RGB in and out, linear in HSV. Hue takes the shorter arc; a grey takes the other colour's hue.
[[nodiscard]] glm::dvec3 interpolateColors(const glm::dvec3& from, const glm::dvec3& to,
                                           double weight);

/// A unit vector on the great circle between two directions. Zero if `from` is.
[[nodiscard]] glm::dvec3 interpolateDirections(const glm::dvec3& from, const glm::dvec3& to,
                                               double weight);

/// `weight`, with constant acceleration over the first `easeOut` and deceleration over the last
/// `easeIn` (ISO/IEC 19775-1, 19.4.4).
[[nodiscard]] double ease(double weight, double easeOut, double easeIn);

}  // namespace orrery
