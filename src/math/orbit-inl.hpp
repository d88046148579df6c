// SIMD solution of Kepler's equation.
#if defined(ORRERY_ORBIT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_ORBIT_INL
#undef ORRERY_ORBIT_INL
#else
#define ORRERY_ORBIT_INL
#endif

#include <numbers>

#include "math/affine-inl.hpp"
#include "math/orbit.hpp"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

template <class V>
HWY_INLINE V computeMeanAnomaly(const Orbit& orbit, V time) {
  constexpr double pi = std::numbers::pi;
  // Whole periods are subtracted exactly, so late times are as precise as early ones.
  const V periods = floor((time - V(orbit.epoch)) / V(orbit.period) + V(0.5));
  const V phaseTime = negMulAdd(periods, V(orbit.period), time) - V(orbit.epoch);
  const V angle = mulAdd(phaseTime / V(orbit.period), V(2 * pi), V(orbit.meanAnomaly));
  return angle - select(V(pi) < angle, V(2 * pi), select(angle < V(-pi), V(-2 * pi), V(0)));
}

/// Solves E - e sin E = M by Halley's method. Near periapsis of an eccentric orbit the two terms
/// nearly cancel, so everything is written in 1 - e and in the remainders of sin and cos of E/2.
template <class V>
class KeplerSolver {
 public:
  HWY_INLINE KeplerSolver() {}  // NOLINT(modernize-use-equals-default): as for Lanes.

  HWY_INLINE void start(const Orbit& orbit, V time) {
    constexpr double pi = std::numbers::pi;
    const double e = orbit.eccentricity;
    signedMean_ = computeMeanAnomaly(orbit, time);
    mean_ = takeMin(abs(signedMean_), V(pi));

    // The initial guess approximates sin E by 4 E (π - E) / π², or by E if the result is smaller.
    const double curvature = e * (4 / (pi * pi));
    const V linear = 1 - curvature * pi;
    const V root = sqrt(mulAdd(mean_, V(4 * curvature), linear * linear));
    const auto isLowEccentricity = V(curvature * pi) < V(0.5);
    const V guess = select(isLowEccentricity, mean_ + mean_, root - linear) /
                    select(isLowEccentricity, root + linear, V(2 * curvature));
    anomaly_ = takeMin(takeMin(guess, mean_ * V(1 / (1 - e))), V(pi));
    sine_ = 0.0;
    cosine_ = 1.0;
    isIterating_ = isNumber(V(0));
  }

  [[nodiscard]] HWY_INLINE bool hasConverged() const { return !any(isIterating_); }

  /// Lanes that have converged keep their result.
  HWY_INLINE void refine(const Orbit& orbit) {
    const double e = orbit.eccentricity;
    const SineCosine<V> half = computeSineCosine(anomaly_ * V(0.5));
    const V excess = mulAdd(half.sine, half.oneMinusCosine, half.angleMinusSine);
    const V error = mulAdd(V(2 * e), excess, mulAdd(V(1 - e), anomaly_, -mean_));
    const V slope = mulAdd(V(2 * e) * half.sine, half.sine, V(1 - e));
    const V square = slope * slope;
    const V damped = negMulAdd(error * V(e), half.sine * half.cosine, square);
    const V step = error * slope / takeMax(damped, square * V(0.5));

    // After the final step the error is below rounding, so a short series updates sin and cos.
    const V halfStep = step * V(0.5);
    const V stepCosine = negMulAdd(halfStep, halfStep * V(0.5), V(1));
    sine_ = select(isIterating_, negMulAdd(half.cosine, halfStep, half.sine * stepCosine), sine_);
    cosine_ = select(isIterating_, mulAdd(half.sine, halfStep, half.cosine * stepCosine), cosine_);
    isIterating_ = isIterating_ && anomaly_ * V(3e-6) < abs(step);
    anomaly_ = takeMin(takeMax(anomaly_ - step, V(0)), V(std::numbers::pi));
  }

  [[nodiscard]] HWY_INLINE Vec3<V> computePosition(const Orbit& orbit) const {
    const V along = negMulAdd(sine_ + sine_, sine_, V(1 - orbit.eccentricity));
    const V across = select(signedMean_ < V(0), V(-2), V(2)) * sine_ * cosine_;
    const Vec3<V> major{orbit.major[0], orbit.major[1], orbit.major[2]};
    const Vec3<V> minor{orbit.minor[0], orbit.minor[1], orbit.minor[2]};
    return mulAdd(minor, across, major * along);
  }

 private:
  V signedMean_, mean_, anomaly_;
  V sine_, cosine_;  ///< Of half the anomaly.
  decltype(isNumber(V(0))) isIterating_;
};

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
