// Frames and their times.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace orrery {

/// A time in seconds after frame 0, and the frame at or before it.
struct Moment {
  std::int64_t frame = 0;
  double time = 0;

  bool operator==(const Moment&) const = default;
};

/// `frames` frames in `seconds` seconds. Times are computed from the index, never accumulated.
struct FrameRate {
  double frames = 60;
  double seconds = 1;

  /// "60", "29.97" or "30000/1001". Throws on anything else, or outside the limits.
  [[nodiscard]] static FrameRate parse(std::string_view text);

  [[nodiscard]] Moment frame(std::int64_t index) const {
    return {index, static_cast<double>(index) * seconds / frames};
  }
  /// `time` itself, or the frame whose time equals it up to rounding. Throws if it is out of range.
  [[nodiscard]] Moment at(double time) const;
  /// The first frame at or after `time`.
  [[nodiscard]] std::int64_t frameFrom(double time) const;
};

/// A selection of frames. Without `count`, `duration` or `at`: the scene's natural duration.
struct Frames {
  /// The limit of the default duration, in seconds.
  static constexpr double maxDefaultDuration = 600;

  double start = 0;                     ///< Omit the frames before this time.
  std::optional<std::int64_t> count{};  ///< Frames 0 to count - 1.
  std::optional<double> duration{};     ///< All frames up to and including this time.
  std::vector<double> at{};             ///< Only these times.
};

/// An ascending list of moments. A range of frames is stored implicitly.
class Timeline {
 public:
  Timeline(FrameRate rate, std::int64_t firstFrame, std::size_t count)
      : rate_(rate), first_(firstFrame), count_(count) {}
  explicit Timeline(std::vector<Moment> moments)
      : count_(moments.size()), listed_(std::move(moments)) {}

  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] Moment operator[](std::size_t index) const {
    return listed_.empty() ? rate_.frame(first_ + static_cast<std::int64_t>(index))
                           : listed_[index];
  }

 private:
  FrameRate rate_;
  std::int64_t first_ = 0;
  std::size_t count_;
  std::vector<Moment> listed_;
};

}  // namespace orrery
