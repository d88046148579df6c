// Selects the scenarios, times and rows of a page.
#include "orrery/view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <set>

#include "runtime/simulation/internal_access.hpp"
#include "tools/view/page_builder.hpp"
#include "tools/view/verdict.hpp"

namespace orrery {
namespace {

constexpr std::size_t maxScenarioCount = 32;
/// The frames on each side of a difference that lies beyond the default duration.
constexpr std::int64_t lateContextFrameCount = 30;

/// Selects poses in world space. Each warning is passed on once, however many simulations emit it.
Options normalizeOptions(Options options) {
  options.fields.clear();
  options.space.clear();
  options.local = false;
  if (options.onWarning) {
    options.onWarning = [forward = options.onWarning,
                         seen =
                             std::make_shared<std::set<std::string>>()](const Diagnostic& warning) {
      if (seen->insert(toString(warning)).second) forward(warning);
    };
  }
  return options;
}

Options applyScenario(Options options, const Scenario& scenario) {
  options.events.append_range(scenario.events);
  options.play.append_range(scenario.play);
  return options;
}

/// Returns the requested frames. Within its limit, the default range is extended to `minEnd`, and
/// to cover animated colors, visibility and vertices.
Timeline buildPageTimeline(const Simulation& simulation, Frames frames, double minEnd,
                           Notes& notes) {
  Timeline timeline = buildExportTimeline(simulation, frames);
  if (frames.count || frames.duration || !frames.at.empty()) return timeline;
  const AppearanceFieldSource fields(simulation.scene(), simulation.options(), notes);
  const double end =
      std::min(std::max(minEnd, fields.getNaturalDuration()), Frames::maxDefaultDuration);
  if (end <= timeline[timeline.size() - 1].time) return timeline;
  frames.duration = end;
  return buildExportTimeline(simulation, frames);
}

/// Accumulates, over scenarios, which rows of a scene are selected and which of them can move.
struct RowCandidates {
  std::vector<RowId> rows{};
  std::vector<bool> isMoving{};

  void addSimulation(Simulation& simulation) {
    const std::vector<bool> isColumnMoving = findMovingColumns(simulation, Timeline({Moment{}}));
    rows.clear();
    isMoving.resize(simulation.scene().rowCount());
    for (const std::size_t row : simulation.rows()) {
      if (isColumnMoving[rows.size()]) isMoving[row] = true;
      rows.push_back(static_cast<RowId>(row));
    }
  }
};

void reportOmittedScenarios(std::size_t totalCount, Notes& notes) {
  if (totalCount <= maxScenarioCount) return;
  notes.add("thinned", fmt::format("showing {} of {} scenarios", maxScenarioCount, totalCount),
            "select rows with --nodes, or one input with --play or --events");
}

void reportUnplayableScenario(std::string_view name, std::string_view reason, Notes& notes) {
  notes.add("scenario-omitted", fmt::format("scenario '{}' is omitted: {}", name, reason));
}

/// Returns the shortest trailing parts of the scenes' paths that differ.
std::array<std::string, 2> getDistinctNames(const Scene& first, const Scene& second) {
  std::array<std::filesystem::path, 2> paths{getGraph(first).documents[0]->source.getName(),
                                             getGraph(second).documents[0]->source.getName()};
  std::array<std::string, 2> names;
  while (names[0] == names[1] && (paths[0].has_filename() || paths[1].has_filename())) {
    for (std::size_t side = 0; side < 2; ++side) {
      if (!paths[side].has_filename()) continue;
      names[side] =
          paths[side].filename().string() + (names[side].empty() ? "" : "/") + names[side];
      paths[side] = paths[side].parent_path();
    }
  }
  if (names[0] != names[1]) return names;
  return {getSceneTitle(first) + " (A)", getSceneTitle(second) + " (B)"};
}

/// Returns the indices of the compared scenarios that fit in a page, preferring those that differ.
std::vector<std::size_t> selectScenarios(const Comparison& comparison, Notes& notes) {
  std::vector<std::size_t> indices;
  for (const Comparison::ScenarioResult& result : comparison.scenarios) {
    if (result.status == Comparison::ScenarioResult::Status::notCompared) {
      reportUnplayableScenario(result.name, result.reason, notes);
    } else {
      indices.push_back(static_cast<std::size_t>(&result - comparison.scenarios.data()));
    }
  }
  reportOmittedScenarios(indices.size(), notes);
  std::ranges::stable_partition(indices, [&](std::size_t index) {
    return index == 0 || comparison.scenarios[index].first.has_value();
  });
  indices.resize(std::min(indices.size(), maxScenarioCount));
  std::ranges::sort(indices);
  return indices;
}

/// Adds the moments of the reported differences, with some frames around those beyond the timeline.
void requireDifferenceMoments(const Comparison::ScenarioResult& result, FrameRate rate,
                              PageScenario& scenario) {
  const Moment last = scenario.timeline[scenario.timeline.size() - 1];
  for (const auto& difference : {result.first, result.worst}) {
    if (!difference) continue;
    const Moment moment = difference->moment;
    scenario.requiredMoments.push_back(moment);
    if (moment.time <= last.time) continue;
    const std::int64_t endFrame = std::min(moment.frame + lateContextFrameCount, result.end.frame);
    for (std::int64_t frame = std::max(moment.frame - lateContextFrameCount, last.frame);
         frame <= endFrame; ++frame) {
      scenario.requiredMoments.push_back(rate.frame(frame));
    }
  }
}

}  // namespace

std::string viewPage(const Scene& scene, const Options& options, const Frames& frames) {
  const Options baseOptions = normalizeOptions(options);
  Notes notes(scene, baseOptions);
  std::vector<Scenario> inputs(1);
  if (options.events.empty() && options.play.empty()) {
    inputs = listScenarios(scene, withoutCallbacks(baseOptions));
  }
  reportOmittedScenarios(inputs.size(), notes);
  inputs.resize(std::min(inputs.size(), maxScenarioCount));
  // An error in the first scenario would also stop `run`. The others are optional.
  const auto tryScenario = [&](const std::string& name, bool isFirst, const auto& action) {
    try {
      action();
    } catch (const Error& error) {
      if (isFirst) throw;
      reportUnplayableScenario(name, error.diagnostics().front().message, notes);
    }
  };

  std::vector<PageScenario> scenarios;
  RowCandidates candidates;
  for (const Scenario& input : inputs) {
    tryScenario(input.name, scenarios.empty(), [&] {
      Options scenarioOptions = applyScenario(baseOptions, input);
      scenarioOptions.onPrint = {};
      Simulation simulation(scene, scenarioOptions);
      candidates.addSimulation(simulation);
      if (scenarios.empty()) scenarioOptions.onPrint = options.onPrint;
      scenarios.push_back({input.name,
                           input.kind,
                           {std::move(scenarioOptions)},
                           buildPageTimeline(simulation, frames, 0, notes)});
    });
  }
  SceneLayout layout{scene, getSceneTitle(scene)};
  layout.selectRows(std::move(candidates.rows), candidates.isMoving, {}, notes);
  layout.selectShapes(scenarios[0].options[0], scenarios[0].timeline[0].time, notes);

  PageBuilder builder({&layout, 1}, scenarios.size(), notes);
  for (const PageScenario& scenario : scenarios) {
    tryScenario(scenario.name, &scenario == scenarios.data(),
                [&] { builder.addScenario(builder.recordScenario(scenario)); });
  }
  return builder.renderPage();
}

std::string viewPage(const Scene& scene, const Scene& other, const CompareOptions& options) {
  CompareOptions compareOptions = options;
  compareOptions.play = normalizeOptions(options.play);
  // The verdict covers every row, time and scenario, however few of them the page contains.
  const Comparison comparison = compare(scene, other, compareOptions);

  Notes notes(scene, compareOptions.play);
  const auto [name, otherName] = getDistinctNames(scene, other);
  std::array layouts{SceneLayout{scene, name},
                     SceneLayout{other, otherName, comparison.axisConversion}};
  const VerdictWriter verdict(comparison, layouts);

  // `compare` has thrown every error that affects a compared row; the other rows are only context.
  Options baseOptions = withoutCallbacks(compareOptions.play);
  baseOptions.keepGoing = true;
  baseOptions.epoch = comparison.epoch;
  baseOptions.fps = comparison.fps;
  baseOptions.nodes.clear();
  if (!options.map.empty()) {
    // The scenario's inputs then contain them, with each side's names.
    baseOptions.events.clear();
    baseOptions.play.clear();
  }

  const std::vector<std::size_t> resultIndices = selectScenarios(comparison, notes);
  std::vector<PageScenario> scenarios;
  std::array<RowCandidates, 2> candidates;
  for (const std::size_t index : resultIndices) {
    const Comparison::ScenarioResult& result = comparison.scenarios[index];
    double minEnd = 0;
    for (const auto& difference : {result.first, result.worst}) {
      if (!difference || difference->moment.time > Frames::maxDefaultDuration) continue;
      minEnd = std::max(minEnd, std::min(difference->moment.time + 1, result.end.time));
    }
    PageScenario& scenario =
        scenarios.emplace_back(result.name, std::max(result.inputs[0].kind, result.inputs[1].kind),
                               std::vector<Options>{}, Timeline(std::vector<Moment>{}));
    for (std::size_t side = 0; side < 2; ++side) {
      const Scenario& input = result.inputs[side];
      scenario.options.push_back(applyScenario(baseOptions, input));
      Simulation simulation =
          options.play.nodes.empty()
              ? Simulation(layouts[side].scene, scenario.options[side])
              : InternalAccess::makeSimulation(layouts[side].scene, scenario.options[side],
                                               {.rows = verdict.listCoveredRows(side)});
      candidates[side].addSimulation(simulation);
      Timeline timeline = buildPageTimeline(simulation, options.frames, minEnd, notes);
      if (timeline.size() > scenario.timeline.size()) scenario.timeline = std::move(timeline);
    }
    requireDifferenceMoments(result, comparison.fps, scenario);
  }
  for (std::size_t side = 0; side < 2; ++side) {
    layouts[side].selectRows(std::move(candidates[side].rows), candidates[side].isMoving,
                             verdict.listPreferredRows(side), notes);
    layouts[side].selectShapes(scenarios[0].options[side], scenarios[0].timeline[0].time, notes);
  }

  PageBuilder builder(layouts, scenarios.size(), notes);
  nlohmann::json& data = builder.getData();
  verdict.markRows(data["scenes"]);
  const auto reportedIndex = static_cast<std::size_t>(
      std::ranges::find(resultIndices, comparison.reportedScenario) - resultIndices.begin());
  for (std::size_t index = 0; index < scenarios.size(); ++index) {
    RecordedScenario recorded = builder.recordScenario(scenarios[index]);
    recorded.data["comparison"] =
        verdict.serialize(comparison.scenarios[resultIndices[index]], recorded, index,
                          reportedIndex, builder.getPool());
    builder.addScenario(std::move(recorded));
  }
  data["alike"] = comparison.alike();
  if (comparison.first) data["initialScenario"] = reportedIndex;
  return builder.renderPage();
}

}  // namespace orrery
