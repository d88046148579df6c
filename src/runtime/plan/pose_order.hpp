// The order in which poses are computed: parents first, and look-at targets before their
// constraints.
#pragma once

#include "runtime/plan/dependency_graph.hpp"

namespace orrery {

/// One matrix to compute. It refers to earlier tasks by their index; `invalidIndex` is the world.
struct PoseTask {
  RowId row;
  std::uint32_t parent = invalidIndex;
  /// Only the origin is computed, which allows two nodes to aim at each other.
  bool isOriginOnly = false;
  const LookAtConstraint* aim = nullptr;
  /// The three targets of `aim`, then its `attached` row.
  std::array<std::uint32_t, 4> targetTaskIndices{invalidIndex, invalidIndex, invalidIndex,
                                                 invalidIndex};
};

struct PoseOrder {
  std::vector<PoseTask> tasks;
  std::vector<std::uint32_t> taskByRequestedRow;
};

/// Reports and omits a FixedRotation whose target depends on it.
[[nodiscard]] PoseOrder orderPoses(const DependencyGraph& dependencies,
                                   std::span<const RowId> requestedRows, FieldSource& fields);

}  // namespace orrery
