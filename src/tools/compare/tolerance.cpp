#include "tools/compare/tolerance.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <limits>
#include <numbers>
#include <utility>

#include "math/decomposition.hpp"
#include "math/vector.hpp"

namespace orrery {
namespace {

constexpr double defaultRelativeTolerance = 1e-9;

double computeDoubleRounding(std::uint32_t depth) {
  return std::numeric_limits<double>::epsilon() * (256 + 2.0 * depth);
}

double computeFloatRounding(const Tolerance& tolerance, std::uint32_t depth) {
  return tolerance.isFloat32 ? std::numeric_limits<float>::epsilon() * (4 + 2.0 * depth) : 0;
}

glm::dvec3 normalizeOrZero(const glm::dvec3& vector) {
  const double length = computeLength(vector);
  return length > 0 && std::isfinite(length) ? vector / length : glm::dvec3(0);
}

}  // namespace

void Magnitudes::include(const Pose& pose) {
  position = std::max(position, computeLength(getPoseColumn(pose, 3)));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    scale = std::max(scale, computeLength(getPoseColumn(pose, axis)));
  }
}

double PoseAllowance::computeExcess(const Pose& a, const Pose& b, Numbers slack) const {
  Pose change = subtractPoses(b, a);
  for (std::size_t i = 0; i < slack.size(); ++i) {
    change[i] -= std::clamp(change[i], -slack[i], slack[i]);
  }
  double excess = computeRatio(computeLength(getPoseColumn(change, 3)), position);
  double squaredSum = 0;
  Pose relativeChange{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double ratio = computeRatio(computeLength(getPoseColumn(change, axis)), axes[axis]);
    excess = std::max(excess, ratio);
    squaredSum += ratio * ratio;
    for (std::size_t i = axis; i < change.size(); i += 4) {
      relativeChange[i] = computeRatio(change[i], axes[axis]);
    }
  }
  // A direction between the axes can move further than any axis, up to the Frobenius norm.
  if (excess > 1 || squaredSum <= 1) return excess;
  return std::max(excess, computeMaxDisplacement(relativeChange, 1));
}

Tolerance Tolerance::fromComparison(const Comparison& comparison) {
  const auto& [a, b] = comparison.sides;
  return {.relative = comparison.tolerance,
          .radius = comparison.radius,
          .position = comparison.positionTolerance,
          .angle = comparison.angleTolerance,
          .errorBound = a.errorBound + b.errorBound,
          .isFloat32 = a.isFloat32 || b.isFloat32};
}

double Tolerance::computePositionAllowance(double distance, const Magnitudes& magnitudes) const {
  const double rounding = computeDoubleRounding(magnitudes.depth) * magnitudes.position;
  const double requested =
      relative && !position
          ? *relative * std::max(1.0, distance)
          : std::max(rounding, position.value_or(defaultRelativeTolerance * magnitudes.scale));
  return requested + errorBound * std::max(1.0, distance) +
         computeFloatRounding(*this, magnitudes.depth) *
             std::max(magnitudes.position, magnitudes.scale);
}

PoseAllowance Tolerance::computePoseAllowance(const Pose& pose,
                                              const Magnitudes& magnitudes) const {
  PoseAllowance allowance{
      .position = computePositionAllowance(computeLength(getPoseColumn(pose, 3)), magnitudes)};
  if (!angle && radius == 0) {
    allowance.axes.fill(std::numeric_limits<double>::infinity());
    return allowance;
  }
  const double requested = angle ? 2 * std::sin(std::min(*angle, std::numbers::pi) / 2)
                                 : relative.value_or(defaultRelativeTolerance) / radius;
  const double rounding = (requested > 0 ? computeDoubleRounding(magnitudes.depth) : 0) +
                          computeFloatRounding(*this, magnitudes.depth) + errorBound;
  // A bound that is relative to the scale cannot hold for a row that is collapsed to a point.
  const double collapsedScale = 0.01 * errorBound;
  const double minAllowance = magnitudes.scale < collapsedScale ? collapsedScale : 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    allowance.axes[axis] = requested * computeLength(getPoseColumn(pose, axis)) +
                           rounding * magnitudes.scale + minAllowance;
  }
  return allowance;
}

double Tolerance::computeNumberAllowance(double magnitude) const {
  return std::max(1.0, magnitude) * (relative.value_or(defaultRelativeTolerance) + errorBound +
                                     computeFloatRounding(*this, 2));
}

Pose subtractPoses(const Pose& b, const Pose& a) {
  Pose change{};
  for (std::size_t i = 0; i < change.size(); ++i) change[i] = b[i] - a[i];
  return change;
}

// The displacement is convex in the point, so gradient ascent on the sphere converges to a local
// maximum. There are at most two, which the four initial directions cover.
double computeMaxDisplacement(const Pose& change, double radius) {
  constexpr int maxIterations = 24;
  const glm::dmat3 axes(toMatrix(change));
  const glm::dvec3 offset = getPoseColumn(change, 3);
  double maxLength = computeLength(offset);
  for (glm::dvec3 image : {offset, glm::dvec3(1, 0, 0), glm::dvec3(0, 1, 0), glm::dvec3(0, 0, 1)}) {
    if (glm::dot(image, offset) < 0) image = -image;
    double length = 0;
    for (int iteration = 0; iteration < maxIterations; ++iteration) {
      image = axes * (radius * normalizeOrZero(normalizeOrZero(image) * axes)) + offset;
      const double previousLength = std::exchange(length, computeLength(image));
      maxLength = std::max(maxLength, length);
      if (!(length > previousLength * (1 + 1e-9))) break;
    }
  }
  return maxLength;
}

std::optional<double> computeAngleBetween(const Pose& a, const Pose& b) {
  const std::optional<glm::dquat> from = decomposeAxes(glm::dmat3(toMatrix(a))).rotation;
  const std::optional<glm::dquat> to = decomposeAxes(glm::dmat3(toMatrix(b))).rotation;
  if (!from || !to) return std::nullopt;
  if (*from == *to) return 0;
  const glm::dquat rotation = glm::conjugate(*from) * *to;
  return 2 * std::atan2(computeLength({rotation.x, rotation.y, rotation.z}), std::abs(rotation.w));
}

bool arePosesDifferent(const Comparison& comparison, const Pose& a, const Pose& b) {
  const auto& [left, right] = comparison.axisConversion;
  Magnitudes magnitudes;
  magnitudes.include(a);
  return Tolerance::fromComparison(comparison)
             .computePoseAllowance(a, magnitudes)
             .computeExcess(a, toPose(left * toMatrix(b) * right)) > 1;
}

}  // namespace orrery
