#include "tools/bake/baked_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>
#include <utility>

#include "base/escape.hpp"
#include "base/strings.hpp"
#include "scene/parse_value.hpp"
#include "scene/unnamed.hpp"
#include "tools/bake/x3d_values.hpp"

namespace orrery::bake {
namespace {

std::string formatRoute(std::string_view from, std::string_view output, std::string_view to,
                        std::string_view input) {
  return fmt::format(R"(<ROUTE fromNode="{}" fromField="{}" toNode="{}" toField="set_{}"/>)",
                     escapeXml(from), output, escapeXml(to), input);
}

std::string percentEncodePath(std::string_view path) {
  std::string url;
  for (const unsigned char c : path) {
    const bool isPlain =
        c < 0x80 && (std::isalnum(c) != 0 || c == '/' || c == '.' || c == '-' || c == '_');
    url += isPlain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return url;
}

/// Whether `url` has neither a scheme nor an absolute path, and is not just a fragment.
bool isRelativePathUrl(std::string_view url) {
  const std::size_t delimiter = url.find_first_of(":/#");
  return !url.empty() && delimiter != 0 &&
         (delimiter == std::string_view::npos || url[delimiter] != ':');
}

}  // namespace

BakedSource::BakedSource(const DependencyGraph& dependencies)
    : dependencies_(dependencies),
      graph_(dependencies.getSceneGraph()),
      document_(*graph_.documents[0]),
      editor_(document_.source.getText()),
      newline_(document_.source.getText().contains("\r\n") ? "\r\n" : "\n") {
  removeModifiers();
}

std::string BakedSource::getBakeFailureReason(RowId row, std::span<const BakedField> fields) const {
  const NodeId node = graph_.rows[row].node;
  const NodeType& type = graph_.getType(node);
  if (graph_.scopes[graph_.nodes[node].scope].isCreated) return "a Script creates it";
  if (&graph_.getDocument(node) != &document_) {
    return fmt::format("it is defined in another file, {}",
                       graph_.getDocument(node).source.getName());
  }
  if (type.role != Role::transform) {
    return fmt::format("the fields of a {} cannot represent an arbitrary pose", type.name);
  }
  for (const BakedField& field : fields) {
    const FieldRef fieldRef{node, type.find(field.name)};
    const auto isLink = [&](std::uint32_t index) {
      return graph_.routes[index].isLink && graph_.routes[index].to == fieldRef;
    };
    if (graph_.findValueLink(fieldRef) ||
        std::ranges::any_of(dependencies_.getRoutesTo(node), isLink)) {
      return fmt::format("its {} is connected to the PROTO interface by IS", field.name);
    }
    for (const DirectWrite& write : dependencies_.getDirectWritesTo(node)) {
      if (write.target != fieldRef || write.writer == invalidNode) continue;
      return fmt::format("{} can set its {} without a ROUTE", graph_.describeNode(write.writer),
                         field.name);
    }
  }
  return {};
}

void BakedSource::replaceFields(RowId row, std::span<const BakedField> fields) {
  const NodeId node = graph_.rows[row].node;
  const NodeSyntax& syntax = graph_.getSyntax(node);
  std::string& name = addedNames_.try_emplace(&syntax, document_.source[syntax.name]).first->second;
  for (const BakedField& field : fields) {
    if (name.empty() && !field.segments.empty()) {
      name = makeUniqueName(node, std::string(unnamedPrefix));
      editor_.addAttribute(syntax.offset, "DEF", name);
    }
    setField(node, field);
    for (const BakedField::Segment& segment : field.segments)
      addInterpolator(node, name, field.name, segment);
    for (const std::uint32_t index : dependencies_.getRoutesTo(node)) {
      const Route& route = graph_.routes[index];
      const std::string_view input = graph_.getField(route.to).name;
      // The keys of a translation are valid only for the initial center.
      const bool isReplaced =
          input == field.name || (input == "center" && field.name == "translation");
      if (isReplaced && !route.isLink && graph_.scopes[route.scope].body->document == &document_) {
        removedElements_.insert(route.offset);
      }
    }
  }
}

void BakedSource::setField(NodeId node, const BakedField& field) {
  const double unit = field.name == "translation" ? document_.metresPerLength
                      : field.name == "scale"     ? 1
                                                  : document_.radiansPerAngle;
  const std::string text = formatX3dValue(field.initialValue, unit);
  const FieldRef fieldRef{node, graph_.getType(node).find(field.name)};
  const Field& definition = graph_.getField(fieldRef);
  if (const std::optional<ValueSyntax> syntax = graph_.findValueSyntax(fieldRef)) {
    editor_.replaceAttribute(syntax->initializer->name.offset, text);
  } else if (text != toString(definition.defaultValue, definition.type)) {
    editor_.addAttribute(graph_.getSyntax(node).offset, field.name, text);
  }
}

void BakedSource::addInterpolator(NodeId node, const std::string& nodeName,
                                  std::string_view fieldName, const BakedField::Segment& segment) {
  const auto& [clock, keys] = segment;
  const std::string timer = getTimerName(node, clock);
  const std::string name = makeUniqueName(node, fmt::format("{}_{}", nodeName, fieldName));
  const bool isRotation = keys.format.isRotation;
  addLine(node, fmt::format("<{}Interpolator DEF=\"{}\"", isRotation ? "Orientation" : "Position",
                            escapeXml(name)));
  addLine(node, fmt::format("    key=\"{}\"", formatX3dKeys(keys, clock.origin, clock.cycle)));
  // UNIT does not apply to a PositionInterpolator.
  addLine(node, fmt::format("    keyValue=\"{}\"/>",
                            formatX3dKeyValues(keys, isRotation ? document_.radiansPerAngle : 1)));
  addLine(node, formatRoute(timer, "fraction_changed", name, "fraction"));
  addLine(node, formatRoute(name, "value_changed", nodeName, fieldName));
}

std::string BakedSource::getTimerName(NodeId node, const BakeClock& clock) {
  if (clock.timer != invalidNode)
    return std::string(document_.source[graph_.getSyntax(clock.timer).name]);
  const auto [entry, isNew] =
      additions_[&graph_.getScopeDefinition(node)].timerNames.try_emplace(clock);
  if (isNew) {
    entry->second = makeUniqueName(node, "BakedClock");
    std::string attributes = clock.loop ? R"( loop="true")" : "";
    if (clock.startTime != 0) attributes += fmt::format(R"( startTime="{}")", clock.startTime);
    // The default stopTime, 0, would stop a timer with an earlier startTime.
    if (clock.startTime < 0) attributes += fmt::format(R"( stopTime="{}")", clock.startTime);
    addLine(node, fmt::format(R"(<TimeSensor DEF="{}" cycleInterval="{}"{}/>)", entry->second,
                              clock.cycle, attributes));
  }
  return entry->second;
}

std::string BakedSource::makeUniqueName(NodeId node, const std::string& baseName) {
  const ScopeDefinition& body = graph_.getScopeDefinition(node);
  std::size_t& count = additions_[&body].nameUseCounts[baseName];
  std::string name;
  do {
    name = ++count == 1 ? baseName : fmt::format("{}{}", baseName, count);
  } while (body.findName(name) != invalidIndex);
  return name;
}

void BakedSource::addLine(NodeId node, std::string line) {
  additions_[&graph_.getScopeDefinition(node)].lines.push_back(std::move(line));
}

void BakedSource::removeModifiers() {
  const auto isModifier = [&](NodeId node) {
    const NodeId builtIn = graph_.resolveBuiltInNode(node);
    return builtIn != invalidNode && graph_.getType(builtIn).isModifier();
  };
  for (NodeId node = 0; node < graph_.nodes.size(); ++node) {
    const ScopeId scopeId = graph_.nodes[node].scope;
    const Scope& scope = graph_.scopes[scopeId];
    if (scope.body->document == &document_ && node != scope.firstNode &&
        graph_.getSyntax(node).form != NodeSyntax::Form::imported &&
        isModifier(graph_.resolveSyntaxNode(scopeId, node - scope.firstNode))) {
      removedElements_.insert(graph_.getSyntax(node).offset);
    }
  }
  for (const Route& route : graph_.routes) {
    if (!route.isLink && graph_.scopes[route.scope].body->document == &document_ &&
        (isModifier(route.from.node) || isModifier(route.to.node))) {
      removedElements_.insert(route.offset);
    }
  }
}

void BakedSource::setMetadata(std::span<const MetadataEntry> entries) {
  // The head precedes the first node. pugixml keeps the elements before the point of truncation.
  const ScopeDefinition& body = document_.scopeDefinitions.front();
  const std::string_view text = document_.source.getText();
  pugi::xml_document prefix;
  prefix.load_buffer(text.data(), body.nodes[body.firstRoot].offset, pugi::parse_minimal,
                     pugi::encoding_utf8);
  const auto getOffset = [](pugi::xml_node element) {
    return static_cast<std::uint32_t>(element.offset_debug() - 1);
  };
  const pugi::xml_node scene = prefix.find_node(
      [](pugi::xml_node element) { return equalIgnoringCase(element.name(), "Scene"); });
  if (!scene) return;

  const pugi::xml_node head = scene.parent().child("head");
  std::string elements;
  for (const auto& [name, content] : entries) {
    elements += fmt::format(R"(<meta name="{}" content="{}"/>)", name, content);
    if (const pugi::xml_node old = head.find_child_by_attribute("meta", "name", name.c_str())) {
      removedElements_.insert(getOffset(old));
    }
  }
  if (head.first_child()) {
    editor_.replace(editor_.findEnclosingEndTag(getOffset(head) + 1), 0, std::move(elements));
    return;
  }
  if (head) removedElements_.insert(getOffset(head));
  editor_.replace(getOffset(scene), 0, fmt::format("<head>{}</head>{}", elements, newline_));
}

void BakedSource::relocateUrls(const std::filesystem::path& directory) {
  const auto resolve = [](const std::filesystem::path& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path / ".")) / "";
  };
  const Source& source = document_.source;
  const std::filesystem::path relative =
      resolve(std::filesystem::path(source.getName()).parent_path())
          .lexically_relative(resolve(directory));
  if (relative == "." || relative.empty()) return;
  const std::string prefix = percentEncodePath((relative / "").generic_string());

  std::map<std::size_t, Span> valuesByAttributeOffset;
  const auto addValue = [&](Span value) {
    valuesByAttributeOffset.emplace(source.getText().rfind('=', source.getOrigin(value.offset) - 1),
                                    value);
  };
  for (const ScopeDefinition& body : document_.scopeDefinitions) {
    if (body.externalUrl && !body.externalUrl->empty()) addValue(*body.externalUrl);
  }
  for (NodeId node = 0; node < graph_.nodes.size(); ++node) {
    if (!graph_.isReal(node) || graph_.getType(node).isPrototype) continue;
    const std::vector<Field>& fields = graph_.getType(node).fields;
    for (FieldIndex field = 0; field < graph_.getType(node).fieldCount(); ++field) {
      if (fields[field].name != "url" && !fields[field].name.ends_with("Url")) continue;
      const std::optional<ValueSyntax> syntax = graph_.findValueSyntax({node, field});
      if (syntax && &graph_.getDocument(syntax->node) == &document_)
        addValue(syntax->initializer->value);
    }
  }
  for (const auto& [attributeOffset, text] : valuesByAttributeOffset) {
    std::optional<ValueProblem> problem;
    const FieldType type{Element::String, true};
    const std::optional<Value> value = parseValue(source[text], type, Encoding::xml, problem);
    if (!value) continue;
    std::vector<std::string> urls(value->strings().begin(), value->strings().end());
    for (std::string& url : urls) {
      const std::string_view trimmed = trimWhitespace(url);
      if (isRelativePathUrl(trimmed)) url = prefix + std::string(trimmed);
    }
    if (std::ranges::equal(urls, value->strings())) continue;
    editor_.replaceAttribute(attributeOffset, escapeXml(toString(Value(std::move(urls)), type)));
  }
}

std::string BakedSource::buildText() const {
  SourceEditor editor = editor_;
  for (const std::uint32_t offset : removedElements_) editor.removeElement(offset);
  const std::string_view text = document_.source.getText();
  for (const auto& [body, additions] : additions_) {
    const std::size_t firstRoot = body->nodes[body->firstRoot].offset;
    const std::size_t lineStart = text.find_last_not_of(" \t", firstRoot - 1) + 1;
    const std::string_view indent = text.substr(lineStart, firstRoot - lineStart);
    std::string lines;
    for (const std::string& line : additions.lines)
      lines.append(newline_).append(indent).append(line);
    const std::size_t end =
        text.find_last_not_of(" \t\r\n", editor.findEnclosingEndTag(firstRoot) - 1) + 1;
    editor.replace(end, 0, std::move(lines));
  }
  // The source text has been transcoded to UTF-8.
  const std::size_t encoding = text.substr(0, text.find('>')).find("encoding");
  if (text.starts_with("<?xml") && encoding != std::string_view::npos)
    editor.replaceAttribute(encoding, "UTF-8");
  return editor.applyEdits();
}

}  // namespace orrery::bake
