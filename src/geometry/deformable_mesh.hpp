// Meshes with explicit coordinates and what deforms them, in one form for X3D and glTF.
//
// The world position of vertex v is
//
//   p    = point[v] + sum(weight * displacement[v])  over the morph targets without a joint
//   J[j] = getWorldFromRow(jointRows[j]) * inverseBindMatrices[j]
//   sum(influence.weight * J[influence.joint] * p)   over the influences of v
//     + sum(weight * mat3(J[joint]) * displacement[v])  over the morph targets with a joint
//
// or getWorldFromRow(shape.space) * p for a mesh without a skin. A Transform between a humanoid and
// its skin applies after skinning: see `DeformableMesh::skinSpace`.
#pragma once

#include <functional>
#include <glm/ext/matrix_double4x4.hpp>
#include <glm/ext/vector_double3.hpp>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/events/node_reader.hpp"
#include "scene/node_instances.hpp"

namespace orrery {

struct JointInfluence {
  std::uint32_t joint;  ///< Index into `DeformableMesh::jointRows`.
  double weight;        ///< Never 0.
};

/// Every vertex has at least one influence, and its weights sum to 1. In HAnim, the last joint is
/// the humanoid itself, which takes 1 minus the sum of a vertex's `skinCoordWeight`s; that
/// remainder is negative if the sum exceeds 1.
struct Skin {
  std::vector<glm::dmat4> inverseBindMatrices;
  std::vector<std::uint32_t> influenceOffsets;  ///< One for each vertex, then the total count.
  std::vector<JointInfluence> influences;

  [[nodiscard]] std::size_t getVertexCount() const { return influenceOffsets.size() - 1; }
  [[nodiscard]] std::span<const JointInfluence> getInfluences(std::size_t vertex) const {
    return {influences.data() + influenceOffsets[vertex],
            influences.data() + influenceOffsets[vertex + 1]};
  }
};

struct VertexDisplacement {
  std::uint32_t vertex;
  glm::dvec3 offset;
};

/// A glTF morph target or an HAnimDisplacer.
struct MorphTarget {
  std::string name{};  ///< May be empty.
  /// Nonzero, and sorted by vertex. Never null.
  std::shared_ptr<const std::vector<VertexDisplacement>> displacements{};
  double initialWeight = 0;
  /// The SFFloat field that holds the weight; `invalidNode` if no event can change it.
  FieldRef weightField{};
  /// For a displacer of an HAnimJoint, the joint along whose axes it acts after skinning.
  std::uint32_t joint = invalidIndex;
};

/// One instance of a Shape whose geometry has a Coordinate node. Vertex indices are those of the
/// Coordinate's points, as are `IndexedGeometry::points` and `Mesh::pointIndices`.
struct DeformableMesh {
  /// The Shape's name, with `#2` for a repeat; or `ROW/Shape#1` for the row's first unnamed mesh.
  std::string label{};
  NodeInstance shape{};  ///< `shape.space` is the owning row, or `invalidRow` for the world.
  NodeId geometry = invalidNode;  ///< For `buildGeometry`, which gives the faces.
  Value restPoints{};             ///< Three numbers for each vertex, before any event.
  /// The MFVec3f field that replaces `restPoints`; `invalidNode` if no event can change it.
  FieldRef pointField{};
  std::vector<MorphTarget> morphTargets{};
  std::shared_ptr<const Skin> skin{};  ///< Null if the mesh moves with its owning row.
  std::vector<RowId> jointRows{};      ///< One for each of the skin's inverse bind matrices.
  /// The humanoid, if it is not the owning row. Each J is then multiplied from the left by
  /// `getWorldFromRow(shape.space) * inverse(getWorldFromRow(skinSpace))`, which is usually the
  /// identity.
  RowId skinSpace = invalidRow;

  [[nodiscard]] std::size_t getVertexCount() const { return restPoints.numbers().size() / 3; }
  [[nodiscard]] bool hasDrivenPoints() const { return pointField.node != invalidNode; }
  [[nodiscard]] bool isRigid() const { return !skin && morphTargets.empty() && !hasDrivenPoints(); }
};

/// Describes Shape instances one at a time. Instances share their points, skins and displacements.
class MeshReader {
 public:
  /// `fields.canChange` decides which points and weights are driven; errors go to `fields.report`.
  /// SceneFieldSource (geometry/scene_field_source.hpp) implements both.
  MeshReader(const SceneGraph& graph, FieldSource& fields);
  ~MeshReader();

  /// If false, `read` returns a rigid mesh or nothing. Reads no points.
  [[nodiscard]] bool canDeform(const NodeInstance& shape);
  /// Nothing if the Shape has no explicit coordinates. `label` is left empty.
  [[nodiscard]] std::optional<DeformableMesh> read(const NodeInstance& shape);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

enum class MeshSelection : std::uint8_t { all, deforming };

/// The labelled meshes in depth-first order, visible or not. `includesRow`, if set, selects by the
/// owning row. Labels do not depend on the selection.
[[nodiscard]] std::vector<DeformableMesh> findMeshes(
    const SceneGraph& graph, FieldSource& fields, MeshSelection selection,
    const std::function<bool(RowId)>& includesRow = {});

/// For each of the first `vertexCount` vertices, whether a face, line or point of `geometry` uses
/// it. The others cannot be seen.
[[nodiscard]] std::vector<bool> findUsedVertices(const NodeReader& geometry,
                                                 std::size_t vertexCount);

}  // namespace orrery
