#include "tools/bake/error_budget.hpp"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "runtime/simulation/internal_access.hpp"
#include "tools/bake/pose_survey.hpp"

namespace orrery::bake {
namespace {

constexpr double poseErrorFraction = 0.8;

/// An upper bound on the matrix's largest singular value, which is exact unless it has shear.
double computeMaxScale(const glm::dmat3& matrix) {
  const glm::dmat3 square = glm::transpose(matrix) * matrix;
  double maxSum = 0;
  for (int i = 0; i < 3; ++i)
    maxSum = std::max(maxSum, glm::dot(glm::abs(square[i]), glm::dvec3(1)));
  return std::sqrt(maxSum);
}

/// Extremes over time. Distances are in world space, and from the world origin.
struct RowExtremes {
  double localScale = 0;
  double worldScale = 0;
  double parentDistance = 0;
  double minDistance = HUGE_VAL;
  double maxDistance = 0;
  glm::dvec3 previousPosition{0};

  // Over the subtree.
  double radius = 0;
  double minDescendantDistance = HUGE_VAL;
  int partCountAbove = 0;
  int partCountBelow = 0;

  void addPosition(const glm::dvec3& position, bool isFirst) {
    maxDistance = std::max(maxDistance, glm::length(position));
    minDistance = std::min(minDistance, glm::length(position));
    // A short chord approximates the path between two samples; a long one may span whole orbits.
    const glm::dvec3 chord = previousPosition - position;
    const double length = glm::length(chord);
    if (!isFirst && length > 0 && length < maxDistance / 4) {
      const double weight = std::clamp(-glm::dot(position, chord) / (length * length), 0.0, 1.0);
      minDistance = std::min(minDistance, glm::length(position + weight * chord));
    }
    previousPosition = position;
  }
};

std::vector<RowExtremes> measureExtremes(Simulation& simulation, double begin, double end) {
  const std::vector<Row>& rows = getGraph(simulation.scene()).rows;
  std::vector<RowExtremes> extremes(rows.size());
  std::vector<glm::dmat4> worldPoses(rows.size());
  bool isFirst = true;
  simulation.run(buildSurveyTimeline(simulation, begin, end, rows.size()), [&](const Block& block) {
    for (std::size_t index = 0; index < block.moments.size(); ++index, isFirst = false) {
      for (std::size_t row = 0; row < rows.size(); ++row) {
        const glm::dmat4 parent =
            rows[row].parent == invalidRow ? glm::dmat4(1) : worldPoses[rows[row].parent];
        const glm::dmat4 local = block.worldFromLocal(index, row);
        const glm::dmat4& world = worldPoses[row] = parent * local;
        RowExtremes& own = extremes[row];
        own.localScale = std::max(own.localScale, computeMaxScale(local));
        own.worldScale = std::max(own.worldScale, computeMaxScale(world));
        own.parentDistance = std::max(own.parentDistance, glm::distance(world[3], parent[3]));
        own.addPosition(world[3], isFirst);
      }
    }
  });
  return extremes;
}

}  // namespace

std::vector<ErrorBudget> computeErrorBudgets(Simulation& simulation, double begin, double end,
                                             std::span<const RowUsage> usages, double tolerance,
                                             double precision) {
  const std::vector<Row>& rows = getGraph(simulation.scene()).rows;
  std::vector<RowExtremes> extremes = measureExtremes(simulation, begin, end);
  for (std::size_t row = rows.size(); row-- > 0;) {
    RowExtremes& own = extremes[row];
    own.minDistance *= 0.75;  // The survey can miss the true minimum.
    own.radius = usages[row].movesVertices ? HUGE_VAL : std::max(own.radius, own.worldScale);
    if (usages[row].movesVertices) own.minDescendantDistance = 0;
    if (rows[row].parent == invalidRow) continue;
    RowExtremes& parent = extremes[rows[row].parent];
    parent.radius = std::max(parent.radius, own.parentDistance + own.radius);
    parent.minDescendantDistance =
        std::min({parent.minDescendantDistance, own.minDescendantDistance, own.minDistance});
    parent.partCountBelow =
        std::max(parent.partCountBelow, own.partCountBelow + usages[row].bakedPartCount);
  }
  std::vector<ErrorBudget> budgets;
  budgets.reserve(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    RowExtremes& own = extremes[row];
    // A parent that is small in this run may not be in another.
    double parentScale = 1;
    if (const RowId parent = rows[row].parent; parent != invalidRow) {
      own.partCountAbove = extremes[parent].partCountAbove + usages[parent].bakedPartCount;
      parentScale = std::max(parentScale, extremes[parent].worldScale);
    }
    // Errors add up along a path from the root to a leaf.
    const double partTolerance =
        poseErrorFraction * tolerance /
        std::max(1, own.partCountAbove + usages[row].bakedPartCount + own.partCountBelow);
    const double distanceFactor =
        std::max(1.0, std::min(own.minDistance, own.minDescendantDistance));
    // The ratio of a point's distance from the pivot to max(1, its distance from the origin).
    const double pivotDistance = own.worldScale * glm::length(usages[row].pivot);
    const double leverRatio = std::min((own.radius + pivotDistance) / distanceFactor,
                                       1 + own.maxDistance + pivotDistance);
    budgets.push_back({.translation = {.minimum = partTolerance / parentScale,
                                       .maximum = partTolerance * distanceFactor / parentScale,
                                       .relative = partTolerance,
                                       .precision = precision},
                       .angle = partTolerance / std::max(1.0, leverRatio),
                       .localScale = own.localScale,
                       .worldScale = own.worldScale,
                       .precision = precision});
  }
  return budgets;
}

}  // namespace orrery::bake
