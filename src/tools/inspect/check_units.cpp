// Values that are valid, but probably written in another unit than X3D's.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "runtime/plan/drivers.hpp"
#include "scene/units.hpp"
#include "tools/inspect/formatting.hpp"
#include "tools/inspect/lint_context.hpp"

namespace orrery {
namespace {

constexpr double fullTurn = 2 * std::numbers::pi;

/// More than a full turn, typed with at most two decimals, and not a typed multiple of π/4.
bool isLikelyDegrees(double angle) {
  angle = std::abs(angle);
  if (angle < fullTurn + 0.1 || angle > 720) return false;
  if (std::abs(std::remainder(angle * 100, 1)) > 1e-6) return false;
  return std::remainder(angle, 0.5) == 0 ||
         std::abs(std::remainder(angle, fullTurn / 8)) > 0.003 * angle;
}

Diagnostic makeDegreesWarning(const AnimationLintContext& context, NodeId node,
                              std::string_view field, double angle) {
  return context.makeWarning(node, field, "angle-in-degrees",
                             fmt::format("has the angle {} in {}, which is probably in degrees",
                                         formatShort(angle), field),
                             fmt::format("angles are in radians: {} degrees is {}",
                                         formatShort(angle), formatShort(angle * fullTurn / 360)));
}

void checkRowAngles(const AnimationLintContext& context, const NodeReader& row,
                    std::vector<Diagnostic>& out) {
  const NodeType& type = row.getType();
  for (FieldIndex field = type.getPoseField(0); field < type.getPoseField(type.poseFields);
       ++field) {
    if (type.fields[field].type != FieldType{Element::Rotation}) continue;
    const Value rotation = row.get(field);
    if (rotation.numbers().size() != 4 || !isLikelyDegrees(rotation.numbers()[3])) continue;
    out.push_back(
        makeDegreesWarning(context, row.getNode(), type.fields[field].name, rotation.numbers()[3]));
  }
}

/// OpenSpace writes orbital elements in degrees and kilometres.
void checkOrbitUnits(const AnimationLintContext& context, const NodeReader& orbit,
                     std::vector<Diagnostic>& out) {
  for (const std::string_view field :
       {"inclination", "ascendingNode", "argumentOfPeriapsis", "meanAnomaly"}) {
    const double angle = orbit.get(field).number();
    if (std::abs(angle) < fullTurn + 0.1 || std::abs(angle) > 720) continue;
    out.push_back(makeDegreesWarning(context, orbit.getNode(), field, angle));
    out.back().help += "; OpenSpace writes all four angles in degrees";
    break;
  }

  struct CentralBody {
    std::string_view name;
    double gravitationalParameter;  // In km³/s².
    double radius;                  // In km.
  };
  static constexpr auto bodies = std::to_array<CentralBody>({{"the Sun", 1.327e11, 696'000},
                                                             {"Venus", 3.249e5, 6052},
                                                             {"the Earth", 3.986e5, 6371},
                                                             {"the Moon", 4.905e3, 1737},
                                                             {"Mars", 4.283e4, 3390},
                                                             {"Jupiter", 1.267e8, 69'911},
                                                             {"Saturn", 3.793e7, 58'232},
                                                             {"Uranus", 5.794e6, 25'362},
                                                             {"Neptune", 6.837e6, 24'622}});
  const double axis = orbit.get("semiMajorAxis").number();
  // Kepler's third law.
  const double parameter = std::pow(axis, 3) * std::pow(fullTurn / orbit.get("period").number(), 2);
  for (const auto& [name, gravitationalParameter, radius] : bodies) {
    const bool isMatch = axis > radius && std::abs(parameter / gravitationalParameter - 1) < 0.05;
    if (!isMatch) continue;
    out.push_back(context.makeWarning(
        orbit.getNode(), "semiMajorAxis", "length-in-kilometres",
        fmt::format("has a semiMajorAxis that is probably in kilometres: as such it matches the "
                    "period of an orbit around {}",
                    name),
        fmt::format("lengths are in metres, unlike OpenSpace's: write {:g}", axis * 1000)));
  }
}

void checkUnscaledKeyValues(const AnimationLintContext& context, std::vector<Diagnostic>& out) {
  const SceneGraph& graph = context.getSceneGraph();
  for (const Route& route : graph.routes) {
    const double metres = graph.getDocument(route.to.node).metresPerLength;
    if (metres == 1 || !isPoseField(graph, route.to) || !isLength(graph.getField(route.to)))
      continue;
    const NodeId source = context.dependencies().getOrigin(route.to).output.node;
    if (source == invalidNode || !hasKeys(graph.getType(source))) continue;
    const FieldIndex values = graph.getType(source).find("keyValue");
    if (values == invalidField || isLength(graph.getField({source, values}))) continue;
    out.push_back(context.makeWarning(
        source, "keyValue", "keys-without-unit",
        fmt::format("drives {} of {} in metres, although the file's length unit is {} m",
                    graph.getField(route.to).name, graph.describeNode(route.to.node), metres),
        "UNIT does not scale keyValue, which could also drive a scale; write it in metres"));
  }
}

}  // namespace

void checkUnits(const AnimationLintContext& context, std::vector<Diagnostic>& out) {
  const SceneGraph& graph = context.getSceneGraph();
  InitialFieldSource fields(graph);
  for (NodeId node = 0; node < graph.nodes.size(); ++node) {
    if (!graph.isReal(node) || context.hasInvalidValue(node)) continue;
    if (graph.getType(node).isRow()) checkRowAngles(context, fields.getReader(node), out);
    if (graph.getType(node).role == Role::orbit)
      checkOrbitUnits(context, fields.getReader(node), out);
  }
  checkUnscaledKeyValues(context, out);
}

bool checkKeyUnits(const AnimationLintContext& context, NodeId keyed, const Keyframes& keyframes,
                   std::vector<Diagnostic>& out) {
  const SceneGraph& graph = context.getSceneGraph();
  const std::size_t previousCount = out.size();
  const NodeType& type = graph.getType(keyed);
  if (type.fields[valueOutput].type == FieldType{Element::Rotation} &&
      !keyframes.hasQuaternions()) {
    for (std::size_t key = 0; key < keyframes.getKeys().size(); ++key) {
      if (!isLikelyDegrees(keyframes.getValue(key)[3])) continue;
      out.push_back(makeDegreesWarning(context, keyed, "keyValue", keyframes.getValue(key)[3]));
      break;
    }
  }

  const double lastKey = keyframes.getKeys().back();
  if (lastKey > 1.01 && !context.hasHiddenInput(keyed)) {
    const std::vector<Driver> drivers = findDrivers(context.dependencies(), {keyed, fractionInput});
    const auto isTimerDriver = [&](const Driver& driver) {
      return isTimer(graph.getType(driver.source.node));
    };
    // A last key slightly above 1 may be deliberate.
    if (!drivers.empty() && std::ranges::all_of(drivers, isTimerDriver) &&
        (lastKey >= 1.5 || lastKey == context.getActivation(drivers.front().source.node).cycle)) {
      out.push_back(context.makeWarning(
          keyed, "key", "keys-in-seconds",
          fmt::format("has keys up to {}, which are probably in seconds: a timer sends fractions "
                      "from 0 to 1",
                      formatShort(lastKey)),
          fmt::format("divide the keys by {0}, and set the timer's cycleInterval to {0}",
                      formatShort(lastKey))));
    }
  }
  return out.size() != previousCount;
}

}  // namespace orrery
