// Hashes whose values are part of the golden format, and so must never change.
#pragma once

#include <cstdint>
#include <string_view>

namespace orrery {

/// The SplitMix64 step.
[[nodiscard]] constexpr std::uint64_t mixBits(std::uint64_t bits) {
  bits += 0x9E3779B97F4A7C15U;
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

[[nodiscard]] constexpr std::uint64_t hashText(std::string_view text, std::uint64_t seed = 0) {
  for (const char c : text) seed = mixBits(seed ^ static_cast<unsigned char>(c));
  return mixBits(seed);
}

/// A pseudorandom number from 0 to below 1.
[[nodiscard]] constexpr double hashToUnitInterval(std::uint64_t bits) {
  return static_cast<double>(mixBits(bits) >> 11U) * 0x1p-53;
}

}  // namespace orrery
