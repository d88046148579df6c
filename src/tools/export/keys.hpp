// Key reduction: selects the samples that interpolation needs in order to reproduce the others.
#pragma once

#include <algorithm>
#include <cstddef>
#include <glm/ext/vector_double3.hpp>
#include <span>
#include <vector>

namespace orrery {

/// Greedily selects ascending indices from 0 to `sampleCount - 1`, such that `canSpan(from, to)`
/// is true of each two consecutive ones that are not adjacent samples. O(n log n).
template <class Predicate>
[[nodiscard]] std::vector<std::size_t> selectKeyIndices(std::size_t sampleCount,
                                                        const Predicate& canSpan) {
  std::vector<std::size_t> indices{0};
  for (std::size_t from = 0; from + 1 < sampleCount; from = indices.back()) {
    // Exponential search, then bisection.
    std::size_t valid = from + 1;
    std::size_t invalid = sampleCount;
    while (valid + 1 < invalid) {
      const std::size_t next =
          invalid == sampleCount ? std::min(2 * valid - from, invalid - 1) : (valid + invalid) / 2;
      (canSpan(from, next) ? valid : invalid) = next;
    }
    indices.push_back(valid);
  }
  return indices;
}

template <class T>
struct Keys {
  std::vector<double> times;  ///< Increasing.
  std::vector<T> values;

  [[nodiscard]] bool isConstant() const { return values.size() == 1; }
};

[[nodiscard]] double separation(const glm::dvec3& a, const glm::dvec3& b);

/// The samples whose linear interpolation passes within `tolerance` of all others: a single one if
/// the values are constant, and otherwise at least the first and the last.
[[nodiscard]] Keys<glm::dvec3> reduceToKeys(std::span<const double> times,
                                            const std::vector<glm::dvec3>& values,
                                            double tolerance);

}  // namespace orrery
