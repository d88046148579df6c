// Evaluates several measures in one pass over a scene.
#pragma once

#include "orrery/measure.hpp"
#include "tools/measure/measure_functions.hpp"

namespace orrery {

class MeasureEvaluator {
 public:
  MeasureEvaluator(const Scene& scene, const Options& options,
                   std::span<const std::string> measures = {});
  MeasureEvaluator(const MeasureEvaluator&) = delete;
  MeasureEvaluator& operator=(const MeasureEvaluator&) = delete;
  ~MeasureEvaluator() = default;

  /// Call before any other function. Returns the measure's index.
  std::size_t addMeasure(std::string_view text, const Aliases& aliases = {});

  [[nodiscard]] const std::vector<std::string>& getNames() const { return names_; }
  [[nodiscard]] bool isRefinable(std::size_t index) const { return functions_[index].isRefinable; }
  [[nodiscard]] Simulation& getSimulation() { return context_.sampler.getSimulation(); }
  /// As `Simulation::timeline`, but throws if it is empty.
  [[nodiscard]] Timeline buildTimeline(const Frames& frames);

  /// Samples `timeline` in batches, and calls `consume` after each.
  void forEachBatch(const Timeline& timeline,
                    const std::function<void(std::span<const Moment>)>& consume);
  /// The measure at the selected moments of the current batch, at most once for each batch. Throws
  /// if the measure is undefined at one of them.
  [[nodiscard]] std::vector<MeasureSample> evaluate(std::size_t index,
                                                    std::span<const std::size_t> momentIndices);
  /// At all moments of the batch.
  [[nodiscard]] std::vector<MeasureSample> evaluate(std::size_t index);

 private:
  MeasureContext context_;
  std::vector<std::string> names_;
  std::vector<MeasureFunction> functions_;
  std::vector<Moment> batch_;
};

}  // namespace orrery
