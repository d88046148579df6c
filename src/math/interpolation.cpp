#include "math/interpolation.hpp"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include "math/rotation.hpp"

namespace orrery {

glm::dvec3 convertRgbToHsv(const glm::dvec3& rgb) {
  const double value = std::max({rgb.r, rgb.g, rgb.b});
  const double chroma = value - std::min({rgb.r, rgb.g, rgb.b});
  if (chroma == 0 || value == 0) return {0, 0, value};
  const double sixths = value == rgb.r   ? (rgb.g - rgb.b) / chroma
                        : value == rgb.g ? 2 + (rgb.b - rgb.r) / chroma
                                         : 4 + (rgb.r - rgb.g) / chroma;
  return {glm::fract(sixths / 6), chroma / value, value};
}

glm::dvec3 convertHsvToRgb(const glm::dvec3& hsv) {
  // Each channel is the same trapezium of the hue, offset by 120 degrees.
  const glm::dvec3 sixths = glm::mod(6 * hsv.x + glm::dvec3(5, 3, 1), 6.0);
  return hsv.z * (1.0 - hsv.y * glm::clamp(glm::min(sixths, 4.0 - sixths), 0.0, 1.0));
}

glm::dvec3 interpolateColors(const glm::dvec3& from, const glm::dvec3& to, double weight) {
  if (weight == 0) return from;
  if (weight == 1) return to;
  glm::dvec3 start = convertRgbToHsv(from);
  glm::dvec3 end = convertRgbToHsv(to);
  if (start.y == 0) start.x = end.x;
  if (end.y == 0) end.x = start.x;
  if (std::abs(end.x - start.x) > 0.5) end.x += end.x < start.x ? 1 : -1;
  return convertHsvToRgb(glm::mix(start, end, weight));
}

glm::dvec3 interpolateDirections(const glm::dvec3& from, const glm::dvec3& to, double weight) {
  const double length = glm::length(from);
  if (length == 0) return from;
  return slerp(glm::dquat(1, 0, 0, 0), computeRotationBetween(from, to), weight) * (from / length);
}

double ease(double weight, double easeOut, double easeIn) {
  const double sum = easeOut + easeIn;
  if (sum < 0) return weight;
  if (sum > 1) {
    easeOut /= sum;
    easeIn /= sum;
  }
  const double halfSpeed = 1 / (2 - easeOut - easeIn);
  if (weight < easeOut) return halfSpeed * weight * weight / easeOut;
  if (weight <= 1 - easeIn) return halfSpeed * (2 * weight - easeOut);
  return 1 - halfSpeed * (1 - weight) * (1 - weight) / easeIn;
}

}  // namespace orrery
