#include "tools/measure/period.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "runtime/events/sorted_vector.hpp"

namespace orrery {
namespace {

/// The largest magnitudes in the axes and in the translation, which have unrelated scales.
glm::dvec2 computeMagnitudes(const glm::dmat4& matrix) {
  const glm::dvec4 axes =
      glm::max(glm::max(glm::abs(matrix[0]), glm::abs(matrix[1])), glm::abs(matrix[2]));
  const glm::dvec4 translation = glm::abs(matrix[3]);
  return {std::max({axes.x, axes.y, axes.z}),
          std::max({translation.x, translation.y, translation.z})};
}

/// The variation of a sequence of poses.
struct PoseRange {
  explicit PoseRange(std::span<const glm::dmat4> poses) {
    for (const glm::dmat4& pose : poses) {
      amplitude = glm::max(amplitude, computeMagnitudes(pose - poses.front()));
      noise = glm::max(noise, 1e-12 * computeMagnitudes(pose));
    }
    // A pivot leaves rounding error in a translation that is 0.
    noise.y = std::max(noise.y, noise.x * 1e-3);
  }

  [[nodiscard]] bool isConstant() const { return glm::all(glm::lessThanEqual(amplitude, noise)); }
  /// The difference between two poses, as a fraction of the amplitude.
  [[nodiscard]] double computeDistance(const glm::dmat4& a, const glm::dmat4& b) const {
    const glm::dvec2 excess = computeMagnitudes(a - b) - noise;
    return std::max(excess.x > 0 ? excess.x / amplitude.x : 0,
                    excess.y > 0 ? excess.y / amplitude.y : 0);
  }

  glm::dvec2 amplitude{0};
  glm::dvec2 noise{0};
};

/// The least common multiple, if that is at most `maxMultiple` times `a`.
std::optional<double> findCommonMultiple(double a, double b) {
  constexpr int maxMultiple = 100'000;
  for (int multiple = 1; multiple <= maxMultiple; ++multiple) {
    const double ratio = multiple * a / b;
    if (std::abs(ratio - std::round(ratio)) <= 1e-14 * ratio) return multiple * a;
  }
  return std::nullopt;
}

/// Tests candidate periods on samples of one time window.
class RepetitionTest {
 public:
  RepetitionTest(TrajectorySampler& sampler, double start, double duration)
      : sampler_(sampler),
        times_(generateTimes(start, duration)),
        poses_(sampler.samplePoses(times_)),
        range_(poses_) {}

  [[nodiscard]] bool isConstant() const { return range_.isConstant(); }

  [[nodiscard]] bool repeatsAfter(double period, double tolerance) const {
    // Most candidates fail on the first few samples.
    return matchesAfter(period, tolerance, 4) && matchesAfter(period, tolerance, times_.size());
  }

 private:
  /// Multiples of the golden ratio do not alias any fraction of the window.
  static std::vector<double> generateTimes(double start, double duration) {
    constexpr int sampleCount = 512;
    std::vector<double> times;
    for (int i = 1; i <= sampleCount; ++i) {
      times.push_back(start + duration * std::fmod(i * std::numbers::phi, 1.0));
    }
    return times;
  }

  [[nodiscard]] bool matchesAfter(double period, double tolerance, std::size_t count) const {
    std::vector<double> shifted(count);
    for (std::size_t i = 0; i < count; ++i) shifted[i] = times_[i] + period;
    return std::ranges::equal(sampler_.samplePoses(shifted), std::span(poses_).first(count),
                              [&](const glm::dmat4& a, const glm::dmat4& b) {
                                return range_.computeDistance(a, b) <= tolerance;
                              });
  }

  TrajectorySampler& sampler_;
  std::vector<double> times_;
  std::vector<glm::dmat4> poses_;
  PoseRange range_;
};

/// Divides `period` while the pose still repeats: one cycle of a timer may contain several turns.
double reducePeriod(const RepetitionTest& test, double period, double tolerance) {
  constexpr int maxPrimeFactor = 199;
  std::vector<int> primes;
  int divisor = 1;
  for (int factor = 2; factor <= maxPrimeFactor; ++factor) {
    if (std::ranges::any_of(primes, [&](int prime) { return factor % prime == 0; })) continue;
    primes.push_back(factor);
    while (divisor < 10'000 && test.repeatsAfter(period / (divisor * factor), tolerance)) {
      divisor *= factor;
    }
  }
  return period / divisor;
}

/// For motion that timers and orbits determine: a divisor of a common multiple of their cycles.
std::optional<double> findPeriodFromCycles(TrajectorySampler& sampler,
                                           std::span<const double> cycles, bool& isMoving) {
  constexpr std::size_t maxCandidateCount = 32;
  if (cycles.empty()) return std::nullopt;
  // Some of the timers may stop, or have no effect, so each subset gives a candidate.
  std::vector<double> candidates;
  for (const double cycle : cycles) {
    if (candidates.size() > maxCandidateCount) candidates = {candidates.back()};
    for (const double candidate : std::vector(candidates)) {
      const auto multiple =
          findCommonMultiple(std::max(candidate, cycle), std::min(candidate, cycle));
      if (multiple) candidates.push_back(*multiple);
    }
    candidates.push_back(cycle);
    sortAndRemoveDuplicates(candidates);
  }
  // Keys are typed with about six digits. With several cycles, a small motion may be added to a
  // large one, and must not be lost in the tolerance.
  const double tolerance = cycles.size() == 1 ? 1e-5 : 1e-9;
  // After the natural duration every timer has started; one with a stopTime may have ended.
  for (const double start : {sampler.getSimulation().naturalDuration(), 0.0}) {
    for (const double candidate : candidates) {
      const RepetitionTest test(sampler, start, std::max(candidate, cycles.back()));
      if (test.isConstant()) continue;
      isMoving = true;
      if (test.repeatsAfter(candidate, tolerance)) return reducePeriod(test, candidate, tolerance);
    }
  }
  return std::nullopt;
}

/// For motion that Scripts or events determine: a recurrence in the frames of 10 minutes.
class RecurrenceSearch {
 public:
  explicit RecurrenceSearch(std::vector<glm::dmat4> poses)
      : poses_(std::move(poses)), range_(poses_) {}

  [[nodiscard]] bool isConstant() const { return range_.isConstant(); }

  /// In frames.
  [[nodiscard]] std::optional<double> findPeriod() const {
    // The reference frame is after any transient, and on a smooth part of the motion if possible.
    const std::size_t end = poses_.size() / 2;
    std::size_t reference = end;
    for (std::size_t frame = poses_.size() / 8 + 1; frame < end; ++frame) {
      const double step = computeStep(frame);
      if (step == 0) continue;
      const bool isSmooth = std::abs(computeStep(frame - 1) - step) < step / 4;
      if (isSmooth || reference == end) reference = frame;
      if (isSmooth) break;
    }
    if (reference == end) return std::nullopt;

    for (std::size_t frame = reference + 2; 2 * frame < poses_.size() + reference; ++frame) {
      std::optional<double> period = findLag(reference, frame);
      if (!period) continue;
      // The interpolation error of a recurrence after many periods is divided by their count.
      for (int count = 2; period; count *= 2) {
        const auto predicted = reference + static_cast<std::size_t>(count * *period);
        if (predicted + 2 >= poses_.size()) break;
        std::optional<double> lag;
        for (std::size_t i = predicted - 1; i <= predicted + 1 && !lag; ++i)
          lag = findLag(reference, i);
        period = lag.transform([&](double frames) { return frames / count; });
      }
      if (period && repeatsAfter(reference, *period)) return period;
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] double computeStep(std::size_t frame) const {
    return range_.computeDistance(poses_[frame], poses_[frame + 1]);
  }

  /// The lag in frames, if the pose of `reference` recurs from `frame` to the next frame.
  [[nodiscard]] std::optional<double> findLag(std::size_t reference, std::size_t frame) const {
    if (frame + 1 >= poses_.size()) return std::nullopt;
    const double before = range_.computeDistance(poses_[frame], poses_[reference]);
    const double after = range_.computeDistance(poses_[reference], poses_[frame + 1]);
    const double step = computeStep(frame);
    if (step == 0 || before + after > 1.05 * step) return std::nullopt;
    return static_cast<double>(frame - reference) + before / (before + after);
  }

  [[nodiscard]] bool repeatsAfter(std::size_t reference, double period) const {
    const auto lag = static_cast<std::size_t>(period);
    for (std::size_t frame = reference; frame + lag + 2 < poses_.size(); ++frame) {
      const std::size_t later = frame + lag;
      const double tolerance =
          1e-6 + computeStep(later - 1) + computeStep(later) + computeStep(later + 1);
      if (range_.computeDistance(poses_[frame], poses_[later]) > tolerance) return false;
    }
    return true;
  }

  std::vector<glm::dmat4> poses_;
  PoseRange range_;
};

}  // namespace

double findPeriod(TrajectorySampler& sampler, const MotionSources& sources) {
  bool isMoving = false;
  if (!sources.isFrameStepped) {
    if (const auto period = findPeriodFromCycles(sampler, sources.cycles, isMoving)) return *period;
  }
  if (sampler.getSimulation().hasState()) {
    constexpr std::int64_t minFrameCount = 4096;
    constexpr std::int64_t maxFrameCount = 200'000;
    const FrameRate rate = sampler.getSimulation().options().fps;
    std::vector<double> times(
        std::clamp(rate.frameFrom(Frames::maxDefaultDuration), minFrameCount, maxFrameCount));
    for (std::size_t i = 0; i < times.size(); ++i)
      times[i] = rate.frame(static_cast<std::int64_t>(i)).time;
    const RecurrenceSearch search(sampler.samplePoses(times));
    isMoving = isMoving || !search.isConstant();
    if (const auto frames = search.findPeriod()) return *frames * rate.seconds / rate.frames;
  }
  throw UndefinedMeasure(isMoving ? "the pose does not repeat" : "the pose is constant");
}

}  // namespace orrery
