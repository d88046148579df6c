// Scenes and error measures that the bake tests share.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/export_samples.hpp"

namespace orrery::test {

/// Ascending times below `duration` that are neither frames nor keys.
inline std::vector<double> listIrregularTimes(double duration, int count = 200) {
  std::vector<double> times;
  for (int i = 1; i <= count; ++i)
    times.push_back(duration * std::fmod(i * std::numbers::phi, 1.0));
  std::ranges::sort(times);
  return times;
}

/// The error as the bound defines it: of each axis relative to the longest, and of the position
/// relative to max(1, its distance from the origin).
inline double measurePoseError(const glm::dmat4& expected, const glm::dmat4& actual) {
  const double scale =
      std::max({1.0, glm::length(expected[0]), glm::length(expected[1]), glm::length(expected[2])});
  double error =
      glm::distance(expected[3], actual[3]) / std::max(1.0, glm::length(glm::dvec3(expected[3])));
  for (int i = 0; i < 3; ++i)
    error = std::max(error, glm::distance(expected[i], actual[i]) / scale);
  return error;
}

/// A timer "Clock" with `timerAttributes`, which drives `field` through a node of `type`.
inline std::string makeKeyedFieldXml(std::string_view type, std::string_view keys,
                                     std::string_view keyValues, std::string_view field,
                                     std::string_view timerAttributes = "loop='true'") {
  return fmt::format("<TimeSensor DEF='Clock' {}/><{} DEF='Keys' key='{}' keyValue='{}'/>",
                     timerAttributes, type, keys, keyValues) +
         route("Clock.fraction_changed", "Keys.set_fraction") + route("Keys.value_changed", field);
}

/// A triangle whose vertex 0 2 0 follows the elbow at 0 1 0 with weight 0.75. The elbow turns about
/// Z by 1.5 rad in 1 s, and back.
inline std::string makeArmXml() {
  return "<HAnimHumanoid DEF='Body' translation='0 0 2'>"
         "<HAnimJoint DEF='Root' containerField='skeleton' skinCoordIndex='0 2' skinCoordWeight='1 "
         "0.25'>"
         "<HAnimJoint DEF='Elbow' center='0 1 0' skinCoordIndex='2' "
         "skinCoordWeight='0.75'/></HAnimJoint>"
         "<Coordinate DEF='Skin' containerField='skinCoord' point='0 0 0 1 0 0 0 2 0'/>"
         "<Shape containerField='skin'><IndexedFaceSet coordIndex='0 1 2'><Coordinate USE='Skin'/>"
         "</IndexedFaceSet></Shape></HAnimHumanoid>" +
         makeKeyedFieldXml("OrientationInterpolator", "0 0.5 1", "0 0 1 0, 0 0 1 1.5, 0 0 1 0",
                           "Elbow.rotation", "cycleInterval='2' loop='true'");
}

inline const std::string flagXml =
    "<Transform DEF='Flag'><Shape><Appearance><Material DEF='Paint'/></Appearance><IndexedFaceSet "
    "coordIndex='0 1 2'>"
    "<Coordinate DEF='Points' point='0 0 0 1 0 0 0 1 0'/></IndexedFaceSet></Shape></Transform>";

inline const std::string switchXml =
    "<Switch DEF='Pick' whichChoice='0'><Transform DEF='Left'><Shape><Box/></Shape></Transform>"
    "<Transform DEF='Right'><Shape><Box/></Shape></Transform><Transform "
    "DEF='Never'><Shape><Sphere/></Shape></Transform></Switch>" +
    makeKeyedFieldXml("IntegerSequencer", "0 0.1 1", "0 1 1", "Pick.whichChoice");

/// Two disabled timers that drive the same field.
inline const std::string clipsXml =
    "<Transform DEF='Body'><Shape><Box/></Shape></Transform>" +
    makeAnimationXml("Walk", "Body.translation", "cycleInterval='2' enabled='false'") +
    makeAnimationXml("Jump", "Body.translation", "enabled='false'", "0 0 0, 0 1 0, 0 1 0, 0 0 0");

}  // namespace orrery::test
