// orrery view: a page that plays a scene, or overlays two.
#include "orrery/view.hpp"
#include "common.hpp"
#include "compare_options.hpp"

namespace orrery::cli {
namespace {

struct ViewState {
  std::string scene;
  std::string other;
  std::string output;
  ComparisonOptions comparison;
  FrameOptions frames;
  RowOptions rows;
  PlayingOptions playing;
  LoadingOptions loading;

  [[nodiscard]] ExitStatus run() const {
    requireExtension(output, {".html", ".htm"}, "view");
    if (other.empty() && comparison != ComparisonOptions{}) {
      failUsage("the comparison options, such as --tolerance and --map, require a second scene");
    }
    CompareOptions options = comparison.options();
    options.frames = frames.frames();
    options.play = rows.select(playing.options());
    const Scene first = loading.load(scene, options.play);
    std::vector<std::filesystem::path> inputs = playing.inputs(first);
    std::optional<Scene> second;
    if (!other.empty()) {
      second = loading.load(other, options.play);
      inputs.append_range(second->files());
    }
    OutputFile file(output, inputs);
    if (file.isTerminal())
      failUsage("the output is an HTML page, and standard output is a terminal",
                "add -o page.html");
    file.write(second ? viewPage(first, *second, options)
                      : viewPage(first, options.play, options.frames));
    file.commit();
    return success;
  }
};

}  // namespace

Invocation makeViewCommand() {
  const auto state = std::make_shared<ViewState>();
  std::vector<Option> options = {
      makeSceneArgument(state->scene),
      {"OTHER", &state->other, "", "A second scene, to overlay and compare as diff does"},
      makeOutputOption(state->output, "Write the page to FILE")};
  state->comparison.declare(options);
  state->frames.declare(options);
  state->rows.declareNodes(options);
  state->playing.declare(options);
  state->loading.declare(options);
  return {std::move(options), R"(  orrery view solar_system.x3d -o page.html
  orrery view before.x3d after.x3d -o changes.html
  orrery view door.x3d --events door.events --duration 4 -o door.html
)",
          [state] { return state->run(); }};
}

}  // namespace orrery::cli
