#include "geometry/deformable_mesh.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/strings.hpp"
#include "geometry/deformation_readers.hpp"
#include "geometry/indexed_geometry.hpp"
#include "geometry/shapes.hpp"

namespace orrery {
namespace {

/// Generates unique labels, in depth-first order.
class MeshLabeller {
 public:
  explicit MeshLabeller(const SceneGraph& graph) : graph_(graph) {}

  std::string makeLabel(const NodeInstance& shape) {
    const bool isNamed = !graph_.getName(shape.node).empty();
    const std::string stem = isNamed                     ? graph_.getPath(shape.node)
                             : shape.space == invalidRow ? "Shape"
                                                         : graph_.getLabel(shape.space) + "/Shape";
    std::uint32_t& ordinal = ordinals_[stem];
    while (true) {
      std::string label = ++ordinal == 1 && isNamed ? stem : fmt::format("{}#{}", stem, ordinal);
      if (labels_.insert(label).second) return label;
    }
  }

 private:
  const SceneGraph& graph_;
  std::unordered_map<std::string, std::uint32_t> ordinals_;
  std::unordered_set<std::string> labels_;
};

std::optional<NodeReader> findShapeCoordinates(const NodeReader& shape) {
  return findGeometry(shape).and_then(findCoordinates);
}

}  // namespace

FieldRef findDrivenField(const NodeReader& node, std::string_view name) {
  const FieldIndex field = node.getType().find(name);
  return node.canChange(field) ? FieldRef{node.getNode(), field} : FieldRef{};
}

void bindMorphWeight(MorphTarget& target, const NodeReader& node) {
  target.initialWeight = node.get("weight").number();
  target.weightField = findDrivenField(node, "weight");
}

class MeshReader::Impl {
 public:
  Impl(const SceneGraph& sceneGraph, FieldSource& fieldSource)
      : graph(sceneGraph), fields(fieldSource), humanoids(graph, fields), gltf(graph, fields) {}

  const SceneGraph& graph;
  FieldSource& fields;
  HumanoidDeformationReader humanoids;
  GltfDeformationReader gltf;
  std::unordered_map<NodeId, Value> pointsByCoordinates;
};

MeshReader::MeshReader(const SceneGraph& graph, FieldSource& fields)
    : impl_(std::make_unique<Impl>(graph, fields)) {}
MeshReader::~MeshReader() = default;

bool MeshReader::canDeform(const NodeInstance& shape) {
  const auto coordinates = findShapeCoordinates({impl_->graph, shape.node, impl_->fields});
  return coordinates && (findDrivenField(*coordinates, "point").node != invalidNode ||
                         impl_->gltf.canDeform(shape.space) ||
                         impl_->humanoids.canDeform(shape.space, coordinates->getNode()));
}

std::optional<DeformableMesh> MeshReader::read(const NodeInstance& shape) {
  const std::optional<NodeReader> geometry =
      findGeometry({impl_->graph, shape.node, impl_->fields});
  const std::optional<NodeReader> coordinates = geometry.and_then(findCoordinates);
  if (!coordinates) {
    const std::string_view typeName = geometry ? findUnknownCoordinates(*geometry) : "";
    if (!typeName.empty()) {
      geometry->reportError(
          invalidField, "unknown-node",
          fmt::format("has no Coordinate node, and contains the unknown node type '{}'",
                      truncateText(typeName)));
    }
    return {};
  }
  const auto [points, isNew] = impl_->pointsByCoordinates.try_emplace(coordinates->getNode());
  if (isNew) points->second = coordinates->get("point");
  DeformableMesh mesh{.shape = shape,
                      .geometry = geometry->getNode(),
                      .restPoints = points->second,
                      .pointField = findDrivenField(*coordinates, "point")};
  impl_->gltf.addDeformation(mesh, *coordinates);
  impl_->humanoids.addDeformation(mesh, coordinates->getNode());
  return mesh;
}

std::vector<DeformableMesh> findMeshes(const SceneGraph& graph, FieldSource& fields,
                                       MeshSelection selection,
                                       const std::function<bool(RowId)>& includesRow) {
  const NodeInstanceTable shapes =
      findNodeInstances(graph, [&](NodeId node) { return graph.getType(node).name == "Shape"; });
  MeshReader reader(graph, fields);
  MeshLabeller labeller(graph);
  // Shapes that are not selected need labels too, but their errors are irrelevant.
  InitialFieldSource initialFields(graph);
  std::vector<DeformableMesh> meshes;
  for (const NodeInstance& shape : shapes.instances) {
    const bool isSelected = (!includesRow || includesRow(shape.space)) &&
                            (selection == MeshSelection::all || reader.canDeform(shape));
    std::optional<DeformableMesh> mesh = isSelected ? reader.read(shape) : std::nullopt;
    if (!mesh && !findShapeCoordinates(initialFields.getReader(shape.node))) continue;
    std::string label = labeller.makeLabel(shape);
    if (!mesh || (selection == MeshSelection::deforming && mesh->isRigid())) continue;
    mesh->label = std::move(label);
    meshes.push_back(std::move(*mesh));
  }
  return meshes;
}

std::vector<bool> findUsedVertices(const NodeReader& geometry, std::size_t vertexCount) {
  std::vector<bool> isUsed(vertexCount);
  const std::optional<IndexedGeometry> indexed = buildCoordinateSet(geometry, vertexCount);
  for (const Corner& corner : indexed ? std::span(indexed->corners) : std::span<const Corner>()) {
    isUsed[corner.point] = true;
  }
  return isUsed;
}

}  // namespace orrery
