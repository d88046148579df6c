#pragma once

#include <string_view>

namespace orrery {

/// A ROUTE requires a DEF, so baking must name some Transforms. Labels ignore a name with this
/// prefix, and therefore do not change.
inline constexpr std::string_view unnamedPrefix = "orrery_unnamed";
/// The name prefix of nodes that a conversion adds. Comparisons do not pair their rows.
inline constexpr std::string_view auxiliaryPrefix = "orrery_aux";

}  // namespace orrery
