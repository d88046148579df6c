#include "geometry/bounds.hpp"

#include <algorithm>
#include <glm/ext/matrix_double3x3.hpp>
#include <glm/gtc/matrix_access.hpp>
#include <map>
#include <numbers>

#include "geometry/deformation.hpp"
#include "geometry/point_tree.hpp"
#include "geometry/shapes.hpp"

namespace orrery {
namespace {

/// The end points of an arc are among its geometry's points; between them, each coordinate has at
/// most one maximum and one minimum.
void addArcExtremes(Bounds& bounds, const EllipseArc& arc, const glm::dmat4& pose) {
  constexpr double circle = 2 * std::numbers::pi;
  const glm::dvec3 center = pose * glm::dvec4(arc.center, 1);
  const glm::dvec3 u = glm::dmat3(pose) * arc.u;
  const glm::dvec3 v = glm::dmat3(pose) * arc.v;
  const auto containsAngle = [&](double angle) {
    const double offset = angle - arc.start;
    return offset - circle * std::floor(offset / circle) <= arc.sweep;
  };
  for (int axis = 0; axis < 3; ++axis) {
    const double amplitude = std::hypot(u[axis], v[axis]);
    if (containsAngle(std::atan2(v[axis], u[axis]))) {
      bounds.high[axis] = std::max(bounds.high[axis], center[axis] + amplitude);
    }
    if (containsAngle(std::atan2(-v[axis], -u[axis]))) {
      bounds.low[axis] = std::min(bounds.low[axis], center[axis] - amplitude);
    }
  }
}

void addSphere(Bounds& bounds, double radius, const glm::dmat4& pose) {
  glm::dvec3 halfSize;
  for (int i = 0; i < 3; ++i) halfSize[i] = radius * std::hypot(pose[0][i], pose[1][i], pose[2][i]);
  bounds.add(glm::dvec3(pose[3]) - halfSize);
  bounds.add(glm::dvec3(pose[3]) + halfSize);
}

void addPoints(Bounds& bounds, const PointTree& points, const glm::dmat4& pose) {
  for (int axis = 0; axis < 3; ++axis) {
    points.updateMaximum(glm::row(pose, axis), bounds.high[axis]);
    double negatedLow = -bounds.low[axis];
    points.updateMaximum(-glm::row(pose, axis), negatedLow);
    bounds.low[axis] = -negatedLow;
  }
}

/// Whether all copies of the node, in Inlines and PROTO instances, have its field values.
bool isEqualInAllCopies(const NodeReader& node) {
  for (FieldIndex field = 0; field < node.getType().fieldCount(); ++field) {
    if (node.canChange(field) || node.getSceneGraph().findValueLink({node.getNode(), field}))
      return false;
  }
  return true;
}

/// Geometry nodes with the same key have the same shape.
std::pair<const NodeSyntax*, NodeId> makeSharingKey(const NodeReader& geometry) {
  const SceneGraph& graph = geometry.getSceneGraph();
  const std::optional<NodeReader> coordinates = findChildNode(geometry, "coord");
  const bool isShared =
      graph.nodes[geometry.getNode()].scope != 0 && isEqualInAllCopies(geometry) &&
      (!coordinates ||
       (graph.nodes[coordinates->getNode()].scope == graph.nodes[geometry.getNode()].scope &&
        isEqualInAllCopies(*coordinates)));
  return {&graph.getSyntax(geometry.getNode()), isShared ? invalidNode : geometry.getNode()};
}

}  // namespace

MeasurableGeometry::MeasurableGeometry(const SceneGraph& graph, FieldSource& fields,
                                       RowId rootRow) {
  MeshReader meshReader(graph, fields);
  std::map<std::pair<const NodeSyntax*, NodeId>, std::size_t> rigidIndices;
  for (const NodeInstance& shape : findVisibleShapes(graph, fields, rootRow)) {
    const std::optional<NodeReader> geometry = findGeometry({graph, shape.node, fields});
    if (!geometry) continue;
    std::optional<DeformableMesh> mesh =
        meshReader.canDeform(shape) ? meshReader.read(shape) : std::nullopt;
    if (mesh && (mesh->skin || !mesh->morphTargets.empty())) {
      // `fields` has supplied the values at the measured time.
      mesh->pointField = {};
      for (MorphTarget& target : mesh->morphTargets) target.weightField = {};
      std::vector<bool> isVertexUsed = findUsedVertices(*geometry, mesh->getVertexCount());
      deformedGeometries_.push_back({std::move(*mesh), std::move(isVertexUsed)});
      continue;
    }
    const auto [entry, isNew] =
        rigidIndices.try_emplace(makeSharingKey(*geometry), rigidGeometries_.size());
    if (isNew) rigidGeometries_.push_back(readRigidGeometry(*geometry));
    rigidGeometries_[entry->second].instanceRows.push_back(shape.space);
  }
}

MeasurableGeometry::RigidGeometry MeasurableGeometry::readRigidGeometry(
    const NodeReader& geometry) {
  // The arcs give the exact size, however coarse the tessellation is.
  constexpr int circleSegmentCount = 4;
  std::optional<IndexedGeometry> indexed = buildGeometry(geometry, circleSegmentCount);
  if (!indexed) {
    unsupportedNodes_.push_back(geometry.getNode());
    return {};
  }
  if (indexed->sphereRadius > 0) return {.sphereRadius = indexed->sphereRadius};
  RigidGeometry rigid{.arcs = std::move(indexed->arcs)};
  std::vector<bool> isAdded(indexed->points.size());
  for (const Corner& corner : indexed->corners) {
    if (!isAdded[corner.point]) rigid.points.push_back(indexed->points[corner.point]);
    isAdded[corner.point] = true;
  }
  return rigid;
}

std::vector<RowId> MeasurableGeometry::listRows() const {
  std::vector<RowId> rows;
  std::vector<FieldRef> fields;
  for (const RigidGeometry& rigid : rigidGeometries_) rows.append_range(rigid.instanceRows);
  for (const DeformedGeometry& deformed : deformedGeometries_) {
    appendDependencies(deformed.mesh, rows, fields);
  }
  std::erase(rows, invalidRow);
  return rows;
}

Bounds MeasurableGeometry::computeBounds(
    const std::function<glm::dmat4(RowId)>& getSpaceFromRow) const {
  Bounds bounds;
  for (const RigidGeometry& rigid : rigidGeometries_) {
    const PointTree points(rigid.points, 6 * rigid.instanceRows.size());
    for (const RowId row : rigid.instanceRows) {
      const glm::dmat4 pose = getSpaceFromRow(row);
      addPoints(bounds, points, pose);
      for (const EllipseArc& arc : rigid.arcs) addArcExtremes(bounds, arc, pose);
      if (rigid.sphereRadius > 0) addSphere(bounds, rigid.sphereRadius, pose);
    }
  }
  const DeformationInputs inputs{[&](std::size_t, RowId row) { return getSpaceFromRow(row); }};
  std::vector<glm::dvec3> vertices;
  for (const auto& [mesh, isVertexUsed] : deformedGeometries_) {
    vertices.resize(mesh.getVertexCount());
    glm::dvec3* const output = vertices.data();
    if (!deformMesh(mesh, inputs, {&output, 1}))
      return {glm::dvec3(-HUGE_VAL), glm::dvec3(HUGE_VAL)};
    for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
      if (isVertexUsed[vertex]) bounds.add(vertices[vertex]);
    }
  }
  return bounds;
}

}  // namespace orrery
