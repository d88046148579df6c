// Event propagation (ISO/IEC 19775-1, 4.4.8). A slot is a field that the cascade carries, and an
// actor is a behaviour that it runs.
#pragma once

#include "runtime/events/node_definition.hpp"
#include "runtime/events/observer.hpp"
#include "runtime/events/tick_queue.hpp"

namespace orrery {

/// The part of a scene that a cascade carries.
struct CascadeConfig {
  std::vector<NodeId> actors;                 ///< The nodes whose behaviours run, ascending.
  std::vector<NodeId> clocks;                 ///< The timers of lifted chains.
  std::vector<TimerFunction> timerFunctions;  ///< Their initial functions.
  std::vector<std::uint32_t> routes;          ///< Indices of `SceneGraph::routes`, ascending.
  std::vector<FieldRef> inputs;               ///< Written externally or through an AccessSet.
  std::vector<FieldRef> watched;              ///< Read externally or through an AccessSet.
  std::vector<FieldRef> sensed;  ///< The watched fields upstream of a sensor or of the viewer.
  /// Each runs as one behaviour, whose actor is its first follower. Ascending by that node.
  std::vector<std::vector<FollowerChain>> followerArrays;
  bool hasObserver = false;
  bool hasState = false;  ///< Whether a frame's values can depend on earlier frames.
};

/// The services that a cascade requires of the simulation. As a FieldSource it has initial values.
class CascadeHost : public FieldSource {
 public:
  /// The product of the local matrices below `ancestor`, down to `row`. `invalidRow` is the world.
  [[nodiscard]] virtual glm::dmat4 getPoseInAncestor(const Cascade& cascade, RowId row,
                                                     RowId ancestor) = 0;
  /// Likewise for the viewer. `ancestor` is the row of the bound viewpoint or one above it.
  [[nodiscard]] virtual glm::dmat4 getViewerPoseInAncestor(const Cascade& cascade,
                                                           RowId ancestor) = 0;
  /// Whether `getPoseInAncestor(row, ancestor)` is known to be the same in every frame.
  [[nodiscard]] virtual bool isPoseConstant(RowId row, RowId ancestor) const = 0;
  [[nodiscard]] virtual bool canPosesMove() const = 0;
  [[nodiscard]] virtual std::span<const NodeInstance> getInstances(NodeId node) = 0;
  [[nodiscard]] virtual const SwitchBranch& getSwitchBranch(std::uint32_t index) = 0;
  [[nodiscard]] virtual const AccessSet* findAccessSet(NodeId node) const = 0;
  [[nodiscard]] virtual bool affectsOutput(FieldRef fieldRef) const = 0;
  [[nodiscard]] virtual std::uint64_t getSeed() const = 0;
  /// Null if events are not observed in the current frame.
  [[nodiscard]] virtual EventObserver* getObserver() const = 0;
  virtual void fail(NodeId node, Diagnostic diagnostic) = 0;
  virtual void warn(Diagnostic diagnostic) = 0;
  virtual void print(std::string_view text) = 0;
};

/// As a FieldSource it has current values. A copy is independent of the original.
class Cascade final : public FieldSource {
 public:
  /// `config` and `host` must outlive the cascade and its copies.
  Cascade(const SceneGraph& graph, const CascadeConfig& config, CascadeHost& host, double epoch);

  /// Sets the current time, and makes the ticks that are scheduled for it due.
  void beginTick(Moment moment, double previousTime, double frameLength);
  // Each of these three runs one cascade until the queue is empty.
  void start();
  void tick(Phase phase);
  void inject(FieldRef fieldRef, const Value& value);

  void endFirstFrame() { callAllActors(&Behaviour::onFirstFrameEnd); }
  void stop();
  /// Makes the sensors due if `getRevision()` has changed since the last call.
  void wakeSensorsOnChange();
  /// Calls `action` through the executor that a behaviour has set, if any.
  template <class Action>
  void execute(Action&& action) {
    if (!executor_) return action();
    const Executor executor = executor_;  // `action` may destroy this cascade.
    executor(std::ref(action));
  }

  [[nodiscard]] const TickQueue& getTickQueue() const { return tickQueue_; }
  [[nodiscard]] std::size_t getActorCount() const { return actors_.size(); }
  [[nodiscard]] const TickTime& getTickTime() const { return now_; }
  /// `invalidIndex` if the cascade does not carry the field.
  [[nodiscard]] std::uint32_t findSlot(FieldRef fieldRef) const;
  [[nodiscard]] bool isWatched(FieldRef fieldRef) const;
  [[nodiscard]] const EventValue& getSlotValue(std::uint32_t slot) const {
    return slotValues_[slot];
  }
  [[nodiscard]] Value getValue(FieldRef fieldRef) override;
  [[nodiscard]] TimerStart getTimerStart(NodeId timer) const override {
    return host_->getTimerStart(timer);
  }
  void report(NodeId node, Diagnostic diagnostic) override;

  /// In the order of `CascadeConfig::clocks`.
  [[nodiscard]] std::span<const TimerFunction> getTimerFunctions() const { return timerFunctions_; }
  /// The indices of the timer functions that changed in the last tick.
  [[nodiscard]] std::span<const std::uint32_t> getChangedClocks() const { return changedClocks_; }
  [[nodiscard]] NodeId getBoundViewpoint() const { return viewpoint_; }
  [[nodiscard]] const glm::dmat4& getViewerOffset() const { return viewerOffset_; }
  /// Increases whenever a timer function, a sensed field or the bound viewpoint changes.
  [[nodiscard]] std::uint64_t getRevision() const { return revision_; }

 private:
  friend class Context;

  struct Slot {
    std::uint64_t lastSentCascade = 0;
    std::uint32_t actor = invalidIndex;  ///< Set if the field belongs to a behaviour that runs.
    std::uint32_t firstRoute = invalidIndex;
    std::uint32_t firstLink = invalidIndex;
    FieldIndex field = invalidField;
    Access access = Access::inputOutput;
    bool isWatched = false;
    bool isSensed = false;
    bool isQueued = false;
    bool isLinking = false;  ///< Prevents an event from returning through the IS that it left by.
  };

  /// An element of a slot's linked list of ROUTEs or of IS links.
  struct Edge {
    std::uint32_t target;
    std::uint32_t next;
  };

  /// Copying it clones the behaviour.
  struct OwnedBehaviour : std::unique_ptr<Behaviour> {
    explicit OwnedBehaviour(std::unique_ptr<Behaviour> owned) : unique_ptr(std::move(owned)) {}
    OwnedBehaviour(const OwnedBehaviour& other) : unique_ptr(other->clone()) {}
    OwnedBehaviour(OwnedBehaviour&&) noexcept = default;
  };

  struct BehaviourInstance {
    OwnedBehaviour behaviour;
    NodeId node;
    std::uint32_t firstSlot = 0;
    std::uint32_t slotCount = 0;
    std::uint32_t clock = invalidIndex;
    std::uint64_t lastEventsProcessedCascade = 0;
  };

  struct EventCause {
    std::uint32_t slot = invalidIndex;         ///< The output that is being routed.
    std::uint32_t tickedActor = invalidIndex;  ///< The actor whose tick started the chain.
    bool isExternal = false;
  };

  struct QueuedEvent {
    std::uint32_t slot;
    EventCause cause;
  };

  struct CachedViewerPose {
    std::uint64_t revision = 0;
    double time = NAN;
    RowId ancestor = invalidRow;
    glm::dmat4 pose{1};
  };

  void addSlots(const CascadeConfig& config);
  void addActors(const CascadeConfig& config);
  [[nodiscard]] std::uint32_t findOwnSlot(std::uint32_t actor, FieldIndex field) const;
  void prependEdge(std::uint32_t& firstEdge, std::uint32_t target);
  [[nodiscard]] const glm::dmat4& getViewerPose(RowId ancestor);

  void store(std::uint32_t slot, const EventValue& value);
  /// Queues the slot for its ROUTEs, and delivers its value through its IS links.
  void propagate(std::uint32_t slot);
  void emit(std::uint32_t slot, const EventValue& value) {
    store(slot, value);
    propagate(slot);
  }
  void deliverThroughLinks(Slot& source, EventValue value);
  /// Handles an event that arrives at `slot`.
  void deliver(std::uint32_t slot, const EventValue& value);
  /// Delivers, emits or stores `value`, according to the slot's access type.
  void write(std::uint32_t slot, const Value& value);
  void drainQueue();
  void observe(ObservedEvent::Kind kind, std::uint32_t slot, const EventValue& value) const {
    if (observer_ != nullptr) [[unlikely]] {
      notifyObserver(kind, slot, value);
    }
  }
  void notifyObserver(ObservedEvent::Kind kind, std::uint32_t slot, const EventValue& value) const;
  using Callback = void (Behaviour::*)(Context&);
  void callActor(std::uint32_t actor, Callback callback);
  void callAllActors(Callback callback);

  const SceneGraph* graph_;
  CascadeHost* host_;
  EventObserver* observer_ = nullptr;
  bool hasObserver_;
  // These three are parallel, and sorted by field.
  std::vector<FieldRef> slotFields_;
  std::vector<EventValue> slotValues_;
  std::vector<Slot> slots_;
  std::vector<Edge> edges_;
  std::vector<BehaviourInstance> actors_;
  std::vector<std::uint32_t> sensorActors_;
  TickQueue tickQueue_;

  Moment moment_;
  TickTime now_;
  std::uint64_t cascadeNumber_ = 0;
  std::vector<QueuedEvent> queue_;
  std::vector<std::uint32_t> eventsProcessedActors_;
  std::vector<std::uint32_t> dueActors_;
  EventCause cause_;

  std::vector<TimerFunction> timerFunctions_;
  std::vector<std::uint32_t> changedClocks_;
  std::uint64_t revision_ = 0;
  std::uint64_t lastSensedRevision_ = 0;

  NodeId viewpoint_;
  glm::dmat4 viewerOffset_{1};
  CachedViewerPose viewerInWorld_, viewerInAncestor_;
  std::uint64_t viewerRevision_ = 0;

  std::unordered_map<std::type_index, std::any> sharedStates_;
  Executor executor_;
};

}  // namespace orrery
