#include "link/build_scene.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "link/passes.hpp"
#include "link/scope_expander.hpp"

namespace orrery {
namespace {

/// After linking, written ROUTEs serve only to explain invalid ones and to convert to XML.
void releaseRouteSyntax(SceneGraph& graph) {
  Document& root = *graph.documents[0];
  LargeVector<RouteSyntax>& routes = root.scopeDefinitions[0].routes;
  const auto isTopLevel = [](const Route& route) { return route.scope == 0; };
  if (root.encoding == Encoding::xml && graph.overrides.empty() &&
      std::cmp_equal(std::ranges::count_if(graph.routes, isTopLevel), routes.size())) {
    routes.clear();
    routes.shrink_to_fit();
  }
}

void addReaderDiagnostics(SceneGraph& graph) {
  std::unordered_set<const Document*> instantiated;
  for (const Scope& scope : graph.scopes) {
    if (!instantiated.insert(scope.body->document).second) continue;
    for (const Diagnostic& warning : scope.body->document->warnings) {
      graph.deferredDiagnostics.push_back({warning});
    }
    for (const Diagnostic& error : scope.body->document->errors) {
      graph.deferredDiagnostics.push_back({error, DeferredDiagnostic::Effect::rows});
    }
  }
}

}  // namespace

struct SceneLinker::Impl {
  std::vector<FieldOverride> overrides;
  std::shared_ptr<SceneGraph> graph = std::make_shared<SceneGraph>();
  ScopeDiagnostics diagnostics{};
  ScopeExpander expander{*graph, diagnostics};
};

SceneLinker::SceneLinker(std::unique_ptr<Document> document, const LoadOptions& options)
    : impl_(new Impl{options.overrides}) {
  SceneGraph& graph = *impl_->graph;
  graph.documents.push_back(std::move(document));
  graph.urlMap = options.urlMap;
  impl_->expander.addRootScope(!options.overrides.empty());
  applyTopLevelOverrides(graph, options.overrides);
  impl_->expander.expandNewNodes();
  impl_->expander.linkUnusedDefinitions();
}

SceneLinker::~SceneLinker() = default;

const std::shared_ptr<SceneGraph>& SceneLinker::getGraph() const { return impl_->graph; }

ScopeId SceneLinker::addCreatedScope(NodeId creator, std::unique_ptr<Document> document) {
  SceneGraph& graph = *impl_->graph;
  document->creatorBody = &graph.getScopeDefinition(creator);
  Document& added = *graph.documents.emplace_back(std::move(document));
  const ScopeId scope = impl_->expander.addCreatedScope(added.scopeDefinitions.front(), creator);
  impl_->expander.expandNewNodes();
  return scope;
}

void SceneLinker::finish() {
  SceneGraph& graph = *impl_->graph;
  linkImports(graph, impl_->diagnostics);
  listRows(graph);
  applyOverrides(graph, impl_->overrides);
  impl_->diagnostics.moveInto(graph);
  connectRoutes(graph);
  releaseRouteSyntax(graph);
  addReaderDiagnostics(graph);
}

std::shared_ptr<const SceneGraph> buildScene(std::unique_ptr<Document> document,
                                             const LoadOptions& options) {
  SceneLinker linker(std::move(document), options);
  linker.finish();
  return linker.getGraph();
}

}  // namespace orrery
