#include "runtime/events/cascade.hpp"

#include <algorithm>
#include <utility>

#include "runtime/events/sorted_vector.hpp"

namespace orrery {

Cascade::Cascade(const SceneGraph& graph, const CascadeConfig& config, CascadeHost& host,
                 double epoch)
    : graph_(&graph),
      host_(&host),
      hasObserver_(config.hasObserver),
      now_{epoch},
      timerFunctions_(config.timerFunctions),
      viewpoint_(graph.firstViewpoint) {
  addSlots(config);
  addActors(config);
  // Prepending in reverse leaves each list in file order.
  edges_.reserve(config.routes.size());
  std::for_each(config.routes.rbegin(), config.routes.rend(), [&](std::uint32_t index) {
    const Route& route = graph.routes[index];
    Slot& source = slots_[findSlot(route.from)];
    prependEdge(route.isLink ? source.firstLink : source.firstRoute, findSlot(route.to));
  });
  for (const std::vector<FollowerChain>& chains : config.followerArrays) {
    const NodeId timer = chains.front().input.timer;
    prependEdge(
        slots_[findSlot({timer, graph.getType(timer).definition->fractionField})].firstRoute,
        findSlot({chains.front().follower, followerInput}));
  }
}

void Cascade::addSlots(const CascadeConfig& config) {
  slotFields_ = config.inputs;
  slotFields_.append_range(config.watched);
  for (const std::uint32_t route : config.routes) {
    slotFields_.push_back(graph_->routes[route].from);
    slotFields_.push_back(graph_->routes[route].to);
  }
  for (const std::vector<FollowerChain>& chains : config.followerArrays) {
    const NodeId timer = chains.front().input.timer;
    slotFields_.push_back({timer, graph_->getType(timer).definition->fractionField});
    slotFields_.push_back({chains.front().follower, followerInput});
  }
  for (const NodeId node : config.actors) {
    const NodeType& type = graph_->getType(node);
    // An observer also receives the outputs of sensors that have no ROUTE.
    const bool isObservedSensor = hasObserver_ && type.definition->phase == Phase::sense;
    if (type.definition->keepsOwnFields && !isObservedSensor) continue;
    for (FieldIndex field = 0; field < type.behaviourFields; ++field) {
      slotFields_.push_back({node, field});
    }
  }
  sortAndRemoveDuplicates(slotFields_);
  slotValues_.reserve(slotFields_.size());
  slots_.reserve(slotFields_.size());
  for (const FieldRef fieldRef : slotFields_) {
    slotValues_.push_back({host_->getValue(fieldRef)});
    slots_.push_back({.field = fieldRef.field, .access = graph_->getField(fieldRef).access});
  }
  for (const FieldRef fieldRef : config.watched) slots_[findSlot(fieldRef)].isWatched = true;
  for (const FieldRef fieldRef : config.sensed) slots_[findSlot(fieldRef)].isSensed = true;
}

void Cascade::addActors(const CascadeConfig& config) {
  actors_.reserve(config.actors.size());
  std::uint32_t slot = 0;
  auto nextArray = config.followerArrays.begin();
  for (const NodeId node : config.actors) {
    const NodeType& type = graph_->getType(node);
    const auto actor = static_cast<std::uint32_t>(actors_.size());
    while (slot < slots_.size() && slotFields_[slot].node < node) ++slot;
    const std::uint32_t firstSlot = slot;
    while (slot < slots_.size() && slotFields_[slot] < FieldRef{node, type.behaviourFields}) {
      slots_[slot++].actor = actor;
    }
    const NodeReader reader(*graph_, node, *host_);
    const bool isArray =
        nextArray != config.followerArrays.end() && nextArray->front().follower == node;
    actors_.push_back({OwnedBehaviour(isArray ? type.definition->makeArray(reader, *nextArray++)
                                              : type.definition->make(reader)),
                       node, firstSlot, slot - firstSlot});
    tickQueue_.addActor(type.definition->phase);
    if (type.definition->phase == Phase::sense) sensorActors_.push_back(actor);
  }
  for (std::uint32_t clock = 0; clock < config.clocks.size(); ++clock) {
    const NodeId timer = config.clocks[clock];
    const auto actor = std::ranges::lower_bound(actors_, timer, {}, &BehaviourInstance::node);
    if (actor != actors_.end() && actor->node == timer) actor->clock = clock;
  }
}

void Cascade::prependEdge(std::uint32_t& firstEdge, std::uint32_t target) {
  edges_.push_back({target, firstEdge});
  firstEdge = static_cast<std::uint32_t>(edges_.size() - 1);
}

std::uint32_t Cascade::findSlot(FieldRef fieldRef) const {
  const auto found = std::ranges::lower_bound(slotFields_, fieldRef);
  if (found == slotFields_.end() || *found != fieldRef) return invalidIndex;
  return static_cast<std::uint32_t>(found - slotFields_.begin());
}

std::uint32_t Cascade::findOwnSlot(std::uint32_t actor, FieldIndex field) const {
  const BehaviourInstance& owner = actors_[actor];
  // If every field has a slot, the first candidate matches.
  for (std::uint32_t offset = std::min<std::uint32_t>(field + 1, owner.slotCount); offset-- > 0;) {
    const FieldIndex candidate = slots_[owner.firstSlot + offset].field;
    if (candidate <= field) return candidate == field ? owner.firstSlot + offset : invalidIndex;
  }
  return invalidIndex;
}

bool Cascade::isWatched(FieldRef fieldRef) const {
  const std::uint32_t slot = findSlot(fieldRef);
  return slot != invalidIndex && slots_[slot].isWatched;
}

Value Cascade::getValue(FieldRef fieldRef) {
  const std::uint32_t slot = findSlot(fieldRef);
  return slot != invalidIndex ? slotValues_[slot].toValue() : host_->getValue(fieldRef);
}

void Cascade::report(NodeId node, Diagnostic diagnostic) {
  host_->fail(node, std::move(diagnostic));
}

const glm::dmat4& Cascade::getViewerPose(RowId ancestor) {
  CachedViewerPose& cached = ancestor == invalidRow ? viewerInWorld_ : viewerInAncestor_;
  if (cached.revision != revision_ || cached.time != now_.time || cached.ancestor != ancestor) {
    const glm::dmat4 pose = host_->getViewerPoseInAncestor(*this, ancestor);
    if (ancestor == invalidRow && pose != cached.pose) ++viewerRevision_;
    cached = {revision_, now_.time, ancestor, pose};
  }
  return cached.pose;
}

void Cascade::beginTick(Moment moment, double previousTime, double frameLength) {
  moment_ = moment;
  now_ = {now_.epoch, moment.time, previousTime, frameLength};
  observer_ = host_->getObserver();
  changedClocks_.clear();
  tickQueue_.beginFrame(now_);
}

void Cascade::callActor(std::uint32_t actor, Callback callback) {
  cause_ = {.tickedActor = actor};
  Context context(*this, actor);
  ((*actors_[actor].behaviour).*callback)(context);
}

void Cascade::callAllActors(Callback callback) {
  for (std::uint32_t actor = 0; actor < actors_.size(); ++actor) callActor(actor, callback);
}

void Cascade::start() {
  ++cascadeNumber_;
  callAllActors(&Behaviour::start);
  drainQueue();
}

void Cascade::tick(Phase phase) {
  ++cascadeNumber_;
  tickQueue_.takeDue(phase, dueActors_);
  for (const std::uint32_t actor : dueActors_) callActor(actor, &Behaviour::tick);
  drainQueue();
}

void Cascade::inject(FieldRef fieldRef, const Value& value) {
  const std::uint32_t slot = findSlot(fieldRef);
  if (slot == invalidIndex) return;
  ++cascadeNumber_;
  cause_ = {.isExternal = true};
  const std::uint32_t actor = slots_[slot].actor;
  if (slots_[slot].access == Access::outputOnly && actor != invalidIndex) {
    Context context(*this, actor);
    actors_[actor].behaviour->inject(context, fieldRef.field, value);
  } else {
    write(slot, value);
  }
  drainQueue();
}

void Cascade::stop() {
  observer_ = nullptr;
  callAllActors(&Behaviour::stop);
}

void Cascade::wakeSensorsOnChange() {
  if (std::exchange(lastSensedRevision_, revision_) == revision_) return;
  for (const std::uint32_t sensor : sensorActors_) tickQueue_.scheduleThisFrame(sensor);
}

void Cascade::store(std::uint32_t slot, const EventValue& value) {
  if (slots_[slot].isSensed && slotValues_[slot].value != value.value) ++revision_;
  slotValues_[slot] = value;
}

void Cascade::propagate(std::uint32_t slot) {
  Slot& source = slots_[slot];
  const EventValue& value = slotValues_[slot];
  if (source.lastSentCascade == cascadeNumber_) {
    observe(ObservedEvent::Kind::loopBreak, slot, value);
  } else if (source.firstRoute == invalidIndex) {
    if (source.access == Access::outputOnly) observe(ObservedEvent::Kind::sent, slot, value);
  } else if (!std::exchange(source.isQueued, true)) {
    queue_.push_back({slot, cause_});
  }
  if (source.firstLink != invalidIndex && !source.isLinking) deliverThroughLinks(source, value);
}

// `value` is a copy, because a delivery may overwrite the slot that it came from.
// NOLINTNEXTLINE(performance-unnecessary-value-param)
void Cascade::deliverThroughLinks(Slot& source, EventValue value) {
  source.isLinking = true;
  for (std::uint32_t link = source.firstLink; link != invalidIndex; link = edges_[link].next) {
    if (!slots_[edges_[link].target].isLinking) deliver(edges_[link].target, value);
  }
  source.isLinking = false;
}

void Cascade::deliver(std::uint32_t slot, const EventValue& value) {
  Slot& target = slots_[slot];
  if (target.actor == invalidIndex) {
    if (isInput(target.access)) observe(ObservedEvent::Kind::received, slot, value);
    const bool hasTargets = target.firstRoute != invalidIndex || target.firstLink != invalidIndex;
    return hasTargets || observer_ != nullptr ? emit(slot, value) : store(slot, value);
  }
  if (value.isQuaternion) return deliver(slot, {value.toValue()});
  Context context(*this, target.actor);
  Behaviour& behaviour = *actors_[target.actor].behaviour;
  if (!behaviour.accepts(context, target.field, value.value)) {
    return observe(ObservedEvent::Kind::ignored, slot, value);
  }
  observe(ObservedEvent::Kind::received, slot, value);
  if (target.access == Access::inputOutput) {
    emit(slot, value);
  } else if (target.isWatched) {
    store(slot, value);
  }
  behaviour.receive(context, target.field, value.value);
}

void Cascade::write(std::uint32_t slot, const Value& value) {
  const Access access = slots_[slot].access;
  if (isInput(access)) {
    deliver(slot, {value});
  } else if (access == Access::outputOnly) {
    emit(slot, {value});
  } else {
    store(slot, {value});
  }
}

void Cascade::drainQueue() {
  for (std::size_t next = 0; next < queue_.size() || !eventsProcessedActors_.empty();) {
    if (next == queue_.size()) {
      for (const std::uint32_t actor : std::exchange(eventsProcessedActors_, {})) {
        callActor(actor, &Behaviour::onEventsProcessed);
      }
      continue;
    }
    const QueuedEvent event = queue_[next++];
    Slot& source = slots_[event.slot];
    source.isQueued = false;
    source.lastSentCascade = cascadeNumber_;
    // A loop may overwrite the slot before all of its ROUTEs are served.
    const EventValue value = slotValues_[event.slot];
    cause_ = event.cause;
    observe(ObservedEvent::Kind::sent, event.slot, value);
    cause_ = {event.slot, event.cause.tickedActor};
    for (std::uint32_t edge = source.firstRoute; edge != invalidIndex; edge = edges_[edge].next) {
      deliver(edges_[edge].target, value);
    }
  }
  queue_.clear();
}

void Cascade::notifyObserver(ObservedEvent::Kind kind, std::uint32_t slot,
                             const EventValue& value) const {
  const FieldRef cause = cause_.slot == invalidIndex ? FieldRef{} : slotFields_[cause_.slot];
  observer_->observe({kind, moment_, slotFields_[slot], value.toValue(), cause, cause_.isExternal});
}

}  // namespace orrery
