#include "tools/bake/adaptive_sampler.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "tools/export/keys.hpp"

namespace orrery::bake {
namespace {

// The tolerance is divided as follows. Interpolating the samples errs by at most twice the tested
// error, and key reduction adds its own.
constexpr double testedErrorFraction = 0.2;
constexpr double reductionErrorFraction = 0.6;
/// The part of a rotation's tolerance for the difference between nlerp and slerp.
constexpr double nlerpErrorFraction = 0.35;
/// Over an angle `a` of up to pi, nlerp differs from slerp by at most this times `a` cubed.
constexpr double nlerpErrorCoefficient = 0.0046;
/// Near half a turn, players disagree about which arc is the shorter.
constexpr double maxKeyAngle = 2;

/// Halving an interval divides a smooth function's error by 4. A much larger drop means that the
/// probe may have hit an inflection point, so the interval is split again.
constexpr double maxParentError = 8;
/// An error that halving reduces by less than this factor indicates a step.
constexpr double stepErrorRatio = 0.7;

double computeFittingTolerance(const ChannelFormat& format, std::span<const double> value) {
  return format.computeTolerance(value) * (format.isRotation ? 1 - nlerpErrorFraction : 1);
}

}  // namespace

AdaptiveSampler::AdaptiveSampler(std::vector<ChannelFormat> formats,
                                 std::span<const double> initialTimes, FrameRate rate,
                                 double resolution, bool samplesFramesOnly)
    : formats_(std::move(formats)),
      rate_(rate),
      resolution_(resolution),
      samplesFramesOnly_(samplesFramesOnly) {
  for (const ChannelFormat& format : formats_) width_ += format.width;
  current_.resize(width_);
  interpolated_.resize(width_);
  for (const double time : initialTimes) {
    if (nextProbes_.empty() || time - nextProbes_.back().time > 2 * resolution) {
      nextProbes_.push_back({time});
    }
  }
}

std::vector<double> AdaptiveSampler::beginRound() {
  probes_ = std::exchange(nextProbes_, {});
  probeIndex_ = 0;
  std::vector<double> times(probes_.size());
  std::ranges::transform(probes_, times.begin(), &Probe::time);
  return times;
}

void AdaptiveSampler::addSample(const Evaluator& evaluate) {
  const Probe& probe = probes_[probeIndex_++];
  if (probe.kind == Probe::Kind::initial) {
    evaluate(times_.empty() ? std::span<const double>() : getSample(times_.size() - 1), current_);
    const std::uint32_t index = storeSample(probe);
    if (index > 0) addTest(index - 1, index, HUGE_VAL);
    return;
  }
  evaluate(getSample(probe.left), current_);
  if (probe.kind == Probe::Kind::edge) {
    const std::uint32_t index = storeSample(probe);
    addTest(probe.left, index, maxParentError);
    addTest(index, probe.right, maxParentError);
    return;
  }
  const double error = measureError(probe);
  if (error <= 1 && probe.parentError <= maxParentError) {
    if (error > 0.01) storeSample(probe);
    return;
  }
  const std::uint32_t middle = storeSample(probe);
  // Bisection would take some 30 rounds to find a step at an end of the interval.
  const bool mayBeStep = !samplesFramesOnly_ && error > 1 &&
                         error > stepErrorRatio * probe.parentError &&
                         times_[probe.right] - times_[probe.left] > 16 * resolution_;
  if (mayBeStep && isExact_[probe.left]) {
    nextProbes_.push_back(
        {times_[probe.left] + resolution_, Probe::Kind::edge, 0, probe.left, middle});
  } else {
    addTest(probe.left, middle, error);
  }
  if (mayBeStep && isExact_[probe.right]) {
    nextProbes_.push_back(
        {times_[probe.right] - resolution_, Probe::Kind::edge, 0, middle, probe.right});
  } else {
    addTest(middle, probe.right, error);
  }
}

std::uint32_t AdaptiveSampler::storeSample(const Probe& probe) {
  const std::int64_t frame = std::llround(probe.time * rate_.frames / rate_.seconds);
  isExact_.push_back(probe.kind == Probe::Kind::initial || rate_.frame(frame).time == probe.time);
  times_.push_back(probe.time);
  values_.insert(values_.end(), current_.begin(), current_.end());
  return static_cast<std::uint32_t>(times_.size() - 1);
}

double AdaptiveSampler::measureError(const Probe& probe) {
  const double weight =
      (probe.time - times_[probe.left]) / (times_[probe.right] - times_[probe.left]);
  double error = 0;
  std::size_t offset = 0;
  for (const ChannelFormat& format : formats_) {
    const auto slice = [&](std::span<const double> sample) {
      return sample.subspan(offset, format.width);
    };
    const auto from = slice(getSample(probe.left)), to = slice(getSample(probe.right));
    format.interpolate(from, to, weight, interpolated_);
    error = std::max(error,
                     format.computeDistance(interpolated_, slice(current_)) /
                         (testedErrorFraction * computeFittingTolerance(format, slice(current_))));
    offset += format.width;
  }
  return std::min(error, 1e30);
}

void AdaptiveSampler::addTest(std::uint32_t left, std::uint32_t right, double parentError) {
  const double length = times_[right] - times_[left];
  if (length <= 1.5 * resolution_) return;
  // The probe is the roundest binary number of frames near the middle. Frames are the cheapest
  // times to simulate, and samplers that share a simulation then request the same times.
  const double framesPerSecond = rate_.frames / rate_.seconds;
  const double lower = (times_[left] + 0.35 * length) * framesPerSecond;
  const double upper = (times_[left] + 0.65 * length) * framesPerSecond;
  const double spacing = std::ldexp(1.0, std::ilogb(upper - lower));
  double frame = std::ceil(lower / (2 * spacing)) * 2 * spacing;
  if (frame > upper) frame -= spacing;
  if (samplesFramesOnly_) {
    frame = std::floor(times_[left] * framesPerSecond +
                       std::max(1.0, length * framesPerSecond / 2) + 1e-3);
    if (frame > times_[right] * framesPerSecond - 1e-3) return;
  }
  nextProbes_.push_back({frame * rate_.seconds / rate_.frames, Probe::Kind::test,
                         static_cast<float>(parentError), left, right});
}

std::size_t AdaptiveSampler::getByteCount() const {
  return (times_.size() + values_.size() + nextProbes_.size() * width_) * sizeof(double) +
         (probes_.size() + nextProbes_.size()) * sizeof(Probe);
}

std::vector<KeyChannel> AdaptiveSampler::buildChannels() const {
  std::vector<std::uint32_t> order(times_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t index) { return times_[index]; });
  std::vector<KeyChannel> channels;
  std::size_t offset = 0;
  for (const ChannelFormat& format : formats_) {
    channels.push_back(buildChannel(format, offset, order));
    offset += format.width;
  }
  return channels;
}

KeyChannel AdaptiveSampler::buildChannel(const ChannelFormat& format, std::size_t offset,
                                         std::span<const std::uint32_t> order) const {
  const auto getTime = [&](std::size_t i) { return times_[order[i]]; };
  const auto getValue = [&](std::size_t i) {
    return getSample(order[i]).subspan(offset, format.width);
  };
  const auto isNearSample = [&](std::span<const double> value, std::size_t i) {
    return format.computeDistance(value, getValue(i)) <=
           reductionErrorFraction * computeFittingTolerance(format, getValue(i));
  };
  KeyChannel channel{.format = format, .rate = rate_};
  channel.addKey(getTime(0), getValue(0));
  std::size_t constantCount = 1;
  while (constantCount < order.size() && isNearSample(getValue(0), constantCount)) ++constantCount;
  if (constantCount == order.size()) return channel;
  channel.isExactAtFramesOnly = samplesFramesOnly_;

  std::vector<double> value(format.width);
  const auto canSpan = [&](std::size_t from, std::size_t to) {
    if (format.isRotation && format.computeDistance(getValue(from), getValue(to)) > maxKeyAngle) {
      return false;
    }
    for (std::size_t i = from + 1; i < to; ++i) {
      const double weight = (getTime(i) - getTime(from)) / (getTime(to) - getTime(from));
      format.interpolate(getValue(from), getValue(to), weight, value);
      if (!isNearSample(value, i)) return false;
    }
    return true;
  };
  const double maxStepAngle =
      std::min(maxKeyAngle,
               std::cbrt(nlerpErrorFraction * format.tolerance.minimum / nlerpErrorCoefficient));
  const std::vector<std::size_t> keys = selectKeyIndices(order.size(), canSpan);
  for (std::size_t key = 1; key < keys.size(); ++key) {
    const std::size_t from = keys[key - 1], to = keys[key];
    const double length = getTime(to) - getTime(from);
    if (length <= 1.5 * resolution_) {
      const bool isAfter = isExact_[order[from]] && !isExact_[order[to]];
      channel.discontinuities.push_back({channel.times.size() - 1, getTime(isAfter ? from : to)});
    } else if (format.isRotation) {
      const double angle = format.computeDistance(getValue(from), getValue(to));
      const int stepCount =
          static_cast<int>(std::ceil(std::min(angle / maxStepAngle, length / resolution_)));
      for (int step = 1; step < stepCount; ++step) {
        const double weight = static_cast<double>(step) / stepCount;
        format.interpolate(getValue(from), getValue(to), weight, value);
        channel.addKey(getTime(from) + weight * length, value);
      }
    }
    channel.addKey(getTime(to), getValue(to));
  }
  channel.times.shrink_to_fit();
  channel.values.shrink_to_fit();
  return channel;
}

}  // namespace orrery::bake
