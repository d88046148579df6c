#include "tools/bake/key_channel.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "math/rotation.hpp"

namespace orrery::bake {
namespace {

/// The largest Euclidean length of three consecutive components.
template <class GetComponent>
double computeMaxTripleLength(std::size_t width, GetComponent getComponent) {
  double maxSquare = 0;
  for (std::size_t first = 0; first < width; first += 3) {
    double square = 0;
    for (std::size_t i = first; i < std::min(first + 3, width); ++i) {
      square += getComponent(i) * getComponent(i);
    }
    maxSquare = std::max(maxSquare, square);
  }
  return std::sqrt(maxSquare);
}

}  // namespace

double ChannelFormat::computeTolerance(std::span<const double> value) const {
  if (tolerance.relative == 0 && tolerance.precision == 0) return tolerance.minimum;
  const double length = computeMaxTripleLength(width, [&](std::size_t i) { return value[i]; });
  return std::max({std::min(tolerance.relative * length, tolerance.maximum), tolerance.minimum,
                   tolerance.precision * length});
}

double ChannelFormat::computeDistance(std::span<const double> a, std::span<const double> b) const {
  if (!isRotation) return computeMaxTripleLength(width, [&](std::size_t i) { return a[i] - b[i]; });
  const glm::dquat from = loadQuaternion(a), to = loadQuaternion(b);
  return 4 * std::asin(glm::length(glm::dot(from, to) < 0 ? from + to : from - to) / 2);
}

void ChannelFormat::interpolate(std::span<const double> from, std::span<const double> to,
                                double weight, std::span<double> result) const {
  if (isRotation && !std::ranges::equal(from, to)) {
    storeQuaternion(slerp(loadQuaternion(from), loadQuaternion(to), weight), result);
    return;
  }
  for (std::size_t i = 0; i < width; ++i) result[i] = from[i] + (to[i] - from[i]) * weight;
}

bool KeyChannel::isConstantAt(std::span<const double> value) const {
  return isConstant() &&
         format.computeDistance(values, value) <= 0.1 * format.computeTolerance(value);
}

bool KeyChannel::isStepFunction() const {
  auto step = discontinuities.begin();
  for (std::size_t i = 0; i + 1 < times.size(); ++i) {
    if (step != discontinuities.end() && step->index == i) {
      ++step;
    } else if (!std::ranges::equal(getValue(i), getValue(i + 1))) {
      return false;
    }
  }
  return !discontinuities.empty();
}

void KeyChannel::addKey(double time, std::span<const double> value) {
  times.push_back(time);
  values.insert(values.end(), value.begin(), value.end());
}

std::vector<double> KeyChannel::evaluate(double time) const {
  std::vector<double> result(format.width);
  evaluate(time, std::ranges::upper_bound(times, time) - times.begin(), result);
  return result;
}

void KeyChannel::evaluate(double time, std::size_t next, std::span<double> result) const {
  const std::size_t from = std::max<std::size_t>(next, 1) - 1;
  const std::size_t to = std::min(next, times.size() - 1);
  format.interpolate(getValue(from), getValue(to),
                     from == to ? 0 : (time - times[from]) / (times[to] - times[from]), result);
}

std::vector<double> computeFractions(const KeyChannel& channel, double origin, double duration) {
  std::vector<double> fractions;
  fractions.reserve(channel.times.size());
  for (const double time : channel.times) {
    fractions.push_back(std::clamp((time - origin) / duration, 0.0, 1.0));
  }
  for (const Discontinuity& step : channel.discontinuities) {
    fractions[step.index] = fractions[step.index + 1] =
        (fractions[step.index] + fractions[step.index + 1]) / 2;
  }
  return fractions;
}

}  // namespace orrery::bake
