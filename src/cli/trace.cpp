// orrery trace: every event in order, with its cause.
#include "common.hpp"
#include "orrery/inspect.hpp"

namespace orrery::cli {
namespace {

struct TraceState {
  std::string scene;
  std::string output;
  TraceOptions trace;
  FrameOptions frames;
  PlayingOptions playing;
  LoadingOptions loading;

  [[nodiscard]] ExitStatus run() {
    Options options = playing.options();
    const Scene loaded = loading.load(scene, options);
    trace.frames = frames.frames();
    trace.json = trace.json || output.ends_with(".jsonl");
    OutputFile file(output, playing.inputs(loaded));
    try {
      writeTrace(loaded, trace, std::move(options),
                 [&](std::string_view text) { file.write(text); });
    } catch (const Error&) {
      // The last events show the cause of the error.
      file.flush();
      throw;
    }
    file.commit();
    return success;
  }
};

Option makeFilterOption(std::string name, std::vector<std::string>& target, std::string valueName,
                        std::string help) {
  return {.names = std::move(name),
          .target = &target,
          .valueName = std::move(valueName),
          .help = std::move(help),
          .delimiter = ','};
}

}  // namespace

Invocation makeTraceCommand() {
  const auto state = std::make_shared<TraceState>();
  TraceOptions& trace = state->trace;
  std::vector<Option> options = {
      makeSceneArgument(state->scene),
      makeFilterOption("--nodes", trace.nodes, "GLOB,...", "Only events of these nodes"),
      makeFilterOption("--fields", trace.fields, "GLOB,...", "Only events of these NODE.FIELDs"),
      makeFilterOption("--kinds", trace.kinds, "KIND,...",
                       "Only sent, received, ignored or loop-break"),
      {"--json", &trace.json, "", "Print one JSON object on each line"},
      makeOutputOption(state->output, "Write to FILE; .jsonl implies --json")};
  state->frames.declare(options);
  state->playing.declare(options);
  state->loading.declare(options);
  return {std::move(options), R"(  orrery trace solar_system.x3d --frames 1
  orrery trace door.x3d --events door.events --fields '*.isActive,*Time'
  orrery trace scene.x3d --kinds ignored,loop-break --json
)",
          [state] { return state->run(); }};
}

}  // namespace orrery::cli
