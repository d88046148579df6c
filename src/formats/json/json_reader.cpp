// The X3D JSON encoding (ISO/IEC 19776-5), which mirrors the XML encoding: "@name" is an attribute,
// "-name" a field that contains nodes, and any other key a child element. Members may be in any
// order, so the elements are collected before they are reported. Arrays of numbers stay text.
#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "formats/readers.hpp"
#include "formats/xml/xml_reader.hpp"

namespace orrery {
namespace {

namespace ondemand = simdjson::ondemand;

/// simdjson does not locate most syntax errors.
[[noreturn]] void throwJsonSyntaxError(const Source& source, std::string_view fallbackReason) {
  std::size_t offset = 0;
  std::string reason(fallbackReason);
  try {
    const auto discardAll = [](int, nlohmann::json::parse_event_t, nlohmann::json&) {
      return false;
    };
    std::ignore = nlohmann::json::parse(source.getText(), discardAll);
  } catch (const nlohmann::json::parse_error& error) {
    offset = std::min(error.byte - 1, source.getText().size());
    const std::string_view message = error.what();
    const std::string_view detail =
        message.substr(std::min(message.find(" - "), message.size() - 3) + 3);
    reason = detail.substr(0, detail.find("; last read"));
  } catch (const nlohmann::json::exception&) {  // NOLINT(bugprone-empty-catch): a number overflows.
  }
  throw Error("syntax", "invalid JSON: " + reason,
              source.getLocation(static_cast<std::uint32_t>(offset)),
              offset == source.getText().size() ? "is the file truncated?" : "");
}

class JsonReader {
 public:
  JsonReader(Document& document, const ReadContext& context)
      : source_(document.source),
        reader_(document, context),
        containerFieldName_(source_.addDecoded("containerField", 0)) {}

  void read() {
    const std::string_view text = source_.getText();
    ondemand::parser parser;
    try {
      // A node adds an array, a wrapper object and its own object.
      if (const auto error = parser.allocate(text.size(), 3 * limits::maxJsonDepth + 10)) {
        throw simdjson::simdjson_error(error);
      }
      ondemand::document json = parser.iterate(text, text.size() + simdjson::SIMDJSON_PADDING);
      elements_.push_back({});
      readMembers(json.get_object(), 0, 0);
      if (json.current_location().error() == simdjson::SUCCESS) {
        throw simdjson::simdjson_error(simdjson::TRAILING_CONTENT);
      }
    } catch (const simdjson::simdjson_error& error) {
      throwJsonSyntaxError(source_, error.what());
    } catch (const nlohmann::json::exception&) {
      throwJsonSyntaxError(source_, "invalid array of strings");
    }
    reportChildren(0);
    reader_.finish();
  }

 private:
  struct JsonElement {
    Span name{};
    Span text{};
    std::uint32_t firstAttribute = 0;
    std::uint32_t attributeCount = 0;
    std::uint32_t end = 0;  ///< The index after its last descendant.
  };

  [[nodiscard]] Span toSpan(std::string_view text) const {
    return {static_cast<std::uint32_t>(text.data() - source_.getText().data()),
            static_cast<std::uint32_t>(text.size())};
  }

  [[noreturn]] void fail(Span key, std::string_view expected) const {
    throw Error("syntax",
                fmt::format("the value of \"{}\" must be {}", truncateText(source_[key]), expected),
                source_.getLocation(key.offset));
  }

  Span readKey(ondemand::field& member) {
    const char* start = member.key().raw();
    const char* end = start;
    while (*end != '"' && *end != '\\') ++end;
    const Span raw = toSpan({start, end});
    return *end == '"' ? raw : source_.addDecoded(member.unescaped_key().value(), raw.offset);
  }

  /// The value in XML attribute syntax.
  Span readAttributeValue(Span key, ondemand::value value) {
    const ondemand::json_type type = value.type();
    if (type == ondemand::json_type::object) fail(key, "a number, a boolean, a string or an array");
    if (type != ondemand::json_type::array) {
      const std::string_view token = trimWhitespace(value.raw_json_token());
      if (type != ondemand::json_type::string)
        return toSpan(token == "null" ? token.substr(4) : token);
      const std::string_view decoded = value.get_string();
      const Span raw = toSpan(token.substr(1, token.size() - 2));
      return decoded.size() == raw.size ? raw : source_.addDecoded(decoded, raw.offset);
    }
    std::string_view array = simdjson::to_json_string(value);
    array = array.substr(0, array.rfind(']') + 1);
    if (array.size() < 2) throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
    const Span items = toSpan(array.substr(1, array.size() - 2));
    if (!array.contains('\\')) return items;
    const Value strings(nlohmann::json::parse(array).get<std::vector<std::string>>());
    return source_.addDecoded(toString(strings, {Element::String, true}), items.offset);
  }

  /// "#sourceCode" is an array of lines.
  Span readSourceCode(Span key, ondemand::value value) {
    if (value.type() != ondemand::json_type::array) return readAttributeValue(key, value);
    std::string code;
    for (ondemand::value line : value.get_array()) {
      if (line.type() != ondemand::json_type::string) fail(key, "an array of strings");
      code.append(line.get_string().value()).push_back('\n');
    }
    return source_.addDecoded(code, source_.getOrigin(key.offset));
  }

  /// Calls `visit` for an object, or for each object of an array.
  template <class Visit>
  void forEachObject(Span key, ondemand::value value, Visit visit) {
    const auto visitItem = [&](ondemand::value item) {
      if (item.type() == ondemand::json_type::null) return;
      if (item.type() != ondemand::json_type::object) fail(key, "an object or an array of objects");
      visit(item.get_object().value());
    };
    if (value.type() != ondemand::json_type::array) return visitItem(value);
    for (ondemand::value item : value.get_array()) visitItem(item);
  }

  void readElements(Span name, ondemand::value value, Span container, std::size_t depth) {
    if (depth >= limits::maxJsonDepth) {
      throw Error("limit", fmt::format("nodes are nested more than {} deep", limits::maxJsonDepth),
                  source_.getLocation(name.offset));
    }
    forEachObject(name, value, [&](ondemand::object object) {
      const auto index = static_cast<std::uint32_t>(elements_.size());
      elements_.push_back({name});
      readMembers(object, index, depth + 1, container);
    });
  }

  void readMembers(ondemand::object object, std::uint32_t index, std::size_t depth,
                   Span container = {}) {
    const std::size_t firstPending = pendingAttributes_.size();
    if (!container.empty()) pendingAttributes_.push_back({containerFieldName_, container});
    for (ondemand::field member : object) {
      const Span key = readKey(member);
      const char prefix = key.empty() ? '#' : source_[key][0];
      const Span suffix{key.offset + 1, key.size - 1};
      ondemand::value value = member.value();
      const ondemand::json_type type = value.type();
      if (prefix == '#') {
        if (source_[key].starts_with("#source")) elements_[index].text = readSourceCode(key, value);
      } else if (prefix == '-') {
        readNodes(suffix, value, depth);
      } else if (prefix == '@') {
        pendingAttributes_.push_back({suffix, readAttributeValue(key, value)});
      } else if (type == ondemand::json_type::object || type == ondemand::json_type::array) {
        readElements(key, value, {}, depth);
      } else {
        pendingAttributes_.push_back({key, readAttributeValue(key, value)});
      }
    }
    JsonElement& element = elements_[index];
    element.firstAttribute = static_cast<std::uint32_t>(attributes_.size());
    element.attributeCount = static_cast<std::uint32_t>(pendingAttributes_.size() - firstPending);
    element.end = static_cast<std::uint32_t>(elements_.size());
    attributes_.append_range(std::span(pendingAttributes_).subspan(firstPending));
    pendingAttributes_.resize(firstPending);
  }

  void readNodes(Span field, ondemand::value value, std::size_t depth) {
    // Converters put every node without an explicit containerField in "-children".
    const Span container = source_[field] == "children" ? Span{} : field;
    forEachObject(field, value, [&](ondemand::object wrapper) {
      for (ondemand::field member : wrapper) {
        const Span name = readKey(member);
        if (!source_[name].starts_with('#')) readElements(name, member.value(), container, depth);
      }
    });
  }

  void reportChildren(std::uint32_t parent) {
    // A ProtoInterface must precede its ProtoBody.
    const bool isPrototype = source_[elements_[parent].name] == "ProtoDeclare";
    for (const bool isInterfacePass : {true, false}) {
      if (isInterfacePass && !isPrototype) continue;
      for (std::uint32_t i = parent + 1; i < elements_[parent].end; i = elements_[i].end) {
        const bool isInterface = isPrototype && source_[elements_[i].name] == "ProtoInterface";
        if (isInterface == isInterfacePass) reportElement(i);
      }
    }
  }

  void reportElement(std::uint32_t index) {
    const JsonElement& element = elements_[index];
    reader_.onStartElement(
        element.name,
        std::span(attributes_).subspan(element.firstAttribute, element.attributeCount));
    reportChildren(index);
    if (!element.text.empty()) reader_.onText(element.text);
    reader_.onEndElement(source_.getOrigin(elements_[element.end - 1].name.offset));
  }

  Source& source_;
  XmlReader reader_;
  Span containerFieldName_;
  std::vector<JsonElement> elements_;  ///< In preorder; element 0 is the top-level object.
  std::vector<XmlAttribute> attributes_;
  std::vector<XmlAttribute> pendingAttributes_;  ///< Of the elements that are being read.
};

}  // namespace

std::unique_ptr<Document> readJson(std::string name, std::string text, const ReadContext& context) {
  text.reserve(text.size() + simdjson::SIMDJSON_PADDING);
  auto document = std::make_unique<Document>(std::move(name), std::move(text));
  document->encoding = Encoding::json;
  JsonReader(*document, context).read();
  return document;
}

}  // namespace orrery
