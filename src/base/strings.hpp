// String utilities.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

[[nodiscard]] constexpr char toLowerCase(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}
[[nodiscard]] constexpr bool isSpace(char c) {
  return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}
/// U+00A0, which text pasted from a web page or a word processor contains.
inline constexpr std::string_view noBreakSpace = "\xC2\xA0";
[[nodiscard]] constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
/// Whether a byte of UTF-8 is not the first of its code point.
[[nodiscard]] constexpr bool isContinuationByte(char c) {
  return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U;
}

[[nodiscard]] constexpr bool equalIgnoringCase(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i] != b[i] && toLowerCase(a[i]) != toLowerCase(b[i])) return false;
  }
  return true;
}

[[nodiscard]] constexpr bool startsWithIgnoringCase(std::string_view text,
                                                    std::string_view prefix) {
  return equalIgnoringCase(text.substr(0, prefix.size()), prefix);
}

[[nodiscard]] std::string toLowerCase(std::string_view text);
[[nodiscard]] std::string_view trimWhitespace(std::string_view text);
/// Splits `text` at any of `separators`, and omits empty parts.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text,
                                                  std::string_view separators = " \t\r\n");
/// Parses all of `text` as a finite number, independently of the locale.
[[nodiscard]] std::optional<double> parseNumber(std::string_view text);
/// The length of the Classic comment that `text` starts with.
[[nodiscard]] std::size_t measureClassicComment(std::string_view text);
/// Truncates `text` to 60 bytes, for a message.
[[nodiscard]] std::string truncateText(std::string_view text);

/// Finds the candidate with the smallest edit distance to a misspelled name.
class NearestName {
 public:
  explicit NearestName(std::string_view misspelled);

  /// Returns whether `candidate` is within the distance limit and the nearest so far.
  bool consider(std::string_view candidate);
  [[nodiscard]] bool hasMatch() const { return !best_.empty(); }
  [[nodiscard]] const std::string& getName() const { return best_; }
  /// "did you mean 'x'?", or an empty string.
  [[nodiscard]] std::string formatHelp() const;

 private:
  std::string misspelled_;
  std::string best_;
  std::size_t distance_;
};

}  // namespace orrery
