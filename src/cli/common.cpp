#include "common.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cctype>
#include <climits>
#include <cstdio>
#include <ranges>

#include "orrery/times.hpp"

namespace orrery::cli {
namespace {

std::atomic<bool> isProgressShown = false;

void clearProgress() {
  if (isProgressShown.exchange(false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace

Option makeSceneArgument(std::string& path) {
  return {"SCENE", &path, "",
          "An X3D, VRML, HTML or glTF file, plain or gzipped; - is standard input", true};
}

Option makeOutputOption(std::string& path, std::string help, bool required) {
  return {"-o,--output", &path, "FILE", std::move(help), required};
}

Option makeJsonOption(bool& json) { return {"--json", &json, "", "Print JSON, for scripts"}; }

Option makeTimeOption(std::optional<double>& time) {
  return {.names = "--at",
          .target = &time,
          .valueName = "T",
          .help = "The time or date (default 0)",
          .syntax = Option::Syntax::time};
}

std::vector<std::string> listFlagNames(const Option& option) {
  std::vector<std::string> names;
  if (!option.names.starts_with('-')) return names;
  for (const auto name : std::views::split(option.names, ',')) {
    names.emplace_back(std::string_view(name));
  }
  return names;
}

Option makeDumpFormatOption(std::optional<DumpFormat>& format) {
  return {.names = "--format",
          .target =
              [&format](const std::string& name) {
                format = name == "table" ? DumpFormat::table : getDumpFormat("dump." + name);
              },
          .valueName = "FORMAT",
          .help = "csv (default in a pipe), jsonl, table (default on a terminal) or npy",
          .choices = {"csv", "jsonl", "table", "npy"}};
}

void LoadingOptions::declare(std::vector<Option>& options) {
  options.push_back({"--url-map", &urlMap, "PREFIX=DIRECTORY",
                     "Read URLs that start with PREFIX from DIRECTORY; repeatable"});
  options.push_back(
      {"--set", &overrides, "NODE.FIELD=VALUE", "Replace a field's initial value; repeatable"});
}

LoadOptions LoadingOptions::options() const {
  LoadOptions result;
  for (const std::string& mapping : urlMap) {
    auto [prefix, directory] = splitAtEquals(mapping, "--url-map", "PREFIX=DIRECTORY");
    result.urlMap.push_back({std::move(prefix), std::move(directory)});
  }
  for (const std::string& assignment : overrides) {
    auto [field, value] = splitAtEquals(assignment, "--set", "NODE.FIELD=VALUE");
    result.overrides.push_back({std::move(field), std::move(value)});
  }
  return result;
}

Scene LoadingOptions::load(const std::string& path, const Options& firstFrame) const {
  LoadOptions loadOptions = options();
  loadOptions.firstFrame = {.fps = firstFrame.fps,
                            .epoch = firstFrame.epoch,
                            .play = firstFrame.play,
                            .seed = firstFrame.seed};
  // An event file may have millions of later events.
  std::ranges::copy_if(firstFrame.events, std::back_inserter(loadOptions.firstFrame.events),
                       [](const Event& event) { return event.time <= 0; });
  return Scene::fromFile(path, loadOptions);
}

void ThreadsOption::declare(std::vector<Option>& options) {
  options.push_back(
      {"--threads", &count, "N", "Threads to use (default: all cores); changes no result"});
}

unsigned ThreadsOption::get() const {
  constexpr std::int64_t maxThreadCount = 1024;
  if (count && (*count < 1 || *count > maxThreadCount)) {
    failUsage(fmt::format("--threads must be from 1 to {}, not {}", maxThreadCount, *count));
  }
  return static_cast<unsigned>(count.value_or(0));
}

void PlayingOptions::declare(std::vector<Option>& options) {
  const Option::Callback setStep = [this](const std::string& text) {
    const double step = parseDurationArgument("--step", text);
    if (step <= 0) failUsage(fmt::format("--step must be positive, not '{}'", text));
    const FrameRate rate = makeFrameRate(step);
    fps = fmt::format("{}/{}", rate.frames, rate.seconds);
  };
  options.insert(
      options.end(),
      {{"--fps", &fps, "RATE", "Frames per second, such as 24 or 30000/1001 (default 60)"},
       {.names = "--step",
        .target = setStep,
        .valueName = "DT",
        .help = "The time between frames, such as 0.1 or 1d, instead of --fps",
        .excludes = {"--fps"}},
       {.names = "--epoch",
        .target = &epoch,
        .valueName = "TIME",
        .help = "The X3D time or date of frame 0",
        .syntax = Option::Syntax::epoch},
       {"--play", &play, "TIMER",
        "Start this TimeSensor, HAnimMotion or glTF animation at t = 0; repeatable"},
       {"--events", &events, "FILE", "Send the events in FILE: lines of TIME NODE.FIELD VALUE"},
       {"--seed", &seed, "N", "Seed for Scripts' Math.random (default 0)"},
       {"--keep-going", &keepGoing, "", "Report errors as warnings, and continue as browsers do"}});
  threads.declare(options);
}

Options PlayingOptions::options() const {
  Options result;
  if (!fps.empty()) result.fps = FrameRate::parse(fps);
  result.epoch = epoch;
  result.play = play;
  if (!events.empty()) result.events = readEvents(events);
  result.seed = static_cast<std::uint64_t>(seed.value_or(0));
  result.keepGoing = keepGoing;
  result.threads = threads.get();
  result.onWarning = report;
  result.onPrint = [](std::string_view text) {
    printMessage(fmt::format("{}{}", text, text.ends_with('\n') ? "" : "\n"));
  };
  return result;
}

std::vector<std::filesystem::path> PlayingOptions::inputs(const Scene& scene) const {
  std::vector<std::filesystem::path> files = scene.files();
  if (!events.empty()) files.emplace_back(events);
  return files;
}

void FrameOptions::declare(std::vector<Option>& options) {
  options.insert(
      options.end(),
      {{"--frames", &count, "N", "Frames 0 to N-1"},
       {.names = "--duration",
        .target = &duration,
        .valueName = "DURATION",
        .help = "All frames up to this time, such as 5 or 2min (default: each cycle once)",
        .excludes = {"--frames"},
        .syntax = Option::Syntax::duration},
       {.names = "--start",
        .target = &start,
        .valueName = "T",
        .help = "Omit the frames before this time or date",
        .syntax = Option::Syntax::time},
       {.names = "--end",
        .target = &duration,
        .valueName = "T",
        .help = "Omit the frames after this time or date",
        .excludes = {"--frames", "--duration"},
        .syntax = Option::Syntax::time},
       {.names = "--at",
        .target = &at,
        .valueName = "T,...",
        .help = "Only these times or dates",
        .delimiter = ',',
        .excludes = {"--frames", "--duration", "--start", "--end"},
        .syntax = Option::Syntax::time}});
}

Frames FrameOptions::frames() const {
  return {.start = start.value_or(0), .count = count, .duration = duration, .at = at};
}

void RowOptions::declareNodes(std::vector<Option>& options) {
  options.push_back({.names = "--nodes",
                     .target = &nodes,
                     .valueName = "GLOB,...",
                     .help = "Only the rows with these labels; * and ? are wildcards",
                     .delimiter = ','});
}

void RowOptions::declare(std::vector<Option>& options) {
  declareNodes(options);
  declareSpace(options);
}

void RowOptions::declareSpace(std::vector<Option>& options) {
  options.insert(options.end(), {{"--in", &space, "NODE", "Poses in this node's space"},
                                 {.names = "--local",
                                  .target = &local,
                                  .valueName = "",
                                  .help = "Poses in their parents' spaces",
                                  .excludes = {"--in"}}});
}

Options RowOptions::select(Options options) const {
  options.nodes = nodes;
  options.space = space;
  options.local = local;
  return options;
}

void DigitsOption::declare(std::vector<Option>& options) {
  options.push_back({"--digits", &digits, "N", "Round to N significant digits (default: exact)"});
}

std::optional<int> DigitsOption::get() const {
  if (!digits) return std::nullopt;
  return static_cast<int>(std::clamp<std::int64_t>(*digits, INT_MIN, INT_MAX));
}

void print(std::string_view text, const std::string& path,
           std::span<const std::filesystem::path> inputs) {
  clearProgress();
  try {
    OutputFile output(path, inputs);
    output.write(text);
    output.commit();
  } catch (const Error& error) {
    if (!isClosedPipe(error)) throw;
  }
}

void printMessage(std::string_view text) {
  clearProgress();
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void report(const Diagnostic& diagnostic) { printMessage(toString(diagnostic)); }

void failUsage(std::string message, std::string help) {
  throw Error("usage", std::move(message), {.file = "orrery"}, std::move(help));
}

std::pair<std::string, std::string> splitAtEquals(const std::string& text, std::string_view option,
                                                  std::string_view form) {
  const std::size_t equals = text.find('=', 1);
  if (equals == std::string::npos || equals + 1 == text.size()) {
    failUsage(fmt::format("{} requires {}, not '{}'", option, form, text));
  }
  return {text.substr(0, equals), text.substr(equals + 1)};
}

double parseDurationArgument(std::string_view option, const std::string& text) {
  if (const std::optional<double> seconds = parseDuration(text)) return *seconds;
  failUsage(fmt::format("{} requires a duration, not '{}'", option, text),
            text.contains(',') ? "write a decimal point, not a comma"
                               : "write seconds, or a number with a unit: ms, s, min, h or d");
}

void requireExtension(const std::string& path, std::initializer_list<std::string_view> extensions,
                      std::string_view command) {
  std::string name = std::filesystem::path(path).filename();
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  if (name.ends_with(".gz")) name.resize(name.size() - 3);
  const std::string extension = std::filesystem::path(name).extension();
  if (extension.empty() || std::ranges::contains(extensions, extension)) return;
  failUsage(fmt::format("{} does not write {} files", command, extension),
            fmt::format("use the extension {}", fmt::join(extensions, " or ")));
}

Progress::Progress(bool isEnabled, std::string_view unit)
    : isEnabled_(isEnabled && isatty(STDERR_FILENO) != 0), unit_(unit) {}

Progress::~Progress() { clearProgress(); }

void Progress::update(std::size_t doneCount, std::size_t totalCount) {
  if (!isEnabled_ || doneCount == 0 || doneCount > totalCount) return;
  const Clock::time_point now = Clock::now();
  if (now < nextUpdate_) return;
  nextUpdate_ = now + std::chrono::milliseconds(200);
  const double fraction = static_cast<double>(doneCount) / static_cast<double>(totalCount);
  const double elapsed = std::chrono::duration<double>(now - start_).count();
  printMessage(fmt::format("{} {} of {} ({:.0f}%), {:.0f} s remaining", unit_, doneCount,
                           totalCount, 100 * fraction, elapsed * (1 / fraction - 1)));
  isProgressShown = true;
}

}  // namespace orrery::cli
