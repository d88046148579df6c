// SIMD evaluation of a LookAtOp.
#if defined(ORRERY_LOOK_AT_OP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_LOOK_AT_OP_INL
#undef ORRERY_LOOK_AT_OP_INL
#else
#define ORRERY_LOOK_AT_OP_INL
#endif

#include "math/look_at-inl.hpp"
#include "runtime/pose/operands-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

template <class V>
HWY_INLINE auto isLookAtActive(const LookAtOp& lookAt, V enabled, V time) {
  const std::vector<double>& bounds = lookAt.timeFrame;
  auto isInside = V(0) < V(bounds.empty() ? 1 : 0);
  for (std::size_t i = 0; i < bounds.size(); i += 2) {
    isInside = isInside || (V(bounds[i]) <= time && time < V(bounds[i + 1]));
  }
  return isInside && V(0) < enabled;
}

/// The given axes as unit vectors in the parent's space. An axis without a direction is NaN.
template <class V, std::size_t pitch>
HWY_INLINE std::array<Vec3<V>, 3> computeGivenAxes(const Operands<V, pitch>& operands,
                                                   const MatrixOp& op, const LookAtOp& lookAt) {
  std::array<Vec3<V>, 3> axes{makeZeroVector<V>(), makeZeroVector<V>(), makeZeroVector<V>()};
#pragma GCC unroll 3
  for (std::size_t i = 0; i < 3; ++i) {
    const LookAtOp::Axis& axis = lookAt.axes[i];
    if (!axis.isGiven()) continue;
    V sign = select(V(0) < operands.loadNumber(axis.invert), V(-1), V(1));
    if (axis.isAimed()) {
      const Affine<V> parent = operands.loadMatrix(axis.parent);
      Vec3<V> pivot = operands.loadVector(op.translation);
      if (op.center != invalidIndex) pivot = pivot + operands.loadVector(op.center);
      const Vec3<V> eye =
          axis.eye != invalidIndex ? operands.loadMatrix(axis.eye).origin : parent * pivot;
      const Vec3<V> offset = operands.loadMatrix(axis.target).origin - eye;
      axes[i] = axis.parent == identityMatrix ? offset : invert(parent.basis) * offset;
      sign = select(V(4 * timeRounding) * computeL1Norm(eye) < computeL1Norm(offset), sign, V(NAN));
    } else {
      axes[i] = operands.loadVector(axis.target);
    }
    const V square = dot(axes[i], axes[i]);
    axes[i] = axes[i] * select(V(0) < square && square < V(INFINITY), sign / sqrt(square), V(NAN));
  }
  return axes;
}

template <std::size_t pitch>
HWY_INLINE AxisRules loadAxisRules(const Operands<double, pitch>& operands,
                                   const LookAtOp& lookAt) {
  const auto loadRule = [&](const LookAtOp::Axis& axis) HWY_ATTR {
    return AxisRule{axis.isGiven(), axis.isAimed(), operands.loadNumber(axis.orthogonal) > 0};
  };
  return {loadRule(lookAt.axes[0]), loadRule(lookAt.axes[1]), loadRule(lookAt.axes[2])};
}

/// The FixedRotation's basis in one frame, including all degenerate cases.
template <std::size_t pitch>
HWY_NOINLINE Basis<double> computeLookAtFrame(const Operands<double, pitch>& operands,
                                              const MatrixOp& op, const LookAtOp& lookAt,
                                              double time, bool& isDegenerate) {
  if (!isLookAtActive(lookAt, operands.loadNumber(lookAt.enabled), time)) {
    return makeIdentityBasis<double>();
  }
  const std::array<Vec3<double>, 3> axes = computeGivenAxes(operands, op, lookAt);
  const AxisRules rules = loadAxisRules(operands, lookAt);
  Basis<double> basis = completeBasis(axes, rules);
  if (isBasisValid(basis)) return basis;
  isDegenerate = true;
  if (isBasisValid<double>({axes[0], axes[1], axes[2]})) {
    basis = completeDegenerateBasis(axes, rules);
  }
  return isBasisValid(basis) ? basis : makeIdentityBasis<double>();
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
