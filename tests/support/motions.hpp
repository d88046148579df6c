// Small moving scenes, and cutting up the text that dumps of them hold.
#pragma once

#include <fmt/format.h>

#include "orrery/dump.hpp"
#include "support/scenes.hpp"

namespace orrery::test {

/// A timer of `seconds` that drives `node`'s `field` through `keyValue`, at keys 0 and 1.
inline std::string drive(std::string_view node, std::string_view field, std::string_view keyValue,
                         double seconds = 2) {
  const std::string clock = fmt::format("{}Clock", node);
  const std::string curve = fmt::format("{}Curve", node);
  return fmt::format(
      "<TimeSensor DEF='{}' cycleInterval='{}'/>"
      "<{}Interpolator DEF='{}' key='0 1' keyValue='{}'/>{}{}",
      clock, seconds, field == "rotation" ? "Orientation" : "Position", curve, keyValue,
      route(clock + ".fraction_changed", curve + ".set_fraction"),
      route(curve + ".value_changed", fmt::format("{}.{}", node, field)));
}

/// Arm, on line 2, turns by `angle` about Z in two seconds. Hand and Finger lie along its X axis.
inline std::string makeArmXml(double angle = 1) {
  return "<Transform DEF='Base'>\n<Transform DEF='Arm'>\n"
         "<Transform DEF='Hand' translation='3 0 0'><Transform DEF='Finger' translation='1 0 0'/>"
         "</Transform></Transform></Transform>" +
         drive("Arm", "rotation", fmt::format("0 0 1 0 0 0 1 {}", angle));
}

inline std::string dumpScene(std::string_view nodes, const Frames& frames,
                             const DumpOptions& dump = {}, Options options = {}) {
  const TemporaryDirectory directory;
  Simulation simulation = play(nodes, std::move(options));
  writeDump(simulation, simulation.timeline(frames), directory.path() / "dump", dump);
  return directory.read("dump");
}

inline std::string replaceAll(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// Runs a shell command in `directory`.
inline CommandResult runShellIn(const TemporaryDirectory& directory, std::string_view command) {
  return runShell(fmt::format("cd '{}' || exit; {}", directory.path().string(), command));
}

inline std::filesystem::path writeScene(const TemporaryDirectory& directory,
                                        const std::string& name, std::string_view nodes) {
  return directory.write(name, fmt::format("<X3D version='4.0'><Scene>{}</Scene></X3D>", nodes));
}

inline constexpr std::string_view csvHeader = "frame,time,node,x,y,z,xx,xy,xz,yx,yy,yz,zx,zy,zz\n";

}  // namespace orrery::test
