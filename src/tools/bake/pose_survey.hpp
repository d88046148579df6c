// Coarse samples of a run, for estimates and for checks.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "orrery/orrery.hpp"

namespace orrery::bake {

/// Ascending moments from `begin` to `end` seconds, fewer for a larger `rowCount`. The intervals
/// are irregular, so that they alias no cycle. In a simulation with state, the moments are frames.
[[nodiscard]] Timeline buildSurveyTimeline(const Simulation& simulation, double begin, double end,
                                           std::size_t rowCount);

/// The poses of all columns at each of `times`, which may be in any order; time-major.
[[nodiscard]] std::vector<Pose> samplePoses(Simulation& simulation, std::span<const double> times);

/// The first index at which two poses differ by more than `tolerance`, relative to their scale and
/// their translation.
[[nodiscard]] std::optional<std::size_t> findPoseMismatch(std::span<const Pose> expected,
                                                          std::span<const Pose> actual,
                                                          double tolerance);

}  // namespace orrery::bake
