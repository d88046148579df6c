// Shared by the nodes that read the pose of the viewer or of another node. Relative poses are
// computed in the space of the nearest common ancestor, so they are precise at any world position.
#pragma once

#include <glm/ext/matrix_double3x3.hpp>

#include "runtime/events/node_definition.hpp"

namespace orrery {

/// Adds the spaces of a located node's instances, and the inputs of their Switch and LOD ancestors.
void addInstanceAccess(const NodeReader& reader, SceneQueries& queries, AccessSet& accessSet);
/// As `addInstanceAccess`, and the viewer.
void addInstanceAndViewerAccess(const NodeReader& reader, SceneQueries& queries,
                                AccessSet& accessSet);

/// Whether every Switch and LOD on the path of `instance` selects it.
[[nodiscard]] bool isShown(const Context& context, const NodeInstance& instance);
/// The index of the child that the LOD `lod` selects in `space`.
[[nodiscard]] int computeLodLevel(const Context& context, NodeId lod, RowId space);

// In these, `invalidRow` is the world. Each returns nullopt if the outer space is singular.
[[nodiscard]] std::optional<glm::dmat4> computeSpaceFromRow(const Context& context, RowId space,
                                                            RowId row);
[[nodiscard]] std::optional<glm::dmat4> computeSpaceFromViewer(const Context& context, RowId space);
[[nodiscard]] std::optional<glm::dmat4> computeViewerFromSpace(const Context& context, RowId space);

/// Computes `computeSpaceFromViewer` in parts, and reuses the inverse of a constant space.
class ViewerLocator {
 public:
  /// Returns false if `space` is singular, in which case the other methods must not be called.
  [[nodiscard]] bool update(const Context& context, RowId space);
  [[nodiscard]] glm::dvec3 computePosition(const Context& context) const;
  [[nodiscard]] glm::dmat3 computeAxes(const Context& context) const;

 private:
  // The initial values describe the world space and the default viewer.
  RowId space_ = invalidRow;
  NodeId viewpoint_ = invalidNode;
  RowId ancestor_ = invalidRow;
  bool isConstant_ = true;
  glm::dvec3 origin_{0};
  std::optional<glm::dmat3> inverseAxes_ = glm::dmat3(1);
};

/// Calls `Derived::sense` in frame 0, after each input, and in every frame while it returns true
/// and poses can move. The cascade adds a tick whenever an event changes a sensed field.
template <class Derived>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): it has indirect subclasses.
class PoseSensor : public CopyableBehaviour<Derived> {
 public:
  void start(Context& context) override { context.scheduleThisFrame(); }
  void receive(Context& context, FieldIndex /*field*/, const Value& /*value*/) override {
    context.scheduleThisFrame();
  }
  void tick(Context& context) override {
    if (static_cast<Derived&>(*this).sense(context) && context.canPosesMove()) {
      context.scheduleNextFrame();
    }
  }
};

}  // namespace orrery
