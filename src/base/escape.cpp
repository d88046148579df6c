#include "base/escape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace orrery {
namespace {

/// Skips leading apostrophes, so that the formula guard is always reversible.
bool looksLikeFormula(std::string_view text) {
  const std::size_t first = text.find_first_not_of("' ");
  return first != std::string_view::npos && std::string_view("=+-@\t\r\n").contains(text[first]);
}

}  // namespace

std::string quoteCsv(std::string_view text) {
  std::string cell = looksLikeFormula(text) ? "'" : "";
  // Some spreadsheets split at semicolons and tabs, and some readers trim cells.
  if (text.find_first_of(",\";\t\r\n ") == std::string_view::npos) return cell.append(text);
  cell.insert(0, 1, '"');
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell += '"';
}

std::string_view removeFormulaGuard(std::string_view cell) {
  return cell.starts_with('\'') && looksLikeFormula(cell) ? cell.substr(1) : cell;
}

std::string quoteJson(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string escapeTerminal(std::string_view text) {
  std::string escaped(text);
  std::ranges::replace_if(escaped, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return escaped;
}

std::string sanitizeUtf8(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) {
    return std::string(text);
  }
  return nlohmann::json::parse(quoteJson(text)).get<std::string>();
}

std::string escapeXml(std::string_view text) {
  constexpr std::string_view replacement = "\xEF\xBF\xBD";
  std::string escaped;
  for (const char c : sanitizeUtf8(text)) {
    switch (c) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '\'': escaped += "&#39;"; break;
      case '"': escaped += "&quot;"; break;
      case '\t':
      case '\n':
      case '\r': escaped += fmt::format("&#{};", int{c}); break;
      default:
        escaped += static_cast<unsigned char>(c) < ' ' ? replacement : std::string_view(&c, 1);
    }
    // Like the control characters, U+FFFE and U+FFFF are not allowed in XML, even as references.
    if (escaped.ends_with("\xEF\xBF\xBE") || escaped.ends_with("\xEF\xBF\xBF")) {
      escaped.back() = replacement.back();
    }
  }
  return escaped;
}

}  // namespace orrery
