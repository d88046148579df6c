// The structure and initial values of a SceneGraph. Its names are in scene_names.cpp.
#include "scene/scene_graph.hpp"

#include <fmt/format.h>

#include "scene/parse_value.hpp"
#include "scene/units.hpp"

namespace orrery {
namespace {

using InitializerKind = FieldInitializer::Kind;

// Placeholders for values that are not in a file.
constexpr FieldInitializer assignedInitializer{.name{}, .value{}, .kind = InitializerKind::binary};
constexpr FieldInitializer overrideInitializer{.name{}, .value{}, .kind = InitializerKind::binary};

}  // namespace

NodeId SceneGraph::resolveSyntaxNode(ScopeId scope, std::uint32_t writtenNode) const {
  if (writtenNode == invalidIndex) return invalidNode;
  const NodeId node = scopes[scope].firstNode + writtenNode;
  if (nodes[node].type != nullptr) return node;
  const NodeSyntax& syntax = scopes[scope].body->nodes[writtenNode];
  if (syntax.form == NodeSyntax::Form::use) return resolveSyntaxNode(scope, syntax.target);
  return syntax.form == NodeSyntax::Form::imported ? NodeId(nodes[node].inner) : node;
}

NodeId SceneGraph::resolveBuiltInNode(NodeId node) const {
  while (node != invalidNode && getType(node).isPrototype) {
    const ScopeId inner = nodes[node].inner;
    node = inner == invalidIndex ? invalidNode
                                 : resolveSyntaxNode(inner, scopes[inner].body->firstRoot);
  }
  return node;
}

void SceneGraph::appendRoots(ScopeId scope, std::vector<NodeId>& out) const {
  if (const auto roots = finalRoots.find(scope); roots != finalRoots.end()) {
    return out.append_range(roots->second);
  }
  const ScopeDefinition& definition = *scopes[scope].body;
  for (std::uint32_t root = definition.firstRoot; root != invalidIndex;
       root = definition.nodes[root].nextSibling) {
    if (const NodeId node = resolveSyntaxNode(scope, root); node != invalidNode)
      out.push_back(node);
  }
}

const FieldInitializer* SceneGraph::findInitializer(FieldRef fieldRef) const {
  if (!assignedValues.empty() && assignedValues.contains(fieldRef)) return &assignedInitializer;
  if (!overrides.empty() && overrides.contains(fieldRef)) return &overrideInitializer;
  const ScopeDefinition& definition = getScopeDefinition(fieldRef.node);
  const FieldInitializer* found = nullptr;
  for (std::uint32_t i = getSyntax(fieldRef.node).firstInitializer; i != invalidIndex;
       i = definition.initializers[i].next) {
    const FieldInitializer& initializer = definition.initializers[i];
    if (initializer.field != fieldRef.field) continue;
    if (initializer.kind != InitializerKind::link) {
      found = &initializer;
      continue;
    }
    // IS takes precedence over a written value, unless the interface field only carries events.
    const Access access = definition.nodes[0].type->fields[initializer.linkedField].access;
    if (access == Access::initializeOnly || access == Access::inputOutput) return &initializer;
  }
  return found;
}

std::pair<FieldRef, const FieldInitializer*> SceneGraph::followInitializers(
    FieldRef fieldRef) const {
  while (true) {
    const FieldInitializer* initializer = findInitializer(fieldRef);
    if (initializer != nullptr && initializer->kind == InitializerKind::link) {
      fieldRef = {scopes[nodes[fieldRef.node].scope].owner, initializer->linkedField};
    } else if (initializer == nullptr && getType(fieldRef.node).isPrototype &&
               nodes[fieldRef.node].inner != invalidIndex) {
      fieldRef.node = scopes[nodes[fieldRef.node].inner].firstNode;
    } else {
      return {fieldRef, initializer};
    }
  }
}

void SceneGraph::appendNodesIn(FieldRef fieldRef, std::vector<NodeId>& out) const {
  if (nodes[fieldRef.node].scope != 0 || getType(fieldRef.node).isPrototype ||
      !assignedValues.empty()) {
    const auto [owner, initializer] = followInitializers(fieldRef);
    fieldRef = owner;
    if (initializer == &assignedInitializer) {
      for (const double node : assignedValues.at(owner).numbers()) {
        if (node >= 0 && node < static_cast<double>(nodes.size())) {
          out.emplace_back(static_cast<std::uint32_t>(node));
        }
      }
      return;
    }
  }
  const LargeVector<NodeSyntax>& siblings = getScopeDefinition(fieldRef.node).nodes;
  for (std::uint32_t child = getSyntax(fieldRef.node).firstChild; child != invalidIndex;
       child = siblings[child].nextSibling) {
    if (siblings[child].field != fieldRef.field) continue;
    const NodeId node = resolveSyntaxNode(nodes[fieldRef.node].scope, child);
    if (node != invalidNode) out.push_back(node);
  }
}

void SceneGraph::appendChildren(NodeId node, std::vector<NodeId>& out) const {
  if (getType(node).role == Role::inlined && nodes[node].inner != invalidIndex) {
    appendRoots(nodes[node].inner, out);
  }
  if (!finalChildren.empty()) {
    if (const auto children = finalChildren.find(node); children != finalChildren.end()) {
      return out.append_range(children->second);
    }
  }
  for (const FieldIndex childField : getType(node).childFields)
    appendNodesIn({node, childField}, out);
}

std::optional<FieldRef> SceneGraph::findValueLink(FieldRef fieldRef) const {
  const FieldInitializer* initializer =
      nodes[fieldRef.node].scope == 0 ? nullptr : findInitializer(fieldRef);
  if (initializer == nullptr || initializer->kind != InitializerKind::link) return std::nullopt;
  return FieldRef{scopes[nodes[fieldRef.node].scope].owner, initializer->linkedField};
}

std::optional<ValueSyntax> SceneGraph::findValueSyntax(FieldRef fieldRef) const {
  const auto [owner, initializer] = followInitializers(fieldRef);
  if (initializer == nullptr || initializer->kind == InitializerKind::nodes) return std::nullopt;
  ValueSyntax syntax{owner.node, initializer, {}};
  if (initializer->kind == InitializerKind::text) {
    syntax.text = getDocument(owner.node).source[initializer->value];
  } else if (initializer == &overrideInitializer) {
    syntax.text = overrides.at(owner);
  }
  return syntax;
}

Value SceneGraph::parseInitialValue(FieldRef fieldRef,
                                    const std::function<void(Diagnostic)>& onProblem) const {
  const Field& requested = getField(fieldRef);
  if (requested.type.element == Element::Node) {
    std::vector<NodeId> children;
    appendNodesIn(fieldRef, children);
    if (!requested.type.multiple && children.size() > 1) {
      children.erase(children.begin(), children.end() - 1);
    }
    return Value(std::vector<double>(children.begin(), children.end()));
  }
  const auto [owner, initializer] = followInitializers(fieldRef);
  if (initializer == nullptr || initializer->kind == InitializerKind::nodes) {
    return getField(owner).defaultValue;
  }
  if (initializer == &assignedInitializer) return assignedValues.at(owner);

  const Document& file = getDocument(owner.node);
  std::optional<ValueProblem> problem;
  std::optional<Value> value;
  if (initializer->kind == InitializerKind::text) {
    value = parseValue(file.source[initializer->value], requested.type, file.encoding, problem);
  } else if (initializer == &overrideInitializer) {
    value = parseValue(overrides.at(owner), requested.type, Encoding::xml, problem);
  } else {
    try {
      auto decoded = file.decoder->decode(initializer->value.offset, requested.type);
      if (decoded) return std::move(*decoded);
      problem = {std::move(decoded.error()), ""};
    } catch (const Error& error) {
      if (onProblem) onProblem(error.diagnostics().front());
    }
  }
  if (problem && onProblem) {
    onProblem({Severity::error, "bad-value", getLocation(owner),
               fmt::format("{} of {} {}", getField(owner).name, describeNode(owner.node),
                           problem->message),
               problem->help});
  }
  if (!value) return getField(owner).defaultValue;
  if (file.radiansPerAngle == 1 && file.metresPerLength == 1) return std::move(*value);
  return convertToBaseUnits(std::move(*value), requested, file);
}

}  // namespace orrery
