// The parts of an animated scene, for tests that vary one of them.
#pragma once

#include "orrery/inspect.hpp"
#include "support/scenes.hpp"

namespace orrery::test {

inline const std::string boxXml = "<Transform DEF='Box'/>\n";

inline std::string makeTimerXml(const std::string& fields, const std::string& name = "Clock") {
  return "<TimeSensor DEF='" + name + "' " + fields + "/>\n";
}

/// Moves 8 m along X and back.
inline std::string makePathXml(const std::string& name = "Path") {
  return "<PositionInterpolator DEF='" + name +
         "' key='0 0.5 1' keyValue='0 0 0, 8 0 0, 0 0 0'/>\n";
}

/// A timer, `Path` and `Box` on lines 1 to 3, and the ROUTEs between them.
inline std::string makeMovingBoxXml(const std::string& timerFields = "loop='true'",
                                    const std::string& interpolator = makePathXml(),
                                    const std::string& field = "translation") {
  return makeTimerXml(timerFields) + interpolator + boxXml +
         route("Clock.fraction_changed", "Path.set_fraction") +
         route("Path.value_changed", "Box." + field);
}

inline std::string makeClickedBoxXml(const std::string& timerFields = "") {
  return makeMovingBoxXml(timerFields) + "<TouchSensor DEF='Touch'/>" +
         route("Touch.touchTime", "Clock.startTime");
}

/// Transforms N0, N1... each inside the one before, and 1 m further along X.
inline std::string makeNestedTransformsXml(int depth) {
  std::string nodes;
  for (int i = 0; i < depth; ++i) {
    nodes += "<Transform DEF='N" + std::to_string(i) + "' translation='1 0 0'>";
  }
  for (int i = 0; i < depth; ++i) nodes += "</Transform>";
  return nodes;
}

}  // namespace orrery::test
