#include "tools/export/render_scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <unordered_map>

#include "runtime/plan/dependency_graph.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "tools/export/sampling.hpp"

namespace orrery {
namespace {

bool isAppearanceField(const SceneGraph& graph, FieldRef fieldRef) {
  constexpr std::array<std::string_view, 6> names{"fieldOfView", "point",  "render",
                                                  "visible",     "weight", "whichChoice"};
  const Field& field = graph.getField(fieldRef);
  const std::string_view component = graph.getType(fieldRef.node).component;
  return field.access == Access::inputOutput && field.type.element != Element::Node &&
         (std::ranges::contains(names, field.name) || component == "Shape" ||
          component == "Rendering" || component.starts_with("Geometry"));
}

/// Equal keys mean equal meshes: the field values of a primitive, or else the node's index.
std::string computeMeshKey(const NodeReader& geometry) {
  const SceneGraph& graph = geometry.getSceneGraph();
  const NodeType& type = geometry.getType();
  std::string key(type.name);
  for (FieldIndex field = 0; field < type.fieldCount(); ++field) {
    if (type.fields[field].type.multiple || type.fields[field].name == "coord") {
      return std::to_string(geometry.getNode());
    }
    const Value value = geometry.get(field);
    key += toString(value, graph.getField({geometry.getNode(), field}).type) + ';';
  }
  return key;
}

bool hasFinitePositions(const Mesh& mesh) {
  return std::ranges::all_of(mesh.positions, [](const glm::vec3& p) {
    return std::isfinite(p.x) && std::isfinite(p.y) && std::isfinite(p.z);
  });
}

class RenderSceneBuilder {
 public:
  RenderSceneBuilder(FieldSource& fields, std::size_t maxVertexCount)
      : fields_(fields), vertexBudget_(maxVertexCount) {}

  void addShape(const NodeReader& shape, const NodeInstance& instance) {
    const std::optional<NodeReader> geometry = findGeometry(shape);
    if (!geometry) return;
    const auto [entry, isNew] = meshByKey_.try_emplace(computeMeshKey(*geometry), invalidIndex);
    if (isNew && vertexBudget_ > 0) entry->second = addMesh(*geometry);
    if (entry->second == invalidIndex) {
      scene_.omittedShapeCount += vertexBudget_ == 0 ? 1 : 0;
      return;
    }
    vertexBudget_ -= std::min(vertexBudget_, isNew ? scene_.meshes.back().positions.size() : 0);
    scene_.meshInstances.push_back({instance, entry->second, readMaterial(shape)});
  }

  RenderScene takeScene(const SceneGraph& graph, Notes& notes) && {
    for (const auto& [type, first] : firstUnsupportedNodeByType_) {
      notes.add(
          {Severity::warning, "not-drawn", graph.getLocation(first),
           fmt::format("geometry of type {} is not supported in this form, and is omitted", type)});
    }
    return std::move(scene_);
  }

 private:
  std::uint32_t addMesh(const NodeReader& geometry) {
    constexpr int circleSides = 32;
    std::optional<IndexedGeometry> indexed = buildGeometry(geometry, circleSides);
    if (!indexed) {
      firstUnsupportedNodeByType_.try_emplace(geometry.getType().name, geometry.getNode());
      return invalidIndex;
    }
    for (Diagnostic& warning : indexed->warnings)
      fields_.report(geometry.getNode(), std::move(warning));
    Mesh mesh = buildMesh(*indexed);
    if (mesh.indices.empty()) return invalidIndex;
    if (!hasFinitePositions(mesh)) {
      geometry.reportError(invalidField, "not-drawn",
                           "has coordinates beyond the range of float32, and is omitted");
      return invalidIndex;
    }
    scene_.meshes.push_back(std::move(mesh));
    return static_cast<std::uint32_t>(scene_.meshes.size() - 1);
  }

  FieldSource& fields_;
  std::size_t vertexBudget_;
  RenderScene scene_;
  std::unordered_map<std::string, std::uint32_t> meshByKey_;
  std::map<std::string_view, NodeId> firstUnsupportedNodeByType_;
};

}  // namespace

AppearanceFieldSource::AppearanceFieldSource(const Scene& scene, const Options& options,
                                             Notes& notes, std::span<const FieldRef> extraFields)
    : graph_(&getGraph(scene)), notes_(&notes) {
  const DependencyGraph dependencies(*graph_, getEventFields(scene, options));
  const std::set<FieldRef> extraFieldSet(extraFields.begin(), extraFields.end());
  std::set<FieldRef> drivenFields;
  const auto addTarget = [&](FieldRef target) {
    if (target.field == invalidField) return;
    if (isAppearanceField(*graph_, target) || extraFieldSet.contains(target)) {
      drivenFields.insert(target);
    }
  };
  for (const Route& route : graph_->routes) {
    if (dependencies.getOrigin(route.to).exists()) addTarget(route.to);
  }
  for (NodeId node = 0; node < graph_->nodes.size(); ++node) {
    for (const auto& write : dependencies.getDirectWritesTo(node)) addTarget(write.target);
  }
  drivenFields_.assign(drivenFields.begin(), drivenFields.end());
  if (drivenFields_.empty()) return;
  Options tolerant = withoutCallbacks(options);
  tolerant.keepGoing = true;
  simulation_ =
      InternalAccess::makeSimulation(scene, std::move(tolerant), {.fields = drivenFields_});
}

void AppearanceFieldSource::seek(double time) {
  if (simulation_) simulation_->seek(time);
}

Value AppearanceFieldSource::getValue(FieldRef fieldRef) {
  if (simulation_ && canChange(fieldRef)) {
    drivenReads_.insert(fieldRef);
    return InternalAccess::getFieldValue(*simulation_, fieldRef);
  }
  return graph_->parseInitialValue(
      fieldRef, [&](Diagnostic diagnostic) { report(fieldRef.node, std::move(diagnostic)); });
}

bool AppearanceFieldSource::canChange(FieldRef fieldRef) const {
  return std::ranges::binary_search(drivenFields_, fieldRef);
}

void AppearanceFieldSource::report(NodeId node, Diagnostic diagnostic) {
  if (!reportedCodes_.emplace(&graph_->getSyntax(node), diagnostic.code).second) return;
  diagnostic.severity = Severity::warning;
  notes_->add(diagnostic);
}

RenderScene buildRenderScene(const SceneGraph& graph, std::span<const NodeInstance> shapes,
                             FieldSource& fields, Notes& notes, std::size_t maxVertexCount) {
  RenderSceneBuilder builder(fields, maxVertexCount);
  for (const NodeInstance& instance : shapes)
    builder.addShape({graph, instance.node, fields}, instance);
  return std::move(builder).takeScene(graph, notes);
}

}  // namespace orrery
