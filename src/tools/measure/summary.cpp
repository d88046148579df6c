// The minimum, maximum and mean of measures.
#include <algorithm>
#include <cmath>

#include "tools/measure/measure_evaluator.hpp"

namespace orrery {
namespace {

/// A sample that is not below its neighbours, which bracket a local maximum.
struct Peak {
  double value;
  double time;
  double start;
  double end;
};

/// Finds the maximum of `sign` times a measure.
class MaximumSearch {
 public:
  explicit MaximumSearch(double sign) : sign_(sign) {}

  void addSample(double time, double measureValue) {
    const double value = sign_ * measureValue;
    if (!previous_) {
      previous_ = {value, time, time, time};
      // So that a measure that is constant up to rounding reports its first time.
      addPeak(*previous_);
      return;
    }
    previous_->end = time;
    if (isRising_ && value <= previous_->value) addPeak(*previous_);
    isRising_ = value > previous_->value;
    previous_ = {value, time, previous_->time, time};
  }

  void finish() {
    if (isRising_) addPeak(*previous_);
  }

  /// Narrows the bracket of each peak, by a factor of 4 in each iteration. `evaluator` has
  /// only this measure.
  void refine(MeasureEvaluator& evaluator) {
    constexpr int iterationCount = 20;
    constexpr int intervalCount = 8;
    const FrameRate rate = evaluator.getSimulation().options().fps;
    for (Peak& peak : peaks_) {
      for (int iteration = 0; iteration < iterationCount && peak.start < peak.end; ++iteration) {
        std::vector<Moment> moments;
        for (int i = 0; i <= intervalCount; ++i) {
          const Moment moment =
              rate.at(std::lerp(peak.start, peak.end, static_cast<double>(i) / intervalCount));
          if (moments.empty() || moment.time > moments.back().time) moments.push_back(moment);
        }
        evaluator.forEachBatch(Timeline(std::move(moments)), [&](std::span<const Moment> batch) {
          const std::vector<MeasureSample> samples = evaluator.evaluate(0);
          for (std::size_t i = 0; i < batch.size(); ++i) {
            const double value = sign_ * samples[i].value;
            // Rounding error must not move an extremum off the frame that it is on.
            if (value <= peak.value + 1e-14 * std::abs(peak.value)) continue;
            peak.value = value;
            peak.time = batch[i].time;
          }
        });
        const double spacing = (peak.end - peak.start) / intervalCount;
        peak.start = std::max(peak.start, peak.time - spacing);
        peak.end = std::min(peak.end, peak.time + spacing);
      }
    }
  }

  /// The extreme value, and the earliest time at which it occurs up to rounding.
  [[nodiscard]] std::pair<double, double> getResult() const {
    const double maximum = std::ranges::max(peaks_, {}, &Peak::value).value;
    const auto earliest = std::ranges::find_if(peaks_, [&](const Peak& peak) {
      return peak.value >= maximum - 1e-12 * std::abs(maximum);
    });
    return {sign_ * maximum, earliest->time};
  }

 private:
  /// Keeps the earliest peaks and the highest ones, in time order.
  void addPeak(const Peak& peak) {
    constexpr std::ptrdiff_t earliestCount = 4;
    constexpr std::size_t maxPeakCount = 16;
    peaks_.push_back(peak);
    if (peaks_.size() <= maxPeakCount) return;
    peaks_.erase(
        std::ranges::min_element(peaks_.begin() + earliestCount, peaks_.end(), {}, &Peak::value));
  }

  double sign_;
  std::optional<Peak> previous_;
  bool isRising_ = true;
  std::vector<Peak> peaks_;
};

}  // namespace

std::vector<MeasureSummary> summarizeMeasures(const Scene& scene,
                                              std::span<const std::string> measures,
                                              const Options& options, const Frames& frames) {
  struct Statistics {
    MaximumSearch minimum{-1};
    MaximumSearch maximum{1};
    long double sum = 0;
  };
  MeasureEvaluator evaluator(scene, options, measures);
  const Timeline timeline = evaluator.buildTimeline(frames);
  std::vector<Statistics> statistics(measures.size());
  evaluator.forEachBatch(timeline, [&](std::span<const Moment> moments) {
    for (std::size_t index = 0; index < measures.size(); ++index) {
      const std::vector<MeasureSample> samples = evaluator.evaluate(index);
      for (std::size_t i = 0; i < moments.size(); ++i) {
        statistics[index].minimum.addSample(moments[i].time, samples[i].value);
        statistics[index].maximum.addSample(moments[i].time, samples[i].value);
        statistics[index].sum += samples[i].value;
      }
    }
  });

  std::vector<MeasureSummary> summaries;
  for (std::size_t index = 0; index < measures.size(); ++index) {
    auto& [minimum, maximum, sum] = statistics[index];
    minimum.finish();
    maximum.finish();
    if (frames.at.empty() && evaluator.isRefinable(index)) {
      // Refinement goes back in time, which must not replay the Scripts of other measures.
      Options quietOptions = options;
      quietOptions.onWarning = nullptr;
      MeasureEvaluator refiner(scene, quietOptions, measures.subspan(index, 1));
      minimum.refine(refiner);
      maximum.refine(refiner);
    }
    const auto [min, minTime] = minimum.getResult();
    const auto [max, maxTime] = maximum.getResult();
    const auto mean = static_cast<double>(sum / static_cast<long double>(timeline.size()));
    summaries.push_back(
        {evaluator.getNames()[index], min, minTime, max, maxTime, std::clamp(mean, min, max)});
  }
  return summaries;
}

}  // namespace orrery
