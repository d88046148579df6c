// The Shapes of a scene: their instances, visibility and materials.
#pragma once

#include <glm/ext/vector_double3.hpp>

#include "runtime/events/node_reader.hpp"
#include "scene/node_instances.hpp"

namespace orrery {

/// The instances of Shapes, particle systems and volumes, except those that a `visible` field
/// hides. If `rootRow` is a row, only its subtree is searched, and its ancestors' visibility is
/// ignored.
[[nodiscard]] NodeInstanceTable findShapes(const SceneGraph& graph, FieldSource& fields,
                                           RowId rootRow = invalidRow);

/// The child that a Switch shows, or 0 for an LOD. May be out of range.
[[nodiscard]] int getActiveChild(const NodeReader& switchNode);
/// As `findShapes`, but only below the active child of each Switch and LOD.
[[nodiscard]] std::vector<NodeInstance> findVisibleShapes(const SceneGraph& graph,
                                                          FieldSource& fields,
                                                          RowId rootRow = invalidRow);

/// The geometry of a Shape, or nullopt if it has none. Any other drawable node is its own geometry.
[[nodiscard]] std::optional<NodeReader> findGeometry(const NodeReader& shape);

/// Colours are sRGB, from 0 to 1.
struct Material {
  glm::dvec3 diffuse{1};
  glm::dvec3 emissive{0};
  double opacity = 1;

  bool operator==(const Material&) const = default;
};

/// White if the Shape has no material. Textures are not read.
[[nodiscard]] Material readMaterial(const NodeReader& shape);

}  // namespace orrery
