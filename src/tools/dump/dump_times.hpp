// Infers the frame rate and the timeline of a dump from its moments.
#pragma once

#include <span>

#include "orrery/timeline.hpp"
#include "tools/dump/precision.hpp"

namespace orrery {

/// The frame rate of a text dump, from which rounded times are also restored.
class FrameRateEstimator {
 public:
  FrameRateEstimator() = default;
  /// `first` are the dump's first moments, and `times` is their precision if they are rounded.
  FrameRateEstimator(std::span<const Moment> first, const Precision& times);

  [[nodiscard]] FrameRate getRate() const { return rate_; }
  /// The exact time of the moment's frame, if the moment's time is that time rounded.
  [[nodiscard]] Moment restoreMoment(Moment moment, const Precision& times) const;

 private:
  FrameRate rate_;
  bool isFrameRange_ = false;
};

/// Collects ascending moments; a range of frames takes no memory.
class TimelineBuilder {
 public:
  explicit TimelineBuilder(FrameRate rate) : rate_(rate) {}

  void add(Moment moment);
  [[nodiscard]] Timeline finish() &&;

 private:
  FrameRate rate_;
  std::int64_t first_ = 0;
  std::int64_t count_ = 0;
  std::vector<Moment> listed_;
};

}  // namespace orrery
