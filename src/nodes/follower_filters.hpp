// The impulse responses of chasers and dampers, for a value type of followed_values.hpp. A filter
// defines:
//
//   Cache                           a coefficient that filters with equal parameters can share
//   isImmediate()                   whether the output equals the destination without delay
//   reset(value)                    sets the output, at rest
//   setDestination(value, time, cache)
//   advance(now, elapsed, cache)    the output; nullopt once it has reached the destination
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "nodes/followed_values.hpp"
#include "nodes/ring_buffer.hpp"
#include "runtime/events/node_definition.hpp"

namespace orrery {

inline constexpr FieldList chaserFields{
    "set_destination value_changed set_value isActive initialValue initialDestination duration"};
inline constexpr FieldList damperFields{
    "set_destination value_changed set_value isActive initialValue initialDestination "
    "order tau tolerance"};

/// Memoizes the last call of a pure function of two numbers.
template <auto function>
class LastResultCache {
 public:
  [[nodiscard]] auto evaluate(double first, double second) {
    if (first != first_ || second != second_) {
      first_ = first;
      second_ = second;
      result_ = function(first, second);
    }
    return result_;
  }

 private:
  double first_ = NAN;
  double second_ = NAN;
  std::invoke_result_t<decltype(function), double, double> result_{};
};

/// A unit vector that rotates by π in `duration`, so that a step's cosine is a dot product.
[[nodiscard]] inline glm::dvec2 computeChaserPhase(double time, double duration) {
  const double angle = std::numbers::pi * std::fmod(time, 2 * duration) / duration;
  return {std::cos(angle), std::sin(angle)};
}

[[nodiscard]] inline double computeDamperWeight(double elapsed, double tau) {
  return -std::expm1(-elapsed / tau);
}

/// Each destination adds a step that rises along half a cosine in `duration`.
///
/// For vectors the sum of the steps is linear in the current phase. Its coefficients are updated as
/// steps begin and end, so a frame takes constant time however many steps overlap.
template <class ValueType>
class ChaserFilter {
 public:
  using Type = ValueType;
  using State = ValueType::State;
  using Cache = LastResultCache<computeChaserPhase>;
  static constexpr FieldList fields = chaserFields;

  ChaserFilter(const NodeReader& reader, std::pmr::memory_resource& memory)
      : duration_(reader.get(fields("duration")).number()), steps_(memory) {}

  [[nodiscard]] static double computeSettlingTime(const NodeReader& reader) {
    return reader.get(fields("duration")).number();
  }

  void setParameter(FieldIndex /*field*/, double /*value*/) {}
  [[nodiscard]] bool isImmediate() const { return duration_ <= 0; }

  void reset(const State& value) {
    settledValue_ = value;
    steps_.clear();
    hasNewStep_ = false;
    clearCoefficients();
  }

  void setDestination(const State& destination, double time, Cache& cache) {
    if (hasNewStep_ && lastStep_.time != time) commitNewStep();
    lastStep_ = {time, cache.evaluate(time, duration_), destination};
    hasNewStep_ = true;
  }

  [[nodiscard]] std::optional<State> advance(const TickTime& now, double /*elapsed*/,
                                             Cache& cache) {
    if (isComplete(lastStep_, now)) return std::nullopt;
    if (hasNewStep_ && lastStep_.time != now.time) commitNewStep();
    removeCompletedSteps(now);
    const glm::dvec2 phase = cache.evaluate(now.time, duration_);
    if constexpr (isLinear) {
      const State total = getStepStart(steps_.size()) - settledValue_;
      return settledValue_ +
             (total - (phase.x * coefficients_[0] + phase.y * coefficients_[1])) / 2.0;
    } else {
      State value = settledValue_;
      for (std::size_t index = 0; index < steps_.size(); ++index) {
        const double weight = (1 - glm::dot(phase, steps_[index].phase)) / 2;
        value = ValueType::addStep(value, getStepStart(index), steps_[index].destination, weight);
      }
      return value;
    }
  }

  /// The steps of different chasers are far apart in memory, which defeats the hardware prefetcher.
  void prefetch() const { steps_.prefetchEnds(); }

 private:
  static constexpr bool isLinear = !requires { &ValueType::addStep; };

  struct Step {
    double time = 0;
    glm::dvec2 phase{};
    State destination{};
  };

  [[nodiscard]] bool isComplete(const Step& step, const TickTime& now) const {
    return now.hasReached(step.time + duration_);
  }
  [[nodiscard]] const State& getStepStart(std::size_t index) const {
    return index == 0 ? settledValue_ : steps_[index - 1].destination;
  }

  void clearCoefficients() {
    coefficients_ = {};
    removedCount_ = 0;
  }

  /// Swapping `from` and `to` subtracts the step.
  void addToCoefficients(const glm::dvec2& phase, const State& from, const State& to) {
    if constexpr (isLinear) {
      coefficients_[0] += phase.x * (to - from);
      coefficients_[1] += phase.y * (to - from);
    }
  }

  void commitNewStep() {
    addToCoefficients(lastStep_.phase, getStepStart(steps_.size()), lastStep_.destination);
    steps_.pushBack(lastStep_);
    hasNewStep_ = false;
  }

  void removeCompletedSteps(const TickTime& now) {
    for (; steps_.size() != 0 && isComplete(steps_[0], now); steps_.popFront(), ++removedCount_) {
      addToCoefficients(steps_[0].phase, steps_[0].destination, settledValue_);
      settledValue_ = steps_[0].destination;
    }
    if (removedCount_ < steps_.size()) return;
    // Summing anew keeps rounding errors from accumulating, in constant amortized time.
    clearCoefficients();
    for (std::size_t index = 0; index < steps_.size(); ++index) {
      addToCoefficients(steps_[index].phase, getStepStart(index), steps_[index].destination);
    }
  }

  double duration_;
  /// A later destination at the same time replaces it, so it enters `steps_` in the next frame.
  Step lastStep_;
  bool hasNewStep_ = false;
  State settledValue_{};  ///< The destination of the last complete step.
  RingBuffer<Step> steps_;
  std::array<glm::dvec3, 2> coefficients_{};
  std::size_t removedCount_ = 0;  ///< Since `coefficients_` was summed anew.
};

/// A series of `order` first-order low-pass filters.
template <class ValueType>
class DamperFilter {
 public:
  using Type = ValueType;
  using State = ValueType::State;
  using Cache = LastResultCache<computeDamperWeight>;
  static constexpr FieldList fields = damperFields;

  DamperFilter(const NodeReader& reader, std::pmr::memory_resource& /*memory*/)
      : order_(readOrder(reader)) {
    for (const FieldIndex field : {fields("tau"), fields("tolerance")}) {
      setParameter(field, reader.get(field).number());
    }
  }

  /// Approximately until 0.1% of a step remains.
  [[nodiscard]] static double computeSettlingTime(const NodeReader& reader) {
    const int order = readOrder(reader);
    return order == 0 ? 0 : (5 + 2 * order) * reader.get(fields("tau")).number();
  }

  void setParameter(FieldIndex field, double value) {
    constexpr double defaultTolerance = 0.001;
    if (field == fields("tau")) tau_ = value;
    if (field == fields("tolerance")) tolerance_ = value < 0 ? defaultTolerance : value;
  }
  [[nodiscard]] bool isImmediate() const { return order_ == 0 || tau_ <= 0; }

  void reset(const State& value) { std::fill_n(stages_.begin(), order_ + 1, value); }
  void setDestination(const State& destination, double /*time*/, Cache& /*cache*/) {
    stages_[0] = destination;
  }

  [[nodiscard]] std::optional<State> advance(const TickTime& /*now*/, double elapsed,
                                             Cache& cache) {
    if (isImmediate()) return std::nullopt;
    const double weight = cache.evaluate(elapsed, tau_);
    for (int stage = 1; stage <= order_; ++stage) {
      stages_[stage] = ValueType::interpolate(stages_[stage], stages_[stage - 1], weight);
    }
    for (int stage = order_; stage > 0; --stage) {
      if (ValueType::isFarther(stages_[stage], stages_[0], tolerance_)) {
        return stages_[order_];
      }
    }
    return std::nullopt;
  }

  void prefetch() const {}

 private:
  static constexpr int maxOrder = 5;

  static int readOrder(const NodeReader& reader) {
    const int order = reader.get(fields("order")).integer();
    if (order < 0 || order > maxOrder) {
      reader.reportError(fields("order"), "bad-value",
                         fmt::format("has order {}, which is not from 0 to {}", order, maxOrder));
    }
    return std::clamp(order, 0, maxOrder);
  }

  int order_;
  double tau_ = 0;
  double tolerance_ = 0;
  std::array<State, maxOrder + 1> stages_{};  ///< The destination, then each filter's output.
};

}  // namespace orrery
