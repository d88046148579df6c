// Fits the animations of a model: one for the requested run, and one for each clip.
#pragma once

#include <functional>
#include <map>

#include "tools/bake/model.hpp"
#include "tools/bake/track_fitting.hpp"

namespace orrery::bake {

/// Properties that are computed together, from a row's pose or from fields.
struct AnimationTarget {
  /// Given the error budgets of a run, its request without `sources` and time range.
  std::function<TrackRequest(std::span<const ErrorBudget>)> makeRequest;
  std::vector<ModelProperty*> properties;  ///< One for each channel of the request.
  RowId row = invalidRow;
  std::vector<FieldRef> fields{};
  bool isDiscrete = false;  ///< Its values must never be interpolated.
};

[[nodiscard]] std::vector<FieldRef> listTargetFields(std::span<const AnimationTarget> targets);

/// What orrery stores in the `extras` of a glTF animation, besides whether it autoplays.
struct AnimationExtras {
  double loopPeriod = 0;
  bool isTruncated = false;
};

class ModelAnimator {
 public:
  /// `usages` has an entry for each row; the animator sets `bakedPartCount`.
  ModelAnimator(const DependencyGraph& dependencies, const Playback& playback,
                std::span<const AnimationTarget> targets, std::vector<RowUsage> usages,
                ModelFormat format, double tolerance);

  /// Animates the run from `begin` to `end` seconds, whose first values become the properties'
  /// rest values. Then animates each timer that this run does not start.
  [[nodiscard]] std::vector<ModelAnimation> animateRunAndClips(double begin, double end,
                                                               double naturalDuration,
                                                               Notes& notes);
  /// Converts each animation of a glTF asset separately. `extras` is keyed by their names.
  [[nodiscard]] std::vector<ModelAnimation> animateGltfAnimations(
      const std::map<std::string, AnimationExtras>& extras);

  /// Whether any channel so far was sampled only at frames.
  [[nodiscard]] bool hasScriptedChannels() const { return hasScriptedChannels_; }

 private:
  struct ActiveTarget {
    std::size_t index;
    SourceSet sources;
  };
  using ChannelVisitor =
      std::function<void(const ActiveTarget&, std::size_t channelIndex, KeyChannel)>;

  [[nodiscard]] std::vector<ActiveTarget> findActiveTargets(
      MotionSourceTable& sourceTable, std::span<const ActiveTarget> included) const;
  /// Splits the timers that can affect a target into those that the run starts, and the others.
  [[nodiscard]] std::pair<std::vector<NodeId>, std::vector<NodeId>> classifyTimers(
      const MotionSourceTable& sourceTable) const;
  void fitChannels(const Playback& playback, MotionSourceTable& sourceTable,
                   std::span<const ActiveTarget> active, const ModelAnimation& animation,
                   const ChannelVisitor& visit);
  static void describeContinuation(ModelAnimation& animation, const MotionSourceTable& sourceTable,
                                   std::span<const ActiveTarget> active, const SceneGraph& graph);

  const DependencyGraph& dependencies_;
  const SceneGraph& graph_;
  const Playback& playback_;
  std::span<const AnimationTarget> targets_;
  std::vector<RowUsage> usages_;
  ModelFormat format_;
  double tolerance_;
  bool hasScriptedChannels_ = false;
};

}  // namespace orrery::bake
