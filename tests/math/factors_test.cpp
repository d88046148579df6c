#include "math/factors.hpp"

#include <glm/gtc/quaternion.hpp>
#include <random>

#include "support/scenes.hpp"

namespace orrery::test {
namespace {

glm::dmat4 multiplyFactors(const Factors& f) {
  const glm::dmat3 scale(f.scale.x, 0, 0, 0, f.scale.y, 0, 0, 0, f.scale.z);
  return glm::mat3_cast(f.outer) * scale * glm::transpose(glm::mat3_cast(f.axes));
}

}  // namespace

TEST_CASE("a skewed, mirrored or singular matrix is the product of its factors") {
  std::mt19937 random(6);
  std::uniform_real_distribution<double> number(-2, 2);
  Factors factors;
  double maxError = 0;
  for (int i = 0; i < 4000; ++i) {
    glm::dmat3 m;
    for (int k = 0; k < 9; ++k)
      m[k / 3][k % 3] = i % 5 == 0 ? std::round(number(random) / 2) : number(random);
    if (i % 7 == 0) m[2] = m[0] - m[1];
    if (i % 21 == 0) m[1] = m[2] = 2.0 * m[0];
    factors = computeSingularFactors(m, i % 2 == 0 ? factors : Factors{});
    maxError = std::max(maxError, computeMaxAbsDifference(multiplyFactors(factors), glm::dmat4(m)));
  }
  CHECK(maxError < 1e-13);
}

TEST_CASE("a scale that crosses zero does not change the rotation factors") {
  Factors factors;
  for (const double y : {1.0, 0.5, 0.0, -0.5, -1.0, 0.3}) {
    factors = computeSingularFactors(glm::dmat3(2, 0, 0, 0, y, 0, 0, 0, 0.1), factors);
    CHECK(computeMaxAbsDifference(factors.scale, {2, y, 0.1}) < 1e-15);
    CHECK(factors.outer == glm::dquat(1, 0, 0, 0));
    CHECK(factors.axes == glm::dquat(1, 0, 0, 0));
  }
}

}  // namespace orrery::test
