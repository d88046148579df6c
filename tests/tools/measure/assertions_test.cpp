#include "tools/measure/measure_scenes.hpp"

namespace orrery::test {
namespace {

AssertionResult checkOnRamp(const Assertion& assertion, const Aliases& aliases = {}) {
  return checkAssertions(makeRampScene(), std::array{assertion}, {}, {}, aliases).front();
}

}  // namespace

TEST_CASE("a failed assertion reports its worst value and the time") {
  const AssertionResult result = checkOnRamp({.measure = "x(Box)", .max = 1, .to = 2.5});
  CHECK_FALSE(result.passed);
  CHECK(result.value == 4.5);
  CHECK(result.time == 2.5);
}

TEST_CASE("an assertion holds at all of its times, or with ever at one") {
  CHECK(checkOnRamp({.measure = "x(Box)", .min = 0, .max = 6}).passed);
  CHECK_FALSE(checkOnRamp({.measure = "x(Box)", .equals = 3}).passed);
  CHECK(checkOnRamp({.measure = "x(Box)", .equals = 3, .ever = true}).passed);
  CHECK(checkOnRamp({.measure = "x(Box)", .min = 7, .ever = true}).value == 6);
  CHECK(checkOnRamp({.measure = "x(Box)", .equals = 0.003, .at = {1.001}}).passed);
  CHECK(checkOnRamp({.measure = "x(Box)", .equals = 3, .tolerance = 3}).passed);
}

TEST_CASE("times after the default run are checked") {
  CHECK(checkOnRamp({.measure = "x(Box)", .equals = 6, .from = 50}).passed);
  CHECK_FALSE(checkOnRamp({.measure = "x(Box)", .equals = 0, .from = 50, .to = 60}).passed);
}

TEST_CASE("at a corner, either one-sided derivative satisfies an assertion") {
  CHECK(checkOnRamp({.measure = "speed(Box)", .equals = 3, .from = 1, .to = 3}).passed);
  CHECK(checkOnRamp({.measure = "speed(Box)", .equals = 0, .to = 1}).passed);
  CHECK_FALSE(checkOnRamp({.measure = "speed(Box)", .equals = 0, .to = 1.001}).passed);
}

TEST_CASE("an undefined measure fails only its own assertion") {
  const std::vector<Assertion> assertions{
      {.measure = "period(Box)", .equals = 2},
      {.measure = "x(Missing)", .equals = 0},
      {.measure = "aim_error(Box, -x, world)", .max = 1e-9, .from = 2}};
  const std::vector<AssertionResult> results = checkAssertions(makeRampScene(), assertions);
  CHECK_FALSE(results[0].passed);
  CHECK_FALSE(results[1].passed);
  CHECK(results[2].passed);
}

TEST_CASE("an alias matches in any letter case, and must be unambiguous") {
  CHECK(checkOnRamp({.measure = "y(Crate)", .equals = 0}, {{"Crate", {"case", "bOX"}}}).passed);
  CHECK(checkOnRamp({.measure = "field(Crate.scale.x)", .equals = 1}, {{"Crate", {"box"}}}).passed);
  const Scene scene = parseScene("<Transform DEF='earth'/><Transform DEF='Terra'/>");
  CHECK_FALSE(checkAssertions(scene, std::array{Assertion{.measure = "x(Earth)", .equals = 0}}, {},
                              {}, {{"Earth", {"terra"}}})[0]
                  .passed);
}

TEST_CASE("an assertion that could not fail or could not pass is invalid") {
  const std::vector<Assertion> assertions{{.measure = "x(Box)"},
                                          {.measure = "x(Box)", .equals = NAN},
                                          {.measure = "x(Box)", .min = 2, .max = 1},
                                          {.measure = "x(Box)", .min = 0, .from = 2, .to = 1}};
  for (const Assertion& assertion : assertions) {
    CHECK(captureErrorCode([&] { validateAssertion(assertion); }) == "bad-assertion");
  }
}

TEST_CASE("an assertion covers a cycle that is longer than the default run") {
  // The distance from the focus falls from 15 to 5 in half a year.
  const Scene scene = parseScene(
      "<Transform DEF='P'><KeplerTranslation semiMajorAxis='10' eccentricity='0.5' "
      "meanAnomaly='3.14159' period='3e7'/></Transform>");
  const Options options{.fps = GENERATE(FrameRate{60}, FrameRate{1, 86400})};
  const Assertion assertion{.measure = "distance(P, world)", .min = 6};
  const AssertionResult result = checkAssertions(scene, {&assertion, 1}, options).front();
  CHECK_FALSE(result.passed);
  CHECK(result.value == Approx(5).epsilon(1e-3));
}

}  // namespace orrery::test
