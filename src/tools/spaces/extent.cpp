#include <fmt/format.h>

#include "geometry/bounds.hpp"
#include "geometry/scene_field_source.hpp"
#include "orrery/spaces.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "tools/spaces/snapshot.hpp"

namespace orrery {
namespace {

/// Field values at one time. Only the fields that events can change are simulated.
class CurrentFieldSource final : public FieldSource {
 public:
  CurrentFieldSource(SceneFieldSource& initialFields, Snapshot& snapshot)
      : initialFields_(initialFields), snapshot_(snapshot) {}

  Value getValue(FieldRef fieldRef) override {
    return canChange(fieldRef) ? snapshot_.getValue(fieldRef) : initialFields_.getValue(fieldRef);
  }
  [[nodiscard]] bool canChange(FieldRef fieldRef) const override {
    return initialFields_.canChange(fieldRef);
  }
  void report(NodeId node, Diagnostic diagnostic) override {
    initialFields_.report(node, std::move(diagnostic));
  }

 private:
  SceneFieldSource& initialFields_;
  Snapshot& snapshot_;
};

}  // namespace

Extent Spaces::extent(std::string_view node, std::string_view space) const {
  const SceneGraph& graph = getGraph(scene_);
  const RowId rootRow = resolveSpace(graph, node);
  const RowId spaceRow = resolveSpace(graph, space);

  std::optional<SceneFieldSource> fields(std::in_place, graph, options_);
  MeasurableGeometry geometry(graph, *fields, rootRow);
  const std::vector<FieldRef> drivenFields = fields->listDrivenFields();
  if (!drivenFields.empty()) {
    // The initial values only showed which fields to simulate; each further one costs a replay.
    Snapshot snapshot(scene_, time_, options_, {}, drivenFields);
    CurrentFieldSource currentFields(fields.emplace(graph, options_), snapshot);
    geometry = MeasurableGeometry(graph, currentFields, rootRow);
  }
  for (const NodeId unsupported : geometry.getUnsupportedNodes()) {
    fields->report(unsupported,
                   {Severity::error, "unmeasured-geometry", graph.getLocation(unsupported),
                    fmt::format("orrery cannot measure {}", graph.describeNode(unsupported)),
                    "--keep-going gives the size of the other geometry"});
  }
  fields->reportErrors(options_);

  std::vector<RowId> rows = geometry.listRows();
  rows.insert(rows.end(), {rootRow, spaceRow});
  Options poseOptions = options_;
  if (!drivenFields.empty()) poseOptions.onPrint = nullptr;
  Snapshot poses(scene_, time_, std::move(poseOptions), rows, {});
  const Bounds bounds =
      geometry.computeBounds([&](RowId row) { return poses.getSpaceFromRow(row, spaceRow); });
  if (bounds.empty()) {
    throw Error("no-geometry", fmt::format("'{}' has no visible geometry, and so no size", node),
                rootRow == invalidRow ? Location{.file = graph.documents.front()->source.getName()}
                                      : graph.getLocation(graph.rows[rootRow].node));
  }
  return {requireFinite(bounds.size(), graph), bounds.center()};
}

}  // namespace orrery
