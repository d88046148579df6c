// The resolved targets of FixedRotation nodes.
#pragma once

#include <array>

#include "runtime/events/node_reader.hpp"

namespace orrery {

class SceneAnalysis;

struct LookAtConstraint {
  NodeId node;  ///< The FixedRotation.
  std::array<bool, 3> isGiven{};
  /// For an axis that names a node, the row whose origin is that node's; `invalidRow` is the
  /// world.
  std::array<std::optional<RowId>, 3> targets{};
  /// Likewise for `attached`, unless it names the Transform that it rotates.
  std::optional<RowId> from{};
};

class LookAtReader {
 public:
  LookAtReader(const SceneAnalysis& analysis, InitialFieldSource& fields)
      : analysis_(&analysis), fields_(&fields) {}

  /// Reports errors in the FixedRotation, and then returns nullopt.
  [[nodiscard]] std::optional<LookAtConstraint> read(NodeId fixedRotation, NodeId owner);

 private:
  [[nodiscard]] NodeId resolveTargetName(FieldRef fieldRef, std::string_view name);
  [[nodiscard]] std::optional<RowId> findTargetRow(FieldRef fieldRef, NodeId target);
  bool readAxis(LookAtConstraint& constraint, FieldIndex axis);
  void report(FieldRef fieldRef, std::string code, std::string_view message, std::string help = {});

  const SceneAnalysis* analysis_;
  InitialFieldSource* fields_;
  NodeId owner_ = invalidNode;
  /// The space of the first instance of each named node that is not a row; computed on first use.
  std::optional<std::unordered_map<NodeId, RowId>> spaces_;
};

}  // namespace orrery
