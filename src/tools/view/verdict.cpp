#include "tools/view/verdict.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_set>

#include "geometry/scene_field_source.hpp"
#include "math/rotation.hpp"
#include "math/vector.hpp"
#include "runtime/simulation/internal_access.hpp"

namespace orrery {
namespace {

/// "A, B, C and 5 more".
std::string formatLabels(std::span<const std::string> labels) {
  const std::size_t count = std::min<std::size_t>(labels.size(), 3);
  return fmt::format(
      "{}{}", fmt::join(labels.first(count), ", "),
      count < labels.size() ? fmt::format(" and {} more", labels.size() - count) : "");
}

std::string formatCoverage(const Comparison& comparison) {
  const auto scenarioCount =
      std::ranges::count(comparison.scenarios, Comparison::ScenarioResult::Status::alike,
                         &Comparison::ScenarioResult::status);
  return fmt::format("{} row{}, {} scenario{}", comparison.rows.size(),
                     comparison.rows.size() == 1 ? "" : "s", scenarioCount,
                     scenarioCount == 1 ? "" : "s");
}

/// Returns the angle in radians between two rotations, or NaN if one is undefined.
double computeRotationDelta(const std::optional<glm::dquat>& a,
                            const std::optional<glm::dquat>& b) {
  if (!a || !b) return std::numeric_limits<double>::quiet_NaN();
  return *a == *b ? 0 : 2 * computeArc(*a, *b).angle;
}

}  // namespace

VerdictWriter::VerdictWriter(const Comparison& comparison, std::span<const SceneLayout> layouts)
    : comparison_(&comparison), layouts_(layouts) {
  for (std::size_t pair = 0; pair < comparison.rows.size(); ++pair) {
    pairByLabel_.emplace(comparison.rows[pair], pair);
  }
  for (std::size_t side = 0; side < 2; ++side) {
    const Scene& scene = layouts[side].scene;
    for (const std::string& label : comparison.sides[side].rows) {
      pairedRows_[side].push_back(static_cast<RowId>(scene.row(label)));
    }
    // The unpaired labels include those of meshes, which `Scene::row` would reject.
    const std::unordered_set<std::string> unpaired(std::from_range,
                                                   comparison.sides[side].unpaired);
    for (std::size_t row = 0; row < scene.rowCount() && !unpaired.empty(); ++row) {
      if (unpaired.contains(scene.label(row)))
        unpairedRows_[side].push_back(static_cast<RowId>(row));
    }
  }
}

std::vector<RowId> VerdictWriter::listCoveredRows(std::size_t side) const {
  std::vector<RowId> rows = pairedRows_[side];
  rows.append_range(unpairedRows_[side]);
  std::ranges::sort(rows);
  return rows;
}

std::vector<RowId> VerdictWriter::listPreferredRows(std::size_t side) const {
  std::vector<RowId> rows;
  if (!unpairedRows_[side].empty()) rows.push_back(unpairedRows_[side].front());
  const auto addLabel = [&](const std::string& label) {
    const auto pair = pairByLabel_.find(label);
    if (pair != pairByLabel_.end()) rows.push_back(pairedRows_[side][pair->second]);
  };
  for (const Comparison::ScenarioResult& result : comparison_->scenarios) {
    if (result.first) addLabel(result.first->node);
    if (result.worst) addLabel(result.worst->node);
  }
  for (const Comparison::Cause& cause : comparison_->causes) addLabel(cause.node);
  for (std::size_t pair = 0; side == 1 && pair < pairedRows_[0].size(); ++pair) {
    if (layouts_[0].findRowIndex(pairedRows_[0][pair])) rows.push_back(pairedRows_[1][pair]);
  }
  return rows;
}

std::vector<std::array<std::size_t, 2>> VerdictWriter::listPagePairs() const {
  std::vector<std::array<std::size_t, 2>> pairs;
  for (std::size_t pair = 0; pair < pairedRows_[0].size(); ++pair) {
    const auto first = layouts_[0].findRowIndex(pairedRows_[0][pair]);
    const auto second = layouts_[1].findRowIndex(pairedRows_[1][pair]);
    if (first && second) pairs.push_back({*first, *second});
  }
  return pairs;
}

void VerdictWriter::markRows(nlohmann::json& scenes) const {
  for (const auto& [first, second] : listPagePairs()) scenes[1]["rows"][second]["partner"] = first;
  for (std::size_t side = 0; side < 2; ++side) {
    for (const RowId row : unpairedRows_[side]) {
      if (const auto index = layouts_[side].findRowIndex(row)) {
        scenes[side]["rows"][*index]["isUnpaired"] = true;
      }
    }
  }
}

std::string VerdictWriter::formatDifference(const Comparison::Difference& difference,
                                            const RecordedScenario& recorded) const {
  const auto pair = pairByLabel_.find(difference.node);
  if (difference.channel != Channel::pose || pair == pairByLabel_.end())
    return toString(difference);
  const auto rowA = layouts_[0].findRowIndex(pairedRows_[0][pair->second]);
  const auto rowB = layouts_[1].findRowIndex(pairedRows_[1][pair->second]);
  if (!rowA || !rowB) return toString(difference);

  std::size_t sample = 0;
  while (sample + 1 < recorded.timeline.size() &&
         recorded.timeline[sample].time < difference.moment.time)
    ++sample;
  const ScenarioRecorder &a = recorded.recorders[0], &b = recorded.recorders[1];
  const double distance =
      computeLength(a.getPosition(*rowA, sample) - b.getPosition(*rowB, sample));
  const double angle =
      computeRotationDelta(a.findRotation(*rowA, sample), b.findRotation(*rowB, sample));
  // Next to the difference that was reported, anything this small is rounding error.
  const auto removeNoise = [&](double value) {
    return value < 1e-9 * difference.distance ? 0 : value;
  };
  const bool isDisplaced = removeNoise(distance) > 0 || removeNoise(angle) > 0;
  return fmt::format("{} at {:.9g} s: distance {:.4g} m{}{}", difference.node,
                     difference.moment.time, removeNoise(distance),
                     std::isnan(angle) ? "" : fmt::format(", angle {:.4g} rad", removeNoise(angle)),
                     isDisplaced ? "" : "; the scale or the skew differs");
}

RowId VerdictWriter::findDifferingRow(const Comparison::Difference& difference) const {
  if (difference.channel == Channel::vertices) {
    const SceneGraph& graph = getGraph(layouts_[0].scene);
    SceneFieldSource fields(graph, {});
    for (const DeformableMesh& mesh : findMeshes(graph, fields, MeshSelection::all)) {
      if (mesh.label == difference.node) return mesh.shape.space;
    }
  }
  const auto pair = pairByLabel_.find(difference.node);
  return pair == pairByLabel_.end() ? invalidRow : pairedRows_[0][pair->second];
}

nlohmann::json VerdictWriter::serializeLines(const Comparison::ScenarioResult& result,
                                             const RecordedScenario& recorded,
                                             std::size_t pageIndex,
                                             std::size_t reportedPageIndex) const {
  nlohmann::json lines = nlohmann::json::array();
  const auto addLine = [&](const std::string& text) { lines.push_back({{"text", text}}); };
  const auto linkRow = [&](std::size_t side, RowId row) {
    if (const auto index = layouts_[side].findRowIndex(row)) {
      lines.back()["scenario"] = pageIndex;
      lines.back()["row"] = {{"side", side}, {"index", *index}};
    }
  };
  const auto addDifference = [&](std::string_view title, const Comparison::Difference& difference) {
    addLine(fmt::format("{} difference: {}", title, formatDifference(difference, recorded)));
    lines.back()["scenario"] = pageIndex;
    lines.back()["time"] = difference.moment.time;
    linkRow(0, findDifferingRow(difference));
  };

  if (comparison_->alike()) {
    addLine(fmt::format("The scenes move alike ({}).", formatCoverage(*comparison_)));
  } else if (result.first) {
    addDifference("First", *result.first);
    if (result.worst && toString(*result.worst) != toString(*result.first)) {
      addDifference("Largest", *result.worst);
    }
  } else if (comparison_->first) {
    addLine(fmt::format("The scenes differ in scenario '{}', but not in this one.",
                        comparison_->scenarios[comparison_->reportedScenario].name));
    lines.back()["scenario"] = reportedPageIndex;
  } else {
    addLine(comparison_->rows.empty() ? "The scenes differ: they have no row in common."
                                      : "The scenes differ in their contents.");
  }
  for (std::size_t side = 0; side < 2; ++side) {
    const Comparison::Side& data = comparison_->sides[side];
    if (!data.unpaired.empty()) {
      addLine(fmt::format("Only in {}: {}", layouts_[side].name, formatLabels(data.unpaired)));
      if (!unpairedRows_[side].empty()) linkRow(side, unpairedRows_[side].front());
    }
    if (!data.unresolved.empty()) {
      addLine(fmt::format("Unresolved only in {}: {}", layouts_[side].name,
                          formatLabels(data.unresolved)));
    }
  }
  return lines;
}

nlohmann::json VerdictWriter::serialize(const Comparison::ScenarioResult& result,
                                        const RecordedScenario& recorded, std::size_t pageIndex,
                                        std::size_t reportedPageIndex, ArrayPool& pool) const {
  nlohmann::json data = {{"isDifferent", result.first.has_value()},
                         {"lines", serializeLines(result, recorded, pageIndex, reportedPageIndex)},
                         {"differingRows", nlohmann::json::array()},
                         {"deltas", nlohmann::json::object()}};
  std::unordered_set<std::size_t> differingRows;
  for (const std::size_t pair : result.differingRows) {
    if (const auto index = layouts_[0].findRowIndex(pairedRows_[0][pair])) {
      data["differingRows"].push_back(*index);
      differingRows.insert(*index);
    }
  }
  const ScenarioRecorder &a = recorded.recorders[0], &b = recorded.recorders[1];
  for (const auto& [rowA, rowB] : listPagePairs()) {
    SampleTrack deltas;
    const bool isConstant = a.isPoseConstant(rowA) && b.isPoseConstant(rowB);
    for (std::size_t sample = 0; sample < (isConstant ? 1 : recorded.timeline.size()); ++sample) {
      // The page never marks a row that the comparison accepts.
      const bool isDifferent =
          differingRows.contains(rowA) &&
          arePosesDifferent(*comparison_, a.getPose(rowA, sample), b.getPose(rowB, sample));
      const double angle =
          computeRotationDelta(a.findRotation(rowA, sample), b.findRotation(rowB, sample));
      deltas.append(std::array{isDifferent ? 1.0 : 0.0, angle});
    }
    data["deltas"][std::to_string(rowB)] = pool.add(deltas.transposeSamples());
  }
  return data;
}

}  // namespace orrery
