#include "tools/bake/model_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "scene/hierarchy.hpp"
#include "scene/unnamed.hpp"
#include "tools/export/render_scene.hpp"

namespace orrery::bake {
namespace {

struct ShapeInstance {
  NodeInstance instance;
  VisibilityCondition visibility;
};

bool haveSameDeformation(const DeformableMesh& a, const DeformableMesh& b) {
  const auto haveSameWeight = [](const MorphTarget& first, const MorphTarget& second) {
    return first.weightField == second.weightField && first.initialWeight == second.initialWeight;
  };
  return a.pointField == b.pointField && a.jointRows == b.jointRows &&
         (!a.skin || a.skin->inverseBindMatrices == b.skin->inverseBindMatrices) &&
         std::ranges::equal(a.morphTargets, b.morphTargets, haveSameWeight);
}

/// As `buildMesh`, but keeps faces without area, which a deformation can give one.
Mesh buildDeformingMesh(IndexedGeometry geometry) {
  const std::vector<glm::dvec3> points = geometry.points;
  double size = 0;
  for (const glm::dvec3& point : points) size = std::max(size, glm::length(point));
  double phase = 0;
  for (glm::dvec3& point : geometry.points) {
    point += 1e-11 * (size > 0 ? size : 1) * glm::sin(++phase * glm::dvec3(1, 1.7, 2.9));
  }
  Mesh mesh = buildMesh(geometry);
  for (std::size_t i = 0; i < mesh.positions.size(); ++i)
    mesh.positions[i] = points[mesh.pointIndices[i]];
  return mesh;
}

class LayoutBuilder {
 public:
  LayoutBuilder(const DependencyGraph& dependencies, FieldSource& restFields,
                FieldSource& initialFields, Model& model, Notes& notes)
      : dependencies_(dependencies),
        graph_(dependencies.getSceneGraph()),
        restFields_(restFields),
        meshReader_(graph_, initialFields),
        model_(model),
        notes_(notes) {}

  ModelLayout build() && {
    const std::vector<ShapeInstance> shapes = walkHierarchy();
    std::vector<NodeInstance> rigidInstances;
    for (const ShapeInstance& shape : shapes) {
      if (!meshReader_.canDeform(shape.instance)) rigidInstances.push_back(shape.instance);
    }
    RenderScene rigid = buildRenderScene(graph_, rigidInstances, restFields_, notes_);
    for (Mesh& mesh : rigid.meshes) model_.meshes.push_back({std::move(mesh)});
    // `rigid.props` is a subsequence of `shapes`.
    auto next = rigid.meshInstances.begin();
    for (const ShapeInstance& shape : shapes) {
      if (next != rigid.meshInstances.end() && next->shape.node == shape.instance.node &&
          next->shape.space == shape.instance.space) {
        addPrimitive(shape, next++->mesh, std::nullopt);
      } else if (meshReader_.canDeform(shape.instance)) {
        addDeformingShape(shape);
      }
    }
    return std::move(layout_);
  }

 private:
  [[nodiscard]] bool isDriven(FieldRef fieldRef) const {
    return fieldRef.field != invalidField && dependencies_.getOrigin(fieldRef).exists();
  }

  void requireValue(VisibilityCondition& condition, NodeId node, std::string_view name,
                    int value) const {
    const FieldRef fieldRef{node, graph_.getType(node).find(name)};
    if (isDriven(fieldRef)) {
      condition.requiredValues.emplace_back(fieldRef, value);
    } else if (fieldRef.field != invalidField &&
               restFields_.getValue(fieldRef).integer() != value) {
      condition.isNeverMet = true;
    }
  }

  /// Finds the visibility of each row, and returns the shapes that can be shown.
  std::vector<ShapeInstance> walkHierarchy() {
    struct State {
      NodeId node = invalidNode;
      RowId row = invalidRow;
      VisibilityCondition visibility{};
      bool isOmitted = false;
    };
    const auto isShape = [&](NodeId node) {
      return graph_.isReal(node) && graph_.getType(node).name == "Shape";
    };
    const Hierarchy hierarchy(graph_);
    const std::vector<std::uint32_t> counts = hierarchy.countPaths(
        [&](NodeId node) { return isShape(node) || graph_.getType(node).isRow(); });
    if (hierarchy.sumChildCounts(invalidNode, counts) > limits::maxRows) {
      throw Error(
          "limit",
          fmt::format("USE makes more than {} instances of rows and shapes", limits::maxRows),
          {graph_.documents[0]->source.getName()});
    }
    std::vector<ShapeInstance> shapes;
    hierarchy.visitPaths(counts, State{}, [&](NodeId node, std::uint32_t childIndex, State state) {
      if (state.node != invalidNode && graph_.getType(state.node).role == Role::selector) {
        requireValue(state.visibility, state.node, "whichChoice", static_cast<int>(childIndex));
        state.isOmitted |=
            childIndex > 0 && graph_.getType(state.node).find("whichChoice") == invalidField;
      }
      requireValue(state.visibility, node, "visible", 1);
      state.node = node;
      state.isOmitted |= state.visibility.isNeverMet;
      if (graph_.getType(node).isRow()) {
        state.row = static_cast<std::uint32_t>(layout_.rowVisibilities.size());
        layout_.rowVisibilities.push_back(std::exchange(state.visibility, {}));
      } else if (isShape(node) && state.isOmitted) {
        ++layout_.omittedShapeCount;
      } else if (isShape(node)) {
        shapes.push_back({{node, state.row, invalidIndex}, state.visibility});
      }
      return state;
    });
    return shapes;
  }

  ShapeGroup& addPrimitive(const ShapeInstance& shape, std::uint32_t mesh,
                           std::optional<DeformableMesh> deformation) {
    const auto isCompatible = [&](const ShapeGroup& group) {
      return group.visibility == shape.visibility &&
             group.deformation.has_value() == deformation.has_value() &&
             (!deformation || haveSameDeformation(*group.deformation, *deformation));
    };
    // Only the row's latest groups are searched, so that a large Switch takes linear time.
    std::vector<std::size_t>& candidates = groupsByRow_[shape.instance.space];
    auto found = std::ranges::find_if(
        candidates, [&](std::size_t index) { return isCompatible(layout_.groups[index]); });
    if (found == candidates.end()) {
      if (candidates.size() == 8) candidates.erase(candidates.begin());
      found = candidates.insert(candidates.end(), layout_.groups.size());
      layout_.groups.push_back(
          {shape.instance.space, shape.visibility, {}, std::move(deformation)});
    }
    ShapeGroup& group = layout_.groups[*found];
    group.primitives.push_back(
        {mesh, findMaterial(shape.instance.node, model_.meshes[mesh].geometry)});
    return group;
  }

  void addDeformingShape(const ShapeInstance& shape) {
    std::optional<DeformableMesh> deformation = meshReader_.read(shape.instance);
    if (!deformation) return;
    MeshKey key{deformation->geometry, deformation->skin.get(), {}};
    for (const MorphTarget& target : deformation->morphTargets)
      std::get<2>(key).push_back(target.displacements.get());
    // Driven points add morph targets to the mesh later, so it cannot be shared.
    const bool isShared = !deformation->hasDrivenPoints();
    if (const auto found = deformingMeshes_.find(key);
        found != deformingMeshes_.end() && isShared) {
      addPrimitive(shape, found->second, std::move(deformation));
      return;
    }
    std::optional<IndexedGeometry> geometry =
        buildGeometry({graph_, deformation->geometry, restFields_}, 32);
    if (!geometry) return;
    ModelMesh mesh{buildDeformingMesh(*geometry), deformation->skin};
    if (mesh.geometry.indices.empty()) return;
    if (mesh.skin && mesh.skin->getVertexCount() != geometry->points.size()) {
      throw Error("cannot-bake", "an event changes the number of points of this skin",
                  graph_.getLocation(deformation->geometry));
    }
    for (const MorphTarget& target : deformation->morphTargets) {
      std::vector<glm::vec3> offsets(
          std::max(geometry->points.size(), deformation->getVertexCount()));
      for (const VertexDisplacement& displacement : *target.displacements)
        offsets[displacement.vertex] = displacement.offset;
      std::vector<glm::vec3>& displacements = mesh.morphTargets.emplace_back();
      for (const std::uint32_t point : mesh.geometry.pointIndices)
        displacements.push_back(offsets[point]);
    }
    reportInexactSkin(*deformation);
    const auto index = static_cast<std::uint32_t>(model_.meshes.size());
    model_.meshes.push_back(std::move(mesh));
    deformingMeshes_.emplace(std::move(key), index);
    ShapeGroup& group = addPrimitive(shape, index, std::move(deformation));
    if (!isShared) group.basePoints = std::move(geometry->points);
  }

  void reportInexactSkin(const DeformableMesh& mesh) {
    if (!mesh.skin || !checkedSkins_.insert(mesh.skin.get()).second) return;
    const auto report = [&](std::string message) {
      notes_.add({Severity::warning, "not-exported", graph_.getLocation(mesh.shape.node),
                  std::move(message)});
    };
    if (std::ranges::any_of(mesh.skin->influences, [](const JointInfluence& influence) {
          return influence.weight < -1e-6;
        })) {
      report(
          "the skinCoordWeights of some vertices sum to more than 1, which glTF cannot represent; "
          "they are normalised");
    }
    for (const MorphTarget& target : mesh.morphTargets) {
      const auto hasOtherJoint = [&](const VertexDisplacement& displacement) {
        return std::ranges::any_of(
            mesh.skin->getInfluences(displacement.vertex), [&](const JointInfluence& influence) {
              return influence.joint != target.joint && std::abs(influence.weight) > 1e-6;
            });
      };
      if (target.joint != invalidIndex &&
          std::ranges::any_of(*target.displacements, hasOtherJoint)) {
        report(fmt::format(
            "the displacer '{}' acts after skinning, but its morph target acts before; they differ "
            "at vertices that other joints move",
            target.name));
      }
    }
  }

  /// Empty if the author has not named the node.
  [[nodiscard]] std::string getAuthoredPath(NodeId node) const {
    const std::string_view name = graph_.getName(node);
    return name.empty() || name.starts_with(unnamedPrefix) ? std::string() : graph_.getPath(node);
  }

  std::uint32_t findMaterial(NodeId shapeNode, const Mesh& mesh) {
    const NodeReader shape(graph_, shapeNode, restFields_);
    const std::optional<NodeReader> appearance = findChildNode(shape, "appearance");
    const std::optional<NodeReader> node =
        appearance ? findChildNode(*appearance, "material") : std::nullopt;
    MaterialSource source{
        shapeNode, {}, !mesh.colours.empty(), mesh.topology == PrimitiveTopology::faces};
    ModelMaterial material{.isDoubleSided = mesh.twoSided,
                           .hasVertexOpacity = std::ranges::any_of(
                               mesh.colours, [](const glm::vec4& colour) { return colour.a < 1; })};
    if (node) {
      for (const std::string_view name :
           {"diffuseColor", "baseColor", "emissiveColor", "transparency"}) {
        const FieldRef fieldRef{node->getNode(), node->getType().find(name)};
        if (isDriven(fieldRef)) source.drivenFields.push_back(fieldRef);
      }
      material.name = getAuthoredPath(node->getNode());
    }
    const std::optional<NodeReader> transform =
        appearance ? findChildNode(*appearance, "textureTransform") : std::nullopt;
    if (transform && transform->getType().name == "TextureTransform" &&
        dependencies_.receivesEvents(transform->getNode())) {
      source.textureTransform = transform->getNode();
      material.textureTransform = ModelTextureTransform{getAuthoredPath(transform->getNode())};
    }
    const auto [entry, isNew] = materials_.try_emplace(
        {material.name, source.drivenFields, source.computeColours(readMaterial(shape)),
         source.hasVertexColours, source.isLit, material.isDoubleSided, material.hasVertexOpacity,
         source.textureTransform},
        static_cast<std::uint32_t>(model_.materials.size()));
    if (isNew) {
      model_.materials.push_back(std::move(material));
      layout_.materialSources.push_back(std::move(source));
    }
    return entry->second;
  }

  using MeshKey = std::tuple<NodeId, const Skin*, std::vector<const void*>>;
  using MaterialKey = std::tuple<std::string, std::vector<FieldRef>, std::array<double, 7>, bool,
                                 bool, bool, bool, NodeId>;

  const DependencyGraph& dependencies_;
  const SceneGraph& graph_;
  FieldSource& restFields_;
  MeshReader meshReader_;
  Model& model_;
  Notes& notes_;
  ModelLayout layout_;
  std::unordered_map<RowId, std::vector<std::size_t>> groupsByRow_;
  std::map<MeshKey, std::uint32_t> deformingMeshes_;
  std::map<MaterialKey, std::uint32_t> materials_;
  std::set<const Skin*> checkedSkins_;
};

}  // namespace

std::array<double, 7> MaterialSource::computeColours(const Material& material) const {
  // glTF multiplies the base colour by a vertex's, whereas X3D replaces it. X3D draws lines and
  // points in the emissive colour.
  const glm::dvec3 base = hasVertexColours                               ? glm::dvec3(1)
                          : !isLit && material.emissive != glm::dvec3(0) ? material.emissive
                                                                         : material.diffuse;
  return {base.r,
          base.g,
          base.b,
          material.opacity,
          material.emissive.r,
          material.emissive.g,
          material.emissive.b};
}

ModelLayout buildModelLayout(const DependencyGraph& dependencies, FieldSource& restFields,
                             FieldSource& initialFields, Model& model, Notes& notes) {
  return LayoutBuilder(dependencies, restFields, initialFields, model, notes).build();
}

}  // namespace orrery::bake
