// The default duration of a run.
#pragma once

#include "runtime/events/scheduler.hpp"
#include "runtime/plan/dependency_closure.hpp"
#include "runtime/plan/timer_starts.hpp"

namespace orrery {

/// The seconds in which each timer and orbit in `closure` completes one cycle. A node that waits
/// for an event starts when the first node that could send one ends; without such a node it is
/// ignored.
[[nodiscard]] double computeNaturalDuration(const DependencyClosure& closure,
                                            const TimerStartTable& timerStarts,
                                            std::span<const ExternalEvent> events, FrameRate rate);

}  // namespace orrery
