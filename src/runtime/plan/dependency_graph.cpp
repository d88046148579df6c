#include "runtime/plan/dependency_graph.hpp"

#include <algorithm>

namespace orrery {

DependencyGraph::DependencyGraph(const SceneGraph& graph, std::span<const FieldRef> externalInputs)
    : analysis_(SceneAnalysis::getShared(graph)),
      externalInputs_(externalInputs.begin(), externalInputs.end()) {
  sortAndRemoveDuplicates(externalInputs_);
  if (overlayExternalInputs()) return;
  directWrites_.clear();
  routeOrigins_.clear();
  analysis_ = std::make_shared<const SceneAnalysis>(graph, externalInputs_);
}

bool DependencyGraph::overlayExternalInputs() {
  bool isValid = true;
  const auto accessOrigin = [&](std::uint32_t route) -> EventOrigin& {
    isValid &= !analysis_->dependsOnEventAt(getSceneGraph().routes[route].to);
    return routeOrigins_.try_emplace(route, analysis_->getRouteOrigin(route)).first->second;
  };
  for (const FieldRef input : externalInputs_) {
    isValid &= !analysis_->dependsOnEventAt(input);
    const std::span<const DirectWrite> sceneWrites = analysis_->getDirectWrites(input.node);
    std::vector<DirectWrite>& writes =
        directWrites_.try_emplace(input.node, sceneWrites.begin(), sceneWrites.end()).first->second;
    writes.insert(std::ranges::lower_bound(writes, input, {}, &DirectWrite::target),
                  {input, invalidNode});
    analysis_->propagateOrigin(input, EventOrigin::makeMixed(), accessOrigin);
  }
  return isValid;
}

std::span<const DirectWrite> DependencyGraph::getDirectWritesTo(NodeId node) const {
  if (!directWrites_.empty()) {
    if (const auto found = directWrites_.find(node); found != directWrites_.end()) {
      return found->second;
    }
  }
  return analysis_->getDirectWrites(node);
}

EventOrigin DependencyGraph::getRouteOrigin(std::uint32_t route) const {
  if (!routeOrigins_.empty()) {
    if (const auto found = routeOrigins_.find(route); found != routeOrigins_.end()) {
      return found->second;
    }
  }
  return analysis_->getRouteOrigin(route);
}

EventOrigin DependencyGraph::getOrigin(FieldRef fieldRef) const {
  return combineOrigins(*analysis_, fieldRef, getDirectWritesTo(fieldRef.node),
                        [this](std::uint32_t route) { return getRouteOrigin(route); });
}

bool DependencyGraph::receivesEvents(NodeId node) const {
  return !getDirectWritesTo(node).empty() ||
         std::ranges::any_of(getRoutesTo(node),
                             [&](std::uint32_t route) { return getRouteOrigin(route).exists(); });
}

}  // namespace orrery
