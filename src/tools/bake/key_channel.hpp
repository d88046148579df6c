// Keyframes of one animated property, and the interpolation that players apply to them.
#pragma once

#include <cstddef>
#include <glm/ext/quaternion_double.hpp>
#include <glm/ext/vector_double3.hpp>
#include <span>
#include <vector>

#include "orrery/timeline.hpp"

namespace orrery::bake {

/// The permitted error of a value `v` is `clamp(relative * |v|, minimum, maximum)`, but at least
/// `precision * |v|`, below which rounding dominates.
struct ChannelTolerance {
  double minimum = 0;
  double maximum = 0;
  double relative = 0;
  double precision = 0;
};

struct ChannelFormat {
  std::size_t width = 0;
  bool isRotation = false;  ///< A unit quaternion, x y z w, which is interpolated spherically.
  ChannelTolerance tolerance{};

  [[nodiscard]] double computeTolerance(std::span<const double> value) const;
  /// The angle between two rotations, or else the largest distance between triples of components.
  [[nodiscard]] double computeDistance(std::span<const double> a, std::span<const double> b) const;
  void interpolate(std::span<const double> from, std::span<const double> to, double weight,
                   std::span<double> result) const;
};

/// The keys `index` and `index + 1` are the two sides of a step. `time` is the time of the side
/// that is exact; the other side is offset from it by the sampler's time resolution.
struct Discontinuity {
  std::size_t index;
  double time;
};

struct KeyChannel {
  ChannelFormat format{};
  std::vector<double> times{};  ///< Strictly increasing. A constant channel has one key.
  std::vector<double> values{};
  std::vector<Discontinuity> discontinuities{};
  bool isExactAtFramesOnly = false;  ///< It varies, and was not sampled between frames.
  FrameRate rate{};                  ///< Of the frames that were sampled.

  [[nodiscard]] bool isConstant() const { return times.size() == 1; }
  [[nodiscard]] std::span<const double> getValue(std::size_t index) const {
    return std::span(values).subspan(index * format.width, format.width);
  }
  /// Whether the channel is constant, and within its tolerance of `value`.
  [[nodiscard]] bool isConstantAt(std::span<const double> value) const;
  /// Whether the value changes only at discontinuities.
  [[nodiscard]] bool isStepFunction() const;
  void addKey(double time, std::span<const double> value);
  /// Outside the range of `times`, the first or the last value applies.
  [[nodiscard]] std::vector<double> evaluate(double time) const;
  /// `next` is the number of keys at or before `time`.
  void evaluate(double time, std::size_t next, std::span<double> result) const;
};

/// The `key` field of an X3D interpolator whose timer runs from `origin` for `duration` seconds.
/// Each discontinuity becomes a repeated key.
[[nodiscard]] std::vector<double> computeFractions(const KeyChannel& channel, double origin,
                                                   double duration);

[[nodiscard]] inline glm::dvec3 loadVector(std::span<const double> v) { return {v[0], v[1], v[2]}; }
[[nodiscard]] inline glm::dquat loadQuaternion(std::span<const double> q) {
  return {q[3], q[0], q[1], q[2]};
}
inline void storeVector(const glm::dvec3& v, std::span<double> result) {
  for (int i = 0; i < 3; ++i) result[i] = v[i];
}
inline void storeQuaternion(const glm::dquat& q, std::span<double> result) {
  storeVector({q.x, q.y, q.z}, result);
  result[3] = q.w;
}

}  // namespace orrery::bake
