#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "runtime/events/sorted_vector.hpp"
#include "runtime/plan/drivers.hpp"
#include "tools/inspect/formatting.hpp"
#include "tools/inspect/lint_context.hpp"

namespace orrery {
namespace {

/// A driver that sends in every frame while one timer runs.
struct ConcurrentDriver {
  Driver driver;
  NodeId timer;
  double begin = 0;
  double end = 0;
};

/// The one timer whose fraction reaches `source` through interpolators alone, or `invalidNode`.
NodeId findSourceTimer(const DependencyGraph& dependencies, FieldRef source) {
  constexpr int maxChainLength = 8;
  const SceneGraph& graph = dependencies.getSceneGraph();
  for (int step = 0; step < maxChainLength && source.field != invalidField; ++step) {
    const NodeType& type = graph.getType(source.node);
    if (isTimer(type))
      return graph.getField(source).name == "fraction_changed" ? source.node : invalidNode;
    // A sequencer sends only when its value changes, so several can share a field.
    if (getNodeKind(type) != NodeKind::interpolator) break;
    if (graph.getField(source).access != Access::outputOnly) break;
    const std::vector<Driver> drivers = findDrivers(dependencies, {source.node, fractionInput});
    if (drivers.size() != 1) break;
    source = drivers.front().source;
  }
  return invalidNode;
}

/// Two drivers that certainly send in the same frame. Timers that events control may alternate.
std::optional<std::pair<ConcurrentDriver, ConcurrentDriver>> findOverlap(
    const AnimationLintContext& context, std::vector<ConcurrentDriver> drivers) {
  std::ranges::stable_sort(drivers, [](const ConcurrentDriver& a, const ConcurrentDriver& b) {
    return a.timer < b.timer;
  });
  for (std::size_t i = 1; i < drivers.size(); ++i) {
    if (drivers[i - 1].timer == drivers[i].timer) return std::pair(drivers[i - 1], drivers[i]);
  }
  std::vector<ConcurrentDriver> running;
  for (const ConcurrentDriver& candidate : drivers) {
    const TimerActivation run = context.getActivation(candidate.timer);
    if (!run.startsAutomatically() ||
        context.canReceive(candidate.timer, {"enabled", "stopTime", "pauseTime"})) {
      continue;
    }
    running.push_back({candidate.driver, candidate.timer, std::max(run.begin, 0.0), run.end});
  }
  std::ranges::stable_sort(running, [](const ConcurrentDriver& a, const ConcurrentDriver& b) {
    return a.begin < b.begin;
  });
  for (std::size_t i = 1; i < running.size(); ++i) {
    constexpr double rounding = 1e-9;
    if (running[i].begin + rounding < running[i - 1].end) {
      return std::pair(running[i - 1], running[i]);
    }
  }
  return std::nullopt;
}

/// Synchronised timers send an interpolator the same fraction, so no value is lost.
bool areSynchronized(const AnimationLintContext& context, const ConcurrentDriver& a,
                     const ConcurrentDriver& b) {
  if (a.driver.source.node != a.timer || b.driver.source.node != b.timer) return false;
  const TimerActivation first = context.getActivation(a.timer);
  const TimerActivation second = context.getActivation(b.timer);
  return first.begin == second.begin && first.cycle == second.cycle;
}

/// Two timers that both drive every joint of a humanoid get one warning.
using TimerPairs = std::set<std::pair<NodeId, NodeId>>;

void checkField(const AnimationLintContext& context, FieldRef fieldRef, TimerPairs& reported,
                std::vector<Diagnostic>& out) {
  const SceneGraph& graph = context.getSceneGraph();
  std::vector<ConcurrentDriver> drivers;
  for (const Driver& driver : findDrivers(context.dependencies(), fieldRef)) {
    const NodeId timer = findSourceTimer(context.dependencies(), driver.source);
    if (timer != invalidNode) drivers.push_back({driver, timer});
  }
  const auto overlap = findOverlap(context, std::move(drivers));
  if (!overlap) return;
  const auto& [first, second] = *overlap;
  if (first.driver.source == second.driver.source || areSynchronized(context, first, second))
    return;
  if (first.timer != second.timer && !reported.emplace(first.timer, second.timer).second) return;
  Diagnostic warning = context.makeWarning(
      fieldRef.node, "", "two-drivers",
      fmt::format("has its {} driven by both '{}' and '{}' at the same time, so the later event "
                  "overwrites the earlier",
                  graph.getField(fieldRef).name, graph.getPath(first.driver.source.node),
                  graph.getPath(second.driver.source.node)),
      fmt::format("remove this ROUTE or the one at {}; to combine two motions, nest two Transforms",
                  formatFileAndLine(graph.getLocation(*first.driver.route))));
  warning.location = graph.getLocation(*second.driver.route);
  out.push_back(std::move(warning));
}

}  // namespace

void checkConcurrentDrivers(const AnimationLintContext& context, std::vector<Diagnostic>& out) {
  const SceneGraph& graph = context.getSceneGraph();
  std::vector<bool> reached(context.dependencies().getFieldCount());
  std::vector<FieldRef> shared;
  for (const Route& route : graph.routes) {
    const std::size_t index = context.dependencies().getGlobalIndex(route.to);
    // An inputOutput field that forwards an event out of a PROTO body is not a second driver.
    if (route.isLink && graph.getType(route.to.node).isPrototype &&
        graph.getField(route.from).access == Access::inputOutput) {
      continue;
    }
    if (reached[index]) shared.push_back(route.to);
    reached[index] = true;
  }
  sortAndRemoveDuplicates(shared);
  TimerPairs reported;
  for (const FieldRef fieldRef : shared) {
    const NodeType& type = graph.getType(fieldRef.node);
    // A Script receives each event, so none is lost.
    if (getNodeKind(type) != NodeKind::script) checkField(context, fieldRef, reported, out);
  }
}

}  // namespace orrery
