// The interface between a node and the event cascade. docs/architecture.md has the order of a
// frame.
#pragma once

#include <any>
#include <cmath>
#include <functional>
#include <glm/ext/matrix_double4x4.hpp>
#include <typeindex>

#include "math/curve.hpp"
#include "math/timer_function.hpp"
#include "runtime/events/node_reader.hpp"
#include "scene/node_instances.hpp"

namespace orrery {

class Cascade;
struct AccessSet;

/// The stage of a frame in which a node ticks.
enum class Phase : std::uint8_t { prepare, follow, time, sense };

/// The time of the current tick. All members but `epoch` are seconds after frame 0, so that they
/// keep their precision at any epoch.
struct TickTime {
  double epoch = 0;
  double time = 0;
  double previous = 0;  ///< The time of the previous frame; equal to `time` in frame 0.
  double frameLength = 0;

  [[nodiscard]] double getX3dTime() const { return epoch + time; }
  /// Converts an X3D time to seconds after frame 0; exact for the current time.
  [[nodiscard]] double toSecondsAfterEpoch(double x3d) const {
    return x3d == getX3dTime() ? time : x3d - epoch;
  }
  /// Whether `deadline` is at or before `time`, within rounding error.
  [[nodiscard]] bool hasReached(double deadline) const {
    return deadline <= time + timeRounding * (std::abs(epoch) + 2 * std::abs(time));
  }
};

/// A field's value. A computed rotation remains a quaternion (x y z w) until it reaches a pose, so
/// that the pose is bit-identical to that of a lifted chain.
struct EventValue {
  Value value;
  bool isQuaternion = false;

  [[nodiscard]] static EventValue fromQuaternion(const glm::dquat& rotation) {
    return {Value({rotation.x, rotation.y, rotation.z, rotation.w}, 4), true};
  }
  /// `curve` must not be empty.
  [[nodiscard]] static EventValue fromCurve(const Curve& curve, double fraction) {
    return {Value(curve.sample(fraction), curve.width()), curve.isRotation()};
  }

  [[nodiscard]] glm::dquat rotation() const {
    if (!isQuaternion) return value.rotation();
    const std::span<const double> xyzw = value.numbers();
    return {xyzw[3], xyzw[0], xyzw[1], xyzw[2]};
  }
  /// With a rotation as axis and angle.
  [[nodiscard]] Value toValue() const { return isQuaternion ? Value(rotation()) : value; }
};

/// Calls its argument synchronously, possibly on another thread.
using Executor = std::function<void(const std::function<void()>&)>;

/// A behaviour's handle on the running cascade.
class Context {
 public:
  Context(Cascade& cascade, std::uint32_t actor) : cascade_(&cascade), actor_(actor) {}

  [[nodiscard]] NodeId getNode() const;
  [[nodiscard]] const SceneGraph& getSceneGraph() const;
  [[nodiscard]] const TickTime& getTickTime() const;
  [[nodiscard]] std::uint64_t getSeed() const;

  // The node's own behaviour fields

  [[nodiscard]] const Value& get(FieldIndex field) const;
  /// Stores `value` and queues it. An output is routed once per cascade, with its latest value.
  void send(FieldIndex field, const Value& value);
  /// As `send`, without a temporary Value.
  void sendVector(FieldIndex field, const glm::dvec3& vector);
  void sendEventValue(FieldIndex field, const EventValue& value);
  /// Stores `value` without an event.
  void store(FieldIndex field, const Value& value);
  /// Whether the field has a ROUTE, a link or a watcher.
  [[nodiscard]] bool hasListeners(FieldIndex field) const;
  /// As `hasListeners`, or an EventObserver is attached.
  [[nodiscard]] bool isObservable(FieldIndex field) const;
  /// Reads current values. Fields of other nodes must be in this node's AccessSet.
  [[nodiscard]] NodeReader getReader() const;

  // A node ticks only when it has scheduled a tick. An additional tick must have no effect.

  void scheduleNextFrame();
  /// In the first tick after this one that is at or after `time` seconds from frame 0.
  void scheduleAt(double time);
  /// Once more in this frame, after the queued events.
  void scheduleThisFrame();
  /// Calls `Behaviour::onEventsProcessed` when the queue is empty; at most once per cascade.
  void requestEventsProcessed();
  /// Whether the event being received originates in a tick of this node.
  [[nodiscard]] bool isSelfTriggered() const;
  /// Counts cascades. Each starts from ticks or an external event, and empties the queue.
  [[nodiscard]] std::uint64_t getCascadeNumber() const;
  /// Sets the function from which lifted chains compute this timer's fraction.
  void publish(const TimerFunction& timerFunction);

  // Other nodes, within this node's AccessSet

  /// Null if it is empty.
  [[nodiscard]] const AccessSet* findAccessSet() const;
  /// Whether the field is in the dependency closure of the request.
  [[nodiscard]] bool affectsOutput(FieldRef fieldRef) const;
  [[nodiscard]] Value read(FieldRef fieldRef) const;
  /// Delivers an event to an input, or sends one from an output. Returns false if the cascade does
  /// not carry the field.
  bool write(FieldRef fieldRef, const Value& value);
  /// `invalidIndex` if the cascade does not carry the field. Valid for the life of the cascade.
  [[nodiscard]] std::uint32_t findSlot(FieldRef fieldRef) const;
  [[nodiscard]] Value readSlot(std::uint32_t slot) const;
  void writeSlot(std::uint32_t slot, const Value& value);
  /// Delivers an event to the input in `slot`.
  void deliverToSlot(std::uint32_t slot, const EventValue& value);
  /// The values of all slots, for storing without events. Counts as a change of the sensed fields.
  [[nodiscard]] std::span<EventValue> modifySlotValues();
  /// `from` must be in `AccessSet::reads` and `to` in `AccessSet::writes`; returns false if not.
  bool addRoute(FieldRef from, FieldRef to);
  void deleteRoute(FieldRef from, FieldRef to);

  // Poses. See CascadeHost.

  [[nodiscard]] glm::dmat4 getPoseInAncestor(RowId row, RowId ancestor) const;
  /// The reference is valid until the next call.
  [[nodiscard]] const glm::dmat4& getViewerPoseInAncestor(RowId ancestor) const;
  [[nodiscard]] bool isPoseConstant(RowId row, RowId ancestor) const;
  /// Increases whenever the viewer's world pose changes.
  [[nodiscard]] std::uint64_t getViewerRevision() const;
  /// `invalidNode` if no viewpoint is bound.
  [[nodiscard]] NodeId getBoundViewpoint() const;
  /// The first row of the bound viewpoint, or `invalidRow`.
  [[nodiscard]] RowId getViewerRow() const;
  /// Sets the viewer's pose to that of `viewpoint` (the default for `invalidNode`) times `offset`.
  void bindViewer(NodeId viewpoint, const glm::dmat4& offset);
  /// Whether the viewer's pose, or any pose in an AccessSet, can change over time.
  [[nodiscard]] bool canPosesMove() const;
  /// The instances of `located` nodes, and of the nodes in their behaviour fields.
  [[nodiscard]] std::span<const NodeInstance> getInstances(NodeId node) const;
  [[nodiscard]] const SwitchBranch& getSwitchBranch(std::uint32_t index) const;

  /// State that the behaviours of one cascade share. Created on first use, copied with the cascade.
  template <class State>
  [[nodiscard]] State& getShared() const {
    std::any& state = getSharedState(typeid(State));
    return state.has_value() ? *std::any_cast<State>(&state) : state.emplace<State>();
  }
  /// Makes subsequent frames run through `executor`.
  void setExecutor(Executor executor);

  // Diagnostics

  /// Throws if this node is in the dependency closure and `Options::keepGoing` is false. Otherwise
  /// reports a warning, once.
  void fail(Diagnostic diagnostic) const;
  /// As above, with "Type 'Name' <message>" at the node's location.
  void fail(std::string code, std::string_view message, std::string help = {}) const;
  void warn(Diagnostic diagnostic) const;
  void print(std::string_view text) const;

 private:
  [[nodiscard]] std::any& getSharedState(std::type_index type) const;

  Cascade* cascade_;
  std::uint32_t actor_;
};

/// The state and the event handlers of one node in one cascade.
class Behaviour {
 public:
  virtual ~Behaviour() = default;
  /// A tick between two frames runs on a copy.
  [[nodiscard]] virtual std::unique_ptr<Behaviour> clone() const = 0;

  /// Called once, in file order, in a cascade before the ticks of frame 0.
  virtual void start(Context& /*context*/) {}
  /// Returning false discards an event: it is neither stored nor forwarded.
  [[nodiscard]] virtual bool accepts(Context& /*context*/, FieldIndex /*field*/,
                                     const Value& /*value*/) {
    return true;
  }
  /// Handles an event at an input. An inputOutput field has already stored and queued it.
  virtual void receive(Context& /*context*/, FieldIndex /*field*/, const Value& /*value*/) {}
  /// Handles an external event at an outputOnly field, which represents a pointer or a key.
  virtual void inject(Context& context, FieldIndex field, const Value& value) {
    context.send(field, value);
  }
  virtual void tick(Context& /*context*/) {}
  virtual void onEventsProcessed(Context& /*context*/) {}
  /// Called after the last cascade of frame 0. It must not send events.
  virtual void onFirstFrameEnd(Context& /*context*/) {}
  /// Called when the run ends. Events that it sends are not routed.
  virtual void stop(Context& /*context*/) {}
};

/// Implements `clone` with the copy constructor of `Derived`.
template <class Derived>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): it has indirect subclasses.
class CopyableBehaviour : public Behaviour {
 public:
  [[nodiscard]] std::unique_ptr<Behaviour> clone() const override {
    return std::make_unique<Derived>(static_cast<const Derived&>(*this));
  }
};

}  // namespace orrery
