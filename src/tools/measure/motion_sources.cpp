#include "tools/measure/motion_sources.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/events/sorted_vector.hpp"
#include "runtime/plan/dependency_closure.hpp"
#include "tools/spaces/snapshot.hpp"

namespace orrery {
namespace {

/// `nodes` are examined in addition to those of `closure`.
MotionSources collectSources(const SceneGraph& graph, const DependencyClosure& closure,
                             std::vector<NodeId> nodes) {
  MotionSources sources;
  InitialFieldSource fields(graph);
  nodes.append_range(closure.getNodes());
  for (const NodeId node : nodes) {
    const NodeKind kind = getNodeKind(graph.getType(node));
    if (kind == NodeKind::timer) {
      const TimerDescription timer = describeTimer(fields.getReader(node));
      sources.cycles.push_back(timer.cycle);
      sources.isPerpetual &=
          !timer.enabled || (std::isinf(timer.computeEndTime()) &&
                             timer.pauseTime <= timer.resumeTime && !timer.startsInFirstFrame);
    } else if (graph.getType(node).role == Role::orbit) {
      sources.cycles.push_back(fields.getReader(node).get("period").number());
    } else if (kind == NodeKind::script || kind == NodeKind::follower ||
               kind == NodeKind::environmentalSensor) {
      sources.isFrameStepped = true;
    } else if (kind == NodeKind::eventUtility || kind == NodeKind::bindable) {
      sources.isPerpetual = false;
    }
  }
  std::erase_if(sources.cycles, [](double cycle) { return cycle <= 0; });
  sources.merge({});
  return sources;
}

}  // namespace

void MotionSources::merge(const MotionSources& other) {
  isFrameStepped = isFrameStepped || other.isFrameStepped;
  isPerpetual = isPerpetual && other.isPerpetual;
  cycles.append_range(other.cycles);
  sortAndRemoveDuplicates(cycles);
}

MotionSources findMotionSources(const SceneGraph& graph, std::span<const Link> links) {
  const DependencyGraph dependencies(graph);
  DependencyClosure closure(dependencies);
  std::vector<NodeId> modifiers;
  std::vector<FieldRef> poseFields;
  for (const auto& [row, isCenter] : links) {
    const NodeId node = graph.rows[row].node;
    if (isCenter) {
      poseFields.push_back(getCenterField(graph, row));
      continue;
    }
    appendPoseFields(graph, node, poseFields);
    modifiers.append_range(dependencies.getModifiers(node));
    // These rotations depend on the world poses of the row and of its targets.
    if (dependencies.findLookAt(node) != nullptr || graph.getType(node).role == Role::billboard) {
      closure.addRow(row);
    }
  }
  for (const FieldRef fieldRef : poseFields) closure.addField(fieldRef);
  return collectSources(graph, closure, std::move(modifiers));
}

MotionSources findMotionSources(const SceneGraph& graph, FieldRef fieldRef) {
  const DependencyGraph dependencies(graph);
  DependencyClosure closure(dependencies);
  closure.addField(fieldRef);
  return collectSources(graph, closure, {});
}

}  // namespace orrery
