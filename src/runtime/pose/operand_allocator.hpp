// Assigns constants and registers to fields during compilation.
#pragma once

#include <unordered_map>

#include "runtime/plan/field_bindings.hpp"
#include "runtime/pose/program.hpp"

namespace orrery {

/// A field's registers have indices below `maxTileRegisterCount`, and are valid until the tile
/// ends.
class OperandAllocator {
 public:
  /// The register count at which a tile ends. The remaining registers suffice for any one row.
  static constexpr std::uint32_t tileRegisterLimit = 96;

  OperandAllocator(Program& program, FieldBindingTable& bindings, FieldSource& fields,
                   const SceneGraph& graph)
      : program_(&program), bindings_(&bindings), fields_(&fields), graph_(&graph) {}

  /// A rotation is loaded as a quaternion.
  [[nodiscard]] Operand loadField(FieldRef fieldRef);
  /// Returns `invalidIndex` if the field is constant and has its default value.
  [[nodiscard]] Operand loadOptionalField(FieldRef fieldRef);
  /// The local matrix of a node with `Role::matrix`.
  [[nodiscard]] Operand loadMatrixField(NodeId node);
  [[nodiscard]] Operand loadViewer();
  [[nodiscard]] Operand addOrbit(const Orbit& orbit, Operand translation, bool inPlace);

  /// These may be called only between rows.
  void endTileIfFull() {
    if (usedRegisterCount_ >= tileRegisterLimit) endTile();
  }
  void endTile();

 private:
  [[nodiscard]] Operand loadBoundField(FieldRef fieldRef, const FieldBinding& binding);
  [[nodiscard]] Operand addConstant(const Value& value, FieldRef fieldRef);
  [[nodiscard]] Operand addCurve(const Curve& curve, Operand fraction, Operand initialValue);
  [[nodiscard]] Operand loadChannel(RecordedChannel::Kind kind, FieldRef fieldRef,
                                    std::uint32_t width);
  [[nodiscard]] Operand loadClock(std::uint32_t clock);
  [[nodiscard]] Operand allocateRegisters(std::uint32_t count) {
    return (usedRegisterCount_ += count) - count;
  }

  Program* program_;
  FieldBindingTable* bindings_;
  FieldSource* fields_;
  const SceneGraph* graph_;
  std::uint32_t usedRegisterCount_ = 0;
  Tile previousTile_{};
  std::unordered_map<std::uint64_t, std::uint32_t> firstComponentByField_;
};

}  // namespace orrery
