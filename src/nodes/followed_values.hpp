// The value types of chasers and dampers. Each defines:
//
//   State                                    the representation used for arithmetic
//   fromValue(value), toEventValue(state)    conversions from and to a field
//   fromSample(sample)                       conversion from a Curve, except for lists
//   interpolate(from, to, weight)
//   addStep(value, from, to, weight)         `value`, displaced as `interpolate` displaces `from`
//   isFarther(a, b, distance)                whether they are more than `distance` apart
#pragma once

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "math/interpolation.hpp"
#include "math/rotation.hpp"
#include "runtime/events/behaviour.hpp"

namespace orrery {

template <std::size_t width>
struct FollowedVector {
  using State = glm::dvec3;

  static State fromValue(const Value& value) { return value.vec3(); }
  static State fromSample(const Curve::Sample& sample) { return {sample[0], sample[1], sample[2]}; }
  static EventValue toEventValue(const State& state) {
    if constexpr (width == 3) return {Value(state)};
    return {Value({state.x, width == 2 ? state.y : 0, 0, 0}, width)};
  }
  static State interpolate(const State& from, const State& to, double weight) {
    return from + weight * (to - from);
  }
  static bool isFarther(const State& a, const State& b, double distance) {
    return glm::dot(a - b, a - b) > distance * distance;
  }
};

struct FollowedColor : FollowedVector<3> {
  static State interpolate(const State& from, const State& to, double weight) {
    return interpolateColors(from, to, weight);
  }
  static State addStep(const State& value, const State& from, const State& to, double weight) {
    return glm::clamp(value + (interpolate(from, to, weight) - from), 0.0, 1.0);
  }
};

struct FollowedRotation {
  using State = glm::dquat;

  static State fromValue(const Value& value) { return value.rotation(); }
  /// Converts through axis and angle, as an event at `set_destination` does.
  static State fromSample(const Curve::Sample& xyzw) {
    return fromValue(Value(State(xyzw[3], xyzw[0], xyzw[1], xyzw[2])));
  }
  static EventValue toEventValue(const State& state) { return EventValue::fromQuaternion(state); }
  static State interpolate(const State& from, const State& to, double weight) {
    return glm::normalize(slerp(from, to, weight));
  }
  static State addStep(const State& value, const State& from, const State& to, double weight) {
    return interpolate(from, to, weight) * glm::conjugate(from) * value;
  }
  /// `angle` is in radians.
  static bool isFarther(const State& a, const State& b, double angle) {
    const State difference = b * glm::conjugate(a);
    return 2 * std::atan2(std::hypot(difference.x, difference.y, difference.z),
                          std::abs(difference.w)) >
           angle;
  }
};

/// A list takes the length of its destination, and new elements start at their destination.
template <std::size_t width>
struct FollowedList {
  using State = std::vector<double>;

  static State fromValue(const Value& value) {
    return {value.numbers().begin(), value.numbers().end()};
  }
  static EventValue toEventValue(const State& state) { return {Value(std::span(state))}; }
  static State interpolate(const State& from, const State& to, double weight) {
    return addStep(from, from, to, weight);
  }
  static State addStep(const State& value, const State& from, const State& to, double weight) {
    State result = to;
    for (std::size_t i = 0; i < std::min({value.size(), from.size(), to.size()}); ++i) {
      result[i] = value[i] + weight * (to[i] - from[i]);
    }
    return result;
  }
  /// True if any pair of corresponding elements is.
  static bool isFarther(const State& a, const State& b, double distance) {
    if (a.size() != b.size()) return true;
    for (std::size_t element = 0; element < a.size(); element += width) {
      double squared = 0;
      for (std::size_t i = element; i < element + width; ++i) {
        squared += (a[i] - b[i]) * (a[i] - b[i]);
      }
      if (squared > distance * distance) return true;
    }
    return false;
  }
};

}  // namespace orrery
