#include "tools/compare/sampling_plan.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "orrery/diagnostic.hpp"
#include "runtime/events/sorted_vector.hpp"
#include "runtime/simulation/timeline_building.hpp"
#include "tools/compare/hashing.hpp"

namespace orrery {
namespace {

constexpr int sparseSampleCount = 2000;
/// The cascade is stepped this often in a sparse pass. Closed-form motion does not depend on it.
constexpr double sparseFrameCount = 4000;
static_assert(2 * maxComparedTime / sparseFrameCount <= 1 / limits::minFps);
/// The time of a jump is compared to this many seconds.
constexpr double jumpResolution = 1e-4;

/// The fewest times that put one in each interval.
std::vector<double> stabIntervals(std::vector<TimeInterval> intervals) {
  std::ranges::sort(intervals, {}, &TimeInterval::end);
  std::vector<double> times;
  for (const TimeInterval& interval : intervals) {
    if (times.empty() || times.back() < interval.begin) times.push_back(interval.end);
  }
  return times;
}

/// The interiors of those `intervals` that start from `begin` to `end`, and contain no frame.
std::vector<TimeInterval> findUnsampledIntervals(std::span<const TimeInterval> intervals,
                                                 double begin, double end, const FrameRate* rate) {
  std::vector<TimeInterval> unsampled;
  for (const TimeInterval& interval : intervals) {
    const double length = interval.end - interval.begin;
    // Shorter intervals are rounding errors, or the keys of a jump.
    if (!(length > std::max(1e-12 * interval.end, 1e-9))) continue;
    // Unequal margins keep the samples of a symmetrical motion distinct.
    const TimeInterval interior{interval.begin + 0.093 * length, interval.end - 0.137 * length};
    if (interior.end < begin || interior.end > end) continue;
    if (rate == nullptr || rate->frame(rate->frameFrom(interior.begin)).time > interior.end) {
      unsampled.push_back(interior);
    }
  }
  return unsampled;
}

std::vector<double> chooseExtraTimes(const Coverage& coverage, double begin, double end,
                                     const FrameRate* rate, std::size_t maxJumpCount) {
  std::vector<TimeInterval> intervals = coverage.keyIntervals;
  std::vector<double> jumps = coverage.jumpTimes;
  sortAndRemoveDuplicates(jumps);
  // Every sample poses all rows, so thousands of unrelated jumps would take quadratic time.
  jumps.resize(std::min(jumps.size(), maxJumpCount));
  for (const double time : jumps) {
    const double resolution = std::max(jumpResolution, 1e-9 * time);
    intervals.push_back({time - resolution, time});
    intervals.push_back({time, time + resolution});
  }
  return stabIntervals(findUnsampledIntervals(intervals, begin, end, rate));
}

ComparisonPass planSparsePass(const Coverage& coverage, double begin, double end) {
  ComparisonPass pass{
      .rate = {1, std::exp2(std::ceil(std::log2(end / sparseFrameCount)))},
      .extraTimes = chooseExtraTimes(coverage, begin, end, nullptr, sparseSampleCount),
      .isSparse = true};
  // Uneven steps, so that no cycle aliases with them.
  for (int i = 1; i <= sparseSampleCount; ++i) {
    const double jitter = i == sparseSampleCount ? 0 : hashToUnitInterval(i);
    pass.extraTimes.push_back(std::lerp(begin, end, (i - jitter) / sparseSampleCount));
  }
  sortAndRemoveDuplicates(pass.extraTimes);
  return pass;
}

ComparisonPass planRequestedPass(const Frames& frames, FrameRate rate) {
  ComparisonPass pass{.rate = rate};
  const Timeline timeline =
      frames.at.empty() ? buildRangeTimeline(rate, frames) : buildListedTimeline(rate, frames);
  if (timeline.size() == 0) throw Error("nothing-compared", "there is no frame to compare");
  if (frames.at.empty()) {
    pass.firstFrame = timeline[0].frame;
    pass.frameCount = static_cast<std::int64_t>(timeline.size());
  } else {
    for (std::size_t i = 0; i < timeline.size(); ++i) pass.extraTimes.push_back(timeline[i].time);
  }
  return pass;
}

}  // namespace

void Coverage::merge(const Coverage& other) {
  endTime = std::max(endTime, other.endTime);
  timeLimit = std::max(timeLimit, other.timeLimit);
  allowsExtraTimes = allowsExtraTimes && other.allowsExtraTimes;
  keyIntervals.insert(keyIntervals.end(), other.keyIntervals.begin(), other.keyIntervals.end());
  jumpTimes.insert(jumpTimes.end(), other.jumpTimes.begin(), other.jumpTimes.end());
}

Moment ComparisonPass::getFirstMoment() const { return MomentCursor(*this).next(1).front(); }

Moment ComparisonPass::getLastMoment() const {
  const Moment lastFrame = rate.frame(firstFrame + frameCount - 1);
  const bool isExtra =
      frameCount == 0 || (!extraTimes.empty() && extraTimes.back() > lastFrame.time);
  return isExtra ? rate.at(extraTimes.back()) : lastFrame;
}

std::span<const Moment> MomentCursor::next(std::size_t maxCount) {
  moments_.clear();
  while (moments_.size() < maxCount) {
    const bool hasFrame = frameIndex_ < pass_->frameCount;
    const bool hasExtra = extraIndex_ < pass_->extraTimes.size();
    if (!hasFrame && !hasExtra) break;
    const Moment frame = pass_->rate.frame(pass_->firstFrame + frameIndex_);
    if (hasExtra && (!hasFrame || pass_->extraTimes[extraIndex_] < frame.time)) {
      moments_.push_back(pass_->rate.at(pass_->extraTimes[extraIndex_++]));
    } else {
      moments_.push_back(frame);
      ++frameIndex_;
    }
  }
  return moments_;
}

std::vector<ComparisonPass> planPasses(const Coverage& coverage, const Frames& frames,
                                       FrameRate rate) {
  checkFrameRate(rate);
  if (!isOpenEnded(frames)) return {planRequestedPass(frames, rate)};
  const bool isLimited = coverage.timeLimit > 0;
  double end = std::min(isLimited ? coverage.timeLimit : coverage.endTime, maxComparedTime);
  if (!isLimited && frames.start > end) end += frames.start;
  const double denseEnd =
      std::max(frames.start, std::min(end, frames.start + Frames::maxDefaultDuration));
  // A limit in single precision may be slightly before the frame that it stands for.
  const std::int64_t lastFrame =
      isLimited ? rate.at(denseEnd * (1 + 1e-7)).frame : rate.frameFrom(denseEnd);
  std::vector passes{planRequestedPass({.start = frames.start, .count = lastFrame + 1}, rate)};
  if (!coverage.allowsExtraTimes) return passes;
  const auto maxJumpCount = static_cast<std::size_t>(sparseSampleCount + passes[0].frameCount);
  passes[0].extraTimes =
      chooseExtraTimes(coverage, frames.start,
                       isLimited ? denseEnd : rate.frame(lastFrame + 1).time, &rate, maxJumpCount);
  if (end > denseEnd) passes.push_back(planSparsePass(coverage, denseEnd, end));
  return passes;
}

}  // namespace orrery
