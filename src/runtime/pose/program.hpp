// The non-constant part of a scene as flat lists of operations on registers. A register contains
// one number for each frame of a chunk. Constant matrices are folded at compile time.
#pragma once

#include <array>
#include <cstdint>
#include <glm/gtc/type_ptr.hpp>
#include <vector>

#include "base/large_memory.hpp"
#include "math/curve.hpp"
#include "math/orbit.hpp"
#include "math/timer_function.hpp"
#include "runtime/pose/block_access.hpp"
#include "scene/ids.hpp"

namespace orrery {

/// The index of the first of consecutive registers. With `constantBit`, an index into
/// `Program::constants`, or for a matrix into `Program::constantPoses`. `invalidIndex` denotes an
/// omitted operand, and counts as constant.
using Operand = std::uint32_t;
inline constexpr Operand constantBit = BlockAccess::constantBit;
inline constexpr Operand identityMatrix = constantBit;
inline constexpr Operand identityRotation = constantBit;
/// A matrix in registers or recorded channels is stored as its three axes followed by its origin.
inline constexpr std::uint32_t matrixWidth = 12;
/// The registers below this index contain the field values of one tile.
inline constexpr std::uint32_t maxTileRegisterCount = 256;

[[nodiscard]] constexpr bool isConstant(Operand operand) { return (operand & constantBit) != 0; }

/// An SFMatrix4 value, or the zero matrix if there is none yet.
[[nodiscard]] inline glm::dmat4 readMatrix(const Value& value) {
  return value.numbers().size() == 16 ? glm::make_mat4(value.numbers().data()) : glm::dmat4(0);
}

/// Evaluates a TimerFunction.
struct ClockOp {
  std::uint32_t clock;
  Operand out;
};

/// Loads a RecordedChannel. `width` is rounded up to an even number.
struct ChannelOp {
  std::uint32_t firstComponent;
  std::uint32_t width;
  Operand out;
};

struct CurveOp {
  const double* segments;      ///< Null for `Curve::Kind::function`.
  std::uint32_t segmentCount;  ///< For a function, its index in `Program::functionCurves`.
  Operand fraction;
  Operand out;
  /// The output before the timer's first `fraction_changed` event. If `invalidIndex`, it is NaN.
  Operand initialValue;
  Curve::Kind kind;
  std::uint8_t width;
};

/// Adds a position on an orbit to `translation`.
struct OrbitOp {
  Orbit orbit;
  Operand translation;
  Operand out;
};

/// The FixedRotation of a MatrixOp.
struct LookAtOp {
  /// The matrices of an axis are relative to the nearest common ancestor of their rows.
  struct Axis {
    Operand target = invalidIndex;  ///< A matrix if the axis is aimed, and otherwise a vector.
    Operand parent = invalidIndex;  ///< The parent of the rotated row. Omitted unless aimed.
    Operand eye = invalidIndex;     ///< The `attached` row. If omitted, the row's own pivot.
    Operand invert = invalidIndex;
    Operand orthogonal = invalidIndex;

    [[nodiscard]] bool isGiven() const { return target != invalidIndex; }
    [[nodiscard]] bool isAimed() const { return parent != invalidIndex; }
  };

  RowId row;
  std::array<Axis, 3> axes{};
  Operand enabled = invalidIndex;
  bool hasVaryingFlags = false;     ///< Whether any `orthogonal` is not constant.
  std::vector<double> timeFrame{};  ///< Pairs of start and end, in seconds after frame 0.
};

struct MatrixOp {
  enum class Kind : std::uint8_t {
    joint,      ///< As `rigid`, where exactly `parent` and `rotation` are not constant.
    rigid,      ///< parent · T · C · R · C⁻¹; always has `out` and `column`.
    transform,  ///< parent · T · C · F · R · SR · S · SR⁻¹ · C⁻¹
    product,    ///< parent · other
    billboard,  ///< The rotation about `translation` that faces parent⁻¹ · other
    relative,   ///< parent⁻¹ · other
  };

  Kind kind = Kind::transform;
  Operand parent = identityMatrix;
  Operand translation = invalidIndex;
  Operand rotation = invalidIndex;
  Operand center = invalidIndex;
  Operand scale = invalidIndex;
  Operand scaleOrientation = invalidIndex;
  Operand other = invalidIndex;  ///< For a transform, the index of its LookAtOp.
  Operand out = invalidIndex;
  std::uint32_t column = invalidIndex;  ///< Index among the moving columns of a Block.
};

/// The end indices of a group of operations whose registers fit the L1 cache. Operations run kind
/// by kind within a tile, so that consecutive ones are independent and overlap in the processor.
struct Tile {
  std::uint32_t clocks, channels, curves, orbits, matrices;
};

/// A value that is copied from the cascade in every frame.
struct RecordedChannel {
  enum class Kind : std::uint8_t { numbers, rotation, matrix, viewer };

  FieldRef fieldRef;
  std::uint32_t firstComponent;
  Kind kind;
};

struct Program {
  std::vector<Tile> tiles;
  /// Indices of some tiles from which on no operation reads the result of an earlier tile.
  std::vector<std::uint32_t> splitPoints;
  LargeVector<ClockOp> clockOps;
  std::vector<ChannelOp> channelOps;
  LargeVector<CurveOp> curveOps;
  std::vector<const Curve*> functionCurves;
  std::vector<OrbitOp> orbitOps;
  LargeVector<MatrixOp> matrixOps;
  std::vector<LookAtOp> lookAtOps;
  LargeVector<double> constants;
  LargeVector<Pose> constantPoses;  ///< The first is the identity.
  std::uint32_t registerCount = 0;

  std::vector<RecordedChannel> channels;  ///< Ascending by `firstComponent`.
  std::uint32_t channelComponentCount = 0;
  std::vector<std::uint32_t> slots;  ///< As for `BlockAccess::makeBlock`.
  std::uint32_t movingColumnCount = 0;
  /// The rows whose FixedRotation is constant and degenerate.
  std::vector<RowId> degenerateRows;
};

}  // namespace orrery
