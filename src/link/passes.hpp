// The linker passes over a whole SceneGraph, in order of execution.
#pragma once

#include <span>

#include "link/scope_diagnostics.hpp"

namespace orrery {

/// Applies the overrides that name a DEF of scope 0. They can still change what an Inline loads.
void applyTopLevelOverrides(SceneGraph& graph, std::span<const FieldOverride> overrides);
/// Resolves each IMPORT to a node of its Inline.
void linkImports(SceneGraph& graph, ScopeDiagnostics& diagnostics);
/// Enumerates the rows and assigns their labels.
void listRows(SceneGraph& graph);
/// Validates and applies all overrides. Throws if one is invalid.
void applyOverrides(SceneGraph& graph, std::span<const FieldOverride> overrides);
/// Converts ROUTE and IS statements to routes between fields.
void connectRoutes(SceneGraph& graph);

}  // namespace orrery
