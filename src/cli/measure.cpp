// orrery measure: distances, speeds and other measures of motion.
#include "orrery/measure.hpp"

#include <unistd.h>

#include "common.hpp"

namespace orrery::cli {
namespace {

struct MeasureState {
  std::string scene;
  std::vector<std::string> measures;
  bool summary = false;
  bool json = false;
  std::string output;
  std::optional<DumpFormat> format;
  DigitsOption digits;
  FrameOptions frames;
  RowOptions rows;
  PlayingOptions playing;
  LoadingOptions loading;

  [[nodiscard]] ExitStatus run() const {
    for (const std::string& measure : measures) checkMeasureSyntax(measure);
    const Options options = rows.select(playing.options());
    const Scene loaded = loading.load(scene, options);
    if (summary) {
      const auto summaries = summarizeMeasures(loaded, measures, options, frames.frames());
      print(json || output.ends_with(".json") ? toJson(summaries, options.epoch)
            : output.ends_with(".csv")        ? toCsv(summaries, options.epoch)
                                              : toString(summaries, options.epoch),
            output, playing.inputs(loaded));
      return success;
    }
    Progress progress((!output.empty() && output != "-") || isatty(STDOUT_FILENO) == 0);
    writeMeasures(loaded, measures, output, options, frames.frames(),
                  {json ? DumpFormat::jsonl : format, digits.get(), playing.inputs(loaded),
                   progress.listener()});
    return success;
  }
};

}  // namespace

Invocation makeMeasureCommand() {
  const auto state = std::make_shared<MeasureState>();
  std::vector<Option> options = {
      makeSceneArgument(state->scene),
      {"MEASURE", &state->measures, "",
       "x(N), y(N), z(N), distance(A, B), speed(N), acceleration(N), angular_speed(N), "
       "aim_error(N, AXIS, TARGET), period(N), path_length(N) or field(NODE.FIELD)",
       true},
      {"--summary", &state->summary, "", "Print the minimum, maximum and mean of each measure"},
      makeJsonOption(state->json),
      makeOutputOption(state->output, "Write to FILE, in the format of its extension"),
      makeDumpFormatOption(state->format)};
  options.back().excludes = {"--summary", "--json"};
  state->digits.declare(options);
  options.back().excludes = {"--summary"};
  state->frames.declare(options);
  state->rows.declareSpace(options);
  state->playing.declare(options);
  state->loading.declare(options);
  return {std::move(options),
          R"END(  orrery measure solar_system.x3d "distance(Moon, Earth)" "period(Earth)" --summary
  orrery measure solar_system.x3d "speed(Moon, Earth)" --fps 10 -o speed.csv
  orrery measure planets.x3d "distance(Earth, Mars)" --start 2003-01-01 --end 2004-01-01 --step 1d --summary
)END",
          [state] { return state->run(); }};
}

}  // namespace orrery::cli
