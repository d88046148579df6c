#include "tools/compare/motion_analysis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "runtime/events/sorted_vector.hpp"
#include "runtime/plan/timer_starts.hpp"
#include "runtime/simulation/simulation_request.hpp"
#include "tools/compare/gesture.hpp"

namespace orrery {
namespace {

/// How far the frames run past a time that is written in a timer.
constexpr double writtenTimeMargin = 0.1;

/// The period of the combination of two periodic motions, if one is a multiple of the other.
double combinePeriods(double a, double b) {
  if (a < b) std::swap(a, b);
  if (b == 0 || std::isinf(a)) return a;
  return std::abs(a / b - std::round(a / b)) <= 1e-14 * a / b ? a : HUGE_VAL;
}

/// Calls `visit` for each run of `vertices` that lies in one strongly connected component.
template <class Visit>
void forEachComponent(const InfluenceGraph& influence,
                      std::span<const InfluenceGraph::Vertex> vertices, const Visit& visit) {
  while (!vertices.empty()) {
    const std::uint32_t component = influence.getComponent(vertices.front());
    std::size_t count = 1;
    while (count < vertices.size() && influence.getComponent(vertices[count]) == component) ++count;
    visit(vertices.first(count));
    vertices = vertices.subspan(count);
  }
}

}  // namespace

MotionAnalysis::MotionAnalysis(const Session& session, std::size_t side)
    : session_(session),
      side_(*session.scenes[side]),
      graph_(side_.getSceneGraph()),
      influence_(side_.getInfluence()),
      isRelevant_(influence_.getVertexCount()),
      isVisited_(isRelevant_.size()),
      endTimes_(isRelevant_.size(), inactiveTime) {
  for (TrackId track = 0; track < session.tracks.size(); ++track) {
    for (const Vertex vertex : side_.listSourceVertices(session.tracks[track].signals[side])) {
      tracksByVertex_.emplace_back(vertex, track);
      verticesByTrack_.emplace_back(track, vertex);
    }
  }
  std::ranges::sort(tracksByVertex_);
  markRelevantVertices();
}

void MotionAnalysis::markRelevantVertices() {
  const auto mark = [&](Vertex vertex) {
    if (isRelevant_[vertex]) return;
    isRelevant_[vertex] = true;
    relevantVertices_.push_back(vertex);
  };
  for (const auto& [vertex, track] : tracksByVertex_) mark(vertex);
  // An event that adds or removes rows affects every track.
  for (Vertex vertex = 0; vertex < influence_.getVertexCount(); ++vertex) {
    const auto [node, field] = influence_.getField(vertex);
    if (node == invalidNode || field != invalidField) continue;
    const AccessSet* accessSet = side_.getDependencies().findAccessSet(node);
    if ((accessSet != nullptr && accessSet->changesRows) ||
        (graph_.getType(node).definition->guardsRows && graph_.inHierarchy[node] &&
         getKind(vertex) != NodeKind::humanoid)) {
      mark(vertex);
    }
  }
  for (std::size_t visitedCount = 0; visitedCount != relevantVertices_.size();) {
    for (const Vertex predecessor : influence_.getPredecessors(relevantVertices_[visitedCount++])) {
      mark(predecessor);
    }
  }
  sortByComponent(relevantVertices_);
}

void MotionAnalysis::sortByComponent(std::vector<Vertex>& vertices) const {
  std::ranges::sort(vertices, {}, [&](Vertex vertex) {
    return std::uint64_t{influence_.getComponent(vertex)} << 32U | vertex;
  });
}

NodeKind MotionAnalysis::getKind(Vertex vertex) const {
  const auto [node, field] = influence_.getField(vertex);
  return node == invalidNode || field != invalidField ? NodeKind::other
                                                      : getNodeKind(graph_.getType(node));
}

const MotionAnalysis::Clock* MotionAnalysis::findClock(Vertex vertex) const {
  if (influence_.getField(vertex).node == invalidNode) return nullptr;
  const auto found = clocks_.find(vertex);
  return found == clocks_.end() ? nullptr : &found->second;
}

double MotionAnalysis::computeDefaultEpoch() const {
  double latestTime = 0;
  for (const auto& [node, description] : side_.getDependencies().getTimers()) {
    const Vertex vertex = influence_.findVertex({node, invalidField});
    if (vertex != invalidIndex && isRelevant_[vertex]) {
      latestTime = std::max(latestTime, description.getLatestTime());
    }
  }
  return computeEpochAfter(latestTime);
}

bool MotionAnalysis::keepsState(Vertex vertex) const {
  const NodeId node = influence_.getField(vertex).node;
  const DependencyGraph& dependencies = side_.getDependencies();
  switch (getKind(vertex)) {
    case NodeKind::script:
    case NodeKind::follower:
    case NodeKind::eventUtility: return true;
    case NodeKind::timer: return dependencies.receivesEvents(node);
    case NodeKind::sequencer:
      return std::ranges::any_of(std::array{"next", "previous"}, [&](const char* name) {
        return dependencies.getOrigin({node, graph_.getType(node).find(name)}).exists();
      });
    default: return false;
  }
}

void MotionAnalysis::schedule(double epoch) {
  epoch_ = epoch;
  const DependencyGraph& dependencies = side_.getDependencies();
  std::vector<NodeId> played;
  for (const std::string& name : side_.getOptions().play) {
    played.push_back(resolveTimer(graph_, name));
  }
  const TimerStartTable starts(dependencies, epoch, played);
  InitialFieldSource fields(graph_);
  for (const Vertex vertex : relevantVertices_) {
    const auto [node, field] = influence_.getField(vertex);
    if (node == invalidNode || field != invalidField) continue;
    const NodeKind kind = getKind(vertex);
    const NodeDefinition& definition = *graph_.getType(node).definition;
    Clock clock{.node = node, .receivesEvents = dependencies.receivesEvents(node)};
    if (kind == NodeKind::timer) {
      const TimerDescription timer = describeTimer(fields.getReader(node));
      const TimerSchedule run = timer.computeSchedule(epoch, starts.get(node));
      clock.isTimer = true;
      clock.cycle = std::max(timer.cycle, 0.0);
      clock.loops = timer.loop;
      clock.description = timer;
      if (run.isScheduled && run.end > 0) clock.begin = run.begin;
      if (timer.getLatestTime() > epoch) {
        clock.latestTime = timer.getLatestTime() - epoch + writtenTimeMargin;
      }
      if (clock.begin && !clock.loops) clock.latestTime = std::max(clock.latestTime, run.end);
      clocks_.emplace(vertex, clock);
    } else if (definition.activity != nullptr) {
      const Activity activity =
          definition.activity(fields.getReader(node), epoch, TimerStart::fromFields);
      clock.cycle = std::max(activity.length, 0.0);
      clock.loops = definition.role == Role::orbit;
      clock.begin = activity.start;
      clock.latestTime = clock.loops ? 0 : clock.cycle;
      clocks_.emplace(vertex, clock);
    }
    if (kind == NodeKind::timer || isInputSensor(kind)) {
      triggers_.push_back({"", clock.isTimer ? Trigger::Kind::timer : Trigger::Kind::input, node,
                           clock.cycle, clock.begin.has_value()});
    }
  }
  addNavigationTriggers();

  std::ranges::sort(triggers_, {}, &Trigger::node);
  std::unordered_map<std::string, int> labelCounts;
  for (Trigger& trigger : triggers_) {
    trigger.label = graph_.getPath(trigger.node);
    const int ordinal = ++labelCounts[trigger.label];
    if (ordinal > 1 || graph_.getName(trigger.node).empty()) {
      trigger.label += fmt::format("#{}", ordinal);
    }
  }

  const std::string* previousField = nullptr;
  double* lastTime = nullptr;
  for (const Event& event : side_.getEvents()) {
    if (previousField == nullptr || event.field != *previousField) {
      lastTime = &lastEventTimes_[influence_.findVertex(graph_.resolveField(event.field))];
      previousField = &event.field;
    }
    *lastTime = std::max(*lastTime, event.time);
  }
  propagatePeriods();
  propagateEndTimes(nullptr, 0, 2);
  idleEndTimes_ = endTimes_;
  std::ranges::fill(endTimes_, inactiveTime);
}

void MotionAnalysis::addNavigationTriggers() {
  std::set<NodeId> nodes;
  for (const Route& route : graph_.routes) {
    if (isRelevant_[influence_.findVertex(route.to)] && isNavigationOutput(graph_, route.from)) {
      nodes.insert(route.from.node);
    }
  }
  for (const NodeId node : nodes) triggers_.push_back({"", Trigger::Kind::navigation, node});
}

void MotionAnalysis::propagatePeriods() {
  periods_.assign(isRelevant_.size(), 0);
  hasState_.assign(isRelevant_.size(), false);
  forEachComponent(influence_, relevantVertices_, [&](std::span<const Vertex> component) {
    double period = 0;
    bool hasState = false;
    for (const Vertex vertex : component) {
      for (const Vertex predecessor : influence_.getPredecessors(vertex)) {
        period = combinePeriods(period, periods_[predecessor]);
        hasState = hasState || hasState_[predecessor];
      }
    }
    for (const Vertex vertex : component) {
      const Clock* clock = findClock(vertex);
      if (keepsState(vertex)) {
        hasState = true;
        const bool generatesEvents =
            getKind(vertex) == NodeKind::script || (clock != nullptr && component.size() > 1);
        if (period > 0 || generatesEvents) period = HUGE_VAL;
      }
      if (clock != nullptr && clock->loops) period = combinePeriods(period, clock->cycle);
    }
    for (const Vertex vertex : component) {
      periods_[vertex] = period;
      hasState_[vertex] = hasState;
    }
  });
}

// Clocks that can start one another may run one after the other, so their lengths add up.
double MotionAnalysis::propagateEndTimes(const Reach* reach, double inputTime, int loopCount) {
  double maxEnd = 0;
  const auto visitComponent = [&](std::span<const Vertex> component) {
    double start = inactiveTime;
    double ownEnd = inactiveTime;
    double length = 0;
    for (const Vertex vertex : component) {
      for (const Vertex predecessor : influence_.getPredecessors(vertex)) {
        start = std::max(start, endTimes_[predecessor]);
      }
      const Clock* clock = findClock(vertex);
      const double cycles = clock == nullptr ? 0 : clock->cycle * (clock->loops ? loopCount : 1);
      const bool isOrigin = reach != nullptr && std::ranges::binary_search(reach->origins, vertex);
      if (clock != nullptr && (clock->receivesEvents || isOrigin)) length += cycles;
      if (isOrigin) start = std::max(start, inputTime);
      if (reach != nullptr || influence_.getField(vertex).node == invalidNode) continue;

      const NodeKind kind = getKind(vertex);
      if (kind == NodeKind::script || kind == NodeKind::environmentalSensor ||
          kind == NodeKind::loadSensor || kind == NodeKind::bindable) {
        start = std::max(start, 0.0);
      }
      if (const auto event = lastEventTimes_.find(vertex); event != lastEventTimes_.end()) {
        start = std::max(start, event->second);
      }
      if (clock != nullptr && clock->begin) {
        ownEnd = std::max(ownEnd, clock->latestTime + (clock->loops ? cycles : 0));
      }
    }
    if (component.size() > 1) start = std::max(start, ownEnd);
    for (const Vertex vertex : component) {
      const Clock* clock = findClock(vertex);
      if (clock != nullptr && clock->isTimer && !clock->begin && start >= 0) {
        start = std::max(start, clock->latestTime);
      }
    }
    const double end = std::max(ownEnd, start < 0 ? inactiveTime : start + length);
    for (const Vertex vertex : component) endTimes_[vertex] = end;
    maxEnd = std::max(maxEnd, end);
  };
  const std::vector<Vertex>& vertices = reach != nullptr ? reach->vertices : relevantVertices_;
  for (const Vertex vertex : vertices) endTimes_[vertex] = inactiveTime;
  forEachComponent(influence_, vertices, visitComponent);
  return maxEnd;
}

double MotionAnalysis::getSourceMaximum(TrackId track, std::span<const double> values) const {
  double maximum = 0;
  for (const auto& [own, vertex] :
       std::ranges::equal_range(verticesByTrack_, track, {}, &std::pair<TrackId, Vertex>::first)) {
    maximum = std::max(maximum, values[vertex]);
  }
  return maximum;
}

double MotionAnalysis::getFinalPeriod(TrackId track) const {
  double period = 0;
  for (const auto& [own, vertex] :
       std::ranges::equal_range(verticesByTrack_, track, {}, &std::pair<TrackId, Vertex>::first)) {
    period = combinePeriods(period, periods_[vertex]);
  }
  return period;
}

std::vector<NodeId> MotionAnalysis::listWaitingTimers(const Reach* reach) const {
  std::vector<NodeId> timers;
  for (const Vertex vertex : reach != nullptr ? reach->vertices : relevantVertices_) {
    const Clock* clock = findClock(vertex);
    if (clock != nullptr && clock->isTimer && !clock->begin &&
        (reach != nullptr ? !std::ranges::binary_search(reach->origins, vertex)
                          : idleEndTimes_[vertex] >= 0)) {
      timers.push_back(clock->node);
    }
  }
  return timers;
}

MotionAnalysis::Reach MotionAnalysis::computeReach(std::span<const NodeId> triggers) {
  Reach reach;
  for (const NodeId trigger : triggers) {
    // Outputs that orrery does not compute, such as a Collision's, have vertices of their own.
    std::vector origins{influence_.findVertex({trigger, invalidField})};
    for (const std::uint32_t index : side_.getDependencies().getRoutesFrom(trigger)) {
      const FieldRef output = graph_.routes[index].from;
      if (isNavigationOutput(graph_, output)) origins.push_back(influence_.findVertex(output));
    }
    for (const Vertex origin : origins) {
      if (origin == invalidIndex || !isRelevant_[origin] || isVisited_[origin]) continue;
      isVisited_[origin] = true;
      reach.origins.push_back(origin);
    }
  }
  std::ranges::sort(reach.origins);
  reach.vertices = reach.origins;
  for (std::size_t i = 0; i != reach.vertices.size(); ++i) {
    for (const Vertex successor : influence_.getSuccessors(reach.vertices[i])) {
      if (!isRelevant_[successor] || isVisited_[successor]) continue;
      isVisited_[successor] = true;
      reach.vertices.push_back(successor);
    }
  }
  for (const Vertex vertex : reach.vertices) {
    isVisited_[vertex] = false;
    for (const auto& [own, track] : std::ranges::equal_range(tracksByVertex_, vertex, {},
                                                             &std::pair<Vertex, TrackId>::first)) {
      reach.tracks.push_back(track);
    }
  }
  sortAndRemoveDuplicates(reach.tracks);
  sortByComponent(reach.vertices);
  return reach;
}

}  // namespace orrery
