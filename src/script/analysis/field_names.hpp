// The names by which a Script refers to a field. Unlike a scene file's, they are case-sensitive.
#pragma once

#include <string_view>

#include "scene/node_type.hpp"

namespace orrery::script {

/// `x` for `set_x` and `x_changed`.
[[nodiscard]] inline std::string_view getNameStem(std::string_view name) {
  constexpr std::string_view prefix = "set_";
  constexpr std::string_view suffix = "_changed";
  if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
  return name;
}

/// A Script's first behaviour fields are the standard's. Those that it declares follow.
inline constexpr std::string_view builtInFields = "url load";
inline constexpr FieldIndex firstDeclaredField = 2;

[[nodiscard]] inline bool isDeclaredField(const NodeType& scriptType, FieldIndex field) {
  return field >= firstDeclaredField && field < scriptType.behaviourFields;
}

[[nodiscard]] inline bool isChildrenEditor(const Field& field) {
  return field.name == "addChildren" || field.name == "removeChildren";
}

}  // namespace orrery::script
