#include <fmt/format.h>

#include <algorithm>

#include "link/link_scope.hpp"
#include "nodes/catalog.hpp"

namespace orrery {
namespace {

bool storesNodes(const Field& field) {
  return field.type.element == Element::Node && hasValue(field);
}

bool isChildField(const NodeType& type, FieldIndex field) {
  return std::ranges::contains(type.childFields, field);
}

/// An HAnimHumanoid lists its joints again by USE, which adds no paths to the hierarchy.
bool isJointListEntry(const NodeType& parent, const NodeSyntax& child) {
  return parent.childFields.size() > 1 && child.form == NodeSyntax::Form::use;
}

bool isBrokenUse(const NodeSyntax& node) {
  return node.form == NodeSyntax::Form::use && node.target == invalidIndex;
}

/// The parent's first child field, or else its only node field.
FieldIndex findFallbackField(const NodeType& parent, const NodeSyntax& child) {
  if (!parent.childFields.empty()) {
    return isJointListEntry(parent, child) ? invalidField : parent.childFields.front();
  }
  const auto isCandidate = [](const Field& f) { return storesNodes(f) && f.name != "metadata"; };
  if (std::ranges::count_if(parent.fields, isCandidate) != 1) return invalidField;
  return static_cast<FieldIndex>(std::ranges::find_if(parent.fields, isCandidate) -
                                 parent.fields.begin());
}

class ChildLinker {
 public:
  ChildLinker(ScopeDefinition& body, ScopeDiagnostics& diagnostics)
      : body_(body), source_(body.document->source), diagnostics_(diagnostics) {}

  void link() {
    for (auto root = body_.firstRoot; root != invalidIndex; root = body_.nodes[root].nextSibling) {
      if (isBrokenUse(body_.nodes[root])) reportBrokenUse(body_.nodes[root], invalidIndex);
    }
    for (std::uint32_t parent = 0; parent < body_.nodes.size(); ++parent) {
      const NodeSyntax& node = body_.nodes[parent];
      for (auto child = node.firstChild; child != invalidIndex;
           child = body_.nodes[child].nextSibling) {
        if (node.form == NodeSyntax::Form::use) {
          diagnostics_
              .add(body_, body_.nodes[child].offset, "misplaced",
                   fmt::format("a USE of '{}' cannot have children of its own", source_[node.name]))
              .affectRowsIfContaining(node.target, child);
        } else if (node.type != nullptr && !node.type->isUnknown) {
          linkChild(parent, child);
        }
      }
    }
  }

 private:
  [[nodiscard]] const NodeType* getType(const NodeSyntax& node) const {
    if (node.form != NodeSyntax::Form::use) return node.type;
    return node.target != invalidIndex ? body_.nodes[node.target].type
                                       : findNodeType(source_[node.typeName]);
  }

  void linkChild(std::uint32_t parent, std::uint32_t index) {
    NodeSyntax& child = body_.nodes[index];
    const NodeType& type = *body_.nodes[parent].type;
    const NodeType* childType = getType(child);
    std::string_view container = source_[child.container];
    if (container.empty()) {
      container = childType != nullptr ? childType->containerField : "children";
    }
    child.field = type.find(container);
    if (child.field != invalidField && storesNodes(type.fields[child.field])) {
      // The container field is valid.
    } else if (childType != nullptr && childType->name.starts_with("Metadata")) {
      child.field = type.find("metadata");
    } else if (isUnknownGeometry(parent, child)) {
      child.field = type.find("geometry");
    } else {
      child.field = findFallbackField(type, child);
      reportMisplaced(parent, index, container);
    }
    if (isBrokenUse(child)) reportBrokenUse(child, parent);
    if (type.isPrototype && parent != 0 && child.field != invalidField) {
      addNodesInitializer(parent, child.field);
    }
  }

  /// An unknown node in a Shape without geometry, such as X3DOM's Torus, is taken for its geometry.
  [[nodiscard]] bool isUnknownGeometry(std::uint32_t parent, const NodeSyntax& child) const {
    if (!child.container.empty() || child.type == nullptr || !child.type->isUnknown ||
        body_.nodes[parent].type->name != "Shape")
      return false;
    constexpr int maxSiblingCount = 8;
    auto i = body_.nodes[parent].firstChild;
    for (int count = 0; i != invalidIndex && count < maxSiblingCount;
         ++count, i = body_.nodes[i].nextSibling) {
      const NodeType* type = getType(body_.nodes[i]);
      if (type != nullptr && type->containerField == "geometry") return false;
    }
    return i == invalidIndex;
  }

  void reportMisplaced(std::uint32_t parent, std::uint32_t index, std::string_view container) {
    const NodeSyntax& child = body_.nodes[index];
    const NodeType& type = *body_.nodes[parent].type;
    // Such a node has no default container field, and an unknown one has its own diagnostic.
    const bool isUndeclared = child.container.empty() && child.type != nullptr &&
                              (child.type->isUnknown || child.type->isPrototype);
    const bool isOutsideHierarchy =
        !isChildField(type, child.field) && !isJointListEntry(type, child);
    if (isUndeclared && (!isOutsideHierarchy || child.firstChild == invalidIndex)) return;

    NearestName nearest(container);
    for (const Field& field : type.fields) {
      if (storesNodes(field)) nearest.consider(field.name);
    }
    ScopeDiagnostic& entry = diagnostics_.add(
        body_, child.offset, "misplaced",
        fmt::format("{} has no field '{}' for {}", describe(body_, body_.nodes[parent]), container,
                    describe(body_, child)),
        nearest.formatHelp());
    if (isOutsideHierarchy) entry.affectRowsIfContaining(parent, index);
  }

  /// Nodes in an instance's field replace the PROTO's default nodes.
  void addNodesInitializer(std::uint32_t node, FieldIndex field) {
    std::uint32_t& first = body_.nodes[node].firstInitializer;
    for (auto i = first; i != invalidIndex; i = body_.initializers[i].next) {
      if (body_.initializers[i].field == field) return;
    }
    const Span emptySpan{body_.nodes[node].offset, 0};
    body_.initializers.push_back(FieldInitializer{.name = emptySpan,
                                                  .value = emptySpan,
                                                  .next = static_cast<std::int32_t>(first),
                                                  .kind = FieldInitializer::Kind::nodes,
                                                  .field = field});
    first = static_cast<std::uint32_t>(body_.initializers.size() - 1);
  }

  void reportBrokenUse(const NodeSyntax& use, std::uint32_t parent) {
    const std::string_view name = source_[use.name];
    ScopeDiagnostic& entry = diagnostics_.add(
        body_, use.offset, "unknown-name", fmt::format("USE names no node '{}'", name),
        diagnostics_.isBelowSuggestionLimit() ? findNearestDefName(body_, name).formatHelp() : "");
    if (parent != invalidIndex && !isChildField(*body_.nodes[parent].type, use.field)) {
      if (use.field != invalidField) entry.subjects = {{parent, use.field}};
      return;
    }
    const NodeType* usedType = getType(use);
    if (usedType != nullptr && usedType->role == Role::none && usedType->childFields.empty())
      return;
    entry.affectRowsIfInHierarchy(parent);
    if (parent == invalidIndex) entry.rowEffect = ScopeDiagnostic::RowEffect::always;
  }

  ScopeDefinition& body_;
  const Source& source_;
  ScopeDiagnostics& diagnostics_;
};

}  // namespace

void linkChildren(ScopeDefinition& body, ScopeDiagnostics& diagnostics) {
  ChildLinker(body, diagnostics).link();
}

}  // namespace orrery
