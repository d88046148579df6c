#include "tools/measure/path_length.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "math/vector.hpp"
#include "tools/measure/finite_differences.hpp"

namespace orrery {
namespace {

constexpr double intervalsPerCycle = 64;
constexpr double maxIntervalCount = 1e8;
constexpr std::size_t intervalsPerBatch = 4096;
/// Bisections of an interval that contains a corner.
constexpr int maxBisectionDepth = 24;

}  // namespace

std::vector<double> PathIntegrator::integrate(std::span<const Moment> moments) {
  const FrameRate rate = sampler_.getSimulation().options().fps;
  const bool usesFrames = sources_.isFrameStepped || sources_.cycles.empty();
  std::vector<double> lengths(moments.size());
  std::vector<Interval> intervals;
  const auto flushIntervals = [&] {
    usesFrames ? addChords(intervals, lengths) : addArcs(intervals, lengths);
    intervals.clear();
  };

  for (std::size_t index = 0; index < moments.size(); ++index) {
    const Moment moment = moments[index];
    const double duration = moment.time - previous_.time;
    const double count = usesFrames
                             ? static_cast<double>(moment.frame - previous_.frame)
                             : std::ceil(duration * intervalsPerCycle / sources_.cycles.front());
    if (count > maxIntervalCount) {
      throw UndefinedMeasure(
          fmt::format("integration to t = {} requires {:g} intervals; the limit is {:g}",
                      moment.time, count, maxIntervalCount));
    }
    const auto getTime = [&](std::int64_t i) {
      return usesFrames ? rate.frame(previous_.frame + i).time
                        : std::lerp(previous_.time, moment.time, static_cast<double>(i) / count);
    };
    for (std::int64_t i = 0; i < static_cast<std::int64_t>(count); ++i) {
      intervals.push_back({getTime(i), getTime(i + 1), index});
      if (intervals.size() == intervalsPerBatch) flushIntervals();
    }
    previous_ = moment;
  }
  flushIntervals();
  for (double& length : lengths) length = length_ += length;
  return lengths;
}

void PathIntegrator::addChords(std::span<const Interval> intervals, std::span<double> lengths) {
  std::vector<double> times;
  for (const Interval& interval : intervals)
    times.insert(times.end(), {interval.start, interval.end});
  const std::vector<glm::dmat4> poses = sampler_.samplePoses(times);
  for (std::size_t i = 0; i < intervals.size(); ++i) {
    lengths[intervals[i].momentIndex] += computeLength(poses[2 * i + 1][3] - poses[2 * i][3]);
  }
}

void PathIntegrator::addArcs(std::vector<Interval> intervals, std::span<double> lengths) {
  for (int depth = 0; !intervals.empty(); ++depth) {
    std::vector<double> times;
    for (const Interval& interval : intervals) {
      for (int i = 0; i <= 4; ++i)
        times.push_back(std::lerp(interval.start, interval.end, i / 4.0));
    }
    const std::vector<glm::dmat4> poses = sampler_.samplePoses(times);
    std::vector<Interval> halves;
    for (std::size_t index = 0; index < intervals.size(); ++index) {
      const auto [start, end, momentIndex] = intervals[index];
      std::array<glm::dvec3, 5> points{};
      for (std::size_t i = 0; i < points.size(); ++i) points[i] = poses[5 * index + i][3];
      const auto sumChords = [&](std::size_t stride) {
        double sum = 0;
        for (std::size_t i = 0; i < 4; i += stride)
          sum += computeLength(points[i + stride] - points[i]);
        return sum;
      };
      std::array<double, 5> magnitudes{};
      std::ranges::transform(computeForwardDifferences(points), magnitudes.begin(), computeLength);
      const double noise = 64 * std::numeric_limits<double>::epsilon() *
                           (magnitudes[0] + magnitudes[1] * 4 * end / (end - start));
      const double fine = sumChords(1);
      const double coarse = sumChords(2);
      // The second condition detects a smooth reversal, at which chords are too short.
      if (isSmooth(magnitudes, 1e-3, noise) && fine - sumChords(4) <= 1e-3 * fine + noise) {
        lengths[momentIndex] += fine + (fine - coarse) / 3;  // Richardson extrapolation.
      } else if (depth == maxBisectionDepth || !std::isfinite(noise)) {
        lengths[momentIndex] += fine;
      } else {
        const double middle = std::midpoint(start, end);
        halves.insert(halves.end(), {{start, middle, momentIndex}, {middle, end, momentIndex}});
      }
    }
    intervals = std::move(halves);
  }
}

}  // namespace orrery
