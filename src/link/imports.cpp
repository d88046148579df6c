#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "link/link_scope.hpp"
#include "link/passes.hpp"

namespace orrery {
namespace {

bool isReferenced(const ScopeDefinition& body, std::uint32_t node) {
  const auto routes = [&](const RouteSyntax& r) { return r.from == node || r.to == node; };
  const auto uses = [&](const NodeSyntax& n) {
    return n.form == NodeSyntax::Form::use && n.target == node;
  };
  return std::ranges::any_of(body.routes, routes) || std::ranges::any_of(body.nodes, uses);
}

/// Calls `report(message, help)` if the IMPORT is invalid.
template <class Report>
NodeId findImported(const SceneGraph& graph, ScopeId scope, const Import& import, Report report) {
  const ScopeDefinition& body = *graph.scopes[scope].body;
  const std::string_view inlineName = body.document->source[import.inlineName];
  const std::string_view exportedName = body.document->source[import.exportedName];
  const NodeId inlined =
      graph.resolveBuiltInNode(graph.resolveSyntaxNode(scope, import.inlineNode));
  if (inlined == invalidNode || graph.getType(inlined).role != Role::inlined) {
    report(fmt::format("IMPORT names no Inline '{}'", inlineName),
           inlined == invalidNode ? findNearestDefName(body, inlineName).formatHelp() : "");
    return invalidNode;
  }
  const ScopeId inner = graph.nodes[inlined].inner;
  if (inner == invalidIndex) return invalidNode;
  const ScopeDefinition& file = *graph.scopes[inner].body;
  const Source& source = file.document->source;
  if (import.isImplicit) {
    if (const NodeId node = graph.findNode(inner, exportedName); node != invalidNode) return node;
  }
  for (const Export& exported : file.exports) {
    if (source[exported.exportedName] != exportedName) continue;
    const NodeId node = graph.findNode(inner, source[exported.localName]);
    if (node != invalidNode) return node;
  }
  NearestName nearest(exportedName);
  for (const Export& exported : file.exports) nearest.consider(source[exported.exportedName]);
  report(fmt::format("{} exports no node '{}'", source.getName(), exportedName),
         nearest.formatHelp());
  return invalidNode;
}

}  // namespace

void linkImports(SceneGraph& graph, ScopeDiagnostics& diagnostics) {
  std::unordered_set<const Import*> reported;
  // An inner scope may export what it imports, so it is resolved first.
  for (auto scope = static_cast<ScopeId>(graph.scopes.size()); scope-- > 0;) {
    const ScopeDefinition& body = *graph.scopes[scope].body;
    for (std::uint32_t index = 0; index < body.nodes.size() && !body.imports.empty(); ++index) {
      if (body.nodes[index].form != NodeSyntax::Form::imported) continue;
      const Import& import = body.imports[body.nodes[index].target];
      const auto report = [&](std::string message, std::string help) {
        if (!reported.insert(&import).second) return;
        diagnostics.add(body, import.offset, "unknown-name", std::move(message), std::move(help))
            .rowEffect = isReferenced(body, index) ? ScopeDiagnostic::RowEffect::always
                                                   : ScopeDiagnostic::RowEffect::never;
      };
      graph.nodes[graph.scopes[scope].firstNode + index].inner =
          findImported(graph, scope, import, report);
    }
  }
}

}  // namespace orrery
