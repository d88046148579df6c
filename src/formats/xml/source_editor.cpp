#include "formats/xml/source_editor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/strings.hpp"

namespace orrery {

void SourceEditor::replace(std::size_t offset, std::size_t size, std::string text) {
  edits_.push_back({offset, size, std::move(text)});
}

std::string SourceEditor::applyEdits() {
  std::ranges::stable_sort(edits_, {}, &Edit::offset);
  std::string result;
  std::size_t copied = 0;
  for (const Edit& edit : edits_) {
    if (edit.offset < copied) continue;
    result.append(text_.substr(copied, edit.offset - copied)).append(edit.text);
    copied = edit.offset + edit.size;
  }
  return result.append(text_.substr(copied));
}

void SourceEditor::replaceAttribute(std::size_t nameOffset, std::string value) {
  const std::size_t open = text_.find_first_of("\"'", nameOffset);
  replace(open + 1, text_.find(text_[open], open + 1) - open - 1, std::move(value));
}

void SourceEditor::addAttribute(std::size_t element, std::string_view name,
                                std::string_view value) {
  std::size_t end = findMarkupEnd(element) - 1;
  while (text_[end - 1] == '/' || isSpace(text_[end - 1])) --end;
  const char quote = text_[end - 1] == '\'' ? '\'' : '"';
  replace(end, 0, fmt::format(" {0}={1}{2}{1}", name, quote, value));
}

void SourceEditor::removeElement(std::size_t element) {
  std::size_t end = findMarkupEnd(element);
  if (text_[end - 2] != '/') end = findMarkupEnd(findEnclosingEndTag(end));
  const std::size_t before = text_.find_last_not_of(" \t", element - 1);
  const std::size_t after = text_.find_first_not_of(" \t\r", end);
  if (text_[before] == '\n' && text_[after] == '\n') {
    // Removes the preceding line break, so that text can still be inserted at the end.
    const std::size_t start = before - (text_[before - 1] == '\r' ? 1 : 0);
    replace(start, end - start, {});
  } else {
    replace(element, end - element, {});
  }
}

std::size_t SourceEditor::findMarkupEnd(std::size_t offset) const {
  for (const auto& [opening, closing] :
       {std::pair<std::string_view, std::string_view>{"<!--", "-->"},
        {"<![CDATA[", "]]>"},
        {"<?", "?>"}}) {
    if (text_.substr(offset).starts_with(opening)) {
      return text_.find(closing, offset + opening.size()) + closing.size();
    }
  }
  while (text_[offset = text_.find_first_of("\"'>", offset)] != '>') {
    offset = text_.find(text_[offset], offset + 1) + 1;
  }
  return offset + 1;
}

std::size_t SourceEditor::findEnclosingEndTag(std::size_t from) const {
  for (std::size_t depth = 0;;) {
    const std::size_t start = text_.find('<', from);
    from = findMarkupEnd(start);
    const char kind = text_[start + 1];
    if (kind == '/' && depth-- == 0) return start;
    if (kind != '/' && kind != '!' && kind != '?' && text_[from - 2] != '/') ++depth;
  }
}

}  // namespace orrery
