// Edits to the text of a file that preserve all other bytes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace orrery {

/// All offsets are those of the original text.
class SourceEditor {
 public:
  explicit SourceEditor(std::string_view text) : text_(text) {}

  /// An edit that starts inside an earlier-starting one is dropped.
  void replace(std::size_t offset, std::size_t size, std::string text);
  [[nodiscard]] std::string applyEdits();

  // For well-formed XML. An element is identified by the offset of its '<'.

  /// Puts `value` between the attribute's quotes, without escaping.
  void replaceAttribute(std::size_t nameOffset, std::string value);
  /// Appends after the last attribute, with the same quote character.
  void addAttribute(std::size_t element, std::string_view name, std::string_view value);
  /// Also removes its line, if that has no other content.
  void removeElement(std::size_t element);
  /// The offset of the end tag of the element that contains offset `from`.
  [[nodiscard]] std::size_t findEnclosingEndTag(std::size_t from) const;

 private:
  struct Edit {
    std::size_t offset;
    std::size_t size;
    std::string text;
  };

  /// The offset after the tag, comment or CDATA section that starts at `offset`.
  [[nodiscard]] std::size_t findMarkupEnd(std::size_t offset) const;

  std::string_view text_;
  std::vector<Edit> edits_;
};

}  // namespace orrery
