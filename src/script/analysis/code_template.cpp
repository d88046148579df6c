#include "script/analysis/code_template.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include "base/strings.hpp"
#include "script/analysis/field_names.hpp"
#include "script/analysis/tokens.hpp"

namespace orrery::script {
namespace {

constexpr std::string_view plainKeywords =
    "function var let const if else for while do switch case default break continue return new "
    "throw true false null";
constexpr std::string_view builtInConstants = "undefined NaN Infinity TRUE FALSE NULL";
constexpr std::string_view builtInFunctions =
    "print trace parseInt parseFloat isNaN isFinite Array Number String Error";
constexpr std::string_view operatorsAfterRead = ", ; ) ] } : ? + - * / % < > <= >= == != === !==";

class CodeTemplateBuilder {
 public:
  CodeTemplateBuilder(std::string_view code, const TokenList& tokens, const NodeType& scriptType)
      : code_(code), tokens_(tokens), scriptType_(scriptType) {}

  std::optional<CodeTemplate> build() && {
    for (std::size_t index = 0; index < tokens_.size(); ++index) {
      if (tokens_.isKeyword(index, "function")) declareFunction(index);
      if (tokens_.isKeyword(index, "var let const")) declareVariables(index);
    }
    for (std::size_t index = 0; index < tokens_.size(); ++index) {
      if (!rewriteToken(index)) return std::nullopt;
    }
    std::string parameters = "$fields";
    for (std::size_t i = 0; i < constants_.size(); ++i) parameters += fmt::format(", ${}", i);
    return CodeTemplate{fmt::format("(function ({}) {{{}{}\n;return {{{}}}; }})", parameters, body_,
                                    code_.substr(copiedLength_), functionList_),
                        std::move(constants_)};
  }

 private:
  /// Records that a name is declared between two tokens. The range may be smaller than the scope.
  void declare(std::size_t index, std::size_t first, std::size_t last) {
    if (tokens_[index].kind != Token::Kind::word) return;
    scopesByName_[tokens_[index].text].emplace_back(first == invalidToken ? 0 : first, last);
  }

  void declareFunction(std::size_t keyword) {
    const std::size_t parameters = keyword + 2;
    const bool isTopLevel = tokens_[keyword].parent == invalidToken &&
                            (keyword == 0 || tokens_[keyword - 1].isAnyOf("; }"));
    if (!isTopLevel || !tokens_[parameters].is("(")) return;
    declare(keyword + 1, 0, invalidToken);
    topLevelFunctions_.push_back(keyword);
    functionList_.append(tokens_[keyword + 1].text).append(",");
    const std::size_t end = tokens_[tokens_[parameters].partner + 1].partner;
    for (std::size_t index = parameters + 1; index < tokens_[parameters].partner; ++index) {
      if (tokens_[index].parent == parameters && tokens_[index - 1].isAnyOf("( ,")) {
        declare(index, parameters, end);
      }
    }
  }

  void declareVariables(std::size_t keyword) {
    const std::size_t parent = tokens_[keyword].parent;
    std::size_t first = parent;
    if (tokens_[keyword].is("var")) {
      while (tokens_[first].parent != invalidToken) first = tokens_[first].parent;
    }
    std::size_t last = tokens_[first].partner;
    if (tokens_[first].is("(") && tokens_[last + 1].is("{")) last = tokens_[last + 1].partner;
    const auto declareVariable = [&](std::size_t index) {
      declare(index, first, last);
      // A top-level variable can hold a handler, as in `var set_b = set_a`.
      if (first == invalidToken && tokens_[index].kind == Token::Kind::word) {
        functionList_.append(tokens_[index].text).append(",");
      }
    };
    declareVariable(keyword + 1);
    for (std::size_t index = keyword + 2; index < tokens_.size(); ++index) {
      if (tokens_[index].parent != parent || tokens_[index].is(";")) break;
      // A line break may end the statement.
      const std::string_view gap(tokens_[index - 1].text.end(), tokens_[index].text.begin());
      if (!tokens_[index - 1].is(",") && gap.find_first_of("\r\n") != std::string_view::npos) break;
      if (tokens_[index].is(",")) declareVariable(index + 1);
      if (tokens_[index].isAnyOf("( [ {")) index = tokens_[index].partner;
    }
  }

  /// Returns false if the code is not suitable.
  bool rewriteToken(std::size_t index) {
    const Token& token = tokens_[index];
    if (token.kind == Token::Kind::number) rewriteNumber(index);
    // Only top-level functions are allowed, since any other would have its own variables.
    if (token.is("=>")) return false;
    if (token.is("{") && tokens_[index - 1].is(")")) {
      const std::size_t parenthesis = tokens_[index - 1].partner;
      return tokens_.isStatementHead(parenthesis) ||
             std::ranges::contains(topLevelFunctions_, parenthesis - 2);
    }
    if (token.kind != Token::Kind::word || tokens_[index - 1].is(".")) return true;
    const bool isKey = tokens_[token.parent].is("{") && tokens_[index - 1].isAnyOf("{ ,") &&
                       tokens_[index + 1].is(":");
    if (token.isAnyOf(plainKeywords) ||
        (isKey && tokens_[token.parent - 1].isAnyOf("= ( , return"))) {
      return true;
    }
    if (token.text.starts_with('$')) return false;

    const auto scopes = scopesByName_.find(token.text);
    if (isFieldVariable(token.text)) {
      const bool mayBeShorthand = tokens_[index - 1].isAnyOf("{ ,") &&
                                  tokens_[token.parent].is("{") &&
                                  tokens_[index + 1].isAnyOf(", }");
      replace(token, fmt::format("$fields.{}", token.text));
      return scopes == scopesByName_.end() && !mayBeShorthand;
    }
    if (scopes == scopesByName_.end()) return readsBuiltIn(index);
    return std::ranges::any_of(scopes->second, [&](const auto& scope) {
      return scope.first <= index && index <= scope.second;
    });
  }

  void rewriteNumber(std::size_t index) {
    const std::string_view text = tokens_[index].text;
    const bool isOctal = text.size() > 1 && text[0] == '0' && isDigit(text[1]);
    // The tokenizer splits 1e-5 at the sign.
    const bool isExponent = tokens_[index - 2].kind == Token::Kind::number &&
                            toLowerCase(tokens_[index - 2].text.back()) == 'e';
    if (!parseNumber(text) || isOctal || isExponent || tokens_[index + 1].is(":")) return;
    replace(tokens_[index], fmt::format(" ${}", constants_.size()));
    constants_.emplace_back(text);
  }

  [[nodiscard]] bool isFieldVariable(std::string_view name) const {
    for (FieldIndex index = firstDeclaredField; index < scriptType_.behaviourFields; ++index) {
      const Field& field = scriptType_.fields[index];
      if (field.name == name) return field.access != Access::inputOnly;
    }
    return false;
  }

  [[nodiscard]] bool readsBuiltIn(std::size_t index) const {
    const Token& token = tokens_[index];
    if (tokens_[index - 1].isAnyOf("++ --")) return false;
    const auto isOnlyRead = [&](std::size_t next) {
      // A closing bracket or a comma could belong to a destructuring pattern.
      return tokens_[next].isAnyOf(operatorsAfterRead) && !isAssignedPattern(token.parent);
    };
    if (token.isAnyOf(builtInConstants)) return isOnlyRead(index + 1);
    if (token.is("Math")) {
      const std::string_view member = tokens_[index + 2].text;
      const bool isConstant = !member.empty() && member[0] != toLowerCase(member[0]);
      return tokens_[index + 1].is(".") &&
             (isConstant ? isOnlyRead(index + 3) : tokens_[index + 3].is("("));
    }
    return tokens_[index + 1].is("(") &&
           (token.isAnyOf(builtInFunctions) || FieldType::named(token.text).has_value());
  }

  [[nodiscard]] bool isAssignedPattern(std::size_t bracket) const {
    for (; bracket != invalidToken; bracket = tokens_[bracket].parent) {
      if (tokens_[tokens_[bracket].partner + 1].isAnyOf("= += -= ++ --")) return true;
    }
    return false;
  }

  void replace(const Token& token, std::string_view replacement) {
    const auto offset = static_cast<std::size_t>(token.text.data() - code_.data());
    body_.append(code_.substr(copiedLength_, offset - copiedLength_)).append(replacement);
    copiedLength_ = offset + token.text.size();
  }

  std::string_view code_;
  const TokenList& tokens_;
  const NodeType& scriptType_;
  std::map<std::string_view, std::vector<std::pair<std::size_t, std::size_t>>> scopesByName_;
  std::vector<std::size_t> topLevelFunctions_;
  std::string functionList_;
  std::string body_;
  std::size_t copiedLength_ = 0;
  std::vector<std::string> constants_;
};

}  // namespace

std::optional<CodeTemplate> makeCodeTemplate(std::string_view code, const NodeType& scriptType) {
  constexpr std::size_t maxCodeBytes = 8192;
  if (code.size() > maxCodeBytes || code.contains('`')) return std::nullopt;
  const std::optional<TokenList> tokens = TokenList::tokenize(code);
  return tokens ? CodeTemplateBuilder(code, *tokens, scriptType).build() : std::nullopt;
}

std::string restoreNames(std::string_view message, std::span<const std::string> constants) {
  constexpr std::string_view fieldPrefix = "$fields.";
  std::string result;
  while (!message.empty()) {
    std::size_t index = constants.size();
    const char* end =
        std::from_chars(message.data() + 1, message.data() + message.size(), index).ptr;
    if (message.starts_with(fieldPrefix)) {
      message.remove_prefix(fieldPrefix.size());
    } else if (message.starts_with('$') && index < constants.size()) {
      result += constants[index];
      message.remove_prefix(end - message.data());
    } else {
      result += message.front();
      message.remove_prefix(1);
    }
  }
  return result;
}

}  // namespace orrery::script
