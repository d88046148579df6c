#include "tools/dump/value_format.hpp"

#include <fmt/format.h>

#include "base/escape.hpp"

namespace orrery {

bool hasFixedWidth(FieldType type) {
  return !type.multiple && type.element != Element::String && type.element != Element::Image;
}

std::string getComponentName(FieldType type, std::size_t index) {
  if (type.width() == 1) return {};
  if (type.width() > 4) return fmt::format(".{}", index);
  if (type.element == Element::Rotation && index == 3) return ".angle";
  const bool isColor = type.element == Element::Color || type.element == Element::ColorRGBA;
  return {'.', (isColor ? "rgba" : "xyzw")[index]};
}

std::string formatElement(double number, FieldType type, NumberStyle style) {
  if (type.element == Element::Bool) return number != 0 ? "true" : "false";
  const bool isInteger = type.element == Element::Int32 || type.element == Element::Image;
  return formatNumber(number, isInteger ? NumberStyle{} : style);
}

std::string formatJsonValue(const Value& value, FieldType type, NumberStyle style) {
  if (type == FieldType{Element::String}) return quoteJson(value.string());
  std::string text;
  for (const std::string& item : value.strings())
    text += (text.empty() ? "" : ",") + quoteJson(item);
  const std::span<const double> numbers = value.numbers();
  const std::size_t width = type.element == Element::Image ? 1 : type.width();
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (i != 0) text += ',';
    if (width > 1 && i % width == 0) text += '[';
    text += formatElement(numbers[i], type, style);
    if (width > 1 && i % width == width - 1) text += ']';
  }
  return hasFixedWidth(type) ? text : fmt::format("[{}]", text);
}

}  // namespace orrery
