// Errors in a ScopeDefinition. Each instantiation of the definition adds to the fields that they
// can affect.
#pragma once

#include "scene/scene_graph.hpp"

namespace orrery {

struct ScopeDiagnostic {
  /// The condition under which the error affects the set of rows.
  enum class RowEffect : std::uint8_t { never, always, ifInHierarchy, ifContainingRows };

  Diagnostic diagnostic;
  /// Fields that it can affect; `FieldRef::node` indexes `ScopeDefinition::nodes`.
  std::vector<FieldRef> subjects{};
  RowEffect rowEffect = RowEffect::never;
  /// The written node that must be in the hierarchy, for `ifInHierarchy` and `ifContainingRows`.
  std::uint32_t anchor = invalidIndex;
  /// The written node that must have a row at or below it, for `ifContainingRows`.
  std::uint32_t subtree = invalidIndex;
  std::string unresolvedUrl{};  ///< The network URL, if the error is that it did not load.

  void affectRowsIfInHierarchy(std::uint32_t node) {
    rowEffect = RowEffect::ifInHierarchy;
    anchor = node;
  }
  void affectRowsIfContaining(std::uint32_t parent, std::uint32_t child) {
    rowEffect = RowEffect::ifContainingRows;
    anchor = parent;
    subtree = child;
  }
};

class ScopeDiagnostics {
 public:
  /// The reference is valid until the next call.
  ScopeDiagnostic& add(const ScopeDefinition& body, std::uint32_t offset, std::string code,
                       std::string message, std::string help = {});
  ScopeDiagnostic& add(const ScopeDefinition& body, Diagnostic diagnostic);
  /// Whether there are few enough errors to search all names for a suggestion.
  [[nodiscard]] bool isBelowSuggestionLimit() const { return entries_.size() < 200; }

  /// Appends them to `graph.deferredDiagnostics`, once its scopes and rows are complete.
  void moveInto(SceneGraph& graph);

 private:
  std::vector<ScopeDiagnostic> entries_;
  std::unordered_map<const ScopeDefinition*, std::vector<std::uint32_t>> indicesByDefinition_;
};

/// "Transform 'Elbow'", for a node as written.
[[nodiscard]] std::string describe(const ScopeDefinition& body, const NodeSyntax& node);

}  // namespace orrery
