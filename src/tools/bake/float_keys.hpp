// Keys with times in single precision, as glTF stores them.
#pragma once

#include "tools/bake/key_channel.hpp"

namespace orrery::bake {

[[nodiscard]] float roundDownToFloat(double value);

/// The same function with key times that are relative to `origin` and exact in single precision.
/// It differs only within a few floats of a jump, and there neither at a frame nor at the exact
/// time of a discontinuity.
[[nodiscard]] KeyChannel roundTimesToFloat(const KeyChannel& channel, double origin);

}  // namespace orrery::bake
