// orrery run: dumps poses, field values or vertices.
#include <unistd.h>

#include "common.hpp"
#include "orrery/dump.hpp"
#include "orrery/vertices.hpp"

namespace orrery::cli {
namespace {

struct RunState {
  std::string scene;
  std::string output;
  std::optional<DumpFormat> format;
  DigitsOption digits;
  std::vector<std::string> fields;
  bool dumpsVertices = false;
  FrameOptions frames;
  RowOptions rows;
  PlayingOptions playing;
  LoadingOptions loading;

  static void warnIfEmpty(const Timeline& timeline) {
    if (timeline.size() != 0) return;
    report({Severity::warning,
            "no-frames",
            {},
            "the requested time range contains no frame",
            "--frames and --duration count from frame 0, not from --start"});
  }

  [[nodiscard]] DumpOptions makeDumpOptions(const Scene& loaded, Progress& progress) const {
    std::vector<std::filesystem::path> inputs = playing.inputs(loaded);
    inputs.emplace_back(scene);
    return {format, digits.get(), std::move(inputs), progress.listener()};
  }

  [[nodiscard]] ExitStatus run() const {
    Options options = rows.select(playing.options());
    options.fields = fields;
    const Scene loaded = loading.load(scene, options);
    Progress progress((!output.empty() && output != "-") || isatty(STDOUT_FILENO) == 0);
    if (dumpsVertices) {
      VertexSimulation simulation(loaded, std::move(options));
      if (simulation.getMeshCount() == 0) {
        report({Severity::warning,
                "no-meshes",
                {.file = scene},
                "no selected Shape has explicit coordinates",
                "primitives such as Box and Sphere have no vertices to dump"});
      }
      const Timeline timeline = simulation.makeTimeline(frames.frames());
      warnIfEmpty(timeline);
      writeVertexDump(simulation, timeline, output, makeDumpOptions(loaded, progress));
    } else {
      Simulation simulation(loaded, std::move(options));
      const Timeline timeline = simulation.timeline(frames.frames());
      warnIfEmpty(timeline);
      writeDump(simulation, timeline, output, makeDumpOptions(loaded, progress));
    }
    return success;
  }
};

}  // namespace

Invocation makeRunCommand() {
  const auto state = std::make_shared<RunState>();
  std::vector<Option> options = {
      makeSceneArgument(state->scene),
      makeOutputOption(state->output,
                       "Write to FILE, in the format of its extension; .gz compresses"),
      makeDumpFormatOption(state->format)};
  state->digits.declare(options);
  state->frames.declare(options);
  state->rows.declare(options);
  options.push_back({.names = "--fields",
                     .target = &state->fields,
                     .valueName = "NODE.FIELD,...",
                     .help = "Dump these fields' values instead of poses",
                     .delimiter = ',',
                     .excludes = {"--nodes", "--in", "--local"}});
  options.push_back(
      {.names = "--vertices",
       .target = &state->dumpsVertices,
       .valueName = {},
       .help = "Dump the vertices of meshes, after skinning and morphing, instead of poses",
       .excludes = {"--fields", "--local"}});
  state->playing.declare(options);
  state->loading.declare(options);
  return {std::move(options), R"(  orrery run solar_system.x3d --at 10
  orrery run solar_system.x3d --fps 30 --duration 5 -o motion.csv
  orrery run solar_system.x3d --nodes Moon --in Earth --format jsonl
  orrery run door.x3d --events click.txt --duration 3 -o door.npy
  orrery run door.x3d --fields Clock.fraction_changed --play Clock
  orrery run skinned_character.x3d --vertices -o skin.npy
)",
          [state] { return state->run(); }};
}

}  // namespace orrery::cli
