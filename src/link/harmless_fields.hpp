// Fields outside the X3D standard that are known not to affect motion.
#pragma once

#include <string_view>

namespace orrery {

/// Whether `name` is an XML or HTML attribute, or a presentation field of a known dialect.
[[nodiscard]] bool isHarmlessField(std::string_view name);

/// Whether a field named `name`, with or without `set_`, suggests that its node has a pose.
[[nodiscard]] bool isPoseFieldName(std::string_view name);

}  // namespace orrery
