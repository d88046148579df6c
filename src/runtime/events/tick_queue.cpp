#include "runtime/events/tick_queue.hpp"

#include <algorithm>

namespace orrery {

void TickQueue::scheduleAt(std::uint32_t actor, double time) {
  if (!(time < actors_[actor].wakeTime)) return;
  actors_[actor].wakeTime = time;
  timers_.emplace(time, actor);
}

void TickQueue::beginFrame(const TickTime& now) {
  for (const std::uint32_t actor : dueNextFrame_) {
    actors_[actor].isDueNextFrame = false;
    scheduleThisFrame(actor);
  }
  dueNextFrame_.clear();
  for (; !timers_.empty() && now.hasReached(timers_.top().first); timers_.pop()) {
    const auto [time, actor] = timers_.top();
    if (actors_[actor].wakeTime != time) continue;
    actors_[actor].wakeTime = HUGE_VAL;
    scheduleThisFrame(actor);
  }
}

void TickQueue::takeDue(Phase phase, std::vector<std::uint32_t>& actors) {
  actors.clear();
  actors.swap(dueByPhase_[std::to_underlying(phase)]);
  for (const std::uint32_t actor : actors) actors_[actor].isDue = false;
  // The actors that tick in every frame form a sorted prefix.
  const auto unsorted = std::ranges::is_sorted_until(actors);
  std::sort(unsorted, actors.end());
  std::ranges::inplace_merge(actors, unsorted);
}

double TickQueue::getNextTickTime() const {
  if (!dueNextFrame_.empty() ||
      !std::ranges::all_of(dueByPhase_, &std::vector<std::uint32_t>::empty)) {
    return -HUGE_VAL;
  }
  return timers_.empty() ? HUGE_VAL : timers_.top().first;
}

}  // namespace orrery
