// SIMD evaluation of timer functions and curves.
#if defined(ORRERY_CURVE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_CURVE_INL
#undef ORRERY_CURVE_INL
#else
#define ORRERY_CURVE_INL
#endif

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>

#include "math/curve.hpp"
#include "math/lanes-inl.hpp"
#include "math/timer_function.hpp"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

/// `timer` must be running.
template <class V>
HWY_INLINE V computeRunningFraction(const TimerFunction& timer, V time) {
  const V cycles = (time - V(timer.origin)) / V(timer.period);
  V fraction = cycles - floor(cycles);
  // Late in a run the rounding error of `time` exceeds keyTolerance. A fraction that is within that
  // error of a decimal with 8 digits is then replaced by the double that the decimal parses to.
  const V timeError = V(timeRounding) * (time + V(abs(timer.origin)));
  const auto isLate = V(keyTolerance * timer.period) < timeError;
  if (HWY_UNLIKELY(any(isLate))) {
    const V decimal = floor(fraction * V(1e8) + V(0.5)) / V(1e8);
    const auto isNear = abs(decimal - fraction) * V(timer.period) <= timeError;
    fraction = select(isLate && isNear, decimal, fraction);
  }
  const V nearest = floor(cycles + V(0.5));
  const auto isCycleBoundary = abs(cycles - nearest) * V(timer.period) <=
                               V(timeRounding) * (time + time + V(timer.magnitude));
  return select(isCycleBoundary, select(nearest < V(1), V(0), V(1)), fraction);
}

/// Writes the fractions of a running timer at `chunkSize<V>` times, none of which exceeds
/// `maxTime`. Skips the corrections of computeRunningFraction where they provably have no effect.
template <class V>
HWY_INLINE void computeRunningFractions(const TimerFunction& timer, const double* times,
                                        double maxTime, double* out) {
  const V origin = timer.origin;
  const V period = timer.period;
  const double timeBound = 2 * maxTime + abs(timer.origin) + timer.magnitude;
  V maxOffset = 0.0;  // From the middle of the cycle.
  ORRERY_FOR_EACH_VECTOR(V, lane) {
    const V cycles = (load<V>(times + lane) - origin) / period;
    const V fraction = cycles - floor(cycles);
    maxOffset = takeMax(abs(fraction - V(0.5)), maxOffset);
    store(fraction, out + lane);
  }
  if (HWY_LIKELY(timeBound <= keyTolerance / timeRounding / 2 * timer.period &&
                 all(maxOffset < V(0.5 - keyTolerance)))) {
    return;
  }
  ORRERY_FOR_EACH_VECTOR(V, lane) {
    store(computeRunningFraction(timer, load<V>(times + lane)), out + lane);
  }
}

/// The last segment that starts at or before `x`, which must not precede the first. Fractions
/// usually increase slowly, so the search starts at `hint` and doubles its step.
template <std::size_t stride>
HWY_INLINE const double* findSegment(const double* segments, std::uint32_t count, double x,
                                     const double* hint) {
  const double* last = segments + (count - 1) * stride;
  if (x < *hint) hint = segments;
  std::size_t remaining = (last - hint) / stride + 1;
  for (std::size_t step = 1; step < remaining;
       hint += step * stride, remaining -= step, step *= 2) {
    if (x < hint[step * stride]) {
      remaining = step;
      break;
    }
  }
  for (; remaining > 1; remaining -= remaining / 2) {
    hint += x < hint[remaining / 2 * stride] ? 0 : remaining / 2 * stride;
  }
  return hint;
}

template <std::size_t stride>
HWY_NOINLINE void findSegments(const double* segments, std::uint32_t count, const double* x,
                               std::span<const double*> found) {
  const double* hint = found.front();
  for (const double*& segment : found) {
    segment = hint = findSegment<stride>(segments, count, *x++, hint);
  }
}

/// One segment for all lanes.
template <class V>
struct SharedSegment {
  const double* segment;

  HWY_INLINE V operator[](std::size_t index) const { return segment[index]; }
};

/// One segment for each lane. Index `stride` is the start of the next segment.
template <class V, std::size_t stride>
struct LaneSegments {
  const double* const* segments;

  HWY_INLINE V operator[](std::size_t index) const {
    const std::size_t pair = std::min(index & ~std::size_t{1}, stride - 1);
    return loadColumn<V>(segments, pair, index != pair);
  }
};

/// The segments that contain the fractions of a chunk.
template <class V>
struct ChunkSegments {
  const double* byLane[chunkSize<V>];
  bool isShared;  ///< If set, `byLane[0]` applies to all lanes.
};

/// Writes `width` vectors to `out`, `chunkSize<V>` apart. For slerp it writes only the angle, and
/// finishSlerp computes the rest: separate passes shorten the dependency chains.
template <Curve::Kind kind, std::size_t width, class V, class Segment>
HWY_INLINE void evaluateSegment(const Segment& segment, V x, double* out) {
  const V weight = (x - segment[0]) / segment[1];
  if constexpr (kind == Curve::Kind::slerp) {
    store(weight * segment[10], out);
  } else {
    V values[width];
#pragma GCC unroll 4
    for (std::size_t i = 0; i < width; ++i) {
      V slope = segment[2 + width + i];
      if constexpr (kind == Curve::Kind::cubic) {
        const V inner = mulAdd(segment[2 + 3 * width + i], weight, segment[2 + 2 * width + i]);
        slope = mulAdd(inner, weight, slope);
      }
      values[i] = mulAdd(slope, weight, segment[2 + i]);
    }
    if constexpr (width == 4) {
      V square = values[0] * values[0];
#pragma GCC unroll 3
      for (std::size_t i = 1; i < 4; ++i) square = mulAdd(values[i], values[i], square);
      // The zero quaternion, which glTF forbids, becomes the identity.
      const auto isZero = square <= V(0);
      const V factor = V(1) / sqrt(square);
#pragma GCC unroll 4
      for (std::size_t i = 0; i < 4; ++i) {
        values[i] = select(isZero, V(i == 3 ? 1.0 : 0.0), values[i] * factor);
      }
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < width; ++i) store(values[i], out + i * chunkSize<V>);
  }
}

template <class V, class Segment>
HWY_INLINE void combineArcTerms(const Segment& segment, V sine, V cosine, double* out) {
#pragma GCC unroll 2
  for (std::size_t i = 0; i < 4; i += 2) {
    const V first = mulAdd(segment[6 + i], sine, segment[2 + i] * cosine);
    const V second = mulAdd(segment[7 + i], sine, segment[3 + i] * cosine);
    store(first, out + i * chunkSize<V>);
    store(second, out + (i + 1) * chunkSize<V>);
  }
}

/// Replaces the angles at `out` by quaternions.
template <class V>
HWY_INLINE void finishSlerp(const ChunkSegments<V>& segments, double* out) {
  Chunk<V> angle;
  ORRERY_FOR_EACH_VECTOR(V, lane) angle.getVector(lane) = load<V>(out + lane);
  SineCosine<Chunk<V>> arc = computeSineCosine(angle);
  if (laneCount<V> == 1 || segments.isShared) {
    const double* segment = segments.byLane[0];
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) {
      Chunk<V> value =
          mulAdd(Chunk<V>(segment[6 + i]), arc.sine, Chunk<V>(segment[2 + i]) * arc.cosine);
      ORRERY_FOR_EACH_VECTOR(V, lane) store(value.getVector(lane), out + i * chunkSize<V> + lane);
    }
    return;
  }
  ORRERY_FOR_EACH_VECTOR(V, lane) {
    const double* copied[laneCount<V>];  // Vector stores may alias `segments`.
    std::copy_n(segments.byLane + lane, laneCount<V>, copied);
    combineArcTerms(LaneSegments<V, getSegmentStride(Curve::Kind::slerp, 4)>{copied},
                    arc.sine.getVector(lane), arc.cosine.getVector(lane), out + lane);
  }
}

/// Curves with more segments than this rarely stay in one segment for a whole chunk.
inline constexpr std::uint32_t maxSparseSegmentCount = 8;

/// Samples a curve at `chunkSize<V>` fractions. `hint` is the offset of any segment, and receives
/// that of the last one used. Returns false if a fraction is NaN, which samples the first key.
template <Curve::Kind kind, std::size_t width, class V>
HWY_INLINE bool sampleSegments(const double* segments, std::uint32_t count, const double* fractions,
                               std::uint32_t& hint, ChunkSegments<V>& found, double* out) {
  constexpr std::size_t stride = getSegmentStride(kind, width);
  const double* segment = segments + hint;
  if constexpr (laneCount<V> == 1) {
    const double x = takeMax(*fractions, *segments);
    found.byLane[0] = segment = findSegment<stride>(segments, count, x, segment);
    hint = static_cast<std::uint32_t>(segment - segments);
    evaluateSegment<kind, width>(SharedSegment<V>{segment}, x, out);
    return isNumber(*fractions);
  } else {
    if (count <= maxSparseSegmentCount) {
      auto isInside = isNumber(V(0));
      ORRERY_FOR_EACH_VECTOR(V, lane) {
        const V x = load<V>(fractions + lane);
        isInside = isInside && V(segment[0]) <= x && x < V(segment[stride]);
      }
      if (HWY_LIKELY(all(isInside))) {
        found.byLane[0] = segment;
        found.isShared = true;
        ORRERY_FOR_EACH_VECTOR(V, lane) {
          evaluateSegment<kind, width>(SharedSegment<V>{segment}, load<V>(fractions + lane),
                                       out + lane);
        }
        return true;
      }
    }

    // Predict each frame's segment without a branch, assuming that it advances by at most one.
    // Positive doubles are ordered like their bits, and no fraction passes the final infinity.
    const double** laneSegments = found.byLane;
    found.isShared = false;
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < chunkSize<V>; ++lane) {
      constexpr auto maxBits = std::bit_cast<std::int64_t>(std::numeric_limits<double>::max());
      const std::int64_t bits = std::min(std::bit_cast<std::int64_t>(fractions[lane]), maxBits);
      const bool advances = std::bit_cast<std::int64_t>(segment[stride]) <= bits;
      laneSegments[lane] = segment += stride * std::size_t{advances};
    }
    auto areNumbers = isNumber(V(0));
    ORRERY_FOR_EACH_VECTOR(V, lane) {
      V x = load<V>(fractions + lane);
      const LaneSegments<V, stride> predicted{laneSegments + lane};
      if (HWY_UNLIKELY(!all(predicted[0] <= x && x < predicted[stride]))) {
        areNumbers = areNumbers && isNumber(x);
        x = takeMax(x, V(*segments));
        double clamped[laneCount<V>];
        store(x, clamped);
        findSegments<stride>(segments, count, clamped, {laneSegments + lane, laneCount<V>});
      }
      evaluateSegment<kind, width>(predicted, x, out + lane);
    }
    hint = static_cast<std::uint32_t>(laneSegments[chunkSize<V> - 1] - segments);
    return all(areNumbers);
  }
}

template <class V>
HWY_NOINLINE bool samplePolynomialCurve(Curve::Kind kind, std::size_t width, const double* segments,
                                        std::uint32_t count, const double* fractions,
                                        std::uint32_t& hint, double* out) {
  using enum Curve::Kind;
  ChunkSegments<V> found;
  switch (kind == cubic ? 3 + width : width) {
    case 1: return sampleSegments<linear, 1, V>(segments, count, fractions, hint, found, out);
    case 2: return sampleSegments<linear, 2, V>(segments, count, fractions, hint, found, out);
    case 3: return sampleSegments<linear, 3, V>(segments, count, fractions, hint, found, out);
    case 4: return sampleSegments<cubic, 1, V>(segments, count, fractions, hint, found, out);
    case 5: return sampleSegments<cubic, 2, V>(segments, count, fractions, hint, found, out);
    case 6: return sampleSegments<cubic, 3, V>(segments, count, fractions, hint, found, out);
    default: return sampleSegments<cubic, 4, V>(segments, count, fractions, hint, found, out);
  }
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
