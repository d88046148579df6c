// Proves that an expression is a number, so that `object[expression]` cannot name a field.
#pragma once

#include <functional>
#include <set>

#include "scene/node_type.hpp"
#include "script/analysis/tokens.hpp"

namespace orrery::script {

class NumericExpressions {
 public:
  /// `isAssignedBefore(next)` tells whether the token before `next` is an assignment target.
  NumericExpressions(const TokenList& tokens, std::span<const Field> declaredFields,
                     const std::function<bool(std::size_t)>& isAssignedBefore);

  /// For the tokens from `begin` to before `end`. False when in doubt.
  [[nodiscard]] bool isNumeric(std::size_t begin, std::size_t end, int depth = 0) const;

 private:
  [[nodiscard]] bool isNumericTerm(std::size_t begin, std::size_t end, int depth) const;
  [[nodiscard]] bool isParameter(std::size_t index) const;
  [[nodiscard]] std::size_t findExpressionEnd(std::size_t begin) const;
  /// The index after the token, or after the brackets that it opens.
  [[nodiscard]] std::size_t skipToken(std::size_t index) const;

  const TokenList& tokens_;
  /// The names that are only ever assigned numbers, in any scope.
  std::set<std::string_view> numericNames_{"length"};
};

}  // namespace orrery::script
