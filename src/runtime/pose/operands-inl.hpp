// SIMD loads and stores of a Program's operands and output poses.
#if defined(ORRERY_OPERANDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_OPERANDS_INL
#undef ORRERY_OPERANDS_INL
#else
#define ORRERY_OPERANDS_INL
#endif

#include "math/affine-inl.hpp"
#include "runtime/pose/program.hpp"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

/// A view of `laneCount<V>` frames of each register. `pitch` is the distance between registers.
template <class V, std::size_t pitch = chunkSize<V>>
struct Operands {
  double* registers;
  const double* constants;
  const Pose* constantPoses;

  [[nodiscard]] HWY_INLINE double* getRegister(Operand operand) const {
    return registers + operand * pitch;
  }
  [[nodiscard]] HWY_INLINE const double* getConstant(Operand operand) const {
    return constants + (operand & ~constantBit);
  }
  /// The view that starts `lane` frames later.
  template <class Other = V>
  [[nodiscard]] HWY_INLINE Operands<Other, pitch> selectLanes(std::size_t lane) const {
    return {registers + lane, constants, constantPoses};
  }

  [[nodiscard]] HWY_INLINE V loadNumber(Operand operand) const {
    return isConstant(operand) ? V(*getConstant(operand)) : load<V>(getRegister(operand));
  }
  [[nodiscard]] HWY_INLINE Vec3<V> loadVectorAt(const double* first) const {
    return {load<V>(first), load<V>(first + pitch), load<V>(first + 2 * pitch)};
  }
  [[nodiscard]] HWY_INLINE Vec3<V> loadVector(Operand operand) const {
    if (!isConstant(operand)) return loadVectorAt(getRegister(operand));
    const double* c = getConstant(operand);
    return {c[0], c[1], c[2]};
  }
  [[nodiscard]] HWY_INLINE Quat<V> loadRotationAt(const double* r) const {
    return {load<V>(r), load<V>(r + pitch), load<V>(r + 2 * pitch), load<V>(r + 3 * pitch)};
  }
  [[nodiscard]] HWY_INLINE Quat<V> loadRotation(Operand operand) const {
    if (!isConstant(operand)) return loadRotationAt(getRegister(operand));
    const double* c = getConstant(operand);
    return {c[0], c[1], c[2], c[3]};
  }
  [[nodiscard]] HWY_INLINE Affine<V> loadMatrix(Operand operand) const {
    if (!isConstant(operand)) {
      const double* r = getRegister(operand);
      return {{loadVectorAt(r), loadVectorAt(r + 3 * pitch), loadVectorAt(r + 6 * pitch)},
              loadVectorAt(r + 9 * pitch)};
    }
    const Pose& p = constantPoses[operand & ~constantBit];
    return {{{p[0], p[4], p[8]}, {p[1], p[5], p[9]}, {p[2], p[6], p[10]}}, {p[3], p[7], p[11]}};
  }

  HWY_INLINE void storeVector(const Vec3<V>& v, Operand operand) const {
    double* first = getRegister(operand);
    store(v.x, first);
    store(v.y, first + pitch);
    store(v.z, first + 2 * pitch);
  }
  HWY_INLINE void storeMatrix(const Affine<V>& m, Operand operand) const {
    storeVector(m.basis.x, operand);
    storeVector(m.basis.y, operand + 3);
    storeVector(m.basis.z, operand + 6);
    storeVector(m.origin, operand + 9);
  }
};

/// Writes all lanes as poses that are `step` poses apart.
template <class V>
HWY_INLINE void storePoses(const Affine<V>& m, Pose* out, std::size_t step) {
  const Basis<V>& b = m.basis;
  storeTransposed(b.x.x, b.y.x, b.z.x, m.origin.x, out->data(), step * matrixWidth);
  storeTransposed(b.x.y, b.y.y, b.z.y, m.origin.y, out->data() + 4, step * matrixWidth);
  storeTransposed(b.x.z, b.y.z, b.z.z, m.origin.z, out->data() + 8, step * matrixWidth);
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
