// Compares a scene with a golden.
#pragma once

#include "tools/compare/scenario_runner.hpp"

namespace orrery {

/// Plays a batch on the session's scene, and stores in its scenarios how it differs from `golden`.
void checkAgainstGolden(Session& session, ScenarioRunner& runner, const Golden& golden,
                        const ScenarioBatch& batch);

}  // namespace orrery
