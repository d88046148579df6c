// Scenes whose motion has a closed form.
#pragma once

#include <fmt/format.h>

#include <numbers>

#include "orrery/measure.hpp"
#include "support/scenes.hpp"

namespace orrery::test {

inline constexpr double fullTurn = 2 * std::numbers::pi;
inline constexpr double astronomicalUnit = 1.495978707e11;

/// A timer and an interpolator that drive `field` of `node`.
inline std::string makeAnimation(const std::string& node, const std::string& field,
                                 std::string_view timerFields, std::string_view keys,
                                 std::string_view values) {
  const std::string prefix = node + field;
  return fmt::format(
             "<TimeSensor DEF='{0}Clock' {1}/><{2}Interpolator DEF='{0}Keys' key='{3}' "
             "keyValue='{4}'/>",
             prefix, timerFields, field == "rotation" ? "Orientation" : "Position", keys, values) +
         route(prefix + "Clock.fraction_changed", prefix + "Keys.set_fraction") +
         route(prefix + "Keys.value_changed", node + "." + field);
}

/// `node` turns about Y, `turnCount` times in each cycle.
inline std::string makeRotation(const std::string& node, double cycle, int turnCount = 1) {
  std::string keys;
  std::string values;
  for (int i = 0; i <= 4 * turnCount; ++i) {
    keys += fmt::format("{} ", i / (4.0 * turnCount));
    values += fmt::format("0 1 0 {} ", i * fullTurn / 4);
  }
  return makeAnimation(node, "rotation", fmt::format("cycleInterval='{}' loop='true'", cycle), keys,
                       values);
}

/// Tip circles Hub at a radius of 2 m in 4 s, in the XZ plane. Hub is `offset` from the origin.
inline Scene makeCircleScene(double offset) {
  return parseScene(
      fmt::format("<Transform DEF='Hub' translation='{} 0 0'><Transform DEF='Arm'>"
                  "<Transform DEF='Tip' translation='2 0 0'/></Transform></Transform>",
                  offset) +
      makeRotation("Arm", 4));
}

/// Box moves 6 m along X from t = 1 to t = 3.
inline Scene makeRampScene() {
  return parseScene("<Transform DEF='Box'/>" + makeAnimation("Box", "translation",
                                                             "cycleInterval='2' startTime='1'",
                                                             "0 1", "0 0 0 6 0 0"));
}

inline double measureAt(const Scene& scene, const std::string& measure, double time = 0,
                        const Options& options = {}) {
  return sampleMeasures(scene, std::array{measure}, options, {.at = {time}}).columns[0][0];
}

}  // namespace orrery::test
