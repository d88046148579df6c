// Single samples for the cascade, computed by the same formulas as in the pose kernel.
#include "math/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "math/sample_simd.cpp"
#include <hwy/foreach_target.h>

#include "math/curve-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

Curve::Sample sampleOnce(const Curve& curve, double fraction) {
  Curve::Sample sample{};
  std::uint32_t hint = 0;
  const double* segments = curve.segments().data();
  if (curve.kind() == Curve::Kind::slerp) {
    ChunkSegments<double> found{};
    sampleSegments<Curve::Kind::slerp, 4>(segments, curve.segmentCount(), &fraction, hint, found,
                                          sample.data());
    finishSlerp(found, sample.data());
  } else {
    samplePolynomialCurve<double>(curve.kind(), curve.width(), segments, curve.segmentCount(),
                                  &fraction, hint, sample.data());
  }
  return sample;
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace orrery {

Curve::Sample Curve::sample(double fraction) const {
  static const auto sampleSegments =
      ORRERY_FOR_INSTRUCTION_SET(getWidestInstructionSet(), sampleOnce);
  return kind_ == Kind::function ? (*function_)(fraction) : sampleSegments(*this, fraction);
}

double TimerFunction::computeFraction(double time) const {
  return isRunning() ? HWY_STATIC_DISPATCH(computeRunningFraction)(*this, time) : origin;
}

}  // namespace orrery
#endif
