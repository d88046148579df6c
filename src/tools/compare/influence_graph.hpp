// Which fields, behaviours and rows of a scene can change which others.
#pragma once

#include "runtime/plan/dependency_graph.hpp"

namespace orrery {

/// A vertex is a row (with the row's index), the viewer, a behaviour with all of its fields, or any
/// other field that can send or receive an event.
class InfluenceGraph {
 public:
  using Vertex = std::uint32_t;

  /// Poses are relative to the row `space`. `eventTargets` receive external events.
  InfluenceGraph(const DependencyGraph& dependencies, RowId space,
                 std::span<const FieldRef> eventTargets);

  [[nodiscard]] std::size_t getVertexCount() const { return fields_.size(); }
  /// `invalidIndex` if no event can reach or leave the field.
  [[nodiscard]] Vertex findVertex(FieldRef fieldRef) const;
  /// `invalidField` for a behaviour, and also `invalidNode` for a row or the viewer.
  [[nodiscard]] FieldRef getField(Vertex vertex) const { return fields_[vertex]; }
  [[nodiscard]] std::span<const Vertex> getSuccessors(Vertex vertex) const {
    return successors_.get(vertex);
  }
  [[nodiscard]] std::span<const Vertex> getPredecessors(Vertex vertex) const {
    return predecessors_.get(vertex);
  }
  /// The index of the vertex's strongly connected component. No edge leads to a lower index.
  [[nodiscard]] std::uint32_t getComponent(Vertex vertex) const { return components_[vertex]; }

 private:
  using Edge = std::array<Vertex, 2>;

  struct Adjacency {
    std::vector<std::uint32_t> offsets;
    std::vector<Vertex> vertices;

    /// Lists the edges by their end with index `end`.
    void build(std::span<const Edge> edges, std::size_t vertexCount, std::size_t end);
    [[nodiscard]] std::span<const Vertex> get(Vertex vertex) const {
      return {vertices.data() + offsets[vertex], vertices.data() + offsets[vertex + 1]};
    }
  };

  [[nodiscard]] FieldRef canonicalizeField(FieldRef fieldRef) const;
  Vertex addVertex(FieldRef fieldRef);
  void addEventEdges(const DependencyGraph& dependencies, std::vector<Edge>& edges);
  void addPoseEdges(const DependencyGraph& dependencies, RowId space, std::vector<Edge>& edges);
  void findComponents();

  const SceneGraph* graph_;
  Vertex viewer_;
  std::vector<FieldRef> fields_;
  std::vector<Vertex> firstVertexOfNode_;
  std::vector<Vertex> nextVertexOfNode_;
  Adjacency successors_;
  Adjacency predecessors_;
  std::vector<std::uint32_t> components_;
};

}  // namespace orrery
