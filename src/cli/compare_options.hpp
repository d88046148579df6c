// The options of a comparison, shared by `diff` and `view A B`.
#pragma once

#include "common.hpp"
#include "orrery/compare.hpp"

namespace orrery::cli {

/// --tolerance --radius --position-tolerance --angle-tolerance --map --named --exclude
/// --poses-only --up-axis --scenario
struct ComparisonOptions {
  std::optional<double> tolerance;
  std::optional<double> radius;
  std::optional<double> positionTolerance;
  std::optional<double> angleTolerance;
  std::vector<std::string> map;
  bool named = false;
  std::vector<std::string> exclude;
  bool posesOnly = false;
  std::string upAxis;
  std::string scenario;

  void declare(std::vector<Option>& options);
  /// Leaves `frames`, `play`, `keepFps` and `load` at their defaults.
  [[nodiscard]] CompareOptions options() const;
  bool operator==(const ComparisonOptions&) const = default;
};

}  // namespace orrery::cli
