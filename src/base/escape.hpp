// Escapes user text for CSV, JSON, XML and terminals.
#pragma once

#include <string>
#include <string_view>

namespace orrery {

/// Quotes `text` if CSV requires it, and prefixes an apostrophe if a spreadsheet would evaluate it.
[[nodiscard]] std::string quoteCsv(std::string_view text);
/// Removes the apostrophe that `quoteCsv` prefixed from an unquoted cell.
[[nodiscard]] std::string_view removeFormulaGuard(std::string_view cell);
[[nodiscard]] std::string quoteJson(std::string_view text);
/// Replaces control characters with '?'.
[[nodiscard]] std::string escapeTerminal(std::string_view text);
/// Replaces invalid UTF-8 sequences with U+FFFD.
[[nodiscard]] std::string sanitizeUtf8(std::string_view text);
/// The result is valid in XML character data and in an attribute value.
[[nodiscard]] std::string escapeXml(std::string_view text);

}  // namespace orrery
