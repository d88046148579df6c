// SIMD vectors and affine maps.
#if defined(ORRERY_AFFINE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_AFFINE_INL
#undef ORRERY_AFFINE_INL
#else
#define ORRERY_AFFINE_INL
#endif

#include "math/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

template <class V>
struct Vec3 {
  V x, y, z;
};

template <class V>
struct Quat {
  V x, y, z, w;
};

/// The images of the three unit vectors.
template <class V>
struct Basis {
  Vec3<V> x, y, z;
};

template <class V>
struct Affine {
  Basis<V> basis;
  Vec3<V> origin;
};

template <class V>
HWY_INLINE Vec3<V> operator+(const Vec3<V>& a, const Vec3<V>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
template <class V>
HWY_INLINE Vec3<V> operator-(const Vec3<V>& a, const Vec3<V>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class V>
HWY_INLINE Vec3<V> operator*(const Vec3<V>& a, V factor) {
  return {a.x * factor, a.y * factor, a.z * factor};
}
template <class V>
HWY_INLINE Vec3<V> mulAdd(const Vec3<V>& a, V factor, const Vec3<V>& b) {
  return {mulAdd(a.x, factor, b.x), mulAdd(a.y, factor, b.y), mulAdd(a.z, factor, b.z)};
}
template <class V, class Mask>
HWY_INLINE Vec3<V> select(Mask condition, const Vec3<V>& yes, const Vec3<V>& no) {
  return {select(condition, yes.x, no.x), select(condition, yes.y, no.y),
          select(condition, yes.z, no.z)};
}
template <class V, class Mask>
HWY_INLINE Basis<V> select(Mask condition, const Basis<V>& yes, const Basis<V>& no) {
  return {select(condition, yes.x, no.x), select(condition, yes.y, no.y),
          select(condition, yes.z, no.z)};
}
template <class V>
HWY_INLINE V dot(const Vec3<V>& a, const Vec3<V>& b) {
  return mulAdd(a.z, b.z, mulAdd(a.y, b.y, a.x * b.x));
}
/// Not fused, so that parallel vectors give exactly zero.
template <class V>
HWY_INLINE Vec3<V> cross(const Vec3<V>& a, const Vec3<V>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
template <class V>
HWY_INLINE Vec3<V> normalise(const Vec3<V>& v) {
  return v * (V(1) / sqrt(dot(v, v)));
}
template <class V>
HWY_INLINE V computeL1Norm(const Vec3<V>& v) {
  return abs(v.x) + abs(v.y) + abs(v.z);
}

template <class V>
HWY_INLINE Vec3<V> makeZeroVector() {
  return {0.0, 0.0, 0.0};
}
template <class V>
HWY_INLINE Basis<V> makeIdentityBasis() {
  return {{1.0, 0.0, 0.0}, {0.0, 1.0, 0.0}, {0.0, 0.0, 1.0}};
}

/// `start + basis v`. Starting from +0 never gives -0.
template <class V>
HWY_INLINE Vec3<V> apply(const Basis<V>& basis, const Vec3<V>& v, const Vec3<V>& start) {
  return mulAdd(basis.z, v.z, mulAdd(basis.y, v.y, mulAdd(basis.x, v.x, start)));
}
/// `start - basis v`
template <class V>
HWY_INLINE Vec3<V> subtractProduct(const Vec3<V>& start, const Basis<V>& b, const Vec3<V>& v) {
  return {negMulAdd(b.z.x, v.z, negMulAdd(b.y.x, v.y, negMulAdd(b.x.x, v.x, start.x))),
          negMulAdd(b.z.y, v.z, negMulAdd(b.y.y, v.y, negMulAdd(b.x.y, v.x, start.y))),
          negMulAdd(b.z.z, v.z, negMulAdd(b.y.z, v.y, negMulAdd(b.x.z, v.x, start.z)))};
}
template <class V>
HWY_INLINE Vec3<V> operator*(const Basis<V>& basis, const Vec3<V>& v) {
  return apply(basis, v, makeZeroVector<V>());
}
template <class V>
HWY_INLINE Basis<V> operator*(const Basis<V>& outer, const Basis<V>& inner) {
  return {outer * inner.x, outer * inner.y, outer * inner.z};
}
template <class V>
HWY_INLINE Vec3<V> operator*(const Affine<V>& map, const Vec3<V>& point) {
  return apply(map.basis, point, map.origin);
}
template <class V>
HWY_INLINE Affine<V> operator*(const Affine<V>& outer, const Affine<V>& inner) {
  return {outer.basis * inner.basis, outer * inner.origin};
}

template <class V>
HWY_INLINE Basis<V> transpose(const Basis<V>& b) {
  return {{b.x.x, b.y.x, b.z.x}, {b.x.y, b.y.y, b.z.y}, {b.x.z, b.y.z, b.z.z}};
}

/// Returns NaN if the basis is singular up to rounding error.
template <class V>
HWY_INLINE Basis<V> invert(const Basis<V>& b) {
  const Vec3<V> yz = cross(b.y, b.z);
  const V determinant = dot(b.x, yz);
  const V errorBound = V(1e-15) * computeL1Norm(b.x) * computeL1Norm(b.y) * computeL1Norm(b.z);
  const V factor = select(errorBound < abs(determinant), V(1) / determinant, V(NAN));
  return transpose<V>({yz * factor, cross(b.z, b.x) * factor, cross(b.x, b.y) * factor});
}

template <class V>
HWY_INLINE Basis<V> toBasis(const Quat<V>& q) {
  const V x2 = q.x + q.x;
  const V y2 = q.y + q.y;
  const V z2 = q.z + q.z;
  const V xy = x2 * q.y;
  const V xz = x2 * q.z;
  const V yz = y2 * q.z;
  const V oneMinusXx = negMulAdd(x2, q.x, V(1));
  const V oneMinusYy = negMulAdd(y2, q.y, V(1));
  return {{negMulAdd(z2, q.z, oneMinusYy), mulAdd(z2, q.w, xy), negMulAdd(y2, q.w, xz)},
          {negMulAdd(z2, q.w, xy), negMulAdd(z2, q.z, oneMinusXx), mulAdd(x2, q.w, yz)},
          {mulAdd(y2, q.w, xz), negMulAdd(x2, q.w, yz), negMulAdd(y2, q.y, oneMinusXx)}};
}

template <class V>
HWY_INLINE Basis<V> scaleAxes(const Basis<V>& basis, const Vec3<V>& scale) {
  return {basis.x * scale.x, basis.y * scale.y, basis.z * scale.z};
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
