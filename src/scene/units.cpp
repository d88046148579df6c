#include "scene/units.hpp"

namespace orrery {

Value convertToBaseUnits(Value value, const Field& field, const Document& document) {
  const bool isRotation = field.type.element == Element::Rotation;
  const double factor = isLength(field)                                   ? document.metresPerLength
                        : isRotation || field.quantity == Quantity::angle ? document.radiansPerAngle
                                                                          : 1;
  if (factor == 1 || value.numbers().empty()) return value;
  std::vector<double> numbers(value.numbers().begin(), value.numbers().end());
  const std::size_t stride = isRotation ? 4 : 1;
  for (std::size_t i = stride - 1; i < numbers.size(); i += stride) numbers[i] *= factor;
  return Value(std::move(numbers));
}

}  // namespace orrery
