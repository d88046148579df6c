// The poses and field values of a simulation over consecutive moments.
#pragma once

#include <array>
#include <cstdint>
#include <glm/ext/matrix_double4x4.hpp>
#include <span>

#include "orrery/timeline.hpp"
#include "orrery/value.hpp"

namespace orrery {

/// The top three rows of an affine matrix in row-major order: [R|t]. Always finite.
using Pose = std::array<double, 12>;

[[nodiscard]] inline glm::dmat4 toMatrix(const Pose& p) {
  return {p[0], p[4], p[8], 0, p[1], p[5], p[9], 0, p[2], p[6], p[10], 0, p[3], p[7], p[11], 1};
}

[[nodiscard]] inline Pose toPose(const glm::dmat4& m) {
  return {m[0][0], m[1][0], m[2][0], m[3][0], m[0][1], m[1][1],
          m[2][1], m[3][1], m[0][2], m[1][2], m[2][2], m[3][2]};
}

/// A non-owning view. `index` is an index into `moments`, `column` into `Simulation::rows()`, and
/// `fieldIndex` into `Options::fields`.
class Block {
 public:
  std::span<const Moment> moments;

  [[nodiscard]] std::size_t columns() const { return slots_.size(); }
  /// Whether the column has the same pose at all times.
  [[nodiscard]] bool isConstant(std::size_t column) const {
    return (slots_[column] & constantBit) != 0;
  }
  [[nodiscard]] const Pose& pose(std::size_t index, std::size_t column) const {
    const std::uint32_t slot = slots_[column];
    return isConstant(column) ? constantPoses_[slot & ~constantBit]
                              : movingPoses_[index * movingColumnCount_ + slot];
  }
  [[nodiscard]] glm::dmat4 worldFromLocal(std::size_t index, std::size_t column) const {
    return toMatrix(pose(index, column));
  }

  [[nodiscard]] std::size_t getFieldCount() const { return fieldCount_; }
  [[nodiscard]] const Value& getField(std::size_t index, std::size_t fieldIndex) const {
    return fieldValues_[index * fieldCount_ + fieldIndex];
  }

  /// A view of `count` moments, starting at index `first`.
  [[nodiscard]] Block sliceMoments(std::size_t first, std::size_t count) const {
    Block slice = *this;
    slice.moments = moments.subspan(first, count);
    slice.movingPoses_ =
        movingPoses_.subspan(first * movingColumnCount_, count * movingColumnCount_);
    slice.fieldValues_ = fieldValues_.subspan(first * fieldCount_, count * fieldCount_);
    return slice;
  }

 private:
  friend struct BlockAccess;
  static constexpr std::uint32_t constantBit = 1U << 31U;

  /// For each column, an index into `constantPoses_` (with `constantBit`) or into one frame of
  /// `movingPoses_`.
  std::span<const std::uint32_t> slots_;
  std::span<const Pose> constantPoses_;
  std::span<const Pose> movingPoses_;  ///< In frame-major order.
  std::size_t movingColumnCount_ = 0;
  std::span<const Value> fieldValues_;  ///< In frame-major order.
  std::size_t fieldCount_ = 0;
};

}  // namespace orrery
