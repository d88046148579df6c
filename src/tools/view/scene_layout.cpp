#include "tools/view/scene_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>
#include <set>
#include <utility>

#include "runtime/simulation/internal_access.hpp"
#include "scene/row_position.hpp"
#include "tools/export/sampling.hpp"

namespace orrery {
namespace {

using nlohmann::json;

// What a browser draws smoothly, for each scene.
constexpr std::size_t maxMovingRowCount = 400;
constexpr std::size_t maxRowCount = 3000;
constexpr std::size_t maxShapeCount = 5000;
constexpr std::size_t maxVertexCount = 600'000;

/// Reads every driven SFBool as true, so that no shape is hidden that events can make visible.
class VisibleFieldSource final : public FieldSource {
 public:
  VisibleFieldSource(const SceneGraph& graph, FieldSource& fields)
      : graph_(&graph), fields_(&fields) {}

  [[nodiscard]] Value getValue(FieldRef fieldRef) override {
    const bool isFlag = graph_->getField(fieldRef).type.element == Element::Bool;
    return isFlag && fields_->canChange(fieldRef) ? Value(true) : fields_->getValue(fieldRef);
  }
  void report(NodeId node, Diagnostic diagnostic) override {
    fields_->report(node, std::move(diagnostic));
  }

 private:
  const SceneGraph* graph_;
  FieldSource* fields_;
};

std::vector<NodeInstance> findPotentiallyVisibleShapes(const SceneGraph& graph,
                                                       AppearanceFieldSource& fields) {
  VisibleFieldSource visibleFields(graph, fields);
  NodeInstanceTable table = findShapes(graph, visibleFields);
  // An outer branch precedes the branches within it.
  std::vector<bool> isReachable;
  const auto isBranchReachable = [&](std::uint32_t branch) {
    return branch == invalidIndex || isReachable[branch];
  };
  for (const SwitchBranch& branch : table.switchBranches) {
    const int activeChild = getActiveChild({graph, branch.switchNode, fields});
    const bool isDriven = !fields.takeDrivenReads().empty();
    isReachable.push_back(isBranchReachable(branch.outer) &&
                          (isDriven || std::cmp_equal(activeChild, branch.child)));
  }
  std::erase_if(table.instances,
                [&](const NodeInstance& shape) { return !isBranchReachable(shape.switchBranch); });
  return std::move(table.instances);
}

std::vector<double> toColumnMajor(std::span<const glm::dmat4> matrices) {
  std::vector<double> values;
  for (const glm::dmat4& matrix : matrices) {
    values.append_range(std::span(glm::value_ptr(matrix), 16));
  }
  return values;
}

json serializeMesh(const Mesh& mesh, ArrayPool& pool) {
  constexpr std::array topologies{"faces", "lines", "points"};
  return {{"topology", topologies.at(static_cast<std::size_t>(mesh.topology))},
          {"positions", pool.add(mesh.positions)},
          {"normals", pool.add(mesh.normals)},
          {"colors", pool.add(std::vector<glm::vec3>(mesh.colours.begin(), mesh.colours.end()))},
          {"indices", pool.add(mesh.indices)},
          {"twoSided", mesh.twoSided}};
}

json serializeSkin(const Skin& skin, ArrayPool& pool) {
  std::vector<std::uint32_t> joints;
  std::vector<double> weights;
  for (const JointInfluence& influence : skin.influences) {
    joints.push_back(influence.joint);
    weights.push_back(influence.weight);
  }
  return {{"inverseBindMatrices", pool.add(toColumnMajor(skin.inverseBindMatrices))},
          {"influenceOffsets", pool.add(skin.influenceOffsets)},
          {"joints", pool.add(joints)},
          {"weights", pool.add(weights)}};
}

json serializeMorphTarget(const MorphTarget& target, ArrayPool& pool) {
  std::vector<std::uint32_t> points;
  std::vector<glm::vec3> offsets;
  for (const VertexDisplacement& displacement : *target.displacements) {
    points.push_back(displacement.vertex);
    offsets.emplace_back(displacement.offset);
  }
  json data = {{"points", pool.add(points)}, {"offsets", pool.add(offsets)}};
  if (target.joint != invalidIndex) data["joint"] = target.joint;
  return data;
}

/// Returns -1 for the world, and for a row that the page omits.
int getPageRowIndex(const SceneLayout& layout, RowId row) {
  const std::optional<std::size_t> index = layout.findRowIndex(row);
  return index ? static_cast<int>(*index) : -1;
}

json serializeRows(const SceneLayout& layout) {
  const SceneGraph& graph = getGraph(layout.scene);
  const std::vector<std::size_t> depths = computeRowDepths(layout.scene);
  InitialFieldSource fields(graph);
  json rows = json::array();
  for (const RowId row : layout.rows) {
    const NodeReader node = fields.getReader(graph.rows[row].node);
    const Location location = layout.scene.location(row);
    const std::string file = location.file == graph.documents[0]->source.getName()
                                 ? layout.name
                                 : std::filesystem::path(location.file).filename().string();
    json data = {
        {"label", graph.getLabel(row)},
        {"type", node.getType().name},
        {"location", location.line == 0 ? file : fmt::format("{}:{}", file, location.line)},
        {"depth", depths[row]},
        {"parent", getPageRowIndex(layout, graph.rows[row].parent)}};
    if (isPositionedAtCenter(node.getType())) data["hasCenter"] = data["isJoint"] = true;
    if (node.getType().isViewpoint()) data["description"] = node.get("description").string();
    rows.push_back(std::move(data));
  }
  return rows;
}

}  // namespace

std::optional<std::size_t> SceneLayout::findRowIndex(RowId row) const {
  const auto found = std::ranges::lower_bound(rows, row);
  if (found == rows.end() || *found != row) return std::nullopt;
  return static_cast<std::size_t>(found - rows.begin());
}

void SceneLayout::selectRows(std::vector<RowId> candidates, const std::vector<bool>& isMoving,
                             std::span<const RowId> preferred, Notes& notes) {
  std::vector<std::size_t> ranks = computeRowDepths(scene);
  for (std::size_t& rank : ranks) rank += preferred.size();
  for (std::size_t i = preferred.size(); i-- > 0;) ranks[preferred[i]] = i;
  std::ranges::stable_sort(candidates, {}, [&](RowId row) { return ranks[row]; });

  const auto movingTotal = static_cast<std::size_t>(
      std::ranges::count_if(candidates, [&](RowId row) { return isMoving[row]; }));
  const std::size_t maxConstantRowCount = maxRowCount - std::min(movingTotal, maxMovingRowCount);
  std::size_t movingCount = 0, constantCount = 0;
  for (const RowId row : candidates) {
    if (isMoving[row] ? movingCount++ < maxMovingRowCount : constantCount++ < maxConstantRowCount) {
      rows.push_back(row);
    }
  }
  std::ranges::sort(rows);
  if (rows.size() < candidates.size()) {
    notes.add("thinned",
              fmt::format("showing {} of the {} rows of {}, with their shapes", rows.size(),
                          candidates.size(), name),
              "select rows with --nodes");
  }
}

void SceneLayout::selectShapes(const Options& options, double time, Notes& notes) {
  const SceneGraph& graph = getGraph(scene);
  const auto isOnPage = [&](RowId row) { return row == invalidRow || findRowIndex(row); };
  AppearanceFieldSource fields(scene, options, notes);
  fields.seek(time);
  std::vector<NodeInstance> instances = findPotentiallyVisibleShapes(graph, fields);
  std::erase_if(instances, [&](const NodeInstance& shape) { return !isOnPage(shape.space); });
  const std::size_t requestedCount = instances.size();
  instances.resize(std::min(requestedCount, maxShapeCount));

  RenderScene built = buildRenderScene(graph, instances, fields, notes, maxVertexCount);
  meshes = std::move(built.meshes);
  std::set<FieldRef> frozenFields = fields.takeDrivenReads();
  std::size_t omittedCount = requestedCount - instances.size() + built.omittedShapeCount;
  std::size_t deformedVertexCount = 0;
  MeshReader meshReader(graph, fields);
  for (const MeshInstance& instance : built.meshInstances) {
    Shape shape{instance.shape, instance.mesh};
    (void)fields.takeDrivenReads();
    (void)readMaterial({graph, shape.instance.node, fields});
    for (const FieldRef animated : fields.takeDrivenReads()) frozenFields.erase(animated);
    if (meshReader.canDeform(shape.instance)) shape.deformation = meshReader.read(shape.instance);
    if (shape.deformation) {
      const std::vector<std::uint32_t>& points = meshes[shape.mesh].pointIndices;
      frozenFields.erase(shape.deformation->pointField);
      shape.pointCount =
          std::max<std::size_t>(shape.deformation->getVertexCount(), std::ranges::max(points) + 1);
      if (deformedVertexCount >= maxVertexCount || !isOnPage(shape.deformation->skinSpace) ||
          !std::ranges::all_of(shape.deformation->jointRows, isOnPage)) {
        ++omittedCount;
        continue;
      }
      deformedVertexCount += std::max(points.size(), shape.pointCount);
    }
    shapes.push_back(std::move(shape));
  }

  if (!frozenFields.empty()) {
    const FieldRef field = *frozenFields.begin();
    notes.add("look-frozen",
              fmt::format("field '{}' of {} is drawn with its value in the first frame",
                          graph.getField(field).name, graph.describeNode(field.node)));
  }
  if (omittedCount > 0) {
    notes.add(
        "thinned",
        fmt::format("{} of the {} shapes of {} are omitted", omittedCount, requestedCount, name),
        "select fewer rows with --nodes; a skin requires all its joints");
  }
}

json SceneLayout::serialize(ArrayPool& pool) const {
  const glm::dmat4 geometryMatrix = glm::inverse(axisConversion[1]);
  json data = {{"name", name},
               {"rows", serializeRows(*this)},
               {"meshes", json::array()},
               {"shapes", json::array()},
               {"worldMatrix", toColumnMajor({axisConversion.data(), 1})},
               {"geometryMatrix", toColumnMajor({&geometryMatrix, 1})}};
  for (const Mesh& mesh : meshes) data["meshes"].push_back(serializeMesh(mesh, pool));
  for (const Shape& shape : shapes) {
    data["shapes"].push_back(
        {{"row", getPageRowIndex(*this, shape.instance.space)}, {"mesh", shape.mesh}});
    if (!shape.deformation) continue;
    json& deformation = data["shapes"].back()["deformation"];
    deformation = {{"pointIndices", pool.add(meshes[shape.mesh].pointIndices)},
                   {"pointCount", shape.pointCount},
                   {"morphTargets", json::array()}};
    for (const MorphTarget& target : shape.deformation->morphTargets) {
      deformation["morphTargets"].push_back(serializeMorphTarget(target, pool));
    }
    if (!shape.deformation->skin) continue;
    deformation["skin"] = serializeSkin(*shape.deformation->skin, pool);
    RowId owner = shape.instance.space;
    if (shape.deformation->skinSpace != invalidRow) {
      owner = shape.deformation->skinSpace;
      deformation["skin"]["spaceRow"] = getPageRowIndex(*this, owner);
    }
    for (const RowId joint : shape.deformation->jointRows) {
      const int index = getPageRowIndex(*this, joint);
      deformation["skin"]["jointRows"].push_back(index);
      // The row that owns the skin is the last joint of an HAnim skin, but is not a bone.
      if (index >= 0 && joint != owner) data["rows"][index]["isJoint"] = true;
    }
  }
  return data;
}

}  // namespace orrery
