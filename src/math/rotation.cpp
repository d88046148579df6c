#include "math/rotation.hpp"

#include <cmath>
#include <glm/geometric.hpp>

#include "math/vector.hpp"

namespace orrery {

glm::dquat toQuaternion(std::span<const double, 4> axisAngle) {
  const glm::dvec3 axis(axisAngle[0], axisAngle[1], axisAngle[2]);
  const double length = computeLength(axis);
  if (length == 0 || axisAngle[3] == 0) return {1, 0, 0, 0};
  const double half = axisAngle[3] / 2;
  return {std::cos(half), axis / length * std::sin(half)};
}

std::array<double, 4> toAxisAngle(const glm::dquat& rotation) {
  const glm::dvec3 axis(rotation.x, rotation.y, rotation.z);
  const double length = computeLength(axis);
  if (length == 0) return {0, 0, 1, 0};
  return {axis.x / length, axis.y / length, axis.z / length, 2 * std::atan2(length, rotation.w)};
}

std::array<double, 4> toCanonicalAxisAngle(const glm::dquat& rotation) {
  if (computeLength({rotation.x, rotation.y, rotation.z}) < 1e-15) return {0, 0, 1, 0};
  return toAxisAngle(rotation.w < 0 ? -rotation : rotation);
}

glm::dquat computeRotationBetween(const glm::dvec3& from, const glm::dvec3& to) {
  if (computeLength(from) == 0 || computeLength(to) == 0) return {1, 0, 0, 0};
  const glm::dvec3 a = from / computeLength(from);
  const glm::dvec3 b = to / computeLength(to);
  glm::dvec3 axis = glm::cross(a, b);
  const double angle = std::atan2(computeLength(axis), glm::dot(a, b));
  if (computeLength(axis) < 1e-15) {
    axis = glm::cross(a, std::abs(a.x) < 0.9 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0));
  }
  return toQuaternion(std::array{axis.x, axis.y, axis.z, angle});
}

Arc computeArc(const glm::dquat& from, const glm::dquat& to) {
  const double cosine = glm::dot(from, to);
  const glm::dquat across = (cosine < 0 ? -to : to) - from * std::abs(cosine);
  const double sine = std::sqrt(glm::dot(across, across));
  if (sine == 0) return {{0, 0, 0, 0}, 0};
  return {across * (1 / sine), std::atan2(sine, std::abs(cosine))};
}

glm::dquat slerp(const glm::dquat& from, const glm::dquat& to, double weight) {
  const Arc arc = computeArc(from, to);
  return from * std::cos(weight * arc.angle) + arc.across * std::sin(weight * arc.angle);
}

}  // namespace orrery
