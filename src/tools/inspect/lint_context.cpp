#include "tools/inspect/lint_context.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "link/link_scope.hpp"
#include "runtime/plan/drivers.hpp"
#include "runtime/simulation/simulation_request.hpp"

namespace orrery {
namespace {

bool isValidRoute(const SceneGraph& graph, ScopeId scope, const RouteSyntax& route) {
  const Source& source = graph.scopes[scope].body->document->source;
  FieldRef from{graph.resolveSyntaxNode(scope, route.from)};
  FieldRef to{graph.resolveSyntaxNode(scope, route.to)};
  if (from.node == invalidNode || to.node == invalidNode) return false;
  from.field = graph.getType(from.node).findOutput(source[route.fromField]);
  to.field = graph.getType(to.node).findInput(source[route.toField]);
  return from.field != invalidField && to.field != invalidField &&
         graph.getField(from).type == graph.getField(to).type;
}

std::vector<NodeId> resolvePlayedTimers(const SceneGraph& graph, const Options& options) {
  std::vector<NodeId> timers;
  timers.reserve(options.play.size());
  for (const std::string& name : options.play) timers.push_back(resolveTimer(graph, name));
  return timers;
}

}  // namespace

bool isTimer(const NodeType& type) { return getNodeKind(type) == NodeKind::timer; }

bool hasKeys(const NodeType& type) {
  const NodeKind kind = getNodeKind(type);
  return kind == NodeKind::interpolator || kind == NodeKind::sequencer;
}

std::optional<Keyframes> readSingleValuedKeys(const NodeReader& keyed) {
  const NodeType& type = keyed.getType();
  const FieldIndex values = type.find("keyValue");
  if (values == invalidField || type.fields[valueOutput].type.multiple) return {};
  return Keyframes(keyed, type.find("key"), values);
}

bool isPoseField(const SceneGraph& graph, FieldRef fieldRef) {
  const NodeType& type = graph.getType(fieldRef.node);
  return type.isRow() && fieldRef.field >= type.getPoseField(0) &&
         fieldRef.field < type.getPoseField(type.poseFields);
}

TimerActivation::TimerActivation(const NodeReader& timer, double epoch, TimerStart start)
    : completed(start == TimerStart::completed) {
  const TimerDescription description = describeTimer(timer);
  const TimerSchedule schedule = description.computeSchedule(epoch, start);
  enabled = start == TimerStart::played || description.enabled;
  loop = description.loop;
  cycle = description.cycle;
  begin = schedule.begin;
  end = schedule.end;
}

AnimationLintContext::AnimationLintContext(const DependencyGraph& dependencies,
                                           const Options& options)
    : dependencies_(&dependencies),
      starts_(dependencies, options.epoch.value_or(defaultEpoch(getSceneGraph())),
              resolvePlayedTimers(getSceneGraph(), options)),
      hasListeners_(getSceneGraph().nodes.size()),
      receivesAnyField_(hasListeners_),
      hasInvalidValue_(hasListeners_),
      isExposed_(hasListeners_) {
  for (const FieldRef input : resolveEventTargets(getSceneGraph(), options.events))
    receivesAnyField_[input.node] = true;
  for (NodeId node = 0; node < getSceneGraph().nodes.size(); ++node) {
    if (!getSceneGraph().isReal(node) || getSceneGraph().getType(node).role != Role::none) continue;
    if (isTimer(getSceneGraph().getType(node))) {
      timers_.push_back(node);
    } else if (hasKeys(getSceneGraph().getType(node))) {
      keyed_.push_back(node);
    }
  }

  std::vector<std::size_t> routeCounts(getSceneGraph().scopes.size());
  for (const Route& route : getSceneGraph().routes) {
    // An IS on a field such as `enabled` is not a listener.
    if (!route.isLink || getSceneGraph().getField(route.from).access == Access::outputOnly) {
      hasListeners_[route.from.node] = true;
    }
    if (!route.isLink) ++routeCounts[route.scope];
  }
  for (ScopeId scope = 0; scope < routeCounts.size(); ++scope) {
    if (routeCounts[scope] < getSceneGraph().scopes[scope].body->routes.size())
      markBrokenRoutes(scope);
  }
  markExposedNodes();
}

void AnimationLintContext::markExposedNodes() {
  for (const DeferredDiagnostic& deferred : getSceneGraph().deferredDiagnostics) {
    for (const FieldRef subject : deferred.subjects) {
      if (subject.field == invalidField ||
          getSceneGraph().getField(subject).access != Access::inputOnly) {
        hasInvalidValue_[subject.node] = true;
      }
    }
  }
  for (NodeId node = 0; node < getSceneGraph().nodes.size(); ++node) {
    const AccessSet* accessSet =
        getSceneGraph().isReal(node) ? dependencies_->findAccessSet(node) : nullptr;
    if (accessSet == nullptr) continue;
    // A humanoid reads its motions, but sends them no event.
    std::vector<bool>& marks =
        getNodeKind(getSceneGraph().getType(node)) == NodeKind::script ? isExposed_ : hasListeners_;
    for (const FieldRef fieldRef : accessSet->reads) marks[fieldRef.node] = true;
    for (const FieldRef fieldRef : accessSet->writes) isExposed_[fieldRef.node] = true;
  }
  for (ScopeId scope = 0; scope < getSceneGraph().scopes.size(); ++scope) {
    const ScopeDefinition& body = *getSceneGraph().scopes[scope].body;
    for (const Export& exported : body.exports) {
      const NodeId node =
          getSceneGraph().findNode(scope, body.document->source[exported.localName]);
      if (node != invalidNode) isExposed_[node] = true;
    }
  }
}

void AnimationLintContext::markBrokenRoutes(ScopeId scope) {
  const ScopeDefinition& body = *getSceneGraph().scopes[scope].body;
  const Source& source = body.document->source;
  const auto findIntendedNode = [&](std::uint32_t written, Span name) {
    // Searching all names for each of thousands of ROUTEs would take too long.
    constexpr std::size_t maxComparisonCount = 5'000'000;
    if (written != invalidIndex || nameComparisonCount_ > maxComparisonCount)
      return getSceneGraph().resolveSyntaxNode(scope, written);
    nameComparisonCount_ += body.nodes.size();
    const NearestName nearest = findNearestDefName(body, source[name]);
    return nearest.hasMatch() ? getSceneGraph().findNode(scope, nearest.getName()) : invalidNode;
  };
  for (const RouteSyntax& route : body.routes) {
    if (isValidRoute(getSceneGraph(), scope, route)) continue;
    markBrokenEnd(findIntendedNode(route.from, route.fromNode), source[route.fromField], true);
    markBrokenEnd(findIntendedNode(route.to, route.toNode), source[route.toField], false);
  }
}

void AnimationLintContext::markBrokenEnd(NodeId node, std::string_view field, bool isSource) {
  if (node == invalidNode) return;
  const bool isOutput = getSceneGraph().getType(node).findOutput(field) != invalidField;
  const bool isInput = getSceneGraph().getType(node).findInput(field) != invalidField;
  // A ROUTE may be reversed, or name the field at the wrong end.
  if (isSource || (isOutput && !isInput)) hasListeners_[node] = true;
  if (!isSource || (isInput && !isOutput)) receivesAnyField_[node] = true;
}

TimerActivation AnimationLintContext::getActivation(NodeId timer) const {
  return {InitialFieldSource(getSceneGraph()).getReader(timer), getEpoch(), getTimerStart(timer)};
}

bool AnimationLintContext::canReceive(NodeId node,
                                      std::initializer_list<std::string_view> fields) const {
  const auto routes = dependencies_->getRoutesTo(node);
  return hasHiddenInput(node) || std::ranges::any_of(routes, [&](std::uint32_t i) {
           const std::string_view name =
               getSceneGraph().getField(getSceneGraph().routes[i].to).name;
           return std::ranges::contains(fields, name);
         });
}

Diagnostic AnimationLintContext::makeWarning(NodeId node, std::string_view field, std::string code,
                                             std::string_view message, std::string help) const {
  const FieldRef fieldRef{node,
                          field.empty() ? invalidField : getSceneGraph().getType(node).find(field)};
  return {Severity::warning, std::move(code),
          fieldRef.field == invalidField ? getSceneGraph().getLocation(node)
                                         : getSceneGraph().getLocation(fieldRef),
          fmt::format("{} {}", getSceneGraph().describeNode(node), message), std::move(help)};
}

}  // namespace orrery
