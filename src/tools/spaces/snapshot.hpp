// Selected rows and fields of a scene at one time.
#pragma once

#include <map>
#include <utility>

#include "orrery/orrery.hpp"
#include "runtime/events/node_reader.hpp"

namespace orrery {

/// The row with this label, or `invalidRow` for "world".
[[nodiscard]] RowId resolveSpace(const SceneGraph& graph, std::string_view label);
/// Appends the fields that determine the node's local matrix.
void appendPoseFields(const SceneGraph& graph, NodeId node, std::vector<FieldRef>& out);
/// Returns `result`, or throws "not-finite" if it has overflowed.
glm::dvec3 requireFinite(const glm::dvec3& result, const SceneGraph& graph);

class Snapshot final : public FieldSource {
 public:
  /// Simulates the dependencies of `rows` and `fieldRefs` up to `time`. `rows` may contain
  /// `invalidRow`, the world.
  Snapshot(const Scene& scene, double time, Options options, std::span<const RowId> rows,
           std::span<const FieldRef> fieldRefs);

  /// Its poses are local. The snapshot follows it if it is moved to another time.
  [[nodiscard]] Simulation& simulation() { return simulation_; }
  [[nodiscard]] NodeReader getReader(NodeId node) { return {*graph_, node, *this}; }

  /// Bit-identical to the world pose that a Simulation computes.
  [[nodiscard]] glm::dmat4 getWorldFromRow(RowId row) { return getPoseInAncestor(row, invalidRow); }
  /// Computed from the nearest common ancestor. Throws if `space` is singular.
  [[nodiscard]] glm::dmat4 getSpaceFromRow(RowId row, RowId space);

  /// A field that is not in `fieldRefs` costs a replay.
  [[nodiscard]] Value getValue(FieldRef fieldRef) override;
  /// Throws, or warns if `Options::keepGoing` is set.
  void report(NodeId node, Diagnostic diagnostic) override;

 private:
  [[nodiscard]] glm::dmat4 getPoseInAncestor(RowId row, RowId ancestor);

  const SceneGraph* graph_;
  Simulation simulation_;
  Moment cachedMoment_;
  std::map<std::pair<RowId, RowId>, glm::dmat4> cachedPoses_;  ///< By row and ancestor.
};

}  // namespace orrery
