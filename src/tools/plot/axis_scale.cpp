#include "tools/plot/axis_scale.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/strings.hpp"

namespace orrery {
namespace {

constexpr double minTickSpacing = 44;  // Pixels.
constexpr double tickLabelGap = 10;    // Pixels.
constexpr std::size_t maxTickLabelLength = 7;
constexpr int maxTickCount = 30;

/// As printf's %g, with "6e7" for "6e+07".
std::string formatTickLabel(double value, int digits) {
  std::string label = fmt::format("{:.{}g}", value, digits);
  const std::size_t exponent = label.find('e');
  if (exponent == std::string::npos) return label;
  return fmt::format("{}e{}", label.substr(0, exponent), std::stoi(label.substr(exponent + 1)));
}

/// Returns ticks at multiples of 1, 2 or 5 times a power of ten, at least `spacing` pixels apart.
std::vector<AxisTick> generateTicks(const AxisScale& scale, double spacing) {
  const double minStep = scale.halfRange / std::abs(scale.pixelHalfRange) * spacing;
  const double decade = std::pow(10, std::floor(std::log10(minStep)));
  const double step = decade * (minStep > 5 * decade ? 10 : minStep > 2 * decade ? 5 : 2);
  const double first = std::ceil(scale.center / step - scale.halfRange / step - 1e-9);
  const double last = scale.center / step + scale.halfRange / step + 1e-9;
  const int digits = std::max(6, static_cast<int>(std::log10(std::abs(first) + maxTickCount)) + 2);
  std::vector<AxisTick> ticks;
  for (int i = 0; i < maxTickCount && first + i <= last; ++i) {
    const double value = (first + i) * step + 0.0;  // Adding 0 turns -0 into 0.
    ticks.push_back({scale.toPixel(value), formatTickLabel(value, digits)});
  }
  return ticks;
}

std::string findLongestLabel(const std::vector<AxisTick>& ticks) {
  std::string longest;
  for (const AxisTick& tick : ticks) {
    if (tick.label.size() > longest.size()) longest = tick.label;
  }
  return longest;
}

}  // namespace

AxisTicks computeTicks(const AxisScale& scale, bool isHorizontal) {
  AxisScale shifted = scale;
  AxisTicks result{generateTicks(scale, minTickSpacing)};
  if (findLongestLabel(result.ticks).size() > maxTickLabelLength &&
      std::abs(scale.center) / 20 > scale.halfRange) {
    const double unit = std::pow(10, std::ceil(std::log10(2 * scale.halfRange)));
    const double offset = std::round(scale.center / unit) * unit;
    shifted.center -= offset;
    result = {generateTicks(shifted, minTickSpacing),
              (offset > 0 ? " − " : " + ") + formatTickLabel(std::abs(offset), 15)};
  }
  const double labelSpacing = estimateTextWidth(findLongestLabel(result.ticks)) + tickLabelGap;
  if (isHorizontal && labelSpacing > minTickSpacing) {
    result.ticks = generateTicks(shifted, labelSpacing);
  }
  return result;
}

bool isRoundingError(double difference, double magnitude) {
  return difference <= std::max(1e-12, 1e-14 * magnitude);
}

double computeHalfRange(double low, double high, double margin) {
  const double halfRange = high / 2 - low / 2;
  const double magnitude = std::max(std::abs(low), std::abs(high));
  if (isRoundingError(halfRange, magnitude)) return std::max(1.0, magnitude / 10);
  return std::min(halfRange * margin, 1e308);
}

double estimateTextWidth(std::string_view text) {
  constexpr double characterWidth = 7.4;
  // A multibyte character may be up to twice as wide as an ASCII one.
  const auto continuationCount = std::ranges::count_if(text, isContinuationByte);
  return characterWidth *
         (static_cast<double>(text.size()) - 0.5 * static_cast<double>(continuationCount));
}

}  // namespace orrery
