// orrery plot: an SVG chart of paths, or of values against time.
#include "orrery/plot.hpp"
#include "common.hpp"

namespace orrery::cli {
namespace {

struct PlotState {
  std::string scene;
  std::string output;
  std::string view;
  std::vector<std::string> fields;
  std::vector<std::string> measures;
  FrameOptions frames;
  RowOptions rows;
  PlayingOptions playing;
  LoadingOptions loading;

  [[nodiscard]] PlotView getView() const {
    if (view == "top") return PlotView::top;
    if (view == "front") return PlotView::front;
    if (view == "side") return PlotView::side;
    return view == "time" ? PlotView::time : PlotView::widest;
  }

  [[nodiscard]] ExitStatus run() const {
    requireExtension(output, {".svg"}, "plot");
    if (!(fields.empty() && measures.empty()) && !view.empty() && view != "time") {
      failUsage("--fields and --measure are plotted against time, not with --view " + view);
    }
    Options options = rows.select(playing.options());
    options.fields = fields;
    const Scene loaded = loading.load(scene, options);
    print(measures.empty() ? plotSvg(loaded, options, frames.frames(), getView())
                           : plotMeasuresSvg(loaded, measures, options, frames.frames()),
          output, playing.inputs(loaded));
    return success;
  }
};

}  // namespace

Invocation makePlotCommand() {
  const auto state = std::make_shared<PlotState>();
  std::vector<Option> options = {
      makeSceneArgument(state->scene),
      makeOutputOption(state->output, "Write the SVG to FILE"),
      {.names = "--view",
       .target = &state->view,
       .valueName = "VIEW",
       .help = "Paths from the top, front or side (default: the widest); or x, y, z against time",
       .choices = {"top", "front", "side", "time"}}};
  state->frames.declare(options);
  state->rows.declare(options);
  options.push_back({.names = "--fields",
                     .target = &state->fields,
                     .valueName = "NODE.FIELD,...",
                     .help = "Plot these fields' values against time instead",
                     .delimiter = ',',
                     .excludes = {"--nodes", "--in", "--local"}});
  options.push_back(
      {.names = "--measure",
       .target = &state->measures,
       .valueName = "MEASURE",
       .help = "Plot a measure, such as 'speed(Moon)', against time instead; repeatable",
       .excludes = {"--nodes", "--in", "--local", "--fields"}});
  state->playing.declare(options);
  state->loading.declare(options);
  return {std::move(options), R"(  orrery plot solar_system.x3d -o orbits.svg
  orrery plot solar_system.x3d --nodes Moon --view time -o moon.svg
  orrery plot door.x3d --events door.events --fields Door.rotation -o door.svg
  orrery plot solar_system.x3d --measure 'distance(Moon, Sun)' -o distance.svg
)",
          [state] { return state->run(); }};
}

}  // namespace orrery::cli
