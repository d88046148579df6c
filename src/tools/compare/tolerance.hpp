// How far two values may differ, and how far they do.
#pragma once

#include "tools/compare/outline.hpp"

namespace orrery {

/// The sizes that determine the rounding error of a pose.
struct Magnitudes {
  double position = 0;  ///< Of the row and its ancestors.
  double scale = 0;
  std::uint32_t depth = 0;

  void include(const Pose& pose);
};

struct PoseAllowance {
  double position = 0;
  std::array<double, 3> axes{};

  /// The largest ratio of a difference to what is allowed. Above 1, the poses differ. `slack` is
  /// empty, or has an amount for each number that does not count as a difference.
  [[nodiscard]] double computeExcess(const Pose& a, const Pose& b, Numbers slack = {}) const;
};

/// The tolerance options, and the precision that the two sides state.
struct Tolerance {
  std::optional<double> relative{};
  double radius = 1;
  std::optional<double> position{};
  std::optional<double> angle{};
  double errorBound = 0;
  bool isFloat32 = false;

  [[nodiscard]] static Tolerance fromComparison(const Comparison& comparison);

  [[nodiscard]] bool isExplicit() const { return relative || position || angle; }
  [[nodiscard]] bool hasStatedPrecision() const { return isFloat32 || errorBound > 0; }
  /// `magnitudes` must include `pose`.
  [[nodiscard]] PoseAllowance computePoseAllowance(const Pose& pose,
                                                   const Magnitudes& magnitudes) const;
  /// For a point at `distance` from the world origin, on an object of size `magnitudes.scale`.
  [[nodiscard]] double computePositionAllowance(double distance,
                                                const Magnitudes& magnitudes) const;
  [[nodiscard]] double computeNumberAllowance(double magnitude) const;
};

/// `difference / allowance`, and 0 if both are 0.
[[nodiscard]] inline double computeRatio(double difference, double allowance) {
  return difference == 0 ? 0 : difference / allowance;
}

[[nodiscard]] inline glm::dvec3 getPoseColumn(const Pose& pose, std::size_t column) {
  return {pose[column], pose[4 + column], pose[8 + column]};
}

[[nodiscard]] Pose subtractPoses(const Pose& b, const Pose& a);
/// The largest displacement that `change` gives a point within `radius` of the origin.
[[nodiscard]] double computeMaxDisplacement(const Pose& change, double radius);
/// The angle of the rotation from `a` to `b`; nothing if either is singular.
[[nodiscard]] std::optional<double> computeAngleBetween(const Pose& a, const Pose& b);

}  // namespace orrery
