#include "tools/compare/influence_graph.hpp"

#include <numeric>
#include <utility>

namespace orrery {

InfluenceGraph::InfluenceGraph(const DependencyGraph& dependencies, RowId space,
                               std::span<const FieldRef> eventTargets)
    : graph_(&dependencies.getSceneGraph()),
      viewer_(static_cast<Vertex>(graph_->rows.size())),
      fields_(viewer_ + 1),
      firstVertexOfNode_(graph_->nodes.size(), invalidIndex),
      nextVertexOfNode_(fields_.size(), invalidIndex) {
  for (const FieldRef target : eventTargets) addVertex(target);
  std::vector<Edge> edges;
  addEventEdges(dependencies, edges);
  addPoseEdges(dependencies, space, edges);
  successors_.build(edges, getVertexCount(), 0);
  predecessors_.build(edges, getVertexCount(), 1);
  findComponents();
}

void InfluenceGraph::Adjacency::build(std::span<const Edge> edges, std::size_t vertexCount,
                                      std::size_t end) {
  offsets.assign(vertexCount + 2, 0);
  for (const Edge& edge : edges) ++offsets[edge[end] + 2];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  vertices.resize(edges.size());
  for (const Edge& edge : edges) vertices[offsets[edge[end] + 1]++] = edge[1 - end];
}

FieldRef InfluenceGraph::canonicalizeField(FieldRef fieldRef) const {
  if (fieldRef.field < graph_->getType(fieldRef.node).behaviourFields)
    fieldRef.field = invalidField;
  return fieldRef;
}

InfluenceGraph::Vertex InfluenceGraph::findVertex(FieldRef fieldRef) const {
  fieldRef = canonicalizeField(fieldRef);
  Vertex vertex = firstVertexOfNode_[fieldRef.node];
  while (vertex != invalidIndex && fields_[vertex] != fieldRef) vertex = nextVertexOfNode_[vertex];
  return vertex;
}

InfluenceGraph::Vertex InfluenceGraph::addVertex(FieldRef fieldRef) {
  if (const Vertex existing = findVertex(fieldRef); existing != invalidIndex) return existing;
  const auto vertex = static_cast<Vertex>(fields_.size());
  fields_.push_back(canonicalizeField(fieldRef));
  nextVertexOfNode_.push_back(std::exchange(firstVertexOfNode_[fieldRef.node], vertex));
  return vertex;
}

void InfluenceGraph::addEventEdges(const DependencyGraph& dependencies, std::vector<Edge>& edges) {
  for (const Route& route : graph_->routes) {
    edges.push_back({addVertex(route.from), addVertex(route.to)});
  }
  for (NodeId node = 0; node < graph_->nodes.size(); ++node) {
    const NodeType* type = graph_->nodes[node].type;
    const AccessSet* accessSet =
        type != nullptr && type->definition != nullptr ? dependencies.findAccessSet(node) : nullptr;
    if (accessSet == nullptr) continue;
    const Vertex behaviour = addVertex({node, invalidField});
    for (const FieldRef read : accessSet->reads) edges.push_back({addVertex(read), behaviour});
    for (const FieldRef write : accessSet->writes) edges.push_back({behaviour, addVertex(write)});
    for (const RowId row : accessSet->poses) {
      if (row < viewer_) edges.push_back({row, behaviour});
    }
    if (accessSet->viewer) edges.push_back({viewer_, behaviour});
  }
}

void InfluenceGraph::addPoseEdges(const DependencyGraph& dependencies, RowId space,
                                  std::vector<Edge>& edges) {
  for (RowId row = 0; row < graph_->rows.size(); ++row) {
    const auto addSource = [&](Vertex source) {
      if (source != invalidIndex && source != row) edges.push_back({source, row});
    };
    const auto addPoseFields = [&](NodeId node) {
      const NodeType& type = graph_->getType(node);
      for (int field = 0; field < type.poseFields; ++field) {
        addSource(findVertex({node, type.getPoseField(field)}));
      }
    };
    const NodeId node = graph_->rows[row].node;
    const NodeType& type = graph_->getType(node);
    addSource(graph_->rows[row].parent);
    addSource(space);
    addPoseFields(node);
    if (type.role == Role::matrix) addSource(findVertex({node, invalidField}));
    if (type.role == Role::billboard) addSource(viewer_);
    for (const NodeId modifier : dependencies.getModifiers(node)) {
      addSource(addVertex({modifier, invalidField}));
      addPoseFields(modifier);
    }
    if (const LookAtConstraint* lookAt = dependencies.findLookAt(node)) {
      for (const auto& target : lookAt->targets) addSource(target.value_or(invalidRow));
      addSource(lookAt->from.value_or(invalidRow));
    }
    if (!type.isViewpoint()) continue;
    const FieldRef bind{node, type.find("set_bind")};
    const bool isBindable = dependencies.getOrigin(bind).exists();
    if (isBindable) edges.push_back({addVertex(bind), viewer_});
    if (isBindable || node == graph_->firstViewpoint) edges.push_back({row, viewer_});
  }
}

// Kosaraju's algorithm, without recursion.
void InfluenceGraph::findComponents() {
  std::vector<Vertex> postorder;
  std::vector<bool> isVisited(getVertexCount());
  std::vector<std::pair<Vertex, std::uint32_t>> path;
  for (Vertex root = 0; root < getVertexCount(); ++root) {
    if (!isVisited[root]) path.emplace_back(root, 0);
    while (!path.empty()) {
      const auto [vertex, edgeIndex] = path.back();
      isVisited[vertex] = true;
      const std::span<const Vertex> successors = getSuccessors(vertex);
      if (edgeIndex == successors.size()) {
        postorder.push_back(vertex);
        path.pop_back();
        continue;
      }
      ++path.back().second;
      if (!isVisited[successors[edgeIndex]]) path.emplace_back(successors[edgeIndex], 0);
    }
  }
  components_.assign(getVertexCount(), invalidIndex);
  std::vector<Vertex> pending;
  for (std::uint32_t component = 0; !postorder.empty(); postorder.pop_back(), ++component) {
    pending.push_back(postorder.back());
    while (!pending.empty()) {
      const Vertex vertex = pending.back();
      pending.pop_back();
      if (components_[vertex] != invalidIndex) continue;
      components_[vertex] = component;
      const std::span<const Vertex> predecessors = getPredecessors(vertex);
      pending.insert(pending.end(), predecessors.begin(), predecessors.end());
    }
  }
}

}  // namespace orrery
