// A scene as one side of a comparison: its signals, and where their values come from.
#pragma once

#include <set>

#include "geometry/deformable_mesh.hpp"
#include "tools/compare/static_visibility.hpp"
#include "tools/compare/visible_fields.hpp"

namespace orrery {

class SceneSide {
 public:
  /// A driven field that must have `requiredValue` for a subtree to be shown.
  struct VisibilityCondition {
    FieldRef fieldRef;
    int requiredValue;
    SignalId outer;  ///< The visibility that applies above it.
  };
  struct MeshPart {
    DeformableMesh mesh;
    std::vector<std::uint32_t> usedVertices;
  };
  /// The used vertices of these parts, concatenated.
  using MeshGroup = std::vector<std::shared_ptr<const MeshPart>>;
  /// `std::monostate` for a constant.
  using Source = std::variant<std::monostate, VisibilityCondition, FieldEncoder, MeshGroup>;

  /// `options` has no events; `events` must outlive this object.
  SceneSide(Scene scene, Options options, std::span<const Event> events, bool posesOnly);

  [[nodiscard]] const Scene& getScene() const { return scene_; }
  [[nodiscard]] const SceneGraph& getSceneGraph() const { return dependencies_.getSceneGraph(); }
  [[nodiscard]] const DependencyGraph& getDependencies() const { return dependencies_; }
  [[nodiscard]] const InfluenceGraph& getInfluence() const { return influence_; }
  [[nodiscard]] Options& getOptions() { return options_; }
  [[nodiscard]] std::span<const Event> getEvents() const { return events_; }
  [[nodiscard]] Outline& getOutline() { return outline_; }
  [[nodiscard]] const Source& getSource(SignalId id) const;

  /// Adds a signal for each deforming mesh whose owning row `isSelected`. Its errors are reported.
  void addDeformingMeshes(const std::function<bool(RowId)>& isSelected);
  /// Adds a signal that concatenates the mesh signals `ids`.
  SignalId addMeshUnion(std::span<const SignalId> ids);
  [[nodiscard]] bool isSkinned(SignalId mesh) const;
  /// Whether the signal is a field of Shapes that no event can show.
  [[nodiscard]] bool isHiddenField(SignalId id) const { return hiddenFields_.contains(id); }
  /// Adds a signal for each rigid mesh that `isSelected`, and returns them.
  std::vector<SignalId> addRigidMeshes(const std::function<bool(RowId)>& isSelected);
  /// The encoded value of a field that no event drives; nothing if there is no such field.
  [[nodiscard]] std::optional<std::vector<double>> findConstantField(const std::string& nodePath,
                                                                     std::string_view fieldName);

  /// The vertices of the influence graph that the signal is computed from.
  [[nodiscard]] std::vector<InfluenceGraph::Vertex> listSourceVertices(SignalId id) const;
  [[nodiscard]] Location locateSignal(SignalId id) const;

  /// For each observed timer, the most seconds for which it has been active in one simulation.
  std::unordered_map<NodeId, double> activeSeconds;

 private:
  SignalId addSignal(Outline::Signal signal, Source source);
  void addVisibilityAndFields();
  std::vector<SignalId> addMeshes(MeshSelection selection,
                                  const std::function<bool(RowId)>& isSelected);

  Scene scene_;
  Options options_;
  std::span<const Event> events_;
  std::vector<FieldRef> eventTargets_;
  DependencyGraph dependencies_;
  InfluenceGraph influence_;
  std::optional<StaticVisibility> staticVisibility_;
  Outline outline_;
  std::vector<Source> sources_;
  std::unordered_map<std::string, NodeId> nodesByPath_;
  std::set<SignalId> hiddenFields_;
  bool hasDeformingMeshes_ = false;
};

/// Whether a conversion added the row only to express a pivot, a shear or a skin.
[[nodiscard]] bool isAuxiliaryLabel(std::string_view label);

}  // namespace orrery
