#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "link/harmless_fields.hpp"
#include "link/link_scope.hpp"
#include "link/passes.hpp"

namespace orrery {
namespace {

/// Reports invalid ROUTEs, with the fields that each could have affected.
class RouteErrorReporter {
 public:
  explicit RouteErrorReporter(SceneGraph& graph) : graph_(graph) {}

  void add(ScopeId scope, const RouteSyntax& route, FieldRef from, FieldRef to) {
    const ScopeDefinition& body = *graph_.scopes[scope].body;
    const Source& source = body.document->source;
    if (route.to == invalidIndex) return unknownTargets_.push_back({scope, &route, from});
    // An unresolved IMPORT and an unknown node have their own diagnostics.
    if (to.node == invalidNode) return;
    if (to.field == invalidField && graph_.getType(to.node).isUnknown) {
      if (graph_.inHierarchy[to.node] && isPoseFieldName(source[route.toField])) {
        posedUnknownNodes_.insert(to.node);
      }
      return;
    }
    if (to.field == invalidField) return reportField(scope, route, to.node, false, to);
    if (route.isNested) {
      report(scope, route, {to}, "misplaced", "browsers ignore a ROUTE inside another statement",
             "in HTML, the preceding statement needs an end tag");
    } else if (route.from == invalidIndex) {
      const std::string_view name = source[route.fromNode];
      const bool shouldSuggest = isBelowSuggestionLimit() && !diagnosticIndices_.contains(&route);
      report(scope, route, {to}, "unknown-name", fmt::format("ROUTE from no node '{}'", name),
             shouldSuggest ? findNearestDefName(body, name).formatHelp() : "");
    } else if (from.node == invalidNode) {
      if (body.nodes[route.from].form != NodeSyntax::Form::imported) return;
      const std::uint32_t inlineNode = body.imports[body.nodes[route.from].target].inlineNode;
      targetsByUnknownSource_[graph_.resolveBuiltInNode(
                                  graph_.resolveSyntaxNode(scope, inlineNode))]
          .push_back(to);
    } else if (from.field == invalidField && graph_.getType(from.node).isUnknown) {
      targetsByUnknownSource_[from.node].push_back(to);
    } else if (from.field == invalidField) {
      reportField(scope, route, from.node, true, to);
    } else {
      report(scope, route, {to}, "type-mismatch",
             fmt::format("ROUTE from {}.{}, an {}, to {}.{}, an {}", source[route.fromNode],
                         graph_.getField(from).name, graph_.getField(from).type.name(),
                         source[route.toNode], graph_.getField(to).name,
                         graph_.getField(to).type.name()),
             "the two ends of a ROUTE must have the same type");
    }
  }

  /// Call after all valid routes are connected.
  void finish() {
    std::set<FieldRef> driven;
    for (std::size_t i = 0; i < graph_.routes.size() && !unknownTargets_.empty(); ++i) {
      driven.insert(graph_.routes[i].to);
    }
    for (const UnknownTarget& route : unknownTargets_) reportUnknownTarget(route, driven);
    // The diagnostic of an unknown node or an unloaded Inline also covers its ROUTE targets.
    for (DeferredDiagnostic& entry : graph_.deferredDiagnostics) {
      for (const FieldRef subject : std::exchange(entry.subjects, {})) {
        // The fields of an Inline do not depend on its content.
        if (!entry.warnsIfUnaffected || graph_.getType(subject.node).role != Role::inlined) {
          entry.subjects.push_back(subject);
        }
        if (posedUnknownNodes_.contains(subject.node) && !entry.warnsIfUnaffected) {
          entry.effect = DeferredDiagnostic::Effect::rows;
        }
        const auto targets = targetsByUnknownSource_.find(subject.node);
        if (targets != targetsByUnknownSource_.end()) entry.subjects.append_range(targets->second);
      }
    }
  }

 private:
  struct UnknownTarget {
    ScopeId scope;
    const RouteSyntax* syntax;
    FieldRef from;
  };

  void reportField(ScopeId scope, const RouteSyntax& route, NodeId node, bool isSource,
                   FieldRef to) {
    const Source& source = graph_.scopes[scope].body->document->source;
    const std::string_view name = source[isSource ? route.fromField : route.toField];
    const NodeType& type = graph_.getType(node);
    NearestName nearest(name);
    FieldIndex intended = invalidField;
    for (FieldIndex index = 0; index < type.fieldCount(); ++index) {
      const Field& field = type.fields[index];
      if (!(isSource ? isOutput(field.access) : isInput(field.access))) continue;
      const std::string alias =
          fmt::format("{}{}{}", isSource ? "" : "set_", field.name, isSource ? "_changed" : "");
      if (nearest.consider(field.name)) intended = index;
      if (field.access == Access::inputOutput && nearest.consider(alias)) intended = index;
    }
    std::string help = nearest.formatHelp();
    FieldIndex named = type.find(name);
    if (named == invalidField && name.starts_with("set_")) named = type.find(name.substr(4));
    if (named != invalidField) {
      intended = named;
      help = fmt::format("{} is {}", type.fields[named].name, toString(type.fields[named].access));
    }
    report(scope, route, {isSource ? to : FieldRef{node, intended}}, "unknown-field",
           fmt::format("{} has no {} '{}'",
                       describe(graph_.getScopeDefinition(node), graph_.getSyntax(node)),
                       isSource ? "output" : "input", name),
           help);
  }

  /// The intended target of a ROUTE to an unknown name is the node with the nearest name, or else
  /// any node that has a compatible input without a ROUTE.
  void reportUnknownTarget(const UnknownTarget& route, const std::set<FieldRef>& driven) {
    const Scope& scope = graph_.scopes[route.scope];
    const Source& source = scope.body->document->source;
    const std::string_view name = source[route.syntax->toNode];
    const bool isSearchAffordable = isBelowSuggestionLimit();
    const NearestName nearest =
        isSearchAffordable ? findNearestDefName(*scope.body, name) : NearestName(name);
    std::vector<FieldRef> subjects;
    for (NodeId i = 0; i < scope.body->nodes.size() && isSearchAffordable; ++i) {
      const NodeId node = scope.firstNode + i;
      if (!graph_.isReal(node)) continue;
      const FieldRef input{node, graph_.getType(node).findInput(source[route.syntax->toField])};
      const bool isNamed = nearest.hasMatch() && graph_.getName(node) == nearest.getName();
      const bool isCompatible = input.field != invalidField &&
                                (route.from.field == invalidField ||
                                 graph_.getField(input).type == graph_.getField(route.from).type);
      if (isCompatible && isNamed) {
        subjects = {input};
        break;
      }
      if (isCompatible && !driven.contains(input)) subjects.push_back(input);
    }
    DeferredDiagnostic& entry =
        report(route.scope, *route.syntax, subjects, "unknown-name",
               fmt::format("ROUTE to no node '{}'", name), nearest.formatHelp());
    if (!isSearchAffordable) entry.effect = DeferredDiagnostic::Effect::rows;
  }

  /// Creates one diagnostic for each written ROUTE, whatever its instance count.
  DeferredDiagnostic& report(ScopeId scope, const RouteSyntax& route,
                             const std::vector<FieldRef>& subjects, std::string code,
                             std::string message, std::string help) {
    const auto [known, isNew] =
        diagnosticIndices_.try_emplace(&route, graph_.deferredDiagnostics.size());
    if (isNew) {
      const Source& source = graph_.scopes[scope].body->document->source;
      graph_.deferredDiagnostics.push_back(
          {{Severity::error, std::move(code), source.getLocation(route.offset), std::move(message),
            std::move(help)},
           DeferredDiagnostic::Effect::subjects});
    }
    DeferredDiagnostic& entry = graph_.deferredDiagnostics[known->second];
    entry.subjects.append_range(subjects);
    return entry;
  }

  /// Whether another search through all names is affordable.
  [[nodiscard]] bool isBelowSuggestionLimit() const {
    return diagnosticIndices_.size() * graph_.nodes.size() < 5'000'000;
  }

  SceneGraph& graph_;
  std::vector<UnknownTarget> unknownTargets_;
  std::set<NodeId> posedUnknownNodes_;
  std::unordered_map<NodeId, std::vector<FieldRef>> targetsByUnknownSource_;
  std::unordered_map<const RouteSyntax*, std::size_t> diagnosticIndices_;
};

struct RouteSignature {
  const NodeType* fromType = nullptr;
  std::string_view fromField;
  const NodeType* toType = nullptr;
  std::string_view toField;

  bool operator==(const RouteSignature&) const = default;
};

/// Memoizes `resolveRouteFields`. A large scene repeats a few combinations of types and fields.
class RouteFieldCache {
 public:
  RouteFields resolve(const RouteSignature& key) {
    const std::size_t hash = key.fromField.size() + key.toField.size() + key.toType->name.size();
    auto& [cachedKey, fields] = entries_[hash % entries_.size()];
    if (key != cachedKey) {
      cachedKey = key;
      fields = resolveRouteFields(*key.fromType, key.fromField, *key.toType, key.toField);
    }
    return fields;
  }

 private:
  std::array<std::pair<RouteSignature, RouteFields>, 32> entries_{};
};

void connectLinks(SceneGraph& graph, ScopeId scope) {
  const Scope& instance = graph.scopes[scope];
  const ScopeDefinition& body = *instance.body;
  for (std::uint32_t index = 1; index < body.nodes.size(); ++index) {
    for (auto i = body.nodes[index].firstInitializer; i != invalidIndex;
         i = body.initializers[i].next) {
      const FieldInitializer& initializer = body.initializers[i];
      if (initializer.kind != FieldInitializer::Kind::link || initializer.field == invalidField) {
        continue;
      }
      const FieldRef inner{instance.firstNode + index, initializer.field};
      const FieldRef outer{instance.owner, initializer.linkedField};
      const Field& innerField = graph.getField(inner);
      const Field& outerField = graph.getField(outer);
      if (innerField.type != outerField.type) continue;
      if (isInput(outerField.access) && isInput(innerField.access)) {
        graph.routes.push_back({outer, inner, initializer.name.offset, scope, true});
      }
      if (isOutput(outerField.access) && isOutput(innerField.access)) {
        graph.routes.push_back({inner, outer, initializer.name.offset, scope, true});
      }
    }
  }
}

void removeDuplicateRoutes(SceneGraph& graph) {
  LargeVector<Route>& routes = graph.routes;
  std::vector<bool> hasInput(graph.nodes.size());
  std::vector<bool> hasSeveralInputs(graph.nodes.size());
  for (const Route& route : routes) {
    hasSeveralInputs[route.to.node] = hasInput[route.to.node];
    hasInput[route.to.node] = true;
  }
  std::vector<std::uint32_t> candidates;
  for (std::uint32_t i = 0; i < routes.size(); ++i) {
    if (hasSeveralInputs[routes[i].to.node] && !routes[i].isLink) candidates.push_back(i);
  }
  const auto getEndpoints = [&](std::uint32_t i) {
    return std::pair(routes[i].to, routes[i].from);
  };
  std::ranges::stable_sort(candidates, {}, getEndpoints);
  for (std::size_t i = 1; i < candidates.size(); ++i) {
    if (getEndpoints(candidates[i]) == getEndpoints(candidates[i - 1]))
      routes[candidates[i]].scope = invalidIndex;
  }
  std::erase_if(routes, [](const Route& route) { return route.scope == invalidIndex; });
}

}  // namespace

void connectRoutes(SceneGraph& graph) {
  RouteErrorReporter errors(graph);
  RouteFieldCache cache;
  const NodeType noType{};
  const auto getType = [&](NodeId node) -> const NodeType& {
    return node == invalidNode ? noType : graph.getType(node);
  };
  graph.routes.reserve(graph.scopes[0].body->routes.size());
  for (ScopeId scope = 0; scope < graph.scopes.size(); ++scope) {
    const ScopeDefinition& body = *graph.scopes[scope].body;
    const Source& source = body.document->source;
    if (body.outer != nullptr) connectLinks(graph, scope);
    for (const RouteSyntax& route : body.routes) {
      FieldRef from{graph.resolveSyntaxNode(scope, route.from)};
      FieldRef to{graph.resolveSyntaxNode(scope, route.to)};
      const RouteFields fields = cache.resolve(
          {&getType(from.node), source[route.fromField], &getType(to.node), source[route.toField]});
      from.field = fields.from;
      to.field = fields.to;
      if (fields.isValid && !route.isNested) {
        graph.routes.push_back({from, to, route.offset, scope});
      } else {
        errors.add(scope, route, from, to);
      }
    }
  }
  removeDuplicateRoutes(graph);
  errors.finish();
}

}  // namespace orrery
