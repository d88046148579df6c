// The cascade carries everything upstream of a recorded or requested field. Of a lifted binding it
// runs only the timer, and only if that timer's function can change.
#include "runtime/plan/cascade_plan.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include "nodes/time.hpp"

namespace orrery {
namespace {

class CascadePlanner {
 public:
  CascadePlanner(FieldBindingTable& bindings, const DependencyClosure& closure,
                 const CascadeRequest& request)
      : bindings_(bindings),
        dependencies_(bindings.getTimerStarts().getDependencies()),
        graph_(dependencies_.getSceneGraph()),
        closure_(closure),
        request_(request),
        carried_(dependencies_, false) {}

  CascadeConfig plan() {
    config_.inputs.assign_range(request_.inputs);
    config_.watched = bindings_.getRecordedFields();
    config_.watched.append_range(request_.fields);
    sortAndRemoveDuplicates(config_.watched);

    config_.hasObserver = request_.observesAllEvents;

    addClocks();
    for (const FieldRef bindInput : closure_.getBindInputs()) carried_.addField(bindInput);
    carried_.addStructure();
    if (request_.observesAllEvents) carried_.addAllEvents();
    addWatchedFields();
    addActors();
    addRoutes();
    findSensedFields();
    return std::move(config_);
  }

 private:
  void addClocks() {
    config_.clocks = bindings_.getClocks();
    config_.timerFunctions.reserve(config_.clocks.size());
    for (const NodeId timer : config_.clocks) {
      const std::optional<TimerFunction> function = findConstantFunction(timer);
      config_.timerFunctions.push_back(function.value_or(TimerFunction{}));
      if (!function) carried_.addField({timer, 0});
    }
  }

  [[nodiscard]] std::optional<TimerFunction> findConstantFunction(NodeId timer) const {
    const TimerStartTable& starts = bindings_.getTimerStarts();
    if (graph_.getType(timer).definition->fractionField == invalidField ||
        dependencies_.receivesEvents(timer) || starts.get(timer) != TimerStart::fromFields) {
      return std::nullopt;
    }
    return findEndlessFunction(dependencies_.getAnalysis().getTimerDescription(timer),
                               starts.getEpoch());
  }

  /// A chain from a timer through interpolators and a follower to `target`, without other inputs.
  [[nodiscard]] std::optional<FollowerChain> findFollowerChain(FieldRef target) {
    const FieldRef output = dependencies_.getOrigin(target).output;
    if (output.node == invalidNode || dependencies_.isBehaviourField(target) ||
        graph_.getType(output.node).definition->makeArray == nullptr ||
        output.field != followerOutput ||
        !bindings_.hasConstantInputs(output.node, followerInput + 1)) {
      return std::nullopt;
    }
    const auto input =
        bindings_.findCurveChain(dependencies_.getOrigin({output.node, followerInput}).output);
    return input ? std::optional(FollowerChain{*input, output.node, target}) : std::nullopt;
  }

  // A follower runs in an array only if no behaviour can observe the order of its events.
  void addWatchedFields() {
    std::vector<FollowerChain> chains;
    for (const FieldRef fieldRef : config_.watched) {
      const auto chain = request_.observesAllEvents ? std::nullopt : findFollowerChain(fieldRef);
      carried_.addField(chain ? FieldRef{chain->input.timer, 0} : fieldRef);
      if (chain) chains.push_back(*chain);
    }
    if (chains.empty()) return;

    // Binding a viewpoint reads poses in the middle of a cascade.
    DependencyClosure viewer(dependencies_);
    if (!closure_.getBindInputs().empty()) viewer.addViewer();
    for (const FollowerChain& chain : chains) {
      if (viewer.hasField(chain.target)) carried_.addField(chain.target);
    }
    std::ranges::stable_sort(chains, {}, &FollowerChain::follower);
    std::map<std::pair<NodeId, const NodeDefinition*>, std::size_t> arrayIndices;
    for (const FollowerChain& chain : chains) {
      if (carried_.hasBehaviour(chain.follower)) {
        carried_.addField(chain.target);
        continue;
      }
      const std::pair key(chain.input.timer, graph_.getType(chain.follower).definition);
      const auto [entry, isNew] = arrayIndices.try_emplace(key, config_.followerArrays.size());
      if (isNew) config_.followerArrays.emplace_back();
      config_.followerArrays[entry->second].push_back(chain);
    }
  }

  [[nodiscard]] bool isStateful(NodeId node) const {
    const NodeType& type = graph_.getType(node);
    switch (getNodeKind(type)) {
      case NodeKind::timer:
      case NodeKind::humanoid: return dependencies_.receivesEvents(node);
      case NodeKind::interpolator: return false;
      default: return type.role != Role::matrix;
    }
  }

  void addActors() {
    for (const NodeId node : carried_.getBehaviours()) {
      if (graph_.getType(node).definition->make == nullptr) continue;
      config_.actors.push_back(node);
      if (const AccessSet* accessSet = dependencies_.findAccessSet(node)) {
        config_.watched.append_range(accessSet->reads);
        config_.inputs.append_range(accessSet->writes);
      }
    }
    for (const std::vector<FollowerChain>& chains : config_.followerArrays) {
      config_.actors.push_back(chains.front().follower);
    }
    sortAndRemoveDuplicates(config_.actors);
    config_.hasState =
        std::ranges::any_of(config_.actors, [&](NodeId node) { return isStateful(node); });
  }

  void addRoutes() {
    for (const NodeId node : carried_.getNodes()) {
      for (const std::uint32_t route : dependencies_.getRoutesTo(node)) {
        if (carried_.hasField(graph_.routes[route].to)) config_.routes.push_back(route);
      }
    }
    sortAndRemoveDuplicates(config_.routes);
  }

  void findSensedFields() {
    if (config_.watched.empty()) return;
    DependencyClosure sensed(dependencies_);
    if (closure_.hasViewer()) sensed.addViewer();
    for (const NodeId node : config_.actors) {
      const AccessSet* accessSet = dependencies_.findAccessSet(node);
      if (accessSet != nullptr && (graph_.getType(node).definition->phase == Phase::sense ||
                                   accessSet->viewer || !accessSet->poses.empty())) {
        sensed.addAccessSet(*accessSet);
      }
    }
    std::ranges::copy_if(config_.watched, std::back_inserter(config_.sensed),
                         [&](FieldRef fieldRef) { return sensed.hasField(fieldRef); });
  }

  FieldBindingTable& bindings_;
  const DependencyGraph& dependencies_;
  const SceneGraph& graph_;
  const DependencyClosure& closure_;
  const CascadeRequest& request_;
  DependencyClosure carried_;
  CascadeConfig config_;
};

}  // namespace

CascadeConfig planCascade(FieldBindingTable& bindings, const DependencyClosure& closure,
                          const CascadeRequest& request) {
  return CascadePlanner(bindings, closure, request).plan();
}

}  // namespace orrery
