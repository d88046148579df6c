#include "runtime/plan/drivers.hpp"

#include <set>
#include <unordered_set>

namespace orrery {
namespace {

/// Whether the source of `route` only forwards events across a PROTO interface.
bool isForwardingRoute(const SceneGraph& graph, const Route& route) {
  const NodeType& type = graph.getType(route.from.node);
  if (type.isPrototype) return graph.nodes[route.from.node].inner != invalidIndex;
  if (!route.isLink || graph.getField(route.from).access == Access::outputOnly) return false;
  return type.definition == nullptr || (getNodeKind(type) != NodeKind::script &&
                                        route.from.field != type.definition->selfModifiedField);
}

}  // namespace

std::vector<Driver> findDrivers(const DependencyGraph& dependencies, FieldRef fieldRef) {
  const SceneGraph& graph = dependencies.getSceneGraph();
  std::vector<Driver> drivers;
  std::vector<FieldRef> pending{fieldRef};
  std::set<FieldRef> visited;
  while (!pending.empty()) {
    const FieldRef target = pending.back();
    pending.pop_back();
    for (const std::uint32_t index : dependencies.getRoutesTo(target.node)) {
      const Route& route = graph.routes[index];
      if (route.to != target || route.from == fieldRef) continue;
      if (!isForwardingRoute(graph, route)) {
        drivers.push_back({route.from, &route});
      } else if (visited.insert(route.from).second) {
        pending.push_back(route.from);
      }
    }
    for (const DirectWrite& write : dependencies.getDirectWritesTo(target.node)) {
      if (write.target == target) drivers.push_back({{write.writer, invalidField}, nullptr});
    }
  }
  return drivers;
}

std::vector<FieldRef> findDownstreamFields(const DependencyGraph& dependencies, NodeId source) {
  const SceneGraph& graph = dependencies.getSceneGraph();
  // `invalidField` denotes all fields of a behaviour.
  std::vector<FieldRef> pending{{source, invalidField}};
  std::unordered_set<NodeId> visitedBehaviours{source};
  std::set<FieldRef> fields;
  const auto visitBehaviour = [&](NodeId node) {
    if (visitedBehaviours.insert(node).second) pending.push_back({node, invalidField});
  };
  const auto visitField = [&](FieldRef fieldRef) {
    if (!fields.insert(fieldRef).second) return;
    dependencies.isBehaviourField(fieldRef) ? visitBehaviour(fieldRef.node)
                                            : pending.push_back(fieldRef);
  };
  while (!pending.empty()) {
    const FieldRef changed = pending.back();
    pending.pop_back();
    const bool isBehaviour = changed.field == invalidField;
    const auto isChanged = [&](FieldRef fieldRef) {
      return isBehaviour ? dependencies.isBehaviourField(fieldRef) : fieldRef == changed;
    };
    for (const std::uint32_t route : dependencies.getRoutesFrom(changed.node)) {
      if (isChanged(graph.routes[route].from)) visitField(graph.routes[route].to);
    }
    for (const DirectRead& read : dependencies.getAnalysis().getDirectReads(changed.node)) {
      if (isChanged(read.source)) visitBehaviour(read.reader);
    }
    const AccessSet* accessSet = isBehaviour ? dependencies.findAccessSet(changed.node) : nullptr;
    if (accessSet == nullptr) continue;
    for (const FieldRef target : accessSet->writes) visitField(target);
  }
  return {fields.begin(), fields.end()};
}

std::vector<FieldRef> resolveEventTargets(const SceneGraph& graph, std::span<const Event> events) {
  std::unordered_set<std::string_view> names;
  std::vector<FieldRef> targets;
  for (const Event& event : events) {
    if (!names.insert(event.field).second) continue;
    targets.push_back(graph.resolveField(event.field, event.location));
  }
  sortAndRemoveDuplicates(targets);
  return targets;
}

}  // namespace orrery
