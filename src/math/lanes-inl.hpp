// Formulas are templates over a type V that is `double` or `Lanes`. Both perform the same
// operations in the same order, so their results are bit-identical. Highway includes each *-inl.hpp
// once for each instruction set.
#if defined(ORRERY_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_LANES_INL
#undef ORRERY_LANES_INL
#else
#define ORRERY_LANES_INL
#endif

#include "math/simd.hpp"

// Must follow simd.hpp.
#include <hwy/highway.h>

#include <cmath>

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

HWY_INLINE double mulAdd(double a, double b, double c) { return __builtin_fma(a, b, c); }
/// c - a b
HWY_INLINE double negMulAdd(double a, double b, double c) { return __builtin_fma(-a, b, c); }
HWY_INLINE double select(bool condition, double yes, double no) { return condition ? yes : no; }
HWY_INLINE double floor(double x) { return __builtin_floor(x); }
HWY_INLINE double abs(double x) { return __builtin_fabs(x); }
HWY_INLINE double sqrt(double x) { return __builtin_sqrt(x); }
HWY_INLINE bool any(bool condition) { return condition; }
HWY_INLINE bool all(bool condition) { return condition; }
HWY_INLINE void store(double x, double* to) { *to = x; }
HWY_INLINE void storeTransposed(double a, double b, double c, double d, double* to,
                                std::size_t /*stride*/) {
  to[0] = a;
  to[1] = b;
  to[2] = c;
  to[3] = d;
}

template <class V>
inline constexpr std::size_t laneCount = sizeof(V) / sizeof(double);  // NOLINT(*-sizeof-expression)

/// The number of frames that a kernel evaluates at once.
template <class V>
inline constexpr std::size_t chunkSize = laneCount<V> == 1 ? 1 : framesPerChunk;

/// An unrolled loop over the first lane index of each vector in a chunk.
#undef ORRERY_FOR_EACH_VECTOR
// NOLINTBEGIN(bugprone-macro-parentheses)
#define ORRERY_FOR_EACH_VECTOR(V, lane) \
  _Pragma("GCC unroll 4") for (std::size_t lane = 0; lane < chunkSize<V>; lane += laneCount<V>)
// NOLINTEND(bugprone-macro-parentheses)

/// Lane i is `rows[i][pair + isSecond]`. Both elements of each pair must be readable.
template <class V>
HWY_INLINE V loadColumn(const double* const* rows, std::size_t pair, bool isSecond) {
  if constexpr (laneCount<V> == 1) {
    return rows[0][pair + std::size_t{isSecond}];
  } else {
    return V::loadColumn(rows, pair, isSecond);
  }
}

template <class V>
HWY_INLINE V load(const double* from) {
  if constexpr (laneCount<V> == 1) {
    return *from;
  } else {
    return V::load(from);
  }
}

#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 || HWY_ARCH_ARM_A64
#undef ORRERY_HAS_LANES
#define ORRERY_HAS_LANES 1

using LaneTag = hn::ScalableTag<double>;

/// Concatenates the two doubles at `offset` in every second element of `rows`.
template <class Tag>
HWY_INLINE hn::Vec<Tag> loadPairs(Tag tag, const double* const* rows, std::size_t offset) {
  if constexpr (hn::MaxLanes(Tag()) == 2) {
    return hn::LoadU(tag, rows[0] + offset);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, loadPairs(half, rows + hn::MaxLanes(half), offset),
                       loadPairs(half, rows, offset));
  }
}

struct LaneMask {
  hn::Mask<LaneTag> raw;
};

/// One double for each of several frames.
struct Lanes {
  hn::Vec<LaneTag> raw;

  HWY_INLINE Lanes() {}  // NOLINT(modernize-use-equals-default): needs the target's attributes.
  HWY_INLINE Lanes(hn::Vec<LaneTag> vector) : raw(vector) {}
  HWY_INLINE Lanes(double same) : raw(hn::Set(LaneTag(), same)) {}
  static HWY_INLINE Lanes load(const double* from) { return hn::LoadU(LaneTag(), from); }
  static HWY_INLINE Lanes loadColumn(const double* const* rows, std::size_t pair, bool isSecond) {
    const auto even = loadPairs(LaneTag(), rows, pair);
    const auto odd = loadPairs(LaneTag(), rows + 1, pair);
    return isSecond ? hn::InterleaveUpper(LaneTag(), even, odd)
                    : hn::InterleaveLower(LaneTag(), even, odd);
  }
};

HWY_INLINE Lanes operator+(Lanes a, Lanes b) { return hn::Add(a.raw, b.raw); }
HWY_INLINE Lanes operator-(Lanes a, Lanes b) { return hn::Sub(a.raw, b.raw); }
HWY_INLINE Lanes operator*(Lanes a, Lanes b) { return hn::Mul(a.raw, b.raw); }
HWY_INLINE Lanes operator/(Lanes a, Lanes b) { return hn::Div(a.raw, b.raw); }
HWY_INLINE Lanes operator-(Lanes a) { return hn::Neg(a.raw); }
HWY_INLINE LaneMask operator<(Lanes a, Lanes b) { return {hn::Lt(a.raw, b.raw)}; }
HWY_INLINE LaneMask operator<=(Lanes a, Lanes b) { return {hn::Le(a.raw, b.raw)}; }
HWY_INLINE LaneMask operator&&(LaneMask a, LaneMask b) { return {hn::And(a.raw, b.raw)}; }
HWY_INLINE LaneMask operator||(LaneMask a, LaneMask b) { return {hn::Or(a.raw, b.raw)}; }
HWY_INLINE LaneMask operator!(LaneMask a) { return {hn::Not(a.raw)}; }

HWY_INLINE Lanes mulAdd(Lanes a, Lanes b, Lanes c) { return hn::MulAdd(a.raw, b.raw, c.raw); }
HWY_INLINE Lanes negMulAdd(Lanes a, Lanes b, Lanes c) { return hn::NegMulAdd(a.raw, b.raw, c.raw); }
HWY_INLINE Lanes select(LaneMask condition, Lanes yes, Lanes no) {
  return hn::IfThenElse(condition.raw, yes.raw, no.raw);
}
HWY_INLINE Lanes floor(Lanes x) { return hn::Floor(x.raw); }
HWY_INLINE Lanes abs(Lanes x) { return hn::Abs(x.raw); }
HWY_INLINE Lanes sqrt(Lanes x) { return hn::Sqrt(x.raw); }
HWY_INLINE bool any(LaneMask condition) { return !hn::AllFalse(LaneTag(), condition.raw); }
HWY_INLINE bool all(LaneMask condition) { return hn::AllTrue(LaneTag(), condition.raw); }
HWY_INLINE void store(Lanes x, double* to) { hn::StoreU(x.raw, LaneTag(), to); }

/// Writes lane i of the four vectors to the four doubles at `to + i * stride`.
HWY_INLINE void storeTransposed(Lanes a, Lanes b, Lanes c, Lanes d, double* to,
                                std::size_t stride) {
  const LaneTag tag;
#if HWY_TARGET == HWY_AVX2
  const auto abEven = hn::InterleaveLower(tag, a.raw, b.raw);
  const auto abOdd = hn::InterleaveUpper(tag, a.raw, b.raw);
  const auto cdEven = hn::InterleaveLower(tag, c.raw, d.raw);
  const auto cdOdd = hn::InterleaveUpper(tag, c.raw, d.raw);
  hn::StoreU(hn::ConcatLowerLower(tag, cdEven, abEven), tag, to);
  hn::StoreU(hn::ConcatLowerLower(tag, cdOdd, abOdd), tag, to + stride);
  hn::StoreU(hn::ConcatUpperUpper(tag, cdEven, abEven), tag, to + 2 * stride);
  hn::StoreU(hn::ConcatUpperUpper(tag, cdOdd, abOdd), tag, to + 3 * stride);
#else
  HWY_ALIGN double interleaved[4 * laneCount<Lanes>];
  hn::StoreInterleaved4(a.raw, b.raw, c.raw, d.raw, tag, interleaved);
#pragma GCC unroll 8
  for (std::size_t lane = 0; lane < laneCount<Lanes>; ++lane) {
    hwy::CopyBytes<4 * sizeof(double)>(interleaved + 4 * lane, to + lane * stride);
  }
#endif
}

#else
#undef ORRERY_HAS_LANES
#define ORRERY_HAS_LANES 0
using Lanes = double;
#endif

/// All vectors of a chunk. Their operations are interleaved, which hides the latency of a long
/// dependency chain.
template <class V>
struct Chunk {
  static constexpr std::size_t vectorCount = chunkSize<V> / laneCount<V>;
  V vectors[vectorCount];

  HWY_INLINE Chunk() {}  // NOLINT(modernize-use-equals-default): as for Lanes.
  HWY_INLINE Chunk(double same) { ORRERY_FOR_EACH_VECTOR(V, lane) getVector(lane) = same; }
  HWY_INLINE V& getVector(std::size_t lane) { return vectors[lane / laneCount<V>]; }
};

template <class V>
HWY_INLINE Chunk<V> operator*(Chunk<V> a, Chunk<V> b) {
  ORRERY_FOR_EACH_VECTOR(V, lane) a.getVector(lane) = a.getVector(lane) * b.getVector(lane);
  return a;
}

template <class V>
HWY_INLINE Chunk<V> mulAdd(Chunk<V> a, Chunk<V> b, Chunk<V> c) {
  ORRERY_FOR_EACH_VECTOR(V, lane) {
    a.getVector(lane) = mulAdd(a.getVector(lane), b.getVector(lane), c.getVector(lane));
  }
  return a;
}

template <class V>
HWY_INLINE Chunk<V> negMulAdd(Chunk<V> a, Chunk<V> b, Chunk<V> c) {
  ORRERY_FOR_EACH_VECTOR(V, lane) {
    a.getVector(lane) = negMulAdd(a.getVector(lane), b.getVector(lane), c.getVector(lane));
  }
  return a;
}

template <class V>
HWY_INLINE V takeMin(V a, V b) {
  return select(a < b, a, b);
}

/// Returns `b` if `a` is NaN.
template <class V>
HWY_INLINE V takeMax(V a, V b) {
  return select(b < a, a, b);
}

template <class V>
HWY_INLINE auto isNumber(V x) {
  return x <= x;  // NOLINT(misc-redundant-expression): false for NaN.
}

template <class V>
struct SineCosine {
  V sine, cosine;
  V angleMinusSine, oneMinusCosine;  ///< Computed without cancellation.
};

/// For angles in [0, π/2]. The polynomials interpolate at Chebyshev nodes, with an error below
/// 5e-17.
template <class V>
HWY_INLINE SineCosine<V> computeSineCosine(V angle) {
  static constexpr double sineTerms[] = {-2.731365867494017e-15,  7.643963965925357e-13,
                                         -1.6058977114074673e-10, 2.505210761393476e-08,
                                         -2.7557319219139183e-06, 0.00019841269841254885,
                                         -0.008333333333333316,   0.16666666666666666};
  static constexpr double cosineTerms[] = {
      -4.627526516965407e-14,  1.146467789230149e-11, -2.087663049158218e-09, 2.755731776152069e-07,
      -2.4801587292400646e-05, 0.0013888888888860542, -0.04166666666666633,   0.5};
  const V square = angle * angle;
  V s = sineTerms[0];
  V c = cosineTerms[0];
#pragma GCC unroll 8
  for (int i = 1; i < 8; ++i) {
    s = mulAdd(s, square, V(sineTerms[i]));
    c = mulAdd(c, square, V(cosineTerms[i]));
  }
  const V cube = angle * square;
  return {negMulAdd(cube, s, angle), negMulAdd(square, c, V(1)), cube * s, square * c};
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
