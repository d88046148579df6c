// The timers and interpolators of a scene, and the checks of their initial fields and ROUTEs.
#pragma once

#include "nodes/keyframes.hpp"
#include "orrery/options.hpp"
#include "runtime/plan/timer_starts.hpp"

namespace orrery {

/// A TimeSensor, an HAnimMotion or a glTF animation.
[[nodiscard]] bool isTimer(const NodeType& type);
/// An interpolator or a sequencer.
[[nodiscard]] bool hasKeys(const NodeType& type);
/// The keys of such a node, if it has one value for each key.
[[nodiscard]] std::optional<Keyframes> readSingleValuedKeys(const NodeReader& keyed);
/// Whether a row's pose is computed from the field.
[[nodiscard]] bool isPoseField(const SceneGraph& graph, FieldRef fieldRef);

/// When a timer is active if it receives no event, in seconds after frame 0.
struct TimerActivation {
  TimerActivation(const NodeReader& timer, double epoch, TimerStart start);

  bool enabled;
  bool loop;
  bool completed;
  double cycle;
  double begin;
  double end;  ///< Infinite for a loop without a stopTime.

  [[nodiscard]] bool isOver() const { return completed || end <= 0; }
  [[nodiscard]] bool startsAutomatically() const { return enabled && !isOver(); }
};

/// The state that the animation checks share.
class AnimationLintContext {
 public:
  AnimationLintContext(const DependencyGraph& dependencies, const Options& options);

  [[nodiscard]] const DependencyGraph& dependencies() const { return *dependencies_; }
  [[nodiscard]] const SceneGraph& getSceneGraph() const { return dependencies_->getSceneGraph(); }
  [[nodiscard]] double getEpoch() const { return starts_.getEpoch(); }
  [[nodiscard]] std::span<const NodeId> getTimers() const { return timers_; }
  [[nodiscard]] std::span<const NodeId> getKeyedNodes() const { return keyed_; }
  [[nodiscard]] TimerStart getTimerStart(NodeId timer) const { return starts_.get(timer); }
  [[nodiscard]] TimerActivation getActivation(NodeId timer) const;

  // An invalid ROUTE has its own diagnostic, so these two count it as a connection.
  [[nodiscard]] bool hasListeners(NodeId node) const {
    return hasListeners_[node] || isExposed_[node];
  }
  [[nodiscard]] bool canReceive(NodeId node, std::initializer_list<std::string_view> fields) const;
  /// Whether the node can receive events other than through the scene's valid ROUTEs.
  [[nodiscard]] bool hasHiddenInput(NodeId node) const {
    return isExposed_[node] || receivesAnyField_[node];
  }
  /// Whether loading found an error in one of the node's field values.
  [[nodiscard]] bool hasInvalidValue(NodeId node) const { return hasInvalidValue_[node]; }

  /// "Type 'Name' <message>", located at `field`, or else at the node.
  [[nodiscard]] Diagnostic makeWarning(NodeId node, std::string_view field, std::string code,
                                       std::string_view message, std::string help) const;

 private:
  void markExposedNodes();
  void markBrokenRoutes(ScopeId scope);
  void markBrokenEnd(NodeId node, std::string_view field, bool isSource);

  const DependencyGraph* dependencies_;
  TimerStartTable starts_;
  std::vector<NodeId> timers_, keyed_;
  std::vector<bool> hasListeners_, receivesAnyField_, hasInvalidValue_;
  std::vector<bool> isExposed_;  ///< To a Script, or by an EXPORT.
  std::size_t nameComparisonCount_ = 0;
};

// Each check appends warnings to `out`.

/// Timers that never become active, and timers and interpolators without ROUTEs.
void checkConnections(const AnimationLintContext& context, std::vector<Diagnostic>& out);
/// Fields that two active timers drive at the same time.
void checkConcurrentDrivers(const AnimationLintContext& context, std::vector<Diagnostic>& out);
/// Values that are probably in degrees or kilometres, or that a UNIT statement does not scale.
void checkUnits(const AnimationLintContext& context, std::vector<Diagnostic>& out);
/// Missing or surplus keys, half and full turns between keys, and a jump at the end of a loop.
void checkKeys(const AnimationLintContext& context, NodeId keyed, std::vector<Diagnostic>& out);
/// The values of a rotation interpolator in degrees, and keys in seconds. Returns true if it
/// warned.
bool checkKeyUnits(const AnimationLintContext& context, NodeId keyed, const Keyframes& keyframes,
                   std::vector<Diagnostic>& out);

}  // namespace orrery
