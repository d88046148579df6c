// X3D's field types and their values.
#pragma once

#include <array>
#include <cstdint>
#include <glm/ext/quaternion_double.hpp>
#include <glm/ext/vector_double3.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

// clang-format off
enum class Element : std::uint8_t {
  Bool, Int32, Float, Double, Time, String, Vec2f, Vec2d, Vec3f, Vec3d, Vec4f, Vec4d, Rotation,
  Color, ColorRGBA, Matrix3f, Matrix3d, Matrix4f, Matrix4d, Image, Node
};
// clang-format on

/// SFVec3f is {Element::Vec3f, false}; MFVec3f is {Element::Vec3f, true}.
struct FieldType {
  Element element = Element::Bool;
  bool multiple = false;

  /// Parses a type name such as "SFVec3f", ignoring case.
  [[nodiscard]] static std::optional<FieldType> named(std::string_view name);
  [[nodiscard]] std::string name() const;
  /// The component count of one element: 3 for both SFVec3f and MFVec3f.
  [[nodiscard]] std::size_t width() const;

  bool operator==(const FieldType&) const = default;
};

/// A field's value: a flat list of doubles, or of strings. Immutable and cheap to copy.
/// Booleans are 0 and 1, a rotation is axis and angle, and a node is its index in the scene.
class Value {
 public:
  Value() = default;
  explicit Value(double number) : small_{number}, size_(1) {}
  explicit Value(bool flag) : Value(flag ? 1.0 : 0.0) {}
  explicit Value(int number) : Value(static_cast<double>(number)) {}
  explicit Value(const glm::dvec3& v) : small_{v.x, v.y, v.z}, size_(3) {}
  explicit Value(const glm::dquat& rotation);
  explicit Value(std::span<const double> numbers);
  explicit Value(std::vector<double>&& numbers);
  /// The first `count` of `numbers`. The others must be 0.
  Value(const std::array<double, 4>& numbers, std::size_t count) : small_(numbers), size_(count) {}
  explicit Value(std::vector<std::string> strings);
  explicit Value(const char*) = delete;

  [[nodiscard]] std::span<const double> numbers() const {
    return {large_ ? large_->numbers.data() : small_.data(), size_};
  }
  [[nodiscard]] std::span<const std::string> strings() const;

  // Each reads the first element, and returns zero or the identity if the value is empty.
  [[nodiscard]] double number() const { return small_[0]; }
  [[nodiscard]] bool boolean() const { return small_[0] != 0; }
  [[nodiscard]] int integer() const { return static_cast<int>(small_[0]); }
  [[nodiscard]] glm::dvec3 vec3() const { return {small_[0], small_[1], small_[2]}; }
  [[nodiscard]] glm::dquat rotation() const;
  [[nodiscard]] std::string_view string() const;

  bool operator==(const Value& other) const;

 private:
  struct Large {
    std::vector<double> numbers;
    std::vector<std::string> strings;
  };

  std::array<double, 4> small_{};  // The first numbers, also if `large_` is set.
  std::shared_ptr<const Large> large_;
  std::size_t size_ = 0;
};

/// Formats `value` in XML attribute syntax, with numbers that round-trip.
[[nodiscard]] std::string toString(const Value& value, FieldType type);

}  // namespace orrery
