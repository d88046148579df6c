#include <fmt/format.h>

#include <memory>
#include <tuple>
#include <utility>

#include "runtime/events/cascade.hpp"

namespace orrery {

NodeId Context::getNode() const { return cascade_->actors_[actor_].node; }
const SceneGraph& Context::getSceneGraph() const { return *cascade_->graph_; }
const TickTime& Context::getTickTime() const { return cascade_->now_; }
std::uint64_t Context::getSeed() const { return cascade_->host_->getSeed(); }

const Value& Context::get(FieldIndex field) const {
  const EventValue& stored = cascade_->slotValues_.at(cascade_->findOwnSlot(actor_, field));
  if (!stored.isQuaternion) return stored.value;
  // The slot keeps the quaternion, which may not have reached a pose yet.
  thread_local Value axisAngle;
  return axisAngle = stored.toValue();
}

void Context::send(FieldIndex field, const Value& value) { sendEventValue(field, {value}); }

void Context::sendVector(FieldIndex field, const glm::dvec3& vector) {
  const std::uint32_t slot = cascade_->findOwnSlot(actor_, field);
  if (slot == invalidIndex) return;
  if (cascade_->slots_[slot].isSensed) return cascade_->emit(slot, {Value(vector)});
  EventValue* stored = &cascade_->slotValues_[slot];
  std::destroy_at(stored);
  new (stored) EventValue{Value(vector)};
  cascade_->propagate(slot);
}

void Context::sendEventValue(FieldIndex field, const EventValue& value) {
  const std::uint32_t slot = cascade_->findOwnSlot(actor_, field);
  if (slot != invalidIndex) cascade_->emit(slot, value);
}

void Context::store(FieldIndex field, const Value& value) {
  const std::uint32_t slot = cascade_->findOwnSlot(actor_, field);
  if (slot != invalidIndex) cascade_->store(slot, {value});
}

bool Context::hasListeners(FieldIndex field) const {
  const std::uint32_t index = cascade_->findOwnSlot(actor_, field);
  if (index == invalidIndex) return false;
  const Cascade::Slot& slot = cascade_->slots_[index];
  return slot.isWatched || slot.firstRoute != invalidIndex || slot.firstLink != invalidIndex;
}

bool Context::isObservable(FieldIndex field) const {
  return cascade_->hasObserver_ || hasListeners(field);
}

NodeReader Context::getReader() const { return {getSceneGraph(), getNode(), *cascade_}; }

void Context::scheduleNextFrame() { cascade_->tickQueue_.scheduleNextFrame(actor_); }
void Context::scheduleAt(double time) { cascade_->tickQueue_.scheduleAt(actor_, time); }
void Context::scheduleThisFrame() { cascade_->tickQueue_.scheduleThisFrame(actor_); }

void Context::requestEventsProcessed() {
  std::uint64_t& lastCascade = cascade_->actors_[actor_].lastEventsProcessedCascade;
  if (std::exchange(lastCascade, getCascadeNumber()) != getCascadeNumber()) {
    cascade_->eventsProcessedActors_.push_back(actor_);
  }
}

bool Context::isSelfTriggered() const { return cascade_->cause_.tickedActor == actor_; }
std::uint64_t Context::getCascadeNumber() const { return cascade_->cascadeNumber_; }

void Context::publish(const TimerFunction& timerFunction) {
  const std::uint32_t clock = cascade_->actors_[actor_].clock;
  if (clock == invalidIndex || cascade_->timerFunctions_[clock] == timerFunction) return;
  cascade_->timerFunctions_[clock] = timerFunction;
  cascade_->changedClocks_.push_back(clock);
  ++cascade_->revision_;
}

const AccessSet* Context::findAccessSet() const {
  return cascade_->host_->findAccessSet(getNode());
}

bool Context::affectsOutput(FieldRef fieldRef) const {
  return cascade_->host_->affectsOutput(fieldRef);
}

Value Context::read(FieldRef fieldRef) const { return cascade_->getValue(fieldRef); }

bool Context::write(FieldRef fieldRef, const Value& value) {
  const std::uint32_t slot = findSlot(fieldRef);
  if (slot != invalidIndex) writeSlot(slot, value);
  return slot != invalidIndex;
}

std::uint32_t Context::findSlot(FieldRef fieldRef) const { return cascade_->findSlot(fieldRef); }
Value Context::readSlot(std::uint32_t slot) const { return cascade_->slotValues_[slot].toValue(); }
void Context::writeSlot(std::uint32_t slot, const Value& value) { cascade_->write(slot, value); }

void Context::deliverToSlot(std::uint32_t slot, const EventValue& value) {
  cascade_->deliver(slot, value);
}

std::span<EventValue> Context::modifySlotValues() {
  ++cascade_->revision_;
  return cascade_->slotValues_;
}

bool Context::addRoute(FieldRef from, FieldRef to) {
  const std::uint32_t source = findSlot(from);
  const std::uint32_t target = findSlot(to);
  if (source == invalidIndex || target == invalidIndex) return false;
  std::vector<Cascade::Edge>& edges = cascade_->edges_;
  std::uint32_t* link = &cascade_->slots_[source].firstRoute;
  for (; *link != invalidIndex; link = &edges[*link].next) {
    if (edges[*link].target == target) return true;
  }
  *link = static_cast<std::uint32_t>(edges.size());
  edges.push_back({target, invalidIndex});
  return true;
}

void Context::deleteRoute(FieldRef from, FieldRef to) {
  const std::uint32_t source = findSlot(from);
  const std::uint32_t target = findSlot(to);
  if (source == invalidIndex) return;
  std::vector<Cascade::Edge>& edges = cascade_->edges_;
  std::uint32_t* link = &cascade_->slots_[source].firstRoute;
  while (*link != invalidIndex && edges[*link].target != target) link = &edges[*link].next;
  if (*link != invalidIndex) *link = edges[*link].next;
}

glm::dmat4 Context::getPoseInAncestor(RowId row, RowId ancestor) const {
  if (row == ancestor) return glm::dmat4(1);
  return cascade_->host_->getPoseInAncestor(*cascade_, row, ancestor);
}

const glm::dmat4& Context::getViewerPoseInAncestor(RowId ancestor) const {
  return cascade_->getViewerPose(ancestor);
}

bool Context::isPoseConstant(RowId row, RowId ancestor) const {
  return row == ancestor || cascade_->host_->isPoseConstant(row, ancestor);
}

std::uint64_t Context::getViewerRevision() const {
  std::ignore = cascade_->getViewerPose(invalidRow);
  return cascade_->viewerRevision_;
}

NodeId Context::getBoundViewpoint() const { return cascade_->viewpoint_; }

RowId Context::getViewerRow() const {
  return getBoundViewpoint() == invalidNode ? invalidRow
                                            : getSceneGraph().firstRow[getBoundViewpoint()];
}

void Context::bindViewer(NodeId viewpoint, const glm::dmat4& offset) {
  cascade_->viewpoint_ = viewpoint;
  cascade_->viewerOffset_ = offset;
  ++cascade_->revision_;
}

bool Context::canPosesMove() const { return cascade_->host_->canPosesMove(); }

std::span<const NodeInstance> Context::getInstances(NodeId node) const {
  return cascade_->host_->getInstances(node);
}

const SwitchBranch& Context::getSwitchBranch(std::uint32_t index) const {
  return cascade_->host_->getSwitchBranch(index);
}

std::any& Context::getSharedState(std::type_index type) const {
  return cascade_->sharedStates_[type];
}

void Context::setExecutor(Executor executor) { cascade_->executor_ = std::move(executor); }

void Context::fail(Diagnostic diagnostic) const {
  cascade_->report(getNode(), std::move(diagnostic));
}

void Context::fail(std::string code, std::string_view message, std::string help) const {
  fail({Severity::error, std::move(code), getSceneGraph().getLocation(getNode()),
        fmt::format("{} {}", getSceneGraph().describeNode(getNode()), message), std::move(help)});
}

void Context::warn(Diagnostic diagnostic) const { cascade_->host_->warn(std::move(diagnostic)); }
void Context::print(std::string_view text) const { cascade_->host_->print(text); }

}  // namespace orrery
