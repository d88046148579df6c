// The state that all stages of one comparison share.
#pragma once

#include <algorithm>

#include "base/thread_pool.hpp"
#include "tools/compare/name_map.hpp"
#include "tools/compare/scene_side.hpp"
#include "tools/compare/tolerance.hpp"

namespace orrery {

/// To record or list the scenarios of one scene, both sides refer to that scene.
struct Session {
  const CompareOptions& options;
  ThreadPool& threadPool;
  std::array<Outline*, 2> outlines{};
  std::array<SceneSide*, 2> scenes{};  ///< Null for a golden or a dump.
  bool hasDump = false;
  NameMap names{};
  Tolerance tolerance{};
  /// As `Comparison::axisConversion`; nothing if the sides have the same up axis.
  std::optional<std::array<glm::dmat4, 2>> axisConversion{};
  FrameRate rate{};
  double epoch = 0;

  std::vector<ComparedTrack> tracks{};
  std::size_t poseTrackCount = 0;
  /// For each pose track, the largest distance of an ancestor from the world origin seen so far.
  std::vector<double> ancestorDistances{};
  std::array<std::vector<std::string>, 2> unpaired{};
  /// Pose tracks of rows that have geometry below them on one side only, or that a Shape has left.
  std::vector<TrackId> geometryMismatches{};
  std::vector<std::string> notes{};

  /// The side whose order and labels the report uses.
  [[nodiscard]] std::size_t getLeadingSide() const {
    return scenes[0] == nullptr && scenes[1] != nullptr ? 1 : 0;
  }
  /// Whether --events or --play replaces the scenarios.
  [[nodiscard]] bool hasOwnInput() const {
    return std::ranges::any_of(scenes, [](SceneSide* scene) {
      return scene != nullptr && (!scene->getEvents().empty() || !scene->getOptions().play.empty());
    });
  }
  /// Whether the sides may express the same scene with other nodes, meshes and sensors.
  [[nodiscard]] bool isConversion() const {
    return outlines[0]->isGltf != outlines[1]->isGltf || tolerance.errorBound > 0;
  }
  [[nodiscard]] bool isSingleScene() const { return outlines[0] == outlines[1]; }
  [[nodiscard]] std::vector<SignalId> listSignals(std::span<const TrackId> ids,
                                                  std::size_t side) const {
    std::vector<SignalId> signals;
    signals.reserve(ids.size());
    for (const TrackId id : ids) signals.push_back(tracks[id].signals[side]);
    return signals;
  }
  /// A pose of side 1 in the axes of side 0.
  [[nodiscard]] Pose convertAxes(const Pose& pose) const {
    if (!axisConversion) return pose;
    return toPose((*axisConversion)[0] * toMatrix(pose) * (*axisConversion)[1]);
  }
};

}  // namespace orrery
