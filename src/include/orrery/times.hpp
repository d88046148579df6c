// Calendar dates and durations, parsed into seconds.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "orrery/timeline.hpp"

namespace orrery {

/// The X3D time of a date: seconds after 2000-01-01T12:00Z, without leap seconds. Accepts ISO 8601
/// with an optional time and UTC offset ("2003-08-27T07:00-05"), and "2000 JAN 01 12:00:00".
[[nodiscard]] std::optional<double> parseDate(std::string_view text);

/// The inverse of `parseDate`, rounded to a second: "2003-08-27T12:00:00Z".
[[nodiscard]] std::string formatDate(double x3dTime);

/// Seconds, from a finite number with an optional unit: ms, s, min, h or d.
[[nodiscard]] std::optional<double> parseDuration(std::string_view text);

/// A time as a user writes it: a duration after frame 0, or a date.
struct TimeValue {
  double seconds = 0;  ///< For a date, its X3D time.
  bool isDate = false;

  [[nodiscard]] double getSecondsSince(double epoch) const {
    return isDate ? seconds - epoch : seconds;
  }
};

[[nodiscard]] std::optional<TimeValue> parseTime(std::string_view text);

/// The default epoch for a run that names `times`: 0, or the earliest date if that is before
/// 2000-01-01T12:00Z. Returns nothing if none of them is a date.
[[nodiscard]] std::optional<double> chooseEpoch(std::span<const TimeValue> times);

/// The rate with `step` seconds between frames. A decimal step gives decimal frame times: frame 3
/// of the step 0.1 is at 0.3.
[[nodiscard]] FrameRate makeFrameRate(double step);

}  // namespace orrery
