#include "tools/inspect/status.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/plan/drivers.hpp"
#include "tools/inspect/formatting.hpp"

namespace orrery {
namespace {

std::string describeWaiting(const AnimationLintContext& context, NodeId timer) {
  const SceneGraph& graph = context.getSceneGraph();
  const auto starters =
      findDrivers(context.dependencies(), {timer, graph.getType(timer).find("startTime")});
  const std::string play = fmt::format("--play {} starts it", graph.getPath(timer));
  if (starters.empty())
    return fmt::format("waits for a startTime event, and no ROUTE sends one; {}", play);
  return fmt::format("waits for {} to start it; {}",
                     formatFieldName(graph, starters.front().source), play);
}

}  // namespace

void appendStatusFields(const DependencyGraph& dependencies, NodeId node,
                        std::vector<FieldRef>& out) {
  const NodeType& type = dependencies.getSceneGraph().getType(node);
  const auto append = [&](std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
      if (const FieldIndex field = type.find(name); field != invalidField)
        out.push_back({node, field});
    }
  };
  if (isTimer(type)) {
    append({"enabled", "loop", "cycleInterval", "startTime", "stopTime", "isActive", "isPaused",
            "fraction_changed", "frameIndex"});
  } else if (hasKeys(type)) {
    append({"key", "keyValue"});
  }
}

bool hasSentFraction(const NodeReader& timer) {
  return timer.get("isActive").boolean() || timer.get("fraction_changed").number() != 0;
}

DriverStatus describeTimerStatus(const AnimationLintContext& context, const NodeReader& timer,
                                 double time) {
  const TimerActivation run(timer, context.getEpoch(), TimerStart::fromFields);
  if (!run.enabled)
    return {fmt::format("is disabled; --play {} starts it",
                        timer.getSceneGraph().getPath(timer.getNode())),
            true};
  if (timer.getType().find("frameIndex") != invalidField) {
    const bool isFinished = !run.loop && time >= run.cycle;
    return {fmt::format("{} at frameIndex {} of {} {} s", isFinished ? "has finished" : "is",
                        timer.get("frameIndex").integer(), run.loop ? "a loop of" : "one run of",
                        formatShort(run.cycle)),
            isFinished};
  }
  const std::string fraction = formatShort(timer.get("fraction_changed").number());
  if (timer.get("isPaused").boolean()) return {"is paused at fraction " + fraction, true};
  if (timer.get("isActive").boolean()) {
    return {fmt::format("is at fraction {} of {} {} s, started at t = {}", fraction,
                        run.loop ? "a loop of" : "one run of", formatShort(run.cycle),
                        formatShort(run.begin))};
  }
  if (run.begin > time)
    return {fmt::format("does not start until t = {}", formatShort(run.begin)), true};
  if (hasSentFraction(timer)) return {fmt::format("has finished, at fraction {}", fraction), true};
  if (run.end <= 0 && !context.canReceive(timer.getNode(), {"startTime"})) {
    return {
        fmt::format("ended at time {}, before frame 0", formatShort(run.end + context.getEpoch())),
        true};
  }
  return {describeWaiting(context, timer.getNode()), true};
}

DriverStatus describeKeyPosition(const NodeReader& keyed, double fraction) {
  const std::string prefix = "fraction " + formatShort(fraction);
  const std::optional<Keyframes> frames = readSingleValuedKeys(keyed);
  if (!frames) return {"has " + prefix};
  if (frames->empty()) return {"has no keys", true};
  const auto keys = frames->getKeys();
  const auto key = [&](std::size_t i) {
    return fmt::format("key {} ({})", formatShort(keys[i]), formatShort(frames->getValue(i)));
  };
  if (fraction < keys.front()) {
    return {fmt::format("has {}, before its first {}", prefix, key(0)), true};
  }
  const auto [from, to, weight] = findKeys(keys, fraction);
  if (fraction > keys.back() || keys.size() == 1) {
    return {fmt::format("has {}, past its last {}", prefix, key(keys.size() - 1)), true};
  }
  if (from == to) return {fmt::format("has {}, at {}", prefix, key(from))};
  const auto first = frames->getValue(from);
  if (std::equal(first.begin(), first.end(), frames->getValue(to).begin())) {
    return {fmt::format("has {}, between {} and the same value at key {}", prefix, key(from),
                        formatShort(keys[to])),
            true};
  }
  return {fmt::format("has {}, {:.3g}% of the way from {} to {}", prefix, 100 * weight, key(from),
                      key(to))};
}

}  // namespace orrery
