#include "scene/parse_value.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/strings.hpp"
#include "scene/css_color.hpp"

namespace orrery {
namespace {

/// Iterates over the items of a list, which whitespace, commas and Classic comments separate.
class ItemScanner {
 public:
  ItemScanner(std::string_view text, Encoding encoding)
      : next_(text.data()),
        end_(next_ + text.size()),
        allowsComments_(encoding == Encoding::classic) {}

  /// Skips separators, and returns whether an item follows.
  bool advance() {
    while (next_ != end_) {
      const std::size_t separatorSize = measureSeparator(next_);
      if (separatorSize == 0) return true;
      next_ += separatorSize;
    }
    return false;
  }

  /// Consumes numbers such as "-1.25" for as long as single separators delimit them. With at most
  /// 15 digits, one division rounds correctly, in a third of fast_float's instructions.
  void consumeShortNumbers(std::vector<double>& numbers) {
    static constexpr std::array powersOfTen{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                            1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const char* cursor = next_;
    const char* const end = end_;
    while (cursor != end) {
      const bool isNegative = *cursor == '-';
      const char* const digits = cursor + (isNegative ? 1 : 0);
      const char* position = digits;
      std::uint64_t mantissa = 0;
      const auto consumeDigits = [&] {
        for (; position != end && isDigit(*position); ++position) {
          mantissa = 10 * mantissa + static_cast<unsigned char>(*position - '0');
        }
      };
      consumeDigits();
      if (position == digits) break;
      std::size_t decimalCount = 0;
      if (position != end && *position == '.') {
        const char* const decimals = ++position;
        consumeDigits();
        decimalCount = position - decimals;
      }
      if (position - digits > 15 || (position != end && *position != ' ' && *position != ','))
        break;
      const double magnitude =
          static_cast<double>(static_cast<std::int64_t>(mantissa)) / powersOfTen[decimalCount];
      numbers.push_back(isNegative ? -magnitude : magnitude);
      cursor = position == end ? end : position + 1;
      if (cursor != end && *cursor == ' ') ++cursor;
    }
    next_ = cursor;
  }

  /// Consumes the item if it is a plain decimal number.
  bool consumeNumber(double& number) {
    const auto result = fast_float::from_chars(next_, end_, number);
    if (result.ec != std::errc() || !std::isfinite(number)) return false;
    if (result.ptr != end_ && measureSeparator(result.ptr) == 0) return false;
    next_ = result.ptr;
    return true;
  }

  std::string_view consumeToken() {
    const char* start = next_;
    while (next_ != end_ && measureSeparator(next_) == 0) ++next_;
    return {start, next_};
  }

  /// Returns `nullopt` if the item lacks its opening or closing quote.
  std::optional<std::string> consumeQuoted() {
    if (*next_ != '"') return std::nullopt;
    std::string text;
    for (++next_; next_ != end_ && *next_ != '"'; ++next_) {
      if (*next_ == '\\' && next_ + 1 != end_ && (next_[1] == '"' || next_[1] == '\\')) ++next_;
      text += *next_;
    }
    if (next_ == end_) return std::nullopt;
    ++next_;
    return text;
  }

 private:
  [[nodiscard]] std::size_t measureSeparator(const char* at) const {
    if (isSpace(*at) || *at == ',') return 1;
    const std::string_view rest(at, end_);
    if (*at == '#' && allowsComments_) return measureClassicComment(rest);
    return *at == noBreakSpace[0] && rest.starts_with(noBreakSpace) ? noBreakSpace.size() : 0;
  }

  const char* next_;
  const char* end_;
  bool allowsComments_;
};

std::optional<double> parseInteger(std::string_view token) {
  const bool negative = token.starts_with('-');
  const std::string_view digits = token.substr(negative || token.starts_with('+') ? 1 : 0);
  if (startsWithIgnoringCase(digits, "0x")) {
    std::uint32_t bits = 0;
    const char* end = digits.data() + digits.size();
    const auto result = std::from_chars(digits.data() + 2, end, bits, 16);
    if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
    return (negative ? -1.0 : 1.0) * static_cast<std::int32_t>(bits);
  }
  const std::optional<double> number = parseNumber(token);
  if (!number || *number != std::floor(*number) || *number < INT32_MIN || *number > UINT32_MAX) {
    return std::nullopt;
  }
  return static_cast<std::int32_t>(static_cast<std::int64_t>(*number));
}

[[gnu::noinline]] std::optional<double> parseToken(std::string_view token, Element element) {
  if (element == Element::Bool) {
    if (equalIgnoringCase(token, "true") || token == "1") return 1;
    if (equalIgnoringCase(token, "false") || token == "0") return 0;
    return std::nullopt;
  }
  return element == Element::Int32 || element == Element::Image ? parseInteger(token)
                                                                : parseNumber(token);
}

bool isFloatingPoint(Element element) {
  return element != Element::Bool && element != Element::Int32 && element != Element::Image;
}

/// Appends items up to the first invalid one, which it returns.
[[gnu::flatten]] std::optional<std::string_view> readNumbers(ItemScanner items, Element element,
                                                             std::vector<double>& numbers) {
  const bool isReal = isFloatingPoint(element);
  while (true) {
    if (isReal) items.consumeShortNumbers(numbers);
    if (!items.advance()) return std::nullopt;
    if (double number = 0; isReal && items.consumeNumber(number)) {
      numbers.push_back(number);
      continue;
    }
    const std::string_view token = items.consumeToken();
    const std::optional<double> number = parseToken(token, element);
    if (!number) return token;
    numbers.push_back(*number);
  }
}

std::size_t countCommasBetweenDigits(std::string_view token) {
  std::size_t count = 0;
  for (std::size_t i = 1; i + 1 < token.size(); ++i) {
    if (token[i] == ',' && isDigit(token[i - 1]) && isDigit(token[i + 1])) ++count;
  }
  return count;
}

/// Whether a list that is complete with commas as separators is also complete with decimal commas,
/// and is spaced as only the latter would be: "0 0,5 1", but not "0 0 0,1 0 0" or "0,0,0 1,1,1".
bool hasAmbiguousCommas(std::string_view text, std::size_t width) {
  if (width == 2 || text.contains('.')) return false;
  const std::vector<std::string_view> tokens = split(text);
  bool splitsAnElement = false;
  std::size_t numbersBefore = 0;
  for (const std::string_view token : tokens) {
    const std::size_t commas = countCommasBetweenDigits(token);
    if (commas > 1) return false;
    splitsAnElement |= commas == 1 && (width == 1 || (numbersBefore + 1) % width != 0);
    numbersBefore += 1 + commas;
  }
  return splitsAnElement && tokens.size() > 1 && tokens.size() % width == 0;
}

ValueProblem describeInvalidToken(std::string_view token, Element element) {
  const char* expected = isFloatingPoint(element)   ? "a finite number"
                         : element == Element::Bool ? "true or false"
                                                    : "a 32-bit integer";
  const bool isAscii = std::ranges::all_of(token, [](unsigned char c) { return c < 0x80; });
  return {fmt::format("has '{}' where {} is expected", truncateText(token), expected),
          isAscii ? "" : "it contains a non-ASCII character, such as a typographic minus"};
}

std::optional<Value> parseStrings(std::string_view text, FieldType type, Encoding encoding,
                                  std::optional<ValueProblem>& problem) {
  using Strings = std::vector<std::string>;
  if (encoding != Encoding::classic) {
    if (!type.multiple) return Value(Strings{std::string(text)});
    text = trimWhitespace(text);
    if (!text.empty() && !text.starts_with('"')) return Value(Strings{std::string(text)});
  }
  Strings strings;
  for (ItemScanner items(text, encoding); items.advance();) {
    std::optional<std::string> string = items.consumeQuoted();
    if (!string) {
      problem = {"needs each string between a pair of double quotes", ""};
      break;
    }
    strings.push_back(std::move(*string));
  }
  if (!type.multiple) strings.resize(1);
  return Value(std::move(strings));
}

}  // namespace

std::optional<Value> parseValue(std::string_view text, FieldType type, Encoding encoding,
                                std::optional<ValueProblem>& problem) {
  if (type.element == Element::String) return parseStrings(text, type, encoding, problem);

  if (encoding == Encoding::html && type == FieldType{Element::Color, false}) {
    if (const std::optional<glm::dvec3> color = parseCssColor(text)) return Value(*color);
  }

  thread_local std::vector<double> scratch;
  std::vector<double>& numbers = scratch;
  numbers.clear();
  const std::size_t width = type.width();
  const bool isList = type.multiple || type.element == Element::Image;
  if (const auto token = readNumbers({text, encoding}, type.element, numbers)) {
    problem = describeInvalidToken(*token, type.element);
  } else if (!isList && !numbers.empty() && numbers.size() != width) {
    problem = {fmt::format("needs {} {}, but has {}", width, width == 1 ? "value" : "numbers",
                           numbers.size()),
               getDecimalCommaHelp(text)};
  } else if (numbers.size() % width != 0) {
    problem = {
        fmt::format("needs {} numbers for each value, but has {} in all", width, numbers.size()),
        getDecimalCommaHelp(text)};
  } else if (isList && isFloatingPoint(type.element) && encoding != Encoding::json &&
             hasAmbiguousCommas(text, width)) {
    problem = {"has commas that could be separators or decimal commas", getDecimalCommaHelp(text)};
  }
  if (!isList && numbers.size() < width) return std::nullopt;
  return Value(std::span<const double>(numbers).first(
      isList ? numbers.size() - numbers.size() % width : width));
}

std::string getDecimalCommaHelp(std::string_view text) {
  for (const std::string_view token : split(text)) {
    if (countCommasBetweenDigits(token) == 1 && !token.contains('.')) {
      return "a comma separates numbers in X3D; if these are decimal commas, write 1.5 for 1,5";
    }
  }
  return {};
}

Value makeZeroValue(FieldType type) {
  if (type.multiple || type.element == Element::Node) return {};
  if (type.element == Element::String) return Value(std::vector<std::string>(1));
  std::array<double, 16> numbers{};
  const std::size_t width = type.element == Element::Image ? 3 : type.width();
  if (type.element == Element::Rotation) numbers[2] = 1;
  if (type.element == Element::Vec4f || type.element == Element::Vec4d) numbers[3] = 1;
  if (width > 4) {
    for (std::size_t i = 0; i < width; i += width == 9 ? 4 : 5) numbers[i] = 1;
  }
  return Value(std::span<const double>(numbers).first(width));
}

}  // namespace orrery
