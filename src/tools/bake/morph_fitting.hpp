// Converts morph weights and animated points to morph targets and their weights.
#pragma once

#include "tools/bake/model_layout.hpp"

namespace orrery::bake {

/// Encodes a group's deformation as one channel in metres: the driven points, if any, followed by
/// each morph weight times the largest effect that it can have.
class MorphEncoding {
 public:
  MorphEncoding(const SceneGraph& graph, const ShapeGroup& group, const Model& model);

  [[nodiscard]] std::size_t getWidth() const {
    return 3 * group_->basePoints.size() + weightScales_.size();
  }
  [[nodiscard]] const std::vector<FieldRef>& getDrivenFields() const { return drivenFields_; }
  /// `fieldValues` corresponds to `getDrivenFields`.
  void encode(std::span<const Value> fieldValues, std::span<double> result) const;
  /// Turns `property` into morph weights. Adds to the group's meshes the targets that reproduce the
  /// driven points within `tolerance` metres.
  void decode(ModelProperty& property, Model& model, double tolerance) const;

 private:
  const SceneGraph* graph_;
  const ShapeGroup* group_;
  std::vector<FieldRef> drivenFields_;
  std::vector<double> weightScales_;
};

}  // namespace orrery::bake
