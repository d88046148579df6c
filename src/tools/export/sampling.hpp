// Timelines for exports, and poses recorded in memory.
#pragma once

#include "orrery/orrery.hpp"
#include "scene/scene_graph.hpp"

namespace orrery {

/// At most `maxCount` (2 or more) evenly spaced moments, including the first and the last.
[[nodiscard]] Timeline downsampleTimeline(const Timeline& timeline, std::size_t maxCount);
/// Sorts and deduplicates `moments`.
[[nodiscard]] Timeline buildTimeline(std::vector<Moment> moments);
/// As `Simulation::timeline`, but throws if the timeline is empty.
[[nodiscard]] Timeline buildExportTimeline(const Simulation& simulation, const Frames& frames);

/// A row's pose at each moment, or a single pose if it is constant.
using Track = std::vector<Pose>;

[[nodiscard]] inline const Pose& getTrackPose(const Track& track, std::size_t index) {
  return track[track.size() == 1 ? 0 : index];
}
[[nodiscard]] inline glm::dvec3 getOrigin(const Pose& pose) { return {pose[3], pose[7], pose[11]}; }

/// One track for each of the simulation's `columns`.
[[nodiscard]] std::vector<Track> recordTracks(Simulation& simulation, const Timeline& timeline,
                                              std::span<const std::size_t> columns);
/// For each column, whether its pose may change.
[[nodiscard]] std::vector<bool> findMovingColumns(Simulation& simulation, const Timeline& timeline);

/// The target fields of `options.events`.
[[nodiscard]] std::vector<FieldRef> getEventFields(const Scene& scene, const Options& options);

/// The number of ancestors of each row.
[[nodiscard]] std::vector<std::size_t> computeRowDepths(const Scene& scene);
/// The simulation's columns, in ascending order of depth.
[[nodiscard]] std::vector<std::size_t> sortColumnsByDepth(const Simulation& simulation);

}  // namespace orrery
