// Field values in dumps and traces. Their numbers must be finite.
#pragma once

#include "base/number_format.hpp"
#include "orrery/value.hpp"

namespace orrery {

[[nodiscard]] bool hasFixedWidth(FieldType type);
/// The suffix of a field's name for one of its numbers: ".x", ".angle", ".r", or empty.
[[nodiscard]] std::string getComponentName(FieldType type, std::size_t index);
/// One number of a value. A boolean is "true" or "false", and an integer is never rounded.
[[nodiscard]] std::string formatElement(double number, FieldType type, NumberStyle style);
[[nodiscard]] std::string formatJsonValue(const Value& value, FieldType type,
                                          NumberStyle style = {});

}  // namespace orrery
