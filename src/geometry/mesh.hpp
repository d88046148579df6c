// Geometry as vertex and index buffers.
#pragma once

#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_float4.hpp>

#include "geometry/indexed_geometry.hpp"

namespace orrery {

struct Mesh {
  PrimitiveTopology topology = PrimitiveTopology::faces;
  std::vector<glm::vec3> positions{};
  std::vector<glm::vec3> normals{};  ///< Unit vectors, one for each position; for faces only.
  std::vector<glm::vec4> colours{};  ///< sRGB and opacity, one for each position; or none.
  /// Three for each triangle (counter-clockwise from its front), two for a line, one for a point.
  std::vector<std::uint32_t> indices{};
  bool twoSided = false;
  /// For each position, its index in `IndexedGeometry::points`.
  std::vector<std::uint32_t> pointIndices{};
};

/// Triangulates the faces, including concave ones, and computes normals from the crease angle.
[[nodiscard]] Mesh buildMesh(const IndexedGeometry& geometry);

/// Triangles that cover a simple polygon, in its own winding, as indices of `polygon`.
/// `normal` points to the side from which it runs counter-clockwise.
void triangulate(std::span<const glm::dvec3> polygon, const glm::dvec3& normal,
                 std::vector<std::uint32_t>& triangles);

}  // namespace orrery
