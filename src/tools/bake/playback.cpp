#include "tools/bake/playback.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <utility>

#include "runtime/simulation/internal_access.hpp"

namespace orrery::bake {

Options copyOptionsUntil(const Options& options, double time) {
  Options copy{.fps = options.fps,
               .epoch = options.epoch,
               .play = options.play,
               .seed = options.seed,
               .keepGoing = options.keepGoing,
               .threads = options.threads,
               .tuning = options.tuning};
  std::ranges::copy_if(options.events, std::back_inserter(copy.events),
                       [&](const Event& event) { return event.time <= time; });
  return copy;
}

Playback::Playback(Scene playedScene, const Options& source)
    : scene(std::move(playedScene)),
      options(copyOptionsUntil(source, -HUGE_VAL)),
      epoch(source.epoch ? *source.epoch : scene.defaultEpoch()),
      events(source.events) {
  options.local = true;
  if (source.play.empty()) return;
  (void)InternalAccess::makeSimulation(scene, options, {});  // Validates the names.
  options.play.clear();
  const SceneGraph& graph = getGraph(scene);
  for (const std::string& name : source.play) {
    playedTimers.push_back(graph.resolveBuiltInNode(graph.resolveNode(name)));
  }
}

Playback Playback::withInputs(std::vector<NodeId> timers) const {
  Playback playback = *this;
  playback.events = {};
  playback.playedTimers = std::move(timers);
  return playback;
}

Simulation Playback::simulate(std::vector<RowId> rows, std::vector<FieldRef> fields,
                              const Options* listener) const {
  Options simulationOptions = options;
  if (listener != nullptr) {
    simulationOptions.onWarning = listener->onWarning;
    simulationOptions.onPrint = listener->onPrint;
  } else {
    simulationOptions.epoch = epoch;
  }
  return InternalAccess::makeSimulation(scene, std::move(simulationOptions),
                                        {std::move(rows), std::move(fields), playedTimers, events});
}

std::vector<RowId> Playback::listAllRows() const {
  std::vector<RowId> rows(scene.rowCount());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

}  // namespace orrery::bake
