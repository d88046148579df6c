// What the Scripts of one run share.
#pragma once

#include <map>
#include <memory>
#include <unordered_map>
#include <utility>
#include <vector>

#include "runtime/events/behaviour.hpp"
#include "script/engine/engine.hpp"
#include "script/host/hierarchy_tracker.hpp"

namespace orrery::script {

struct RunState {
  using RouteEnds = std::pair<NodeField, NodeField>;

  explicit RunState(const SceneGraph& graph) : nodes(graph), hierarchy(graph, nodes) {}
  RunState(const RunState&) = delete;
  RunState& operator=(const RunState&) = delete;
  ~RunState() = default;

  /// Null until a Script starts.
  std::shared_ptr<Engine> engine;
  /// From the start of the first Script to the end of frame 0, while the rows may change.
  bool isFirstFrame = false;
  /// The FieldTable slots that the running Script has changed, in order of first change.
  std::vector<std::uint32_t> changedSlots;

  NodeStore nodes;
  HierarchyTracker hierarchy;
  /// True for the routes that Scripts have added, and false for those that they have deleted.
  std::map<RouteEnds, bool> editedRoutes;
  std::unordered_map<const NodeType*, std::size_t> typeNumbers;
};

[[nodiscard]] inline const std::shared_ptr<RunState>& getRunState(const Context& context) {
  auto& state = context.getShared<std::shared_ptr<RunState>>();
  if (!state) state = std::make_shared<RunState>(context.getSceneGraph());
  return state;
}

}  // namespace orrery::script
