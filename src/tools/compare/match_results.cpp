// Assertions about the position and the direction of one row.
#include <fmt/format.h>

#include <glm/geometric.hpp>

#include "math/vector.hpp"
#include "orrery/compare.hpp"

namespace orrery {
namespace {

std::string formatMatchVector(const glm::dvec3& v) {
  return fmt::format("({:.12g}, {:.12g}, {:.12g})", v.x + 0.0, v.y + 0.0, v.z + 0.0);
}

Simulation simulateNode(const NodeAt& node, std::vector<std::string> labels) {
  Options options = node.options;
  options.nodes = std::move(labels);
  Simulation simulation(node.scene, std::move(options));
  simulation.seek(node.time);
  return simulation;
}

std::string formatNodeLocation(const NodeAt& node) {
  const Location location = node.scene.location(node.scene.row(node.label));
  return fmt::format("{}:{}:{}", location.file, location.line, location.column);
}

}  // namespace

MatchResult isAt(const NodeAt& node, const glm::dvec3& position, double tolerance) {
  const glm::dvec3 actual = simulateNode(node, {node.label}).worldFromLocal(node.label)[3];
  const double distance = computeLength(actual - position);
  return {distance <= tolerance * std::max(1.0, computeLength(actual)),
          fmt::format("is at {}\n{}: it is at {}, a distance of {:.4g} away",
                      formatMatchVector(position), formatNodeLocation(node),
                      formatMatchVector(actual), distance)};
}

MatchResult pointsAt(const NodeAt& node, const std::variant<std::string, glm::dvec3>& target,
                     const glm::dvec3& axis, double tolerance) {
  const auto* label = std::get_if<std::string>(&target);
  Simulation simulation = simulateNode(node, {node.label, label != nullptr ? *label : node.label});
  const glm::dvec3 targetPosition = label != nullptr
                                        ? glm::dvec3(simulation.worldFromLocal(*label)[3])
                                        : std::get<glm::dvec3>(target);
  const glm::dmat4 worldFromLocal = simulation.worldFromLocal(node.label);
  const glm::dvec3 direction = worldFromLocal * glm::dvec4(axis, 0);
  const glm::dvec3 targetDirection = targetPosition - glm::dvec3(worldFromLocal[3]);
  const std::string expectation = fmt::format(
      "points its axis {} at {}\n{}: ", formatMatchVector(axis),
      label != nullptr ? *label : formatMatchVector(targetPosition), formatNodeLocation(node));
  if (computeLength(direction) == 0) return {false, expectation + "that axis has zero length"};
  if (computeLength(targetDirection) == 0)
    return {false, expectation + "the target is at its origin"};
  const double angle = std::atan2(computeLength(glm::cross(direction, targetDirection)),
                                  glm::dot(direction, targetDirection));
  return {
      angle <= tolerance,
      expectation + fmt::format("it points along {} and the target lies along {}, {:.4g} rad away",
                                formatMatchVector(direction / computeLength(direction)),
                                formatMatchVector(targetDirection / computeLength(targetDirection)),
                                angle)};
}

}  // namespace orrery
