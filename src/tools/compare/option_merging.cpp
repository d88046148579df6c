#include "tools/compare/option_merging.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "tools/compare/sampling_plan.hpp"

namespace orrery {
namespace {

struct ArgumentList {
  std::vector<std::string> arguments;

  void addFlag(const char* name, bool isSet) {
    if (isSet) arguments.emplace_back(name);
  }
  void addValue(const char* name, const auto& value) {
    arguments.push_back(fmt::format("{}={}", name, value));
  }
  void addOptional(const char* name, const auto& value) {
    if (value) addValue(name, *value);
  }
  void addEach(const char* name, const auto& values) {
    for (const auto& value : values) addValue(name, value);
  }
};

ArgumentList formatPlaybackArguments(const CompareOptions& options) {
  ArgumentList list;
  const Options& play = options.play;
  if (const double fps = play.fps.frames / play.fps.seconds; fps != FrameRate().frames) {
    list.addValue("--fps", play.fps.seconds == 1
                               ? fmt::format("{}", fps)
                               : fmt::format("{}/{}", play.fps.frames, play.fps.seconds));
  }
  if (options.frames.start != 0) list.addValue("--start", options.frames.start);
  list.addOptional("--frames", options.frames.count);
  list.addOptional("--duration", options.frames.duration);
  list.addEach("--at", options.frames.at);
  list.addOptional("--epoch", play.epoch);
  list.addEach("--play", play.play);
  if (!play.space.empty() && play.space != "world") list.addValue("--in", play.space);
  list.addFlag("--local", play.local);
  return list;
}

}  // namespace

CompareOptions mergeOptions(const CompareOptions& given, const CompareOptions& recorded) {
  CompareOptions merged = given;
  const auto inheritIfUnset = [](auto& value, const auto& recordedValue) {
    if (value == std::remove_reference_t<decltype(value)>()) value = recordedValue;
  };
  const auto inheritIfEmpty = [](auto& list, const auto& recordedList) {
    if (list.empty()) list = recordedList;
  };
  inheritIfUnset(merged.tolerance, recorded.tolerance);
  inheritIfUnset(merged.positionTolerance, recorded.positionTolerance);
  inheritIfUnset(merged.angleTolerance, recorded.angleTolerance);
  if (merged.radius == 1) merged.radius = recorded.radius;
  inheritIfUnset(merged.named, recorded.named);
  inheritIfUnset(merged.posesOnly, recorded.posesOnly);
  merged.exclude = recorded.exclude;
  for (const std::string& glob : given.exclude) {
    if (!std::ranges::contains(merged.exclude, glob)) merged.exclude.push_back(glob);
  }
  if (isOpenEnded(given.frames)) {
    merged.frames = recorded.frames;
    if (given.frames.start != 0) merged.frames.start = given.frames.start;
  }

  Options& play = merged.play;
  if (!given.keepFps && play.fps.frames == FrameRate().frames && play.fps.seconds == 1) {
    play.fps = recorded.play.fps;
  }
  inheritIfUnset(play.epoch, recorded.play.epoch);
  inheritIfUnset(play.seed, recorded.play.seed);
  inheritIfUnset(play.keepGoing, recorded.play.keepGoing);
  inheritIfEmpty(play.play, recorded.play.play);
  inheritIfEmpty(play.events, recorded.play.events);
  inheritIfEmpty(play.nodes, recorded.play.nodes);
  if (play.space.empty() && !play.local) {
    play.space = recorded.play.space;
    play.local = recorded.play.local;
  }
  inheritIfEmpty(merged.load.urlMap, recorded.load.urlMap);
  inheritIfEmpty(merged.load.overrides, recorded.load.overrides);
  return merged;
}

bool haveSamePlayback(const CompareOptions& a, const CompareOptions& b) {
  const auto isSameEvent = [](const Event& x, const Event& y) {
    return x.time == y.time && x.field == y.field && x.value == y.value;
  };
  return formatPlaybackArguments(a).arguments == formatPlaybackArguments(b).arguments &&
         std::ranges::equal(a.play.events, b.play.events, isSameEvent);
}

std::vector<std::string> formatArguments(const CompareOptions& options) {
  ArgumentList list = formatPlaybackArguments(options);
  list.addOptional("--tolerance", options.tolerance);
  if (options.radius != 1) list.addValue("--radius", options.radius);
  list.addOptional("--position-tolerance", options.positionTolerance);
  list.addOptional("--angle-tolerance", options.angleTolerance);
  for (const auto& [from, to] : options.map) list.addValue("--map", fmt::format("{}={}", from, to));
  list.addFlag("--named", options.named);
  list.addEach("--exclude", options.exclude);
  list.addFlag("--poses-only", options.posesOnly);
  list.addFlag("--up-axis=z", options.upAxis == UpAxis::z);
  list.addEach("--nodes", options.play.nodes);
  if (options.play.seed != 0) list.addValue("--seed", static_cast<std::int64_t>(options.play.seed));
  list.addFlag("--keep-going", options.play.keepGoing);
  for (const auto& [field, value] : options.load.overrides)
    list.addValue("--set", fmt::format("{}={}", field, value));
  for (const auto& [prefix, directory] : options.load.urlMap) {
    list.addValue("--url-map", fmt::format("{}={}", prefix, directory.string()));
  }
  return std::move(list.arguments);
}

std::string describeOptions(const CompareOptions& options) {
  std::string text = fmt::format("{}", fmt::join(formatArguments(options), " "));
  if (const std::size_t count = options.play.events.size(); count != 0) {
    text += fmt::format("{}{} event{}", text.empty() ? "" : " and ", count, count == 1 ? "" : "s");
  }
  return text;
}

Options copyWithoutEvents(const Options& options) {
  return {.fps = options.fps,
          .epoch = options.epoch,
          .play = options.play,
          .seed = options.seed,
          .nodes = options.nodes,
          .space = options.space,
          .local = options.local,
          .keepGoing = options.keepGoing,
          .threads = options.threads,
          .tuning = options.tuning,
          .onWarning = options.onWarning,
          .onPrint = options.onPrint};
}

}  // namespace orrery
