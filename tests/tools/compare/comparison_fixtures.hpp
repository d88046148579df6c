// Compares scenes that are written inside tests, directly and through a golden.
#pragma once

#include "orrery/compare.hpp"
#include "support/motions.hpp"

namespace orrery::test {

inline Comparison compareNodes(std::string_view a, std::string_view b,
                               const CompareOptions& options = {}) {
  return compare(parseScene(a), parseScene(b), options);
}

/// Compares `actual` with a golden of `recorded`.
inline Comparison compareWithGolden(const Scene& recorded, const Scene& actual,
                                    const CompareOptions& options = {}) {
  const TemporaryDirectory directory;
  updateGolden(recorded, directory.path() / "a.golden", {.play = options.play});
  return compare(actual, directory.path() / "a.golden", options);
}

/// Checks the verdict of the two scenes, and of each against the golden of the other.
inline void checkVerdict(bool expectsAlike, std::string_view a, std::string_view b,
                         const CompareOptions& options = {}) {
  const std::array scenes{parseScene(a), parseScene(b)};
  for (const Comparison& comparison :
       {compare(scenes[0], scenes[1], options), compareWithGolden(scenes[0], scenes[1], options),
        compareWithGolden(scenes[1], scenes[0], options)}) {
    INFO(toString(comparison));
    CHECK(comparison.alike() == expectsAlike);
  }
}

/// Checks that replacing `from` with `to` in `nodes` is a difference, and that no change is none.
inline void checkEditDiffers(const std::string& nodes, std::string_view from, std::string_view to) {
  CAPTURE(from, to);
  REQUIRE(nodes.contains(from));
  CHECK(compareWithGolden(parseScene(nodes), parseScene(nodes)).alike());
  checkVerdict(false, nodes, replaceAll(nodes, from, to));
}

/// The timer Clock with `timer` as its attributes, routed through the node Curve to `target`.
inline std::string animate(std::string_view timer, std::string_view curveType,
                           std::string_view curve, std::string_view target) {
  return fmt::format("<TimeSensor DEF='Clock' {}/><{} DEF='Curve' {}/>{}{}", timer, curveType,
                     curve, route("Clock.fraction_changed", "Curve.set_fraction"),
                     route("Curve.value_changed", target));
}

/// The row Box, which moves 1 m along X and back in each cycle.
inline std::string makeSlider(std::string_view timer) {
  return "<Transform DEF='Box'><Shape><Box/></Shape></Transform>" +
         animate(timer, "PositionInterpolator", "key='0 0.5 1' keyValue='0 0 0 1 0 0 0 0 0'",
                 "Box.translation");
}

/// A slider that a click on Touch starts.
inline std::string makeClickedSlider() {
  return "<TouchSensor DEF='Touch'/>" + makeSlider("cycleInterval='2'") +
         route("Touch.touchTime", "Clock.startTime");
}

}  // namespace orrery::test
