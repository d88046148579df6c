#include "runtime/pose/operand_allocator.hpp"

namespace orrery {

Operand OperandAllocator::loadField(FieldRef fieldRef) {
  const FieldBinding binding = bindings_->bind(fieldRef);
  return binding.kind == FieldBinding::Kind::constant
             ? addConstant(fields_->getValue(fieldRef), fieldRef)
             : loadBoundField(fieldRef, binding);
}

Operand OperandAllocator::loadOptionalField(FieldRef fieldRef) {
  const FieldBinding binding = bindings_->bind(fieldRef);
  if (binding.kind != FieldBinding::Kind::constant) return loadBoundField(fieldRef, binding);
  if (graph_->nodes[fieldRef.node].scope == 0 && !graph_->findValueSyntax(fieldRef)) {
    return invalidIndex;
  }
  const Value value = fields_->getValue(fieldRef);
  return value == graph_->getField(fieldRef).defaultValue ? invalidIndex
                                                          : addConstant(value, fieldRef);
}

Operand OperandAllocator::loadMatrixField(NodeId node) {
  const NodeType& type = graph_->getType(node);
  const FieldRef fieldRef{node, getMatrixField(type)};
  if (type.poseFields == 0) {
    bindings_->record(fieldRef);  // A behaviour computes it.
  } else if (bindings_->bind(fieldRef).kind == FieldBinding::Kind::constant) {
    program_->constantPoses.push_back(toPose(readMatrix(fields_->getValue(fieldRef))));
    return static_cast<Operand>(program_->constantPoses.size() - 1) | constantBit;
  }
  return loadChannel(RecordedChannel::Kind::matrix, fieldRef, matrixWidth);
}

Operand OperandAllocator::loadViewer() {
  return loadChannel(RecordedChannel::Kind::viewer, {}, matrixWidth);
}

Operand OperandAllocator::addConstant(const Value& value, FieldRef fieldRef) {
  LargeVector<double>& constants = program_->constants;
  const auto first = static_cast<Operand>(constants.size());
  const FieldType type = graph_->getField(fieldRef).type;
  const std::span<const double> numbers = value.numbers();
  if (type.element == Element::Rotation) {
    if (numbers.size() == 4 && numbers[3] == 0) return identityRotation;
    const glm::dquat q = value.rotation();
    for (const double component : {q.x, q.y, q.z, q.w}) constants.push_back(component);
  } else {
    for (std::size_t i = 0, width = type.width(); i < width; ++i) {
      constants.push_back(i < numbers.size() ? numbers[i] : 0);
    }
  }
  return first | constantBit;
}

Operand OperandAllocator::addCurve(const Curve& curve, Operand fraction, Operand initialValue) {
  const auto width = static_cast<std::uint8_t>(curve.width());
  CurveOp op{curve.segments().data(),
             curve.segmentCount(),
             fraction,
             allocateRegisters(width),
             initialValue,
             curve.kind(),
             width};
  if (curve.kind() == Curve::Kind::function) {
    op.segmentCount = static_cast<std::uint32_t>(program_->functionCurves.size());
    program_->functionCurves.push_back(&curve);
  }
  program_->curveOps.push_back(op);
  return op.out;
}

Operand OperandAllocator::loadBoundField(FieldRef fieldRef, const FieldBinding& binding) {
  if (binding.kind == FieldBinding::Kind::recorded) {
    using Kind = RecordedChannel::Kind;
    const FieldType type = graph_->getField(fieldRef).type;
    return loadChannel(type.element == Element::Rotation ? Kind::rotation : Kind::numbers, fieldRef,
                       static_cast<std::uint32_t>(type.width()));
  }
  Operand operand = loadClock(binding.clock);
  for (std::size_t i = binding.curveCount; i-- > 0;) {
    operand = addCurve(*binding.curves[i], operand,
                       i == 0 ? addConstant(fields_->getValue(fieldRef), fieldRef) : invalidIndex);
  }
  return operand;
}

Operand OperandAllocator::loadClock(std::uint32_t clock) {
  LargeVector<ClockOp>& ops = program_->clockOps;
  for (std::size_t i = ops.size(); i-- > previousTile_.clocks;) {
    if (ops[i].clock == clock) return ops[i].out;
  }
  return ops.emplace_back(clock, allocateRegisters(1)).out;
}

Operand OperandAllocator::loadChannel(RecordedChannel::Kind kind, FieldRef fieldRef,
                                      std::uint32_t width) {
  const auto [entry, isNew] = firstComponentByField_.try_emplace(
      std::uint64_t{fieldRef.node} << 16U | fieldRef.field, program_->channelComponentCount);
  const std::uint32_t firstComponent = entry->second;
  std::vector<ChannelOp>& ops = program_->channelOps;
  if (isNew) {
    program_->channels.push_back({fieldRef, firstComponent, kind});
    program_->channelComponentCount += width;
  }
  for (std::size_t i = ops.size(); !isNew && i-- > previousTile_.channels;) {
    if (ops[i].firstComponent == firstComponent) return ops[i].out;
  }
  const std::uint32_t evenWidth = width + width % 2;
  return ops.emplace_back(firstComponent, evenWidth, allocateRegisters(evenWidth)).out;
}

Operand OperandAllocator::addOrbit(const Orbit& orbit, Operand translation, bool inPlace) {
  const Operand out = inPlace ? translation : allocateRegisters(3);
  program_->orbitOps.push_back({orbit, translation, out});
  return out;
}

void OperandAllocator::endTile() {
  const auto getEnd = [](const auto& ops) { return static_cast<std::uint32_t>(ops.size()); };
  const Program& program = *program_;
  if (getEnd(program.matrixOps) == previousTile_.matrices) return;
  previousTile_ = {getEnd(program.clockOps), getEnd(program.channelOps), getEnd(program.curveOps),
                   getEnd(program.orbitOps), getEnd(program.matrixOps)};
  program_->tiles.push_back(previousTile_);
  usedRegisterCount_ = 0;
}

}  // namespace orrery
