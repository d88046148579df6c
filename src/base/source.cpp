#include "base/source.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace orrery {
namespace {

std::uint32_t countCharacters(std::string_view text) {
  return static_cast<std::uint32_t>(
      std::ranges::count_if(text, [](char c) { return !isContinuationByte(c); }));
}

}  // namespace

Span Source::addDecoded(std::string_view decoded, std::uint32_t origin) {
  const auto offset = static_cast<std::uint32_t>(text_.size() + decoded_.size());
  decodings_.push_back({offset, origin});
  decoded_.append(decoded).push_back('\n');
  return {offset, static_cast<std::uint32_t>(decoded.size())};
}

std::uint32_t Source::getOrigin(std::uint32_t offset) const {
  const auto after = std::ranges::upper_bound(decodings_, offset, {}, &Decoding::offset);
  return after == decodings_.begin() ? offset : std::prev(after)->origin;
}

std::uint32_t Source::getLineNumber(std::uint32_t offset) const {
  std::call_once(indexed_, [this] {
    lineStarts_.push_back(0);
    for (std::size_t i = 0; i < text_.size(); ++i) {
      if (text_[i] == '\n' || (text_[i] == '\r' && text_[i + 1] != '\n')) {
        lineStarts_.push_back(static_cast<std::uint32_t>(i + 1));
      }
    }
  });
  return static_cast<std::uint32_t>(std::ranges::upper_bound(lineStarts_, getOrigin(offset)) -
                                    lineStarts_.begin());
}

Location Source::getLocation(std::uint32_t offset) const {
  const std::uint32_t lineNumber = getLineNumber(offset);
  const std::string_view content = text_;
  const std::size_t position = std::min<std::size_t>(getOrigin(offset), content.size());
  const auto nextLine = lineStarts_.begin() + lineNumber;
  const std::size_t lineStart = *std::prev(nextLine);
  const std::size_t lineEnd = nextLine == lineStarts_.end() ? content.size() : *nextLine;

  constexpr std::size_t maxBytesBefore = 100;
  constexpr std::size_t maxBytesAfter = 140;
  std::size_t from = std::max(lineStart + maxBytesBefore, position) - maxBytesBefore;
  std::size_t to = std::min(lineEnd, position + maxBytesAfter);
  while (from < position && (isContinuationByte(content[from]) || isSpace(content[from]))) ++from;
  while (to > position && (isContinuationByte(text_[to]) || isSpace(content[to - 1]))) --to;
  return {name_, lineNumber, 1 + countCharacters(content.substr(lineStart, position - lineStart)),
          std::string(content.substr(from, to - from)),
          countCharacters(content.substr(from, position - from))};
}

}  // namespace orrery
