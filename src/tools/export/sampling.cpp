#include "tools/export/sampling.hpp"

#include <algorithm>
#include <numeric>

#include "runtime/plan/drivers.hpp"
#include "runtime/simulation/internal_access.hpp"

namespace orrery {

Timeline downsampleTimeline(const Timeline& timeline, std::size_t maxCount) {
  if (timeline.size() <= maxCount) return timeline;
  const std::size_t last = timeline.size() - 1;
  const std::size_t stride = (last + maxCount - 2) / (maxCount - 1);
  std::vector<Moment> moments;
  for (std::size_t i = 0; i < last; i += stride) moments.push_back(timeline[i]);
  moments.push_back(timeline[last]);
  return Timeline(std::move(moments));
}

Timeline buildTimeline(std::vector<Moment> moments) {
  std::ranges::sort(moments, {}, &Moment::time);
  moments.erase(std::unique(moments.begin(), moments.end()), moments.end());
  return Timeline(std::move(moments));
}

Timeline buildExportTimeline(const Simulation& simulation, const Frames& frames) {
  Timeline timeline = simulation.timeline(frames);
  if (timeline.size() == 0) throw Error("no-frames", "the requested time range contains no frame");
  return timeline;
}

std::vector<Track> recordTracks(Simulation& simulation, const Timeline& timeline,
                                std::span<const std::size_t> columns) {
  std::vector<Track> tracks(columns.size());
  simulation.run(timeline, [&](const Block& block) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (block.isConstant(columns[i])) {
        tracks[i].assign(1, block.pose(0, columns[i]));
        continue;
      }
      tracks[i].reserve(timeline.size());
      for (std::size_t index = 0; index < block.moments.size(); ++index) {
        tracks[i].push_back(block.pose(index, columns[i]));
      }
    }
  });
  for (Track& track : tracks) {
    if (std::equal(track.begin() + 1, track.end(), track.begin())) track = Track{track.front()};
  }
  return tracks;
}

std::vector<bool> findMovingColumns(Simulation& simulation, const Timeline& timeline) {
  const Moment first = timeline[0];
  const Block& block = simulation.pose({&first, 1});
  std::vector<bool> moving(block.columns());
  for (std::size_t column = 0; column < moving.size(); ++column) {
    moving[column] = !block.isConstant(column);
  }
  return moving;
}

std::vector<FieldRef> getEventFields(const Scene& scene, const Options& options) {
  return resolveEventTargets(getGraph(scene), options.events);
}

std::vector<std::size_t> computeRowDepths(const Scene& scene) {
  std::vector<std::size_t> depths(scene.rowCount());
  for (std::size_t row = 0; row < depths.size(); ++row) {
    if (const auto parent = scene.parent(row)) depths[row] = depths[*parent] + 1;
  }
  return depths;
}

std::vector<std::size_t> sortColumnsByDepth(const Simulation& simulation) {
  const std::vector<std::size_t> depths = computeRowDepths(simulation.scene());
  const std::span<const std::size_t> rows = simulation.rows();
  std::vector<std::size_t> columns(rows.size());
  std::iota(columns.begin(), columns.end(), 0);
  std::ranges::stable_sort(columns, {}, [&](std::size_t column) { return depths[rows[column]]; });
  return columns;
}

}  // namespace orrery
