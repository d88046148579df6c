#include "script/analysis/numeric_expressions.hpp"

#include <algorithm>
#include <vector>

namespace orrery::script {
namespace {

constexpr std::string_view arithmeticOperators = "- * / % ** | & ^ ~ << >> >>>";
constexpr std::string_view arithmeticAssignments = "-= *= /= %= **= &= |= ^= <<= >>= >>>= ++ --";
/// Bound the time that deeply nested or chained code takes.
constexpr int maxNestingDepth = 16;
constexpr std::size_t maxExpressionLength = 200;

}  // namespace

NumericExpressions::NumericExpressions(const TokenList& tokens,
                                       std::span<const Field> declaredFields,
                                       const std::function<bool(std::size_t)>& isAssignedBefore)
    : tokens_(tokens) {
  std::vector<std::size_t> assignments;
  std::set<std::string_view> otherNames;
  for (const Field& field : declaredFields) {
    const bool isNumber = !field.type.multiple && field.type.width() == 1 &&
                          field.type.element != Element::String &&
                          field.type.element != Element::Node;
    (isNumber ? numericNames_ : otherNames).insert(field.name);
  }
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    if (token.kind != Token::Kind::word) continue;
    const bool isKey =
        token.is("length") && tokens[index + 1].is(":") && tokens[index - 1].isAnyOf("{ ,");
    const bool hasUnknownValue = isParameter(index) || isKey;
    if (!hasUnknownValue && tokens[index + 1].isAnyOf("= +=") && !tokens[token.parent].is("[") &&
        !tokens[tokens[token.parent].partner + 1].isAnyOf("= of in")) {
      assignments.push_back(index);
      numericNames_.insert(token.text);
    } else if (hasUnknownValue ||
               (!tokens[index + 1].isAnyOf(arithmeticAssignments) &&
                !tokens[index - 1].isAnyOf("++ --") && isAssignedBefore(index + 1))) {
      otherNames.insert(token.text);
    }
  }
  // Each round removes the names that depend on one that was removed.
  for (int round = 0; round == 0 || !otherNames.empty(); ++round) {
    if (round == maxNestingDepth) numericNames_.clear();
    for (const std::string_view name : otherNames) numericNames_.erase(name);
    otherNames.clear();
    for (const std::size_t index : assignments) {
      if (numericNames_.contains(tokens[index].text) &&
          !isNumeric(index + 2, findExpressionEnd(index + 2))) {
        otherNames.insert(tokens[index].text);
      }
    }
  }
}

std::size_t NumericExpressions::skipToken(std::size_t index) const {
  return (tokens_[index].isAnyOf("( [ { ${") ? tokens_[index].partner : index) + 1;
}

bool NumericExpressions::isParameter(std::size_t index) const {
  if (tokens_[index + 1].is("=>")) return true;
  if (!tokens_[index - 1].isAnyOf("( [ { , : ...") || tokens_[index + 1].isAnyOf(". [ ("))
    return false;
  std::size_t parent = tokens_[index].parent;
  for (int depth = 0; tokens_[parent].isAnyOf("[ {"); ++depth) {
    if (depth == maxNestingDepth) return true;
    parent = tokens_[parent].parent;
  }
  return tokens_[parent].is("(") && tokens_[tokens_[parent].partner + 1].isAnyOf("{ =>") &&
         !tokens_.isKeyword(parent - 1, "if for while switch");
}

std::size_t NumericExpressions::findExpressionEnd(std::size_t begin) const {
  std::size_t end = begin;
  for (std::size_t count = 0; end < tokens_.size() && !tokens_[end].isAnyOf("; , ) ] } }$");
       ++count) {
    if (count == maxExpressionLength) return begin;
    // A line break may end the statement.
    if (end != begin && tokens_[end].kind == Token::Kind::word &&
        (tokens_.canEndExpression(end - 1) || tokens_[end - 1].isAnyOf("++ --"))) {
      // Unless the word continues the expression, as in `a in b ? c : d`.
      return tokens_[end].isAnyOf("in instanceof") ? begin : end;
    }
    end = skipToken(end);
  }
  return end;
}

bool NumericExpressions::isNumeric(std::size_t begin, std::size_t end, int depth) const {
  if (begin >= end || depth > maxNestingDepth) return false;
  std::size_t termBegin = begin;
  for (std::size_t index = begin; index < end; index = skipToken(index)) {
    const Token& token = tokens_[index];
    // These have a lower precedence than arithmetic, and pass an operand on.
    if (token.isAnyOf("? , || && ?\? = += ||= &&= ?\?= => yield await")) return false;
    if (!token.is("+")) continue;
    if (!isNumericTerm(termBegin, index, depth)) return false;
    termBegin = index + 1;
  }
  return isNumericTerm(termBegin, end, depth);
}

bool NumericExpressions::isNumericTerm(std::size_t begin, std::size_t end, int depth) const {
  for (std::size_t index = begin; index < end; index = skipToken(index)) {
    if (tokens_[index].isAnyOf(arithmeticOperators)) return true;
  }
  if (begin < end && tokens_[begin].isAnyOf("++ --")) ++begin;
  if (begin < end && tokens_[end - 1].isAnyOf("++ --")) --end;
  if (begin == end) return false;
  const Token& last = tokens_[end - 1];
  if (last.is(")")) {
    const std::size_t opening = last.partner;
    if (opening == begin) return isNumeric(begin + 1, end - 1, depth + 1);
    return opening == begin + 1 ? tokens_[begin].isAnyOf("parseInt parseFloat Number")
                                : opening == begin + 3 && tokens_[begin].is("Math");
  }
  const bool isLength = end > begin + 1 && last.is("length") && tokens_[end - 2].is(".") &&
                        !tokens_[begin].is("typeof");
  if (end != begin + 1 && !isLength) return false;
  return last.kind == Token::Kind::number ||
         (last.kind == Token::Kind::word && numericNames_.contains(last.text));
}

}  // namespace orrery::script
