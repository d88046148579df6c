// Turns the differences of tracks into the results of a Comparison.
#pragma once

#include "tools/compare/scenario_runner.hpp"

namespace orrery {

/// Sets the compared labels, the scenarios without their inputs, and the causes.
void summarizeResults(Session& session, std::deque<PlannedScenario>& scenarios,
                      Comparison& comparison);

}  // namespace orrery
