// Traversals of the dependency graph that start at one field or node.
#pragma once

#include "orrery/options.hpp"
#include "runtime/plan/dependency_graph.hpp"

namespace orrery {

struct Driver {
  FieldRef source;     ///< With `invalidField`, a behaviour that writes the field without a ROUTE.
  const Route* route;  ///< The ROUTE or IS that starts at `source`; null if there is none.
};

/// The nearest sources of events at `fieldRef`, skipping PROTO interfaces.
[[nodiscard]] std::vector<Driver> findDrivers(const DependencyGraph& dependencies,
                                              FieldRef fieldRef);

/// The fields that the events of `source` can change, sorted: through ROUTEs, links, behaviours,
/// and the reads and writes of access sets. Poses, and so environmental sensors, are not followed.
[[nodiscard]] std::vector<FieldRef> findDownstreamFields(const DependencyGraph& dependencies,
                                                         NodeId source);

/// The fields that `events` are sent to, sorted and unique. Throws if one does not exist.
[[nodiscard]] std::vector<FieldRef> resolveEventTargets(const SceneGraph& graph,
                                                        std::span<const Event> events);

}  // namespace orrery
