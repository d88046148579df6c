// Nodes of which one at a time is bound (ISO/IEC 19775-1, 7.2.2).
#pragma once

#include "runtime/events/node_definition.hpp"

namespace orrery {

/// Each family has its own stack.
enum class BindFamily : std::uint8_t { viewpoint, background, fog, navigation };

/// Whether `node` is in the file of an Inline, at any depth.
[[nodiscard]] bool isInsideInline(const SceneGraph& graph, NodeId node);

// These find `set_bind`, `isBound`, `bindTime` and `jump` by name, among the behaviour's fields.

/// Binds the node if it is the one that is bound at load.
void startBindable(Context& context, BindFamily family);
/// Handles an event at `set_bind`.
void setBind(Context& context, BindFamily family, bool bind);
void addBindableAccess(BindFamily family, const NodeReader& reader, SceneQueries& queries,
                       AccessSet& accessSet);

}  // namespace orrery
