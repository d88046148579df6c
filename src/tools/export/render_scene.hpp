// Meshes and materials for the viewer and for glTF.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "geometry/mesh.hpp"
#include "geometry/shapes.hpp"
#include "tools/export/notes.hpp"

namespace orrery {

/// The values of the fields that determine a scene's appearance, at the time of the last `seek`.
/// Errors in those fields affect no pose, so they are reported as warnings.
class AppearanceFieldSource final : public FieldSource {
 public:
  /// `extraFields` are also simulated. All other fields keep their initial values.
  AppearanceFieldSource(const Scene& scene, const Options& options, Notes& notes,
                        std::span<const FieldRef> extraFields = {});

  void seek(double time);

  [[nodiscard]] Value getValue(FieldRef fieldRef) override;
  [[nodiscard]] bool canChange(FieldRef fieldRef) const override;
  void report(NodeId node, Diagnostic diagnostic) override;

  /// Returns the seconds in which the driven fields complete each of their cycles once.
  [[nodiscard]] double getNaturalDuration() const {
    return simulation_ ? simulation_->naturalDuration() : 0;
  }
  /// The simulated fields that events can change, sorted.
  [[nodiscard]] std::span<const FieldRef> getDrivenFields() const { return drivenFields_; }
  /// The driven fields that were read since the previous call, sorted.
  std::set<FieldRef> takeDrivenReads() { return std::exchange(drivenReads_, {}); }

 private:
  const SceneGraph* graph_;
  Notes* notes_;
  std::vector<FieldRef> drivenFields_;
  std::set<FieldRef> drivenReads_;
  std::optional<Simulation> simulation_;
  std::set<std::pair<const NodeSyntax*, std::string>> reportedCodes_;
};

struct MeshInstance {
  NodeInstance shape;
  std::uint32_t mesh;
  Material material;
};

struct RenderScene {
  std::vector<Mesh> meshes;  ///< None is empty.
  std::vector<MeshInstance> meshInstances;
  std::size_t omittedShapeCount = 0;  ///< Because of `maxVertexCount`.
};

/// Equal primitives share a mesh. Unsupported geometry is omitted and reported to `notes`.
[[nodiscard]] RenderScene buildRenderScene(const SceneGraph& graph,
                                           std::span<const NodeInstance> shapes,
                                           FieldSource& fields, Notes& notes,
                                           std::size_t maxVertexCount = SIZE_MAX);

}  // namespace orrery
