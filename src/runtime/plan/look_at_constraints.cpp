#include "runtime/plan/look_at_constraints.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "link/link_scope.hpp"
#include "nodes/extensions.hpp"
#include "runtime/plan/scene_analysis.hpp"

namespace orrery {

std::optional<LookAtConstraint> LookAtReader::read(NodeId fixedRotation, NodeId owner) {
  owner_ = owner;
  LookAtConstraint constraint{fixedRotation};
  bool isValid = true;
  for (FieldIndex axis = 0; axis < 3; ++axis) isValid &= readAxis(constraint, axis);
  if (isValid && std::ranges::count(constraint.isGiven, true) < 2) {
    report({fixedRotation}, "missing-field", "needs at least two of xAxis, yAxis and zAxis",
           R"(to aim Z and stay upright, add yAxis="0 1 0" yAxisOrthogonal="true")");
    isValid = false;
  }
  const FieldRef attached{fixedRotation, lookAtFields("attached")};
  if (const std::string name = getLookAtTargetName(analysis_->getSceneGraph(), attached);
      !name.empty()) {
    const NodeId target = resolveTargetName(attached, name);
    if (target != owner)
      isValid &=
          target != invalidNode && (constraint.from = findTargetRow(attached, target)).has_value();
  }
  return isValid ? std::optional(constraint) : std::nullopt;
}

bool LookAtReader::readAxis(LookAtConstraint& constraint, FieldIndex axis) {
  const SceneGraph& graph = analysis_->getSceneGraph();
  const FieldRef fieldRef{constraint.node, axis};
  const std::string_view axisName = graph.getField(fieldRef).name;
  const bool isDriven =
      combineOrigins(*analysis_, fieldRef, analysis_->getDirectWrites(constraint.node),
                     [&](std::uint32_t route) { return analysis_->getRouteOrigin(route); })
          .exists();
  const std::string name = getLookAtTargetName(graph, fieldRef);
  if (name.empty()) {
    const std::optional<ValueSyntax> written = graph.findValueSyntax(fieldRef);
    constraint.isGiven[axis] = isDriven || (written && !trimWhitespace(written->text).empty());
    const std::size_t diagnosticCount = fields_->deferredDiagnostics.size();
    if (!constraint.isGiven[axis] || fields_->getValue(fieldRef).vec3() != glm::dvec3(0) ||
        isDriven)
      return true;
    if (fields_->deferredDiagnostics.size() == diagnosticCount) {
      report(fieldRef, "bad-value", fmt::format("has a {} of length 0", axisName));
    }
    return false;
  }
  constraint.isGiven[axis] = true;
  const auto isRouteToAxis = [&](std::uint32_t route) {
    return graph.routes[route].to == fieldRef && !graph.routes[route].isLink;
  };
  if (std::ranges::any_of(analysis_->getRoutesTo(constraint.node), isRouteToAxis)) {
    report(fieldRef, "bad-value",
           fmt::format("has both a target and a ROUTE for its {}", axisName));
    return false;
  }
  const NodeId target = resolveTargetName(fieldRef, name);
  return target != invalidNode &&
         (constraint.targets[axis] = findTargetRow(fieldRef, target)).has_value();
}

/// A name that is passed by IS is resolved in the scope of its text, and then in the PROTO body.
NodeId LookAtReader::resolveTargetName(FieldRef fieldRef, std::string_view name) {
  const SceneGraph& graph = analysis_->getSceneGraph();
  const NodeId declaringNode = graph.findValueSyntax(fieldRef)->node;
  for (const NodeId scopeNode : {declaringNode, fieldRef.node}) {
    const NodeId found =
        graph.resolveBuiltInNode(graph.findNode(graph.nodes[scopeNode].scope, name));
    if (found != invalidNode) return found;
  }
  const bool isBelowSuggestionLimit = fields_->deferredDiagnostics.size() < 200;
  report(fieldRef, "unknown-name",
         fmt::format("names no node '{}' in {}", truncateText(name), graph.getField(fieldRef).name),
         isBelowSuggestionLimit
             ? findNearestDefName(graph.getScopeDefinition(declaringNode), name).formatHelp()
             : "");
  return invalidNode;
}

std::optional<RowId> LookAtReader::findTargetRow(FieldRef fieldRef, NodeId target) {
  const SceneGraph& graph = analysis_->getSceneGraph();
  if (graph.firstRow[target] != invalidRow) return graph.firstRow[target];
  if (!spaces_) {
    spaces_.emplace();
    const auto hasName = [&](NodeId node) {
      return graph.firstRow[node] == invalidRow &&
             (!graph.getName(node).empty() || graph.nodes[node].scope != 0);
    };
    for (const NodeInstance& instance : findNodeInstances(graph, hasName).instances) {
      spaces_->try_emplace(instance.node, instance.space);
    }
  }
  if (const auto found = spaces_->find(target); found != spaces_->end()) return found->second;
  report(
      fieldRef, "bad-value",
      fmt::format("names {}, which is not in the transform hierarchy", graph.describeNode(target)));
  return std::nullopt;
}

void LookAtReader::report(FieldRef fieldRef, std::string code, std::string_view message,
                          std::string help) {
  const SceneGraph& graph = analysis_->getSceneGraph();
  fields_->report(owner_,
                  {Severity::error, std::move(code), graph.getLocation(fieldRef),
                   fmt::format("the FixedRotation of {} {}", graph.describeNode(owner_), message),
                   std::move(help)});
}

}  // namespace orrery
