// Streaming XML parser whose events have exact source offsets.
#pragma once

#include <span>

#include "base/source.hpp"

namespace orrery {

struct XmlAttribute {
  Span name;
  Span value;
};

class XmlHandler {
 public:
  virtual ~XmlHandler() = default;
  /// The element's '<' immediately precedes `name`.
  virtual void onStartElement(Span name, std::span<const XmlAttribute> attributes) = 0;
  /// No element inside the closed one starts after `offset`, and no later element before it.
  virtual void onEndElement(std::uint32_t offset) = 0;
  /// Character data or CDATA, unless it is all whitespace.
  virtual void onText(Span text) = 0;
  /// A reference in character data to an entity that XML does not predefine.
  virtual void onEntityReference(Span name) = 0;
};

/// Parses `range` of the text as an XML fragment, and throws at the first syntax error. Accepts
/// attributes without a separating space. Expands only predefined entities and character
/// references.
void scanXml(Source& source, Span range, XmlHandler& handler);

/// The name in the first reference in `text` to an entity that XML does not predefine, or empty.
[[nodiscard]] std::string_view findCustomEntity(std::string_view text);

}  // namespace orrery
