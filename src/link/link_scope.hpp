// The linker passes over one ScopeDefinition that follow TypeLinker::link, in order of execution.
#pragma once

#include "base/strings.hpp"
#include "link/scope_diagnostics.hpp"

namespace orrery {

/// Resolves the names in USE, ROUTE, IMPORT and EXPORT.
void linkNames(ScopeDefinition& body, ScopeDiagnostics& diagnostics);
/// Resolves the field of each initializer.
void linkInitializers(ScopeDefinition& body, ScopeDiagnostics& diagnostics);
/// Resolves the parent's field of each node.
void linkChildren(ScopeDefinition& body, ScopeDiagnostics& diagnostics);

/// The DEF name in `body` with the smallest edit distance to `misspelled`.
[[nodiscard]] NearestName findNearestDefName(const ScopeDefinition& body,
                                             std::string_view misspelled);

[[nodiscard]] inline bool hasValue(const Field& field) {
  return field.access == Access::initializeOnly || field.access == Access::inputOutput;
}

}  // namespace orrery
