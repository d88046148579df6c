// The properties that all nodes of NodeKind::timer have in common.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace orrery {

/// How a timer starts.
enum class TimerStart : std::uint8_t {
  fromFields,
  completed,  ///< It is inactive until an event starts it.
  played,     ///< It is enabled and starts in frame 0.
};

/// A timer's first activation, in seconds after frame 0. Pauses are not included.
struct TimerSchedule {
  bool isScheduled = false;  ///< False if the timer is disabled or completed.
  double begin = 0;
  double end = 0;  ///< Infinite if the timer loops without a stopTime.
};

/// A timer's initial field values.
struct TimerDescription {
  double cycle = 0;  ///< In seconds.
  // X3D times; 0 if the node type has no such field.
  double startTime = 0;
  double stopTime = 0;
  double pauseTime = 0;
  double resumeTime = 0;
  bool enabled = true;
  bool loop = false;
  /// The node type has no startTime, and starts in frame 0 at any epoch.
  bool startsInFirstFrame = false;

  [[nodiscard]] double getLatestTime() const {
    return std::max({startTime, stopTime, pauseTime, resumeTime});
  }
  /// The X3D time at which an activation from `startTime` ends; infinite if it does not.
  [[nodiscard]] double computeEndTime() const {
    const double end = loop ? HUGE_VAL : startTime + cycle;
    return stopTime > startTime ? std::min(end, stopTime) : end;
  }
  [[nodiscard]] TimerSchedule computeSchedule(double epoch, TimerStart start) const {
    const bool isPlayed = start == TimerStart::played;
    const bool isScheduled = isPlayed || (enabled && start != TimerStart::completed);
    if (isPlayed || startsInFirstFrame) return {isScheduled, 0, loop ? HUGE_VAL : cycle};
    return {isScheduled, startTime - epoch, computeEndTime() - epoch};
  }
};

}  // namespace orrery
