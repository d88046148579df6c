// Errors, warnings and notes, as values. The library never prints.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace orrery {

/// A position in a text file. Lines and columns count characters from 1; line 0 is the whole file.
struct Location {
  std::string file{};
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::string excerpt{};    ///< The source line, or the part of a long one around the column.
  std::uint32_t caret = 0;  ///< The number of characters of `excerpt` before the position.
};

enum class Severity : std::uint8_t { note, warning, error };

struct Diagnostic {
  Severity severity = Severity::error;
  std::string code{};  ///< Stable across releases, such as "unknown-field".
  Location location{};
  std::string message{};  ///< Describes the problem.
  std::string help{};     ///< Suggests a fix; may be empty.
};

/// "FILE:LINE:COLUMN: error: message [code]", then the source line, a caret and the help.
/// Ends in a newline.
[[nodiscard]] std::string toString(const Diagnostic& diagnostic);

/// The one exception that the library throws on bad input. `what()` is the full report.
class Error : public std::runtime_error {
 public:
  explicit Error(std::vector<Diagnostic> diagnostics);
  Error(std::string code, std::string message, Location location = {}, std::string help = {});

  [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

 private:
  std::vector<Diagnostic> diagnostics_;
};

}  // namespace orrery
