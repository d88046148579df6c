#include <fmt/format.h>

#include "nodes/time.hpp"
#include "tools/inspect/formatting.hpp"
#include "tools/inspect/lint_context.hpp"

namespace orrery {
namespace {

class ConnectionCheck {
 public:
  ConnectionCheck(const AnimationLintContext& context, std::vector<Diagnostic>& out)
      : context_(context),
        graph_(context.getSceneGraph()),
        out_(out),
        canSend_(graph_.nodes.size()) {}

  void run() {
    for (const NodeId keyed : context_.getKeyedNodes()) checkKeyed(keyed);
    for (const NodeId timer : context_.getTimers()) checkTimer(timer);
    if (!waiting_.empty()) checkWaitingTimers();
  }

 private:
  /// The node then counts as sending events, so that nodes downstream of it get no warning.
  void addWarning(NodeId node, std::string_view field, std::string code, std::string_view message,
                  std::string help) {
    out_.push_back(context_.makeWarning(node, field, std::move(code), message, std::move(help)));
    canSend_[node] = true;
  }

  [[nodiscard]] std::string_view getNameOr(NodeId node, std::string_view placeholder) const {
    return graph_.getName(node).empty() ? placeholder : graph_.getName(node);
  }

  void checkKeyed(NodeId node) {
    const bool hasInput = context_.canReceive(node, {"set_fraction", "next", "previous"});
    if (hasInput && context_.hasListeners(node)) return;
    const std::string_view name = getNameOr(node, "NAME");
    if (!hasInput) {
      addWarning(
          node, "", "interpolator-no-input",
          context_.hasListeners(node) ? "receives no set_fraction event, so it sends no value"
                                      : "has no incoming or outgoing ROUTE",
          "add " + formatRoute(graph_, node, "TIMER", "fraction_changed", name, "set_fraction"));
      return;
    }
    const Field& output = graph_.getField({node, valueOutput});
    const bool isRotation = output.type.element == Element::Rotation;
    addWarning(node, "", "interpolator-no-output", "has no outgoing ROUTE",
               "add " + formatRoute(graph_, node, name, output.name, "NODE",
                                    isRotation ? "rotation" : "FIELD"));
  }

  void checkTimer(NodeId timer) {
    const bool isTimeSensor = graph_.getType(timer).find("startTime") != invalidField;
    if (isGltfAnimation(graph_, timer)) {
      // The animations of a glTF file are alternatives, which a player selects.
      canSend_[timer] = true;
      return;
    }
    if (!context_.hasListeners(timer) && !isTimeSensor) {
      addWarning(timer, "", "timer-unrouted", "is in the motions of no HAnimHumanoid",
                 "set its containerField to motions");
      return;
    }
    if (!context_.hasListeners(timer)) {
      addWarning(timer, "", "timer-unrouted", "has no outgoing ROUTE, so it moves nothing",
                 "add " + formatRoute(graph_, timer, getNameOr(timer, "NAME"), "fraction_changed",
                                      "INTERPOLATOR", "set_fraction"));
      return;
    }
    InitialFieldSource fields(graph_);
    const TimerActivation run(fields.getReader(timer), context_.getEpoch(),
                              context_.getTimerStart(timer));
    const bool isInvalid =
        context_.hasInvalidValue(timer) || !fields.deferredDiagnostics.empty() || run.cycle <= 0;
    if (isInvalid || (run.enabled && !isTimeSensor)) {
      canSend_[timer] = true;
    } else if (!run.enabled && !context_.canReceive(timer, {"enabled"})) {
      addWarning(
          timer, "enabled", "timer-disabled",
          "is disabled, and no ROUTE leads to its enabled field",
          fmt::format("set enabled to true, or play it with --play {}", graph_.getPath(timer)));
    } else if (run.isOver() && !canRestart(timer, run)) {
      warnCompleted(timer, run);
    } else if (!run.startsAutomatically()) {
      if (isTimeSensor) waiting_.push_back(timer);
    } else {
      canSend_[timer] = true;
      checkRunning(fields.getReader(timer), run);
    }
  }

  [[nodiscard]] bool canRestart(NodeId timer, const TimerActivation& run) const {
    return context_.canReceive(timer, {"startTime", "loop"}) ||
           (run.loop && context_.canReceive(timer, {"stopTime"}));
  }

  void warnCompleted(NodeId timer, const TimerActivation& run) {
    const std::string help = fmt::format(
        "{}, ROUTE a time such as a TouchSensor's touchTime to its startTime, or use --play {}",
        run.loop ? "remove its stopTime" : "set loop to true", graph_.getPath(timer));
    if (run.end <= 0) {
      addWarning(timer, run.loop ? "stopTime" : "startTime", "timer-over",
                 fmt::format("ended at time {}, before frame 0, and no event "
                             "restarts it",
                             formatShort(run.end + context_.getEpoch())),
                 help);
    } else {
      addWarning(
          timer, "", "timer-waiting",
          context_.dependencies().getRoutesTo(timer).empty()
              ? "waits for a startTime event, since another timer drives the same field, and has "
                "no incoming ROUTE"
              : "waits for a startTime event, but its incoming ROUTEs lead to other fields",
          help);
    }
  }

  void checkRunning(const NodeReader& reader, const TimerActivation& run) {
    const NodeId timer = reader.getNode();
    const double pause = reader.get("pauseTime").number();
    if (context_.getTimerStart(timer) == TimerStart::played ||
        context_.canReceive(timer, {"startTime"}))
      return;
    // For a browser, a loop's startTime within its first cycle only sets the phase.
    if (run.begin > Frames::maxDefaultDuration && (!run.loop || run.begin >= run.cycle)) {
      addWarning(timer, "startTime", "timer-waiting",
                 fmt::format("does not start until t = {} s", formatShort(run.begin)),
                 "startTime is in seconds; 0 starts it at once");
    } else if (pause > reader.get("resumeTime").number() &&
               pause - context_.getEpoch() <= std::max(run.begin, 0.0) &&
               !context_.canReceive(timer, {"pauseTime", "resumeTime"})) {
      addWarning(timer, "pauseTime", "timer-paused",
                 "is paused from frame 0, and receives no resumeTime event",
                 "remove its pauseTime");
    }
  }

  [[nodiscard]] bool isPassive(NodeId node) const {
    const NodeType& type = graph_.getType(node);
    return (isTimer(type) || hasKeys(type) || getNodeKind(type) == NodeKind::eventUtility) &&
           !context_.hasHiddenInput(node);
  }

  void markDownstream(NodeId start) {
    canSend_[start] = true;
    for (std::vector<NodeId> pending{start}; !pending.empty();) {
      const NodeId node = pending.back();
      pending.pop_back();
      for (const std::uint32_t index : context_.dependencies().getRoutesFrom(node)) {
        const NodeId next = graph_.routes[index].to.node;
        if (!canSend_[next]) pending.push_back(next);
        canSend_[next] = true;
      }
    }
  }

  /// Finds timers that wait only for one another, or for a trigger that has no input.
  void checkWaitingTimers() {
    for (NodeId node = 0; node < graph_.nodes.size(); ++node) {
      if (graph_.isReal(node) && (canSend_[node] || !isPassive(node))) markDownstream(node);
    }
    for (const NodeId timer : waiting_) {
      if (canSend_[timer]) continue;
      const Route& route = graph_.routes[context_.dependencies().getRoutesTo(timer).front()];
      addWarning(timer, "", "timer-waiting",
                 fmt::format("waits for {}, which never sends an event",
                             formatFieldName(graph_, route.from)),
                 fmt::format("ROUTE a sensor or a running timer into the chain, or use --play {}",
                             graph_.getPath(timer)));
      markDownstream(timer);
    }
  }

  const AnimationLintContext& context_;
  const SceneGraph& graph_;
  std::vector<Diagnostic>& out_;
  std::vector<bool> canSend_;
  std::vector<NodeId> waiting_;
};

}  // namespace

void checkConnections(const AnimationLintContext& context, std::vector<Diagnostic>& out) {
  ConnectionCheck(context, out).run();
}

}  // namespace orrery
