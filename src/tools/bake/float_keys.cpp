#include "tools/bake/float_keys.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace orrery::bake {
namespace {

/// Keys that are closer than this, relative to their time, are rounded together as one jump.
constexpr double jumpWidth = 8 * std::numeric_limits<float>::epsilon();

float getNextFloat(float value) { return std::nextafter(value, HUGE_VALF); }
float getPreviousFloat(float value) { return std::nextafter(value, -HUGE_VALF); }
float roundUpToFloat(double value) { return -roundDownToFloat(-value); }

class KeyTimeRounder {
 public:
  KeyTimeRounder(const KeyChannel& channel, double origin)
      : channel_(channel),
        origin_(origin),
        rounded_{channel.format},
        buffer_(channel.format.width) {}

  KeyChannel round() && {
    const std::size_t keyCount = channel_.times.size();
    auto step = channel_.discontinuities.begin();
    for (std::size_t first = 0, last = 0; first < keyCount; first = ++last) {
      std::optional<double> exactTime;
      for (; last + 1 < keyCount; ++last) {
        if (step != channel_.discontinuities.end() && step->index == last) {
          exactTime = step++->time;
        } else if (getTime(last + 1) > getTime(first) * (1 + jumpWidth)) {
          break;
        }
      }
      if (last + 1 == keyCount) {
        addEnd(first, last);
      } else if (first == last) {
        addCorner(first);
      } else {
        addJump(first, last, exactTime);
      }
    }
    return std::move(rounded_);
  }

 private:
  [[nodiscard]] double getTime(std::size_t key) const {
    return std::max(channel_.times[key] - origin_, 0.0);
  }

  /// Adds a key with the channel's value at `sourceTime`, unless it would precede the last key.
  void addSample(float time, double sourceTime) {
    if (time < 0 || (!rounded_.times.empty() && time <= rounded_.times.back())) return;
    const std::vector<double>& times = channel_.times;
    while (nextKey_ > 0 && times[nextKey_ - 1] > sourceTime) --nextKey_;
    while (nextKey_ < times.size() && times[nextKey_] <= sourceTime) ++nextKey_;
    channel_.evaluate(sourceTime, nextKey_, buffer_);
    rounded_.addKey(time, buffer_);
  }
  void addSample(float time) { addSample(time, time + origin_); }

  /// One key is enough unless the slope changes so much that the rounding would show.
  void addCorner(std::size_t key) {
    const ChannelFormat& format = channel_.format;
    const float lower = roundDownToFloat(getTime(key));
    addSample(lower);
    format.interpolate(channel_.getValue(key), channel_.getValue(key + 1),
                       (lower - getTime(key)) / (getTime(key + 1) - getTime(key)), buffer_);
    const std::span<const double> value = rounded_.getValue(rounded_.times.size() - 1);
    if (format.computeDistance(value, buffer_) > 0.1 * format.computeTolerance(value)) {
      addSample(getNextFloat(lower));
    }
  }

  void addJump(std::size_t first, std::size_t last, std::optional<double> exactTime) {
    float begin = roundDownToFloat(getTime(first));
    float end = roundUpToFloat(getTime(last));
    const FrameRate rate = channel_.rate;
    const double frameTime =
        rate.frame(std::llround(channel_.times[first] * rate.frames / rate.seconds)).time;
    if (frameTime - origin_ >= begin * (1 - jumpWidth / 2) &&
        frameTime - origin_ <= end * (1 + jumpWidth / 2)) {
      exactTime = frameTime;
    }
    if (!exactTime) {
      addSample(begin);
      addSample(end);
      return;
    }
    // A margin of one float allows for readers that widen key times through decimal text.
    float lower = roundDownToFloat(*exactTime - origin_);
    float upper = roundUpToFloat(*exactTime - origin_);
    if (lower != upper) {
      lower = getPreviousFloat(lower);
      upper = getNextFloat(upper);
    }
    addSample(std::min(begin, getPreviousFloat(lower)));
    addSample(lower, *exactTime);
    addSample(upper, *exactTime);
    addSample(std::max(end, getNextFloat(upper)));
  }

  /// Players hold the last value, so it applies even if its time is rounded down past a jump.
  void addEnd(std::size_t first, std::size_t last) {
    const float end = roundDownToFloat(getTime(last));
    const ChannelFormat& format = channel_.format;
    const std::span<const double> value = channel_.getValue(last);
    if (first != last || format.computeDistance(channel_.evaluate(end + origin_), value) >
                             0.1 * format.computeTolerance(value)) {
      addSample(
          std::min(roundDownToFloat(getTime(first)), getPreviousFloat(getPreviousFloat(end))));
    }
    addSample(end, channel_.times[last]);
  }

  const KeyChannel& channel_;
  double origin_;
  KeyChannel rounded_;
  std::vector<double> buffer_;
  std::size_t nextKey_ = 0;  ///< The first key after the previous sample.
};

}  // namespace

float roundDownToFloat(double value) {
  const auto nearest = static_cast<float>(value);
  return nearest > value ? getPreviousFloat(nearest) : nearest;
}

KeyChannel roundTimesToFloat(const KeyChannel& channel, double origin) {
  return KeyTimeRounder(channel, origin).round();
}

}  // namespace orrery::bake
