#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "link/harmless_fields.hpp"
#include "link/link_scope.hpp"

namespace orrery {
namespace {

class NameLinker {
 public:
  NameLinker(ScopeDefinition& body, ScopeDiagnostics& diagnostics)
      : body_(body), source_(body.document->source), diagnostics_(diagnostics) {}

  void link() {
    const auto nodeCount = static_cast<std::uint32_t>(body_.nodes.size());
    body_.names.reserve(nodeCount);
    constexpr std::uint32_t prefetchDistance = 8;
    const bool isLarge = nodeCount > 50'000;
    std::vector<std::pair<std::uint32_t, Span>> ids;
    for (std::uint32_t index = 1; index < nodeCount; ++index) {
      if (isLarge && index + prefetchDistance < nodeCount) {
        body_.names.prefetch(body_.getName(index + prefetchDistance));
      }
      if (!body_.nodes[index].name.empty()) {
        defineName(index);
      } else if (const Span id = findDialectString(index, "id"); !id.empty()) {
        ids.emplace_back(index, id);
      }
    }
    // An `id` names a node without a DEF, unless a DEF has that name.
    std::erase_if(ids, [&](auto id) { return body_.findName(source_[id.second]) != invalidIndex; });
    for (const auto& [index, id] : ids) {
      body_.nodes[index].name = id;
      defineName(index);
    }

    for (std::uint32_t index = 1; index < nodeCount; ++index) {
      if (body_.nodes[index].form == NodeSyntax::Form::use) linkUse(index);
    }
    for (Import& import : body_.imports) {
      if (!import.isImplicit) import.inlineNode = findDefinition(import.inlineName, import.offset);
    }
    for (std::size_t index = 0; index < body_.routes.size(); ++index) {
      if (isLarge && index + prefetchDistance < body_.routes.size()) {
        body_.names.prefetch(source_[body_.routes[index + prefetchDistance].fromNode]);
        body_.names.prefetch(source_[body_.routes[index + prefetchDistance].toNode]);
      }
      RouteSyntax& route = body_.routes[index];
      route.from = resolveName(route.fromNode, route.offset);
      route.to = resolveName(route.toNode, route.offset);
    }
    for (const Export& exported : body_.exports) {
      if (findDefinition(exported.localName, exported.offset) != invalidIndex) continue;
      const std::string_view name = source_[exported.localName];
      diagnostics_.add(
          body_, exported.offset, "unknown-name", fmt::format("EXPORT names no node '{}'", name),
          diagnostics_.isBelowSuggestionLimit() ? findNearestDefName(body_, name).formatHelp()
                                                : "");
    }
    if (body_.outer != nullptr) return;
    for (const PageWrite& write : body_.document->pageWrites) linkPageWrite(write, nodeCount);
    linkPageTransforms(nodeCount);
  }

 private:
  ScopeDiagnostic& addPageError(const Location& location, std::string message) {
    return diagnostics_.add(body_, {Severity::error, "page-script", location, std::move(message),
                                    "--keep-going plays the scene as it is written"});
  }

  void linkPageTransforms(std::uint32_t nodeCount) {
    std::unordered_map<std::string_view, const Location*> locations;
    for (const auto& [selector, location] : body_.document->pageTransforms)
      locations.emplace(selector, &location);
    for (std::uint32_t node = 1; node < nodeCount && !locations.empty(); ++node) {
      const NodeType* type = body_.nodes[node].type;
      if (type == nullptr || type->name != "Transform") continue;
      std::vector<std::string> selectors{
          "transform", "Transform", fmt::format("#{}", source_[findDialectString(node, "id")])};
      for (const std::string_view name : split(source_[findDialectString(node, "class")])) {
        selectors.push_back(fmt::format(".{}", name));
      }
      const auto selector = std::ranges::find_if(
          selectors, [&](const std::string& text) { return locations.contains(text); });
      if (selector == selectors.end()) continue;
      addPageError(
          *locations[*selector],
          fmt::format("the page's CSS transforms or animates {}, and orrery does not apply it",
                      describe(body_, body_.nodes[node])))
          .subjects = {{node, invalidField}};
    }
  }

  void linkPageWrite(const PageWrite& write, std::uint32_t nodeCount) {
    if (write.nodeName.empty()) {
      for (std::uint32_t node = 1; node < nodeCount; ++node)
        reportPageWrite(write, node, "may write");
      return;
    }
    if (!std::exchange(hasIndexedAliases_, true)) indexAliases();
    const auto byId = aliases_.find(source_[write.nodeName]);
    std::uint32_t node = byId != aliases_.end() ? byId->second : resolveName(write.nodeName, 0);
    if (node != invalidIndex && body_.nodes[node].form == NodeSyntax::Form::use) {
      node = body_.nodes[node].target;
    }
    if (node != invalidIndex) reportPageWrite(write, node, "writes");
  }

  void reportPageWrite(const PageWrite& write, std::uint32_t node, std::string_view verb) {
    const NodeSyntax& syntax = body_.nodes[node];
    if (write.fieldName == PageWrite::parentFieldName) {
      if (syntax.type == nullptr) return;
      addPageError(write.location,
                   fmt::format("the page's JavaScript copies, moves or removes {} without user "
                               "input, and orrery does not run it",
                               describe(body_, syntax)))
          .affectRowsIfContaining(node, node);
      return;
    }
    FieldIndex field = invalidField;
    if (syntax.type != nullptr && !write.fieldName.empty()) {
      field = syntax.type->findAny(write.fieldName);
      if (field == invalidField || syntax.type->fields[field].access == Access::outputOnly) return;
    } else if (syntax.type == nullptr &&
               (write.nodeName.empty() || isHarmlessField(write.fieldName))) {
      return;
    }
    const std::string name = syntax.type != nullptr ? describe(body_, syntax)
                                                    : fmt::format("'{}'", source_[syntax.name]);
    ScopeDiagnostic& entry = addPageError(
        write.location,
        fmt::format("the page's JavaScript {} {} of {} without user input, and orrery does "
                    "not run it",
                    verb, write.fieldName.empty() ? "a field" : write.fieldName, name));
    entry.subjects = {{node, field}};
    // Another file gives other rows.
    if (field != invalidField && syntax.type->role == Role::inlined && !write.nodeName.empty() &&
        (syntax.type->fields[field].name == "url" || syntax.type->fields[field].name == "load")) {
      entry.affectRowsIfInHierarchy(node);
    }
  }

  /// The unquoted value of a field that the node's type lacks, or an empty span.
  [[nodiscard]] Span findDialectString(std::uint32_t index, std::string_view fieldName) const {
    const NodeSyntax& node = body_.nodes[index];
    for (auto i = node.firstInitializer; i != invalidIndex; i = body_.initializers[i].next) {
      const FieldInitializer& initializer = body_.initializers[i];
      if (initializer.name.size != fieldName.size() || node.type == nullptr ||
          initializer.kind != FieldInitializer::Kind::text ||
          !equalIgnoringCase(source_[initializer.name], fieldName) ||
          node.type->find(fieldName) != invalidField) {
        continue;
      }
      const Span value = initializer.value;
      const bool isQuoted = value.size >= 2 && source_[value].starts_with('"');
      return isQuoted ? Span{value.offset + 1, value.size - 2} : value;
    }
    return {};
  }

  void defineName(std::uint32_t index) {
    NodeSyntax& node = body_.nodes[index];
    if (node.form == NodeSyntax::Form::use) return;
    if (std::ranges::any_of(source_[node.name], [](char c) { return c == '#' || c == '/'; })) {
      body_.hasNameLikeLabel = true;
    }
    const auto first = body_.names.add(index, [this](std::uint32_t i) { return body_.getName(i); });
    if (first == index) return;
    redefinitions_[first].push_back(index);
    if (node.form != NodeSyntax::Form::imported) node.target = first;
    if (!diagnostics_.isBelowSuggestionLimit()) return;
    diagnostics_.add(body_, node.offset, "duplicate-name",
                     fmt::format("the name '{}' is already defined on line {}", source_[node.name],
                                 source_.getLineNumber(body_.nodes[first].offset)),
                     "USE and ROUTE refer to the nearest preceding definition");
  }

  /// The nearest node with this name before `offset`, or else the first after it.
  [[nodiscard]] std::uint32_t findDefinition(Span name, std::uint32_t offset) const {
    const std::uint32_t first = body_.findName(source_[name]);
    if (redefinitions_.empty()) return first;
    const auto later = redefinitions_.find(first);
    if (later == redefinitions_.end()) return first;
    const auto after = std::ranges::partition_point(
        later->second, [&](std::uint32_t index) { return body_.nodes[index].offset < offset; });
    return after == later->second.begin() ? first : *std::prev(after);
  }

  /// Falls back to the `id` of a node that has a DEF, and to X3DOM's `NAMESPACE__NAME`.
  std::uint32_t resolveName(Span name, std::uint32_t offset) {
    const std::uint32_t node = findDefinition(name, offset);
    if (node != invalidIndex) return node;
    if (!std::exchange(hasIndexedAliases_, true)) indexAliases();
    const std::string_view text = source_[name];
    if (const auto alias = aliases_.find(text); alias != aliases_.end()) return alias->second;

    const std::size_t separator = text.find("__");
    const auto inlineNode = inlinesByNamespace_.find(text.substr(0, separator));
    if (separator == std::string_view::npos || inlineNode == inlinesByNamespace_.end()) return node;
    const auto prefixSize = static_cast<std::uint32_t>(separator + 2);
    body_.nodes.push_back({.offset = offset,
                           .typeName = {},
                           .name = name,
                           .container = {},
                           .target = static_cast<std::uint32_t>(body_.imports.size()),
                           .form = NodeSyntax::Form::imported});
    body_.imports.push_back({.offset = offset,
                             .inlineName = {name.offset, prefixSize - 2},
                             .exportedName = {name.offset + prefixSize, name.size - prefixSize},
                             .inlineNode = inlineNode->second,
                             .isImplicit = true});
    return aliases_[text] = static_cast<std::uint32_t>(body_.nodes.size() - 1);
  }

  void indexAliases() {
    for (std::uint32_t index = 1; index < body_.nodes.size(); ++index) {
      if (const Span id = findDialectString(index, "id"); !id.empty()) {
        aliases_.emplace(source_[id], index);
      }
      if (const Span name = findDialectString(index, "nameSpaceName"); !name.empty()) {
        inlinesByNamespace_.emplace(source_[name], index);
      }
    }
  }

  void linkUse(std::uint32_t index) {
    const std::uint32_t target = resolveName(body_.nodes[index].name, body_.nodes[index].offset);
    NodeSyntax& use = body_.nodes[index];
    use.target = target;
    // The offsets of glTF nodes follow the JSON, not the hierarchy.
    if (target == invalidIndex || body_.nodes[target].offset <= use.offset ||
        body_.document->encoding == Encoding::gltf) {
      return;
    }
    diagnostics_.add(body_, use.offset, "use-before-def",
                     fmt::format("'{}' is used before its DEF", source_[use.name]),
                     "some browsers reject this");
  }

  ScopeDefinition& body_;
  const Source& source_;
  ScopeDiagnostics& diagnostics_;
  std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> redefinitions_;
  bool hasIndexedAliases_ = false;
  std::unordered_map<std::string_view, std::uint32_t> aliases_;
  std::unordered_map<std::string_view, std::uint32_t> inlinesByNamespace_;
};

}  // namespace

void linkNames(ScopeDefinition& body, ScopeDiagnostics& diagnostics) {
  NameLinker(body, diagnostics).link();
}

NearestName findNearestDefName(const ScopeDefinition& body, std::string_view misspelled) {
  NearestName nearest(misspelled);
  for (const NodeSyntax& node : body.nodes) {
    if (node.form != NodeSyntax::Form::use) nearest.consider(body.document->source[node.name]);
  }
  return nearest;
}

}  // namespace orrery
