// HAnim skinning and displacers (ISO/IEC 19775-1, clause 26). Where the standard is ambiguous, as
// on the direction of the binding matrices, this follows X_ITE.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <numeric>
#include <unordered_set>

#include "geometry/deformation_readers.hpp"
#include "geometry/indexed_geometry.hpp"
#include "math/rotation.hpp"

namespace orrery {
namespace {

/// Calls `visit(vertex, value)` for each entry of `indexField` and the matching element of
/// `valueField`. Entries that are out of range or have no value are reported and skipped.
template <class Visit>
void forEachIndexedValue(const NodeReader& node, std::string_view indexField,
                         std::string_view valueField, std::size_t vertexCount, Visit visit) {
  const Value indexValue = node.get(indexField);
  const Value values = node.get(valueField);
  std::span<const double> indices = indexValue.numbers();
  // Authors often terminate the list as they would a face.
  if (!indices.empty() && indices.back() == -1) indices = indices.first(indices.size() - 1);
  const std::size_t width = node.getType().fields[node.getType().find(valueField)].type.width();
  const std::size_t valueCount = values.numbers().size() / width;
  if (valueCount < indices.size()) {
    node.reportError(node.getType().find(valueField), "bad-value",
                     fmt::format("has {} indices in {}, but {} values in {}", indices.size(),
                                 indexField, valueCount, valueField));
  }
  bool hasReported = false;
  for (std::size_t i = 0; i < std::min(indices.size(), valueCount); ++i) {
    if (indices[i] >= 0 && indices[i] < static_cast<double>(vertexCount)) {
      visit(static_cast<std::uint32_t>(indices[i]), &values.numbers()[i * width]);
    } else if (!std::exchange(hasReported, true)) {
      node.reportError(node.getType().find(indexField), "bad-index",
                       fmt::format("has the index {} in '{}', but its coordinates have {} points",
                                   indices[i], indexField, vertexCount));
    }
  }
}

/// Appends the displacers of a joint or a segment that can have an effect.
void appendDisplacers(const NodeReader& owner, std::size_t vertexCount, std::uint32_t joint,
                      std::vector<MorphTarget>& targets) {
  for (const NodeId node : readNodeList(owner, "displacers")) {
    if (node == invalidNode || owner.getSceneGraph().getType(node).name != "HAnimDisplacer")
      continue;
    const NodeReader displacer = owner.getNodeReader(node);
    MorphTarget target{.name = std::string(owner.getSceneGraph().getName(node)), .joint = joint};
    if (target.name.empty()) target.name = displacer.get("name").string();
    bindMorphWeight(target, displacer);
    if (target.initialWeight == 0 && target.weightField.node == invalidNode) continue;

    std::map<std::uint32_t, glm::dvec3> offsets;
    forEachIndexedValue(displacer, "coordIndex", "displacements", vertexCount,
                        [&](std::uint32_t vertex, const double* offset) {
                          offsets.try_emplace(vertex, 0.0).first->second += glm::make_vec3(offset);
                        });
    std::vector<VertexDisplacement> displacements;
    for (const auto& [vertex, offset] : offsets) {
      if (offset != glm::dvec3(0)) displacements.push_back({vertex, offset});
    }
    target.displacements =
        std::make_shared<const std::vector<VertexDisplacement>>(std::move(displacements));
    targets.push_back(std::move(target));
  }
}

/// The inverse bind matrices of the joints that the humanoid's binding fields cover.
std::unordered_map<NodeId, glm::dmat4> readBindingMatrices(const NodeReader& humanoid) {
  const std::vector<glm::dvec3> positions = readVectors(humanoid, "jointBindingPositions");
  const std::vector<glm::dvec3> scales = readVectors(humanoid, "jointBindingScales");
  const Value rotations = humanoid.get("jointBindingRotations");
  const std::size_t rotationCount = rotations.numbers().size() / 4;
  std::unordered_map<NodeId, glm::dmat4> matrices;
  if (positions.empty() && scales.empty() && rotationCount == 0) return matrices;

  const std::vector<NodeId> joints = readNodeList(humanoid, "joints");
  for (std::size_t i = 0; i < joints.size(); ++i) {
    glm::dmat4 matrix(1);
    if (i < rotationCount) {
      matrix = glm::mat4_cast(toQuaternion(rotations.numbers().subspan(4 * i).first<4>()));
    }
    for (int axis = 0; axis < 3 && i < scales.size(); ++axis) matrix[axis] *= scales[i][axis];
    if (i < positions.size()) matrix[3] = glm::dvec4(positions[i], 1);
    matrices.try_emplace(joints[i], matrix);
  }
  return matrices;
}

struct VertexInfluence {
  std::uint32_t vertex;
  JointInfluence influence;
};

/// Groups `entries`, which are in joint order, by vertex, and gives the rest of each vertex's
/// weight to `humanoidJoint`.
void setInfluences(Skin& skin, std::vector<VertexInfluence> entries, std::size_t vertexCount,
                   std::uint32_t humanoidJoint) {
  // A remainder of this size is the rounding error of the sum.
  constexpr double maxRoundingError = 1e-15;
  std::ranges::stable_sort(entries, {}, &VertexInfluence::vertex);
  auto entry = entries.begin();
  skin.influenceOffsets.push_back(0);
  for (std::uint32_t vertex = 0; vertex < vertexCount; ++vertex) {
    double sum = 0;
    while (entry != entries.end() && entry->vertex == vertex) {
      JointInfluence influence{entry->influence.joint, 0};
      for (; entry != entries.end() && entry->vertex == vertex &&
             entry->influence.joint == influence.joint;
           ++entry) {
        influence.weight += entry->influence.weight;
      }
      if (influence.weight != 0) skin.influences.push_back(influence);
      sum += influence.weight;
    }
    if (std::abs(1 - sum) > maxRoundingError) skin.influences.push_back({humanoidJoint, 1 - sum});
    skin.influenceOffsets.push_back(static_cast<std::uint32_t>(skin.influences.size()));
  }
}

}  // namespace

HumanoidDeformationReader::HumanoidDeformationReader(const SceneGraph& graph, FieldSource& fields)
    : graph_(&graph), fields_(&fields) {
  nearestHumanoids_.reserve(graph.rows.size());
  for (RowId row = 0; row < graph.rows.size(); ++row) {
    const RowId parent = graph.rows[row].parent;
    nearestHumanoids_.push_back(graph.getType(graph.rows[row].node).name == "HAnimHumanoid" ? row
                                : parent == invalidRow ? parent
                                                       : nearestHumanoids_[parent]);
  }
  // Not through `fields`, which would count the errors of every segment as relevant.
  InitialFieldSource initialFields(graph);
  for (NodeId node = 0; node < graph.nodes.size(); ++node) {
    if (!graph.isReal(node) || graph.getType(node).name != "HAnimSegment") continue;
    const NodeReader segment = initialFields.getReader(node);
    const std::optional<NodeReader> coordinates = findChildNode(segment, "coord");
    if (coordinates && !readNodeList(segment, "displacers").empty()) {
      segmentsByCoordinates_.emplace(coordinates->getNode(), node);
    }
  }
}

RowId HumanoidDeformationReader::findSkinningHumanoid(RowId owningRow, NodeId coordinates) const {
  const RowId row = owningRow == invalidRow ? invalidRow : nearestHumanoids_[owningRow];
  if (row == invalidRow) return row;
  const auto skinCoordinates =
      findChildNode({*graph_, graph_->rows[row].node, *fields_}, "skinCoord");
  return skinCoordinates && skinCoordinates->getNode() == coordinates ? row : invalidRow;
}

bool HumanoidDeformationReader::canDeform(RowId owningRow, NodeId coordinates) const {
  return segmentsByCoordinates_.contains(coordinates) ||
         findSkinningHumanoid(owningRow, coordinates) != invalidRow;
}

HumanoidDeformationReader::Rig HumanoidDeformationReader::readRig(RowId humanoidRow,
                                                                  std::size_t vertexCount) const {
  const NodeReader humanoid(*graph_, graph_->rows[humanoidRow].node, *fields_);
  Rig rig;
  if (const auto binding = findChildNode(humanoid, "skinBindingCoords")) {
    const Value points = binding->get("point");
    if (points.numbers().size() == 3 * vertexCount) {
      rig.bindingPoints = points;
    } else {
      humanoid.reportError(invalidField, "bad-value",
                           fmt::format("has {} points in skinBindingCoords, but {} in skinCoord",
                                       points.numbers().size() / 3, vertexCount));
    }
  }

  const std::unordered_map<NodeId, glm::dmat4> bindingMatrices = readBindingMatrices(humanoid);
  Skin skin;
  std::vector<VertexInfluence> entries;
  std::unordered_set<NodeId> visitedJoints;
  for (std::uint32_t offset = 1; offset < graph_->subtreeRowCounts[humanoid.getNode()]; ++offset) {
    const NodeId node = graph_->rows[humanoidRow + offset].node;
    if (nearestHumanoids_[humanoidRow + offset] != humanoidRow ||
        graph_->getType(node).name != "HAnimJoint" || !visitedJoints.insert(node).second) {
      continue;
    }
    const auto joint = static_cast<std::uint32_t>(rig.jointRowOffsets.size());
    const std::size_t effectCount = entries.size() + rig.displacers.size();
    forEachIndexedValue(humanoid.getNodeReader(node), "skinCoordIndex", "skinCoordWeight",
                        vertexCount, [&](std::uint32_t vertex, const double* weight) {
                          entries.push_back({vertex, {joint, *weight}});
                        });
    appendDisplacers(humanoid.getNodeReader(node), vertexCount, joint, rig.displacers);
    if (entries.size() + rig.displacers.size() == effectCount) continue;
    const auto binding = bindingMatrices.find(node);
    skin.inverseBindMatrices.push_back(binding == bindingMatrices.end() ? glm::dmat4(1)
                                                                        : binding->second);
    rig.jointRowOffsets.push_back(offset);
  }
  setInfluences(skin, std::move(entries), vertexCount,
                static_cast<std::uint32_t>(rig.jointRowOffsets.size()));
  skin.inverseBindMatrices.emplace_back(1);
  rig.jointRowOffsets.push_back(0);
  rig.skin = std::make_shared<const Skin>(std::move(skin));
  return rig;
}

void HumanoidDeformationReader::addDeformation(DeformableMesh& mesh, NodeId coordinates) {
  for (auto [entry, end] = segmentsByCoordinates_.equal_range(coordinates); entry != end; ++entry) {
    appendDisplacers({*graph_, entry->second, *fields_}, mesh.getVertexCount(), invalidIndex,
                     mesh.morphTargets);
  }
  const RowId humanoidRow = findSkinningHumanoid(mesh.shape.space, coordinates);
  if (humanoidRow == invalidRow) return;
  const auto [entry, isNew] = rigs_.try_emplace(graph_->rows[humanoidRow].node);
  Rig& rig = entry->second;
  if (isNew) rig = readRig(humanoidRow, mesh.getVertexCount());
  mesh.skin = rig.skin;
  if (rig.bindingPoints) mesh.restPoints = *rig.bindingPoints;
  if (humanoidRow != mesh.shape.space) mesh.skinSpace = humanoidRow;
  for (const std::uint32_t offset : rig.jointRowOffsets) {
    mesh.jointRows.emplace_back(humanoidRow + offset);
  }
  mesh.morphTargets.append_range(rig.displacers);
}

}  // namespace orrery
