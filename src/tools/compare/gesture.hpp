// The fixed input with which a scenario operates a sensor.
#pragma once

#include "orrery/options.hpp"
#include "scene/scene_graph.hpp"

namespace orrery {

/// Events whose `field` is a bare field name, so that they can be sent to any sensor. In a sequence
/// it is "LABEL.FIELD". An empty `value` stands for the initial value of the field.
struct Gesture {
  std::vector<Event> events{};
  /// How many of the events make up the first of its two repetitions.
  std::uint64_t firstRepetitionSize = 0;

  /// The times of the hover, the press and the release of the first repetition, and the last time.
  [[nodiscard]] std::vector<double> listInputTimes() const;
};

/// Whether the viewer can cause an event at `output` by moving or by choosing a viewpoint.
[[nodiscard]] bool isNavigationOutput(const SceneGraph& graph, FieldRef output);

/// Operates the sensor at t = 1, and again `responseDuration` seconds after the release.
[[nodiscard]] Gesture makeGesture(const NodeType& sensor, double responseDuration);

struct SequenceStep {
  std::string label;
  const NodeType* sensor;
};

/// Operates the sensors in turn without a pause, twice, so that each acts after each other.
[[nodiscard]] Gesture makeSequence(std::span<const SequenceStep> steps);

/// `events` of a Gesture as `Options::events` for `sensor`, without those that it has no field for.
[[nodiscard]] std::vector<Event> addressEvents(const SceneGraph& graph, NodeId sensor,
                                               std::span<const Event> events);
/// The element of `Options::play` that starts `timer`.
[[nodiscard]] std::string addressTimer(const SceneGraph& graph, NodeId timer);

}  // namespace orrery
