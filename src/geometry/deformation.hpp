// Computes the vertices of a DeformableMesh from poses and field values. It has no state.
#pragma once

#include "geometry/deformable_mesh.hpp"
#include "math/simd.hpp"

namespace orrery {

/// The state of the scene at some moments, by moment index.
struct DeformationInputs {
  /// Maps a row's space, or the world for `invalidRow`, to the space of the result.
  std::function<glm::dmat4(std::size_t momentIndex, RowId)> getPose;
  std::function<Value(std::size_t momentIndex, FieldRef)> getField{};
  InstructionSet instructionSet = getWidestInstructionSet();
};

/// Appends the rows and the fields that the vertices of `mesh` depend on.
void appendDependencies(const DeformableMesh& mesh, std::vector<RowId>& rows,
                        std::vector<FieldRef>& fields);

/// The number of vertices at a moment. Driven points of another count are ignored if the mesh has a
/// skin or morph targets, which refer to its rest points.
[[nodiscard]] std::size_t getVertexCount(const DeformableMesh& mesh,
                                         const DeformationInputs& inputs, std::size_t momentIndex);

/// Writes the vertices from `firstVertex` up to `endVertex` of each moment to `outputs[moment]`,
/// which has `getVertexCount` elements. Returns whether all are finite.
[[nodiscard]] bool deformMesh(const DeformableMesh& mesh, const DeformationInputs& inputs,
                              std::span<glm::dvec3* const> outputs, std::size_t firstVertex = 0,
                              std::size_t endVertex = SIZE_MAX);

}  // namespace orrery
