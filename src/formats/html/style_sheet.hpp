// X3DOM applies CSS transforms and animations to Transform elements.
#pragma once

#include <string_view>
#include <vector>

namespace orrery {

/// The last simple selector, such as "#Earth", ".spin" or "transform", of each rule in `css` that
/// has a transform or an animation. Rules that require user input, such as `:hover`, are omitted.
[[nodiscard]] std::vector<std::string_view> findTransformedSelectors(std::string_view css);

}  // namespace orrery
