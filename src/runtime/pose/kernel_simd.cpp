#include "math/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/pose/kernel_simd.cpp"
#include <hwy/foreach_target.h>

#include "runtime/pose/kernel-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

template <class V>
void runChunk(const Program& program, const BlockInputs& inputs, const WorkPartition& partition,
              Workspace& workspace, double* registers, std::size_t firstFrame, Pose* out) {
  const Operands<V> operands{registers, program.constants.data(), program.constantPoses.data()};
  Kernel<V>{program, inputs, workspace, operands, firstFrame}.runTiles(
      partition, out + firstFrame * program.movingColumnCount);
}

void runPartition(const Program& program, const BlockInputs& inputs, const WorkPartition& partition,
                  Workspace& workspace, double* registers, Pose* out) {
  for (std::size_t frame = partition.firstFrame; frame < partition.endFrame;
       frame += chunkSize<Lanes>) {
    // NOLINTNEXTLINE(misc-redundant-expression): Lanes is double only in the scalar version.
    const auto run = frame + 1 == inputs.frameCount ? runChunk<double> : runChunk<Lanes>;
    run(program, inputs, partition, workspace, registers, frame, out);
  }
}

Pose evaluateConstantOp(const Program& program, const MatrixOp& op, const BlockInputs& inputs,
                        Workspace& workspace) {
  const Operands<double> operands{nullptr, program.constants.data(), program.constantPoses.data()};
  Pose pose;
  storePoses(Kernel<double>{program, inputs, workspace, operands, 0}.computeMatrix(op, 0), &pose,
             0);
  return pose;
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include <memory>

namespace orrery {

void runProgram(InstructionSet instructionSet, const Program& program, const BlockInputs& inputs,
                const WorkPartition& partition, Workspace& workspace, Pose* out) {
  const std::size_t registerBytes = program.registerCount * framesPerChunk * sizeof(double);
  std::size_t capacityBytes = registerBytes + cacheLineBytes;
  workspace.registers.resize(capacityBytes / sizeof(double));
  void* registers = workspace.registers.data();
  std::align(cacheLineBytes, registerBytes, registers, capacityBytes);

  workspace.segmentHints.resize(program.curveOps.size());
  if (workspace.hasDegenerate) workspace.firstDegenerateFrames.clear();
  workspace.firstDegenerateFrames.resize(program.lookAtOps.size(), invalidIndex);
  workspace.hasDegenerate = workspace.mayOverflow = false;
  ORRERY_FOR_INSTRUCTION_SET(instructionSet, runPartition)
  (program, inputs, partition, workspace, static_cast<double*>(registers), out);
}

Pose runConstantOp(const Program& program, const MatrixOp& op, bool& isDegenerate) {
  static const auto evaluate =
      ORRERY_FOR_INSTRUCTION_SET(getWidestInstructionSet(), evaluateConstantOp);
  static const BlockInputs singleFrame{.frameCount = 1, .paddedFrameCount = 1, .times = {0}};
  thread_local Workspace workspace;
  std::vector<std::uint32_t>& frames = workspace.firstDegenerateFrames;
  frames.resize(std::max(frames.size(), program.lookAtOps.size()));
  workspace.hasDegenerate = false;
  const Pose pose = evaluate(program, op, singleFrame, workspace);
  isDegenerate = workspace.hasDegenerate;
  return pose;
}

}  // namespace orrery
#endif
