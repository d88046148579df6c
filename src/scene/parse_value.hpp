// Parsing of field values.
#pragma once

#include <string>
#include <string_view>

#include "orrery/value.hpp"
#include "scene/document.hpp"

namespace orrery {

struct ValueProblem {
  std::string message;  ///< Follows the field name: "needs 3 numbers, but has 5".
  std::string help;
};

/// Parses `text` as `type`, which must not be a node type. On failure, sets `problem` and returns
/// what a browser would use: the complete elements of a list, or else `nullopt`.
[[nodiscard]] std::optional<Value> parseValue(std::string_view text, FieldType type,
                                              Encoding encoding,
                                              std::optional<ValueProblem>& problem);

/// Help text if `text` appears to contain decimal commas (1,5 for 1.5); otherwise empty.
[[nodiscard]] std::string getDecimalCommaHelp(std::string_view text);

/// The default value of `type` in ISO/IEC 19775-1, clause 5: zeros, an identity or an empty list.
[[nodiscard]] Value makeZeroValue(FieldType type);

}  // namespace orrery
