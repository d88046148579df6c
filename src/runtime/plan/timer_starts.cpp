#include "runtime/plan/timer_starts.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "nodes/bindable.hpp"
#include "nodes/humanoid_motion.hpp"

namespace orrery {
namespace {

/// Whether a ROUTE ends at the field, directly or through IS. `invalidField` denotes any field.
bool hasIncomingRoute(const DependencyGraph& dependencies, FieldRef target) {
  const SceneGraph& graph = dependencies.getSceneGraph();
  return std::ranges::any_of(dependencies.getRoutesTo(target.node), [&](std::uint32_t index) {
    const Route& route = graph.routes[index];
    if (target.field != invalidField && route.to != target) return false;
    return !route.isLink || (graph.scopes[route.scope].owner == route.from.node &&
                             hasIncomingRoute(dependencies, route.from));
  });
}

/// A depth-first search along routes. A TimeSensor or a Script generates its own events, so the
/// search ends there; any other behaviour connects all of its fields.
class RouteSearch {
 public:
  enum class Direction : std::uint8_t { downstream, upstream };

  RouteSearch(const DependencyGraph& dependencies, Direction direction)
      : dependencies_(dependencies), isDownstream_(direction == Direction::downstream) {}

  /// Whether `predicate` is true for a field that is reachable from `start` and that no earlier
  /// call visited. `invalidField` in `start` denotes all fields of the behaviour.
  template <class Predicate>
  bool findAny(FieldRef start, Predicate predicate) {
    const SceneGraph& graph = dependencies_.getSceneGraph();
    for (pending_ = {start}; !pending_.empty();) {
      const FieldRef current = pending_.back();
      pending_.pop_back();
      for (const std::uint32_t index : isDownstream_ ? dependencies_.getRoutesFrom(current.node)
                                                     : dependencies_.getRoutesTo(current.node)) {
        const Route& route = graph.routes[index];
        const FieldRef nearEnd = isDownstream_ ? route.from : route.to;
        const FieldRef farEnd = isDownstream_ ? route.to : route.from;
        const bool isConnected = current.field == invalidField
                                     ? dependencies_.isBehaviourField(nearEnd)
                                     : nearEnd == current;
        if (!isConnected || !visited_.insert(dependencies_.getGlobalIndex(farEnd)).second) continue;
        if (predicate(farEnd)) return true;
        enqueue(farEnd);
      }
    }
    return false;
  }

 private:
  void enqueue(FieldRef fieldRef) {
    const NodeType& type = dependencies_.getSceneGraph().getType(fieldRef.node);
    if (!dependencies_.isBehaviourField(fieldRef)) {
      pending_.push_back(fieldRef);
    } else if (type.definition->fractionField == invalidField &&
               getNodeKind(type) != NodeKind::script) {
      pending_.push_back({fieldRef.node, invalidField});
    }
  }

  const DependencyGraph& dependencies_;
  bool isDownstream_;
  std::vector<FieldRef> pending_;
  std::unordered_set<std::size_t> visited_;
};

/// The global indices of the fields downstream of `timer`.
std::vector<std::size_t> listTimerTargets(const DependencyGraph& dependencies, NodeId timer) {
  std::vector<std::size_t> targets;
  RouteSearch(dependencies, RouteSearch::Direction::downstream)
      .findAny({timer, invalidField}, [&](FieldRef target) {
        targets.push_back(dependencies.getGlobalIndex(target));
        return false;
      });
  return targets;
}

}  // namespace

double computeEpochAfter(double latestTimerTime) {
  constexpr double minCalendarTime = 1e8;
  constexpr double secondsPerDay = 86400;
  if (latestTimerTime <= minCalendarTime) return 0;
  return (std::floor(latestTimerTime / secondsPerDay) + 2) * secondsPerDay;
}

double defaultEpoch(const SceneGraph& graph) {
  return computeEpochAfter(SceneAnalysis::getShared(graph)->getLatestTimerTime());
}

TimerStartTable::TimerStartTable(const DependencyGraph& dependencies, double epoch,
                                 std::span<const NodeId> selectedTimers)
    : dependencies_(&dependencies), epoch_(epoch) {
  for (const NodeId timer : selectedTimers) resolvedStarts_[timer] = TimerStart::played;
  if (!selectedTimers.empty()) stopConflictingMotions();
  resolveGltfAnimations();
}

void TimerStartTable::stopConflictingMotions() {
  InitialFieldSource fields(dependencies_->getSceneGraph());
  std::vector<NodeId> selectedMotions;
  for (const auto& [timer, start] : resolvedStarts_) {
    if (isHumanoidMotion(dependencies_->getSceneGraph().getType(timer)))
      selectedMotions.push_back(timer);
  }
  for (const NodeId motion : selectedMotions) {
    // A humanoid reads every input of its motions, so field 0 lists each humanoid once.
    for (const DirectRead& read : dependencies_->getAnalysis().getDirectReads(motion)) {
      const NodeReader humanoid = fields.getReader(read.reader);
      if (read.source.field != 0 || getNodeKind(humanoid.getType()) != NodeKind::humanoid) continue;
      for (const NodeId other : findConflictingMotions(humanoid, motion)) {
        resolvedStarts_.try_emplace(other, TimerStart::completed);
      }
    }
  }
}

void TimerStartTable::resolveGltfAnimations() {
  const SceneAnalysis& analysis = dependencies_->getAnalysis();
  std::unordered_set<std::size_t> selectedFields, defaultFields;
  for (const NodeId animation : analysis.getGltfAnimations()) {
    if (!resolvedStarts_.contains(animation)) continue;
    selectedFields.insert_range(listTimerTargets(*dependencies_, animation));
  }
  // A selection stops animations of the default set, and adds no others to it.
  for (const NodeId animation : analysis.getGltfAnimations()) {
    const auto entry = resolvedStarts_.try_emplace(animation, TimerStart::completed).first;
    if (analysis.getTimerDescription(animation).startTime < 0 ||
        isInsideInline(dependencies_->getSceneGraph(), animation)) {
      continue;
    }
    const std::vector<std::size_t> targets = listTimerTargets(*dependencies_, animation);
    const auto hasTargetIn = [&](const std::unordered_set<std::size_t>& fields) {
      return std::ranges::any_of(targets,
                                 [&](std::size_t field) { return fields.contains(field); });
    };
    if (hasTargetIn(defaultFields)) continue;
    defaultFields.insert_range(targets);
    if (!hasTargetIn(selectedFields)) entry->second = TimerStart::played;
  }
}

bool TimerStartTable::isWrittenActive(NodeId timer) const {
  const TimerDescription& description = dependencies_->getAnalysis().getTimerDescription(timer);
  return description.startTime <= 0 && description.computeEndTime() > 0;
}

bool TimerStartTable::waitsForEvent(NodeId timer) const {
  return std::isfinite(dependencies_->getAnalysis().getTimerDescription(timer).computeEndTime()) &&
         hasIncomingRoute(*dependencies_, {timer, invalidField});
}

bool TimerStartTable::isActiveTimeSensor(NodeId timer) const {
  if (const auto found = resolvedStarts_.find(timer); found != resolvedStarts_.end()) {
    return found->second == TimerStart::played;
  }
  return dependencies_->getAnalysis().getTimerDescription(timer).enabled &&
         isWrittenActive(timer) && !waitsForEvent(timer);
}

bool TimerStartTable::hasConcurrentDriver(NodeId timer) const {
  const auto isOtherActiveTimer = [&](FieldRef source) {
    return source.node != timer && dependencies_->isBehaviourField(source) &&
           dependencies_->getSceneGraph().getType(source.node).definition->fractionField !=
               invalidField &&
           isActiveTimeSensor(source.node);
  };
  RouteSearch upstream(*dependencies_, RouteSearch::Direction::upstream);
  return RouteSearch(*dependencies_, RouteSearch::Direction::downstream)
      .findAny({timer, invalidField},
               [&](FieldRef target) { return upstream.findAny(target, isOtherActiveTimer); });
}

TimerStart TimerStartTable::get(NodeId timer) const {
  if (const auto found = resolvedStarts_.find(timer); found != resolvedStarts_.end()) {
    return found->second;
  }
  if (epoch_ != 0 || isHumanoidMotion(dependencies_->getSceneGraph().getType(timer))) {
    return TimerStart::fromFields;
  }
  const TimerDescription& description = dependencies_->getAnalysis().getTimerDescription(timer);
  const bool isCompleted =
      std::isfinite(description.computeEndTime()) && isWrittenActive(timer) &&
      (waitsForEvent(timer) || (description.enabled && hasConcurrentDriver(timer)));
  return isCompleted ? TimerStart::completed : TimerStart::fromFields;
}

}  // namespace orrery
