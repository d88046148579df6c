// Collects the errors of a scene without simulating it.
#pragma once

#include "runtime/plan/dependency_graph.hpp"

namespace orrery {

/// Every load diagnostic, and every error that would stop some request: invalid field values, keys
/// and FixedRotations, and ROUTEs from unsimulated outputs. Each is listed once, as an error if it
/// could change a row and otherwise as a warning.
[[nodiscard]] std::vector<Diagnostic> collectErrors(const DependencyGraph& dependencies);

/// Sorts by location, and keeps the most severe diagnostic of each location and code.
void sortAndDeduplicate(std::vector<Diagnostic>& diagnostics);

}  // namespace orrery
