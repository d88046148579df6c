// The rules that determine which timers are active in frame 0.
#pragma once

#include "runtime/plan/dependency_graph.hpp"

namespace orrery {

/// The second midnight (UTC) after `latestTimerTime` if that is a calendar date; otherwise 0.
[[nodiscard]] double computeEpochAfter(double latestTimerTime);
/// `computeEpochAfter` the latest time that is written in any timer.
[[nodiscard]] double defaultEpoch(const SceneGraph& graph);

/// A timer is `played` if it is selected, and otherwise follows the rule for its kind:
///
/// - At epoch 0, a TimeSensor with a finite activation from a startTime <= 0 is `completed` if a
///   ROUTE ends at it, or if another active timer drives one of the same fields.
/// - A glTF animation is `played`, unless it is in an Inline, has a negative startTime, or shares
///   a target with a selected animation or an earlier one that is played.
/// - An HAnimMotion is `completed` if it shares a joint field with a selected motion.
class TimerStartTable {
 public:
  TimerStartTable(const DependencyGraph& dependencies, double epoch,
                  std::span<const NodeId> selectedTimers);

  [[nodiscard]] const DependencyGraph& getDependencies() const { return *dependencies_; }
  [[nodiscard]] double getEpoch() const { return epoch_; }
  /// The cost is proportional to the number of fields that `timer` drives.
  [[nodiscard]] TimerStart get(NodeId timer) const;

 private:
  void resolveGltfAnimations();
  void stopConflictingMotions();
  /// Whether the timer's written activation includes X3D time 0.
  [[nodiscard]] bool isWrittenActive(NodeId timer) const;
  [[nodiscard]] bool waitsForEvent(NodeId timer) const;
  [[nodiscard]] bool isActiveTimeSensor(NodeId timer) const;
  [[nodiscard]] bool hasConcurrentDriver(NodeId timer) const;

  const DependencyGraph* dependencies_;
  double epoch_;
  /// Selected timers, glTF animations and stopped motions.
  std::unordered_map<NodeId, TimerStart> resolvedStarts_;
};

}  // namespace orrery
