// The tags of an HTML page in source order, as Gumbo's HTML5 tokenizer finds them.
#pragma once

#include <span>
#include <vector>

#include "formats/xml/xml_scanner.hpp"

namespace orrery {

struct HtmlTag {
  Span range;  ///< From '<' to '>'.
  Span name;
  bool isEndTag = false;
  /// A start tag that no end tag closes: that of a void element, or one with `rawText`.
  bool isComplete = false;
  Span rawText{};  ///< The content of an element such as `<script>`, which is not markup.
  std::vector<XmlAttribute> attributes{};
};

/// Skips the sorted ranges `excluded`. Throws past the limits on the size and the parse time.
[[nodiscard]] std::vector<HtmlTag> tokenizeHtml(Source& source, std::span<const Span> excluded);

/// Whether HTML defines an element named `name`.
[[nodiscard]] bool isHtmlElementName(std::string_view name);

}  // namespace orrery
