#include "tools/inspect/driver_chains.hpp"

#include <algorithm>

#include "runtime/events/sorted_vector.hpp"
#include "tools/inspect/lint_context.hpp"

namespace orrery {
namespace {

constexpr int maxCauseDepth = 5;
constexpr std::size_t maxCauseCount = 48;

/// The inputs whose events can make `source` send.
std::vector<FieldRef> listTriggerInputs(const DependencyGraph& dependencies, FieldRef source) {
  if (source.field == invalidField) return {};
  const NodeType& type = dependencies.getSceneGraph().getType(source.node);
  if (!dependencies.isBehaviourField(source)) return {source};
  if (getNodeKind(type) == NodeKind::script) return {};
  return listDrivenFields(dependencies, source.node);
}

/// As `findDrivers`, but with the HAnimMotions in place of the humanoid that applies them.
std::vector<Driver> findExpandedDrivers(const DependencyGraph& dependencies, FieldRef fieldRef) {
  const SceneGraph& graph = dependencies.getSceneGraph();
  std::vector<Driver> drivers;
  for (const Driver& driver : findDrivers(dependencies, fieldRef)) {
    const NodeId node = driver.source.node;
    if (driver.source.field != invalidField ||
        getNodeKind(graph.getType(node)) != NodeKind::humanoid) {
      drivers.push_back(driver);
      continue;
    }
    for (const FieldRef read : dependencies.findAccessSet(node)->reads) {
      const FieldRef motion{read.node, invalidField};
      if (isTimer(graph.getType(read.node)) &&
          !std::ranges::contains(drivers, motion, &Driver::source)) {
        drivers.push_back({motion, nullptr});
      }
    }
  }
  return drivers;
}

void appendCauses(const DependencyGraph& dependencies, FieldRef fieldRef, int depth,
                  Causes& causes) {
  for (const Driver& driver : findExpandedDrivers(dependencies, fieldRef)) {
    if (causes.list.size() == maxCauseCount || depth > maxCauseDepth) {
      causes.isTruncated = true;
      return;
    }
    const bool isRepeat = std::ranges::any_of(causes.list, [&](const Cause& c) {
      return c.driver.source == driver.source && c.depth < depth;
    });
    causes.list.push_back({driver, fieldRef, depth});
    if (isRepeat) continue;
    for (const FieldRef input : listTriggerInputs(dependencies, driver.source)) {
      appendCauses(dependencies, input, depth + 1, causes);
    }
  }
}

}  // namespace

std::vector<FieldRef> listDrivenFields(const DependencyGraph& dependencies, NodeId node) {
  const SceneGraph& graph = dependencies.getSceneGraph();
  std::vector<FieldRef> fieldRefs;
  for (const std::uint32_t index : dependencies.getRoutesTo(node))
    fieldRefs.push_back(graph.routes[index].to);
  for (const DirectWrite& write : dependencies.getDirectWritesTo(node)) {
    // A Script may write any field of a node that it references, so only these are listed.
    const std::string_view name = graph.getField(write.target).name;
    if (isPoseField(graph, write.target) || name == "startTime" || name == "set_fraction") {
      fieldRefs.push_back(write.target);
    }
  }
  sortAndRemoveDuplicates(fieldRefs);
  return fieldRefs;
}

bool isOtherChainEnd(const DependencyGraph& dependencies, NodeId node) {
  if (!dependencies.getSceneGraph().isReal(node)) return false;
  const NodeType& type = dependencies.getSceneGraph().getType(node);
  if (type.isPrototype || type.isRow() || type.isModifier()) return false;
  return type.definition == nullptr || type.role != Role::none ||
         dependencies.getRoutesFrom(node).empty();
}

Causes findCauses(const DependencyGraph& dependencies, FieldRef fieldRef) {
  Causes causes;
  appendCauses(dependencies, fieldRef, 0, causes);
  return causes;
}

}  // namespace orrery
