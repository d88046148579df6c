// The part of a model that does not depend on time: visibility conditions, meshes and materials.
#pragma once

#include "geometry/shapes.hpp"
#include "runtime/plan/dependency_graph.hpp"
#include "tools/bake/model.hpp"

namespace orrery::bake {

/// Whether a node is shown, given that the row above it is.
struct VisibilityCondition {
  bool isNeverMet = false;
  /// Fields that events can change, and the value that each must have.
  std::vector<std::pair<FieldRef, int>> requiredValues{};

  [[nodiscard]] bool isAlwaysMet() const { return !isNeverMet && requiredValues.empty(); }
  bool operator==(const VisibilityCondition&) const = default;
};

/// Shapes of one row that are shown together and deform in the same way.
struct ShapeGroup {
  RowId row;
  VisibilityCondition visibility;
  std::vector<ModelPrimitive> primitives{};
  std::optional<DeformableMesh> deformation{};  ///< That of the first shape.
  std::vector<glm::dvec3> basePoints{};         ///< If events can change the points.
};

/// How the colours of a ModelMaterial derive from a Shape.
struct MaterialSource {
  NodeId shape = invalidNode;
  std::vector<FieldRef> drivenFields{};
  bool hasVertexColours = false;
  bool isLit = true;
  NodeId textureTransform = invalidNode;  ///< Only if it can receive events.

  /// The sRGB base colour and opacity, then the emissive colour.
  [[nodiscard]] std::array<double, 7> computeColours(const Material& material) const;
};

struct ModelLayout {
  std::vector<VisibilityCondition> rowVisibilities;
  std::vector<ShapeGroup> groups;
  std::size_t omittedShapeCount = 0;            ///< Instances that are never shown.
  std::vector<MaterialSource> materialSources;  ///< One for each of `Model::materials`.
};

/// Adds the meshes and the uncoloured materials to `model`. `restFields` provides the geometry, and
/// `initialFields` the skins and morph targets.
[[nodiscard]] ModelLayout buildModelLayout(const DependencyGraph& dependencies,
                                           FieldSource& restFields, FieldSource& initialFields,
                                           Model& model, Notes& notes);

}  // namespace orrery::bake
