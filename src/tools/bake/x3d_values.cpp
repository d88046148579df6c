#include "tools/bake/x3d_values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "math/rotation.hpp"

namespace orrery::bake {
namespace {

double findMaxMagnitude(std::span<const double> numbers) {
  double magnitude = 0;
  for (const double number : numbers) magnitude = std::max(magnitude, std::abs(number));
  return magnitude;
}

void appendX3dValue(std::string& text, std::span<const double> value, double unit, int digitCount) {
  const bool isRotation = value.size() == 4;
  std::array<double, 4> axisAngle{};
  if (isRotation) value = axisAngle = toAxisAngle(loadQuaternion(value));
  const double noise = 1e-15 * findMaxMagnitude(value);
  for (std::size_t i = 0; i < value.size(); ++i) {
    const double number = std::abs(value[i]) <= noise ? 0 : value[i];
    if (i > 0) text += ' ';
    fmt::format_to(std::back_inserter(text), "{:.{}g}",
                   isRotation && i < 3 ? number : number / unit, digitCount);
  }
}

}  // namespace

std::string formatX3dValue(std::span<const double> value, double unit, int digitCount) {
  std::string text;
  appendX3dValue(text, value, unit, digitCount);
  return text;
}

std::string formatX3dKeyValues(const KeyChannel& channel, double unit) {
  std::string text;
  for (std::size_t i = 0; i < channel.times.size(); ++i) {
    const std::span<const double> value = channel.getValue(i);
    const double ratio =
        std::max(findMaxMagnitude(value) / channel.format.computeTolerance(value), 1.0);
    if (i > 0) text += ", ";
    // Rounding stays below a tenth of the tolerance.
    appendX3dValue(text, value, unit, static_cast<int>(std::min(std::log10(ratio) + 3, 17.0)));
  }
  return text;
}

std::string formatX3dKeys(const KeyChannel& channel, double origin, double duration) {
  return fmt::format("{}", fmt::join(computeFractions(channel, origin, duration), " "));
}

}  // namespace orrery::bake
