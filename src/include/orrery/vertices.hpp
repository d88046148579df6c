// World positions of mesh vertices, after skins, morph targets and animated coordinates.
//
//   orrery::VertexSimulation simulation(orrery::Scene::fromFile("scenes/skinned_character.x3d"));
//   const std::vector<glm::dvec3> vertices = simulation.computeVertices("Skin", 0.5);
#pragma once

#include <glm/ext/vector_double3.hpp>

#include "orrery/dump.hpp"
#include "orrery/orrery.hpp"

namespace orrery {

class VertexEvaluator;
class VertexSimulation;

/// Writes the columns `frame,time,mesh,vertex,x,y,z`, or for npy an array of the shape
/// (frames, vertices, 3). `path` and `options` are as for `writeDump`.
void writeVertexDump(VertexSimulation& simulation, const Timeline& timeline,
                     const std::filesystem::path& path, const DumpOptions& options = {});

/// A view of the vertices of all selected meshes at consecutive moments.
class VertexBlock {
 public:
  [[nodiscard]] std::span<const Moment> getMoments() const { return moments_; }
  [[nodiscard]] std::size_t getMeshCount() const { return meshCount_; }
  /// One position for each point of the mesh's coordinates. The count differs between moments only
  /// if an event resizes the `point` field.
  [[nodiscard]] std::span<const glm::dvec3> getVertices(std::size_t momentIndex,
                                                        std::size_t meshIndex) const {
    return vertices_[momentIndex * meshCount_ + meshIndex];
  }

 private:
  friend class VertexEvaluator;

  std::span<const Moment> moments_;
  std::size_t meshCount_ = 0;
  std::span<const std::span<const glm::dvec3>> vertices_;
};

/// Plays a scene and evaluates its meshes, for one thread at a time. A mesh is one instance of a
/// Shape, or of a glTF primitive, that has explicit coordinates.
class VertexSimulation {
 public:
  /// `options.nodes` selects the meshes at or below those rows, and `options.space` the space of
  /// the positions. Throws every error that could change a selected vertex, unless `keepGoing` is
  /// set.
  explicit VertexSimulation(Scene scene, Options options = {});
  VertexSimulation(VertexSimulation&&) noexcept;
  VertexSimulation& operator=(VertexSimulation&&) noexcept;
  ~VertexSimulation();

  [[nodiscard]] const Scene& getScene() const;
  [[nodiscard]] const Options& getOptions() const;
  [[nodiscard]] std::size_t getMeshCount() const;
  /// Throws if `meshIndex` is not below `getMeshCount()`.
  [[nodiscard]] const std::string& getMeshLabel(std::size_t meshIndex) const;
  /// Throws, with a suggestion, if no selected mesh has this label.
  [[nodiscard]] std::size_t getMeshIndex(std::string_view label) const;

  /// As `Simulation::timeline`, including the animations that only deform meshes.
  [[nodiscard]] Timeline makeTimeline(const Frames& frames) const;
  /// `consume` receives the blocks in order, one at a time, and must not keep them.
  void run(const Timeline& timeline, const std::function<void(const VertexBlock&)>& consume);
  /// The vertices of one mesh, `time` seconds after frame 0.
  [[nodiscard]] std::vector<glm::dvec3> computeVertices(std::string_view label, double time);

 private:
  friend void writeVertexDump(VertexSimulation& simulation, const Timeline& timeline,
                              const std::filesystem::path& path, const DumpOptions& options);

  std::unique_ptr<VertexEvaluator> evaluator_;
};

}  // namespace orrery
