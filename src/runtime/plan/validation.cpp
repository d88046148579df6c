#include "runtime/plan/validation.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "nodes/extensions.hpp"
#include "runtime/plan/dependency_closure.hpp"
#include "runtime/plan/pose_order.hpp"

namespace orrery {
namespace {

/// Reads every field of the node that a run could read, which reports its errors.
void validateNode(const NodeReader& reader) {
  const SceneGraph& graph = reader.getSceneGraph();
  const NodeType& type = reader.getType();
  const LargeVector<FieldInitializer>& initializers =
      graph.getScopeDefinition(reader.getNode()).initializers;
  if (type.role == Role::orbit) {
    (void)readOrbit(reader, 0);
    return;
  }
  for (auto i = graph.getSyntax(reader.getNode()).firstInitializer; i != invalidIndex;
       i = initializers[i].next) {
    const FieldIndex field = initializers[i].field;
    const bool mayBeName = type.role == Role::lookAt && field <= lookAtFields("zAxis");
    if (field != invalidField && initializers[i].kind != FieldInitializer::Kind::nodes &&
        !mayBeName) {
      (void)reader.get(field);
    }
  }
  if (type.role == Role::lookAt) (void)readTimeFrame(reader);
  if (type.definition == nullptr) return;
  if (type.definition->curve != nullptr) {
    (void)type.definition->curve(reader);
  } else if (type.definition->make != nullptr) {
    type.definition->make(reader);
  }
}

}  // namespace

void sortAndDeduplicate(std::vector<Diagnostic>& diagnostics) {
  const auto getSortKey = [](const Diagnostic& d) {
    return std::tie(d.location.file, d.location.line, d.location.column, d.code);
  };
  std::ranges::stable_sort(diagnostics, [&](const Diagnostic& a, const Diagnostic& b) {
    return getSortKey(a) < getSortKey(b) ||
           (getSortKey(a) == getSortKey(b) && a.severity > b.severity);
  });
  const auto isSame = [&](const Diagnostic& a, const Diagnostic& b) {
    return getSortKey(a) == getSortKey(b);
  };
  diagnostics.erase(std::unique(diagnostics.begin(), diagnostics.end(), isSame), diagnostics.end());
}

std::vector<Diagnostic> collectErrors(const DependencyGraph& dependencies) {
  const SceneGraph& graph = dependencies.getSceneGraph();
  InitialFieldSource fields(graph);
  for (NodeId node = 0; node < graph.nodes.size(); ++node) {
    if (graph.isReal(node)) validateNode(fields.getReader(node));
  }
  std::vector<RowId> lookAtRows;
  for (RowId row = 0; row < graph.rows.size(); ++row) {
    if (dependencies.findLookAt(graph.rows[row].node) != nullptr) lookAtRows.push_back(row);
  }
  (void)orderPoses(dependencies, lookAtRows, fields);

  std::vector<Diagnostic> errors;
  std::optional<DependencyClosure> closure;
  for (const auto* deferredDiagnostics :
       {&graph.deferredDiagnostics, &dependencies.getDiagnostics(),
        &std::as_const(fields.deferredDiagnostics)}) {
    for (const DeferredDiagnostic& deferred : *deferredDiagnostics) {
      if (!closure) closure = DependencyClosure::computeForAllRows(dependencies);
      errors.push_back(deferred.diagnostic);
      errors.back().severity =
          closure->isAffectedBy(deferred) ? Severity::error : Severity::warning;
    }
  }
  sortAndDeduplicate(errors);
  return errors;
}

}  // namespace orrery
