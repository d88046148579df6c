#include "orrery/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "math/timer_function.hpp"
#include "orrery/diagnostic.hpp"
#include "runtime/simulation/timeline_building.hpp"

namespace orrery {
namespace {

void checkFrameCount(double count) {
  if (count <= limits::maxFramesPerRun) return;
  throw Error("limit", fmt::format("the frame count {:g} exceeds the limit of {:g} per run", count,
                                   static_cast<double>(limits::maxFramesPerRun)));
}

}  // namespace

void checkFrameRate(FrameRate rate) {
  const double fps = rate.frames / rate.seconds;
  if (rate.frames > 0 && fps >= limits::minFps && fps <= limits::maxFps) return;
  throw Error("limit", fmt::format("the frame rate {:g} is not between {:g} and {:g}", fps,
                                   limits::minFps, limits::maxFps));
}

FrameRate FrameRate::parse(std::string_view text) {
  const std::size_t slash = text.find('/');
  const std::optional<double> frames = parseNumber(trimWhitespace(text.substr(0, slash)));
  const std::optional<double> seconds =
      slash == std::string_view::npos ? 1 : parseNumber(trimWhitespace(text.substr(slash + 1)));
  if (!frames || !seconds) {
    throw Error("bad-option", fmt::format("'{}' is not a frame rate", truncateText(text)), {},
                "write a number such as 60 or 29.97, or a ratio such as 30000/1001");
  }
  const FrameRate rate{*frames, *seconds};
  checkFrameRate(rate);
  return rate;
}

Moment FrameRate::at(double time) const {
  const double position = time * frames / seconds;
  if (std::isnan(position) || time < 0 || position > limits::maxFrame) {
    throw Error("limit", fmt::format("the time {} is not between 0 and {:g} s", time,
                                     frame(limits::maxFrame).time));
  }
  const Moment nearest = frame(std::llround(position));
  if (std::abs(nearest.time - time) <= 2 * timeRounding * time) return nearest;
  return {nearest.time < time ? nearest.frame : nearest.frame - 1, time};
}

std::int64_t FrameRate::frameFrom(double time) const {
  if (time * frames / seconds > limits::maxFrame) return limits::maxFrame + 1;
  const Moment moment = at(std::max(time, 0.0));
  return moment == frame(moment.frame) ? moment.frame : moment.frame + 1;
}

Timeline buildListedTimeline(FrameRate rate, const Frames& frames) {
  std::vector<Moment> moments;
  for (const double time : frames.at) {
    const Moment moment = rate.at(time);
    if (time >= frames.start) moments.push_back(moment);
  }
  std::ranges::sort(moments, {}, &Moment::time);
  moments.erase(std::unique(moments.begin(), moments.end()), moments.end());
  return Timeline(std::move(moments));
}

Timeline buildRangeTimeline(FrameRate rate, const Frames& frames) {
  if (frames.count && *frames.count < 0) throw Error("bad-option", "the frame count is negative");
  (void)rate.at(frames.start);
  const std::int64_t first = rate.frameFrom(frames.start);
  std::int64_t end = frames.count.value_or(INT64_MAX);
  if (frames.duration) end = std::min(end, rate.at(*frames.duration).frame + 1);
  checkFrameCount(static_cast<double>(end) - static_cast<double>(first));
  return {rate, first, static_cast<std::size_t>(std::max(end, first) - first)};
}

}  // namespace orrery
