#pragma once

#include <string_view>

namespace orrery {

/// Returns the bundled player, with the placeholder "@RECORDING@" for its data.
[[nodiscard]] std::string_view getPlayerPage();

}  // namespace orrery
