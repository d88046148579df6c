// Checks bounds on measures.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/limits.hpp"
#include "tools/measure/measure_evaluator.hpp"

namespace orrery {
namespace {

/// The frames from `firstFrame` to `lastFrame`, and the `listed` moments.
struct TimeSelection {
  std::int64_t firstFrame = 0;
  std::int64_t lastFrame = -1;
  std::vector<Moment> listed{};  ///< Ascending.

  [[nodiscard]] bool contains(Moment moment, FrameRate rate) const {
    return (moment.frame >= firstFrame && moment.frame <= lastFrame &&
            moment == rate.frame(moment.frame)) ||
           std::ranges::binary_search(listed, moment.time, {}, &Moment::time);
  }
};

void sortMoments(std::vector<Moment>& moments) {
  std::ranges::sort(moments, {}, &Moment::time);
  moments.erase(std::ranges::unique(moments).begin(), moments.end());
}

/// Frames that span the rest of the scene's cycle, if the default run ends before it does.
std::vector<Moment> listLaterMoments(const Timeline& run, const Frames& frames,
                                     const Simulation& simulation) {
  constexpr int sampleCount = 10'000;
  const FrameRate rate = simulation.options().fps;
  const double begin = run[run.size() - 1].time;
  const double end =
      std::min(run[0].time + simulation.naturalDuration(), rate.frame(limits::maxFrame).time);
  const bool isDefaultRun = frames.at.empty() && !frames.count && !frames.duration;
  std::vector<Moment> moments;
  // A scene with state would have to be stepped through every frame.
  if (!isDefaultRun || simulation.hasState() ||
      simulation.naturalDuration() <= Frames::maxDefaultDuration)
    return moments;
  for (int i = 1; i <= sampleCount && begin < end; ++i) {
    moments.push_back(rate.frame(rate.at(std::lerp(begin, end, 1.0 * i / sampleCount)).frame));
  }
  return moments;
}

/// `from` and `to` may be outside the run, which must not leave their times unchecked.
TimeSelection selectTimes(const Assertion& assertion, const Timeline& run, bool isRunListed,
                          std::span<const Moment> laterMoments, const Simulation& simulation) {
  const FrameRate rate = simulation.options().fps;
  TimeSelection selection;
  for (const double time : assertion.at) selection.listed.push_back(rate.at(time));
  if (assertion.at.empty()) {
    const double runEnd = run[run.size() - 1].time;
    const double from =
        assertion.from.value_or(std::min(run[0].time, assertion.to.value_or(HUGE_VAL)));
    const double to = assertion.to.value_or(from > runEnd ? from + runEnd - run[0].time : runEnd);
    selection.listed = {rate.at(from), rate.at(to)};
    for (std::size_t i = 0; isRunListed && i < run.size(); ++i) {
      if (run[i].time >= from && run[i].time <= to) selection.listed.push_back(run[i]);
    }
    for (const Moment moment : laterMoments) {
      if (!assertion.to && moment.time >= from) selection.listed.push_back(moment);
    }
    if (!isRunListed) {
      selection.firstFrame = rate.frameFrom(from);
      selection.lastFrame =
          selection.firstFrame - 1 +
          static_cast<std::int64_t>(simulation.timeline({.start = from, .duration = to}).size());
    }
  }
  sortMoments(selection.listed);
  return selection;
}

/// Calls `consume` with the union of `selections`, in ascending parts of bounded size.
void forEachTimeline(std::span<const TimeSelection> selections, FrameRate rate,
                     const std::function<void(const Timeline&)>& consume) {
  constexpr std::size_t maxPartSize = 1U << 16U;
  std::vector<Moment> listed;
  std::vector<std::pair<std::int64_t, std::int64_t>> ranges;
  for (const TimeSelection& selection : selections) {
    listed.append_range(selection.listed);
    ranges.emplace_back(selection.firstFrame, selection.lastFrame);
  }
  sortMoments(listed);
  std::ranges::sort(ranges);

  std::vector<Moment> part;
  auto nextListed = listed.begin();
  std::int64_t frame = 0;
  for (const auto& [firstFrame, lastFrame] : ranges) {
    for (frame = std::max(frame, firstFrame); frame <= lastFrame; ++frame) {
      const Moment moment = rate.frame(frame);
      for (; nextListed != listed.end() && nextListed->time <= moment.time; ++nextListed) {
        if (*nextListed != moment) part.push_back(*nextListed);
      }
      part.push_back(moment);
      if (part.size() >= maxPartSize) consume(Timeline(std::exchange(part, {})));
    }
  }
  part.insert(part.end(), nextListed, listed.end());
  consume(Timeline(std::move(part)));
}

std::string formatExpectation(const Assertion& assertion) {
  std::string text;
  const auto append = [&](std::string_view relation, std::optional<double> bound) {
    if (bound) text += fmt::format("{}{}{}", text.empty() ? "" : " and ", relation, *bound);
  };
  append("", assertion.equals);
  append("at least ", assertion.min);
  append("at most ", assertion.max);
  return assertion.tolerance ? fmt::format("{} (tolerance {})", text, *assertion.tolerance) : text;
}

class AssertionCheck {
 public:
  explicit AssertionCheck(const Assertion& assertion) : assertion_(&assertion) {
    const auto getSlack = [&](double bound) {
      return assertion.tolerance.value_or(1e-12 * (bound == 0 ? 1 : std::abs(bound)));
    };
    if (assertion.min) lower_ = *assertion.min - getSlack(*assertion.min);
    if (assertion.max) upper_ = *assertion.max + getSlack(*assertion.max);
    if (const auto equals = assertion.equals) {
      const double tolerance =
          assertion.tolerance.value_or(1e-9 * std::max(1.0, std::abs(*equals)));
      lower_ = std::max(lower_, *equals - tolerance);
      upper_ = std::min(upper_, *equals + tolerance);
    }
  }

  void addSample(double time, const MeasureSample& sample) {
    // At a corner, the value on either side may satisfy the assertion.
    const double other = sample.cornerValue.value_or(sample.value);
    const double value = computeExcess(other) < computeExcess(sample.value) ? other : sample.value;
    const double change = computeExcess(value) - computeExcess(value_);
    if (!std::isnan(value_) && (assertion_->ever ? change >= 0 : change <= 0)) return;
    value_ = value;
    time_ = time;
  }

  void fail(const Error& error) {
    const Diagnostic& diagnostic = error.diagnostics().front();
    error_ = diagnostic.code == "undefined-measure"
                 ? diagnostic.message
                 : fmt::format("{}: {}", assertion_->measure, diagnostic.message);
    if (!diagnostic.help.empty()) error_ += "; " + diagnostic.help;
  }
  [[nodiscard]] bool hasError() const { return !error_.empty(); }

  [[nodiscard]] AssertionResult getResult() const {
    if (hasError()) return {false, NAN, 0, error_};
    return {computeExcess(value_) <= 0, value_, time_,
            fmt::format("{} {} {} at t = {}; expected {}{}", assertion_->measure,
                        assertion_->ever ? "is at best" : "is", value_, time_,
                        formatExpectation(*assertion_), assertion_->ever ? " at some time" : "")};
  }

 private:
  /// The distance outside the bounds; negative inside them.
  [[nodiscard]] double computeExcess(double value) const {
    return std::max(lower_ - value, value - upper_);
  }

  const Assertion* assertion_;
  double lower_ = -HUGE_VAL;
  double upper_ = HUGE_VAL;
  double value_ = NAN;
  double time_ = 0;
  std::string error_;
};

}  // namespace

void validateAssertion(const Assertion& assertion) {
  checkMeasureSyntax(assertion.measure);
  const auto require = [&](bool condition, std::string_view problem) {
    if (condition) return;
    throw Error("bad-assertion", fmt::format("the assertion on {} {}", assertion.measure, problem));
  };
  const auto& [measure, equals, min, max, tolerance, from, to, at, ever] = assertion;
  require(equals || min || max, "has none of 'equals', 'min' and 'max'");
  for (const std::optional<double> number : {equals, min, max, tolerance, from, to}) {
    require(std::isfinite(number.value_or(0)), "has a number that is not finite");
  }
  require(tolerance.value_or(0) >= 0, "has a negative 'tolerance'");
  require(!min || !max || *min <= *max, "has a 'min' above its 'max'");
  require(!from || !to || *from <= *to, "has a 'from' after its 'to'");
  require(at.empty() || (!from && !to), "has 'at' together with 'from' or 'to'");
  require(from.value_or(0) >= 0 && to.value_or(0) >= 0 &&
              std::ranges::all_of(at, [](double time) { return time >= 0; }),
          "has a time before frame 0");
}

std::vector<AssertionResult> checkAssertions(const Scene& scene,
                                             std::span<const Assertion> assertions,
                                             const Options& options, const Frames& frames,
                                             const Aliases& aliases) {
  MeasureEvaluator evaluator(scene, options);
  std::vector<AssertionCheck> checks(assertions.begin(), assertions.end());
  std::vector<std::size_t> measureIndices(assertions.size());
  for (std::size_t i = 0; i < assertions.size(); ++i) {
    validateAssertion(assertions[i]);
    try {
      measureIndices[i] = evaluator.addMeasure(assertions[i].measure, aliases);
    } catch (const Error& error) {
      checks[i].fail(error);
    }
  }
  const Timeline run = evaluator.buildTimeline(frames);
  const std::vector<Moment> laterMoments = listLaterMoments(run, frames, evaluator.getSimulation());
  std::vector<TimeSelection> selections;
  for (const Assertion& assertion : assertions) {
    selections.push_back(
        selectTimes(assertion, run, !frames.at.empty(), laterMoments, evaluator.getSimulation()));
  }

  const auto checkBatch = [&](std::span<const Moment> moments) {
    for (std::size_t i = 0; i < assertions.size(); ++i) {
      if (checks[i].hasError()) continue;
      std::vector<std::size_t> selected;
      for (std::size_t index = 0; index < moments.size(); ++index) {
        if (selections[i].contains(moments[index], options.fps)) selected.push_back(index);
      }
      if (selected.empty()) continue;
      try {
        const std::vector<MeasureSample> samples = evaluator.evaluate(measureIndices[i], selected);
        for (std::size_t index = 0; index < selected.size(); ++index) {
          checks[i].addSample(moments[selected[index]].time, samples[index]);
        }
      } catch (const Error& error) {
        checks[i].fail(error);
      }
    }
  };
  forEachTimeline(selections, options.fps,
                  [&](const Timeline& timeline) { evaluator.forEachBatch(timeline, checkBatch); });

  std::vector<AssertionResult> results;
  results.reserve(checks.size());
  for (const AssertionCheck& check : checks) results.push_back(check.getResult());
  return results;
}

}  // namespace orrery
