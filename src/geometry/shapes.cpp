#include "geometry/shapes.hpp"

#include <glm/common.hpp>
#include <unordered_set>

#include "geometry/indexed_geometry.hpp"
#include "scene/hierarchy.hpp"

namespace orrery {
namespace {

bool isDrawable(const NodeType& type) {
  return type.name == "Shape" || type.name == "ParticleSystem" || type.name.ends_with("VolumeData");
}

bool isInSubtree(const SceneGraph& graph, RowId rootRow, RowId row) {
  return rootRow == invalidRow ||
         (row >= rootRow && row - rootRow < graph.subtreeRowCounts[graph.rows[rootRow].node]);
}

glm::dvec3 readColour(const NodeReader& material, std::string_view field) {
  return convertToSrgb(material, material.get(field).vec3());
}

}  // namespace

NodeInstanceTable findShapes(const SceneGraph& graph, FieldSource& fields, RowId rootRow) {
  std::unordered_set<NodeId> hidden;
  for (NodeId node = 0; node < graph.nodes.size(); ++node) {
    if (!graph.isReal(node) || !graph.inHierarchy[node]) continue;
    const NodeType& type = graph.getType(node);
    if (type.isPrototype ||
        (type.childFields.empty() && type.role == Role::none && !isDrawable(type))) {
      continue;
    }
    if (!readFlag({graph, node, fields}, "visible", true)) hidden.insert(node);
  }
  const std::function<bool(NodeId)> isRequested = [&](NodeId node) {
    return isDrawable(graph.getType(node)) || hidden.contains(node);
  };
  NodeInstanceTable table = findNodeInstances(graph, isRequested);
  std::vector<std::uint32_t> instanceCounts;
  if (!hidden.empty()) {
    instanceCounts =
        Hierarchy(graph).countPaths([&](NodeId n) { return graph.isReal(n) && isRequested(n); });
  }
  std::vector<NodeInstance> visibleInstances;
  for (std::size_t i = 0; i < table.instances.size(); ++i) {
    const NodeInstance& instance = table.instances[i];
    if (!isInSubtree(graph, rootRow, instance.space)) continue;
    if (hidden.contains(instance.node)) {
      i += instanceCounts[instance.node] - 1;
    } else {
      visibleInstances.push_back(instance);
    }
  }
  table.instances = std::move(visibleInstances);
  return table;
}

int getActiveChild(const NodeReader& switchNode) { return switchNode.get("whichChoice").integer(); }

std::vector<NodeInstance> findVisibleShapes(const SceneGraph& graph, FieldSource& fields,
                                            RowId rootRow) {
  NodeInstanceTable table = findShapes(graph, fields, rootRow);
  // An outer branch precedes those nested in it.
  std::vector<bool> isActive;
  const auto isBranchActive = [&](std::uint32_t switchBranch) {
    return switchBranch == invalidIndex || isActive[switchBranch];
  };
  for (const SwitchBranch& switchBranch : table.switchBranches) {
    isActive.push_back(!isInSubtree(graph, rootRow, switchBranch.parent) ||
                       (isBranchActive(switchBranch.outer) &&
                        getActiveChild({graph, switchBranch.switchNode, fields}) ==
                            static_cast<int>(switchBranch.child)));
  }
  std::erase_if(table.instances, [&](const NodeInstance& instance) {
    return !isBranchActive(instance.switchBranch);
  });
  return std::move(table.instances);
}

std::optional<NodeReader> findGeometry(const NodeReader& shape) {
  return shape.getType().name == "Shape" ? findChildNode(shape, "geometry") : shape;
}

Material readMaterial(const NodeReader& shape) {
  const auto appearance = findChildNode(shape, "appearance");
  const auto material = appearance ? findChildNode(*appearance, "material") : std::nullopt;
  if (!material) return {};
  const bool isPhysical = material->getType().find("baseColor") != invalidField;
  return {readColour(*material, isPhysical ? "baseColor" : "diffuseColor"),
          readColour(*material, "emissiveColor"),
          1 - glm::clamp(material->get("transparency").number(), 0.0, 1.0)};
}

}  // namespace orrery
