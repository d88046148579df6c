// The fields of other nodes that each Script could read or write.
#pragma once

#include "runtime/events/node_definition.hpp"

namespace orrery::script {

/// `NodeDefinition::accessSet`. Scripts pass nodes to one another, so the first call computes all.
void computeAccessSet(const NodeReader& script, SceneQueries& queries, AccessSet& accessSet);

// Whether a field of another node is in the running Script's AccessSet.
[[nodiscard]] bool mayRead(const Context& context, FieldRef fieldRef);
[[nodiscard]] bool mayWrite(const Context& context, FieldRef fieldRef);

/// What the field depends on that orrery does not simulate, such as "physics"; or an empty string.
[[nodiscard]] std::string_view findUnsimulatedSource(const SceneGraph& graph, FieldRef fieldRef);

/// The top-level nodes of `scope` before any Script has changed them.
[[nodiscard]] std::vector<NodeId> getWrittenRoots(const SceneGraph& graph, ScopeId scope);

}  // namespace orrery::script
