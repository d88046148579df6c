#include "orrery/diagnostic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace orrery {
namespace {

std::string formatReport(const std::vector<Diagnostic>& diagnostics) {
  std::string report;
  for (const Diagnostic& diagnostic : diagnostics) report += toString(diagnostic);
  return report;
}

// Text from a scene must not send control sequences to the terminal.
std::string replaceControlCharacters(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return (c < ' ' && c != '\n') || c == 0x7F; }, ' ');
  return text;
}

}  // namespace

std::string toString(const Diagnostic& diagnostic) {
  constexpr std::array severities{"note", "warning", "error"};
  const Location& location = diagnostic.location;
  std::string text = location.file.empty() ? "orrery" : location.file;
  if (location.line != 0)
    text += fmt::format(":{}:{}", location.line, std::max(location.column, 1U));
  text += fmt::format(": {}: {}", severities.at(static_cast<std::size_t>(diagnostic.severity)),
                      diagnostic.message);
  text += diagnostic.code.empty() ? "\n" : fmt::format(" [{}]\n", diagnostic.code);
  if (!location.excerpt.empty()) {
    text += fmt::format("  {}\n  {}^\n", location.excerpt, std::string(location.caret, ' '));
  }
  if (!diagnostic.help.empty()) text += fmt::format("  help: {}\n", diagnostic.help);
  return replaceControlCharacters(std::move(text));
}

Error::Error(std::vector<Diagnostic> diagnostics)
    : std::runtime_error(formatReport(diagnostics)), diagnostics_(std::move(diagnostics)) {}

Error::Error(std::string code, std::string message, Location location, std::string help)
    : Error(std::vector{Diagnostic{Severity::error, std::move(code), std::move(location),
                                   std::move(message), std::move(help)}}) {}

}  // namespace orrery
