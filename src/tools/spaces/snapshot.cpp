#include "tools/spaces/snapshot.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ranges>

#include "math/affine.hpp"
#include "orrery/spaces.hpp"
#include "runtime/pose/row_sets.hpp"
#include "runtime/simulation/internal_access.hpp"

namespace orrery {
namespace {

Simulation makeLocalSimulation(const Scene& scene, Options options, std::span<const RowId> rows,
                               std::span<const FieldRef> fieldRefs) {
  options.space.clear();
  options.local = true;
  std::vector<RowId> sortedRows(rows.begin(), rows.end());
  normaliseRows(sortedRows);
  return InternalAccess::makeSimulation(scene, std::move(options),
                                        {.rows = addAncestorRows(getGraph(scene), sortedRows),
                                         .fields = {fieldRefs.begin(), fieldRefs.end()}});
}

/// The nearest ancestor of `space`, or `space` itself, whose subtree contains `row`.
RowId findCommonAncestorRow(const SceneGraph& graph, RowId row, RowId space) {
  while (space != invalidRow && row - space >= graph.subtreeRowCounts[graph.rows[space].node]) {
    space = graph.rows[space].parent;
  }
  return space;
}

}  // namespace

RowId resolveSpace(const SceneGraph& graph, std::string_view label) {
  return label == worldSpace ? invalidRow : graph.resolveRow(label);
}

void appendPoseFields(const SceneGraph& graph, NodeId node, std::vector<FieldRef>& out) {
  const NodeType& type = graph.getType(node);
  for (int i = 0; i < type.poseFields; ++i) out.push_back({node, type.getPoseField(i)});
}

glm::dvec3 requireFinite(const glm::dvec3& result, const SceneGraph& graph) {
  if (std::isfinite(result.x) && std::isfinite(result.y) && std::isfinite(result.z)) return result;
  throw Error("not-finite", "the result overflows the range of a double",
              {.file = graph.documents.front()->source.getName()});
}

Snapshot::Snapshot(const Scene& scene, double time, Options options, std::span<const RowId> rows,
                   std::span<const FieldRef> fieldRefs)
    : graph_(&getGraph(scene)),
      simulation_(makeLocalSimulation(scene, std::move(options), rows, fieldRefs)) {
  simulation_.seek(time);
}

glm::dmat4 Snapshot::getPoseInAncestor(RowId row, RowId ancestor) {
  if (std::exchange(cachedMoment_, simulation_.now()) != simulation_.now()) cachedPoses_.clear();
  glm::dmat4 pose(1);
  std::vector<RowId> path;
  for (; row != ancestor; row = graph_->rows[row].parent) {
    if (const auto cached = cachedPoses_.find({row, ancestor}); cached != cachedPoses_.end()) {
      pose = cached->second;
      break;
    }
    path.push_back(row);
  }
  for (const RowId next : std::views::reverse(path)) {
    pose = multiplyAffine(pose, simulation_.worldFromLocal(next));
    for (int column = 0; column < 4; ++column) requireFinite(pose[column], *graph_);
    cachedPoses_.emplace(std::pair(next, ancestor), pose);
  }
  return pose;
}

glm::dmat4 Snapshot::getSpaceFromRow(RowId row, RowId space) {
  if (row == space) return glm::dmat4(1);
  if (!isSingular(glm::dmat3(getWorldFromRow(space)))) {
    const RowId ancestor = findCommonAncestorRow(*graph_, row, space);
    const glm::dmat4 ancestorFromRow = getPoseInAncestor(row, ancestor);
    if (ancestor == space) return ancestorFromRow;
    if (const auto pose =
            computeRelativePose(getPoseInAncestor(space, ancestor), ancestorFromRow)) {
      return *pose;
    }
  }
  throw Error("singular-space",
              fmt::format("the space of '{}' is singular at t = {} s, so its matrix has no inverse",
                          graph_->getLabel(space), simulation_.now().time),
              graph_->getLocation(graph_->rows[space].node),
              "its scale or that of an ancestor is 0");
}

Value Snapshot::getValue(FieldRef fieldRef) {
  return InternalAccess::getFieldValue(simulation_, fieldRef);
}

void Snapshot::report(NodeId /*node*/, Diagnostic diagnostic) {
  const Options& options = simulation_.options();
  if (!options.keepGoing) throw Error({std::move(diagnostic)});
  diagnostic.severity = Severity::warning;
  if (options.onWarning) options.onWarning(diagnostic);
}

}  // namespace orrery
