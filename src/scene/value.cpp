#include "orrery/value.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/strings.hpp"
#include "math/rotation.hpp"

namespace orrery {
namespace {

struct ElementTraits {
  std::string_view name;
  std::size_t width;
};

constexpr std::array<ElementTraits, 21> elementTraits{{
    {"Bool", 1},     {"Int32", 1},    {"Float", 1},     {"Double", 1},    {"Time", 1},
    {"String", 1},   {"Vec2f", 2},    {"Vec2d", 2},     {"Vec3f", 3},     {"Vec3d", 3},
    {"Vec4f", 4},    {"Vec4d", 4},    {"Rotation", 4},  {"Color", 3},     {"ColorRGBA", 4},
    {"Matrix3f", 9}, {"Matrix3d", 9}, {"Matrix4f", 16}, {"Matrix4d", 16}, {"Image", 1},
    {"Node", 1},
}};

std::string formatQuotedList(std::span<const std::string> strings) {
  std::string text;
  for (const std::string& string : strings) {
    text += text.empty() ? "\"" : " \"";
    for (const char c : string) {
      if (c == '"' || c == '\\') text += '\\';
      text += c;
    }
    text += '"';
  }
  return text;
}

}  // namespace

std::optional<FieldType> FieldType::named(std::string_view name) {
  const bool isList = equalIgnoringCase(name.substr(0, 2), "MF");
  if (!isList && !equalIgnoringCase(name.substr(0, 2), "SF")) return std::nullopt;
  for (std::size_t i = 0; i < elementTraits.size(); ++i) {
    if (equalIgnoringCase(name.substr(2), elementTraits[i].name)) {
      return FieldType{static_cast<Element>(i), isList};
    }
  }
  return std::nullopt;
}

std::string FieldType::name() const {
  return std::string(multiple ? "MF" : "SF")
      .append(elementTraits[static_cast<std::size_t>(element)].name);
}

std::size_t FieldType::width() const {
  return elementTraits[static_cast<std::size_t>(element)].width;
}

Value::Value(const glm::dquat& rotation) : small_(toAxisAngle(rotation)), size_(4) {}

Value::Value(std::span<const double> numbers) : size_(numbers.size()) {
  std::copy_n(numbers.begin(), std::min(size_, small_.size()), small_.begin());
  if (size_ > small_.size()) {
    large_ = std::make_shared<const Large>(Large{{numbers.begin(), numbers.end()}, {}});
  }
}

Value::Value(std::vector<double>&& numbers) : size_(numbers.size()) {
  std::copy_n(numbers.begin(), std::min(size_, small_.size()), small_.begin());
  if (size_ > small_.size()) large_ = std::make_shared<const Large>(Large{std::move(numbers), {}});
}

Value::Value(std::vector<std::string> strings)
    : large_(std::make_shared<const Large>(Large{{}, std::move(strings)})) {}

std::span<const std::string> Value::strings() const {
  return large_ ? std::span<const std::string>(large_->strings) : std::span<const std::string>();
}

glm::dquat Value::rotation() const { return toQuaternion(small_); }

std::string_view Value::string() const {
  return strings().empty() ? std::string_view() : strings().front();
}

bool Value::operator==(const Value& other) const {
  return std::ranges::equal(numbers(), other.numbers()) &&
         std::ranges::equal(strings(), other.strings());
}

std::string toString(const Value& value, FieldType type) {
  if (type.element == Element::String) {
    return type.multiple ? formatQuotedList(value.strings()) : std::string(value.string());
  }
  std::string text;
  std::size_t index = 0;
  for (const double number : value.numbers()) {
    if (index != 0) text += type.width() > 1 && index % type.width() == 0 ? ", " : " ";
    if (type.element == Element::Bool) {
      text += number != 0 ? "true" : "false";
    } else {
      text += fmt::format("{}", number + 0.0);
    }
    ++index;
  }
  return text;
}

}  // namespace orrery
