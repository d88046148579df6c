// The format-specific parts of MeshReader.
#pragma once

#include <map>
#include <unordered_map>

#include "geometry/deformable_mesh.hpp"

namespace orrery {

/// Sets the initial weight of `target` from the `weight` field of `node`, and its weight field if
/// events can change that.
void bindMorphWeight(MorphTarget& target, const NodeReader& node);
/// The field `name` of `node` if events can change it; otherwise an invalid FieldRef.
[[nodiscard]] FieldRef findDrivenField(const NodeReader& node, std::string_view name);

/// HAnim skins, and the displacers of joints and segments.
class HumanoidDeformationReader {
 public:
  HumanoidDeformationReader(const SceneGraph& graph, FieldSource& fields);

  [[nodiscard]] bool canDeform(RowId owningRow, NodeId coordinates) const;
  /// `mesh` already has its shape and rest points.
  void addDeformation(DeformableMesh& mesh, NodeId coordinates);

 private:
  /// What all instances of one HAnimHumanoid share.
  struct Rig {
    std::shared_ptr<const Skin> skin;
    std::optional<Value> bindingPoints;
    std::vector<std::uint32_t> jointRowOffsets;  ///< From the humanoid's row.
    std::vector<MorphTarget> displacers;
  };

  /// The nearest humanoid at or above `owningRow`, if `coordinates` is its `skinCoord`.
  [[nodiscard]] RowId findSkinningHumanoid(RowId owningRow, NodeId coordinates) const;
  [[nodiscard]] Rig readRig(RowId humanoidRow, std::size_t vertexCount) const;

  const SceneGraph* graph_;
  FieldSource* fields_;
  std::vector<RowId> nearestHumanoids_;  ///< By row.
  std::multimap<NodeId, NodeId> segmentsByCoordinates_;
  std::unordered_map<NodeId, Rig> rigs_;
};

/// glTF skins and morph targets.
class GltfDeformationReader {
 public:
  GltfDeformationReader(const SceneGraph& graph, FieldSource& fields)
      : graph_(&graph), fields_(&fields) {}

  [[nodiscard]] bool canDeform(RowId owningRow) const {
    return findDeformer(owningRow).has_value();
  }
  /// `mesh` already has its shape and rest points.
  void addDeformation(DeformableMesh& mesh, const NodeReader& coordinates);

 private:
  using Displacements = std::shared_ptr<const std::vector<VertexDisplacement>>;

  [[nodiscard]] std::optional<NodeReader> findDeformer(RowId row) const;
  void addMorphTargets(DeformableMesh& mesh, const NodeReader& deformer,
                       const NodeReader& coordinates);
  void addSkin(DeformableMesh& mesh, const NodeReader& skin, const NodeReader& coordinates);

  const SceneGraph* graph_;
  FieldSource* fields_;
  // Keyed by syntax, which all Inlines of one file share.
  std::unordered_map<const NodeSyntax*, Displacements> displacements_;
  std::map<std::pair<const NodeSyntax*, const NodeSyntax*>, std::shared_ptr<const Skin>> skins_;
};

}  // namespace orrery
