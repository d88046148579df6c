#include "link/scope_diagnostics.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace orrery {
namespace {

bool containsRows(const SceneGraph& graph, ScopeId scope, std::uint32_t top) {
  const LargeVector<NodeSyntax>& nodes = graph.scopes[scope].body->nodes;
  for (std::vector<std::uint32_t> open{top}; !open.empty();) {
    const std::uint32_t written = open.back();
    open.pop_back();
    const NodeId node = graph.resolveBuiltInNode(graph.resolveSyntaxNode(scope, written));
    if (node == invalidNode) continue;
    if (graph.subtreeRowCounts[node] != 0 || graph.getType(node).isModifier()) return true;
    // The children of a known node are in its count, or are not part of the hierarchy.
    if (!graph.getType(node).isUnknown) continue;
    for (auto child = nodes[written].firstChild; child != invalidIndex;
         child = nodes[child].nextSibling) {
      open.push_back(child);
    }
  }
  return false;
}

bool affectsRows(const SceneGraph& graph, ScopeId scope, const ScopeDiagnostic& entry) {
  using RowEffect = ScopeDiagnostic::RowEffect;
  if (entry.rowEffect == RowEffect::never || entry.rowEffect == RowEffect::always) {
    return entry.rowEffect == RowEffect::always;
  }
  const NodeId anchor = graph.resolveBuiltInNode(graph.resolveSyntaxNode(scope, entry.anchor));
  if (anchor == invalidNode || !graph.inHierarchy[anchor]) return false;
  return entry.rowEffect == RowEffect::ifInHierarchy || containsRows(graph, scope, entry.subtree);
}

}  // namespace

ScopeDiagnostic& ScopeDiagnostics::add(const ScopeDefinition& body, std::uint32_t offset,
                                       std::string code, std::string message, std::string help) {
  return add(body, {Severity::error, std::move(code), body.document->source.getLocation(offset),
                    std::move(message), std::move(help)});
}

ScopeDiagnostic& ScopeDiagnostics::add(const ScopeDefinition& body, Diagnostic diagnostic) {
  indicesByDefinition_[&body].push_back(static_cast<std::uint32_t>(entries_.size()));
  return entries_.emplace_back(ScopeDiagnostic{std::move(diagnostic)});
}

void ScopeDiagnostics::moveInto(SceneGraph& graph) {
  const std::size_t first = graph.deferredDiagnostics.size();
  for (ScopeDiagnostic& entry : entries_) {
    graph.deferredDiagnostics.push_back({std::move(entry.diagnostic)});
  }
  for (ScopeId scope = 0; scope < graph.scopes.size() && !entries_.empty(); ++scope) {
    const auto indices = indicesByDefinition_.find(graph.scopes[scope].body);
    if (indices == indicesByDefinition_.end()) continue;
    for (const std::uint32_t index : indices->second) {
      DeferredDiagnostic& entry = graph.deferredDiagnostics[first + index];
      if (entry.effect == DeferredDiagnostic::Effect::rows) continue;
      if (!entries_[index].unresolvedUrl.empty() && !entry.warnsIfUnaffected) {
        entry.warnsIfUnaffected = true;
        graph.unresolvedUrls.push_back(entries_[index].unresolvedUrl);
      }
      for (const FieldRef subject : entries_[index].subjects) {
        // A PROTO's interface represents each of its instances.
        const NodeId node = subject.node == 0 ? graph.scopes[scope].owner
                                              : graph.resolveSyntaxNode(scope, subject.node);
        if (node == invalidNode) continue;
        entry.subjects.push_back({node, subject.field});
        entry.effect = DeferredDiagnostic::Effect::subjects;
      }
      if (affectsRows(graph, scope, entries_[index])) {
        entry.effect = DeferredDiagnostic::Effect::rows;
      }
    }
  }
  std::ranges::sort(graph.unresolvedUrls);
  graph.unresolvedUrls.erase(std::ranges::unique(graph.unresolvedUrls).begin(),
                             graph.unresolvedUrls.end());
}

std::string describe(const ScopeDefinition& body, const NodeSyntax& node) {
  const Source& source = body.document->source;
  const std::string_view type = node.type != nullptr ? node.type->name : source[node.typeName];
  if (node.form == NodeSyntax::Form::interface) return fmt::format("PROTO '{}'", type);
  if (node.name.empty()) return std::string(type);
  return fmt::format("{} '{}'", type.empty() ? "USE" : type, source[node.name]);
}

}  // namespace orrery
