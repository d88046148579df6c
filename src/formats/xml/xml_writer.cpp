#include "formats/xml/xml_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/escape.hpp"
#include "base/strings.hpp"
#include "scene/parse_value.hpp"

namespace orrery {
namespace {

std::string formatScene(const SceneGraph& graph, const ScopeDefinition& scene);

class ScopeWriter {
 public:
  ScopeWriter(const SceneGraph& graph, const ScopeDefinition& body, std::string& xml,
              std::size_t depth)
      : graph_(graph), body_(body), source_(body.document->source), xml_(xml), depth_(depth) {
    for (const Declaration& declaration : body.declarations) {
      declarations_[declaration.node].push_back(&declaration);
    }
  }

  /// Statements keep their order, which determines what a duplicate name refers to.
  void writeContents() {
    for (const ScopeDefinition* prototype : body_.prototypes) {
      ScopeWriter(graph_, *prototype, xml_, depth_).writePrototype();
    }
    std::multimap<std::uint32_t, Item> items;
    for (std::uint32_t root = body_.firstRoot; root != invalidIndex;
         root = body_.nodes[root].nextSibling) {
      items.emplace(body_.nodes[root].offset, Item{{}, root});
    }
    for (const RouteSyntax& r : body_.routes) {
      items.emplace(r.offset, Item{"<ROUTE" + formatAttribute("fromNode", r.fromNode) +
                                   formatAttribute("fromField", r.fromField) +
                                   formatAttribute("toNode", r.toNode) +
                                   formatAttribute("toField", r.toField) + "/>"});
    }
    for (const NodeSyntax& alias : body_.nodes) {
      if (alias.form != NodeSyntax::Form::imported) continue;
      const Import& import = body_.imports[alias.target];
      if (import.isImplicit) continue;
      items.emplace(import.offset,
                    Item{"<IMPORT" + formatAttribute("inlineDEF", import.inlineName) +
                         formatAttribute("importedDEF", import.exportedName) +
                         formatAttribute("AS", alias.name) + "/>"});
    }
    for (const Export& e : body_.exports) {
      items.emplace(e.offset, Item{"<EXPORT" + formatAttribute("localDEF", e.localName) +
                                   formatAttribute("AS", e.exportedName) + "/>"});
    }
    for (auto& [offset, item] : items) write({std::move(item)});
  }

 private:
  /// A tag, or a node that is not yet expanded to tags.
  struct Item {
    std::string tag;
    std::uint32_t node = invalidIndex;
    bool needsContainerField = false;
  };

  void writePrototype() {
    const std::string name = formatAttribute("name", body_.name);
    if (body_.externalUrl) {
      const std::string url =
          formatValueAttribute("url", *body_.externalUrl, {Element::String, true});
      write(makeElement("ExternProtoDeclare", name + url, makeFieldItems(0)));
      return;
    }
    write({{"<ProtoDeclare" + name + ">"}});
    write(makeElement("ProtoInterface", {}, makeFieldItems(0)));
    write({{"<ProtoBody>"}});
    writeContents();
    write({{"</ProtoBody>"}, {"</ProtoDeclare>"}});
  }

  void write(std::vector<Item> items) {
    std::ranges::reverse(items);
    while (!items.empty()) {
      const Item item = std::move(items.back());
      items.pop_back();
      if (item.node != invalidIndex) {
        std::vector<Item> inner = makeNodeItems(item.node, item.needsContainerField);
        std::move(inner.rbegin(), inner.rend(), std::back_inserter(items));
        continue;
      }
      const bool isEndTag = item.tag.starts_with("</");
      depth_ -= isEndTag ? 1 : 0;
      xml_.append(2 * std::min<std::size_t>(depth_, 30), ' ').append(item.tag).push_back('\n');
      depth_ += isEndTag || item.tag.ends_with("/>") || item.tag.ends_with("]]>") ? 0 : 1;
    }
  }

  static std::vector<Item> makeElement(std::string_view name, const std::string& attributes,
                                       std::vector<Item> inner) {
    inner.insert(inner.begin(),
                 {fmt::format("<{}{}{}>", name, attributes, inner.empty() ? "/" : "")});
    if (inner.size() > 1) inner.push_back({fmt::format("</{}>", name)});
    return inner;
  }

  [[nodiscard]] std::string formatAttribute(std::string_view name, Span text) const {
    return formatAttribute(name, source_[text]);
  }

  static std::string formatAttribute(std::string_view name, std::string_view text) {
    return fmt::format(" {}=\"{}\"", name, escapeXml(text));
  }

  /// The field names and values that `graph_.overrides` has for a node.
  [[nodiscard]] std::vector<std::pair<std::string_view, std::string_view>> listOverrides(
      std::uint32_t index) const {
    std::vector<std::pair<std::string_view, std::string_view>> result;
    for (auto entry = graph_.overrides.lower_bound({index, 0});
         &body_ == graph_.scopes[0].body && entry != graph_.overrides.end() &&
         entry->first.node == index;
         ++entry) {
      result.emplace_back(graph_.getField(entry->first).name, entry->second);
    }
    return result;
  }

  [[noreturn]] void fail(const NodeSyntax& node, std::string_view reason) const {
    throw Error("cannot-convert",
                fmt::format("cannot write {} as X3D: {}", node.type->name, reason),
                source_.getLocation(node.offset));
  }

  /// An Inline with the scene in a `data:` URL, named so that the labels do not change.
  [[nodiscard]] std::vector<Item> makePageSceneItems(std::uint32_t index) const {
    const NodeSyntax& node = body_.nodes[index];
    std::string url;
    if (node.target == invalidIndex) {
      url = source_[body_.initializers[node.firstInitializer].value];
    } else {
      url = "data:model/x3d+xml,";
      for (const char c : formatScene(graph_, body_.document->scopeDefinitions[node.target])) {
        url += std::string_view("%#\"\\\n").contains(c) ? fmt::format("%{:02X}", c)
                                                        : std::string(1, c);
      }
      url = '"' + url + '"';
    }
    const ScopeId scope = graph_.nodes[index].inner;
    const std::string name =
        scope == invalidIndex ? "" : fmt::format("Scene#{}", graph_.scopes[scope].ownerOrdinal);
    return makeElement("Inline", formatAttribute("DEF", name) + formatAttribute("url", url), {});
  }

  /// Invalid text is copied unchanged.
  [[nodiscard]] std::string formatValueAttribute(std::string_view name, Span text,
                                                 FieldType type) const {
    std::optional<ValueProblem> problem;
    if (type.element == Element::Node) return {};
    const auto value = parseValue(source_[text], type, body_.document->encoding, problem);
    return problem || !value ? formatAttribute(name, text)
                             : fmt::format(" {}=\"{}\"", name, escapeXml(toString(*value, type)));
  }

  /// X3D renamed some of VRML97's fields, and HTML ignores case. X3D 3 synonyms stay.
  [[nodiscard]] std::string_view getFieldName(const NodeType& type, FieldIndex field,
                                              Span written) const {
    if (field == invalidField) return source_[written];
    const bool isSynonym = source_[written] == type.fields[field].synonym;
    return isSynonym && body_.document->version >= 3 ? source_[written] : type.fields[field].name;
  }

  /// The fields that have elements of their own: declared ones, and all of a PROTO instance's.
  [[nodiscard]] std::vector<Item> makeFieldItems(std::uint32_t index) {
    const NodeSyntax& node = body_.nodes[index];
    struct FieldElement {
      std::string attributes;
      std::vector<Item> nodes{};
    };
    std::vector<FieldElement> fields;
    std::map<std::string_view, std::size_t> indices;
    const auto getFieldElement = [&](std::string_view name) -> FieldElement& {
      const auto [entry, isNew] = indices.try_emplace(name, fields.size());
      return isNew ? fields.emplace_back(FieldElement{formatAttribute("name", name)})
                   : fields[entry->second];
    };
    const auto replaceValue = [](std::string& attributes, const std::string& value) {
      attributes.resize(std::min(attributes.size(), attributes.find(" value=\"")));
      attributes += value;
    };
    for (const Declaration* declared : declarations_[index]) {
      getFieldElement(source_[declared->name]).attributes += fmt::format(
          R"( type="{}" accessType="{}")", declared->type.name(), toString(declared->access));
    }
    for (std::uint32_t i = node.firstInitializer; i != invalidIndex;
         i = body_.initializers[i].next) {
      const FieldInitializer& initializer = body_.initializers[i];
      if (initializer.kind == FieldInitializer::Kind::link ||
          !hasElement(index, source_[initializer.name])) {
        continue;
      }
      std::string& attributes = getFieldElement(source_[initializer.name]).attributes;
      if (initializer.kind == FieldInitializer::Kind::nodes) continue;
      replaceValue(attributes, formatInitializer("value", node, initializer));
    }
    for (const auto& [name, text] : listOverrides(index)) {
      if (hasElement(index, name)) {
        replaceValue(getFieldElement(name).attributes, formatAttribute("value", text));
      }
    }
    for (std::uint32_t i = node.firstChild; i != invalidIndex; i = body_.nodes[i].nextSibling) {
      const Span container = body_.nodes[i].container;
      if (!container.empty() && hasElement(index, source_[container]))
        getFieldElement(source_[container]).nodes.push_back({{}, i});
    }
    std::vector<Item> items;
    for (FieldElement& field : fields) {
      for (Item& item : makeElement(isInstance(node) ? "fieldValue" : "field", field.attributes,
                                    std::move(field.nodes))) {
        items.push_back(std::move(item));
      }
    }
    return items;
  }

  [[nodiscard]] std::string formatInitializer(std::string_view name, const NodeSyntax& node,
                                              const FieldInitializer& initializer) const {
    if (initializer.field == invalidField) return formatAttribute(name, initializer.value);
    const FieldType type = node.type->fields[initializer.field].type;
    if (initializer.kind != FieldInitializer::Kind::binary) {
      return formatValueAttribute(name, initializer.value, type);
    }
    const auto value = body_.document->decoder->decode(initializer.value.offset, type);
    if (!value) fail(node, fmt::format("{} {}", name, value.error()));
    return formatAttribute(name, toString(*value, type));
  }

  static bool isInstance(const NodeSyntax& node) {
    if (node.form == NodeSyntax::Form::interface || node.type == nullptr) return false;
    // An unknown type has fields only if it is that of an unresolved EXTERNPROTO.
    return node.form == NodeSyntax::Form::instance || node.type->isPrototype ||
           (node.type->isUnknown && !node.type->fields.empty());
  }

  bool hasElement(std::uint32_t index, std::string_view field) {
    const auto& declared = declarations_[index];
    return isInstance(body_.nodes[index]) ||
           std::ranges::any_of(declared,
                               [&](const Declaration* d) { return source_[d->name] == field; });
  }

  std::vector<Item> makeNodeItems(std::uint32_t index, bool needsContainerField) {
    const NodeSyntax& node = body_.nodes[index];
    if (node.form == NodeSyntax::Form::pageScene) return makePageSceneItems(index);
    if (node.type != nullptr && node.type->component == "glTF") fail(node, "X3D has no such node");
    const bool isUse = node.form == NodeSyntax::Form::use;
    const NodeSyntax& definition =
        isUse && node.target != invalidIndex ? body_.nodes[node.target] : node;
    const std::string_view type = definition.type != nullptr ? definition.type->name : "Group";
    const std::string_view name = isInstance(definition) ? "ProtoInstance" : type;
    std::string attributes =
        isInstance(definition) ? formatAttribute("name", definition.typeName) : "";
    if (!node.name.empty()) attributes += formatAttribute(isUse ? "USE" : "DEF", node.name);
    const std::string_view defaultContainer =
        definition.type != nullptr ? definition.type->containerField : "children";
    std::string_view container = source_[node.container];
    if (body_.document->version < 3 && (container == "choice" || container == "level")) {
      container = "children";
    }
    if (needsContainerField && !container.empty() && container != defaultContainer) {
      attributes += fmt::format(" containerField=\"{}\"", escapeXml(container));
    }
    if (isUse) return makeElement(name, attributes, {});

    std::vector<Item> inner = makeFieldItems(index);
    std::vector<Item> links;
    std::string_view code;
    std::map<std::string_view, std::string> values;  // The last initializer applies.
    for (std::uint32_t i = node.firstInitializer; i != invalidIndex;
         i = body_.initializers[i].next) {
      const FieldInitializer& initializer = body_.initializers[i];
      const std::string_view field = getFieldName(*node.type, initializer.field, initializer.name);
      if (initializer.kind == FieldInitializer::Kind::link) {
        links.push_back({fmt::format("<connect nodeField=\"{}\"{}/>", escapeXml(field),
                                     formatAttribute("protoField", initializer.value))});
      } else if (initializer.kind != FieldInitializer::Kind::nodes &&
                 !hasElement(index, source_[initializer.name])) {
        values[field] = formatInitializer(field, node, initializer);
        if (field == "sourceCode") code = source_[initializer.value];
      }
    }
    for (const auto& [field, text] : listOverrides(index)) {
      if (!hasElement(index, field)) values[field] = formatAttribute(field, text);
    }
    // Browsers expect the code of a Script as character data.
    const bool writesCode = !code.empty() && !code.contains("]]>") &&
                            values["sourceCode"] == formatAttribute("sourceCode", code);
    if (writesCode) values.erase("sourceCode");
    for (const auto& [field, value] : values) attributes += value;
    if (!links.empty()) {
      for (Item& item : makeElement("IS", {}, std::move(links))) inner.push_back(std::move(item));
    }
    for (std::uint32_t i = node.firstChild; i != invalidIndex; i = body_.nodes[i].nextSibling) {
      const Span field = body_.nodes[i].container;
      if (field.empty() || !hasElement(index, source_[field])) inner.push_back({{}, i, true});
    }
    if (writesCode) inner.push_back({fmt::format("<![CDATA[{}]]>", code)});
    return makeElement(name, attributes, std::move(inner));
  }

  const SceneGraph& graph_;
  const ScopeDefinition& body_;
  const Source& source_;
  std::string& xml_;
  std::size_t depth_;
  std::unordered_map<std::uint32_t, std::vector<const Declaration*>> declarations_;
};

std::string formatScene(const SceneGraph& graph, const ScopeDefinition& scene) {
  const Document& document = *scene.document;
  const bool isVrml = document.version < 3;
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<X3D profile=\"{}\" version=\"{:.1f}\">\n",
      isVrml ? "Immersive" : "Full", isVrml ? 3.3 : document.version);
  std::string head;
  for (const auto& [category, factor] :
       {std::pair{"angle", document.radiansPerAngle}, {"length", document.metresPerLength}}) {
    if (factor == 1) continue;
    head += fmt::format("    <unit category=\"{0}\" name=\"{0}Unit\" conversionFactor=\"{1}\"/>\n",
                        category, factor);
  }
  for (const auto& [name, content] : document.metadata) {
    head += fmt::format("    <meta name=\"{}\" content=\"{}\"/>\n", escapeXml(name),
                        escapeXml(content));
  }
  if (!head.empty()) xml += "  <head>\n" + head + "  </head>\n";
  xml += "  <Scene>\n";
  ScopeWriter(graph, scene, xml, 2).writeContents();
  return xml + "  </Scene>\n</X3D>\n";
}

}  // namespace

bool needsXmlConversion(const SceneGraph& graph) {
  return graph.documents[0]->encoding != Encoding::xml || !graph.overrides.empty();
}

std::string writeXml(const SceneGraph& graph) {
  const Document& document = *graph.documents[0];
  if (!document.hasOwnScene) {
    throw Error("cannot-convert", "the scene of this page is in another file",
                graph.getLocation(NodeId(1)), "use that file as the input");
  }
  for (const auto& [target, text] : graph.overrides) {
    if (graph.nodes[target.node].scope == 0) continue;
    throw Error("cannot-convert",
                fmt::format("cannot write the override of {}.{}, which is inside a PROTO instance "
                            "or an Inline",
                            graph.getPath(target.node), graph.getField(target).name),
                graph.getLocation(target.node));
  }
  return formatScene(graph, document.scopeDefinitions.front());
}

}  // namespace orrery
