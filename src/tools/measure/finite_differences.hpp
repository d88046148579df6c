// Forward differences of five equally spaced samples.
#pragma once

#include <array>
#include <cstddef>

namespace orrery {

/// Element `n` of the result is the difference of order `n`.
template <class Sample>
[[nodiscard]] std::array<Sample, 5> computeForwardDifferences(std::array<Sample, 5> samples) {
  for (std::size_t order = 1; order < samples.size(); ++order) {
    for (std::size_t i = samples.size() - 1; i >= order; --i) samples[i] -= samples[i - 1];
  }
  return samples;
}

/// Whether the samples have no jump or corner between them, from the magnitudes of their
/// differences. `ratio` is the largest accepted quotient of the differences of orders 4 and 2.
[[nodiscard]] inline bool isSmooth(const std::array<double, 5>& magnitudes, double ratio,
                                   double noise) {
  // At one position of a corner, the difference of order 4 vanishes; that of order 3 does not.
  return magnitudes[4] <= ratio * magnitudes[2] + noise &&
         magnitudes[3] <= 0.1 * magnitudes[2] + ratio * magnitudes[1] + noise;
}

}  // namespace orrery
