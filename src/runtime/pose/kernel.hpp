// Runs a Program. The operations are defined in kernel-inl.hpp.
#pragma once

#include "math/simd.hpp"
#include "runtime/pose/program.hpp"

namespace orrery {

inline constexpr std::size_t cacheLineBytes = 64;

/// The inputs of a Program for one block of frames.
struct BlockInputs {
  /// A TimerFunction with this period denotes the run of `recordedFractions` whose index is its
  /// `origin`.
  static constexpr double recordedPeriod = -1;

  std::size_t frameCount = 0;
  /// The capacity, in whole chunks. Elements after `frameCount` repeat the last frame.
  std::size_t paddedFrameCount = 0;
  std::vector<double> times{};
  std::vector<TimerFunction> timerFunctions{};
  std::vector<double> recordedFractions{};  ///< Runs of `paddedFrameCount` elements.
  std::size_t channelStride = 0;
  std::vector<double> channels{};  ///< `channelStride` elements for each frame.
};

/// One thread's scratch memory, and the conditions that it detected.
struct alignas(cacheLineBytes) Workspace {
  std::vector<double> registers;
  std::vector<std::uint32_t> segmentHints;  ///< One for each CurveOp. They never affect a result.
  /// For each LookAtOp, the first frame index at which it is degenerate, or `invalidIndex`.
  std::vector<std::uint32_t> firstDegenerateFrames;
  bool hasDegenerate = false;
  bool mayOverflow = false;  ///< If false, all poses are finite.
};

/// One thread's part of a block. `firstTile` is 0 or a split point, and `firstFrame` is a multiple
/// of `framesPerChunk`.
struct WorkPartition {
  std::size_t firstTile, endTile;
  std::size_t firstFrame, endFrame;
};

/// Writes one partition of the `inputs.frameCount * program.movingColumnCount` poses at `out`.
void runProgram(InstructionSet instructionSet, const Program& program, const BlockInputs& inputs,
                const WorkPartition& partition, Workspace& workspace, Pose* out);

/// Evaluates an operation whose operands are all constant.
[[nodiscard]] Pose runConstantOp(const Program& program, const MatrixOp& op, bool& isDegenerate);

}  // namespace orrery
