// The scheduled ticks of a cascade's actors. An actor without a scheduled tick costs no time.
#pragma once

#include <queue>
#include <utility>

#include "runtime/events/behaviour.hpp"

namespace orrery {

class TickQueue {
 public:
  /// Actors are numbered from 0 in the order of these calls.
  void addActor(Phase phase) { actors_.push_back({phase}); }

  void scheduleThisFrame(std::uint32_t actor) {
    if (std::exchange(actors_[actor].isDue, true)) return;
    dueByPhase_[std::to_underlying(actors_[actor].phase)].push_back(actor);
  }
  void scheduleNextFrame(std::uint32_t actor) {
    if (!std::exchange(actors_[actor].isDueNextFrame, true)) dueNextFrame_.push_back(actor);
  }
  /// Only an actor's earliest wake time is kept, since it schedules the next one when it ticks.
  void scheduleAt(std::uint32_t actor, double time);

  /// Makes due every actor that is scheduled for this frame, or at or before `now.time`.
  void beginFrame(const TickTime& now);
  [[nodiscard]] bool hasDue(Phase phase) const {
    return !dueByPhase_[std::to_underlying(phase)].empty();
  }
  /// Moves the actors that are due in `phase` to `actors`, ascending.
  void takeDue(Phase phase, std::vector<std::uint32_t>& actors);
  /// The earliest time with a scheduled tick; minus infinity if the next frame has one.
  [[nodiscard]] double getNextTickTime() const;

 private:
  struct ActorState {
    Phase phase;
    bool isDue = false;
    bool isDueNextFrame = false;
    double wakeTime = HUGE_VAL;
  };
  /// A wake time and an actor.
  using Timer = std::pair<double, std::uint32_t>;

  std::vector<ActorState> actors_;
  std::array<std::vector<std::uint32_t>, 4> dueByPhase_;
  std::vector<std::uint32_t> dueNextFrame_;
  std::priority_queue<Timer, std::vector<Timer>, std::greater<>> timers_;
};

}  // namespace orrery
