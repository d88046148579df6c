#include "formats/xml/xml_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/strings.hpp"

namespace orrery {

void XmlReader::onStartElement(Span name, std::span<const XmlAttribute> attributes) {
  name_ = name;
  attributes_ = attributes;
  if (levels_.size() == 1) isPage_ = document_.encoding == Encoding::html || isElement("html");
  if (isPage_) collectEventHandlers();
  levels_.push_back(openChild(levels_.back()));
}

void XmlReader::onEndElement(std::uint32_t offset) {
  const auto [context, span] = levels_.back();
  levels_.pop_back();
  switch (context) {
    case Context::node: return builder_.endNode();
    case Context::canvas: return closeCanvas(span);
    case Context::pageScript: return pageScripts_.addCode(span);
    case Context::pageStyle: return pageScripts_.addStyleSheet(span);
    case Context::scene:
      isInScene_ = false;
      if (sceneCount_ > 1) builder_.endPageScene();
      return;
    case Context::prototype:
    case Context::externalPrototype:
      if (isInterfaceOpen_.back()) builder_.endNode();
      isInterfaceOpen_.pop_back();
      return builder_.endPrototype(offset);
    default: return;
  }
}

void XmlReader::onText(Span text) {
  Level& level = levels_.back();
  const bool isScriptNode = level.context == Context::node &&
                            equalIgnoringCase(source_[builder_.getOpenNode().typeName], "Script");
  if (!isScriptNode && level.context != Context::pageScript && level.context != Context::pageStyle)
    return;
  // Comments and CDATA delimiters split the code into several text nodes.
  if (!level.span.empty()) {
    const std::string joined = std::string(source_[level.span]).append(source_[text]);
    text = source_.addDecoded(joined, source_.getOrigin(level.span.offset));
  }
  level.span = text;
  if (!isScriptNode) return;
  builder_.addInitializer(source_.addDecoded("sourceCode", source_.getOrigin(text.offset)), text,
                          FieldInitializer::Kind::text);
}

void XmlReader::onEntityReference(Span name) {
  constexpr std::size_t maxErrorCount = 100;
  if ((isPage_ && !isInScene_) || document_.errors.size() >= maxErrorCount) return;
  // The entities of XHTML's own DTD are characters.
  const std::string_view prolog = source_.getText().substr(0, canvasOffset_);
  if (isPage_ && !prolog.contains("<!ENTITY")) return;
  document_.errors.push_back(
      {Severity::error, "unexpanded-entity", source_.getLocation(name.offset - 1),
       fmt::format("the entity '{}' may contain nodes, and DTD entities are not expanded",
                   truncateText(source_[name])),
       "expand the entities first, for example with xmllint --noent"});
}

void XmlReader::finish() {
  if (sceneCount_ == 0) builder_.fail(canvasOffset_, "the file has no <Scene> element");
  if (sceneCount_ > 1 && (document_.radiansPerAngle != 1 || document_.metresPerLength != 1)) {
    document_.errors.push_back({Severity::error, "unsupported", source_.getLocation(canvasOffset_),
                                "<unit> is not supported in a page with several scenes"});
  }
  pageScripts_.analyze();
}

bool XmlReader::isElement(std::string_view name) const {
  return name_.size == name.size() && equalIgnoringCase(source_[name_], name);
}

bool XmlReader::hasName(const XmlAttribute& attribute, std::string_view name) const {
  return attribute.name.size == name.size() && equalIgnoringCase(source_[attribute.name], name);
}

Span XmlReader::trimSpan(Span span) const {
  const std::string_view text = source_[span];
  const std::string_view trimmed = trimWhitespace(text);
  return {span.offset + static_cast<std::uint32_t>(trimmed.data() - text.data()),
          static_cast<std::uint32_t>(trimmed.size())};
}

const XmlAttribute* XmlReader::findAttribute(std::string_view name) const {
  const auto found = std::ranges::find_if(
      attributes_, [&](const XmlAttribute& attribute) { return hasName(attribute, name); });
  return found == attributes_.end() ? nullptr : &*found;
}

Span XmlReader::getAttribute(std::string_view name) const {
  const XmlAttribute* attribute = findAttribute(name);
  return attribute != nullptr ? trimSpan(attribute->value) : Span{getElementOffset(), 0};
}

XmlReader::Level XmlReader::openChild(const Level& parent) {
  switch (parent.context) {
    case Context::outside:
    case Context::canvas: return openOutsideScene();
    case Context::pageScript:
    case Context::pageStyle:
    case Context::ignored: return {Context::ignored};
    case Context::statement:
      // The linker reports it, if its target matters.
      if (document_.encoding == Encoding::html && isElement("ROUTE"))
        return openStatementOrNode(parent);
      return reportMisplaced(document_.encoding == Encoding::html
                                 ? "in HTML, the preceding statement needs an end tag"
                                 : "the preceding statement should end in />");
    case Context::links:
      if (!isElement("connect")) return reportMisplaced("<IS> contains only <connect>");
      builder_.addInitializer(getAttribute("nodeField"), getAttribute("protoField"),
                              FieldInitializer::Kind::link);
      return {Context::statement};
    case Context::prototype:
      if (isElement("ProtoInterface") && isInterfaceOpen_.back()) return {Context::interface};
      if (!isElement("ProtoBody")) {
        return reportMisplaced("a PROTO contains <ProtoInterface>, then <ProtoBody>");
      }
      if (isInterfaceOpen_.back()) builder_.endNode();
      isInterfaceOpen_.back() = false;
      return {Context::prototypeBody};
    case Context::interface:
    case Context::externalPrototype:
      return isElement("field") ? openField()
                                : reportMisplaced("an interface contains only <field>");
    default: return openStatementOrNode(parent);
  }
}

XmlReader::Level XmlReader::openOutsideScene() {
  if (isElement("X3D")) {
    builder_.setVersion(source_[getAttribute("version")]);
    document_.profile = source_[getAttribute("profile")];
  }
  if (!isInCanvas_ && (isElement("X3D") || isElement("x3d-canvas") || isElement("X3DCanvas"))) {
    isInCanvas_ = true;
    hasCanvasScene_ = false;
    canvasOffset_ = getElementOffset();
    return {Context::canvas, getAttribute(findAttribute("src") != nullptr ? "src" : "url")};
  }
  if (isElement("Scene")) return openScene();
  if (isElement("script") && isPage_) return openPageScript();
  if (isElement("style") && isPage_) return {Context::pageStyle};
  if (isElement("link") && isPage_ &&
      equalIgnoringCase(source_[getAttribute("rel")], "stylesheet")) {
    pageScripts_.addStyleSheetFile(source_[getAttribute("href")]);
  }
  if (isElement("meta") && findAttribute("name") != nullptr) {
    builder_.addMetadata(source_[getAttribute("name")], source_[getAttribute("content")]);
  } else if (isElement("component") && isInCanvas_) {
    builder_.addComponent(source_[getAttribute("name")], source_[getAttribute("level")]);
  } else if (isElement("unit")) {
    builder_.setUnit(getAttribute("category"), getAttribute("conversionFactor"),
                     getElementOffset());
  } else if (isElement("Transform") || isElement("ROUTE") || isElement("TimeSensor") ||
             isElement("Group") || isElement("Inline")) {
    return reportMisplaced("nodes and ROUTEs belong inside <Scene>");
  }
  return {Context::outside};
}

XmlReader::Level XmlReader::openScene() {
  if (isPage_ && isInCanvas_ ? hasCanvasScene_ : sceneCount_ != 0) {
    builder_.fail(getElementOffset(), "a second <Scene> needs its own <X3D> element in a web page");
  }
  hasCanvasScene_ = true;
  isInScene_ = true;
  if (++sceneCount_ > 1) builder_.beginPageScene(getElementOffset());
  return {Context::scene};
}

void XmlReader::closeCanvas(Span url) {
  isInCanvas_ = false;
  if (hasCanvasScene_ || url.empty()) return;
  if (++sceneCount_ == 1) document_.hasOwnScene = false;
  builder_.beginNode({.offset = canvasOffset_,
                      .typeName = {},
                      .name = {},
                      .container = {},
                      .form = NodeSyntax::Form::pageScene});
  builder_.addInitializer(source_.addDecoded("url", canvasOffset_), url,
                          FieldInitializer::Kind::text);
  builder_.endNode();
}

XmlReader::Level XmlReader::openPageScript() {
  const std::string type = toLowerCase(source_[getAttribute("type")]);
  if (!type.empty() && type != "module" && !type.contains("script")) return {Context::ignored};
  if (findAttribute("src") == nullptr) return {Context::pageScript};
  pageScripts_.addFile(getAttribute("src"));
  return {Context::ignored};
}

void XmlReader::collectEventHandlers() {
  for (const XmlAttribute& attribute : attributes_) {
    const std::string_view name = source_[attribute.name];
    if (!startsWithIgnoringCase(name, "on")) continue;
    pageScripts_.addEventHandler(source_[name_], name.substr(2), attribute.value);
  }
}

XmlReader::Level XmlReader::reportMisplaced(std::string help) {
  const bool isHarmless = startsWithIgnoringCase(source_[name_], "metadata");
  (isHarmless ? document_.warnings : document_.errors)
      .push_back({Severity::error, "misplaced", source_.getLocation(getElementOffset()),
                  fmt::format("<{}> is not allowed here", source_[name_]), std::move(help)});
  return {Context::ignored};
}

XmlReader::Level XmlReader::openStatementOrNode(const Level& parent) {
  if (isElement("ROUTE")) {
    builder_.addRoute({getElementOffset(), getAttribute("fromNode"), getAttribute("fromField"),
                       getAttribute("toNode"), getAttribute("toField"),
                       parent.context == Context::statement});
    return {Context::statement};
  }
  if (isElement("IMPORT")) {
    const Span exported =
        getAttribute(findAttribute("importedDEF") != nullptr ? "importedDEF" : "exportedDEF");
    builder_.addImport({getElementOffset(), getAttribute("inlineDEF"), exported},
                       getAttribute("AS"));
    return {Context::statement};
  }
  if (isElement("EXPORT")) {
    const Span local = getAttribute("localDEF");
    const Span alias = getAttribute("AS");
    builder_.addExport({getElementOffset(), local, alias.empty() ? local : alias});
    return {Context::statement};
  }
  if (isElement("ProtoDeclare") || isElement("ExternProtoDeclare")) return openPrototype();
  if (parent.context == Context::node) {
    if (isElement("IS")) return {Context::links};
    if (isElement("field")) return openField();
    if (isElement("fieldValue")) return openFieldValue();
  }
  if (isPage_ && source_[name_] == "script" && findAttribute("DEF") == nullptr &&
      findAttribute("USE") == nullptr && !source_[getAttribute("type")].contains("x3d")) {
    return openPageScript();
  }
  return openNode(parent.context == Context::field ? parent.span : Span{});
}

XmlReader::Level XmlReader::openPrototype() {
  builder_.beginPrototype(getElementOffset(), getAttribute("name"));
  isInterfaceOpen_.push_back(true);
  if (isElement("ProtoDeclare")) return {Context::prototype};
  builder_.setExternalUrl(getAttribute("url"));
  return {Context::externalPrototype};
}

XmlReader::Level XmlReader::openField() {
  builder_.declareField(getAttribute("name"), getAttribute("type"), getAttribute("accessType"));
  return openFieldValue();
}

XmlReader::Level XmlReader::openFieldValue() {
  const XmlAttribute* value = findAttribute("value");
  const Span name = getAttribute("name");
  if (value != nullptr) {
    builder_.addInitializer(name, value->value, FieldInitializer::Kind::text);
  } else if (isElement("fieldValue")) {
    builder_.addInitializer(name, {name.offset, 0}, FieldInitializer::Kind::nodes);
  }
  return {Context::field, name};
}

XmlReader::Level XmlReader::openNode(Span container) {
  const bool isInstance = isElement("ProtoInstance");
  const bool hasMediaType = isPage_ && isElement("Script");
  builder_.beginNode({.offset = getElementOffset(),
                      .typeName = isInstance ? getAttribute("name") : name_,
                      .name = {},
                      .container = container,
                      .form = isInstance ? NodeSyntax::Form::instance : NodeSyntax::Form::plain});
  NodeSyntax& node = builder_.getOpenNode();
  for (const XmlAttribute& attribute : attributes_) {
    if (hasName(attribute, "DEF")) {
      if (node.form != NodeSyntax::Form::use) node.name = trimSpan(attribute.value);
    } else if (hasName(attribute, "USE")) {
      if (trimSpan(attribute.value).empty()) continue;
      node.name = trimSpan(attribute.value);
      node.form = NodeSyntax::Form::use;
    } else if (hasName(attribute, "containerField")) {
      if (container.empty()) node.container = trimSpan(attribute.value);
    } else if (!(isInstance && hasName(attribute, "name")) &&
               !(hasMediaType && hasName(attribute, "type"))) {
      builder_.addInitializer(attribute.name, attribute.value, FieldInitializer::Kind::text);
    }
  }
  return {Context::node};
}

void readXml(Document& document, const ReadContext& context) {
  XmlReader reader(document, context);
  scanXml(document.source, {0, static_cast<std::uint32_t>(document.source.getText().size())},
          reader);
  reader.finish();
}

}  // namespace orrery
