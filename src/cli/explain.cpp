// orrery explain: how a node's pose is computed.
#include "common.hpp"
#include "orrery/inspect.hpp"

namespace orrery::cli {
namespace {

struct ExplainState {
  std::string scene;
  std::string output;
  std::string node;
  std::optional<double> at;
  std::optional<std::int64_t> ancestors;
  PlayingOptions playing;
  LoadingOptions loading;

  [[nodiscard]] ExitStatus run() const {
    if (ancestors && *ancestors < 0) failUsage("--ancestors must not be negative");
    ExplainOptions explainOptions{node, at.value_or(0)};
    if (ancestors) explainOptions.ancestors = static_cast<std::size_t>(*ancestors);
    const Options options = playing.options();
    const Scene loaded = loading.load(scene, options);
    print(explain(loaded, explainOptions, options), output, playing.inputs(loaded));
    return success;
  }
};

}  // namespace

Invocation makeExplainCommand() {
  const auto state = std::make_shared<ExplainState>();
  std::vector<Option> options = {
      makeSceneArgument(state->scene),
      {"NODE", &state->node, "", "A row's label, as 'orrery tree' lists them", true},
      makeTimeOption(state->at),
      {"--ancestors", &state->ancestors, "N", "Explain up to N ancestors one by one (default 40)"},
      makeOutputOption(state->output, "Write to FILE")};
  state->playing.declare(options);
  state->loading.declare(options);
  return {std::move(options), R"(  orrery explain solar_system.x3d Moon --at 10
  orrery explain door.x3d Door --at 2 --events door.events
)",
          [state] { return state->run(); }};
}

}  // namespace orrery::cli
