#include "runtime/simulation/internal_access.hpp"
#include "tools/spaces/frames.hpp"
#include "tools/spaces/snapshot.hpp"

namespace orrery {

glm::dmat4 Spaces::spaceFromNode(std::string_view node, std::string_view space) const {
  return pose(node, space).spaceFromNode;
}

NodePose Spaces::pose(std::string_view node, std::string_view space) const {
  const SceneGraph& graph = getGraph(scene_);
  const RowId row = resolveSpace(graph, node);
  const RowId spaceRow = resolveSpace(graph, space);
  if (row == spaceRow) return decomposePose(glm::dmat4(1), glm::dmat3(1));
  std::vector<FieldRef> fieldRefs;
  if (row != invalidRow) appendPoseFields(graph, graph.rows[row].node, fieldRefs);
  Snapshot snapshot(scene_, time_, options_, std::array{row, spaceRow}, fieldRefs);
  const glm::dmat4 matrix = snapshot.getSpaceFromRow(row, spaceRow);
  for (int column = 0; column < 4; ++column) requireFinite(matrix[column], graph);
  return decomposePose(matrix, row == invalidRow
                                   ? glm::dmat3(1)
                                   : computeOwnStretch(snapshot.getReader(graph.rows[row].node)));
}

glm::dvec3 Spaces::point(std::string_view node, const glm::dvec3& local,
                         std::string_view space) const {
  return requireFinite(spaceFromNode(node, space) * glm::dvec4(local, 1), getGraph(scene_));
}

glm::dvec3 Spaces::vector(std::string_view node, const glm::dvec3& local,
                          std::string_view space) const {
  return requireFinite(spaceFromNode(node, space) * glm::dvec4(local, 0), getGraph(scene_));
}

}  // namespace orrery
