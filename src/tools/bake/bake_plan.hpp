// Selects the timer that drives each set of baked keys in an X3D file.
//
// A browser's clock does not start at 0, so keys over absolute time would be out of phase with the
// rest of the scene there. Keys are instead a function of a timer's fraction:
//   - of the author's timer, if the motion depends on that one alone;
//   - of a new looping timer, if it depends on loops and orbits with a common period;
//   - otherwise of new timers that play a recording of the run.
#pragma once

#include <optional>
#include <vector>

#include "tools/bake/motion_sources.hpp"

namespace orrery::bake {

struct BakeClock {
  /// The run in which the keys are sampled.
  enum class Run : std::uint8_t {
    idle,       ///< Without events or played timers.
    played,     ///< With `BakePlan::playedTimers` started in frame 0.
    requested,  ///< With the caller's options.
  };

  Run run = Run::idle;
  NodeId timer = invalidNode;  ///< The author's timer, or `invalidNode` for a new one.
  double cycle = 0;            ///< 0 for a constant value.
  double startTime = 0;        ///< An X3D time.
  bool loop = true;
  // In seconds after frame 0 of `run`.
  double origin = 0;  ///< The time of fraction 0.
  double end = 0;     ///< The time of the last sample.

  auto operator<=>(const BakeClock&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// A row's translation, or its rotation, scale and scaleOrientation, which keys will replace.
struct BakedPart {
  RowId row;
  bool isLinear;
  bool hasModifier = true;          ///< False if it is only recorded along with a FixedRotation.
  std::vector<BakeClock> clocks{};  ///< Consecutive in time.
  /// In a browser its timer may never run, so its written value is the pose before any event.
  bool mayBeInactive = false;
};

/// What a recording does after its last sample.
enum class RecordingEnd : std::uint8_t {
  hold,    ///< The motion has ended.
  cycle,   ///< The motion has become periodic.
  repeat,  ///< The motion continues without a period, so the recording repeats instead.
};

struct Recording {
  double duration = 0;
  RecordingEnd end = RecordingEnd::hold;
  double period = 0;         ///< For `RecordingEnd::cycle`.
  bool isTruncated = false;  ///< It does not match the scene after `duration`.
};

struct BakePlan {
  std::vector<BakedPart> parts;  ///< Ascending by row.
  std::vector<NodeId> playedTimers;
  std::optional<Recording> recording;
};

/// `dependencies` includes the events of `playback`. `requestedDuration` limits a recording.
[[nodiscard]] BakePlan planBake(const DependencyGraph& dependencies, const Playback& playback,
                                double naturalDuration, std::optional<double> requestedDuration,
                                double tolerance);

}  // namespace orrery::bake
