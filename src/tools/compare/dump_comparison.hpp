// Compares a dump with a scene or with another dump, at the dump's times.
#pragma once

#include "tools/compare/input.hpp"
#include "tools/compare/scenario_runner.hpp"

namespace orrery {

/// Reads the dumps among `inputs` to their end. Returns the results as the scenario "idle".
[[nodiscard]] PlannedScenario compareWithDump(Session& session, std::array<Input, 2>& inputs);

/// The signatures of both sides. If a dump cannot be read twice, they cover only its first frame;
/// otherwise it is read to its end and reopened.
[[nodiscard]] std::array<RowSignatures, 2> computeDumpSignatures(const Session& session,
                                                                 std::array<Input, 2>& inputs);

}  // namespace orrery
