// The table of an HAnimMotion: a row of numbers for each frame, and a column for each channel.
#pragma once

#include "math/curve.hpp"
#include "runtime/events/node_reader.hpp"

namespace orrery {

/// The channels that set one field of one joint.
struct JointChannels {
  struct Channel {
    std::size_t column;
    int axis;
    bool isEnabled;
  };

  std::string joint;
  std::string_view field;  ///< "translation", "rotation" or "scale".
  std::vector<Channel> channels{};
};

/// The frames of one cycle in playback order. After the last frame of the table comes frame 0.
struct FrameRange {
  int first = 0;
  int stepCount = 0;  ///< One less than the number of frames.
  int direction = 1;  ///< 1 or -1.
  int tableFrameCount = 0;

  [[nodiscard]] int getFrame(int step) const {
    return tableFrameCount == 0 ? 0 : (first + direction * step) % tableFrameCount;
  }
};

struct MotionLayout {
  /// Reads `joints`, `channels` and `channelsEnabled`, and reports their errors.
  explicit MotionLayout(const NodeReader& motion);

  /// The field's value over `range`, for fractions from 0 to 1. A disabled channel, or a component
  /// of a vector that has no channel, takes its value from `jointValue`.
  [[nodiscard]] Curve buildCurve(const JointChannels& target, std::span<const double> values,
                                 const FrameRange& range, const Value& jointValue) const;

  std::vector<JointChannels> targets;
  std::size_t columnCount = 0;
};

}  // namespace orrery
