// The fields that a viewer would see, and their values as comparable numbers.
#pragma once

#include "tools/compare/influence_graph.hpp"
#include "tools/compare/outline.hpp"

namespace orrery {

/// The fields that events drive, other than those of poses and of the event logic. Sorted.
[[nodiscard]] std::vector<FieldRef> findDrivenVisibleFields(const DependencyGraph& dependencies,
                                                            const InfluenceGraph& influence);

/// For each node in the hierarchy, the indices of the `fields` that belong to it or to a node that
/// it contains, as a Shape contains a Material.
[[nodiscard]] std::unordered_map<NodeId, std::vector<std::uint32_t>> groupFieldsByHost(
    const SceneGraph& graph, std::span<const FieldRef> fields);

/// Converts the values of one field to numbers that are equal if a viewer sees the same.
class FieldEncoder {
 public:
  FieldEncoder(const SceneGraph& graph, FieldRef fieldRef);

  [[nodiscard]] FieldRef getField() const { return fieldRef_; }
  [[nodiscard]] bool isDiscrete() const;
  /// The result is stored in `value` or in `buffer`.
  [[nodiscard]] Numbers encode(const Value& value, std::vector<double>& buffer) const;
  [[nodiscard]] std::vector<double> encodeInitialValue() const;

 private:
  const SceneGraph* graph_;
  FieldRef fieldRef_;
  Element element_;
  bool isLinearColor_;
  Value initialNodes_;
};

}  // namespace orrery
