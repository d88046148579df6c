// orrery diff: compares the motion of two scenes, goldens or dumps.
#include "compare_options.hpp"

namespace orrery::cli {
namespace {

struct DiffState {
  std::string pathA;
  std::string pathB;
  bool json = false;
  bool update = false;
  bool force = false;
  std::string output;
  ComparisonOptions comparing;
  DigitsOption digits;
  FrameOptions frames;
  RowOptions rows;
  PlayingOptions playing;
  LoadingOptions loading;

  [[nodiscard]] ExitStatus run() const {
    Progress progress;
    CompareOptions options = comparing.options();
    options.frames = frames.frames();
    options.play = rows.select(playing.options());
    options.keepFps = !playing.fps.empty();
    options.load = loading.options();
    options.onProgress = progress.listener();
    if (update) {
      const DumpOptions dump{{}, digits.get(), {playing.events}, progress.listener()};
      print(toString(updateGolden(pathA, pathB, options, {dump, force})));
      return success;
    }
    if (digits.get()) failUsage("--digits requires --update", "--tolerance loosens a comparison");
    if (force) failUsage("--force requires --update");
    const Comparison comparison = compare(pathA, pathB, options);
    std::vector<std::filesystem::path> inputs = comparison.files;
    inputs.emplace_back(playing.events);
    print(json ? toJson(comparison) : toString(comparison), output, inputs);
    return comparison.alike() ? success : checkFailed;
  }
};

}  // namespace

void ComparisonOptions::declare(std::vector<Option>& options) {
  options.insert(
      options.end(),
      {{"--tolerance", &tolerance, "X",
        "Allowed relative difference (default: rounding error only)"},
       {"--radius", &radius, "R", "Divides --tolerance for orientation and scale (default 1)"},
       {"--position-tolerance", &positionTolerance, "METRES", "Allowed distance between positions"},
       {"--angle-tolerance", &angleTolerance, "RADIANS", "Allowed angle between orientations"},
       {.names = "--map",
        .target = &map,
        .valueName = "OLD=NEW",
        .help = "Pair a renamed node; repeatable",
        .delimiter = ','},
       {"--named", &named, "", "Exclude rows that have no DEF name"},
       {.names = "--exclude",
        .target = &exclude,
        .valueName = "GLOB,...",
        .help = "Exclude the rows, fields, meshes and scenarios with these labels",
        .delimiter = ','},
       {"--poses-only", &posesOnly, "", "Exclude visibility, fields and vertices"},
       {"--up-axis", &upAxis, "AXIS", "The up axis of the second side: y (default) or z"},
       {"--scenario", &scenario, "NAME", "Compare only this scenario: idle, a sensor or a timer"}});
}

CompareOptions ComparisonOptions::options() const {
  const bool isZUp = upAxis == "z" || upAxis == "Z";
  if (!isZUp && !upAxis.empty() && upAxis != "y" && upAxis != "Y") {
    failUsage("--up-axis must be y or z, not '" + upAxis + "'");
  }
  CompareOptions result{.tolerance = tolerance,
                        .radius = radius.value_or(1),
                        .positionTolerance = positionTolerance,
                        .angleTolerance = angleTolerance,
                        .named = named,
                        .exclude = exclude,
                        .posesOnly = posesOnly,
                        .upAxis = isZUp ? UpAxis::z : UpAxis::y,
                        .scenario = scenario};
  for (const std::string& rename : map) {
    auto [from, to] = splitAtEquals(rename, "--map", "OLD=NEW");
    result.map.push_back({std::move(from), std::move(to)});
  }
  return result;
}

Invocation makeDiffCommand() {
  const auto state = std::make_shared<DiffState>();
  std::vector<Option> options = {
      {"A", &state->pathA, "", "A scene, a golden, or a dump; - is standard input", true},
      {"B", &state->pathB, "", "The other side", true}};
  state->comparing.declare(options);
  options.insert(
      options.end(),
      {makeJsonOption(state->json),
       makeOutputOption(state->output, "Write the report to FILE"),
       {.names = "--update",
        .target = &state->update,
        .valueName = "",
        .help = "Record the golden or the dump from the scene, keeping its options",
        .excludes = {"--output", "--json", "--scenario"}},
       {"--force", &state->force, "", "Update even if that discards recorded rows or motion"}});
  state->digits.declare(options);
  state->frames.declare(options);
  state->rows.declare(options);
  state->playing.declare(options);
  state->loading.declare(options);
  return {std::move(options), R"(  orrery diff before.x3d after.x3d
  orrery diff arm.x3d arm.golden --update    record a golden
  orrery diff arm.x3d arm.golden             exit status 1 if the motion has changed
  orrery diff flat.x3d regrouped.x3d --named --map Hand=Gripper --tolerance 1e-6
)",
          [state] { return state->run(); }};
}

}  // namespace orrery::cli
