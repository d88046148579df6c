// Labels and paths of a SceneGraph, and the resolution of names in user input.
#include <fmt/format.h>

#include <cstring>

#include "base/strings.hpp"
#include "scene/scene_graph.hpp"
#include "scene/unnamed.hpp"

namespace orrery {

std::string_view SceneGraph::getName(NodeId node) const {
  const std::string_view defName = getDocument(node).source[getSyntax(node).name];
  return defName.starts_with(unnamedPrefix) ? std::string_view() : defName;
}

std::string SceneGraph::formatOrdinalName(NodeId node, std::uint32_t ordinal) const {
  const std::string_view defName = getName(node);
  if (!defName.empty() && ordinal == 1) return std::string(defName);
  return fmt::format("{}#{}", defName.empty() ? getType(node).name : defName, ordinal);
}

std::string SceneGraph::getScopePrefix(ScopeId scope) const {
  const NodeId owner = scopes[scope].owner;
  if (owner == invalidNode) return {};
  // The first scene of a web page has no prefix, even if it is in another file.
  if (getSyntax(owner).form == NodeSyntax::Form::pageScene && scopes[scope].ownerOrdinal == 1) {
    return getScopePrefix(nodes[owner].scope);
  }
  return getScopePrefix(nodes[owner].scope) + formatOrdinalName(owner, scopes[scope].ownerOrdinal) +
         '/';
}

std::string SceneGraph::getPath(NodeId node) const {
  const std::string_view defName = getName(node);
  return getScopePrefix(nodes[node].scope).append(defName.empty() ? getType(node).name : defName);
}

std::string SceneGraph::describeNode(NodeId node) const {
  if (getSyntax(node).form == NodeSyntax::Form::interface) {
    return fmt::format("PROTO '{}'", getType(node).name);
  }
  if (getName(node).empty()) return std::string(getType(node).name);
  return fmt::format("{} '{}'", getType(node).name, getPath(node));
}

std::string SceneGraph::getLabel(RowId row) const {
  if (const auto renamed = renamedRows.find(row); renamed != renamedRows.end()) {
    return renamed->second;
  }
  const NodeId node = rows[row].node;
  return getScopePrefix(nodes[node].scope) + formatOrdinalName(node, rows[row].ordinal);
}

Location SceneGraph::getLocation(NodeId node) const {
  return getDocument(node).source.getLocation(getSyntax(node).offset);
}

Location SceneGraph::getLocation(FieldRef fieldRef) const {
  const auto value = fieldRef.field == invalidField ? std::nullopt : findValueSyntax(fieldRef);
  if (!value) return getLocation(fieldRef.node);
  if (value->initializer->kind != FieldInitializer::Kind::text) return getLocation(value->node);
  return getDocument(value->node).source.getLocation(value->initializer->name.offset);
}

Location SceneGraph::getLocation(const Route& route) const {
  return scopes[route.scope].body->document->source.getLocation(route.offset);
}

NodeId SceneGraph::findNode(ScopeId scope, std::string_view defName) const {
  return resolveSyntaxNode(scope, scopes[scope].body->findName(defName));
}

NodeId SceneGraph::findNodeByPath(std::string_view nodePath) const {
  if (const NodeId node = findNode(0, nodePath); node != invalidNode) return node;
  const std::size_t nameStart = nodePath.rfind('/') + 1;
  if (nameStart == 0 && documents[0]->hasOwnScene) return invalidNode;
  for (ScopeId scope = 1; scope < scopes.size(); ++scope) {
    const NodeId node = findNode(scope, nodePath.substr(nameStart));
    if (node != invalidNode && getScopePrefix(scope) == nodePath.substr(0, nameStart)) return node;
  }
  return invalidNode;
}

RowId SceneGraph::findRow(std::string_view rowLabel) const {
  // The common case needs no index of all labels.
  if (const NodeId node = findNode(0, rowLabel); node != invalidNode) {
    const RowId row = firstRow[node];
    if (row != invalidRow && getLabel(row) == rowLabel) return row;
  }
  std::call_once(labelsIndexed_, [this] {
    rowsByLabel_.reserve(rows.size());
    for (RowId row = 0; row < rows.size(); ++row) rowsByLabel_.emplace(getLabel(row), row);
  });
  const auto found = rowsByLabel_.find(std::string(rowLabel));
  return found == rowsByLabel_.end() ? invalidRow : found->second;
}

NodeId SceneGraph::resolveNode(std::string_view nodePath, const Location& location) const {
  if (const NodeId node = findNodeByPath(nodePath); node != invalidNode) return node;
  if (const RowId row = findRow(nodePath); row != invalidRow) return rows[row].node;
  NearestName nearest(nodePath);
  for (NodeId node = 0; node < nodes.size(); ++node) {
    if (isReal(node) && !getName(node).empty()) nearest.consider(getPath(node));
  }
  for (ScopeId scope = 1; scope < scopes.size() && !nearest.hasMatch(); ++scope) {
    if (const NodeId node = findNode(scope, nodePath); node != invalidNode) {
      nearest = NearestName(getPath(node));
      nearest.consider(getPath(node));
    }
  }
  throw Error("unknown-name",
              fmt::format("{} has no node named '{}'", documents[0]->source.getName(), nodePath),
              location, nearest.formatHelp());
}

std::string SceneGraph::formatFieldAddress(FieldRef fieldRef) {
  // No user-supplied name starts with NUL.
  std::string text(1 + sizeof fieldRef, '\0');
  std::memcpy(&text[1], &fieldRef, sizeof fieldRef);
  return text;
}

FieldRef SceneGraph::resolveField(std::string_view nodeAndField, const Location& location) const {
  if (FieldRef fieldRef; nodeAndField.size() == 1 + sizeof fieldRef && nodeAndField[0] == '\0') {
    std::memcpy(&fieldRef, &nodeAndField[1], sizeof fieldRef);
    if (fieldRef.node < nodes.size() && isReal(fieldRef.node) &&
        fieldRef.field < getType(fieldRef.node).fields.size()) {
      return fieldRef;
    }
  }
  const std::size_t dot = nodeAndField.rfind('.');
  if (dot == std::string_view::npos) {
    throw Error("unknown-name", fmt::format("'{}' is not of the form NODE.FIELD", nodeAndField),
                location);
  }
  const NodeId node = resolveNode(nodeAndField.substr(0, dot), location);
  const std::string_view fieldName = nodeAndField.substr(dot + 1);
  const NodeType& nodeType = getType(node);
  if (const FieldIndex found = nodeType.findAny(fieldName); found != invalidField)
    return {node, found};
  NearestName nearest(fieldName);
  for (const Field& candidate : nodeType.fields) nearest.consider(candidate.name);
  throw Error("unknown-field", fmt::format("{} has no field '{}'", describeNode(node), fieldName),
              location, nearest.formatHelp());
}

RowId SceneGraph::resolveRow(std::string_view rowLabel) const {
  if (const RowId row = findRow(rowLabel); row != invalidRow) return row;
  const std::string& file = documents[0]->source.getName();
  if (const NodeId named = findNodeByPath(rowLabel); named != invalidNode) {
    const NodeId node = resolveBuiltInNode(named);
    if (node != invalidNode && firstRow[node] != invalidRow) return firstRow[node];
    throw Error("unknown-name", fmt::format("{} is not a row of {}", describeNode(named), file), {},
                "rows are Transforms, viewpoints and the like; 'orrery tree' lists them");
  }
  NearestName nearest(rowLabel);
  for (RowId row = 0; row < rows.size(); ++row) nearest.consider(getLabel(row));
  throw Error("unknown-name", fmt::format("{} has no row labelled '{}'", file, rowLabel), {},
              nearest.hasMatch() ? nearest.formatHelp() : "'orrery tree' lists the labels");
}

}  // namespace orrery
