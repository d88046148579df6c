#include "script/analysis/tokens.hpp"

#include <algorithm>
#include <utility>

#include "base/strings.hpp"

namespace orrery::script {
namespace {

constexpr std::size_t invalidLength = std::string_view::npos;

/// The length of the string or regular expression that `text` starts with, without flags.
std::size_t measureQuoted(std::string_view text) {
  bool isInClass = false;
  for (std::size_t i = 1; i < text.size() && text[i] != '\n'; ++i) {
    if (text[i] == '\\') {
      i += text.substr(i + 1).starts_with("\r\n") ? 2 : 1;
    } else if (text[0] == '/' && (text[i] == '[' || text[i] == ']')) {
      isInClass = text[i] == '[';
    } else if (text[i] == text[0] && !isInClass) {
      return i + 1;
    }
  }
  return invalidLength;
}

/// The length of the white space character or comment that `text` starts with.
std::size_t measureBlank(std::string_view text) {
  if (text.starts_with("//") || text.starts_with("<!--")) {
    return std::min(text.find_first_of("\r\n"), text.size());
  }
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  if (text.starts_with(noBreakSpace)) return noBreakSpace.size();
  return static_cast<unsigned char>(text[0]) <= ' ' ? 1 : 0;
}

std::size_t measureWord(std::string_view text) {
  std::size_t length = 1;
  while (length < text.size() &&
         (isWordCharacter(text[length]) || isContinuationByte(text[length]))) {
    ++length;
  }
  return length;
}

std::size_t measureNumber(std::string_view text) {
  std::size_t length = std::min(text.find_first_not_of("0123456789_"), text.size());
  const bool isLegacyOctal = length > 1 && text[0] == '0';
  if (!isLegacyOctal && text.substr(length).starts_with('.')) ++length;
  while (length < text.size() && isWordCharacter(text[length])) ++length;
  return length;
}

std::size_t measurePunctuator(std::string_view text) {
  constexpr std::string_view longPunctuators =
      ">>>= === !== <<= >>= **= &&= ||= ?\?= ... == != <= >= => ++ -- += -= *= /= %= &= |= ^=";
  if (text.size() < 2 || !std::string_view("=<>*&|?.+-").contains(text[1])) return 1;
  for (const std::size_t length : {4, 3, 2}) {
    if (length <= text.size() && containsWord(longPunctuators, text.substr(0, length))) {
      return length;
    }
  }
  return 1;
}

}  // namespace

class Tokenizer {
 public:
  explicit Tokenizer(std::string_view code) : rest_(code) {}

  std::optional<TokenList> tokenize() && {
    // U+2028 and U+2029 end a line comment.
    if (rest_.contains("\xE2\x80\xA8") || rest_.contains("\xE2\x80\xA9")) return std::nullopt;
    while (!rest_.empty()) {
      if (const std::size_t length = measureBlank(rest_); length != 0) {
        isAtLineStart_ |= rest_.substr(0, length).find_first_of("\r\n") != std::string_view::npos;
        rest_.remove_prefix(length);
      } else if (readToken()) {
        isAtLineStart_ = false;
      } else {
        return std::nullopt;
      }
    }
    if (openBracket_ != invalidToken) return std::nullopt;
    return std::move(list_);
  }

 private:
  bool addToken(Token::Kind kind, std::size_t length) {
    if (length == invalidLength) return false;
    const bool isString = kind == Token::Kind::string;
    list_.tokens_.push_back(
        {.kind = kind,
         .text = isString ? rest_.substr(1, length - 2) : rest_.substr(0, length),
         .parent = openBracket_});
    rest_.remove_prefix(length);
    return true;
  }

  void openBracket(std::size_t length) {
    addToken(Token::Kind::punctuator, length);
    openBracket_ = list_.size() - 1;
  }

  bool closeBracket() {
    if (openBracket_ == invalidToken) return false;
    const std::size_t opening = std::exchange(openBracket_, list_[openBracket_].parent);
    list_.tokens_[opening].partner = list_.size();
    addToken(Token::Kind::punctuator, 1);
    list_.tokens_.back().partner = opening;
    if (!list_[opening].is("${")) return true;
    list_.tokens_.back().text = "}$";
    return readTemplateText();
  }

  bool readTemplateText() {
    for (std::size_t i = 0; i < rest_.size(); i += rest_[i] == '\\' ? 2 : 1) {
      if (rest_[i] != '`' && !rest_.substr(i).starts_with("${")) continue;
      addToken(Token::Kind::templateText, i);
      rest_[0] == '`' ? rest_.remove_prefix(1) : openBracket(2);
      return true;
    }
    return false;
  }

  bool readSlash() {
    const std::size_t previous = list_.size() - 1;
    const bool canDivide = list_.canEndExpression(previous);
    // Only a parser can tell which of the two a slash starts here.
    if (list_[previous].isAnyOf("} ++ --") || list_.isKeyword(previous, "of yield await") ||
        (canDivide && isAtLineStart_ && list_[previous].kind == Token::Kind::word)) {
      return false;
    }
    return canDivide ? addToken(Token::Kind::punctuator, measurePunctuator(rest_))
                     : addToken(Token::Kind::regex, measureQuoted(rest_));
  }

  bool readToken() {
    const char first = rest_[0];
    const char second = rest_.size() > 1 ? rest_[1] : ' ';
    if (isDigit(first) || (first == '.' && isDigit(second))) {
      return addToken(Token::Kind::number, measureNumber(rest_));
    }
    if (isWordCharacter(first) || first == '#') {
      return addToken(Token::Kind::word, measureWord(rest_));
    }
    if (first == '?' && second == '.' && (rest_.size() == 2 || !isDigit(rest_[2]))) {
      std::size_t next = 2;
      while (next < rest_.size() && measureBlank(rest_.substr(next)) != 0) {
        next += measureBlank(rest_.substr(next));
      }
      const bool isBeforeBracket =
          next < rest_.size() && (rest_[next] == '[' || rest_[next] == '(');
      rest_.remove_prefix(isBeforeBracket ? 2 : 1);
      return true;
    }
    switch (first) {
      case '"':
      case '\'': return addToken(Token::Kind::string, measureQuoted(rest_));
      case '`': rest_.remove_prefix(1); return readTemplateText();
      case '/': return readSlash();
      case '(':
      case '[':
      case '{': openBracket(1); return true;
      case ')':
      case ']':
      case '}': return closeBracket();
      default: break;
    }
    const bool isCommentEnd = rest_.starts_with("-->") && (isAtLineStart_ || list_.size() == 0);
    return first != '\\' && static_cast<unsigned char>(first) < 0x80 && !isCommentEnd &&
           addToken(Token::Kind::punctuator, measurePunctuator(rest_));
  }

  std::string_view rest_;
  TokenList list_;
  std::size_t openBracket_ = invalidToken;
  bool isAtLineStart_ = false;
};

bool Token::isAnyOf(std::string_view spellings) const {
  return isSyntax() && containsWord(spellings, text);
}

std::optional<TokenList> TokenList::tokenize(std::string_view code) {
  return Tokenizer(code).tokenize();
}

bool TokenList::isStatementHead(std::size_t parenthesis) const {
  return isKeyword(parenthesis - 1, "if while for with switch") ||
         ((*this)[parenthesis - 1].is("await") && isKeyword(parenthesis - 2, "for"));
}

bool TokenList::canEndExpression(std::size_t index) const {
  const Token& token = (*this)[index];
  if (token.is(")")) return !isStatementHead(token.partner);
  if (token.kind == Token::Kind::punctuator) return token.isAnyOf("] }");
  return !isKeyword(index,
                    "return typeof case in instanceof void delete new else do throw extends "
                    "default var const break continue debugger");
}

bool isWordCharacter(char c) {
  const char lower = toLowerCase(c);
  const auto byte = static_cast<unsigned char>(c);
  // These UTF-8 lead bytes start no white space.
  const bool isLetterLead = (byte >= 0xC3 && byte <= 0xE0) || (byte >= 0xE4 && byte <= 0xED);
  return (lower >= 'a' && lower <= 'z') || isDigit(c) || c == '_' || c == '$' || isLetterLead;
}

bool containsWord(std::string_view words, std::string_view word) {
  if (word.empty() || word.contains(' ')) return false;
  for (std::size_t start = words.find(word); start != std::string_view::npos;
       start = words.find(word, start + 1)) {
    const std::size_t end = start + word.size();
    if ((start == 0 || words[start - 1] == ' ') && (end == words.size() || words[end] == ' ')) {
      return true;
    }
  }
  return false;
}

}  // namespace orrery::script
