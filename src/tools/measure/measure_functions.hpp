// The table of measures.
#pragma once

#include <functional>

#include "tools/measure/differentiator.hpp"
#include "tools/measure/motion_sources.hpp"

namespace orrery {

struct MeasureDefinition;

/// A measure with its names resolved in one scene.
struct Measure {
  std::string text;
  const MeasureDefinition* definition = nullptr;
  RowId row = invalidRow;
  RowId other = invalidRow;  ///< The space, the second row or the target.
  glm::dvec3 axis{0};
  FieldRef field{};
  std::size_t component = 0;
};

struct MeasureSample {
  double value = 0;
  /// At a corner of the motion, the smaller of the two one-sided values; `value` is the larger.
  std::optional<double> cornerValue{};
};

/// The state that the measures of one evaluation share.
struct MeasureContext {
  Scene scene;
  Options quietOptions;  ///< For additional simulations, which must not repeat messages.
  LinkSampler sampler;
  Differentiator differentiator;
};

struct MeasureFunction {
  /// `moments` are those that the context has loaded. The result has a sample for each of
  /// `momentIndices`. May throw UndefinedMeasure.
  std::function<std::vector<MeasureSample>(std::span<const Moment> moments,
                                           std::span<const std::size_t> momentIndices)>
      evaluate;
  /// Whether its extrema may be between frames, and it can be evaluated at times in any order.
  bool isRefinable = false;
};

struct MeasureDefinition {
  enum class Signature : std::uint8_t { rowInSpace, twoRows, rowAxisTarget, field };

  std::string_view name;
  Signature signature;
  /// Adds what the measure reads to `context`, which must outlive the result.
  MeasureFunction (*bind)(const Measure& measure, MeasureContext& context);
};

[[nodiscard]] std::span<const MeasureDefinition> getMeasureDefinitions();

}  // namespace orrery
