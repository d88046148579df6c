// The lexer of Classic VRML and VRML97.
#pragma once

#include "base/source.hpp"

namespace orrery {

class ClassicLexer {
 public:
  explicit ClassicLexer(const Source& source, std::size_t start = 0)
      : source_(source), text_(source.getText()), next_(start) {}

  /// The first character of the next token, or 0 at the end.
  char peek();
  /// The offset of the next token.
  std::uint32_t getOffset();
  /// Consumes the next token if it is this punctuation.
  bool consume(char punctuation);
  /// Consumes the next token if it is this keyword.
  bool consume(std::string_view keyword);
  void expect(char punctuation, std::string_view purpose);
  /// A name, or with `allowsDots` any run of characters up to a space or bracket.
  Span consumeWord(std::string_view expected, bool allowsDots = false);

  /// Whether a number, a string or a boolean comes next.
  bool isAtLiteral();
  /// The run of numbers and booleans, or the one string, that comes next.
  Span consumeLiterals();
  /// The literals up to the next ']', which is consumed.
  Span consumeLiteralsToBracket();

  [[noreturn]] void fail(std::string_view expected);

 private:
  void skipString();
  [[nodiscard]] bool isNoBreakSpaceAt(std::size_t position) const;
  void skipComment();
  [[nodiscard]] std::size_t findWordEnd(bool allowsDots) const;
  [[nodiscard]] Span makeSpan(std::size_t start, std::size_t end) const;

  const Source& source_;
  std::string_view text_;
  std::size_t next_;
};

}  // namespace orrery
