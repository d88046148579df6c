// The validated keys and values of an interpolator or a sequencer.
#pragma once

#include "runtime/events/node_reader.hpp"

namespace orrery {

/// The values of the `interpolation` field of X3DOM and Castle Game Engine.
enum class Interpolation : std::uint8_t { linear, step, cubicSpline };

/// Keys that never decrease, and the same count of numbers for each key.
class Keyframes {
 public:
  enum class PerKey : std::uint8_t { one, list };

  /// Reports descending keys and missing values, and repairs them as browsers do. With
  /// `PerKey::one`, surplus values are ignored. Also reads the node's dialect fields, if any.
  Keyframes(const NodeReader& reader, FieldIndex keyField, FieldIndex valueField,
            PerKey perKey = PerKey::one);

  [[nodiscard]] bool empty() const { return getKeys().empty(); }
  [[nodiscard]] std::span<const double> getKeys() const { return keys_.numbers(); }
  /// The count of numbers for each key.
  [[nodiscard]] std::size_t getWidth() const { return width_; }
  /// Without tangents.
  [[nodiscard]] std::span<const double> getValues() const {
    return values_.numbers().first(getKeys().size() * width_);
  }
  /// The count of values that have no key.
  [[nodiscard]] std::size_t getSurplusCount() const {
    return values_.numbers().size() / width_ - getKeys().size();
  }
  [[nodiscard]] std::span<const double> getValue(std::size_t key) const {
    return values_.numbers().subspan(key * width_, width_);
  }

  [[nodiscard]] Interpolation getInterpolation() const { return interpolation_; }
  /// Whether the values are quaternions, x y z w, rather than axes and angles.
  [[nodiscard]] bool hasQuaternions() const { return hasQuaternions_; }
  // For `Interpolation::cubicSpline`: the derivatives with respect to the weight in the segments
  // before and after each key, in the layout of `values`.
  [[nodiscard]] std::span<const double> getInTangents() const { return inTangents_.numbers(); }
  [[nodiscard]] std::span<const double> getOutTangents() const { return outTangents_.numbers(); }

 private:
  void validateOrder(const NodeReader& reader);
  void validateValueCount(const NodeReader& reader, FieldIndex valueField, PerKey perKey);
  void convertToQuaternions(const NodeReader& reader);
  void separateTangents(double duration);

  Value keys_;
  Value values_;
  Value inTangents_;
  Value outTangents_;
  std::size_t width_;
  Interpolation interpolation_ = Interpolation::linear;
  bool hasQuaternions_ = false;
};

[[nodiscard]] inline glm::dvec3 toVec3(std::span<const double> numbers) {
  return {numbers[0], numbers[1], numbers[2]};
}

}  // namespace orrery
