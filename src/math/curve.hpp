// Keyframes, precomputed so that a sample costs a few multiplications.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <memory_resource>
#include <span>
#include <vector>

#include "math/timer_function.hpp"

namespace orrery {

/// A function from a fraction to `width` numbers (at most 4). Width 4 is a quaternion, x y z w.
///
/// Keys never decrease. Outside their range the end values apply. A repeated key is a
/// discontinuity: on the key, within `keyTolerance`, the later value applies, except at the first.
class Curve {
 public:
  using Sample = std::array<double, 4>;
  using Function = std::function<Sample(double fraction)>;
  enum class Kind : std::uint8_t { empty, linear, cubic, slerp, function };

  /// An empty curve, which cannot be sampled.
  Curve() = default;
  /// A copy whose segments are stored in `memory`.
  Curve(const Curve& other, std::pmr::memory_resource& memory);
  /// `values` contains `width` numbers (1 to 3) for each key.
  [[nodiscard]] static Curve makeLinear(std::span<const double> keys,
                                        std::span<const double> values, std::size_t width);
  /// Each value applies from its key until the next. `width` is 1 to 3, or 4 for unit quaternions.
  [[nodiscard]] static Curve makeStep(std::span<const double> keys, std::span<const double> values,
                                      std::size_t width);
  /// Segment i starts with `outTangents[i]` and ends with `inTangents[i + 1]`, both per unit of the
  /// segment and in the layout of `values`. With `width` 4, the components of a quaternion are
  /// interpolated and each sample is normalised, as in glTF's CUBICSPLINE.
  [[nodiscard]] static Curve makeHermite(std::span<const double> keys,
                                         std::span<const double> values,
                                         std::span<const double> outTangents,
                                         std::span<const double> inTangents, std::size_t width);
  /// `axisAngles` contains four numbers for each key.
  [[nodiscard]] static Curve makeSlerp(std::span<const double> keys,
                                       std::span<const double> axisAngles);
  /// `quaternions` contains a unit quaternion, x y z w, for each key.
  [[nodiscard]] static Curve makeQuaternionSlerp(std::span<const double> keys,
                                                 std::span<const double> quaternions);
  /// Any other function. Blocks call it once per frame, from several threads.
  [[nodiscard]] static Curve makeFunction(Function function, std::size_t width);

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] bool isRotation() const { return width_ == 4; }
  /// Bit-identical to the result of the pose kernel. The curve must not be empty.
  [[nodiscard]] Sample sample(double fraction) const;

  /// For each segment: its start, its length, then its coefficients. The last segment is constant,
  /// and is followed by an infinite start.
  [[nodiscard]] std::span<const double> segments() const { return segments_; }
  [[nodiscard]] std::uint32_t segmentCount() const { return segmentCount_; }

 private:
  template <class Fill>
  static Curve buildSegments(Kind kind, std::size_t width, std::span<const double> keys,
                             bool isStep, Fill fill);
  static Curve buildSlerp(std::span<const double> keys, std::span<const double> quaternions,
                          bool isStep);

  std::pmr::vector<double> segments_;
  std::shared_ptr<const Function> function_;
  std::uint32_t segmentCount_ = 0;
  std::uint8_t width_ = 0;
  Kind kind_ = Kind::empty;
};

/// The number of doubles in one segment.
[[nodiscard]] constexpr std::size_t getSegmentStride(Curve::Kind kind, std::size_t width) {
  return 2 + (kind == Curve::Kind::slerp ? 9 : (kind == Curve::Kind::cubic ? 4 : 2) * width);
}

/// The key indices on either side of a fraction, and the interpolation weight of `to`.
struct KeyPosition {
  std::size_t from;
  std::size_t to;
  double weight;
};

/// Follows Curve's rules. `keys` must not be empty.
[[nodiscard]] KeyPosition findKeys(std::span<const double> keys, double fraction);
/// Returns the key that `fraction` equals within `keyTolerance`, or else `fraction`. Call it before
/// comparing a fraction with keys at which a value changes discontinuously.
[[nodiscard]] double snapToKey(std::span<const double> keys, double fraction);

}  // namespace orrery
