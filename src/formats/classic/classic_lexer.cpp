#include "formats/classic/classic_lexer.hpp"

#include <fmt/format.h>

#include <array>

#include "base/strings.hpp"

namespace orrery {
namespace {

using CharacterSet = std::array<bool, 256>;

constexpr CharacterSet makeCharacterSet(std::string_view members, bool withSpaces) {
  CharacterSet set{};
  for (std::size_t c = 0; c <= ' '; ++c) set[c] = withSpaces;
  for (const char c : members) set[static_cast<unsigned char>(c)] = true;
  return set;
}

constexpr CharacterSet wordDelimiters = makeCharacterSet("\"#,[]{}", true);
constexpr CharacterSet listDelimiters = makeCharacterSet("\"#[]{}", false);

bool containsCharacter(const CharacterSet& set, char c) {
  return set[static_cast<unsigned char>(c)];
}

}  // namespace

char ClassicLexer::peek() {
  while (next_ < text_.size()) {
    const char c = text_[next_];
    if (c == '#') {
      skipComment();
    } else if (static_cast<unsigned char>(c) <= ' ' || c == ',') {
      ++next_;
    } else if (isNoBreakSpaceAt(next_)) {
      next_ += noBreakSpace.size();
    } else {
      return c;
    }
  }
  return 0;
}

bool ClassicLexer::isNoBreakSpaceAt(std::size_t position) const {
  return text_[position] == noBreakSpace[0] && text_.substr(position).starts_with(noBreakSpace);
}

void ClassicLexer::skipComment() { next_ += measureClassicComment(text_.substr(next_)); }

void ClassicLexer::skipString() {
  const std::size_t start = next_;
  for (++next_; next_ < text_.size() && text_[next_] != '"'; ++next_) {
    if (text_[next_] == '\\') ++next_;
  }
  if (next_ >= text_.size()) {
    throw Error("syntax", "unterminated string", source_.getLocation(makeSpan(start, start).offset),
                "is the file truncated, or a closing quote missing?");
  }
  ++next_;
}

std::uint32_t ClassicLexer::getOffset() {
  peek();
  return static_cast<std::uint32_t>(next_);
}

bool ClassicLexer::consume(char punctuation) {
  if (peek() != punctuation) return false;
  ++next_;
  return true;
}

bool ClassicLexer::consume(std::string_view keyword) {
  if (peek() != keyword.front() || text_.substr(next_, findWordEnd(true) - next_) != keyword) {
    return false;
  }
  next_ += keyword.size();
  return true;
}

void ClassicLexer::expect(char punctuation, std::string_view purpose) {
  if (!consume(punctuation)) fail(fmt::format("'{}' {}", punctuation, purpose));
}

std::size_t ClassicLexer::findWordEnd(bool allowsDots) const {
  std::size_t end = next_;
  for (; end < text_.size(); ++end) {
    if (containsCharacter(wordDelimiters, text_[end]) || (!allowsDots && text_[end] == '.') ||
        isNoBreakSpaceAt(end))
      break;
  }
  return end;
}

Span ClassicLexer::makeSpan(std::size_t start, std::size_t end) const {
  return {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(end - start)};
}

Span ClassicLexer::consumeWord(std::string_view expected, bool allowsDots) {
  const std::size_t start = getOffset();
  next_ = findWordEnd(allowsDots);
  if (next_ == start) fail(expected);
  return makeSpan(start, next_);
}

bool ClassicLexer::isAtLiteral() {
  const char c = peek();
  if (isDigit(c) || c == '-' || c == '+' || c == '.' || c == '"') return true;
  const std::string_view next = text_.substr(next_, findWordEnd(true) - next_);
  // NaN and infinity are invalid, but the error is clearer if it names the field.
  for (const std::string_view literal : {"true", "false", "nan", "inf", "infinity"}) {
    if (!equalIgnoringCase(next, literal)) continue;
    // A PROTO may be named False.
    const std::size_t after = text_.find_first_not_of(" \t\r\n", next_ + next.size());
    return after == std::string_view::npos || text_[after] != '{';
  }
  return false;
}

Span ClassicLexer::consumeLiterals() {
  const std::size_t start = getOffset();
  if (peek() == '"') {
    skipString();
    return makeSpan(start, next_);
  }
  std::size_t end = start;
  while (isAtLiteral() && peek() != '"') end = next_ = findWordEnd(true);
  return makeSpan(start, end);
}

Span ClassicLexer::consumeLiteralsToBracket() {
  const std::size_t start = getOffset();
  while (true) {
    while (next_ < text_.size() && !containsCharacter(listDelimiters, text_[next_])) ++next_;
    const char stop = next_ < text_.size() ? text_[next_] : '\0';
    if (stop == ']') return makeSpan(start, next_++);
    if (stop == '"') {
      skipString();
    } else if (stop == '#') {
      skipComment();
    } else {
      fail(fmt::format("']' to end the list from line {}",
                       source_.getLocation(makeSpan(start, start).offset).line));
    }
  }
}

void ClassicLexer::fail(std::string_view expected) {
  if (peek() == 0) {
    const std::string_view content = trimWhitespace(text_);
    const std::size_t end = content.data() + content.size() - text_.data();
    throw Error("syntax", fmt::format("expected {}, but the file ends", expected),
                source_.getLocation(makeSpan(end, end).offset), "is the file truncated?");
  }
  const std::string_view found =
      text_.substr(next_, std::max(findWordEnd(true), next_ + 1) - next_);
  throw Error("syntax", fmt::format("expected {}, but found '{}'", expected, truncateText(found)),
              source_.getLocation(getOffset()));
}

}  // namespace orrery
