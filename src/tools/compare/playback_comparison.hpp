// Compares two simulations in lockstep.
#pragma once

#include "tools/compare/scenario_runner.hpp"

namespace orrery {

/// Further samples of one side at other times. A number may differ by `factor` times the most that
/// it differs between that side and any of them.
struct TimeSlack {
  std::size_t side = 0;
  std::vector<std::function<double(double)>> timeMaps{};
  double factor = 1;
};

/// Adds the differences between `playbacks`, which play `tracks`, at the times of `pass`.
void comparePlaybacks(Session& session, const ComparisonPass& pass, std::span<const TrackId> tracks,
                      const std::array<SignalRequest, 2>& playbacks, const TimeSlack& slack,
                      TrackDifferences& differences);

/// Plays a batch on two scenes, and stores the results in its scenarios.
void compareScenes(Session& session, ScenarioRunner& runner, const ScenarioBatch& batch);

/// Calls `consume` with the index of the first sample and the moments of each block of the pass.
void forEachBlock(const Session& session, const ComparisonPass& pass, std::size_t momentsPerBlock,
                  const std::function<void(std::size_t, std::span<const Moment>)>& consume);

}  // namespace orrery
