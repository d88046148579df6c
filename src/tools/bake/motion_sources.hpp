// Static analysis of which timers move each field and row, and of the times of their keys.
#pragma once

#include <compare>
#include <cstdint>
#include <deque>
#include <optional>
#include <unordered_map>
#include <vector>

#include "runtime/events/timer_description.hpp"
#include "tools/bake/playback.hpp"

namespace orrery::bake {

/// A timer's fraction, mapped through stateless interpolators; or an orbit.
struct KeyedSource {
  NodeId clock = invalidNode;    ///< A timer or a KeplerTranslation.
  NodeId keyNode = invalidNode;  ///< The first interpolator, whose `key` divides the cycle.
  /// Into how many parts each key interval must be divided to resolve all features.
  std::uint32_t subdivisionCount = 1;

  auto operator<=>(const KeyedSource&) const = default;
};

struct SourceSet {
  std::vector<KeyedSource> sources{};  ///< Sorted.
  /// The value also depends on something else, such as a Script, a sensor or competing timers.
  bool isArbitrary = false;
  /// A Script computes the value, so it changes only at frames. Implies `isArbitrary`.
  bool isScripted = false;
  bool isTruncated = false;     ///< `sources` exceeded its size limit, and is incomplete.
  bool readsOtherRows = false;  ///< A FixedRotation or a Billboard contributes.

  [[nodiscard]] bool isConstant() const { return sources.empty() && !isArbitrary; }
  [[nodiscard]] std::vector<NodeId> listClocks() const;
  void merge(const SourceSet& other);
};

class MotionSourceTable {
 public:
  /// What moves in one run: timers and sensors that it does not start contribute nothing.
  MotionSourceTable(const DependencyGraph& dependencies, const Playback& playback);
  /// What could move in any run: every timer is a source, whatever starts or stops it.
  explicit MotionSourceTable(const DependencyGraph& dependencies);

  [[nodiscard]] SourceSet getFieldSources(FieldRef fieldRef) const;
  /// Of a Transform's `translation`, together with its orbits.
  [[nodiscard]] SourceSet getTranslationSources(RowId row);
  /// Of the upper left 3 by 3 block of the row's local matrix.
  [[nodiscard]] SourceSet getLinearSources(RowId row);
  [[nodiscard]] SourceSet getPoseSources(RowId row);

  /// When a timer is active in the run; nothing if events or pauses can change that.
  [[nodiscard]] std::optional<TimerSchedule> findSchedule(NodeId timer) const;
  /// A timer's cycle or an orbit's period, in seconds.
  [[nodiscard]] double getCycle(NodeId clock) const;
  /// The initial times for an AdaptiveSampler from `begin` to `end` seconds. Thread-safe.
  [[nodiscard]] std::vector<double> listInitialTimes(const SourceSet& set, double begin, double end,
                                                     FrameRate rate) const;

 private:
  /// A field's state is one of these, or an index into `sources_`.
  static constexpr std::uint32_t constantState = 0, arbitraryState = UINT32_MAX - 1,
                                 scriptedState = UINT32_MAX;

  void propagate(std::span<const FieldRef> eventTargets);
  void mergeState(FieldRef target, std::uint32_t state);
  std::uint32_t addSource(KeyedSource source);
  [[nodiscard]] std::uint32_t getState(FieldRef fieldRef) const;
  [[nodiscard]] std::uint32_t computeOutputState(FieldRef output);
  [[nodiscard]] std::uint32_t computeTimerState(NodeId timer);
  [[nodiscard]] std::uint32_t computeInterpolatorState(NodeId interpolator);
  [[nodiscard]] std::uint32_t computeHumanoidState(NodeId humanoid);
  [[nodiscard]] bool receivesEvents(NodeId node, FieldIndex firstField = 0) const;
  [[nodiscard]] Value readField(NodeId node, std::string_view name) const;
  void findShortestKeyInterval();

  [[nodiscard]] SourceSet getOwnSources(RowId row) const;
  /// The rows whose world poses determine the orientation of `row`.
  [[nodiscard]] std::vector<RowId> listReferencedRows(RowId row) const;
  const SourceSet& getWorldSources(RowId row);

  const DependencyGraph* dependencies_;
  const SceneGraph* graph_;
  bool describesRun_ = false;
  double epoch_ = 0;
  std::unordered_map<NodeId, TimerSchedule> schedules_;
  std::vector<KeyedSource> sources_{1};
  std::vector<std::uint32_t> fieldStates_;
  std::vector<std::uint32_t> outputStates_;  ///< For each timer, interpolator and humanoid.
  std::vector<bool> isQueued_;
  std::deque<NodeId> queue_;
  double shortestKeyInterval_ = HUGE_VAL;  ///< In seconds, of the timers that events control.
  bool canRebindViewpoint_ = false;
  std::unordered_map<RowId, SourceSet> worldSources_;
};

}  // namespace orrery::bake
