// UNIT statements.
#pragma once

#include "scene/document.hpp"

namespace orrery {

/// Whether a length UNIT scales the written value of `field`.
[[nodiscard]] inline bool isLength(const Field& field) {
  return field.quantity == Quantity::length;
}
/// Converts `value`, written in `document` for `field`, to radians and metres.
[[nodiscard]] Value convertToBaseUnits(Value value, const Field& field, const Document& document);

}  // namespace orrery
