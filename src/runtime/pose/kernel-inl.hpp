// The operations of a Program, applied to one chunk of frames at a time.
#if defined(ORRERY_KERNEL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_KERNEL_INL
#undef ORRERY_KERNEL_INL
#else
#define ORRERY_KERNEL_INL
#endif

#include <algorithm>
#include <utility>

#include "math/curve-inl.hpp"
#include "math/orbit-inl.hpp"
#include "runtime/pose/kernel.hpp"
#include "runtime/pose/look_at_op-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

/// Evaluates the `chunkSize<V>` frames that start at `firstFrame`.
template <class V>
struct Kernel {
  static constexpr std::size_t lanes = laneCount<V>;
  static constexpr std::size_t pitch = chunkSize<V>;

  const Program& program;
  const BlockInputs& inputs;
  Workspace& workspace;
  Operands<V> chunk;
  std::size_t firstFrame;

  [[nodiscard]] HWY_INLINE V loadTime(std::size_t lane) const {
    return load<V>(&inputs.times[firstFrame + lane]);
  }

  [[nodiscard]] HWY_INLINE bool isFullChunk() const {
    return firstFrame + pitch <= inputs.frameCount;
  }

  HWY_NOINLINE void runClocks(std::span<const ClockOp> ops) const {
    double times[pitch];
    std::copy_n(&inputs.times[firstFrame], pitch, times);
    const double maxTime = *std::max_element(times, times + pitch);
    const Operands<V> operands = chunk;
    const TimerFunction* timers = inputs.timerFunctions.data();
    for (const ClockOp& op : ops) {
      const TimerFunction timer = timers[op.clock];
      double* out = operands.getRegister(op.out);
      if (HWY_LIKELY(timer.isRunning())) {
        computeRunningFractions<V>(timer, times, maxTime, out);
      } else if (timer.period == 0) {
        std::fill_n(out, pitch, timer.origin);
      } else {
        const auto run = static_cast<std::size_t>(timer.origin);
        std::copy_n(&inputs.recordedFractions[run * inputs.paddedFrameCount + firstFrame], pitch,
                    out);
      }
    }
  }

  HWY_NOINLINE void runChannels(std::span<const ChannelOp> ops) const {
    const Operands<V> operands = chunk;
    for (std::size_t lane = 0; lane < pitch; lane += lanes) {
      const double* frames[lanes];
      for (std::size_t i = 0; i < lanes; ++i) {
        const std::size_t frame = std::min(firstFrame + lane + i, inputs.frameCount - 1);
        frames[i] = &inputs.channels[frame * inputs.channelStride];
      }
      for (const ChannelOp op : ops) {
        for (std::uint32_t i = 0; i < op.width; i += 2) {
          const V even = loadColumn<V>(frames, op.firstComponent + i, false);
          const V odd = loadColumn<V>(frames, op.firstComponent + i, true);
          store(even, operands.getRegister(op.out + i) + lane);
          store(odd, operands.getRegister(op.out + i + 1) + lane);
        }
      }
    }
  }

  HWY_NOINLINE void sampleFunction(const CurveOp& op) const {
    for (std::size_t lane = 0; lane < pitch; ++lane) {
      const double fraction = chunk.getRegister(op.fraction)[lane];
      if (!isNumber(fraction)) continue;
      const Curve::Sample sample = program.functionCurves[op.segmentCount]->sample(fraction);
      for (std::uint32_t i = 0; i < op.width; ++i) chunk.getRegister(op.out + i)[lane] = sample[i];
    }
  }

  /// Overwrites the output in frames whose fraction is NaN, because the timer has not sent one.
  HWY_NOINLINE void applyInitialValue(const CurveOp& op) const {
    for (std::size_t lane = 0; lane < pitch; lane += lanes) {
      const Operands<V> operands = chunk.selectLanes(lane);
      const auto hasFraction = isNumber(operands.loadNumber(op.fraction));
      for (std::uint32_t i = 0; i < op.width; ++i) {
        const V initial =
            op.initialValue == invalidIndex ? V(NAN) : operands.loadNumber(op.initialValue + i);
        store(select(hasFraction, operands.loadNumber(op.out + i), initial),
              operands.getRegister(op.out + i));
      }
    }
  }

  struct PendingSlerp {
    ChunkSegments<V> segments;
    bool hasFractions;
    const CurveOp* op;
  };

  /// Memory is idle in this loop, so it prefetches one column of `output` for each curve.
  HWY_NOINLINE void finishSlerps(std::span<const PendingSlerp> pending,
                                 std::span<const Pose> output) const {
    const std::size_t step = program.movingColumnCount;
    const Operands<V> operands = chunk;
    for (const PendingSlerp& slerp : pending) {
      if (!output.empty()) {
#pragma GCC unroll 8
        for (std::size_t lane = 0; lane < pitch; ++lane) {
          const double* pose = (output.data() + lane * step)->data();
          __builtin_prefetch(pose + 3, 1);
          __builtin_prefetch(pose + 11, 1);
        }
        output = output.subspan(1);
      }
      finishSlerp(slerp.segments, operands.getRegister(slerp.op->out));
      if (HWY_UNLIKELY(!slerp.hasFractions)) applyInitialValue(*slerp.op);
    }
  }

  HWY_NOINLINE void runCurves(std::size_t begin, std::size_t end,
                              std::span<const Pose> output) const {
    // In a large scene, cache misses on the segments would otherwise dominate.
    constexpr std::size_t prefetchDistance = 8;
    const Operands<V> operands = chunk;
    const CurveOp* ops = program.curveOps.data();
    const std::size_t opCount = program.curveOps.size();
    std::uint32_t* hints = workspace.segmentHints.data();
    PendingSlerp pending[maxTileRegisterCount / 4];
    PendingSlerp* pendingEnd = pending;
    for (std::size_t index = begin; index < end; ++index) {
      if (index + prefetchDistance < opCount && ops[index + prefetchDistance].segments != nullptr) {
        const CurveOp& later = ops[index + prefetchDistance];
        const double* segment = later.segments + hints[index + prefetchDistance];
        __builtin_prefetch(segment);
        __builtin_prefetch(segment + 8);
        if (lanes > 1 && later.segmentCount > maxSparseSegmentCount) {
          for (int line = 2; line < 7; ++line) __builtin_prefetch(segment + 8 * line);
        }
      }
      const CurveOp& op = ops[index];
      const double* fractions = operands.getRegister(op.fraction);
      double* out = operands.getRegister(op.out);
      if (op.kind == Curve::Kind::slerp) {
        pendingEnd->op = &op;
        pendingEnd->hasFractions = sampleSegments<Curve::Kind::slerp, 4>(
            op.segments, op.segmentCount, fractions, hints[index], pendingEnd->segments, out);
        ++pendingEnd;
      } else if (HWY_UNLIKELY(op.kind == Curve::Kind::function)) {
        sampleFunction(op);
        applyInitialValue(op);
      } else if (!samplePolynomialCurve<V>(op.kind, op.width, op.segments, op.segmentCount,
                                           fractions, hints[index], out)) {
        applyInitialValue(op);
      }
    }
    finishSlerps({pending, pendingEnd}, output);
  }

  /// Iterates several orbits in turn, since each step of one solver depends on the previous step.
  HWY_NOINLINE void runOrbits(std::span<const OrbitOp> ops, std::size_t lane) const {
    constexpr int maxIterationCount = 200;
    const V time = loadTime(lane);
    const Operands<V> operands = chunk.selectLanes(lane);
    KeplerSolver<V> solvers[32];  // std::array would lack the target attributes.
    for (std::size_t count = 0; !ops.empty(); ops = ops.subspan(count)) {
      count = std::min(ops.size(), std::size(solvers));
      for (std::size_t i = 0; i < count; ++i) solvers[i].start(ops[i].orbit, time);
      bool haveConverged = false;
      for (int iteration = 0; iteration < maxIterationCount && !std::exchange(haveConverged, true);
           ++iteration) {
        for (std::size_t i = 0; i < count; ++i) {
          if (solvers[i].hasConverged()) continue;
          solvers[i].refine(ops[i].orbit);
          haveConverged = false;
        }
      }
      for (std::size_t i = 0; i < count; ++i) {
        const OrbitOp& op = ops[i];
        operands.storeVector(
            operands.loadVector(op.translation) + solvers[i].computePosition(op.orbit), op.out);
      }
    }
  }

  [[nodiscard]] HWY_NOINLINE Basis<V> computeLookAt(const MatrixOp& op, std::size_t lane) const {
    const LookAtOp& lookAt = program.lookAtOps[op.other];
    const Operands<V> operands = chunk.selectLanes(lane);
    if constexpr (lanes > 1) {
      if (!lookAt.hasVaryingFlags) {
        const auto isActive =
            isLookAtActive(lookAt, operands.loadNumber(lookAt.enabled), loadTime(lane));
        const Basis<V> basis =
            completeBasis(computeGivenAxes(operands, op, lookAt),
                          loadAxisRules(operands.template selectLanes<double>(0), lookAt));
        if (all(!isActive || isBasisValid(basis))) {
          return select(isActive, basis, makeIdentityBasis<V>());
        }
      }
    }
    std::array<double, matrixWidth * pitch> numbers{};
    const Operands<V> result{numbers.data(), nullptr, nullptr};
    for (std::size_t i = 0; i < lanes; ++i) {
      const std::size_t frame = firstFrame + lane + i;
      bool isDegenerate = false;
      const Basis<double> basis = computeLookAtFrame(operands.template selectLanes<double>(i), op,
                                                     lookAt, inputs.times[frame], isDegenerate);
      result.template selectLanes<double>(i).storeMatrix({basis, makeZeroVector<double>()}, 0);
      if (!isDegenerate) continue;
      std::uint32_t& earliest = workspace.firstDegenerateFrames[op.other];
      earliest = std::min(earliest, static_cast<std::uint32_t>(frame));
      workspace.hasDegenerate = true;
    }
    return result.loadMatrix(0).basis;
  }

  /// T · C · basis · C⁻¹
  [[nodiscard]] static HWY_INLINE Affine<V> translateBasis(const Operands<V>& operands,
                                                           const MatrixOp& op,
                                                           const Basis<V>& basis) {
    const Vec3<V> translation = operands.loadVector(op.translation);
    if (op.center == invalidIndex) return {basis, translation};
    const Vec3<V> center = operands.loadVector(op.center);
    return {basis, translation + subtractProduct(center, basis, center)};
  }

  [[nodiscard]] HWY_INLINE Affine<V> computeLocalMatrix(const MatrixOp& op,
                                                        std::size_t lane) const {
    const Operands<V> operands = chunk.selectLanes(lane);
    Basis<V> basis = toBasis(operands.loadRotation(op.rotation));
    if (HWY_UNLIKELY(op.scaleOrientation != invalidIndex)) {
      const Basis<V> axes = toBasis(operands.loadRotation(op.scaleOrientation));
      basis = basis * (scaleAxes(axes, operands.loadVector(op.scale)) * transpose(axes));
    } else if (op.scale != invalidIndex) {
      basis = scaleAxes(basis, operands.loadVector(op.scale));
    }
    if (HWY_UNLIKELY(op.other != invalidIndex)) basis = computeLookAt(op, lane) * basis;
    return translateBasis(operands, op, basis);
  }

  /// For the kinds `relative` and `billboard`.
  [[nodiscard]] HWY_NOINLINE Affine<V> computeRelativeMatrix(const MatrixOp& op,
                                                             std::size_t lane) const {
    const Operands<V> operands = chunk.selectLanes(lane);
    const Affine<V> parent = operands.loadMatrix(op.parent);
    const Affine<V> other = operands.loadMatrix(op.other);
    const Basis<V> inverse = invert(parent.basis);
    const Vec3<V> origin = inverse * (other.origin - parent.origin);
    if (op.kind == MatrixOp::Kind::relative) return {inverse * other.basis, origin};
    const Basis<V> basis =
        computeBillboardBasis(operands.loadVector(op.translation), origin, inverse * other.basis.y);
    // The product turns -0 into 0.
    return {makeIdentityBasis<V>() * basis, makeZeroVector<V>()};
  }

  [[nodiscard]] HWY_INLINE Affine<V> computeMatrix(const MatrixOp& op, std::size_t lane) const {
    if (HWY_UNLIKELY(op.kind > MatrixOp::Kind::product)) return computeRelativeMatrix(op, lane);
    const Operands<V> operands = chunk.selectLanes(lane);
    const Affine<V> local = op.kind == MatrixOp::Kind::product ? operands.loadMatrix(op.other)
                                                               : computeLocalMatrix(op, lane);
    return operands.loadMatrix(op.parent) * local;
  }

  /// Runs any operation. Returns the sum of the squares of its result.
  HWY_NOINLINE V runGeneralOp(const MatrixOp& op, Pose* poses) const {
    const std::size_t frameCount = std::min(pitch, inputs.frameCount - firstFrame);
    const std::size_t step = program.movingColumnCount;
    V checksum = 0.0;
    for (std::size_t lane = 0; lane < frameCount; lane += lanes) {
      const Affine<V> m = computeMatrix(op, lane);
      if (op.out != invalidIndex) chunk.selectLanes(lane).storeMatrix(m, op.out);
      checksum = checksum + ((dot(m.basis.x, m.basis.x) + dot(m.basis.y, m.basis.y)) +
                             (dot(m.basis.z, m.basis.z) + dot(m.origin, m.origin)));
      if (op.column == invalidIndex) continue;
      Pose* out = poses + lane * step + op.column;
      if (HWY_LIKELY(lane + lanes <= frameCount)) {
        storePoses(m, out, step);
        continue;
      }
      Pose padded[lanes];
      storePoses(m, padded, 1);
      for (std::size_t i = 0; lane + i < frameCount; ++i) out[i * step] = padded[i];
    }
    return checksum;
  }

  /// Stores `parent * local` in the registers at `result` and as poses at `out`. It is computed row
  /// by row, so that the working set fits 16 vector registers. A rotation cannot make the parent's
  /// axes overflow, so `checksum` receives only the origin and one element of `local` that depends
  /// on the whole quaternion.
  template <class Parent>
  static HWY_INLINE void storeRigidProduct(const Parent& parent, const Affine<V>& local,
                                           double* result, double* out, std::size_t outStride,
                                           V& checksum) {
    const auto multiplyRow = [&](std::size_t row, const Vec3<V>& v, V start) HWY_ATTR {
      return mulAdd(parent.get(row, 2), v.z,
                    mulAdd(parent.get(row, 1), v.y, mulAdd(parent.get(row, 0), v.x, start)));
    };
    V sum = local.basis.y.x;
#pragma GCC unroll 3
    for (std::size_t row = 0; row < 3; ++row) {
      const V origin = multiplyRow(row, local.origin, parent.get(row, 3));
      store(origin, result + (9 + row) * pitch);
      sum = sum + origin;
    }
    checksum = checksum + sum;
#pragma GCC unroll 3
    for (std::size_t row = 0; row < 3; ++row) {
      const V x = multiplyRow(row, local.basis.x, 0.0);
      const V y = multiplyRow(row, local.basis.y, 0.0);
      const V z = multiplyRow(row, local.basis.z, 0.0);
      store(x, result + row * pitch);
      store(y, result + (3 + row) * pitch);
      store(z, result + (6 + row) * pitch);
      storeTransposed(x, y, z, load<V>(result + (9 + row) * pitch), out + 4 * row, outStride);
    }
  }

  struct ConstantMatrix {
    const double* pose;
    [[nodiscard]] HWY_INLINE V get(std::size_t row, std::size_t column) const {
      return pose[4 * row + column];
    }
  };

  struct RegisterMatrix {
    const double* first;
    [[nodiscard]] HWY_INLINE V get(std::size_t row, std::size_t column) const {
      return load<V>(first + (3 * column + row) * pitch);
    }
  };

  /// The kind `joint`. Bit-identical to runGeneralOp.
  template <bool hasCenter>
  static HWY_INLINE void runJointOp(const Operands<V>& operands, const MatrixOp& op, double* out,
                                    std::size_t outStride, V& checksum) {
    const double* rotation = operands.getRegister(op.rotation);
    const double* translation = operands.getConstant(op.translation);
    const double* center = hasCenter ? operands.getConstant(op.center) : nullptr;
    const double* parent = operands.getRegister(op.parent);
    double* result = operands.getRegister(op.out);
    ORRERY_FOR_EACH_VECTOR(V, lane) {
      Affine<V> local{toBasis(operands.loadRotationAt(rotation + lane)),
                      {translation[0], translation[1], translation[2]}};
      if constexpr (hasCenter) {
        const Vec3<V> pivot{center[0], center[1], center[2]};
        local.origin = local.origin + subtractProduct(pivot, local.basis, pivot);
      }
      storeRigidProduct(RegisterMatrix{parent + lane}, local, result + lane, out + lane * outStride,
                        outStride, checksum);
    }
  }

  /// The kind `rigid`. Bit-identical to runGeneralOp. Returns its checksum.
  HWY_NOINLINE V runRigidOp(const MatrixOp op, double* out, std::size_t outStride) const {
    V checksum = 0.0;
    for (std::size_t lane = 0; lane < pitch; lane += lanes, out += lanes * outStride) {
      const Operands<V> operands = chunk.selectLanes(lane);
      const Affine<V> local =
          translateBasis(operands, op, toBasis(operands.loadRotation(op.rotation)));
      double* result = operands.getRegister(op.out);
      if (isConstant(op.parent)) {
        storeRigidProduct(ConstantMatrix{operands.constantPoses[op.parent & ~constantBit].data()},
                          local, result, out, outStride, checksum);
      } else {
        storeRigidProduct(RegisterMatrix{operands.getRegister(op.parent)}, local, result, out,
                          outStride, checksum);
      }
    }
    return checksum;
  }

  /// Returns a checksum that is finite only if all results are.
  HWY_NOINLINE V runMatrices(std::span<const MatrixOp> ops, Pose* poses) const {
    const Operands<V> operands = chunk;
    const bool isFull = isFullChunk();
    const std::size_t outStride = std::size_t{program.movingColumnCount} * matrixWidth;
    V checksum = 0.0;
    for (const MatrixOp& op : ops) {
      if (HWY_LIKELY(op.kind == MatrixOp::Kind::joint && isFull)) {
        if (op.center == invalidIndex) {
          runJointOp<false>(operands, op, poses[op.column].data(), outStride, checksum);
        } else {
          runJointOp<true>(operands, op, poses[op.column].data(), outStride, checksum);
        }
      } else if (op.kind == MatrixOp::Kind::rigid && isFull) {
        checksum = checksum + runRigidOp(op, poses[op.column].data(), outStride);
      } else {
        checksum = checksum + runGeneralOp(op, poses);
      }
    }
    return checksum;
  }

  HWY_INLINE void runTiles(const WorkPartition& partition, Pose* poses) const {
    Tile previous = partition.firstTile == 0 ? Tile{} : program.tiles[partition.firstTile - 1];
    V checksum = 0.0;
    for (const Tile& tile :
         std::span(program.tiles).first(partition.endTile).subspan(partition.firstTile)) {
      const auto getOps = [&](const auto& ops, std::uint32_t Tile::* end) {
        return std::span(ops.data() + previous.*end, ops.data() + tile.*end);
      };
      if (tile.clocks != previous.clocks) runClocks(getOps(program.clockOps, &Tile::clocks));
      if (tile.channels != previous.channels) {
        runChannels(getOps(program.channelOps, &Tile::channels));
      }
      std::span<const Pose> output;
      if (const std::uint32_t column = program.matrixOps[previous.matrices].column;
          lanes > 1 && column != invalidIndex && isFullChunk()) {
        output = {poses + column, poses + program.movingColumnCount};
      }
      runCurves(previous.curves, tile.curves, output);
      for (std::size_t lane = 0; lane < pitch && tile.orbits != previous.orbits; lane += lanes) {
        runOrbits(getOps(program.orbitOps, &Tile::orbits), lane);
      }
      checksum = checksum + runMatrices(getOps(program.matrixOps, &Tile::matrices), poses);
      previous = tile;
    }
    workspace.mayOverflow |= !all(abs(checksum) < V(INFINITY));
  }
};

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
