// Selects the rows, frames and projection of a plot.
#include "orrery/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "geometry/bounds.hpp"
#include "orrery/measure.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "scene/row_position.hpp"
#include "tools/dump/field_writer.hpp"
#include "tools/export/notes.hpp"
#include "tools/export/render_scene.hpp"
#include "tools/export/sampling.hpp"
#include "tools/plot/axis_scale.hpp"
#include "tools/plot/chart.hpp"

namespace orrery {
namespace {

constexpr std::size_t maxPlotFrameCount = 40'000;
constexpr std::size_t maxPlotPoseCount = 20'000'000;

bool isDisplaced(const glm::dvec3& a, const glm::dvec3& b) {
  return !isRoundingError(glm::distance(a, b), glm::length(a));
}

/// The position of a row at each moment.
using PositionTrack = std::vector<glm::dvec3>;

/// Returns the position of `row` in its own space.
glm::dvec4 readLocalPosition(const SceneGraph& graph, std::size_t row, FieldSource& fields) {
  const NodeReader node(graph, graph.rows[row].node, fields);
  return {isPositionedAtCenter(node.getType()) ? node.get("center").vec3() : glm::dvec3(0), 1};
}

std::vector<PositionTrack> recordPositions(Simulation& simulation, const Timeline& timeline,
                                           std::span<const std::size_t> columns, Notes& notes) {
  const SceneGraph& graph = getGraph(simulation.scene());
  std::vector<FieldRef> centers;
  for (const std::size_t column : columns) {
    const NodeId node = graph.rows[simulation.rows()[column]].node;
    if (isPositionedAtCenter(graph.getType(node)))
      centers.push_back({node, graph.getType(node).find("center")});
  }
  AppearanceFieldSource fields(simulation.scene(), simulation.options(), notes, centers);
  const bool hasDrivenCenter =
      std::ranges::any_of(centers, [&](FieldRef center) { return fields.canChange(center); });
  const std::vector<Track> poses = recordTracks(simulation, timeline, columns);
  std::vector<PositionTrack> tracks(columns.size());
  std::vector<glm::dvec4> localPositions(columns.size());
  for (std::size_t index = 0; index < timeline.size(); ++index) {
    if (hasDrivenCenter) fields.seek(timeline[index].time);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (index == 0 || hasDrivenCenter) {
        localPositions[i] = readLocalPosition(graph, simulation.rows()[columns[i]], fields);
      }
      tracks[i].emplace_back(toMatrix(getTrackPose(poses[i], index)) * localPositions[i]);
    }
  }
  return tracks;
}

/// Returns, for each column, whether its position changes.
std::vector<bool> findTranslatingColumns(Simulation& simulation, const Timeline& timeline) {
  std::vector<bool> isTranslating(simulation.rows().size());
  std::vector<glm::dvec3> starts;
  const SceneGraph& graph = getGraph(simulation.scene());
  InitialFieldSource fields(graph);
  std::vector<glm::dvec4> localPositions;
  for (const std::size_t row : simulation.rows())
    localPositions.push_back(readLocalPosition(graph, row, fields));
  const std::size_t sampleCount =
      std::max<std::size_t>(61, maxPlotPoseCount / 10 / isTranslating.size());
  simulation.run(downsampleTimeline(timeline, sampleCount), [&](const Block& block) {
    for (std::size_t column = 0; column < isTranslating.size(); ++column) {
      const auto getPosition = [&](std::size_t index) {
        return glm::dvec3(block.worldFromLocal(index, column) * localPositions[column]);
      };
      if (starts.size() == column) starts.push_back(getPosition(0));
      for (std::size_t i = 0; i < block.moments.size() && !isTranslating[column]; ++i) {
        isTranslating[column] = isDisplaced(starts[column], getPosition(i));
      }
    }
  });
  return isTranslating;
}

/// Prefers rows whose position changes, then named rows, then rows nearest to the root.
std::vector<std::size_t> selectPlotColumns(Simulation& simulation, const Timeline& timeline,
                                           Notes& notes) {
  const SceneGraph& graph = getGraph(simulation.scene());
  if (simulation.rows().empty()) {
    throw Error("nothing-to-plot", "the scene has no Transform or other row to plot",
                {graph.documents[0]->source.getName()}, "--fields plots the values of fields");
  }
  const std::vector<bool> isTranslating = findTranslatingColumns(simulation, timeline);
  const auto getRank = [&](std::size_t column) {
    const NodeId node = graph.rows[simulation.rows()[column]].node;
    const bool isAnonymous =
        graph.getName(node).empty() || graph.getType(node).role == Role::viewpoint;
    return (isTranslating[column] ? 0 : 2) + (isAnonymous ? 1 : 0);
  };
  std::vector<std::size_t> columns = sortColumnsByDepth(simulation);
  std::ranges::stable_sort(columns, {}, getRank);
  if (simulation.options().nodes.empty() && getRank(columns[0]) < 3) {
    std::erase_if(columns, [&](std::size_t column) { return getRank(column) == 3; });
  }
  if (columns.size() > Chart::maxSeriesCount) {
    notes.add("thinned",
              fmt::format("showing {} of {} rows", Chart::maxSeriesCount, columns.size()),
              "select rows with --nodes");
    columns.resize(Chart::maxSeriesCount);
  }
  std::ranges::sort(columns);
  return columns;
}

PlotView findWidestView(const std::vector<PositionTrack>& tracks) {
  Bounds paths, all;
  for (const PositionTrack& track : tracks) {
    for (const glm::dvec3& position : track) {
      all.add(position);
      if (isDisplaced(track[0], position)) paths.add(position);
    }
  }
  const glm::dvec3 size = paths.empty() ? all.size() : paths.size() + all.size() / 1000.0;
  if (size.y <= size.x && size.y <= size.z) return PlotView::top;
  return size.z <= size.x ? PlotView::front : PlotView::side;
}

void plotRows(Simulation& simulation, const Timeline& timeline, PlotView view, Chart& chart,
              Notes& notes) {
  const std::vector<std::size_t> columns = selectPlotColumns(simulation, timeline, notes);
  const std::vector<PositionTrack> tracks = recordPositions(simulation, timeline, columns, notes);
  const auto addPanel = [&](Panel panel, const auto& toPoint) {
    for (std::size_t i = 0; i < tracks.size(); ++i) {
      Series series{simulation.scene().label(simulation.rows()[columns[i]]), {}};
      bool isDot = panel.isSpatial;
      for (std::size_t index = 0; index < timeline.size(); ++index) {
        const glm::dvec3 position = tracks[i][index];
        series.points.push_back(toPoint(timeline[index].time, position));
        isDot = isDot && !isDisplaced(tracks[i][0], position);
      }
      if (isDot) series.points.resize(1);
      panel.series.push_back(std::move(series));
    }
    chart.panels.push_back(std::move(panel));
  };
  const auto makeAxis = [](int i, bool reversed = false) {
    return ChartAxis{fmt::format("{} (m)", "xyz"[i]), reversed};
  };

  if (view == PlotView::widest) view = findWidestView(tracks);
  if (view == PlotView::time) {
    chart.subtitle = "Positions";
    for (int i = 0; i < 3; ++i) {
      const ChartAxis timeAxis{"time (s)"};
      addPanel({.horizontal = timeAxis, .vertical = makeAxis(i), .hasLegend = i == 0},
               [&](double time, const glm::dvec3& p) { return glm::dvec2(time, p[i]); });
    }
  } else {
    const int horizontal = view == PlotView::side ? 2 : 0;
    const int vertical = view == PlotView::top ? 2 : 1;
    chart.subtitle = view == PlotView::top     ? "Paths from above"
                     : view == PlotView::front ? "Paths from the front"
                                               : "Paths from the side";
    addPanel({.horizontal = makeAxis(horizontal, horizontal == 2),
              .vertical = makeAxis(vertical, vertical == 2),
              .isSpatial = true},
             [&](double /*time*/, const glm::dvec3& p) {
               return glm::dvec2(p[horizontal], p[vertical]);
             });
  }
  const Options& options = simulation.options();
  if (options.local) chart.subtitle += ", each in its parent's space";
  if (!options.space.empty()) chart.subtitle += fmt::format(", in the space of {}", options.space);
}

std::string formatSeriesName(const std::string& field, FieldType type, std::size_t index) {
  const std::size_t width = type.width();
  const std::string element = type.multiple ? fmt::format("{}[{}]", field, index / width) : field;
  return element + getComponentName(type, index % width);
}

void plotFields(Simulation& simulation, const Timeline& timeline, Chart& chart, Notes& notes) {
  const std::vector<std::string>& fields = simulation.options().fields;
  std::vector<FieldType> types;
  for (const std::string& field : fields) {
    const FieldType type = types.emplace_back(simulation.scene().fieldType(field));
    if (type.element == Element::String || type.element >= Element::Image) {
      throw Error("cannot-plot-field",
                  fmt::format("field '{}' has type {}, which is not numeric", field, type.name()));
    }
    chart.panels.push_back({{"time (s)"}, {field.substr(field.rfind('.') + 1)}});
  }
  std::vector<std::size_t> widths(fields.size());
  for (std::size_t index = 0; index < timeline.size(); ++index) {
    simulation.seek(timeline[index].time);
    for (std::size_t f = 0; f < fields.size(); ++f) {
      const Value value = simulation.field(fields[f]);
      std::vector<Series>& series = chart.panels[f].series;
      widths[f] = std::max(widths[f], value.numbers().size());
      for (std::size_t i = 0; i < std::min(value.numbers().size(), Chart::maxSeriesCount); ++i) {
        if (i == series.size()) series.push_back({formatSeriesName(fields[f], types[f], i), {}});
        if (!std::isfinite(value.numbers()[i])) continue;
        series[i].points.emplace_back(timeline[index].time, value.numbers()[i]);
      }
    }
  }
  for (std::size_t f = 0; f < fields.size(); ++f) {
    if (widths[f] <= Chart::maxSeriesCount) continue;
    notes.add("thinned", fmt::format("showing the first {} of the {} numbers in {}",
                                     Chart::maxSeriesCount, widths[f], fields[f]));
  }
  chart.subtitle = "Field values";
}

/// Without state, only the plotted frames are evaluated, so a run's frame limit does not apply.
Timeline buildRequestedTimeline(const Simulation& simulation, const Frames& frames) {
  if (frames.duration && !frames.count && frames.at.empty() && !simulation.hasState()) {
    const FrameRate rate = simulation.options().fps;
    const std::int64_t first = rate.frameFrom(frames.start);
    const std::int64_t count = rate.at(*frames.duration).frame + 1 - first;
    if (count > limits::maxFramesPerRun) return {rate, first, static_cast<std::size_t>(count)};
  }
  return buildExportTimeline(simulation, frames);
}

Timeline selectFrames(const Timeline& requested, std::size_t maxFrameCount, Notes& notes) {
  Timeline timeline = downsampleTimeline(requested, maxFrameCount);
  if (timeline.size() < requested.size()) {
    notes.add("thinned", fmt::format("showing {} of {} frames", timeline.size(), requested.size()),
              "select a shorter time range with --start and --duration");
  }
  return timeline;
}

std::string renderPlot(Chart chart, const Timeline& timeline, const Notes& notes) {
  const double start = timeline[0].time, end = timeline[timeline.size() - 1].time;
  chart.subtitle += start == end ? fmt::format(", at {:g} s", start)
                                 : fmt::format(", {:g} to {:g} s", start, end);
  chart.notes = notes.messages();
  return renderSvg(chart);
}

}  // namespace

std::string plotSvg(const Scene& scene, const Options& options, const Frames& frames,
                    PlotView view) {
  Simulation simulation(scene, options);
  Notes notes(scene, options);
  const std::size_t frameBudget = maxPlotPoseCount / (simulation.rows().size() + 1);
  const Timeline timeline =
      selectFrames(buildRequestedTimeline(simulation, frames),
                   std::clamp<std::size_t>(frameBudget, 500, maxPlotFrameCount), notes);
  Chart chart{getSceneTitle(scene)};
  if (options.fields.empty()) {
    plotRows(simulation, timeline, view, chart, notes);
  } else {
    plotFields(simulation, timeline, chart, notes);
  }
  return renderPlot(std::move(chart), timeline, notes);
}

std::string plotMeasuresSvg(const Scene& scene, std::span<const std::string> measures,
                            const Options& options, const Frames& frames) {
  if (measures.empty()) throw Error("nothing-to-plot", "the list of measures is empty");
  Notes notes(scene, options);
  Frames selectedFrames = frames;
  const Timeline requested = buildExportTimeline(
      InternalAccess::makeSimulation(scene, withoutCallbacks(options), {}), frames);
  if (requested.size() > maxPlotFrameCount) {
    const Timeline timeline = selectFrames(requested, maxPlotFrameCount, notes);
    selectedFrames = {};
    for (std::size_t i = 0; i < timeline.size(); ++i) selectedFrames.at.push_back(timeline[i].time);
  }
  const MeasureTable table = sampleMeasures(scene, measures, options, selectedFrames);

  Chart chart{getSceneTitle(scene), "Measures"};
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    Series series{table.names[column]};
    for (std::size_t index = 0; index < table.moments.size(); ++index) {
      const double value = table.columns[column][index];
      if (std::isfinite(value)) series.points.emplace_back(table.moments[index].time, value);
    }
    const std::string function = series.name.substr(0, series.name.find('('));
    chart.panels.push_back({{"time (s)"}, {function}, {std::move(series)}});
  }
  return renderPlot(std::move(chart), Timeline(table.moments), notes);
}

}  // namespace orrery
