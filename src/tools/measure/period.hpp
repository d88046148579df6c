// The shortest time after which a pose repeats.
#pragma once

#include "tools/measure/kinematic_chain.hpp"
#include "tools/measure/motion_sources.hpp"

namespace orrery {

/// Throws UndefinedMeasure if the pose is constant or does not repeat.
[[nodiscard]] double findPeriod(TrajectorySampler& sampler, const MotionSources& sources);

}  // namespace orrery
