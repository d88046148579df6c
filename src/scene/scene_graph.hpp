// A scene with its PROTOs and Inlines expanded and its names resolved. Immutable once built.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <unordered_map>

#include "orrery/options.hpp"
#include "scene/document.hpp"

namespace orrery {

namespace script {
struct CreationLog;
}  // namespace script

/// One instantiation of a ScopeDefinition: the scene itself, a PROTO instance or an Inline.
/// Its nodes start at `firstNode`, in the order of `body->nodes`.
struct Scope {
  const ScopeDefinition* body;
  NodeId firstNode;
  NodeId owner;                    ///< The instance, Inline or Script; `invalidNode` for scope 0.
  std::uint32_t ownerOrdinal = 1;  ///< Distinguishes owners with the same name in labels.
  bool isCreated = false;          ///< The Script `owner` created it.
};

struct Node {
  const NodeType* type;  ///< Null for a USE or an IMPORT.
  ScopeId scope;
  /// The scope of a PROTO instance or an Inline, or the node of an IMPORT.
  std::uint32_t inner = invalidIndex;
};

struct Route {
  FieldRef from;
  FieldRef to;
  std::uint32_t offset;  ///< In the file of `scope`.
  ScopeId scope;
  bool isLink = false;  ///< Created by IS: the two fields are aliases.
};

struct Row {
  NodeId node;
  RowId parent;
  std::uint32_t ordinal;  ///< 1 for the first row of its name in its scope.
};

/// An error that stops a run only if it can affect a requested value.
struct DeferredDiagnostic {
  enum class Effect : std::uint8_t {
    nothing,
    /// One of `subjects`. With `invalidField`, anything about that node.
    subjects,
    /// The set of rows.
    rows,
  };

  Diagnostic diagnostic;
  Effect effect = Effect::nothing;
  std::vector<FieldRef> subjects{};
  bool warnsIfUnaffected = false;  ///< A run that it does not stop reports it as a warning.
};

/// The source of a field's initial value.
struct ValueSyntax {
  NodeId node;  ///< The initializer's node: after IS, an instance or a PROTO's interface.
  /// Of `Kind::text` only if `text` is in the node's file, and not binary, overridden or assigned.
  const FieldInitializer* initializer;
  std::string_view text;
};

class SceneGraph {
 public:
  std::vector<std::unique_ptr<Document>> documents;  ///< The root document first.
  std::vector<UrlMapping> urlMap;
  std::vector<Scope> scopes;
  LargeVector<Node> nodes;
  LargeVector<Route> routes;  ///< Deduplicated; within a scope, in file order.
  std::vector<Row> rows;
  std::vector<DeferredDiagnostic> deferredDiagnostics;
  /// The number of rows at or below one instance of each node.
  std::vector<std::uint32_t> subtreeRowCounts;
  /// The first row of each node; `invalidRow` if it is not a row or not in the hierarchy.
  std::vector<RowId> firstRow;
  /// Whether a path leads from the scene's roots to the node.
  std::vector<bool> inHierarchy;
  /// The initially bound viewpoint; `invalidNode` for the default one.
  NodeId firstViewpoint = invalidNode;
  /// The first network URL of each Inline or EXTERNPROTO that did not load. Sorted and unique.
  std::vector<std::string> unresolvedUrls;
  /// `LoadOptions::overrides`, resolved.
  std::map<FieldRef, std::string> overrides;

  // The effects of Scripts in frame 0.

  /// Initial values in base units, which take precedence over initializers and `overrides`.
  std::map<FieldRef, Value> assignedValues;
  /// What `appendChildren` returns instead of the nodes in the child fields.
  std::unordered_map<NodeId, std::vector<NodeId>> finalChildren;
  /// What `appendRoots` returns instead of the written roots.
  std::unordered_map<ScopeId, std::vector<NodeId>> finalRoots;
  std::shared_ptr<script::CreationLog> creationLog;

  /// Derived by the planner on first use. Code that modifies the graph must reset it.
  mutable std::shared_ptr<const void> plannerCache;
  mutable std::mutex plannerCacheMutex;

  [[nodiscard]] const NodeType& getType(NodeId node) const { return *nodes[node].type; }
  [[nodiscard]] const Field& getField(FieldRef fieldRef) const {
    return getType(fieldRef.node).fields[fieldRef.field];
  }
  [[nodiscard]] const ScopeDefinition& getScopeDefinition(NodeId node) const {
    return *scopes[nodes[node].scope].body;
  }
  [[nodiscard]] const Document& getDocument(NodeId node) const {
    return *getScopeDefinition(node).document;
  }
  [[nodiscard]] const NodeSyntax& getSyntax(NodeId node) const {
    const Scope& scope = scopes[nodes[node].scope];
    return scope.body->nodes[node - scope.firstNode];
  }
  /// Whether `node` is not a USE, an IMPORT or a PROTO interface.
  [[nodiscard]] bool isReal(NodeId node) const {
    return nodes[node].type != nullptr && node != scopes[nodes[node].scope].firstNode;
  }

  // Structure

  /// The node for index `writtenNode` in `scope`, following USE and IMPORT; or `invalidNode`.
  [[nodiscard]] NodeId resolveSyntaxNode(ScopeId scope, std::uint32_t writtenNode) const;
  /// `node`, or for a PROTO instance the first node of its body, recursively; or `invalidNode`.
  [[nodiscard]] NodeId resolveBuiltInNode(NodeId node) const;
  /// Appends the top-level nodes of a scope.
  void appendRoots(ScopeId scope, std::vector<NodeId>& out) const;
  /// Appends the nodes in the initial value of an SFNode or MFNode field, following IS.
  void appendNodesIn(FieldRef fieldRef, std::vector<NodeId>& out) const;
  /// Appends the nodes that are in the coordinate space of `node`. They may be PROTO instances.
  void appendChildren(NodeId node, std::vector<NodeId>& out) const;

  // Values

  /// The field of the enclosing PROTO instance that initializes `fieldRef` by IS, if any.
  [[nodiscard]] std::optional<FieldRef> findValueLink(FieldRef fieldRef) const;
  /// `nullopt` if the field has its default value.
  [[nodiscard]] std::optional<ValueSyntax> findValueSyntax(FieldRef fieldRef) const;
  /// The field's value before any event, in base units. If the text is invalid, calls `onProblem`
  /// and returns what a browser would use.
  [[nodiscard]] Value parseInitialValue(
      FieldRef fieldRef, const std::function<void(Diagnostic)>& onProblem = {}) const;

  // Names

  /// The DEF name, or an empty string.
  [[nodiscard]] std::string_view getName(NodeId node) const;
  /// "Arm/Elbow"; an unnamed node has its type name.
  [[nodiscard]] std::string getPath(NodeId node) const;
  /// "Transform 'Arm/Elbow'", for messages.
  [[nodiscard]] std::string describeNode(NodeId node) const;
  [[nodiscard]] std::string getLabel(RowId row) const;
  [[nodiscard]] Location getLocation(NodeId node) const;
  /// The location of the field's initializer, or else of its node.
  [[nodiscard]] Location getLocation(FieldRef fieldRef) const;
  [[nodiscard]] Location getLocation(const Route& route) const;

  /// The node with this DEF or IMPORT name in `scope`, or `invalidNode`.
  [[nodiscard]] NodeId findNode(ScopeId scope, std::string_view defName) const;
  // These parse user input, and throw an Error with a suggestion.
  /// A DEF name, a path such as "Arm/Elbow", or a row's label.
  [[nodiscard]] NodeId resolveNode(std::string_view nodePath, const Location& location = {}) const;
  /// "NODE.FIELD", with or without `set_` or `_changed`.
  [[nodiscard]] FieldRef resolveField(std::string_view nodeAndField,
                                      const Location& location = {}) const;
  /// A string that `resolveField` resolves to `fieldRef`, even if the node has no name.
  [[nodiscard]] static std::string formatFieldAddress(FieldRef fieldRef);
  /// A label, or the name of a PROTO instance whose first node is a row.
  [[nodiscard]] RowId resolveRow(std::string_view rowLabel) const;

  /// Labels that were disambiguated because a DEF name contains '#' or '/'.
  std::unordered_map<RowId, std::string> renamedRows;

 private:
  [[nodiscard]] const FieldInitializer* findInitializer(FieldRef fieldRef) const;
  /// The field and initializer that determine `fieldRef`, following IS and PROTO defaults.
  [[nodiscard]] std::pair<FieldRef, const FieldInitializer*> followInitializers(
      FieldRef fieldRef) const;
  [[nodiscard]] std::string formatOrdinalName(NodeId node, std::uint32_t ordinal) const;
  [[nodiscard]] std::string getScopePrefix(ScopeId scope) const;
  [[nodiscard]] RowId findRow(std::string_view rowLabel) const;
  [[nodiscard]] NodeId findNodeByPath(std::string_view nodePath) const;

  mutable std::once_flag labelsIndexed_;
  mutable std::unordered_map<std::string, RowId> rowsByLabel_;
};

}  // namespace orrery
