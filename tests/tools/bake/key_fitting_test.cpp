#include <glm/gtc/quaternion.hpp>

#include "tools/bake/adaptive_sampler.hpp"
#include "tools/bake/bake_samples.hpp"
#include "tools/bake/float_keys.hpp"
#include "tools/export/keys.hpp"

namespace orrery::test {
namespace {

using Function = std::function<void(double time, std::span<double> result)>;

bake::KeyChannel fitFunction(const bake::ChannelFormat& format,
                             const std::vector<double>& initialTimes, const Function& function) {
  bake::AdaptiveSampler sampler({format}, initialTimes, {}, 1e-9);
  for (std::vector<double> times; !(times = sampler.beginRound()).empty();) {
    for (const double time : times)
      sampler.addSample(
          [&](auto /*previous*/, std::span<double> result) { function(time, result); });
  }
  return sampler.buildChannels()[0];
}

}  // namespace

TEST_CASE("key reduction keeps the corners of a polyline, and one key of a constant") {
  std::vector<double> times;
  std::vector<glm::dvec3> values;
  for (int i = 0; i <= 100; ++i) {
    times.push_back(i);
    values.emplace_back(std::abs(i - 30), std::max(i, 71), 0);
  }
  CHECK(reduceToKeys(times, values, 1e-9).times == std::vector<double>{0, 30, 71, 100});
  CHECK(reduceToKeys(times, values, 1000).isConstant());
}

TEST_CASE(
    "fitted keys are within the tolerance between the samples, for smooth and rough functions") {
  const std::vector<double (*)(double)> functions{
      [](double t) { return std::sin(2 * std::numbers::pi * t); },
      [](double t) { return t * t * (3 - 2 * t); }, [](double t) { return std::abs(t - 0.123456); },
      [](double t) { return std::sqrt(t + 1e-3); },
      [](double t) { return t < 0.7123 ? t : 3 - t; }};
  for (const auto function : functions) {
    const bake::KeyChannel keys =
        fitFunction({1, false, {.minimum = 1e-5}}, {0, 1},
                    [&](double time, auto result) { result[0] = function(time); });
    double error = 0;
    for (const double time : listIrregularTimes(1, 5000))
      error = std::max(error, std::abs(keys.evaluate(time)[0] - function(time)));
    CHECK(error <= 1e-5);
    // A sine wave needs at least 540 keys.
    CHECK(keys.times.size() < 1000);
  }
}

TEST_CASE("a step becomes a repeated X3D key, or adjacent floats that exclude its exact time") {
  for (const bool isAfter : {false, true}) {
    const bake::KeyChannel keys =
        fitFunction({1, false, {.minimum = 1e-5}}, {0, 0.1, 1}, [&](double time, auto result) {
          result[0] = (isAfter ? time > 0.1 : time >= 0.1) ? 1 : 0;
        });
    const std::vector<double> fractions = computeFractions(keys, 0, 1);
    REQUIRE(fractions.size() == 4);
    CHECK(fractions[1] == fractions[2]);
    CHECK((fractions[1] > 0.1) == isAfter);
    CHECK(roundTimesToFloat(keys, 0).evaluate(0.1)[0] == (isAfter ? 0 : 1));
  }
}

TEST_CASE("keys with single-precision times give the function's value at each frame") {
  const std::vector<double (*)(double)> functions{
      // A ramp of 15 in 0.2 ms, which contains frame 64.
      [](double t) { return 15 * std::clamp((t - 1.0665) / 2e-4, 0.0, 1.0); },
      // Steps that are less than one float before and after a frame.
      [](double t) { return std::fmod(t + 0.5 - 1e-7, 0.5); },
      [](double t) { return std::fmod(t + 0.5 + 1e-7, 0.5); },
      // A constant part that is shorter than one float precedes the step.
      [](double t) { return t < 520.0000004 ? 10 * std::min(t - 520, 0.0) : 10 * (t - 521); },
      // A ramp that is shorter than one float ends the range.
      [](double t) { return std::max(0.0, (t - 522.1) / 1e-6 + 1); }};
  for (std::size_t index = 0; index < functions.size(); ++index) {
    const double begin = index < 3 ? 0 : 519;
    std::vector<double> times;
    for (int frame = 0; frame <= 186; ++frame) times.push_back((begin * 60 + frame) / 60);
    const bake::KeyChannel keys = bake::roundTimesToFloat(
        fitFunction({1, false, {.minimum = 1e-5}}, times,
                    [&](double t, std::span<double> result) { result[0] = functions[index](t); }),
        0);
    for (const double time : times) {
      CAPTURE(index, time);
      CHECK(std::abs(keys.evaluate(time)[0] - functions[index](time)) <= 1e-5);
    }
  }
}

TEST_CASE("a uniform rotation gets the keys that nlerp needs") {
  const auto rotate = [](double time) { return glm::angleAxis(6 * time, glm::dvec3(0, 1, 0)); };
  const bake::ChannelFormat format{4, true, {.minimum = 1e-5}};
  const bake::KeyChannel keys = fitFunction(format, {0, 0.5, 1}, [&](double time, auto result) {
    bake::storeQuaternion(rotate(time), result);
  });
  CHECK(keys.times.size() < 80);
  for (std::size_t i = 0; i + 1 < keys.times.size(); ++i) {
    // The error of nlerp peaks at 21% of an interval.
    const glm::dquat from = bake::loadQuaternion(keys.getValue(i)),
                     to = bake::loadQuaternion(keys.getValue(i + 1));
    const glm::dquat blended =
        glm::normalize(0.79 * from + (glm::dot(from, to) < 0 ? -0.21 : 0.21) * to);
    const glm::dquat expected = rotate(glm::mix(keys.times[i], keys.times[i + 1], 0.21));
    CHECK(std::abs((glm::conjugate(expected) * blended).y) <= 1e-5 / 2);
  }
}

}  // namespace orrery::test
