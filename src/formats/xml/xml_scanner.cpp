// pugixml's tree is several times the size of its input, so the text is parsed in windows. A window
// has the start tags that are still open, a chunk of the file that ends before a '<', and a marker
// element whose ancestors are the elements that stay open. It fits the cache, and the source text
// is not modified.
#include "formats/xml/xml_scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <pugixml.hpp>

#include "base/strings.hpp"

namespace orrery {
namespace {

constexpr std::size_t windowBytes = 1U << 16U;
constexpr std::string_view markerTag = "<orrery:end/>";
constexpr unsigned parseOptions = pugi::parse_cdata | pugi::parse_fragment;

class XmlScanner {
 public:
  XmlScanner(Source& source, Span range, XmlHandler& handler)
      : source_(source),
        text_(source.getText().substr(0, range.offset + range.size)),
        handler_(handler),
        windowStart_(range.offset) {}

  void scan() {
    const std::string_view text = text_;
    if (const std::size_t zero = text.find('\0', windowStart_); zero != std::string_view::npos) {
      fail(zero, "the text contains a NUL byte");
    }
    for (std::size_t size = windowBytes; windowStart_ < text.size();) {
      // Reopening the ancestors must not cost more than parsing the chunk.
      const std::size_t minEnd = windowStart_ + std::max(size, 32 * openElements_.size());
      windowEnd_ = std::min(text.find('<', minEnd), text.size());
      const pugi::xml_parse_result result = parseWindow();
      if (const pugi::xml_node marker = findMarker(result)) {
        reportElements(marker);
        size = std::min(4 * (windowEnd_ - windowStart_), windowBytes);
        windowStart_ = windowEnd_;
        insertedSpaces_.clear();
      } else if (isMissingSpaceError(result)) {
        // Each inserted space costs another parse, so the window ends just after it.
        insertedSpaces_.push_back(toSourceOffset(result.offset));
        size = insertedSpaces_.back() - windowStart_;
      } else if (windowEnd_ < text.size()) {
        size =
            2 * (windowEnd_ - windowStart_);  // The window may have ended in a comment or in CDATA.
      } else {
        throwParseError(result);
      }
    }
    if (!openElements_.empty()) {
      const std::string_view name = source_[openElements_.back()];
      fail(trimWhitespace(text).data() + trimWhitespace(text).size() - text.data(),
           fmt::format("the file ends before <{}> from line {} is closed", name,
                       getOpenElementLine()),
           "is the file truncated?");
    }
  }

 private:
  pugi::xml_parse_result parseWindow() {
    window_.clear();
    for (const Span name : openElements_) window_.append("<").append(source_[name]).append(">");
    prefixSize_ = window_.size();
    std::size_t from = windowStart_;
    for (const std::size_t space : insertedSpaces_) {
      window_.append(text_.substr(from, space - from)).push_back(' ');
      from = space;
    }
    window_.append(text_.substr(from, windowEnd_ - from));
    markerOffset_ = window_.size();
    window_.append(markerTag).push_back('\n');
    hasReferences_ = window_.find('&') != std::string::npos;
    return tree_.load_buffer_inplace(window_.data(), window_.size(), parseOptions,
                                     pugi::encoding_utf8);
  }

  /// The marker, if everything before it is well formed.
  [[nodiscard]] pugi::xml_node findMarker(const pugi::xml_parse_result& result) const {
    if (!result && result.status != pugi::status_end_element_mismatch) return {};
    const pugi::xml_node last = findLastNode();
    return last.name() == window_.data() + markerOffset_ + 1 ? last : pugi::xml_node();
  }

  [[nodiscard]] pugi::xml_node findLastNode() const {
    pugi::xml_node node = tree_.root();
    while (const pugi::xml_node child = node.last_child()) node = child;
    return node;
  }

  [[nodiscard]] std::size_t toSourceOffset(std::size_t windowOffset) const {
    const std::size_t offset = windowStart_ + std::max(windowOffset, prefixSize_) - prefixSize_;
    if (insertedSpaces_.empty()) return std::min(offset, windowEnd_);
    // Inserted space i is at offset insertedSpaces_[i] + i.
    const auto after = std::ranges::partition_point(insertedSpaces_, [&](const std::size_t& space) {
      return space + (&space - insertedSpaces_.data()) < offset;
    });
    return std::min(offset - (after - insertedSpaces_.begin()), windowEnd_);
  }

  [[nodiscard]] Span getSpan(const char* inWindow) const {
    return {static_cast<std::uint32_t>(toSourceOffset(inWindow - window_.data())),
            static_cast<std::uint32_t>(std::strlen(inWindow))};
  }

  /// Expands the references in the text, if it has any.
  Span getDecodedSpan(const char* inWindow) {
    const Span raw = getSpan(inWindow);
    const bool isPlain = !hasReferences_ || std::memchr(inWindow, '&', raw.size) == nullptr;
    return isPlain ? raw : decode(inWindow, raw);
  }

  [[gnu::noinline]] Span decode(const char* inWindow, Span raw) {
    std::string escaped;
    for (const char c : std::string_view(inWindow, raw.size)) {
      escaped += c == '<' ? std::string_view("&lt;") : std::string_view(&c, 1);
    }
    pugi::xml_document decoded;
    decoded.load_string(escaped.c_str(),
                        pugi::parse_escapes | pugi::parse_fragment | pugi::parse_ws_pcdata);
    return source_.addDecoded(decoded.first_child().value(), raw.offset);
  }

  void reportElements(pugi::xml_node marker) {
    std::size_t reopened = openElements_.size();
    for (pugi::xml_node node = tree_.first_child(); node != marker;) {
      const pugi::xml_node_type type = node.type();
      if (reopened > 0) {
        --reopened;
      } else if (type == pugi::node_element) {
        openElement(node);
      } else if (*node.value() != '\0') {
        const Span text =
            type == pugi::node_cdata ? getSpan(node.value()) : getDecodedSpan(node.value());
        if (type == pugi::node_pcdata) reportEntities(getSpan(node.value()));
        handler_.onText(text);
      }
      pugi::xml_node next = node.first_child();
      if (!next && type == pugi::node_element) closeElement();
      while (!next && !(next = node.next_sibling())) {
        node = node.parent();
        closeElement();
      }
      node = next;
    }
  }

  void reportEntities(Span text) {
    std::string_view rest = text_.substr(text.offset, text.size);
    for (std::string_view name; !(name = findCustomEntity(rest)).empty();) {
      handler_.onEntityReference({static_cast<std::uint32_t>(name.data() - text_.data()),
                                  static_cast<std::uint32_t>(name.size())});
      rest.remove_prefix(name.data() - rest.data());
    }
  }

  void openElement(pugi::xml_node element) {
    attributes_.clear();
    for (pugi::xml_attribute attribute = element.first_attribute(); !attribute.empty();
         attribute = attribute.next_attribute()) {
      XmlAttribute& added = attributes_.emplace_back();
      added.name = getSpan(attribute.name());
      added.value = getDecodedSpan(attribute.value());
    }
    openElements_.push_back(getSpan(element.name()));
    lastOpenedOffset_ = openElements_.back().offset;
    handler_.onStartElement(openElements_.back(), attributes_);
  }

  void closeElement() {
    openElements_.pop_back();
    handler_.onEndElement(lastOpenedOffset_);
  }

  [[nodiscard]] static bool isNameStart(char c) {
    return (toLowerCase(c) >= 'a' && toLowerCase(c) <= 'z') || c == '_';
  }

  [[nodiscard]] bool isMissingSpaceError(const pugi::xml_parse_result& result) const {
    const std::size_t offset = toSourceOffset(result.offset);
    const std::string_view text = text_;
    return result.status == pugi::status_bad_attribute && offset > windowStart_ &&
           offset < windowEnd_ && (insertedSpaces_.empty() || insertedSpaces_.back() < offset) &&
           (text[offset - 1] == '"' || text[offset - 1] == '\'') && isNameStart(text[offset]);
  }

  [[nodiscard]] std::uint32_t getOpenElementLine() const {
    return source_.getLocation(openElements_.back().offset).line;
  }

  [[noreturn]] void throwParseError(const pugi::xml_parse_result& result) {
    const std::size_t offset = toSourceOffset(result.offset);
    if (result.status == pugi::status_end_element_mismatch) throwEndTagError(offset);
    if (static_cast<std::size_t>(result.offset) >= markerOffset_ || result) {
      const std::size_t tag = text_.rfind('<');
      fail(tag, "the file ends inside a tag, a comment or a quoted value",
           "is the file truncated, or a closing quote missing?");
    }
    const bool inTag = result.status == pugi::status_bad_attribute ||
                       result.status == pugi::status_bad_start_element;
    const std::string_view textUpToError = text_.substr(0, offset + noBreakSpace.size());
    const std::size_t noBreakSpaceOffset =
        textUpToError.find(noBreakSpace, textUpToError.rfind('<', offset));
    if (inTag && noBreakSpaceOffset != std::string_view::npos) {
      fail(noBreakSpaceOffset,
           "this tag is not well formed, and contains a no-break space (U+00A0)",
           "XML needs plain spaces between attributes");
    }
    fail(offset, fmt::format("the XML is not well formed: {}", toLowerCase(result.description())),
         inTag ? "attributes are written name=\"value\", with plain quotes at both ends" : "");
  }

  [[noreturn]] void throwEndTagError(std::size_t offset) {
    const std::string_view text = text_;
    const std::size_t tag = std::min(text.rfind("</", offset), offset);
    const std::string name = truncateText(text.substr(tag, text.find('>', tag) - tag));
    // Parsing up to the tag determines the element that is open there.
    windowEnd_ = std::max(tag, windowStart_);
    const pugi::xml_node marker = findMarker(parseWindow());
    if (!marker.empty()) reportElements(marker);
    if (!marker || openElements_.empty()) fail(tag, fmt::format("{}> has no start tag", name));
    fail(tag,
         fmt::format("{}> does not close <{}> from line {}", name, source_[openElements_.back()],
                     getOpenElementLine()),
         "an element with no children ends in />");
  }

  [[noreturn]] void fail(std::size_t offset, std::string message, std::string help = {}) const {
    throw Error("syntax", std::move(message),
                source_.getLocation(static_cast<std::uint32_t>(offset)), std::move(help));
  }

  Source& source_;
  std::string_view text_;  ///< Up to the end of the range.
  XmlHandler& handler_;
  std::size_t windowStart_ = 0;
  std::size_t windowEnd_ = 0;
  std::vector<Span> openElements_;
  std::uint32_t lastOpenedOffset_ = 0;
  std::vector<std::size_t> insertedSpaces_;
  std::string window_;
  std::size_t prefixSize_ = 0;
  std::size_t markerOffset_ = 0;
  bool hasReferences_ = false;
  pugi::xml_document tree_;
  std::vector<XmlAttribute> attributes_;
};

}  // namespace

void scanXml(Source& source, Span range, XmlHandler& handler) {
  XmlScanner(source, range, handler).scan();
}

std::string_view findCustomEntity(std::string_view text) {
  for (std::size_t start = text.find('&'); start != std::string_view::npos;
       start = text.find('&', start + 1)) {
    const std::size_t end = text.find_first_of(";&#<>() \t\r\n\"'", start + 1);
    if (end == std::string_view::npos) break;
    const std::string_view name = text.substr(start + 1, end - start - 1);
    if (text[end] == ';' && !name.empty() && name != "amp" && name != "lt" && name != "gt" &&
        name != "quot" && name != "apos") {
      return name;
    }
  }
  return {};
}

}  // namespace orrery
