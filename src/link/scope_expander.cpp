#include "link/scope_expander.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "link/link_scope.hpp"
#include "scene/parse_value.hpp"

namespace orrery {
namespace {

void checkScopeDepth(std::size_t depth, const ScopeDefinition& body, const NodeSyntax& node) {
  if (depth <= limits::maxScopeDepth) return;
  throw Error("limit",
              fmt::format("PROTOs and Inlines are nested more than {} deep", limits::maxScopeDepth),
              body.document->source.getLocation(node.offset));
}

void checkExpandedSize(std::size_t size, const ScopeDefinition& body, const NodeSyntax& node) {
  if (size <= limits::maxNodes) return;
  throw Error("limit",
              fmt::format("with {}, PROTOs and Inlines expand to more than {} nodes and ROUTEs",
                          describe(body, node), limits::maxNodes),
              body.document->source.getLocation(node.offset));
}

[[noreturn]] void throwRecursionError(const ScopeDefinition& body, const NodeSyntax& node,
                                      const ScopeDefinition& inner) {
  throw Error("contains-itself",
              inner.outer != nullptr
                  ? fmt::format("{} contains itself", describe(inner, inner.nodes[0]))
                  : fmt::format("{} contains itself, through {}", inner.document->source.getName(),
                                describe(body, node)),
              body.document->source.getLocation(node.offset));
}

/// The scene that a `Form::pageScene` node has in the same file; otherwise null.
ScopeDefinition* findEmbeddedScene(const ScopeDefinition& body, const NodeSyntax& node) {
  if (node.form != NodeSyntax::Form::pageScene || node.target == invalidIndex) return nullptr;
  // The linker owns the documents, and only the finished graph is immutable.
  return &const_cast<Document*>(body.document)->scopeDefinitions[node.target];  // NOLINT
}

}  // namespace

void ScopeExpander::addRootScope(bool hasOverrides) {
  ScopeDefinition& root = graph_.documents.front()->scopeDefinitions.front();
  if (hasOverrides) overriddenDefinition_ = &root;
  graph_.nodes.reserve(computeSize(root).nodeCount);
  addScope(root, invalidNode);
}

ScopeId ScopeExpander::addCreatedScope(ScopeDefinition& definition, NodeId creator) {
  computeSize(definition);
  const ScopeId scope = addScope(definition, creator);
  graph_.scopes[scope].isCreated = true;
  return scope;
}

void ScopeExpander::expandNewNodes() {
  // The loop appends scopes, each after the one that contains it.
  while (nextNode_ < graph_.nodes.size()) {
    const NodeId node = nextNode_++;
    if (!graph_.isReal(node)) continue;
    const NodeType& type = graph_.getType(node);
    if (type.isPrototype) {
      const ScopeId inner = addScope(types_.getDefinition(type), node);
      graph_.nodes[node].inner = inner;
    }
    if (type.role == Role::inlined) expandInline(node);
  }
}

void ScopeExpander::linkUnusedDefinitions() {
  for (ScopeDefinition& definition : graph_.documents.front()->scopeDefinitions) {
    linkDefinition(definition);
  }
}

void ScopeExpander::linkDefinition(ScopeDefinition& definition) {
  if (!linked_.insert(&definition).second) return;
  types_.link(definition);
  linkNames(definition, diagnostics_);
  linkInitializers(definition, diagnostics_);
  linkChildren(definition, diagnostics_);
}

ScopeExpander::ExpandedSize ScopeExpander::computeSize(ScopeDefinition& definition,
                                                       std::size_t depth) {
  if (const auto known = sizes_.find(&definition); known != sizes_.end()) return known->second;
  sizes_[&definition] = {};
  linkDefinition(definition);
  ExpandedSize size{definition.nodes.size(), definition.routes.size(), 0, false};
  for (const NodeSyntax& node : definition.nodes) {
    if (node.type == nullptr || node.form == NodeSyntax::Form::interface) continue;
    ScopeDefinition* inner = nullptr;
    if (node.type->isPrototype) inner = &types_.getDefinition(*node.type);
    if (node.type->role == Role::inlined) inner = findConstantInline(definition, node);
    if (inner == nullptr) continue;
    checkScopeDepth(depth + 1, definition, node);
    const ExpandedSize innerSize = computeSize(*inner, depth + 1);
    if (innerSize.isInProgress) throwRecursionError(definition, node, *inner);
    size.nodeCount += innerSize.nodeCount;
    size.routeCount += innerSize.routeCount;
    size.depth = std::max(size.depth, innerSize.depth + 1);
    checkScopeDepth(size.depth, definition, node);
    checkExpandedSize(size.nodeCount + size.routeCount, definition, node);
  }
  return sizes_[&definition] = size;
}

ScopeDefinition* ScopeExpander::findConstantInline(const ScopeDefinition& definition,
                                                   const NodeSyntax& node) {
  if (ScopeDefinition* scene = findEmbeddedScene(definition, node)) return scene;
  if (&definition == overriddenDefinition_) return nullptr;
  const Document* document = definition.document;
  std::optional<Value> urls;
  for (auto i = node.firstInitializer; i != invalidIndex; i = definition.initializers[i].next) {
    const FieldInitializer& initializer = definition.initializers[i];
    if (initializer.field == invalidField) continue;
    const Field& field = node.type->fields[initializer.field];
    if (field.name != "url" && field.name != "load") continue;
    if (initializer.kind != FieldInitializer::Kind::text) return nullptr;
    std::optional<ValueProblem> problem;
    auto value =
        parseValue(document->source[initializer.value], field.type, document->encoding, problem);
    if (field.name == "load" && value && !value->boolean()) return nullptr;
    if (field.name == "url") urls = std::move(value);
  }
  Document* file = urls ? loader_.load(urls->strings(), {&document, 1}).document : nullptr;
  return file != nullptr ? &file->scopeDefinitions.front() : nullptr;
}

ScopeId ScopeExpander::addScope(const ScopeDefinition& definition, NodeId owner) {
  const auto scope = static_cast<ScopeId>(graph_.scopes.size());
  graph_.scopes.push_back({&definition, static_cast<NodeId>(graph_.nodes.size()), owner});
  for (const NodeSyntax& node : definition.nodes) graph_.nodes.push_back({node.type, scope});
  if (owner != invalidNode) {
    routeCount_ += definition.routes.size();
    checkExpandedSize(graph_.nodes.size() + routeCount_, graph_.getScopeDefinition(owner),
                      graph_.getSyntax(owner));
  }
  return scope;
}

void ScopeExpander::expandInline(NodeId node) {
  const NodeSyntax& syntax = graph_.getSyntax(node);
  const auto instantiate = [&](ScopeDefinition& definition) {
    computeSize(definition);
    const ScopeId inner = addScope(definition, node);
    graph_.nodes[node].inner = inner;
  };
  if (ScopeDefinition* scene = findEmbeddedScene(graph_.getScopeDefinition(node), syntax)) {
    return instantiate(*scene);
  }
  const NodeType& type = graph_.getType(node);
  const FieldRef url{node, type.find("url")};
  const auto reportError = [&](Diagnostic diagnostic) {
    ScopeDiagnostic* entry = reportInline(node, std::move(diagnostic));
    if (entry != nullptr) entry->affectRowsIfInHierarchy(entry->subjects[0].node);
  };
  if (!graph_.parseInitialValue({node, type.find("load")}, reportError).boolean()) return;
  const Value urls = graph_.parseInitialValue(url, reportError);
  if (std::ranges::all_of(urls.strings(), &std::string::empty)) return;

  std::vector<const Document*> bases{&graph_.getDocument(graph_.findValueSyntax(url)->node)};
  std::vector<const ScopeDefinition*> enclosing;
  bool isInPrototype = true;
  for (NodeId at = node; at != invalidNode; at = graph_.scopes[graph_.nodes[at].scope].owner) {
    // A URL in a PROTO body may be relative to the file that instantiates the PROTO.
    if (isInPrototype) bases.push_back(&graph_.getDocument(at));
    enclosing.push_back(&graph_.getScopeDefinition(at));
    isInPrototype = isInPrototype && (enclosing.back()->outer != nullptr ||
                                      graph_.scopes[graph_.nodes[at].scope].isCreated);
  }
  const FileLoader::Result loaded = loader_.load(urls.strings(), bases);
  if (loaded.syntaxError) reportError(*loaded.syntaxError);
  if (loaded.document != nullptr) {
    ScopeDefinition& definition = loaded.document->scopeDefinitions.front();
    if (std::ranges::contains(enclosing, &definition)) {
      throwRecursionError(*enclosing[0], syntax, definition);
    }
    checkScopeDepth(enclosing.size(), *enclosing[0], syntax);
    return instantiate(definition);
  }
  if (loaded.syntaxError) return;
  Diagnostic failure =
      loaded.describeFailure(describe(*enclosing[0], syntax), graph_.getLocation(url));
  if (loaded.networkUrl.empty()) return reportError(std::move(failure));
  if (ScopeDiagnostic* entry = reportInline(node, std::move(failure))) {
    entry->unresolvedUrl = loaded.networkUrl;
  }
}

/// Returns null if another instance of the same Inline has reported the diagnostic.
ScopeDiagnostic* ScopeExpander::reportInline(NodeId node, Diagnostic diagnostic) {
  if (!reported_.emplace(&graph_.getSyntax(node), diagnostic.message).second) return nullptr;
  ScopeDiagnostic& entry = diagnostics_.add(graph_.getScopeDefinition(node), std::move(diagnostic));
  entry.subjects = {{node - graph_.scopes[graph_.nodes[node].scope].firstNode, invalidField}};
  return &entry;
}

}  // namespace orrery
