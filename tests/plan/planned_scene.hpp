// A scene with the planner's inputs, addressed by names.
#pragma once

#include <fmt/format.h>

#include "runtime/plan/cascade_plan.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "support/scenes.hpp"

namespace orrery::test {

struct PlannedScene {
  explicit PlannedScene(std::string_view nodes, const std::vector<std::string>& inputNames = {})
      : scene(parseScene(nodes)), inputs(resolveFields(inputNames)), dependencies(graph, inputs) {}

  [[nodiscard]] NodeId resolveNode(std::string_view name) const { return graph.resolveNode(name); }
  [[nodiscard]] FieldRef resolveField(std::string_view name) const {
    return graph.resolveField(name);
  }
  [[nodiscard]] std::vector<FieldRef> resolveFields(const std::vector<std::string>& names) const {
    std::vector<FieldRef> fields;
    fields.reserve(names.size());
    for (const std::string& name : names) fields.push_back(resolveField(name));
    return fields;
  }
  /// The DEF names, separated by spaces.
  [[nodiscard]] std::string formatNodes(std::span<const NodeId> nodes) const {
    std::string text;
    for (const NodeId node : nodes)
      text.append(text.empty() ? "" : " ").append(graph.getName(node));
    return text;
  }

  Scene scene;
  const SceneGraph& graph = getGraph(scene);
  std::vector<FieldRef> inputs;
  DependencyGraph dependencies;
};

/// A TimeSensor `name` that drives `target` through the PositionInterpolator `name`Path.
inline std::string makeChainXml(std::string_view name, std::string_view timerFields,
                                std::string_view target) {
  return fmt::format(
             "<TimeSensor DEF='{0}' {1}/><PositionInterpolator DEF='{0}Path' key='0 1' keyValue='0 "
             "0 0 1 0 0'/>",
             name, timerFields) +
         route(fmt::format("{}.fraction_changed", name), fmt::format("{}Path.set_fraction", name)) +
         route(fmt::format("{}Path.value_changed", name), target);
}

}  // namespace orrery::test
