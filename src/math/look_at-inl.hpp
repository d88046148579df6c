// SIMD computation of the bases of FixedRotation and Billboard.
#if defined(ORRERY_LOOK_AT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_LOOK_AT_INL
#undef ORRERY_LOOK_AT_INL
#else
#define ORRERY_LOOK_AT_INL
#endif

#include <array>

#include "math/affine-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

/// Two directions count as parallel if the squared sine of their angle is below this.
inline constexpr double minSineSquared = 1e-20;

struct AxisRule {
  bool isGiven = false;
  bool isAimed = false;
  bool isOrthogonal = false;
};
using AxisRules = std::array<AxisRule, 3>;

/// Makes the flagged axes orthogonal and completes the missing one. `axes` are of unit length.
/// Lanes in which that is impossible receive NaN.
template <class V>
HWY_INLINE Basis<V> completeBasis(std::array<Vec3<V>, 3> axes, const AxisRules& rules) {
  const auto normaliseOrNaN = [](const Vec3<V>& v) HWY_ATTR {
    const V square = dot(v, v);
    return v * select(V(minSineSquared) < square, V(1) / sqrt(square), V(NAN));
  };
#pragma GCC unroll 3
  for (int i = 0; i < 3; ++i) {
    if (!rules[i].isGiven || !rules[i].isOrthogonal) continue;
    const auto isConstraining = [&](int j) {
      return rules[j].isGiven && (j < i || !rules[j].isOrthogonal);
    };
    const int next = (i + 1) % 3;
    const int last = (i + 2) % 3;
    if (isConstraining(next) && isConstraining(last)) {
      const Vec3<V> normal = normaliseOrNaN(cross(axes[next], axes[last]));
      axes[i] = normaliseOrNaN(normal * dot(normal, axes[i]));
    } else if (isConstraining(next)) {
      axes[i] = normaliseOrNaN(cross(cross(axes[next], axes[i]), axes[next]));
    } else if (isConstraining(last)) {
      axes[i] = normaliseOrNaN(cross(cross(axes[last], axes[i]), axes[last]));
    }
  }
  const bool allGiven = rules[0].isGiven && rules[1].isGiven && rules[2].isGiven;
#pragma GCC unroll 3
  for (int i = 0; i < 3; ++i) {
    if (rules[i].isGiven && !allGiven) continue;
    const Vec3<V> normal = cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
    if (allGiven) {
      axes[i] = axes[i] * select(V(minSineSquared) < dot(normal, normal), V(1), V(NAN));
    } else {
      const bool isUnit = rules[(i + 1) % 3].isOrthogonal || rules[(i + 2) % 3].isOrthogonal;
      axes[i] = isUnit ? normal : normaliseOrNaN(normal);
    }
  }
  return {axes[0], axes[1], axes[2]};
}

template <class V>
HWY_INLINE auto isBasisValid(const Basis<V>& basis) {
  return isNumber(basis.x.x + basis.y.x + basis.z.x);
}

/// The fallback if `completeBasis` fails. Of two parallel axes, the aimed or else the unflagged one
/// is kept, and the other is replaced by the parent's axis that is least aligned with it.
inline Basis<double> completeDegenerateBasis(std::array<Vec3<double>, 3> axes, AxisRules rules) {
  const auto getPriority = [&](int i) {
    return 2 * int{rules[i].isAimed} + int{!rules[i].isOrthogonal};
  };
  for (const auto& [a, b] : {std::pair(0, 1), std::pair(0, 2), std::pair(1, 2)}) {
    const Vec3<double> normal = cross(axes[a], axes[b]);
    if (!rules[a].isGiven || !rules[b].isGiven || dot(normal, normal) > 4 * minSineSquared)
      continue;
    const int kept = getPriority(b) > getPriority(a) ? b : a;
    const Vec3<double> size{abs(axes[kept].x), abs(axes[kept].y), abs(axes[kept].z)};
    const Basis<double> parent = makeIdentityBasis<double>();
    axes[a + b - kept] = size.x <= size.y && size.x <= size.z ? parent.x
                         : size.y <= size.z                   ? parent.y
                                                              : parent.z;
    rules = {};
    rules[kept] = {.isGiven = true};
    rules[a + b - kept] = {.isGiven = true, .isOrthogonal = true};
    return completeBasis(axes, rules);
  }
  // The three axes are coplanar, so the last flagged one is derived from the other two.
  rules[rules[2].isOrthogonal ? 2 : rules[1].isOrthogonal ? 1 : 0].isGiven = false;
  return completeBasis(axes, rules);
}

/// X3D 23.4.1. `toViewer` and `up` are in the Billboard's parent's space.
template <class V>
HWY_INLINE Basis<V> computeBillboardBasis(const Vec3<V>& axis, const Vec3<V>& toViewer,
                                          const Vec3<V>& up) {
  const Vec3<V> view = normalise(toViewer);
  const auto isScreenAligned = dot(axis, axis) <= V(0);
  Basis<V> basis = makeIdentityBasis<V>();
  if (any(isScreenAligned)) {
    const Vec3<V> side = cross(normalise(up), view);
    const Vec3<V> x = normalise(side);
    const auto isUsable = isScreenAligned && V(minSineSquared) < dot(side, side);
    basis = select(isUsable, Basis<V>{x, cross(view, x), view}, basis);
  }
  if (!all(isScreenAligned)) {
    const Vec3<V> a = normalise(axis);
    const Vec3<V> from = cross(a, makeIdentityBasis<V>().z);
    const Vec3<V> to = cross(a, view);
    const V product = dot(from, from) * dot(to, to);
    const V factor = V(1) / sqrt(product);
    const V cosine = dot(from, to) * factor;
    const V sine = dot(a, cross(from, to)) * factor;
    const auto rotate = [&](const Vec3<V>& v) HWY_ATTR {
      const Vec3<V> along = a * dot(a, v);
      return mulAdd(v - along, cosine, mulAdd(cross(a, v), sine, along));
    };
    const Basis<V> unit = makeIdentityBasis<V>();
    const auto isUsable = !isScreenAligned && V(minSineSquared) < product;
    basis = select(isUsable, Basis<V>{rotate(unit.x), rotate(unit.y), rotate(unit.z)}, basis);
  }
  return basis;
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
