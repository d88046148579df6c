#include "geometry/mesh.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numeric>

namespace orrery {
namespace {

/// Zero for a vector that has no direction.
glm::dvec3 normalizeOrZero(const glm::dvec3& v) {
  const double length = glm::length(v);
  return length > 0 && std::isfinite(length) ? v / length : glm::dvec3(0);
}

glm::dvec3 computeFaceNormal(const IndexedGeometry& geometry, std::span<const Corner> face) {
  const glm::dvec3& first = geometry.points[face[0].point];
  glm::dvec3 area(0);
  for (std::size_t i = 1; i + 1 < face.size(); ++i) {
    area += glm::cross(geometry.points[face[i].point] - first,
                       geometry.points[face[i + 1].point] - first);
  }
  return normalizeOrZero(area);
}

/// A corner's normal is the mean over the faces at its point that are within the crease angle.
class NormalSmoother {
 public:
  NormalSmoother(const IndexedGeometry& geometry, const std::vector<glm::dvec3>& faceNormals)
      : faceNormals_(faceNormals), minCosine_(std::cos(std::min(geometry.creaseAngle, 3.14))) {
    if (geometry.creaseAngle <= 0) return;
    faceOffsets_.assign(geometry.points.size() + 1, 0);
    for (const Corner& corner : geometry.corners) ++faceOffsets_[corner.point];
    std::partial_sum(faceOffsets_.begin(), faceOffsets_.end(), faceOffsets_.begin());
    faces_.resize(geometry.corners.size());
    for (std::uint32_t face = 0; face < geometry.ends.size(); ++face) {
      for (const Corner& corner : geometry.part(face)) faces_[--faceOffsets_[corner.point]] = face;
    }
  }

  [[nodiscard]] glm::dvec3 computeNormal(std::uint32_t point, std::size_t face) const {
    const glm::dvec3& faceNormal = faceNormals_[face];
    if (faceOffsets_.empty()) return faceNormal;
    // At most 64 adjacent faces are sampled, so that the total time stays linear.
    const std::uint32_t stride = (faceOffsets_[point + 1] - faceOffsets_[point]) / 64 + 1;
    glm::dvec3 sum(0);
    for (std::uint32_t i = faceOffsets_[point]; i < faceOffsets_[point + 1]; i += stride) {
      const glm::dvec3& other = faceNormals_[faces_[i]];
      if (glm::dot(faceNormal, other) >= minCosine_) sum += other;
    }
    const glm::dvec3 mean = normalizeOrZero(sum);
    return mean == glm::dvec3(0) ? faceNormal : mean;
  }

 private:
  const std::vector<glm::dvec3>& faceNormals_;
  double minCosine_;
  std::vector<std::uint32_t> faceOffsets_, faces_;
};

class MeshBuilder {
 public:
  explicit MeshBuilder(const IndexedGeometry& geometry)
      : geometry_(geometry), lastVertexByPoint_(geometry.points.size(), invalidIndex) {
    mesh_.topology = geometry.topology;
    mesh_.twoSided = geometry.twoSided;
    // Colours are used only if every corner has one.
    hasColours_ = std::none_of(geometry.corners.begin(), geometry.corners.end(),
                               [](const Corner& corner) { return corner.colour == invalidIndex; });
  }

  Mesh build() && {
    if (geometry_.topology == PrimitiveTopology::faces) {
      addFaces();
    } else {
      for (std::size_t part = 0; part < geometry_.ends.size(); ++part)
        addLinesOrPoints(geometry_.part(part));
    }
    return std::move(mesh_);
  }

 private:
  void addLinesOrPoints(std::span<const Corner> corners) {
    for (std::size_t i = geometry_.topology == PrimitiveTopology::lines ? 1 : 0; i < corners.size();
         ++i) {
      if (geometry_.topology == PrimitiveTopology::lines) addVertex(corners[i - 1], {});
      addVertex(corners[i], {});
    }
  }

  void addFaces() {
    std::vector<glm::dvec3> faceNormals;
    faceNormals.reserve(geometry_.ends.size());
    for (std::size_t face = 0; face < geometry_.ends.size(); ++face) {
      faceNormals.push_back(computeFaceNormal(geometry_, geometry_.part(face)));
    }
    const NormalSmoother smoother(geometry_, faceNormals);
    const double front = geometry_.clockwise ? -1 : 1;
    std::vector<glm::dvec3> polygon;
    std::vector<std::uint32_t> triangles;
    for (std::size_t face = 0; face < faceNormals.size(); ++face) {
      if (faceNormals[face] == glm::dvec3(0)) continue;
      const std::span<const Corner> corners = geometry_.part(face);
      polygon.clear();
      for (const Corner& corner : corners) polygon.push_back(geometry_.points[corner.point]);
      triangles.clear();
      triangulate(polygon, faceNormals[face], triangles);
      for (auto t = triangles.begin(); t != triangles.end(); t += 3) {
        const glm::dvec3 a = polygon[t[0]], b = polygon[t[1]], c = polygon[t[2]];
        if (a == b || b == c || c == a) continue;
        for (const int i : {0, geometry_.clockwise ? 2 : 1, geometry_.clockwise ? 1 : 2}) {
          const Corner& corner = corners[t[i]];
          const glm::dvec3 explicitNormal = corner.normal == invalidIndex
                                                ? glm::dvec3(0)
                                                : normalizeOrZero(geometry_.normals[corner.normal]);
          addVertex(corner, explicitNormal != glm::dvec3(0)
                                ? explicitNormal
                                : front * smoother.computeNormal(corner.point, face));
        }
      }
    }
  }

  /// Reuses the last vertex of the corner's point if its normal and colour are equal.
  void addVertex(const Corner& corner, const glm::vec3& normal) {
    const bool hasNormals = geometry_.topology == PrimitiveTopology::faces;
    const glm::vec4 colour =
        hasColours_ ? glm::vec4(geometry_.colours[corner.colour]) : glm::vec4();
    std::uint32_t& vertex = lastVertexByPoint_[corner.point];
    if (vertex == invalidIndex || (hasNormals && mesh_.normals[vertex] != normal) ||
        (hasColours_ && mesh_.colours[vertex] != colour)) {
      vertex = static_cast<std::uint32_t>(mesh_.positions.size());
      mesh_.positions.emplace_back(geometry_.points[corner.point]);
      mesh_.pointIndices.push_back(corner.point);
      if (hasNormals) mesh_.normals.push_back(normal);
      if (hasColours_) mesh_.colours.push_back(colour);
    }
    mesh_.indices.push_back(vertex);
  }

  const IndexedGeometry& geometry_;
  Mesh mesh_;
  std::vector<std::uint32_t> lastVertexByPoint_;
  bool hasColours_;
};

}  // namespace

Mesh buildMesh(const IndexedGeometry& geometry) { return MeshBuilder(geometry).build(); }

}  // namespace orrery
