// The mapping from values to pixels along one axis of a chart, and its ticks.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace orrery {

/// Stores centers and half ranges, which cannot overflow for finite values.
struct AxisScale {
  double center = 0, halfRange = 1;
  double pixelCenter = 0, pixelHalfRange = 1;

  [[nodiscard]] double toPixel(double value) const {
    return pixelCenter + (value / 2 - center / 2) / halfRange * 2 * pixelHalfRange;
  }
};

struct AxisTick {
  double pixel;
  std::string label;
};

struct AxisTicks {
  std::vector<AxisTick> ticks{};
  /// Such as " − 149597870700", if a constant was subtracted to keep the labels short.
  std::string titleSuffix{};
};

/// Returns ticks at round values. On a horizontal axis they are at least a label's width apart.
[[nodiscard]] AxisTicks computeTicks(const AxisScale& scale, bool isHorizontal);

/// Whether `difference` is within the rounding error of coordinates of size `magnitude`.
[[nodiscard]] bool isRoundingError(double difference, double magnitude);

/// Returns half of [low, high] times `margin`. A range of only rounding error counts as a constant.
[[nodiscard]] double computeHalfRange(double low, double high, double margin);

/// Returns the approximate width of `text` in pixels.
[[nodiscard]] double estimateTextWidth(std::string_view text);

}  // namespace orrery
