// Plays what a list of meshes depends on, and computes their vertices.
#pragma once

#include "geometry/deformable_mesh.hpp"
#include "orrery/vertices.hpp"

namespace orrery {

class VertexEvaluator {
 public:
  /// Finds the meshes at or below the rows that `options.nodes` selects, or all meshes, and reports
  /// their errors. Positions are in `options.space`. `options.fields` is ignored. `filter`, if set,
  /// selects among those meshes; only what the remaining ones depend on is simulated.
  VertexEvaluator(Scene scene, Options options, MeshSelection selection,
                  const std::function<bool(const DeformableMesh&)>& filter = {});
  /// Evaluates `meshes`, which were read from `scene`. `options.nodes` is ignored too.
  VertexEvaluator(Scene scene, Options options, std::vector<DeformableMesh> meshes);
  VertexEvaluator(VertexEvaluator&&) noexcept;
  VertexEvaluator& operator=(VertexEvaluator&&) noexcept;
  ~VertexEvaluator();

  [[nodiscard]] const std::vector<DeformableMesh>& getMeshes() const;
  /// Its rows are the meshes' joints and owning rows, and its fields are their driven fields.
  [[nodiscard]] Simulation& getSimulation() const;
  /// The number of moments that `evaluate` handles best, and within bounded memory.
  [[nodiscard]] std::size_t getMomentsPerBlock() const;

  /// `moments` ascend. The block is valid until the next call. Throws if a vertex is not finite.
  [[nodiscard]] const VertexBlock& evaluate(std::span<const Moment> moments);
  /// Calls `evaluate` and `consume` for each block of the timeline, in order.
  void run(const Timeline& timeline, const std::function<void(const VertexBlock&)>& consume);

 private:
  class Impl;

  std::unique_ptr<Impl> impl_;
  VertexBlock block_;
};

}  // namespace orrery
