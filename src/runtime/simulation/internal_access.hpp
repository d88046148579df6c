// Access to the private state of Scene and Simulation, for orrery's own tools.
#pragma once

#include "orrery/orrery.hpp"
#include "runtime/events/observer.hpp"
#include "scene/scene_graph.hpp"

namespace orrery {

class DependencyGraph;

/// Rows and fields by index, which can also select nodes that have no name in the root scope.
struct Selection {
  std::vector<RowId> rows{};       ///< Sorted and deduplicated on use. Empty selects no row.
  std::vector<FieldRef> fields{};  ///< In the order of `Block::getField`.
  std::vector<NodeId> played{};    ///< Timers to start, in addition to `Options::play`.
  /// Events in addition to `Options::events`. They are read during construction only.
  std::span<const Event> events{};
};

struct InternalAccess {
  [[nodiscard]] static const SceneGraph& getGraph(const Scene& scene);
  [[nodiscard]] static Scene makeScene(std::shared_ptr<const SceneGraph> graph);
  /// `observer` receives every event, so all behaviours run, including those outside the
  /// dependency closure. It must outlive the simulation.
  [[nodiscard]] static Simulation makeObservedSimulation(Scene scene, Options options,
                                                         EventObserver& observer);
  /// `selection` replaces `options.nodes` and `options.fields`.
  [[nodiscard]] static Simulation makeSimulation(Scene scene, Options options,
                                                 const Selection& selection);
  /// As `Simulation::field`.
  [[nodiscard]] static Value getFieldValue(Simulation& simulation, FieldRef fieldRef);
  /// Makes later Blocks carry `fieldRefs` too, and returns the field index of the first.
  static std::size_t addBlockFields(Simulation& simulation, std::span<const FieldRef> fieldRefs);
  /// Valid until the simulation is given a field that it was not planned for.
  [[nodiscard]] static const DependencyGraph& getDependencies(const Simulation& simulation);
};

[[nodiscard]] inline const SceneGraph& getGraph(const Scene& scene) {
  return InternalAccess::getGraph(scene);
}

}  // namespace orrery
