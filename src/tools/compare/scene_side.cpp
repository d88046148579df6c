#include "tools/compare/scene_side.hpp"

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

#include "base/strings.hpp"
#include "geometry/deformation.hpp"
#include "geometry/scene_field_source.hpp"
#include "runtime/plan/drivers.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "scene/unnamed.hpp"
#include "tools/compare/hashing.hpp"

namespace orrery {
namespace {

RowId resolveSpace(const SceneGraph& graph, const Options& options) {
  const bool isWorld = options.space.empty() || options.space == "world";
  return isWorld ? invalidRow : graph.resolveRow(options.space);
}

/// Of the used rest points, and of the name of the node whose points are driven.
double hashMesh(const SceneGraph& graph, const SceneSide::MeshPart& part) {
  const DeformableMesh& mesh = part.mesh;
  std::uint64_t hash = hashText(mesh.hasDrivenPoints() ? graph.getName(mesh.pointField.node) : "");
  for (const std::size_t vertex : part.usedVertices) {
    for (const double number : mesh.restPoints.numbers().subspan(3 * vertex, 3)) {
      hash = mixBits(hash ^ std::bit_cast<std::uint64_t>(number));
    }
  }
  return hashToUnitInterval(hash);
}

void describeFile(const SceneGraph& graph, Outline& outline) {
  outline.unresolvedUrls = graph.unresolvedUrls;
  outline.isGltf = graph.documents[0]->encoding == Encoding::gltf;
  for (const auto& document : graph.documents) {
    outline.errorBound = std::max(outline.errorBound, document->statedTolerance);
    outline.containsGltf = outline.containsGltf || document->encoding == Encoding::gltf;
  }
  const Document& root = *graph.documents[0];
  outline.epoch = root.findStatedNumber(epochMetadataName);
  outline.endTime = root.findStatedNumber(endMetadataName);
  outline.frameRate = root.findStatedNumber(frameRateMetadataName);
}

}  // namespace

bool isAuxiliaryLabel(std::string_view label) {
  // The label of the row that it serves follows the prefix, and may contain '/'.
  const std::size_t start = label.find(auxiliaryPrefix);
  return start == 0 || (start != std::string_view::npos && label[start - 1] == '/');
}

SceneSide::SceneSide(Scene scene, Options options, std::span<const Event> events, bool posesOnly)
    : scene_(std::move(scene)),
      options_(std::move(options)),
      events_(events),
      eventTargets_(resolveEventTargets(getGraph(scene_), events)),
      dependencies_(getGraph(scene_), eventTargets_),
      influence_(dependencies_, resolveSpace(getGraph(scene_), options_), eventTargets_) {
  const SceneGraph& graph = getSceneGraph();
  describeFile(graph, outline_);
  outline_.hasOnlyPoses = posesOnly;
  outline_.rows.reserve(graph.rows.size());
  for (RowId row = 0; row < graph.rows.size(); ++row) {
    outline_.rows.push_back({graph.getLabel(row), graph.rows[row].parent});
  }
  if (!posesOnly) addVisibilityAndFields();
}

const SceneSide::Source& SceneSide::getSource(SignalId id) const {
  static const Source constant;
  const std::size_t index = id - outline_.rows.size();
  return index < sources_.size() ? sources_[index] : constant;
}

SignalId SceneSide::addSignal(Outline::Signal signal, Source source) {
  sources_.resize(outline_.signals.size());
  sources_.push_back(std::move(source));
  return outline_.addSignal(std::move(signal));
}

void SceneSide::addVisibilityAndFields() {
  const SceneGraph& graph = getSceneGraph();
  const Hierarchy hierarchy(graph);
  StaticVisibility& statics = staticVisibility_.emplace(dependencies_, hierarchy);
  outline_.shapeCount = statics.getShapeCount(invalidNode);
  const SignalId hidden = outline_.addConstant({0});
  const SignalId shown = outline_.addConstant({1});
  const std::vector<FieldRef> fields = findDrivenVisibleFields(dependencies_, influence_);
  const auto fieldsByHost = groupFieldsByHost(graph, fields);
  std::vector<std::vector<std::uint32_t>> fieldOwners(fields.size());
  std::vector<bool> canBeShown(fields.size());
  std::set<std::pair<SignalId, std::uint32_t>> shapeConditions;

  // Shapes are visited only if events can hide them, since USE can multiply them.
  const bool visitsShapes = std::ranges::any_of(fields, [&](FieldRef fieldRef) {
    return fieldRef == statics.findVisibleField(fieldRef.node) ||
           fieldRef == statics.findChoiceField(fieldRef.node);
  });
  const std::vector<std::uint32_t> counts = hierarchy.countPaths([&](NodeId node) -> bool {
    return graph.isReal(node) && (graph.getType(node).isRow() || fieldsByHost.contains(node) ||
                                  (visitsShapes && statics.isShape(node)));
  });
  if (hierarchy.sumChildCounts(invalidNode, counts) > limits::maxRows && !fields.empty()) {
    throw Error("limit", "USE creates too many instances of nodes with driven fields to compare",
                {graph.documents[0]->source.getName()}, "--poses-only compares the poses alone");
  }

  const auto addCondition = [&](SignalId outer, FieldRef fieldRef, int requiredValue) {
    if (outer == hidden) return hidden;
    if (const auto holds = statics.evaluateCondition(fieldRef, requiredValue)) {
      return *holds ? outer : hidden;
    }
    return addSignal(
        {.channel = Channel::visibility, .label = graph.getPath(fieldRef.node), .isDiscrete = true},
        VisibilityCondition{fieldRef, requiredValue, outer});
  };
  struct State {
    NodeId node;
    std::uint32_t row;
    SignalId visibility;
  };
  std::uint32_t nextRow = 0;
  const auto visit = [&](NodeId node, std::uint32_t childIndex, const State& parent) {
    State state{node, parent.row, parent.visibility};
    state.visibility = addCondition(state.visibility, statics.findChoiceField(parent.node),
                                    static_cast<int>(childIndex));
    state.visibility = addCondition(state.visibility, statics.findVisibleField(node), 1);
    if (graph.getType(node).isRow()) {
      Outline::Row& row = outline_.rows[nextRow];
      row.visibility = state.visibility;
      row.shapeCount = state.visibility == hidden ? 0 : statics.getShapeCount(node);
      row.isDriven = std::ranges::any_of(influence_.getPredecessors(nextRow), [&](auto source) {
        return influence_.getField(source).node != invalidNode;
      });
      if (!isAuxiliaryLabel(row.label)) state.row = nextRow;
      ++nextRow;
    }
    const SignalId rowVisibility =
        state.row == invalidIndex ? shown : outline_.rows[state.row].visibility;
    if (statics.isShape(node) && state.visibility != rowVisibility && state.visibility != hidden) {
      shapeConditions.emplace(state.visibility, state.row);
    }
    if (const auto hosted = fieldsByHost.find(node); hosted != fieldsByHost.end()) {
      for (const std::uint32_t index : hosted->second) {
        fieldOwners[index].push_back(state.row);
        if (state.visibility != hidden || !statics.isShape(node)) canBeShown[index] = true;
      }
    }
    return state;
  };
  hierarchy.visitPaths(counts, State{invalidNode, invalidIndex, shown}, visit);

  for (const auto& [id, row] : shapeConditions) {
    outline_.signals[id - outline_.rows.size()].owners.push_back(row);
  }
  for (std::size_t index = 0; index < fields.size(); ++index) {
    const FieldRef fieldRef = fields[index];
    const bool isRowVisibility =
        graph.getType(fieldRef.node).isRow() && fieldRef == statics.findVisibleField(fieldRef.node);
    if (fieldOwners[index].empty() || isRowVisibility) continue;
    const FieldEncoder encoder(graph, fieldRef);
    if (!canBeShown[index]) hiddenFields_.insert(outline_.getSignalCount());
    addSignal({.label = graph.getPath(fieldRef.node),
               .fieldName = std::string(graph.getField(fieldRef).name),
               .owners = std::move(fieldOwners[index]),
               .initialValue = encoder.encodeInitialValue(),
               .isDiscrete = encoder.isDiscrete()},
              encoder);
  }
}

std::vector<SignalId> SceneSide::addMeshes(MeshSelection selection,
                                           const std::function<bool(RowId)>& isSelected) {
  const SceneGraph& graph = getSceneGraph();
  Options options = options_;
  for (const FieldRef target : eventTargets_) {
    options.events.push_back({.field = SceneGraph::formatFieldAddress(target)});
  }
  SceneFieldSource fields(graph, options);
  std::vector<SignalId> ids;
  std::set<FieldRef> meshFields;
  for (DeformableMesh& mesh : findMeshes(graph, fields, selection, isSelected)) {
    if (mesh.isRigid() != (selection == MeshSelection::all)) continue;
    const auto part = std::make_shared<MeshPart>();
    const std::vector<bool> isUsed =
        findUsedVertices(NodeReader(graph, mesh.geometry, fields), mesh.getVertexCount());
    for (std::uint32_t vertex = 0; vertex < isUsed.size(); ++vertex) {
      if (isUsed[vertex]) part->usedVertices.push_back(vertex);
    }
    if (part->usedVertices.empty()) continue;
    meshFields.insert(mesh.pointField);
    for (const MorphTarget& target : mesh.morphTargets) meshFields.insert(target.weightField);
    if (!staticVisibility_->canBeShown(mesh.shape.node)) continue;
    part->mesh = std::move(mesh);
    ids.push_back(addSignal({.channel = Channel::vertices,
                             .label = part->mesh.label,
                             .owners = {part->mesh.shape.space},
                             .initialValue = {hashMesh(graph, *part)},
                             .vertexCount = static_cast<std::uint32_t>(part->usedVertices.size()),
                             .isRigid = part->mesh.isRigid()},
                            MeshGroup{part}));
  }
  fields.reportErrors(options);
  // The vertices channel covers these fields.
  for (std::size_t index = 0; index < sources_.size(); ++index) {
    const auto* encoder = std::get_if<FieldEncoder>(&sources_[index]);
    if (encoder != nullptr && meshFields.contains(encoder->getField())) {
      outline_.signals[index].owners.clear();
      outline_.signals[index].initialValue.clear();
    }
  }
  return ids;
}

void SceneSide::addDeformingMeshes(const std::function<bool(RowId)>& isSelected) {
  if (outline_.hasOnlyPoses || std::exchange(hasDeformingMeshes_, true)) return;
  addMeshes(MeshSelection::deforming, isSelected);
}

std::vector<SignalId> SceneSide::addRigidMeshes(const std::function<bool(RowId)>& isSelected) {
  return addMeshes(MeshSelection::all, isSelected);
}

bool SceneSide::isSkinned(SignalId mesh) const {
  return !std::get<MeshGroup>(getSource(mesh)).front()->mesh.jointRows.empty();
}

SignalId SceneSide::addMeshUnion(std::span<const SignalId> ids) {
  if (ids.size() == 1) return ids.front();
  MeshGroup group;
  for (const SignalId id : ids) {
    const auto& parts = std::get<MeshGroup>(getSource(id));
    group.insert(group.end(), parts.begin(), parts.end());
  }
  return addSignal({.channel = Channel::vertices, .label = outline_.getSignal(ids.front()).label},
                   std::move(group));
}

std::optional<std::vector<double>> SceneSide::findConstantField(const std::string& nodePath,
                                                                std::string_view fieldName) {
  const SceneGraph& graph = getSceneGraph();
  if (nodesByPath_.empty()) {
    for (NodeId node = 0; node < graph.nodes.size(); ++node) {
      if (graph.isReal(node) && !graph.getName(node).empty()) {
        nodesByPath_.emplace(graph.getPath(node), node);
      }
    }
  }
  const auto found = nodesByPath_.find(nodePath);
  if (found == nodesByPath_.end()) return std::nullopt;
  const NodeType& type = graph.getType(found->second);
  const FieldRef fieldRef{found->second, type.find(fieldName)};
  const FieldRef input{fieldRef.node,
                       fieldName == "isBound" ? type.find("set_bind") : fieldRef.field};
  if (input.field == invalidField || dependencies_.getOrigin(input).exists()) return std::nullopt;
  return FieldEncoder(graph, fieldRef).encodeInitialValue();
}

std::vector<InfluenceGraph::Vertex> SceneSide::listSourceVertices(SignalId id) const {
  if (outline_.isPose(id)) return {id};
  std::vector<InfluenceGraph::Vertex> vertices;
  const auto addField = [&](FieldRef fieldRef) {
    if (fieldRef.node != invalidNode) vertices.push_back(influence_.findVertex(fieldRef));
  };
  const Source& source = getSource(id);
  if (const auto* encoder = std::get_if<FieldEncoder>(&source)) addField(encoder->getField());
  for (const auto* condition = std::get_if<VisibilityCondition>(&source); condition != nullptr;
       condition = std::get_if<VisibilityCondition>(&getSource(condition->outer))) {
    addField(condition->fieldRef);
  }
  if (const auto* group = std::get_if<MeshGroup>(&source)) {
    std::vector<RowId> rows{resolveSpace(getSceneGraph(), options_)};
    std::vector<FieldRef> fields;
    for (const auto& part : *group) appendDependencies(part->mesh, rows, fields);
    vertices.insert(vertices.end(), rows.begin(), rows.end());
    std::ranges::for_each(fields, addField);
  }
  std::erase(vertices, invalidIndex);
  return vertices;
}

Location SceneSide::locateSignal(SignalId id) const {
  const SceneGraph& graph = getSceneGraph();
  if (outline_.isPose(id)) return scene_.location(id);
  const Source& source = getSource(id);
  if (const auto* encoder = std::get_if<FieldEncoder>(&source)) {
    return graph.getLocation(encoder->getField().node);
  }
  if (const auto* condition = std::get_if<VisibilityCondition>(&source)) {
    return graph.getLocation(condition->fieldRef.node);
  }
  const auto* group = std::get_if<MeshGroup>(&source);
  return group != nullptr ? graph.getLocation(group->front()->mesh.shape.node) : Location{};
}

}  // namespace orrery
