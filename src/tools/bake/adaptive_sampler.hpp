// Samples a function of time until interpolation reproduces it, and reduces the samples to keys.
//
// The caller evaluates the function in rounds of ascending times, so that one simulation can serve
// many samplers. Each round bisects the intervals that failed the error test in the one before.
#pragma once

#include <cstdint>
#include <functional>

#include "orrery/timeline.hpp"
#include "tools/bake/key_channel.hpp"

namespace orrery::bake {

class AdaptiveSampler {
 public:
  /// Writes the values of all channels, concatenated, to `result`. `previous` is the nearest
  /// earlier sample, or empty.
  using Evaluator = std::function<void(std::span<const double> previous, std::span<double> result)>;

  /// `initialTimes` is ascending, and includes both ends of the range. No feature of the function
  /// may be narrower than a quarter of the interval that contains it. A change within
  /// `resolution` seconds is a discontinuity. With `samplesFramesOnly`, the function is taken to be
  /// linear between frames.
  AdaptiveSampler(std::vector<ChannelFormat> formats, std::span<const double> initialTimes,
                  FrameRate rate, double resolution, bool samplesFramesOnly = false);

  /// Starts the next round, and returns its times: none if sampling is complete.
  [[nodiscard]] std::vector<double> beginRound();
  /// Call once for each time of the round, in order.
  void addSample(const Evaluator& evaluate);

  [[nodiscard]] std::size_t getByteCount() const;
  /// One channel for each format, within its tolerance of the function at all times, under both
  /// spherical and normalised linear interpolation.
  [[nodiscard]] std::vector<KeyChannel> buildChannels() const;

 private:
  struct Probe {
    /// `initial` has no interval. `edge` is adjacent to an end of its interval, and tests nothing.
    enum class Kind : std::uint8_t { initial, test, edge };

    double time;
    Kind kind = Kind::initial;
    float parentError = 0;  ///< The error of the interval that was split to form this one.
    std::uint32_t left = 0, right = 0;
  };

  [[nodiscard]] std::span<const double> getSample(std::size_t index) const {
    return std::span(values_).subspan(index * width_, width_);
  }
  std::uint32_t storeSample(const Probe& probe);
  /// Of `current_` against the interpolation, as a multiple of the largest acceptable error.
  [[nodiscard]] double measureError(const Probe& probe);
  void addTest(std::uint32_t left, std::uint32_t right, double parentError);
  [[nodiscard]] KeyChannel buildChannel(const ChannelFormat& format, std::size_t offset,
                                        std::span<const std::uint32_t> order) const;

  std::vector<ChannelFormat> formats_;
  std::size_t width_ = 0;
  FrameRate rate_;
  double resolution_;
  bool samplesFramesOnly_;

  // Samples, in the order of evaluation.
  std::vector<double> times_;
  std::vector<double> values_;
  std::vector<bool> isExact_;  ///< At an initial time or a frame, where steps usually occur.

  std::vector<Probe> probes_, nextProbes_;
  std::size_t probeIndex_ = 0;
  std::vector<double> current_, interpolated_;
};

}  // namespace orrery::bake
