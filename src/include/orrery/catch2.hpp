// Matchers for Catch2 2 and 3.
//
//   CHECK_THAT(scene, MovesLike("tests/arm.golden"));
//   CHECK_THAT(nodeAt(scene, "Hand", 2.5), IsAt({0, 1, 0}));
//   CHECK_THAT(nodeAt(scene, "Dish", 2.5), PointsAt("Probe"));
#pragma once

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include "orrery/compare.hpp"
#include "orrery/measure.hpp"

namespace orrery::matchers {

/// Matches if a MatchResult holds, and uses its report as the description. An Error is not a
/// mismatch, so it fails a negated matcher too.
template <typename Subject>
class ResultMatcher
#if __has_include(<catch2/catch_test_macros.hpp>)
    : public Catch::Matchers::MatcherBase<Subject>
#else
    : public Catch::MatcherBase<Subject>
#endif
{
 public:
  explicit ResultMatcher(std::function<MatchResult(const Subject&)> evaluate)
      : evaluate_(std::move(evaluate)) {}

  bool match(const Subject& subject) const override {
    result_ = evaluate_(subject);
    return result_.holds;
  }
  std::string describe() const override { return result_.report; }

 private:
  std::function<MatchResult(const Subject&)> evaluate_;
  mutable MatchResult result_;
};

/// Subject and `golden` are each a Scene, or the path of a scene, a golden or a dump.
inline ResultMatcher<MotionSource> MovesLike(MotionSource golden, CompareOptions options = {}) {
  return ResultMatcher<MotionSource>(
      [golden = std::move(golden), options = std::move(options)](const MotionSource& subject) {
        const Comparison comparison = compare(subject, golden, options);
        return MatchResult{comparison.alike(), "\n" + toString(comparison)};
      });
}

/// The scene satisfies an assertion on a measure, as in a suite.
inline ResultMatcher<Scene> Satisfies(Assertion assertion, Options options = {},
                                      Frames frames = {}) {
  return ResultMatcher<Scene>([assertion = std::move(assertion), options = std::move(options),
                               frames = std::move(frames)](const Scene& scene) {
    const AssertionResult result = checkAssertions(scene, {&assertion, 1}, options, frames).front();
    return MatchResult{result.passed, result.report};
  });
}

inline NodeAt nodeAt(Scene scene, std::string label, double time = 0, Options options = {}) {
  return {std::move(scene), std::move(label), time, std::move(options)};
}

inline ResultMatcher<NodeAt> IsAt(const glm::dvec3& position, double tolerance = 1e-9) {
  return ResultMatcher<NodeAt>([=](const NodeAt& node) { return isAt(node, position, tolerance); });
}

/// The node's `axis` points at the origin of the row `target`.
inline ResultMatcher<NodeAt> PointsAt(std::string target, const glm::dvec3& axis = {0, 0, 1},
                                      double tolerance = 1e-9) {
  return ResultMatcher<NodeAt>([target = std::move(target), axis, tolerance](const NodeAt& node) {
    return pointsAt(node, target, axis, tolerance);
  });
}

inline ResultMatcher<NodeAt> PointsAtPosition(const glm::dvec3& target,
                                              const glm::dvec3& axis = {0, 0, 1},
                                              double tolerance = 1e-9) {
  return ResultMatcher<NodeAt>(
      [=](const NodeAt& node) { return pointsAt(node, target, axis, tolerance); });
}

}  // namespace orrery::matchers

template <>
struct Catch::StringMaker<orrery::Scene> {
  static std::string convert(const orrery::Scene& /*scene*/) { return "the scene"; }
};

template <>
struct Catch::StringMaker<orrery::NodeAt> {
  static std::string convert(const orrery::NodeAt& node) {
    return node.label + " at t = " + StringMaker<double>::convert(node.time);
  }
};
