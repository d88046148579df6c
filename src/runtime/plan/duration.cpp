#include "runtime/plan/duration.hpp"

#include <algorithm>
#include <map>
#include <queue>

namespace orrery {
namespace {

/// A time in seconds after frame 0, and the node that starts then.
using NodeStart = std::pair<double, NodeId>;

Activity computeTimerActivity(const TimerDescription& timer, double epoch, TimerStart start) {
  const TimerSchedule schedule = timer.computeSchedule(epoch, start);
  if (start == TimerStart::played || (schedule.isScheduled && timer.startsInFirstFrame)) {
    return {0, timer.cycle};
  }
  if (!schedule.isScheduled || schedule.end <= 0) return {std::nullopt, timer.cycle};
  const double begin = std::max(timer.startTime, epoch);
  return {begin - epoch, std::min(timer.cycle, timer.computeEndTime() - begin)};
}

/// Dijkstra's algorithm: each node starts when the first of its predecessors ends.
double computeLatestEnd(const DependencyGraph& dependencies, const DependencyClosure& closure,
                        std::span<const double> durations, std::vector<NodeStart> starts) {
  std::priority_queue queue(std::greater<>(), std::move(starts));
  std::vector<bool> isVisited(durations.size());
  double latestEnd = 0;
  while (!queue.empty()) {
    const auto [start, node] = queue.top();
    queue.pop();
    if (isVisited[node]) continue;
    isVisited[node] = true;
    const double end = start + durations[node];
    latestEnd = std::max(latestEnd, end);
    const auto enqueueTarget = [&](FieldRef target) {
      if (closure.hasField(target)) queue.emplace(end, target.node);
    };
    for (const std::uint32_t route : dependencies.getRoutesFrom(node)) {
      enqueueTarget(dependencies.getSceneGraph().routes[route].to);
    }
    if (const AccessSet* accessSet = dependencies.findAccessSet(node)) {
      std::ranges::for_each(accessSet->writes, enqueueTarget);
    }
  }
  return latestEnd;
}

}  // namespace

double computeNaturalDuration(const DependencyClosure& closure, const TimerStartTable& timerStarts,
                              std::span<const ExternalEvent> events, FrameRate rate) {
  const DependencyGraph& dependencies = timerStarts.getDependencies();
  const SceneGraph& graph = dependencies.getSceneGraph();
  const double epoch = timerStarts.getEpoch();
  InitialFieldSource fields(graph);
  std::vector<double> durations(graph.nodes.size());
  std::vector<NodeStart> automaticStarts;
  for (const NodeId node : closure.getNodes()) {
    const NodeDefinition* definition = graph.getType(node).definition;
    if (definition == nullptr) continue;
    Activity activity;
    if (definition->kind == NodeKind::timer) {
      activity = computeTimerActivity(dependencies.getAnalysis().getTimerDescription(node), epoch,
                                      timerStarts.get(node));
    } else if (definition->activity != nullptr) {
      activity = definition->activity(fields.getReader(node), epoch, TimerStart::fromFields);
    } else if (definition->phase != Phase::time && closure.hasBehaviour(node)) {
      activity.start = 0;  // Bindables and sensors send events without receiving any.
    }
    durations[node] = std::max(activity.length, 0.0);
    if (activity.start) automaticStarts.emplace_back(*activity.start, node);
  }
  std::map<NodeId, double> lastEventTimes;
  for (const ExternalEvent& event : events) {
    if (!closure.hasField(event.fieldRef)) continue;
    lastEventTimes[event.fieldRef.node] = rate.frame(event.frame).time;
  }
  std::vector<NodeStart> eventStarts;
  eventStarts.reserve(lastEventTimes.size());
  for (const auto& [node, time] : lastEventTimes) eventStarts.emplace_back(time, node);
  return std::max(computeLatestEnd(dependencies, closure, durations, std::move(automaticStarts)),
                  computeLatestEnd(dependencies, closure, durations, std::move(eventStarts)));
}

}  // namespace orrery
