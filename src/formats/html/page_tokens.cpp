#include "formats/html/page_tokens.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <unordered_map>

#include "base/strings.hpp"

namespace orrery {
namespace {

bool isIdentifierCharacter(char c) {
  return (toLowerCase(c) >= 'a' && toLowerCase(c) <= 'z') || isDigit(c) || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}

/// The length of the string or regular expression at the start of `code`, with its delimiters.
std::size_t measureDelimited(std::string_view code) {
  bool isInClass = false;
  for (std::size_t i = 1; i < code.size(); ++i) {
    if (code[i] == '\\') {
      ++i;
    } else if ((code[i] == code[0] && !isInClass) || (code[i] == '\n' && code[0] != '`')) {
      return i + 1;
    } else if (code[0] == '/' && (code[i] == '[' || code[i] == ']')) {
      isInClass = code[i] == '[';
    }
  }
  return code.size();
}

std::size_t measureComment(std::string_view code) {
  if (code.starts_with("//") || code.starts_with("<!--")) {
    return std::min(code.find_first_of("\r\n"), code.size());
  }
  return code.starts_with("/*") ? std::min(code.find("*/", 2), code.size() - 2) + 2 : 0;
}

std::size_t measureOperator(std::string_view code) {
  if (code.starts_with("=>") || code.starts_with("?.")) return 2;
  if (!std::string_view("=!<>+-*/").contains(code[0])) return 1;
  return std::min(code.find_first_not_of('=', 1), code.size());
}

struct TokenRange {
  std::size_t first;
  std::size_t end;
};

class ReachabilityAnalyzer {
 public:
  explicit ReachabilityAnalyzer(const PageTokens& tokens)
      : tokens_(tokens), skipTargets_(tokens.size()), isAutomatic_(tokens.size()) {}

  std::vector<bool> analyze() {
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      indexFunction(i);
      indexUserHandler(i);
    }
    for (pending_.push_back({0, tokens_.size()}); !pending_.empty();) {
      const TokenRange range = pending_.back();
      pending_.pop_back();
      for (std::size_t i = range.first; i < range.end;) {
        if (skipTargets_[i] > i) {
          i = skipTargets_[i];
        } else {
          markAutomatic(i++);
        }
      }
    }
    return std::move(isAutomatic_);
  }

 private:
  void skip(std::size_t first, std::size_t end) {
    if (first < tokens_.size()) skipTargets_[first] = std::max(skipTargets_[first], end);
  }

  /// The body of the function expression that starts at `index`, if there is one.
  [[nodiscard]] std::optional<TokenRange> findFunctionBody(std::size_t index) const {
    if (tokens_.matches(index, "async")) ++index;
    const bool hasKeyword = tokens_.matches(index, "function");
    if (hasKeyword) index += tokens_.isName(index + 1) ? 2 : 1;
    if (index >= tokens_.size()) return std::nullopt;
    const std::size_t next = std::max<std::size_t>(tokens_[index].partner, index) + 1;
    if (hasKeyword && tokens_.matches(next, "{"))
      return TokenRange{next, tokens_[next].partner + 1};
    if (!tokens_.matches(next, "=>")) return std::nullopt;
    return TokenRange{next + 1, tokens_.findExpressionEnd(next + 1)};
  }

  /// A named function runs only if automatic code mentions its name. An anonymous one is assumed
  /// to run with the code around it.
  void indexFunction(std::size_t index) {
    const std::string_view name = tokens_[index].text;
    if (!tokens_.isName(index) || isListed(name, "if for while switch catch with function")) return;
    std::optional<TokenRange> body;
    if (tokens_.matches(index + 1, "=") || tokens_.matches(index + 1, ":")) {
      // A library calls options such as `success`, and the browser calls `onload`.
      if (name.starts_with("on") ||
          isListed(name, "ready success complete done step init enterFrame exitFrame"))
        return;
      body = findFunctionBody(index + 2);
    } else if (tokens_.matches(index + 1, "(")) {
      const std::size_t brace = tokens_[index + 1].partner + 1;
      const std::size_t before = index - (tokens_.matches(index - 2, "async") ? 3 : 2);
      const bool isExpression = tokens_.matches(index - 1, "function") &&
                                (tokens_.matches(before, "(") || tokens_.matches(before, ",") ||
                                 tokens_.matches(before, "=") || tokens_.matches(before, "!"));
      if (tokens_.matches(brace, "{") && !isExpression && name != "constructor") {
        body = {brace, tokens_[brace].partner + 1};
      }
    }
    if (!body || tokens_.matches(body->end, "(")) return;
    bodiesByName_[name].push_back(*body);
    skip(index, body->end);
  }

  void indexUserHandler(std::size_t index) {
    const std::string_view name = tokens_[index].text;
    if (!tokens_.isName(index)) return;
    if (tokens_.matches(index + 1, "=")) {
      if (name.starts_with("on") && isUserEvent(name.substr(2))) {
        skip(index, tokens_.findExpressionEnd(index + 2));
      }
    } else if (tokens_.matches(index + 1, "(")) {
      const bool registers = isListed(name, "addEventListener attachEvent on one bind delegate") &&
                             tokens_.isString(index + 2) && isUserEvent(tokens_[index + 2].text);
      const bool isShorthand = tokens_.matches(index - 1, ".") &&
                               (isUserEvent(name) || isListed(name, "hover slider onChange"));
      if (registers || isShorthand) skip(index, tokens_[index + 1].partner + 1);
    }
  }

  void markAutomatic(std::size_t index) {
    isAutomatic_[index] = true;
    std::string_view name = tokens_[index].text;
    if (tokens_.isString(index)) {
      // setTimeout("tick()", 10)
      if (!isListed(tokens_[index - 2].text, "setTimeout setInterval")) return;
      name = name.substr(0, name.find('('));
    }
    if (auto entry = bodiesByName_.extract(name)) pending_.append_range(entry.mapped());
  }

  const PageTokens& tokens_;
  std::vector<std::size_t> skipTargets_;
  std::vector<bool> isAutomatic_;
  std::unordered_map<std::string_view, std::vector<TokenRange>> bodiesByName_;
  std::vector<TokenRange> pending_;
};

}  // namespace

void PageTokens::append(std::string_view code, std::uint32_t unit) {
  std::vector<std::uint32_t> openBrackets;
  bool startsLine = true;
  const auto add = [&](std::string_view text, PageToken::Kind kind) {
    tokens_.push_back({text, kind, startsLine, unit, static_cast<std::uint32_t>(tokens_.size())});
    startsLine = false;
  };
  for (std::size_t length = 0; !code.empty(); code.remove_prefix(length)) {
    const char c = code[0];
    const std::size_t previous = tokens_.size() - 1;
    const bool followsOperand = (isName(previous) && !matches(previous, "return")) ||
                                isString(previous) || matches(previous, ")") ||
                                matches(previous, "]");
    if (length = isSpace(c) ? 1 : measureComment(code); length != 0) {
      startsLine = startsLine || c == '\n' || c == '\r';
    } else if (isIdentifierCharacter(c)) {
      length = std::ranges::find_if_not(code, isIdentifierCharacter) - code.begin();
      add(code.substr(0, length), PageToken::Kind::name);
    } else if (c == '"' || c == '\'' || c == '`' || (c == '/' && !followsOperand)) {
      length = measureDelimited(code);
      add(code.substr(1, std::max<std::size_t>(length, 2) - 2), PageToken::Kind::string);
    } else {
      length = measureOperator(code);
      add(code.starts_with("?.") ? code.substr(1, 1) : code.substr(0, length),
          PageToken::Kind::other);
      const auto index = static_cast<std::uint32_t>(tokens_.size() - 1);
      if (c == '(' || c == '[' || c == '{') openBrackets.push_back(index);
      if ((c == ')' || c == ']' || c == '}') && !openBrackets.empty()) {
        std::swap(tokens_[index].partner, tokens_[openBrackets.back()].partner);
        openBrackets.pop_back();
      }
    }
  }
  add(";", PageToken::Kind::other);
}

const PageToken& PageTokens::operator[](std::size_t index) const {
  static constexpr PageToken emptyToken{};
  return index < tokens_.size() ? tokens_[index] : emptyToken;
}

bool PageTokens::matches(std::size_t index, std::string_view text) const {
  return !isString(index) && (*this)[index].text == text;
}

std::size_t PageTokens::findExpressionEnd(std::size_t index) const {
  constexpr std::size_t maxTermCount = 200;  // Keeps the analysis linear.
  for (std::size_t count = 0; index < size() && count < maxTermCount; ++count) {
    if (matches(index, ";") || matches(index, ",") || tokens_[index].partner < index) break;
    // Automatic semicolon insertion.
    const bool followsOperand =
        tokens_[index - (count == 0 ? 0 : 1)].kind != PageToken::Kind::other ||
        (count != 0 && tokens_[index - 1].partner < index - 1);
    if (count != 0 && tokens_[index].startsLine && isName(index) && followsOperand) break;
    index = tokens_[index].partner + 1;
  }
  return std::min(index, size());
}

std::vector<bool> PageTokens::findAutomaticCode() const {
  return ReachabilityAnalyzer(*this).analyze();
}

bool isListed(std::string_view word, std::string_view list) {
  for (std::size_t start = 0; start < list.size();) {
    const std::size_t end = std::min(list.find(' ', start), list.size());
    if (equalIgnoringCase(list.substr(start, end - start), word)) return true;
    start = end + 1;
  }
  return false;
}

bool isUserEvent(std::string_view event) {
  if (event.starts_with("on")) event.remove_prefix(2);
  for (const std::string_view family : {"mouse", "pointer", "touch", "drag", "device", "gamepad"}) {
    if (startsWithIgnoringCase(event, family)) return true;
  }
  return isListed(event.substr(0, event.find_first_of(" .")),
                  "auxclick blur change click contextmenu dblclick DOMMouseScroll drop focus "
                  "fullscreenchange input keydown keypress keyup orientationchange paste resize "
                  "scroll slide submit wheel");
}

}  // namespace orrery
