// Links each ScopeDefinition that a scene uses, and instantiates it into scopes and nodes.
#pragma once

#include <set>
#include <unordered_map>
#include <unordered_set>

#include "link/file_loader.hpp"
#include "link/link_types.hpp"
#include "link/scope_diagnostics.hpp"

namespace orrery {

class ScopeExpander {
 public:
  ScopeExpander(SceneGraph& graph, ScopeDiagnostics& diagnostics)
      : graph_(graph), diagnostics_(diagnostics), loader_(graph), types_(loader_, diagnostics) {}

  /// If `hasOverrides`, the written URLs of its Inlines are not loaded in advance.
  void addRootScope(bool hasOverrides);
  ScopeId addCreatedScope(ScopeDefinition& definition, NodeId creator);
  /// Expands the PROTO instances and Inlines among the nodes added since the last call.
  void expandNewNodes();
  /// Links the root document's PROTOs that have no instance, for their diagnostics.
  void linkUnusedDefinitions();

 private:
  struct ExpandedSize {
    std::size_t nodeCount = 0;
    std::size_t routeCount = 0;
    std::size_t depth = 0;
    bool isInProgress = true;
  };

  void linkDefinition(ScopeDefinition& definition);
  /// Computes the size of an instantiation without creating it, and throws past a limit. An Inline
  /// whose `url` comes from IS is counted when it is expanded.
  ExpandedSize computeSize(ScopeDefinition& definition, std::size_t depth = 0);
  /// What an Inline contains, if that is independent of the instance; otherwise null.
  ScopeDefinition* findConstantInline(const ScopeDefinition& definition, const NodeSyntax& node);
  ScopeId addScope(const ScopeDefinition& definition, NodeId owner);
  void expandInline(NodeId node);
  ScopeDiagnostic* reportInline(NodeId node, Diagnostic diagnostic);

  SceneGraph& graph_;
  ScopeDiagnostics& diagnostics_;
  FileLoader loader_;
  TypeLinker types_;
  std::unordered_set<const ScopeDefinition*> linked_;
  std::unordered_map<const ScopeDefinition*, ExpandedSize> sizes_;
  std::set<std::pair<const NodeSyntax*, std::string>> reported_;
  const ScopeDefinition* overriddenDefinition_ = nullptr;
  std::size_t routeCount_ = 0;
  NodeId nextNode_ = 0;
};

}  // namespace orrery
