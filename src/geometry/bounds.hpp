// Axis-aligned bounding boxes, and the exact one of a scene's geometry.
#pragma once

#include <cmath>
#include <functional>
#include <glm/common.hpp>
#include <glm/ext/matrix_double4x4.hpp>

#include "geometry/deformable_mesh.hpp"
#include "geometry/indexed_geometry.hpp"

namespace orrery {

struct Bounds {
  glm::dvec3 low{HUGE_VAL};
  glm::dvec3 high{-HUGE_VAL};

  [[nodiscard]] bool empty() const { return low.x > high.x; }
  [[nodiscard]] glm::dvec3 size() const { return high - low; }
  [[nodiscard]] glm::dvec3 center() const { return low / 2.0 + high / 2.0; }
  void add(const glm::dvec3& point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
};

/// The visible geometry of a subtree at one time, reduced to what can touch its bounding box.
class MeasurableGeometry {
 public:
  /// Reads the subtree of `rootRow`, or the whole scene for `invalidRow`. Errors go to
  /// `fields.report`, and the parts that they affect are omitted.
  MeasurableGeometry(const SceneGraph& graph, FieldSource& fields, RowId rootRow);

  /// The rows whose poses `computeBounds` needs, possibly with duplicates.
  [[nodiscard]] std::vector<RowId> listRows() const;
  /// The geometry nodes that are omitted, such as Text and NURBS, each once.
  [[nodiscard]] const std::vector<NodeId>& getUnsupportedNodes() const { return unsupportedNodes_; }

  /// The smallest box; empty if there is no geometry. Curved primitives are exact, and a mesh
  /// counts with the vertices that it uses. `getSpaceFromRow` maps a row's space, or the world for
  /// `invalidRow`, to the space of the box.
  [[nodiscard]] Bounds computeBounds(const std::function<glm::dmat4(RowId)>& getSpaceFromRow) const;

 private:
  struct RigidGeometry {
    std::vector<glm::dvec3> points{};
    std::vector<EllipseArc> arcs{};
    double sphereRadius = 0;
    std::vector<RowId> instanceRows{};
  };
  struct DeformedGeometry {
    DeformableMesh mesh;
    std::vector<bool> isVertexUsed;
  };

  [[nodiscard]] RigidGeometry readRigidGeometry(const NodeReader& geometry);

  std::vector<RigidGeometry> rigidGeometries_;
  std::vector<DeformedGeometry> deformedGeometries_;
  std::vector<NodeId> unsupportedNodes_;
};

}  // namespace orrery
