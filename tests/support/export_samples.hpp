// Scene fragments and helpers for the tests of bake, plot and view.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "orrery/export.hpp"
#include "support/scenes.hpp"

namespace orrery::test {

/// A timer `name`Clock with `timerAttributes`, and an interpolator `name`Path that it drives and
/// that is routed to `field` ("Node.field").
inline std::string makeAnimationXml(const std::string& name, std::string_view field,
                                    std::string_view timerAttributes,
                                    std::string_view keyValues = "3 0 1, 0 2 3, -3 1 1, 3 0 1") {
  const std::string_view type = field.ends_with("otation") ? "Orientation" : "Position";
  return fmt::format(
             "<TimeSensor DEF='{0}Clock' {1}/>"
             "<{2}Interpolator DEF='{0}Path' key='0 0.25 0.75 1' keyValue='{3}'/>",
             name, timerAttributes, type, keyValues) +
         route(name + "Clock.fraction_changed", name + "Path.set_fraction") +
         route(name + "Path.value_changed", field);
}

/// `rowCount` nested Transforms, each offset by 1 along X. The outermost is animated.
inline std::string makeChainXml(int rowCount) {
  std::string nodes = "<Transform DEF='Top'>";
  for (int i = 1; i < rowCount; ++i) nodes += "<Transform translation='1 0 0'>";
  nodes += "<Shape><Box/></Shape>";
  for (int i = 0; i < rowCount; ++i) nodes += "</Transform>";
  return nodes + makeAnimationXml("A", "Top.translation", "cycleInterval='0.1' loop='true'");
}

/// `options`, with an `onWarning` that appends each formatted diagnostic to `log`.
inline Options logDiagnostics(std::string& log, Options options = {}) {
  options.onWarning = [&log](const Diagnostic& diagnostic) { log += toString(diagnostic); };
  return options;
}

inline std::size_t countOccurrences(std::string_view text, std::string_view substring) {
  std::size_t count = 0;
  for (std::size_t i = 0; (i = text.find(substring, i)) != std::string_view::npos; ++i) ++count;
  return count;
}

}  // namespace orrery::test
