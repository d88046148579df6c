// The inputs of one simulated run. A bake simulates each run several times, for subsets of rows.
#pragma once

#include <span>
#include <vector>

#include "orrery/orrery.hpp"
#include "runtime/plan/dependency_graph.hpp"

namespace orrery::bake {

/// `options` without its selection and callbacks, and with only the events up to `time` seconds.
[[nodiscard]] Options copyOptionsUntil(const Options& options, double time);

struct Playback {
  /// Borrows `source.events`, which may be large.
  Playback(Scene playedScene, const Options& source);

  /// The same options without events, and with `timers` instead of `Options::play`.
  [[nodiscard]] Playback withInputs(std::vector<NodeId> timers) const;
  /// Computes local poses. Only if `listener` is given does it report warnings and Script output.
  [[nodiscard]] Simulation simulate(std::vector<RowId> rows, std::vector<FieldRef> fields = {},
                                    const Options* listener = nullptr) const;
  [[nodiscard]] std::vector<RowId> listAllRows() const;

  Scene scene;
  Options options;  ///< Without events, played timers, callbacks or a selection.
  double epoch;
  std::span<const Event> events;
  std::vector<NodeId> playedTimers;
};

}  // namespace orrery::bake
