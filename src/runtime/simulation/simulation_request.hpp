// Options with their names resolved to indices.
#pragma once

#include "math/simd.hpp"
#include "runtime/events/scheduler.hpp"
#include "runtime/simulation/diagnostic_sink.hpp"

namespace orrery {

struct Selection;

struct SimulationRequest {
  /// Throws if an option names a node or field that the scene does not contain.
  SimulationRequest(const SceneGraph& graph, const Options& options, DiagnosticSink& diagnostics,
                    const Selection* selection = nullptr);

  std::vector<RowId> rows;  ///< Ascending.
  RowId space = invalidRow;
  bool local = false;
  std::vector<FieldRef> fields;  ///< Read by the caller.
  std::vector<FieldRef> inputs;  ///< Written by external events.
  std::vector<NodeId> played;
  std::vector<ExternalEvent> events;  ///< Sorted by frame.
  double epoch = 0;
  std::uint64_t seed = 0;
  InstructionSet instructionSet;
};

/// The rows that `options.nodes` selects, ascending. Throws if a pattern matches no row.
[[nodiscard]] std::vector<RowId> selectRows(const SceneGraph& graph, const Options& options);
/// Resolves `PerformanceOptions::instructionSet`. Throws if the processor does not support it.
[[nodiscard]] InstructionSet parseInstructionSet(std::string_view name);
/// Resolves an element of `Options::play`: a name, or the `SceneGraph::address` of any field.
[[nodiscard]] NodeId resolveTimer(const SceneGraph& graph, std::string_view name);
/// The target of an external event. Throws if the field is initializeOnly.
[[nodiscard]] FieldRef resolveEventField(const SceneGraph& graph, std::string_view field,
                                         const Location& location);
/// Returns nullopt for "now". Throws if `text` is not a value of the field's type.
[[nodiscard]] std::optional<Value> parseEventValue(const SceneGraph& graph, FieldRef fieldRef,
                                                   std::string_view text, const Location& location);

}  // namespace orrery
