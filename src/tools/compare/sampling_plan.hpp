// Chooses the times at which a scenario is compared.
#pragma once

#include <span>

#include "orrery/timeline.hpp"

namespace orrery {

/// In seconds; about 30,000 years.
inline constexpr double maxComparedTime = 1e12;

struct TimeInterval {
  double begin = 0;
  double end = 0;
};

/// What the compared times must include, in seconds after frame 0.
struct Coverage {
  double endTime = 0;
  /// If positive, a side does not describe later motion.
  double timeLimit = 0;
  bool allowsExtraTimes = true;              ///< False if a side describes only the frames.
  std::vector<TimeInterval> keyIntervals{};  ///< Each needs a sample in its interior.
  std::vector<double> jumpTimes{};           ///< Each needs a sample just before and just after.

  void merge(const Coverage& other);
};

/// The times of one simulation: a range of frames, and further times on or between frames.
struct ComparisonPass {
  FrameRate rate{};
  std::int64_t firstFrame = 0;
  std::int64_t frameCount = 0;
  std::vector<double> extraTimes{};  ///< Ascending, and not among those frames.
  /// Whether it samples the times beyond `Frames::maxDefaultDuration`, with a coarse `rate`.
  bool isSparse = false;

  [[nodiscard]] std::size_t getSampleCount() const { return frameCount + extraTimes.size(); }
  /// These require at least one sample.
  [[nodiscard]] Moment getFirstMoment() const;
  [[nodiscard]] Moment getLastMoment() const;
};

/// Enumerates the moments of a pass in ascending order.
class MomentCursor {
 public:
  explicit MomentCursor(const ComparisonPass& pass) : pass_(&pass) {}

  /// Up to `maxCount` moments, which are valid until the next call. Empty at the end.
  [[nodiscard]] std::span<const Moment> next(std::size_t maxCount);

 private:
  const ComparisonPass* pass_;
  std::int64_t frameIndex_ = 0;
  std::size_t extraIndex_ = 0;
  std::vector<Moment> moments_;
};

/// Whether `frames` leaves the end to the scene, the golden or the dump.
[[nodiscard]] inline bool isOpenEnded(const Frames& frames) {
  return !frames.count && !frames.duration && frames.at.empty();
}

/// The times that `frames` requests or, if it is open-ended, that `coverage` needs. There is a
/// second, sparse pass if those exceed `Frames::maxDefaultDuration`. Throws if there is no time.
[[nodiscard]] std::vector<ComparisonPass> planPasses(const Coverage& coverage, const Frames& frames,
                                                     FrameRate rate);

}  // namespace orrery
