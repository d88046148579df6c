// The output of `tree` as JSON. Rows are a flat array, since a hierarchy can be too deep for JSON
// parsers.
#include <nlohmann/json.hpp>
#include <utility>

#include "orrery/inspect.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "tools/inspect/driver_chains.hpp"
#include "tools/inspect/formatting.hpp"

namespace orrery {
namespace {

using TreeJson = nlohmann::ordered_json;

TreeJson describeNode(const SceneGraph& graph, NodeId node, std::string_view key,
                      std::string name) {
  const Source& source = graph.getDocument(node).source;
  return {{key, std::move(name)},
          {"type", graph.getType(node).name},
          {"file", source.getName()},
          {"line", source.getLineNumber(graph.getSyntax(node).offset)}};
}

/// Consumes the leading elements of `causes` that have this `depth`, with their own causes.
TreeJson describeDrivers(const SceneGraph& graph, std::span<const Cause>& causes, int depth) {
  TreeJson drivers = TreeJson::array();
  while (!causes.empty() && causes.front().depth == depth) {
    const FieldRef source = causes.front().driver.source;
    causes = causes.subspan(1);
    TreeJson driver = describeNode(graph, source.node, "node", graph.getPath(source.node));
    driver["field"] =
        source.field == invalidField ? TreeJson() : TreeJson(graph.getField(source).name);
    driver["drivers"] = describeDrivers(graph, causes, depth + 1);
    drivers.push_back(std::move(driver));
  }
  return drivers;
}

TreeJson describeDrivenFields(const DependencyGraph& dependencies, NodeId node) {
  const SceneGraph& graph = dependencies.getSceneGraph();
  TreeJson fields = TreeJson::array();
  for (const FieldRef fieldRef : listDrivenFields(dependencies, node)) {
    const Causes causes = findCauses(dependencies, fieldRef);
    std::span<const Cause> remaining = causes.list;
    if (remaining.empty()) continue;
    fields.push_back({{"node", graph.getPath(node)},
                      {"field", graph.getField(fieldRef).name},
                      {"drivers", describeDrivers(graph, remaining, 0)},
                      {"truncated", causes.isTruncated}});
  }
  return fields;
}

}  // namespace

void writeTreeJson(const Scene& scene, const TextSink& write) {
  const SceneGraph& graph = getGraph(scene);
  const DependencyGraph dependencies(graph);
  std::string_view separator = "\n";
  const auto writeElement = [&](const TreeJson& element) {
    write(std::exchange(separator, ",\n"));
    write(element.dump(-1, ' ', false, TreeJson::error_handler_t::replace));
  };

  write(R"({"rows":[)");
  for (RowId row = 0; row < graph.rows.size(); ++row) {
    const NodeId node = graph.rows[row].node;
    const RowId parent = graph.rows[row].parent;
    TreeJson element = describeNode(graph, node, "label", graph.getLabel(row));
    element["parent"] = parent == invalidRow ? TreeJson() : TreeJson(graph.getLabel(parent));
    element["drivenFields"] = describeDrivenFields(dependencies, node);
    TreeJson& modifiers = element["modifiers"] = TreeJson::array();
    for (const NodeId modifier : dependencies.getModifiers(node)) {
      modifiers.push_back(describeNode(graph, modifier, "node", graph.getPath(modifier)));
      modifiers.back()["drivenFields"] = describeDrivenFields(dependencies, modifier);
    }
    writeElement(element);
  }
  write("\n],\"otherDrivenFields\":[");
  separator = "\n";
  for (NodeId node = 0; node < graph.nodes.size(); ++node) {
    if (!isOtherChainEnd(dependencies, node)) continue;
    for (const TreeJson& field : describeDrivenFields(dependencies, node)) writeElement(field);
  }
  write("\n]}\n");
}

}  // namespace orrery
