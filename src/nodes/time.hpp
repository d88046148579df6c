// The Time component (ISO/IEC 19775-1, clause 8).
#pragma once

#include "runtime/events/node_definition.hpp"

namespace orrery {

/// Whether the TimeSensor `timer` represents an animation of a glTF file.
[[nodiscard]] inline bool isGltfAnimation(const SceneGraph& graph, NodeId timer) {
  return graph.getDocument(timer).encoding == Encoding::gltf;
}

/// Reports a cycleInterval that is not positive, unless a route can replace it.
void validateCycleInterval(const NodeReader& timer, const TimerDescription& description,
                           SceneQueries& queries);

/// The function of a TimeSensor that loops from frame 0 until an event changes it; else nullopt.
[[nodiscard]] std::optional<TimerFunction> findEndlessFunction(const TimerDescription& timer,
                                                               double epoch);

}  // namespace orrery
