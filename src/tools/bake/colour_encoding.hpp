// Keys are fitted in the colour space that the target format interpolates in.
#pragma once

#include "tools/bake/model.hpp"

namespace orrery::bake {

/// Converts the first three numbers from sRGB: to linear light for glTF, and to HSV for X3D.
void encodeColour(ModelFormat format, std::span<double> colour);
/// Converts the values of `property` from that space to what the format stores.
void decodeColours(ModelFormat format, ModelProperty& property);

}  // namespace orrery::bake
