// Rewrites simple code so that many Scripts can share one compiled copy of it. A realm and compiled
// functions for each of a thousand Scripts overflow the processor's caches.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scene/node_type.hpp"

namespace orrery::script {

struct CodeTemplate {
  /// A function expression with the lines of the code. It takes an object whose properties are the
  /// Script's fields, and then `constants`. It returns an object of the top-level variables.
  std::string text;
  /// The numeric literals, in which generated Scripts often differ.
  std::vector<std::string> constants;
};

/// `nullopt` unless every variable of `code` is declared, is a field, or is a built-in that it
/// only reads. Such code cannot observe that it has no global object of its own.
[[nodiscard]] std::optional<CodeTemplate> makeCodeTemplate(std::string_view code,
                                                           const NodeType& scriptType);

/// Replaces the parameters of a CodeTemplate in an error message by the author's text.
[[nodiscard]] std::string restoreNames(std::string_view message,
                                       std::span<const std::string> constants);

}  // namespace orrery::script
