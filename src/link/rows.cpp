#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "link/passes.hpp"
#include "runtime/events/node_definition.hpp"
#include "scene/hierarchy.hpp"

namespace orrery {
namespace {

/// Counts the occurrences of each name in each scope. An unnamed node has its type name.
class OrdinalCounter {
 public:
  explicit OrdinalCounter(const SceneGraph& graph) : graph_(graph), named_(graph.nodes.size()) {}

  std::uint32_t next(NodeId node) {
    const ScopeId scope = graph_.nodes[node].scope;
    if (graph_.scopes[scope].isCreated) {
      // All scopes that one Script created share a label prefix.
      const std::string_view name = graph_.getName(node);
      return ++created_[{graph_.scopes[scope].owner,
                         name.empty() ? graph_.getType(node).name : name}];
    }
    const NodeId firstNode = graph_.scopes[scope].firstNode;
    const NodeSyntax& written = graph_.getSyntax(node);
    if (!graph_.getName(node).empty()) {
      return ++named_[written.target == invalidIndex ? node : NodeId(firstNode + written.target)];
    }
    const std::string_view typeName = graph_.getType(node).name;
    if (const auto sameName = graph_.getScopeDefinition(node).findName(typeName);
        sameName != invalidIndex) {
      return ++named_[firstNode + sameName];
    }
    return ++unnamed_[{scope, typeName}];
  }

 private:
  const SceneGraph& graph_;
  std::vector<std::uint32_t> named_;
  std::map<std::pair<ScopeId, std::string_view>, std::uint32_t> unnamed_;
  std::map<std::pair<NodeId, std::string_view>, std::uint32_t> created_;
};

void reportCycle(SceneGraph& graph, Hierarchy::Cycle cycle) {
  Location location = graph.getLocation(cycle.parent);
  const ScopeDefinition& body = graph.getScopeDefinition(cycle.parent);
  for (auto child = graph.getSyntax(cycle.parent).firstChild; child != invalidIndex;
       child = body.nodes[child].nextSibling) {
    if (graph.resolveBuiltInNode(graph.resolveSyntaxNode(graph.nodes[cycle.parent].scope, child)) ==
        cycle.child) {
      location = body.document->source.getLocation(body.nodes[child].offset);
    }
  }
  graph.deferredDiagnostics.push_back(
      {{Severity::error, "contains-itself", std::move(location),
        fmt::format("{} is used inside itself", graph.describeNode(cycle.child))},
       graph.inHierarchy[cycle.parent] ? DeferredDiagnostic::Effect::rows
                                       : DeferredDiagnostic::Effect::nothing});
}

[[noreturn]] void throwRowLimitError(const SceneGraph& graph) {
  const auto largestSubtree =
      std::ranges::max_element(graph.subtreeRowCounts) - graph.subtreeRowCounts.begin();
  throw Error("limit", fmt::format("USE expands the scene to more than {} rows", limits::maxRows),
              graph.getLocation(static_cast<NodeId>(largestSubtree)));
}

/// Ordinals make labels unique, unless a name has the form of another row's label.
void disambiguateLabels(SceneGraph& graph) {
  const bool canCollide = std::ranges::any_of(graph.documents, [&](const auto& document) {
    return std::ranges::any_of(document->scopeDefinitions, &ScopeDefinition::hasNameLikeLabel);
  });
  if (!canCollide) return;
  std::unordered_set<std::string> labels;
  std::vector<RowId> collisions;
  for (RowId row = 0; row < graph.rows.size(); ++row) {
    if (!labels.insert(graph.getLabel(row)).second) collisions.push_back(row);
  }
  for (const RowId row : collisions) {
    std::string label;
    for (int ordinal = 2; label.empty() || !labels.insert(label).second; ++ordinal) {
      label = fmt::format("{}#{}", graph.getLabel(row), ordinal);
    }
    graph.renamedRows[row] = label;
  }
}

void reportUnsimulatedGroups(SceneGraph& graph) {
  for (NodeId node = 0; node < graph.nodes.size(); ++node) {
    if (graph.subtreeRowCounts[node] == 0 || !graph.inHierarchy[node]) continue;
    const std::string_view missing = graph.getType(node).definition->unsimulated;
    if (missing.empty()) continue;
    graph.deferredDiagnostics.push_back({{Severity::error, "unsupported", graph.getLocation(node),
                                          fmt::format("{} contains rows, whose poses depend on {}",
                                                      graph.describeNode(node), missing),
                                          "--keep-going treats it as a plain Group"},
                                         DeferredDiagnostic::Effect::rows});
  }
}

void assignOwnerOrdinals(SceneGraph& graph) {
  OrdinalCounter counter(graph);
  std::unordered_map<NodeId, std::uint32_t> creatorOrdinals;
  for (Scope& scope : std::span(graph.scopes).subspan(1)) {
    if (scope.isCreated) {
      const auto [entry, isNew] = creatorOrdinals.try_emplace(scope.owner);
      if (isNew) entry->second = counter.next(scope.owner);
      scope.ownerOrdinal = entry->second;
    } else {
      const bool followsOwnScene =
          graph.getSyntax(scope.owner).form == NodeSyntax::Form::pageScene &&
          graph.getDocument(scope.owner).hasOwnScene;
      scope.ownerOrdinal = counter.next(scope.owner) + (followsOwnScene ? 1 : 0);
    }
  }
}

/// The viewer is that of a page's first scene, so a Billboard in another has no defined pose.
void reportBillboardsInLaterScenes(SceneGraph& graph) {
  for (const Row& row : graph.rows) {
    if (graph.getType(row.node).role != Role::billboard) continue;
    for (const Scope* scope = &graph.scopes[graph.nodes[row.node].scope];
         scope->owner != invalidNode; scope = &graph.scopes[graph.nodes[scope->owner].scope]) {
      if (graph.getSyntax(scope->owner).form != NodeSyntax::Form::pageScene) continue;
      if (scope->ownerOrdinal == 1) continue;
      graph.deferredDiagnostics.push_back(
          {{Severity::error, "unsupported", graph.getLocation(row.node),
            fmt::format("{} faces the viewer of scene {} of the page; only scene 1 has a viewer",
                        graph.describeNode(row.node), scope->ownerOrdinal),
            "move the scene to its own file"},
           DeferredDiagnostic::Effect::subjects,
           {{row.node, invalidField}}});
    }
  }
}

NodeId findFirstViewpoint(const SceneGraph& graph) {
  const bool isInFirstInline = !graph.documents[0]->hasOwnScene;
  const ScopeId scope = isInFirstInline ? graph.nodes[1].inner : 0;
  if (scope == invalidIndex) return invalidNode;
  for (std::uint32_t index = 1; index < graph.scopes[scope].body->nodes.size(); ++index) {
    const NodeId candidate = graph.scopes[scope].firstNode + index;
    const NodeId node = graph.isReal(candidate) ? graph.resolveBuiltInNode(candidate) : invalidNode;
    if (node != invalidNode && graph.firstRow[node] != invalidRow &&
        graph.getType(node).isViewpoint()) {
      return node;
    }
  }
  return invalidNode;
}

}  // namespace

void listRows(SceneGraph& graph) {
  const Hierarchy hierarchy(graph);
  graph.inHierarchy = hierarchy.findReachableNodes();
  graph.subtreeRowCounts =
      hierarchy.countPaths([&](NodeId node) { return graph.getType(node).isRow(); });
  for (const Hierarchy::Cycle cycle : hierarchy.getCycles()) reportCycle(graph, cycle);
  const std::uint32_t total = hierarchy.sumChildCounts(invalidNode, graph.subtreeRowCounts);
  if (total > limits::maxRows) throwRowLimitError(graph);

  OrdinalCounter rowOrdinals(graph);
  graph.rows.reserve(total);
  graph.firstRow.assign(graph.nodes.size(), invalidRow);
  hierarchy.visitPaths(graph.subtreeRowCounts, invalidRow,
                       [&](NodeId node, std::uint32_t, RowId parent) {
                         if (!graph.getType(node).isRow()) return parent;
                         const auto row = static_cast<RowId>(graph.rows.size());
                         graph.rows.push_back({node, parent, rowOrdinals.next(node)});
                         graph.firstRow[node] = std::min(graph.firstRow[node], row);
                         return row;
                       });
  if (graph.scopes.size() > 1) assignOwnerOrdinals(graph);
  disambiguateLabels(graph);
  reportUnsimulatedGroups(graph);
  if (graph.scopes.size() > 1) reportBillboardsInLaterScenes(graph);
  graph.firstViewpoint = findFirstViewpoint(graph);
}

}  // namespace orrery
