// A JavaScript tokenizer that is precise enough to find which names the code uses, and how.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace orrery::script {

inline constexpr std::size_t invalidToken = SIZE_MAX;

struct Token {
  /// A template literal is `templateText` tokens, with each substitution between "${" and "}$".
  enum class Kind : std::uint8_t { word, number, string, templateText, regex, punctuator };

  Kind kind = Kind::punctuator;
  /// For a string, without the quotes and with the escapes. `?.` is "." or is omitted.
  std::string_view text{};
  std::size_t partner = invalidToken;  ///< For a bracket, the index of the matching one.
  std::size_t parent = invalidToken;   ///< The index of the innermost enclosing opening bracket.

  [[nodiscard]] bool isSyntax() const { return kind == Kind::word || kind == Kind::punctuator; }
  [[nodiscard]] bool is(std::string_view spelling) const { return isSyntax() && text == spelling; }
  /// `spellings` are separated by spaces.
  [[nodiscard]] bool isAnyOf(std::string_view spellings) const;
};

class TokenList {
 public:
  /// `nullopt` if the code is malformed, or cannot be tokenized without being parsed.
  [[nodiscard]] static std::optional<TokenList> tokenize(std::string_view code);

  [[nodiscard]] std::size_t size() const { return tokens_.size(); }
  /// An empty punctuator beyond either end.
  [[nodiscard]] const Token& operator[](std::size_t index) const {
    static constexpr Token outOfRange;
    return index < tokens_.size() ? tokens_[index] : outOfRange;
  }
  /// Whether the token is one of the `keywords`, and not a property of that name.
  [[nodiscard]] bool isKeyword(std::size_t index, std::string_view keywords) const {
    return (*this)[index].isAnyOf(keywords) && !(*this)[index - 1].is(".");
  }
  /// Whether the opening `parenthesis` belongs to an `if`, a `for` or a similar statement.
  [[nodiscard]] bool isStatementHead(std::size_t parenthesis) const;
  /// Whether the token can end an expression, so that `/` divides and `[` indexes after it.
  [[nodiscard]] bool canEndExpression(std::size_t index) const;

 private:
  friend class Tokenizer;
  std::vector<Token> tokens_;
};

[[nodiscard]] bool isWordCharacter(char c);
/// Whether `word` is one of the space-separated `words`.
[[nodiscard]] bool containsWord(std::string_view words, std::string_view word);

}  // namespace orrery::script
