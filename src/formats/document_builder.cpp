#include "formats/document_builder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "base/strings.hpp"

namespace orrery {

DocumentBuilder::DocumentBuilder(Document& document) : document_(&document) {
  beginScope(0, {});
  scope_->end = invalidIndex;
  // Untouched capacity uses no physical memory, and avoids reallocation.
  const std::size_t estimatedNodeCount =
      std::min<std::size_t>(document.source.getText().size() / 100, 1 << 22);
  scope_->nodes.reserve(estimatedNodeCount);
  scope_->initializers.reserve(3 * estimatedNodeCount);
  scope_->routes.reserve(estimatedNodeCount / 2);
}

void DocumentBuilder::beginScope(std::uint32_t offset, Span name) {
  ScopeDefinition& scope = document_->scopeDefinitions.emplace_back();
  scope.document = document_;
  scope.outer = scope_;
  scope.offset = offset;
  scope.name = name;
  scope.nodes.push_back({.offset = offset,
                         .typeName = name,
                         .name = {},
                         .container = {},
                         .form = NodeSyntax::Form::interface});
  scope_ = &scope;
  open_.push_back({invalidIndex});
}

void DocumentBuilder::beginNode(const NodeSyntax& node) {
  const auto index = static_cast<std::uint32_t>(scope_->nodes.size());
  OpenNode& parent = open_.back();
  if (parent.lastChild != invalidIndex) {
    scope_->nodes[parent.lastChild].nextSibling = index;
  } else {
    (parent.node == invalidIndex ? scope_->firstRoot : scope_->nodes[parent.node].firstChild) =
        index;
  }
  parent.lastChild = index;
  scope_->nodes.push_back(node);
  open_.push_back({index});
}

void DocumentBuilder::addInitializer(Span name, Span value, FieldInitializer::Kind kind) {
  const auto index = static_cast<std::uint32_t>(scope_->initializers.size());
  std::uint32_t& last = open_.back().lastInitializer;
  if (last == invalidIndex) {
    getOpenNode().firstInitializer = index;
  } else {
    scope_->initializers[last].next = static_cast<std::int32_t>(index);
  }
  last = index;
  scope_->initializers.push_back(FieldInitializer{.name = name, .value = value, .kind = kind});
}

void DocumentBuilder::declareField(Span name, Span type, Span access) {
  const Source& source = document_->source;
  const std::optional<FieldType> fieldType = FieldType::named(trimWhitespace(source[type]));
  if (!fieldType) {
    NearestName nearest(source[type]);
    for (int element = 0; element <= static_cast<int>(Element::Node); ++element) {
      for (const bool multiple : {false, true}) {
        nearest.consider(FieldType{static_cast<Element>(element), multiple}.name());
      }
    }
    fail(name.offset,
         fmt::format("field '{}' has the unknown type '{}'", source[name],
                     truncateText(source[type])),
         nearest.formatHelp());
  }
  const std::optional<Access> fieldAccess =
      access.empty() ? Access::inputOutput : parseAccess(trimWhitespace(source[access]));
  if (!fieldAccess) {
    fail(name.offset,
         fmt::format("field '{}' has the unknown access type '{}'", source[name],
                     truncateText(source[access])),
         "use initializeOnly, inputOnly, outputOnly or inputOutput");
  }
  scope_->declarations.push_back({open_.back().node, name, *fieldType, *fieldAccess});
}

void DocumentBuilder::beginPrototype(std::uint32_t offset, Span name) {
  if (++prototypeDepth_ > limits::maxScopeDepth) {
    throw Error("limit", fmt::format("PROTOs are nested more than {} deep", limits::maxScopeDepth),
                document_->source.getLocation(offset));
  }
  beginScope(offset, name);
  scope_->outer->prototypes.push_back(scope_);
  open_.push_back({0});
}

void DocumentBuilder::endPrototype(std::uint32_t offset) {
  --prototypeDepth_;
  open_.pop_back();
  scope_->end = offset;
  scope_ = scope_->outer;
}

void DocumentBuilder::beginPageScene(std::uint32_t offset) {
  beginNode({.offset = offset,
             .typeName = {},
             .name = {},
             .container = {},
             .target = static_cast<std::uint32_t>(document_->scopeDefinitions.size()),
             .form = NodeSyntax::Form::pageScene});
  endNode();
  scope_ = nullptr;
  beginScope(offset, {});
  scope_->end = invalidIndex;
}

void DocumentBuilder::endPageScene() {
  open_.pop_back();
  scope_ = &document_->scopeDefinitions.front();
}

void DocumentBuilder::addImport(const Import& import, Span alias) {
  scope_->nodes.push_back({.offset = import.offset,
                           .typeName = {},
                           .name = alias.empty() ? import.exportedName : alias,
                           .container = {},
                           .target = static_cast<std::uint32_t>(scope_->imports.size()),
                           .form = NodeSyntax::Form::imported});
  scope_->imports.push_back(import);
}

void DocumentBuilder::setUnit(Span category, Span factor, std::uint32_t offset) {
  const Source& source = document_->source;
  const std::string kind = toLowerCase(trimWhitespace(source[category]));
  if (kind == "mass" || kind == "force") return;
  const std::optional<double> number = parseNumber(trimWhitespace(source[factor]));
  if (kind != "angle" && kind != "length") {
    document_->errors.push_back({Severity::error, "bad-unit", source.getLocation(offset),
                                 fmt::format("'{}' is not a unit category", truncateText(kind)),
                                 "use angle, length, mass or force"});
  } else if (!number || *number <= 0) {
    document_->errors.push_back({Severity::error, "bad-unit", source.getLocation(offset),
                                 fmt::format("the conversion factor '{}' is not a positive number",
                                             truncateText(source[factor]))});
  } else {
    (kind == "angle" ? document_->radiansPerAngle : document_->metresPerLength) = *number;
  }
}

void DocumentBuilder::setVersion(std::string_view version) {
  document_->version = parseNumber(trimWhitespace(version)).value_or(document_->version);
}

void DocumentBuilder::addComponent(std::string_view name, std::string_view level) {
  const double number = std::clamp(parseNumber(trimWhitespace(level)).value_or(1), 0.0, 100.0);
  document_->components.push_back({std::string(name), static_cast<int>(number)});
}

void DocumentBuilder::addMetadata(std::string_view name, std::string_view content) {
  document_->metadata.push_back({std::string(name), std::string(content)});
  if (name != toleranceMetadataName) return;
  document_->statedTolerance = std::max(parseNumber(trimWhitespace(content)).value_or(0), 0.0);
}

void DocumentBuilder::fail(std::uint32_t offset, std::string message, std::string help) const {
  throw Error("syntax", std::move(message), document_->source.getLocation(offset), std::move(help));
}

}  // namespace orrery
