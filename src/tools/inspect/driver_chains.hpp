// The chains of drivers upstream of a field.
#pragma once

#include "runtime/plan/drivers.hpp"

namespace orrery {

struct Cause {
  Driver driver;
  FieldRef target;  ///< The field itself at depth 0; else an input of the cause above.
  int depth;
};

struct Causes {
  std::vector<Cause> list;  ///< Depth first.
  bool isTruncated = false;
};

/// The fields of a node that a ROUTE or an IS leads to, and those of its pose that a Script may
/// write. Sorted.
[[nodiscard]] std::vector<FieldRef> listDrivenFields(const DependencyGraph& dependencies,
                                                     NodeId node);

/// Whether the node ends chains that affect no row, as a Material or a Switch does.
[[nodiscard]] bool isOtherChainEnd(const DependencyGraph& dependencies, NodeId node);

/// Continues through interpolators, filters and timers, but not through Scripts, whose outputs may
/// depend on any input. Long chains are truncated, so the cost is independent of the scene's size.
[[nodiscard]] Causes findCauses(const DependencyGraph& dependencies, FieldRef fieldRef);

}  // namespace orrery
