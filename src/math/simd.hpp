// Which instruction sets Highway compiles for, and the choice between them at run time. Include
// this before any of Highway's headers.
//
// Only sets with fused multiply-add are used, since the others would round differently; without
// one, the scalar code calls std::fma. The choice is made here and not by HWY_DYNAMIC_DISPATCH,
// because loading libhwy 1.0 calibrates a timer, which triples the program's start-up time.
#pragma once

#include <cstddef>
#include <cstdint>

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define HWY_DISABLED_TARGETS                                                                 \
  ((HWY_AVX3 - 1) | HWY_SSE4 | HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | \
   HWY_RVV)

/// The version of `function` for an InstructionSet that the processor supports.
#define ORRERY_FOR_INSTRUCTION_SET(set, function)                                    \
  ::orrery::chooseVersion(set, HWY_CHOOSE_AVX3(function), HWY_CHOOSE_AVX2(function), \
                          &HWY_STATIC_DISPATCH(function))

namespace orrery {

/// SIMD kernels evaluate this many frames at once, in one or more vectors.
inline constexpr std::size_t framesPerChunk = 8;

/// `baseline` is the compiler's default target: NEON on Arm, and scalar code on x86.
enum class InstructionSet : std::uint8_t { avx512, avx2, baseline };

/// The processor also supports all later enumerators.
[[nodiscard]] inline InstructionSet getWidestInstructionSet() {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2")) {
    const bool hasAvx512 = __builtin_cpu_supports("avx512f") &&
                           __builtin_cpu_supports("avx512vl") &&
                           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
    return hasAvx512 ? InstructionSet::avx512 : InstructionSet::avx2;
  }
#endif
  return InstructionSet::baseline;
}

template <class Function, class Avx512, class Avx2>
[[nodiscard]] Function* chooseVersion(InstructionSet set, Avx512 avx512, Avx2 avx2,
                                      Function* baseline) {
  Function* requested = set == InstructionSet::avx512 ? static_cast<Function*>(avx512)
                        : set == InstructionSet::avx2 ? static_cast<Function*>(avx2)
                                                      : nullptr;
  return requested != nullptr ? requested : baseline;
}

}  // namespace orrery
