#include "tools/export/keys.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace orrery {

double separation(const glm::dvec3& a, const glm::dvec3& b) { return glm::distance(a, b); }

Keys<glm::dvec3> reduceToKeys(std::span<const double> times, const std::vector<glm::dvec3>& values,
                              double tolerance) {
  const auto isNearFirst = [&](const glm::dvec3& value) {
    return glm::distance(value, values[0]) <= tolerance;
  };
  if (std::ranges::all_of(values, isNearFirst)) return {{times[0]}, {values[0]}};

  const auto canSpan = [&](std::size_t from, std::size_t to) {
    for (std::size_t i = from + 1; i < to; ++i) {
      const double weight = (times[i] - times[from]) / (times[to] - times[from]);
      if (glm::distance(glm::mix(values[from], values[to], weight), values[i]) > tolerance) {
        return false;
      }
    }
    return true;
  };
  Keys<glm::dvec3> keys;
  for (const std::size_t index : selectKeyIndices(values.size(), canSpan)) {
    keys.times.push_back(times[index]);
    keys.values.push_back(values[index]);
  }
  return keys;
}

}  // namespace orrery
