// Reads the nodes of formats/gltf/gltf_nodes.inc. Their values are empty if decoding failed, which
// has then been reported.
#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <numeric>

#include "geometry/deformation_readers.hpp"
#include "geometry/indexed_geometry.hpp"

namespace orrery {
namespace {

std::vector<VertexDisplacement> readDisplacements(const NodeReader& target,
                                                  std::size_t vertexCount) {
  const std::vector<glm::dvec3> offsets = readVectors(target, "displacements");
  std::vector<VertexDisplacement> displacements;
  for (std::uint32_t vertex = 0; vertex < std::min(offsets.size(), vertexCount); ++vertex) {
    if (offsets[vertex] != glm::dvec3(0)) displacements.push_back({vertex, offsets[vertex]});
  }
  return displacements;
}

/// Returns null if the primitive has no valid JOINTS_n and WEIGHTS_n attributes.
std::shared_ptr<const Skin> readSkin(const NodeReader& skinNode, const NodeReader& coordinates,
                                     std::size_t jointCount, std::size_t vertexCount) {
  const Value joints = coordinates.get("influenceJoints");
  const Value weights = coordinates.get("influenceWeights");
  const std::size_t totalCount = joints.numbers().size();
  if (totalCount == 0 || vertexCount == 0 || weights.numbers().size() != totalCount) return {};
  if (totalCount % (4 * vertexCount) != 0) {
    coordinates.reportError(invalidField, "vertex-count",
                            "has joint weights for another number of points");
    return {};
  }

  Skin skin{.inverseBindMatrices = std::vector(jointCount, glm::dmat4(1)),
            .influenceOffsets = {0},
            .influences = {}};
  const Value matrices = skinNode.get("inverseBindMatrices");
  for (std::size_t i = 0; i < std::min(jointCount, matrices.numbers().size() / 16); ++i) {
    skin.inverseBindMatrices[i] = glm::make_mat4(&matrices.numbers()[16 * i]);
  }
  const std::size_t width = totalCount / vertexCount;
  for (std::size_t vertex = 0; vertex < vertexCount; ++vertex) {
    const auto vertexWeights = weights.numbers().subspan(vertex * width, width);
    const double sum = std::accumulate(vertexWeights.begin(), vertexWeights.end(), 0.0);
    for (std::size_t i = 0; i < width; ++i) {
      // As in three.js, a vertex without weights follows its first joint.
      const double weight = sum != 0 ? vertexWeights[i] / sum : i == 0 ? 1 : 0;
      if (weight == 0) continue;
      const double joint = joints.numbers()[vertex * width + i];
      if (joint < 0 || joint >= static_cast<double>(jointCount)) {
        coordinates.report(
            {Severity::error, "bad-index",
             coordinates.getSceneGraph().getLocation(coordinates.getNode()),
             fmt::format("vertex {} has the joint index {}, but its skin has {} joints", vertex,
                         joint, jointCount)});
        return {};
      }
      skin.influences.push_back({static_cast<std::uint32_t>(joint), weight});
    }
    skin.influenceOffsets.push_back(static_cast<std::uint32_t>(skin.influences.size()));
  }
  return std::make_shared<const Skin>(std::move(skin));
}

}  // namespace

std::optional<NodeReader> GltfDeformationReader::findDeformer(RowId row) const {
  if (row == invalidRow) return {};
  const NodeId owner = graph_->rows[row].node;
  if (graph_->getDocument(owner).encoding != Encoding::gltf) return {};
  const NodeId child =
      graph_->resolveSyntaxNode(graph_->nodes[owner].scope, graph_->getSyntax(owner).firstChild);
  if (child == invalidNode || graph_->getType(child).name != "MeshDeformer") return {};
  return NodeReader(*graph_, child, *fields_);
}

void GltfDeformationReader::addMorphTargets(DeformableMesh& mesh, const NodeReader& deformer,
                                            const NodeReader& coordinates) {
  const std::vector<NodeId> nodes = readNodeList(coordinates, "targets");
  std::vector<MorphTarget> targets(nodes.size());
  const Value weights = deformer.get("weights");
  for (std::size_t i = 0; i < std::min(targets.size(), weights.numbers().size()); ++i) {
    targets[i].initialWeight = weights.numbers()[i];
  }
  for (const NodeId node : readNodeList(deformer, "animatedWeights")) {
    const auto index =
        static_cast<std::size_t>(deformer.getNodeReader(node).get("target").integer());
    if (index < targets.size()) bindMorphWeight(targets[index], deformer.getNodeReader(node));
  }
  for (std::size_t i = 0; i < targets.size(); ++i) {
    MorphTarget& target = targets[i];
    if (target.initialWeight == 0 && target.weightField.node == invalidNode) continue;
    const NodeReader node = coordinates.getNodeReader(nodes[i]);
    Displacements& displacements = displacements_[&graph_->getSyntax(nodes[i])];
    if (!displacements) {
      displacements = std::make_shared<const std::vector<VertexDisplacement>>(
          readDisplacements(node, mesh.getVertexCount()));
    }
    target.name = node.get("name").string();
    target.displacements = displacements;
    mesh.morphTargets.push_back(std::move(target));
  }
}

void GltfDeformationReader::addSkin(DeformableMesh& mesh, const NodeReader& skin,
                                    const NodeReader& coordinates) {
  const std::vector<NodeId> joints = readNodeList(skin, "joints");
  if (joints.empty()) return;
  const auto [entry, isNew] = skins_.try_emplace(
      {&graph_->getSyntax(skin.getNode()), &graph_->getSyntax(coordinates.getNode())});
  if (isNew) entry->second = readSkin(skin, coordinates, joints.size(), mesh.getVertexCount());
  mesh.skin = entry->second;
  if (!mesh.skin) return;
  // Each instance of an Inline repeats its rows in the same order.
  const RowId owningRow = mesh.shape.space;
  const std::uint32_t instanceOffset = owningRow - graph_->firstRow[graph_->rows[owningRow].node];
  for (const NodeId joint : joints) {
    mesh.jointRows.emplace_back(graph_->firstRow[joint] + instanceOffset);
  }
}

void GltfDeformationReader::addDeformation(DeformableMesh& mesh, const NodeReader& coordinates) {
  const std::optional<NodeReader> deformer = findDeformer(mesh.shape.space);
  if (!deformer) return;
  addMorphTargets(mesh, *deformer, coordinates);
  if (const auto skin = findChildNode(*deformer, "skin")) addSkin(mesh, *skin, coordinates);
}

}  // namespace orrery
