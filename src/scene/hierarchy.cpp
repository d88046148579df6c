#include "scene/hierarchy.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace orrery {

Hierarchy::Hierarchy(const SceneGraph& graph) : ranges_(graph.nodes.size()) {
  children_.reserve(graph.nodes.size());
  graph.appendRoots(0, children_);
  roots_ = resolveChildren(graph, 0);
  for (NodeId node = 0; node < graph.nodes.size(); ++node) {
    const NodeType* type = graph.nodes[node].type;
    if (type == nullptr || (type->childFields.empty() && type->role != Role::inlined)) continue;
    const std::size_t first = children_.size();
    graph.appendChildren(node, children_);
    ranges_[node] = resolveChildren(graph, first);
    if (children_.size() > limits::maxNodes) {
      throw Error("limit", fmt::format("the scene has more than {} children", limits::maxNodes),
                  graph.getLocation(node));
    }
  }
  sortInPostOrder(graph);
}

Hierarchy::Range Hierarchy::resolveChildren(const SceneGraph& graph, std::size_t first) {
  for (NodeId& child : std::span(children_).subspan(first)) child = graph.resolveBuiltInNode(child);
  return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(children_.size() - first)};
}

void Hierarchy::sortInPostOrder(const SceneGraph& graph) {
  enum class VisitState : std::uint8_t { unvisited, open, done };
  std::vector<VisitState> states(ranges_.size(), VisitState::unvisited);
  std::vector<std::pair<NodeId, std::uint32_t>> path;
  postOrder_.reserve(ranges_.size());
  for (NodeId start = 0; start < ranges_.size(); ++start) {
    if (states[start] != VisitState::unvisited || graph.nodes[start].type == nullptr) continue;
    states[start] = VisitState::open;
    path.emplace_back(start, 0);
    while (!path.empty()) {
      const NodeId node = path.back().first;
      const std::uint32_t next = path.back().second++;
      if (next == ranges_[node].count) {
        states[node] = VisitState::done;
        postOrder_.push_back(node);
        path.pop_back();
        continue;
      }
      NodeId& child = children_[ranges_[node].first + next];
      if (child == invalidNode || states[child] == VisitState::done) continue;
      if (states[child] == VisitState::open) {
        cycles_.push_back({node, child});
        child = invalidNode;
      } else {
        states[child] = VisitState::open;
        path.emplace_back(child, 0);
      }
    }
  }
}

std::uint32_t Hierarchy::sumChildCounts(NodeId node, std::span<const std::uint32_t> counts) const {
  std::size_t total = 0;
  for (const NodeId child : getChildren(node)) total += child == invalidNode ? 0 : counts[child];
  return static_cast<std::uint32_t>(std::min(total, limits::maxRows + 1));
}

std::vector<bool> Hierarchy::findReachableNodes() const {
  std::vector<bool> reached(ranges_.size());
  const auto reachChildren = [&](NodeId node) {
    for (const NodeId child : getChildren(node)) {
      if (child != invalidNode) reached[child] = true;
    }
  };
  reachChildren(invalidNode);
  std::for_each(postOrder_.rbegin(), postOrder_.rend(), [&](NodeId node) {
    if (reached[node]) reachChildren(node);
  });
  return reached;
}

}  // namespace orrery
