// CSS colours, which X3DOM and X_ITE accept for an SFColor.
#pragma once

#include <glm/ext/vector_double3.hpp>
#include <optional>
#include <string_view>

namespace orrery {

/// Parses `#rgb`, `#rrggbb` or a named colour.
[[nodiscard]] std::optional<glm::dvec3> parseCssColor(std::string_view text);

}  // namespace orrery
