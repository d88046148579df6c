// Scalar measures of motion, such as "distance(Moon, Earth)", and assertions on them.
// docs/measuring.md defines the measures.
#pragma once

#include <map>

#include "orrery/dump.hpp"

namespace orrery {

/// For a name in a measure, the other names that a scene may use. Letter case is ignored.
using Aliases = std::map<std::string, std::vector<std::string>, std::less<>>;

/// The values of some measures: `columns[measureIndex][momentIndex]`.
struct MeasureTable {
  std::vector<std::string> names;
  std::vector<Moment> moments;
  std::vector<std::vector<double>> columns;
};

/// Throws if `measure` is not valid in any scene.
void checkMeasureSyntax(std::string_view measure);

// In the functions below, `options.space` or `options.local` selects the space of the measures of
// one row that do not name a space. `options.nodes` and `options.fields` are not used.

[[nodiscard]] MeasureTable sampleMeasures(const Scene& scene, std::span<const std::string> measures,
                                          const Options& options = {}, const Frames& frames = {});

/// Streams one column for each measure to `path`, as `writeDump` does for fields.
void writeMeasures(const Scene& scene, std::span<const std::string> measures,
                   const std::filesystem::path& path, const Options& options = {},
                   const Frames& frames = {}, const DumpOptions& dumpOptions = {});

struct MeasureSummary {
  std::string measure;
  double min = 0;
  double minTime = 0;
  double max = 0;
  double maxTime = 0;
  double mean = 0;  ///< Over the frames.
};

/// Extrema are refined between frames if the motion is in closed form and `frames.at` is empty.
[[nodiscard]] std::vector<MeasureSummary> summarizeMeasures(const Scene& scene,
                                                            std::span<const std::string> measures,
                                                            const Options& options = {},
                                                            const Frames& frames = {});
// With an `epoch`, these also give the times as dates.
/// An aligned table.
[[nodiscard]] std::string toString(std::span<const MeasureSummary> summaries,
                                   std::optional<double> epoch = {});
[[nodiscard]] std::string toJson(std::span<const MeasureSummary> summaries,
                                 std::optional<double> epoch = {});
[[nodiscard]] std::string toCsv(std::span<const MeasureSummary> summaries,
                                std::optional<double> epoch = {});

/// Requires at least one of `equals`, `min` and `max`.
struct Assertion {
  std::string measure;
  std::optional<double> equals{};
  std::optional<double> min{};
  std::optional<double> max{};
  /// Absolute. The default allows rounding error: 1e-9 times max(1, |equals|).
  std::optional<double> tolerance{};
  std::optional<double> from{};  ///< The default is the first frame of the run.
  std::optional<double> to{};    ///< The default is the last frame of the run.
  std::vector<double> at{};      ///< Only these times.
  bool ever = false;             ///< One passing time is sufficient.
};

struct AssertionResult {
  bool passed = false;
  /// The value furthest outside the bounds; with `ever`, the nearest. NaN if it is undefined.
  double value = 0;
  double time = 0;
  std::string report{};
};

/// Throws if the assertion is not valid in any scene.
void validateAssertion(const Assertion& assertion);

/// Plays the scene once for all assertions. An assertion whose measure is undefined in this scene
/// fails; an error that stops the simulation is thrown.
[[nodiscard]] std::vector<AssertionResult> checkAssertions(const Scene& scene,
                                                           std::span<const Assertion> assertions,
                                                           const Options& options = {},
                                                           const Frames& frames = {},
                                                           const Aliases& aliases = {});

}  // namespace orrery
