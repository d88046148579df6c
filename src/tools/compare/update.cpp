// Records a golden or a dump from a scene.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "base/number_format.hpp"
#include "io/format_detection.hpp"
#include "orrery/output_file.hpp"
#include "tools/compare/golden_recorder.hpp"
#include "tools/compare/input.hpp"
#include "tools/compare/option_merging.hpp"
#include "tools/compare/session_setup.hpp"

namespace orrery {
namespace {

namespace fs = std::filesystem;

enum class TargetKind : std::uint8_t { none, golden, dump };

bool hasContent(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = file_size(path, error);
  return !error && size != 0;
}

/// By its content if the file has any, and otherwise by its name.
TargetKind classifyTarget(const MotionSource& source) {
  const auto* path = std::get_if<fs::path>(&source);
  if (path == nullptr || *path == "-") return TargetKind::none;
  std::error_code ignored;
  if (exists(*path, ignored) && !is_regular_file(*path, ignored)) return TargetKind::none;
  if (!hasContent(*path)) {
    if (path->extension() == ".golden") return TargetKind::golden;
    return getDumpFormat(*path) ? TargetKind::dump : TargetKind::none;
  }
  const ByteStream bytes = ByteStream::fromFile(*path);
  if (isSceneFormat(detectFormat(bytes.start(), bytes.name()))) return TargetKind::none;
  return isGoldenFile(bytes) ? TargetKind::golden : TargetKind::dump;
}

[[noreturn]] void failUpdateUsage() {
  throw Error("usage", "--update requires one scene and one golden or dump", {},
              "the name of a new file ends in .golden, .csv, .jsonl or .npy");
}

void createParentDirectories(const fs::path& path) {
  // A failure is reported when the file is opened.
  std::error_code ignored;
  if (path.has_parent_path()) create_directories(path.parent_path(), ignored);
}

Scene loadSourceScene(const MotionSource& source, const CompareOptions& options, FrameRate rate) {
  ThreadPool threadPool(1);
  Input input(source, threadPool);
  input.loadScene(makeLoadOptions(options, rate));
  if (!input.scene) failUpdateUsage();
  return *input.scene;
}

/// Nothing if the two cannot be compared, as after a change to what the options select.
std::optional<Comparison> compareWithPrevious(const Scene& scene, const fs::path& path,
                                              Options play, bool keepFps) {
  CompareOptions options;
  options.play = std::move(play);
  options.keepFps = keepFps;
  options.play.onWarning = {};
  options.play.onPrint = {};
  try {
    return compare(scene, path, options);
  } catch (const Error&) {
    return std::nullopt;
  }
}

void writeGolden(const Scene& scene, const CompareOptions& options, const fs::path& path,
                 const UpdateOptions& update) {
  ThreadPool threadPool(options.play.threads);
  Session session{.options = options, .threadPool = threadPool};
  SceneSideOwner owner;
  owner.addSingleScene(session, scene);
  requireTracks(session);
  Golden golden = recordGolden(session);
  golden.options = options;
  for (UrlMapping& mapping : golden.options.load.urlMap) {
    std::error_code ignored;
    mapping.directory = proximate(mapping.directory, absolute(path).parent_path(), ignored);
  }
  std::vector<fs::path> inputs = scene.files();
  inputs.insert(inputs.end(), update.dump.inputs.begin(), update.dump.inputs.end());
  createParentDirectories(path);
  OutputFile output(path, inputs);
  output.write(encodeGolden(golden));
  output.commit();
}

GoldenUpdate updateGoldenFile(const MotionSource& source, const fs::path& path,
                              const CompareOptions& given, const UpdateOptions& update) {
  if (update.dump.digits) throw Error("usage", "--digits applies to a dump, not to a golden");
  GoldenUpdate result{
      path, hasContent(path) ? GoldenUpdate::Status::updated : GoldenUpdate::Status::created};
  std::optional<CompareOptions> recorded;
  try {
    ThreadPool threadPool(1);
    if (hasContent(path)) recorded = std::move(Input(path, threadPool).golden->options);
  } catch (const Error&) {
    if (!update.force) throw;
  }
  CompareOptions options = recorded ? mergeOptions(given, *recorded) : given;
  options.map.clear();
  options.scenario.clear();
  options.upAxis = UpAxis::y;
  const Scene scene = loadSourceScene(source, options, options.play.fps);
  if (recorded) {
    result.comparison = compareWithPrevious(scene, path, {.threads = options.play.threads}, false);
    // The directories of --url-map are stored in another form than they are given in.
    recorded->load.urlMap = options.load.urlMap;
    if (!haveSamePlayback(options, *recorded) ||
        formatArguments(options) != formatArguments(*recorded)) {
      for (std::string& text : result.options.emplace(
               std::array{describeOptions(*recorded), describeOptions(options)})) {
        if (text.empty()) text = "the defaults";
      }
    } else if (result.comparison && result.comparison->alike()) {
      result.status = GoldenUpdate::Status::unchanged;
      return result;
    }
  }
  writeGolden(scene, options, path, update);
  return result;
}

/// Nothing if there is no valid dump at `path`. Throws for a file that has never been a dump.
std::optional<DumpSummary> summarizePreviousDump(const fs::path& path, const Options& options) {
  if (!hasContent(path)) return std::nullopt;
  try {
    return summarizeDump(ByteStream::fromFile(path));
  } catch (const Error& error) {
    Diagnostic diagnostic = error.diagnostics().front();
    if (diagnostic.code == "not-a-dump" || !getDumpFormat(path)) throw;
    diagnostic.severity = Severity::warning;
    diagnostic.help = "it is replaced, and its times are not kept";
    if (options.onWarning && diagnostic.code != "empty-dump") options.onWarning(diagnostic);
    return std::nullopt;
  }
}

/// The previous dump's times at the simulation's rate, from `start` on.
Timeline adaptTimeline(const DumpSummary& previous, const Simulation& simulation, double start) {
  const Timeline& times = previous.timeline;
  const FrameRate rate = simulation.options().fps;
  const bool hasSameRate =
      rate.frames * previous.rate.seconds == previous.rate.frames * rate.seconds;
  if (hasSameRate && start == 0) return times;
  return simulation.timeline(
      {.start = std::max(start, times[0].time), .duration = times[times.size() - 1].time});
}

bool haveSameMoments(const Timeline& a, const Timeline& b) {
  if (a.size() != b.size()) return false;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i] != b[i]) return false;
  }
  return true;
}

/// A dump does not record the options that it was written with, so they are easily omitted.
void requireNoLoss(const DumpSummary& previous, const Scene& scene, Options options,
                   const Timeline& timeline, const fs::path& path) {
  options.onPrint = {};
  options.onWarning = {};
  Simulation simulation(scene, std::move(options));
  MotionDetector detector;
  simulation.run(timeline, [&](const Block& block) { detector.add(block); });
  std::unordered_map<std::string, bool> movesByLabel;
  for (std::size_t column = 0; column < simulation.rows().size(); ++column) {
    movesByLabel.emplace(scene.label(simulation.rows()[column]), detector.isMoving(column));
  }
  for (std::size_t column = 0; column < previous.labels.size(); ++column) {
    const std::string& label = previous.labels[column];
    const auto found = movesByLabel.find(label);
    const bool isDropped = found == movesByLabel.end();
    if (!isDropped && (found->second || !previous.motion.isMoving(column))) continue;
    throw Error(
        "update-loses-data",
        isDropped ? fmt::format("--update would remove the row '{}' from the dump", label)
                  : fmt::format("--update would replace the recorded motion of '{}' with a "
                                "constant pose",
                                label),
        {.file = path},
        "give the options that the dump was written with, such as --events, or add --force");
  }
}

GoldenUpdate updateDumpFile(const MotionSource& source, const fs::path& path,
                            const CompareOptions& options, const UpdateOptions& update) {
  GoldenUpdate result{
      path, hasContent(path) ? GoldenUpdate::Status::updated : GoldenUpdate::Status::created};
  Options play = options.play;
  DumpOptions dump = update.dump;
  const std::optional<DumpSummary> previous = summarizePreviousDump(path, play);
  const int previousDigits = previous ? std::min(previous->precision.digits, exactDigits) : 0;
  if (previous) {
    if (!options.keepFps) play.fps = previous->rate;
    if (!play.epoch) play.epoch = previous->epoch;
    if (!dump.format) dump.format = previous->format;
    if (!dump.digits && previousDigits != 0) dump.digits = previousDigits;
  }
  const Scene scene = loadSourceScene(source, options, play.fps);
  Simulation simulation(scene, play);
  const Timeline timeline = previous && isOpenEnded(options.frames)
                                ? adaptTimeline(*previous, simulation, options.frames.start)
                                : simulation.timeline(options.frames);
  if (simulation.rows().empty() || timeline.size() == 0) {
    throw Error("nothing-compared", "the dump would contain no rows", {.file = path});
  }
  if (previous) {
    result.comparison = compareWithPrevious(scene, path, play, true);
    if (result.comparison && result.comparison->alike() && dump.format == previous->format &&
        dump.digits.value_or(0) == previousDigits &&
        simulation.rows().size() == previous->labels.size() &&
        haveSameMoments(timeline, previous->timeline)) {
      result.status = GoldenUpdate::Status::unchanged;
      return result;
    }
    if (!update.force) requireNoLoss(*previous, scene, std::move(play), timeline, path);
  }
  createParentDirectories(path);
  writeDump(simulation, timeline, path, dump);
  return result;
}

}  // namespace

GoldenUpdate updateGolden(const MotionSource& a, const MotionSource& b,
                          const CompareOptions& options, const UpdateOptions& update) {
  validateOptions(options);
  const std::array kinds{classifyTarget(a), classifyTarget(b)};
  if ((kinds[0] == TargetKind::none) == (kinds[1] == TargetKind::none)) failUpdateUsage();
  const bool isSecond = kinds[1] != TargetKind::none;
  const auto& path = std::get<fs::path>(isSecond ? b : a);
  return kinds[isSecond ? 1 : 0] == TargetKind::golden
             ? updateGoldenFile(isSecond ? a : b, path, options, update)
             : updateDumpFile(isSecond ? a : b, path, options, update);
}

}  // namespace orrery
