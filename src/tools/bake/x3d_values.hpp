// Formats baked values as X3D attributes.
#pragma once

#include <span>
#include <string>

#include "tools/bake/key_channel.hpp"

namespace orrery::bake {

/// A vector divided by `unit`; or, for four numbers, a quaternion as an axis and an angle divided
/// by `unit`. Components that are only rounding error are written as 0.
[[nodiscard]] std::string formatX3dValue(std::span<const double> value, double unit = 1,
                                         int digitCount = 15);
/// All values of `channel`, with as many digits as its tolerance requires.
[[nodiscard]] std::string formatX3dKeyValues(const KeyChannel& channel, double unit = 1);
/// As `computeFractions`.
[[nodiscard]] std::string formatX3dKeys(const KeyChannel& channel, double origin, double duration);

}  // namespace orrery::bake
