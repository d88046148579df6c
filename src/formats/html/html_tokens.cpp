// Gumbo 0.10 gives all unknown elements one tag value, so `</transform>` closes whichever is
// innermost. Its tree therefore has the wrong nesting for X3D, and serves only as a token source.
#include "formats/html/html_tokens.hpp"

#include <fmt/format.h>
#include <gumbo.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <memory_resource>

#include "base/limits.hpp"
#include "base/strings.hpp"

namespace orrery {
namespace {

constexpr std::array voidTags{GUMBO_TAG_AREA,  GUMBO_TAG_BASE, GUMBO_TAG_BR,    GUMBO_TAG_COL,
                              GUMBO_TAG_EMBED, GUMBO_TAG_HR,   GUMBO_TAG_IMG,   GUMBO_TAG_INPUT,
                              GUMBO_TAG_LINK,  GUMBO_TAG_META, GUMBO_TAG_PARAM, GUMBO_TAG_SOURCE,
                              GUMBO_TAG_TRACK, GUMBO_TAG_WBR};
/// Elements whose content is text or inert in a browser that runs JavaScript.
constexpr std::array opaqueTags{GUMBO_TAG_IFRAME,   GUMBO_TAG_NOEMBED,  GUMBO_TAG_NOFRAMES,
                                GUMBO_TAG_NOSCRIPT, GUMBO_TAG_SCRIPT,   GUMBO_TAG_STYLE,
                                GUMBO_TAG_TEMPLATE, GUMBO_TAG_TEXTAREA, GUMBO_TAG_TITLE,
                                GUMBO_TAG_XMP,      GUMBO_TAG_PLAINTEXT};

double getThreadCpuSeconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

/// Owns Gumbo's tree, whose own destructor is recursive. HTML5 tree construction is quadratic in
/// the nesting depth, and allocation is the only point at which it can be interrupted.
class GumboArena {
 public:
  GumboArena(const Source& source, std::size_t textBytes)
      : source_(source),
        remainingBytes_(std::min(limits::maxHtmlParserBytes, (4U << 20U) + 500 * textBytes)),
        deadline_(getThreadCpuSeconds() + 1 + 1e-6 * static_cast<double>(textBytes)) {}

  const GumboNode& parse(std::string_view text) {
    GumboOptions options = kGumboDefaultOptions;
    options.allocator = [](void* arena, std::size_t size) {
      return static_cast<GumboArena*>(arena)->allocate(size);
    };
    options.deallocator = [](void*, void*) {};
    options.userdata = this;
    options.max_errors = 0;
    return *gumbo_parse_with_options(&options, text.data(), text.size())->document;
  }

 private:
  void* allocate(std::size_t size) {
    if (size > remainingBytes_ ||
        (++allocationCount_ % 256 == 0 && getThreadCpuSeconds() > deadline_)) {
      throw Error("limit", "the HTML has too many or too deeply nested elements",
                  source_.getLocation(0));
    }
    remainingBytes_ -= size;
    return memory_.allocate(std::max<std::size_t>(size, 1), alignof(void*));
  }

  const Source& source_;
  std::pmr::monotonic_buffer_resource memory_;
  std::size_t remainingBytes_;
  std::size_t allocationCount_ = 0;
  double deadline_;
};

class HtmlTokenizer {
 public:
  HtmlTokenizer(Source& source, std::span<const Span> excluded) : source_(source) {
    std::size_t offset = 0;
    std::size_t keptBytes = source.getText().size();
    for (const Span range : excluded) keptBytes -= range.size;
    if (keptBytes > limits::maxHtmlBytes) {
      throw Error("limit",
                  fmt::format("the page has more than {} MiB of HTML", limits::maxHtmlBytes >> 20U),
                  source.getLocation(0), "move the scene to an X3D file, and Inline it");
    }
    for (const Span range : excluded) {
      text_ += source.getText().substr(offset, range.offset - offset);
      offset = range.offset + range.size;
      cuts_.push_back({text_.size(), offset - text_.size()});
    }
    text_ += source.getText().substr(offset);
  }

  std::vector<HtmlTag> tokenize() {
    GumboArena arena(source_, text_.size());
    collectTokens(arena.parse(text_));
    std::ranges::stable_sort(tokens_, {}, &Token::start);
    std::size_t position = 0;
    for (const Token& token : tokens_) {
      // The parser clones formatting elements, and an opaque element covers its descendants.
      if (token.start < position) continue;
      addEndTags(position, token.start);
      if (token.element != nullptr) addStartTag(token);
      position = token.end;
    }
    addEndTags(position, text_.size());
    return std::move(tags_);
  }

 private:
  /// A start tag, with any opaque content and its end tag; or a comment.
  struct Token {
    std::size_t start;
    std::size_t end;
    const GumboElement* element;
  };

  /// From `position` of `text_` on, source offsets are larger by `shift`.
  struct Cut {
    std::size_t position;
    std::size_t shift;
  };

  [[nodiscard]] std::size_t getPosition(const GumboStringPiece& piece) const {
    return piece.data - text_.data();
  }

  [[nodiscard]] Span toSourceSpan(std::size_t position, std::size_t size) const {
    const auto next = std::ranges::upper_bound(cuts_, position, {}, &Cut::position);
    const std::size_t shift = next == cuts_.begin() ? 0 : std::prev(next)->shift;
    return {static_cast<std::uint32_t>(position + shift), static_cast<std::uint32_t>(size)};
  }

  [[nodiscard]] Span getTagName(std::size_t position) const {
    const std::size_t end = std::min(text_.find_first_of(" \t\r\n\f/>", position), text_.size());
    return toSourceSpan(position, end - position);
  }

  static bool isOpaque(const GumboElement& element) {
    return element.tag_namespace == GUMBO_NAMESPACE_HTML &&
           std::ranges::contains(opaqueTags, element.tag);
  }

  void collectTokens(const GumboNode& document) {
    for (std::vector<const GumboNode*> stack{&document}; !stack.empty();) {
      const GumboNode& node = *stack.back();
      stack.pop_back();
      const GumboVector* children = nullptr;
      if (node.type == GUMBO_NODE_DOCUMENT) {
        children = &node.v.document.children;
      } else if (node.type == GUMBO_NODE_COMMENT) {
        const std::size_t start = getPosition(node.v.text.original_text);
        tokens_.push_back({start, start + node.v.text.original_text.length, nullptr});
      } else if (node.type == GUMBO_NODE_ELEMENT || node.type == GUMBO_NODE_TEMPLATE) {
        children = &node.v.element.children;
        addElementToken(node.v.element);
      }
      for (unsigned i = 0; children != nullptr && i < children->length; ++i) {
        stack.push_back(static_cast<const GumboNode*>(children->data[i]));
      }
    }
  }

  void addElementToken(const GumboElement& element) {
    if (element.original_tag.length == 0) {
      // An implied <body> receives the attributes of a later <body> tag.
      if (element.tag != GUMBO_TAG_BODY) return;
      tags_.push_back({{}, source_.addDecoded("body", 1), false, true, {}, getAttributes(element)});
      return;
    }
    // The original text of a tag includes a preceding carriage return.
    const std::size_t start = text_.find('<', getPosition(element.original_tag));
    std::size_t end = getPosition(element.original_tag) + element.original_tag.length;
    if (isOpaque(element)) {
      const GumboStringPiece& endTag = element.original_end_tag;
      const std::size_t contentEnd = endTag.length != 0                  ? getPosition(endTag)
                                     : element.tag == GUMBO_TAG_NOSCRIPT ? end
                                                                         : text_.size();
      end = std::max(end, contentEnd);
    }
    tokens_.push_back({start, end, &element});
  }

  /// The span of `decoded` in the source, if `original` has no character references.
  Span getSpan(const GumboStringPiece& original, std::string_view decoded, bool isName) {
    std::string_view text(original.data, original.length);
    if (text.empty()) return source_.addDecoded(decoded, 0);
    if (!isName && text.size() >= 2 && (text[0] == '"' || text[0] == '\'')) {
      text = text.substr(1, text.size() - 2);
    }
    const Span span = toSourceSpan(text.data() - text_.data(), text.size());
    const bool isVerbatim = isName ? equalIgnoringCase(text, decoded) : text == decoded;
    return isVerbatim ? span : source_.addDecoded(decoded, span.offset);
  }

  std::vector<XmlAttribute> getAttributes(const GumboElement& element) {
    std::vector<XmlAttribute> attributes;
    for (const void* item : std::span(element.attributes.data, element.attributes.length)) {
      const auto& attribute = *static_cast<const GumboAttribute*>(item);
      attributes.push_back({getSpan(attribute.original_name, attribute.name, true),
                            getSpan(attribute.original_value, attribute.value, false)});
    }
    return attributes;
  }

  void addStartTag(const Token& token) {
    const GumboElement& element = *token.element;
    const std::size_t tagEnd = getPosition(element.original_tag) + element.original_tag.length;
    tags_.push_back(
        {.range = toSourceSpan(token.start, tagEnd - token.start),
         .name = getTagName(token.start + 1),
         .isComplete = isOpaque(element) || std::ranges::contains(voidTags, element.tag),
         .rawText = toSourceSpan(tagEnd, token.end - tagEnd),
         .attributes = getAttributes(element)});
  }

  /// Between tokens, "</" always starts an end tag. Gumbo drops those that match no element.
  void addEndTags(std::size_t start, std::size_t end) {
    const std::string_view text = std::string_view(text_).substr(0, end);
    for (std::size_t tag = text.find("</", start); tag != std::string_view::npos;) {
      const std::size_t close = text.find('>', tag);
      if (close == std::string_view::npos) return;
      tags_.push_back({toSourceSpan(tag, close + 1 - tag), getTagName(tag + 2), true});
      tag = text.find("</", close);
    }
  }

  Source& source_;
  std::string text_;
  std::vector<Cut> cuts_;
  std::vector<Token> tokens_;
  std::vector<HtmlTag> tags_;
};

}  // namespace

std::vector<HtmlTag> tokenizeHtml(Source& source, std::span<const Span> excluded) {
  return HtmlTokenizer(source, excluded).tokenize();
}

bool isHtmlElementName(std::string_view name) {
  return gumbo_tagn_enum(name.data(), static_cast<unsigned>(name.size())) != GUMBO_TAG_UNKNOWN;
}

}  // namespace orrery
