#include "tools/dump/dump_times.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"

namespace orrery {
namespace {

/// A time with fewer digits may be an exact argument of --at.
constexpr int minRoundedTimeDigits = 6;

/// Common frame rates, then those near the rate that `last` implies; the likeliest first.
std::vector<FrameRate> listLikelyRates(Moment last) {
  std::vector<FrameRate> rates = {{60}, {30}, {24}, {25}, {50}, {120}};
  if (last.frame == 0 && last.time == 0) return rates;
  const double ratio = std::max<double>(last.frame, 0.5) / last.time;
  rates.insert(rates.end(), {{std::round(ratio)},
                             {std::round(ratio * 1.001) * 1000, 1001},
                             {std::round(ratio * 1000) / 1000},
                             {1, std::round(1 / ratio)}});
  for (int seconds = 2; seconds <= 100; ++seconds) {
    rates.push_back({std::round(ratio * seconds), static_cast<double>(seconds)});
  }
  rates.insert(rates.end(), {{std::ceil(ratio)}, {ratio}});
  std::erase_if(rates, [](FrameRate rate) {
    const double fps = rate.frames / rate.seconds;
    return !(fps >= limits::minFps) || fps > limits::maxFps;
  });
  return rates;
}

bool isOnItsFrame(Moment moment, FrameRate rate, const Precision& times) {
  return std::abs(moment.time - rate.frame(moment.frame).time) <= times.getMaxError(moment.time);
}

bool isWithinItsFrame(Moment moment, FrameRate rate) {
  return moment.time >= rate.frame(moment.frame).time * (1 - 1e-14) &&
         moment.time < rate.frame(moment.frame + 1).time;
}

}  // namespace

FrameRateEstimator::FrameRateEstimator(std::span<const Moment> first, const Precision& times) {
  const std::vector<FrameRate> rates = listLikelyRates(first.back());
  const auto choose = [&](std::span<const FrameRate> among, const auto& fits) {
    for (const FrameRate rate : among) {
      if (!std::all_of(first.begin(), first.end(), [&](Moment m) { return fits(m, rate); }))
        continue;
      rate_ = rate;
      return true;
    }
    return false;
  };
  const auto exactly = [](Moment moment, FrameRate rate) {
    return isOnItsFrame(moment, rate, Precision{});
  };
  const auto asRounded = [&](Moment moment, FrameRate rate) {
    return isOnItsFrame(moment, rate, times);
  };
  const auto frames = static_cast<std::size_t>(first.back().frame - first.front().frame + 1);
  const bool consecutive = frames == first.size() && (frames > 2 || first.front().time == 0);
  // The last rates fit any single moment, so they are tried only after the likely ones.
  const auto likely = std::span(rates).first(std::min<std::size_t>(rates.size(), 10));
  isFrameRange_ = consecutive && (choose(likely, exactly) || choose(rates, asRounded));
  if (isFrameRange_) return;
  const auto loosely = [&](Moment moment, FrameRate rate) {
    return isWithinItsFrame(moment, rate) ||
           (times.digits >= minRoundedTimeDigits && asRounded(moment, rate));
  };
  if (!choose(likely.first(1), loosely) && !choose(likely, exactly)) choose(rates, loosely);
}

Moment FrameRateEstimator::restoreMoment(Moment moment, const Precision& times) const {
  const bool mayBeRounded = isFrameRange_ || times.digits >= minRoundedTimeDigits;
  return mayBeRounded && isOnItsFrame(moment, rate_, times) ? rate_.frame(moment.frame) : moment;
}

void TimelineBuilder::add(Moment moment) {
  if (count_ == 0) first_ = moment.frame;
  if (listed_.empty() && moment == rate_.frame(first_ + count_)) {
    ++count_;
    return;
  }
  for (; count_ != 0; --count_) listed_.push_back(rate_.frame(first_++));
  listed_.push_back(moment);
}

Timeline TimelineBuilder::finish() && {
  return listed_.empty() ? Timeline(rate_, first_, static_cast<std::size_t>(count_))
                         : Timeline(std::move(listed_));
}

}  // namespace orrery
