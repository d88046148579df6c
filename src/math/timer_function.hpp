// A timer's fraction as a function of time.
#pragma once

#include <limits>

namespace orrery {

/// The closed form of a timer's fraction, valid until the timer publishes another.
struct TimerFunction {
  /// If `period` is positive, the start time of any one cycle. If it is 0, the constant fraction,
  /// which is NaN until the timer has sent one.
  double origin = std::numeric_limits<double>::quiet_NaN();
  double period = 0;
  /// The magnitude of the times that `origin` was derived from, which bounds its rounding error.
  double magnitude = 0;

  [[nodiscard]] static TimerFunction holding(double fraction) { return {fraction, 0, 0}; }
  [[nodiscard]] bool isRunning() const { return period > 0; }
  bool operator==(const TimerFunction&) const = default;
  /// 0 at the origin, and 1 at the end of each cycle. Bit-identical to the pose kernel's result.
  [[nodiscard]] double computeFraction(double time) const;
};

/// Two times are equal up to rounding if their relative difference is below this.
inline constexpr double timeRounding = 2 * std::numeric_limits<double>::epsilon();

/// A fraction within this distance of a key counts as on the key. It covers the rounding error of
/// the first thousand cycles; later fractions are corrected by `TimerFunction::computeFraction`.
inline constexpr double keyTolerance = 1e-12;

}  // namespace orrery
