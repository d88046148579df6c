#include "math/curve.hpp"

#include <glm/gtc/quaternion.hpp>
#include <random>

#include "math/rotation.hpp"
#include "math/timer_function.hpp"
#include "support/scenes.hpp"

namespace orrery::test {
namespace {

Curve makeScalarCurve(const std::vector<double>& keys, const std::vector<double>& values) {
  return Curve::makeLinear(keys, values, 1);
}

}  // namespace

TEST_CASE("a curve without keys is empty, and one with a single key is constant") {
  CHECK(makeScalarCurve({}, {}).kind() == Curve::Kind::empty);
  for (const double fraction : {-1.0, 0.5, 2.0})
    CHECK(makeScalarCurve({0.5}, {7}).sample(fraction)[0] == 7);
}

TEST_CASE("a curve is exact on its keys, and constant outside them") {
  const Curve curve = makeScalarCurve({0.1, 0.4, 0.7}, {0.3, -1.1, 2.9});
  CHECK(curve.sample(-5)[0] == 0.3);
  CHECK(curve.sample(0.1)[0] == 0.3);
  CHECK(curve.sample(0.4)[0] == -1.1);
  CHECK(curve.sample(0.7)[0] == 2.9);
  CHECK(curve.sample(1e300)[0] == 2.9);
  CHECK(curve.sample(0.25)[0] == Approx(-0.4).epsilon(1e-14));
}

TEST_CASE("on a repeated key the later value applies, except at the first key") {
  const Curve curve = makeScalarCurve({0, 0, 0.5, 0.5, 0.5, 1, 1}, {9, 0, 1, 8, 2, 4, 7});
  CHECK(curve.sample(0)[0] == 9);
  CHECK(curve.sample(0.25)[0] == Approx(0.5));
  CHECK(curve.sample(0.5)[0] == 2);
  CHECK(curve.sample(0.75)[0] == 3);
  CHECK(curve.sample(1)[0] == 7);
}

TEST_CASE("a long curve finds the same segment as findKeys") {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> unit;
  std::vector<double> keys{0};
  std::vector<double> values{0};
  while (keys.size() < 500) {
    keys.push_back(keys.back() + (random() % 5 == 0 ? 0 : unit(random)));
    values.push_back(unit(random));
  }
  const Curve curve = makeScalarCurve(keys, values);
  for (int i = 0; i < 1000; ++i) {
    const double fraction = unit(random) * keys.back();
    const KeyPosition position = findKeys(keys, fraction);
    REQUIRE(curve.sample(fraction)[0] == Approx(values[position.from] * (1 - position.weight) +
                                                values[position.to] * position.weight)
                                             .margin(1e-12));
  }
}

TEST_CASE("slerp about one axis has constant angular speed to full precision") {
  for (const double angle : {1e-9, 1e-4, 0.3, 2.0, 3.14159}) {
    const Curve curve =
        Curve::makeSlerp(std::array{0.0, 1.0}, std::array<double, 8>{0, 2, 0, 0, 0, 2, 0, angle});
    for (int step = 0; step <= 64; ++step) {
      const Curve::Sample q = curve.sample(step / 64.0);
      const long double half = static_cast<long double>(angle) * step / 128;
      REQUIRE(std::abs(q[1] - sinl(half)) < 5e-16);
      REQUIRE(std::abs(q[3] - cosl(half)) < 5e-16);
    }
  }
}

TEST_CASE("axis and angle round-trip through a quaternion, and a zero axis is the identity") {
  const auto roundTrip = toAxisAngle(toQuaternion(std::array{0.0, 3.0, 4.0, 5.0}));
  CHECK(computeMaxAbsDifference({roundTrip[0], roundTrip[1], roundTrip[2]}, {0, 0.6, 0.8}) < 1e-15);
  CHECK(roundTrip[3] == Approx(5).epsilon(1e-15));
  CHECK(toQuaternion(std::array{0.0, 0.0, 0.0, 1.0}) == glm::dquat(1, 0, 0, 0));
  CHECK(computeMaxAbsDifference(computeRotationBetween({0, 0, 2}, {0, 0, -3}) * glm::dvec3(0, 0, 1),
                                {0, 0, -1}) < 1e-15);
}

TEST_CASE("a cycle that ends on a frame gives 1, even when neither is exact in binary") {
  const TimerFunction timerFunction{0, 0.1, 0};
  CHECK(timerFunction.computeFraction(0) == 0);
  for (int cycle = 1; cycle < 100000; cycle += 7)
    REQUIRE(timerFunction.computeFraction(6.0 * cycle / 60) == 1);
  CHECK(timerFunction.computeFraction(0.3 + 1e-12) < 1e-10);
}

TEST_CASE("a fraction within rounding error of a discontinuity is on it, and no other is") {
  const std::vector<double> keys{0, 0.1, 0.1, 1};
  const Curve curve = makeScalarCurve(keys, {0, 1, 5, 6});
  const double roundedDown = 0.3 / 3;
  REQUIRE(roundedDown < 0.1);
  CHECK(curve.sample(roundedDown)[0] == 5);
  CHECK(findKeys(keys, roundedDown).from == 2);
  CHECK(snapToKey(keys, roundedDown) == 0.1);
  CHECK(curve.sample(0.1 - 1e-10)[0] < 1);
  CHECK(findKeys(keys, 0.1 - 1e-10).from == 0);
  CHECK(snapToKey(keys, 0.1 - 1e-10) < 0.1);
}

TEST_CASE("a step curve keeps each value until the next key") {
  const Curve curve = Curve::makeStep(std::array{0.05, 0.1, 0.5}, std::array{1.0, 2.0, 3.0}, 1);
  for (const auto& [fraction, expected] :
       {std::pair(0.0, 1.0), {0.099, 1}, {0.3 / 3, 2}, {0.49, 2}, {0.5, 3}, {1, 3}}) {
    CHECK(curve.sample(fraction)[0] == expected);
  }
  const Curve rotation =
      Curve::makeStep(std::array{0.0, 1.0}, std::array<double, 8>{0, 0.6, 0, 0.8, 1, 0, 0, 0}, 4);
  CHECK(rotation.sample(0.9) == Curve::Sample{0, 0.6, 0, 0.8});
}

TEST_CASE("a quaternion spline is the normalised Hermite polynomial") {
  const std::array<double, 8> values{0, 0, 0, 1, 0, 1, 0, 0};
  const std::array<double, 8> outTangents{8, 0, 0, 0};
  const Curve curve =
      Curve::makeHermite(std::array{0.0, 1.0}, values, outTangents, std::array<double, 8>{}, 4);
  // At the midpoint the basis functions are 1/2 for each value and 1/8 for the first tangent.
  const Curve::Sample q = curve.sample(0.5);
  const double length = std::sqrt(1.5);
  CHECK(computeMaxAbsDifference({q[0], q[1], q[3]}, glm::dvec3(1, 0.5, 0.5) / length) < 1e-15);
}

}  // namespace orrery::test
