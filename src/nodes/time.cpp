// TimeSensor (X3D 8.2.4 and 8.4.1).
//
// Events only change its state and schedule a tick. All outputs are sent from ticks, with one state
// transition per cascade. So the last fraction of a frame always equals that of the published
// TimerFunction, and a timer without listeners need not tick until its next transition.
#include "nodes/time.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "nodes/catalog.hpp"

namespace orrery {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
constexpr double minCycleInterval = 1e-100;

constexpr FieldList timerFields{
    "enabled loop cycleInterval startTime stopTime pauseTime resumeTime "
    "fraction_changed time elapsedTime cycleTime isActive isPaused"};

/// The function of a timer whose activation started `origin` seconds after frame 0.
TimerFunction makeRunningFunction(double origin, double period, double epoch) {
  // Whole cycles before frame 0 would only reduce precision. One is kept, because the fraction is
  // 1 at the end of a cycle but 0 at the start of the first.
  const double reducedOrigin = origin < -period ? -std::fmod(-origin, period) - period : origin;
  return {reducedOrigin, period, std::abs(origin) + std::abs(epoch)};
}

class TimeSensor final : public CopyableBehaviour<TimeSensor> {
 public:
  static constexpr FieldList fields = timerFields;

  explicit TimeSensor(const NodeReader& reader)
      : interval_(reader.get(fields("cycleInterval")).number()),
        start_{reader.get(fields("startTime")).number()},
        stop_{reader.get(fields("stopTime")).number()},
        pause_{reader.get(fields("pauseTime")).number()},
        resume_{reader.get(fields("resumeTime")).number()},
        isEnabled_(reader.get(fields("enabled")).boolean()),
        loops_(reader.get(fields("loop")).boolean()),
        allowsSpeedChange_(reader.getVersion() >= 4) {}

  void start(Context& context) override {
    const TimerStart startMode = context.getReader().getTimerStart();
    isCompleted_ = startMode == TimerStart::completed;
    if (startMode == TimerStart::played) {
      isEnabled_ = true;
      start_.x3d = context.getTickTime().epoch;
      stop_.x3d = std::min(start_.x3d, 0.0);
      context.store(fields("enabled"), Value(true));
      context.store(fields("startTime"), Value(start_.x3d));
      context.store(fields("stopTime"), Value(stop_.x3d));
    }
    for (Timestamp* time : {&start_, &stop_, &pause_, &resume_})
      *time = makeTimestamp(context, time->x3d);
    context.scheduleThisFrame();
  }

  bool accepts(Context& context, FieldIndex field, const Value& value) override {
    if (!std::isfinite(value.number())) return false;
    if (!isRunning()) return true;
    switch (field) {
      case fields("startTime"):
        // It applies after all if a stopTime with the same timestamp ends the activation.
        ignoredStart_ = value.number();
        ignoredStartAt_ = context.getTickTime().time;
        return false;
      case fields("stopTime"): return value.number() > start_.x3d;
      case fields("cycleInterval"): return allowsSpeedChange_ && value.number() >= minCycleInterval;
      default: return true;
    }
  }

  void receive(Context& context, FieldIndex field, const Value& value) override {
    const bool wasEndless = isEndless();
    switch (field) {
      case fields("enabled"): setEnabled(context, value.boolean()); break;
      case fields("loop"): setLoop(context, value.boolean()); break;
      case fields("cycleInterval"): setInterval(context, value.number()); break;
      case fields("startTime"): setStart(context, value.number()); break;
      case fields("stopTime"): setStop(context, value.number()); break;
      case fields("pauseTime"): pause_ = makeTimestamp(context, value.number()); break;
      default: resume_ = makeTimestamp(context, value.number());
    }
    if (isEndless() && !wasEndless) isCompleted_ = false;
    context.scheduleThisFrame();
  }

  void tick(Context& context) override {
    const bool isActivated = !isActive_ && tryActivate(context);
    if (!isActive_) return;
    const Transition transition = findNextTransition();
    if (!context.getTickTime().hasReached(transition.time)) {
      runUntil(context, transition.time);
    } else if (isActivated) {
      sendOutputs(context, start_.seconds, 0);
      context.scheduleThisFrame();
    } else {
      applyTransition(context, transition);
      context.scheduleThisFrame();
    }
  }

 private:
  struct Timestamp {
    double x3d;
    double seconds = 0;  ///< After frame 0.
  };

  struct Transition {
    enum class Kind : std::uint8_t { pause, resume, stop, finish } kind;
    double time;
  };

  static Timestamp makeTimestamp(Context& context, double x3d) {
    return {x3d, context.getTickTime().toSecondsAfterEpoch(x3d)};
  }

  [[nodiscard]] bool isRunning() const { return isActive_ && interruptedAt_ == never; }
  [[nodiscard]] bool hasStopTime() const { return stop_.x3d > start_.x3d; }
  [[nodiscard]] bool isEndless() const { return loops_ && !hasStopTime(); }

  void setEnabled(Context& context, bool enabled) {
    if (enabled && !isEnabled_) suppressedUntil_ = context.getTickTime().time;
    if (!enabled && isRunning()) interruptedAt_ = context.getTickTime().time;
    isEnabled_ = enabled;
  }

  void setLoop(Context& context, bool loop) {
    if (isRunning() && loop != loops_) {
      const double time = isPaused_ ? lastTransitionTime_ : context.getTickTime().time;
      const bool isAtCycleEnd = getFunction(context).computeFraction(time) == 1;
      cycleCount_ = loop ? never : countCompletedCycles(context, time) + (isAtCycleEnd ? 0 : 1);
    }
    loops_ = loop;
  }

  /// A running timer keeps its fraction and changes its speed.
  void setInterval(Context& context, double interval) {
    interval_ = interval;
    if (!isRunning() || interval == period_) return;
    const double time = isPaused_ ? lastTransitionTime_ : context.getTickTime().time;
    const double fraction = getFunction(context).computeFraction(time);
    const double completedCycles = countCompletedCycles(context, time) - (fraction == 1 ? 1 : 0);
    cycleCount_ -= completedCycles;
    lastReportedCycle_ -= completedCycles;
    origin_ = time - fraction * interval;
    period_ = interval;
  }

  void setStart(Context& context, double x3d) {
    start_ = makeTimestamp(context, x3d);
    isCompleted_ = false;
    suppressedUntil_ = context.getTickTime().previous;
    if (context.isSelfTriggered()) startBlockedAt_ = context.getTickTime().time;
  }

  void setStop(Context& context, double x3d) {
    stop_ = makeTimestamp(context, x3d);
    if (!isRunning() || !context.getTickTime().hasReached(stop_.seconds)) return;
    interruptedAt_ = context.getTickTime().time;
    isCompleted_ = true;
    if (ignoredStartAt_ == context.getTickTime().time) {
      context.send(fields("startTime"), Value(ignoredStart_));
      setStart(context, ignoredStart_);
    }
  }

  bool tryActivate(Context& context) {
    const TickTime& now = context.getTickTime();
    if (!isEnabled_ || isCompleted_) return false;
    if (!now.hasReached(start_.seconds)) {
      context.scheduleAt(start_.seconds);
      return false;
    }
    // One activation per frame, so that timers which restart each other cannot loop infinitely.
    if (startBlockedAt_ == now.time) {
      context.scheduleNextFrame();
      return false;
    }
    origin_ = lastTransitionTime_ = start_.seconds;
    period_ = std::max(interval_, minCycleInterval);
    cycleCount_ = loops_ && interval_ >= minCycleInterval ? never : 1;
    const Transition transition = findNextTransition();
    if (transition.kind != Transition::Kind::pause &&
        TickTime{now.epoch, suppressedUntil_}.hasReached(transition.time)) {
      isCompleted_ = true;
      return false;
    }
    isActive_ = true;
    startBlockedAt_ = elapsedFrom_ = now.time;
    lastReportedCycle_ = -1;
    sentAt_ = -1;
    context.send(fields("isActive"), Value(true));
    return true;
  }

  [[nodiscard]] Transition findNextTransition() const {
    using Kind = Transition::Kind;
    if (interruptedAt_ != never) return {Kind::stop, interruptedAt_};
    Transition next{Kind::stop, hasStopTime() ? stop_.seconds : never};
    const auto keepEarlier = [&](Kind kind, double time) {
      if (time < next.time) next = {kind, time};
    };
    if (isPaused_) {
      if (resume_.x3d > pause_.x3d)
        keepEarlier(Kind::resume, std::max(resume_.seconds, lastTransitionTime_));
    } else {
      keepEarlier(Kind::finish, origin_ + cycleCount_ * period_);
      if (pause_.x3d > resume_.x3d)
        keepEarlier(Kind::pause, std::max(pause_.seconds, lastTransitionTime_));
    }
    return next;
  }

  void applyTransition(Context& context, Transition transition) {
    if (transition.kind == Transition::Kind::resume) {
      origin_ += transition.time - lastTransitionTime_;
      elapsedFrom_ += std::max(0.0, transition.time - std::max(lastTransitionTime_, elapsedFrom_));
      setPaused(context, false, transition.time);
      context.send(fields("resumeTime"), Value(resume_.x3d));
      return;
    }
    if (!isPaused_) {
      const bool isCycleEnd = transition.kind == Transition::Kind::finish;
      const double fraction =
          isCycleEnd ? 1 : getFunction(context).computeFraction(transition.time);
      sendOutputs(context, transition.time, fraction, fraction == 1);
      context.publish(TimerFunction::holding(fraction));
    }
    if (transition.kind == Transition::Kind::pause) {
      setPaused(context, true, transition.time);
      context.send(fields("pauseTime"), Value(pause_.x3d));
      return;
    }
    if (isPaused_) setPaused(context, false, transition.time);
    if (interruptedAt_ == never) isCompleted_ = true;
    interruptedAt_ = never;
    isActive_ = false;
    context.send(fields("isActive"), Value(false));
  }

  void setPaused(Context& context, bool paused, double time) {
    isPaused_ = paused;
    lastTransitionTime_ = time;
    context.send(fields("isPaused"), Value(paused));
  }

  void runUntil(Context& context, double transitionTime) {
    if (transitionTime != never) context.scheduleAt(transitionTime);
    if (isPaused_) return;
    const TimerFunction running = getFunction(context);
    const double time = context.getTickTime().time;
    context.publish(running);
    const bool hasContinuousListeners = context.hasListeners(fields("fraction_changed")) ||
                                        context.hasListeners(fields("time")) ||
                                        context.hasListeners(fields("elapsedTime"));
    const bool hasCycleListeners = context.hasListeners(fields("cycleTime"));
    if (hasContinuousListeners || hasCycleListeners)
      sendOutputs(context, time, running.computeFraction(time));
    if (hasContinuousListeners) {
      context.scheduleNextFrame();
    } else if (hasCycleListeners) {
      context.scheduleAt(origin_ + (lastReportedCycle_ + 1) * period_);
    }
  }

  [[nodiscard]] TimerFunction getFunction(Context& context) const {
    return makeRunningFunction(origin_, period_, context.getTickTime().epoch);
  }

  [[nodiscard]] double countCompletedCycles(Context& context, double time) const {
    const double fraction = getFunction(context).computeFraction(time);
    return std::round((time - origin_) / period_ - (fraction == 1 ? 0 : fraction));
  }

  void sendOutputs(Context& context, double time, double fraction, bool isFinalCycle = false) {
    if (context.hasListeners(fields("cycleTime"))) {
      const double cycle = countCompletedCycles(context, time) - (isFinalCycle ? 1 : 0);
      if (cycle > lastReportedCycle_) {
        lastReportedCycle_ = cycle;
        context.send(fields("cycleTime"),
                     Value(context.getTickTime().epoch + (origin_ + cycle * period_)));
      }
    }
    // A second tick in one frame sends only a changed fraction.
    if (sentAt_ == context.getTickTime().time && fraction == sentFraction_) return;
    sentAt_ = context.getTickTime().time;
    sentFraction_ = fraction;
    context.send(fields("time"), Value(context.getTickTime().epoch + time));
    context.send(fields("elapsedTime"), Value(std::max(0.0, time - elapsedFrom_)));
    context.send(fields("fraction_changed"), Value(fraction));
  }

  double interval_;
  Timestamp start_, stop_, pause_, resume_;

  // The current activation. Times are seconds after frame 0.
  double origin_ = 0;  ///< Its start, delayed by its pauses.
  double period_ = 1;
  double cycleCount_ = 1;          ///< The number of cycles until it ends.
  double lastReportedCycle_ = -1;  ///< The last cycle whose start was sent as cycleTime.
  double lastTransitionTime_ = 0;  ///< When it last started, paused or resumed.
  double elapsedFrom_ = 0;
  double interruptedAt_ = never;
  double sentAt_ = -1;
  double sentFraction_ = 0;

  double suppressedUntil_ = 0;  ///< An activation that ended by this time sends no events.
  double startBlockedAt_ = -1;  ///< The time of a frame in which it must not start.
  double ignoredStart_ = 0;
  double ignoredStartAt_ = -1;

  bool isEnabled_, loops_, allowsSpeedChange_;
  bool isActive_ = false;
  bool isPaused_ = false;
  bool isCompleted_ = false;  ///< Only a new startTime, or becoming endless, activates it.
};

TimerDescription describeTimeSensor(const NodeReader& timer) {
  return {.cycle = timer.get(timerFields("cycleInterval")).number(),
          .startTime = timer.get(timerFields("startTime")).number(),
          .stopTime = timer.get(timerFields("stopTime")).number(),
          .pauseTime = timer.get(timerFields("pauseTime")).number(),
          .resumeTime = timer.get(timerFields("resumeTime")).number(),
          .enabled = timer.get(timerFields("enabled")).boolean(),
          .loop = timer.get(timerFields("loop")).boolean()};
}

}  // namespace

void validateCycleInterval(const NodeReader& timer, const TimerDescription& description,
                           SceneQueries& queries) {
  constexpr FieldIndex field = timerFields("cycleInterval");
  if (description.cycle >= minCycleInterval) return;
  for (const std::uint32_t route : queries.getRoutesInto(timer.getNode())) {
    if (timer.getSceneGraph().routes[route].to.field == field) return;
  }
  timer.reportError(
      field, "bad-value",
      fmt::format("has a cycleInterval of {}, which must be above 0", description.cycle));
}

std::optional<TimerFunction> findEndlessFunction(const TimerDescription& timer, double epoch) {
  if (!timer.enabled || timer.startTime > epoch || timer.computeEndTime() != never ||
      timer.pauseTime > timer.resumeTime || timer.cycle < minCycleInterval) {
    return std::nullopt;
  }
  return makeRunningFunction(timer.startTime - epoch, timer.cycle, epoch);
}

Definitions getTimeDefinitions() {
  static constexpr NodeDefinition definition{.name = "TimeSensor",
                                             .fields = timerFields,
                                             .kind = NodeKind::timer,
                                             .make = make<TimeSensor>,
                                             .describeTimer = describeTimeSensor,
                                             .fractionField = timerFields("fraction_changed"),
                                             .echoedFields = timerFields("pauseTime"),
                                             .keepsOwnFields = true};
  return {&definition, 1};
}

}  // namespace orrery
