// An approximate JavaScript tokenizer, and the reachability of page code without user input.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace orrery {

struct PageToken {
  enum class Kind : std::uint8_t { name, string, other };

  std::string_view text;  ///< For a string, without the quotes.
  Kind kind = Kind::other;
  bool startsLine = false;
  std::uint32_t unit = 0;     ///< The index of its script.
  std::uint32_t partner = 0;  ///< The index of the matching bracket, or else its own index.
};

/// The tokens of all scripts of a page. An index out of range refers to an empty token.
class PageTokens {
 public:
  void append(std::string_view code, std::uint32_t unit);

  [[nodiscard]] std::size_t size() const { return tokens_.size(); }
  [[nodiscard]] const PageToken& operator[](std::size_t index) const;
  /// Whether the token is the name or punctuator `text`.
  [[nodiscard]] bool matches(std::size_t index, std::string_view text) const;
  [[nodiscard]] bool isName(std::size_t index) const {
    return (*this)[index].kind == PageToken::Kind::name;
  }
  [[nodiscard]] bool isString(std::size_t index) const {
    return (*this)[index].kind == PageToken::Kind::string;
  }
  /// The index after the expression that starts at `index`.
  [[nodiscard]] std::size_t findExpressionEnd(std::size_t index) const;
  /// For each token, whether it can run without user input: it is in top-level code, or in a
  /// function that such code mentions other than as a handler of user input.
  [[nodiscard]] std::vector<bool> findAutomaticCode() const;

 private:
  std::vector<PageToken> tokens_;
};

/// Whether `word` is in the space-separated `list`, ignoring case.
[[nodiscard]] bool isListed(std::string_view word, std::string_view list);
/// Whether only the user triggers the DOM event named `event`.
[[nodiscard]] bool isUserEvent(std::string_view event);

}  // namespace orrery
