#include "runtime/events/scheduler.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"

namespace orrery {
namespace {

/// Ticks Scripts, followers and timers wakeTime none is due. An actor that is still due at the
/// iteration limit is part of an infinite loop, and continues in the next frame.
void tickActors(Cascade& cascade) {
  constexpr std::array phases{Phase::prepare, Phase::follow, Phase::time};
  const auto isDue = [&](Phase phase) { return cascade.getTickQueue().hasDue(phase); };
  for (std::size_t remaining = 16 + 4 * cascade.getActorCount(); remaining > 0; --remaining) {
    const auto* phase = std::ranges::find_if(phases, isDue);
    if (phase == phases.end()) return;
    cascade.tick(*phase);
  }
}

/// A sensor's events can change the poses that it reads, so this loop also has a limit.
void tickSensors(Cascade& cascade) {
  for (int remaining = 8; remaining > 0; --remaining) {
    cascade.wakeSensorsOnChange();
    if (!cascade.getTickQueue().hasDue(Phase::sense)) return;
    cascade.tick(Phase::sense);
    tickActors(cascade);
  }
  cascade.wakeSensorsOnChange();
}

}  // namespace

std::int64_t Scheduler::findNextBusyFrame() const {
  if (frame_ < 0) return 0;
  const double wakeTime = cascade_.getTickQueue().getNextTickTime();
  // Rounds down, because a wake time counts as reached within rounding error.
  const double earliest =
      wakeTime - 4 * timeRounding * (std::abs(cascade_.getTickTime().epoch) + std::abs(wakeTime));
  const double wakeFrame =
      std::isinf(wakeTime) ? wakeTime : std::ceil(earliest * rate_.frames / rate_.seconds);
  const auto frame = static_cast<std::int64_t>(
      std::clamp(wakeFrame, static_cast<double>(frame_ + 1), 2.0 * limits::maxFrame));
  return nextEvent_ < events_->size() ? std::min(frame, (*events_)[nextEvent_].frame) : frame;
}

void Scheduler::advanceTowards(std::int64_t lastFrame) {
  cascade_.execute([&] { simulateFrame(lastFrame); });
}

void Scheduler::simulateFrame(std::int64_t lastFrame) {
  frame_ = lastFrame == frame_ + 1 ? lastFrame : std::min(lastFrame, findNextBusyFrame());
  cascade_.beginTick(rate_.frame(frame_), rate_.frame(std::max<std::int64_t>(frame_ - 1, 0)).time,
                     rate_.frame(1).time);
  if (frame_ == 0) cascade_.start();
  tickActors(cascade_);
  for (; nextEvent_ < events_->size() && (*events_)[nextEvent_].frame <= frame_; ++nextEvent_) {
    const ExternalEvent& event = (*events_)[nextEvent_];
    cascade_.inject(event.fieldRef,
                    event.value.value_or(Value(cascade_.getTickTime().getX3dTime())));
  }
  tickActors(cascade_);
  tickSensors(cascade_);
  if (frame_ == 0) cascade_.endFirstFrame();
}

Cascade Scheduler::tickSubframeCopy(double time) const {
  Cascade copy = cascade_;
  copy.beginTick({frame_, time}, rate_.frame(frame_).time, rate_.frame(1).time);
  tickActors(copy);
  tickSensors(copy);
  return copy;
}

}  // namespace orrery
