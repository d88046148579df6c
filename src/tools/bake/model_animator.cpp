#include "tools/bake/model_animator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "runtime/plan/dependency_closure.hpp"
#include "runtime/simulation/internal_access.hpp"

namespace orrery::bake {
namespace {

/// Each clip costs time in proportion to the scene's size, so their product is limited.
constexpr std::size_t maxClipNodeCount = 20'000'000;
constexpr std::size_t minClipLimit = 16;

}  // namespace

std::vector<FieldRef> listTargetFields(std::span<const AnimationTarget> targets) {
  std::vector<FieldRef> fields;
  for (const AnimationTarget& target : targets) fields.append_range(target.fields);
  return fields;
}

ModelAnimator::ModelAnimator(const DependencyGraph& dependencies, const Playback& playback,
                             std::span<const AnimationTarget> targets, std::vector<RowUsage> usages,
                             ModelFormat format, double tolerance)
    : dependencies_(dependencies),
      graph_(dependencies.getSceneGraph()),
      playback_(playback),
      targets_(targets),
      usages_(std::move(usages)),
      format_(format),
      tolerance_(tolerance) {}

std::vector<ModelAnimator::ActiveTarget> ModelAnimator::findActiveTargets(
    MotionSourceTable& sourceTable, std::span<const ActiveTarget> included) const {
  std::vector<ActiveTarget> active;
  for (std::size_t i = 0; i < targets_.size(); ++i) {
    const AnimationTarget& target = targets_[i];
    SourceSet sources =
        target.row == invalidRow ? SourceSet() : sourceTable.getPoseSources(target.row);
    for (const FieldRef field : target.fields) sources.merge(sourceTable.getFieldSources(field));
    if (!sources.isConstant() ||
        std::ranges::binary_search(included, i, {}, &ActiveTarget::index)) {
      active.push_back({i, std::move(sources)});
    }
  }
  return active;
}

std::pair<std::vector<NodeId>, std::vector<NodeId>> ModelAnimator::classifyTimers(
    const MotionSourceTable& sourceTable) const {
  DependencyClosure closure(dependencies_);
  for (const AnimationTarget& target : targets_) {
    closure.addRow(target.row);
    for (const FieldRef field : target.fields) closure.addField(field);
  }
  std::vector<NodeId> started, waiting;
  std::vector<FieldRef> activityFields;
  for (const auto& [timer, description] : dependencies_.getTimers()) {
    if (!closure.hasNode(timer) || !(description.cycle > 0)) continue;
    if (const std::optional<TimerSchedule> schedule = sourceTable.findSchedule(timer)) {
      (schedule->isScheduled && schedule->end > 0 ? started : waiting).push_back(timer);
    } else {
      const NodeType& type = graph_.getType(timer);
      activityFields.push_back(
          {timer, type.find(type.find("isActive") == invalidField ? "enabled" : "isActive")});
    }
  }
  if (activityFields.empty()) return {started, waiting};
  Simulation simulation = playback_.simulate({}, activityFields);
  for (const FieldRef field : activityFields) {
    (InternalAccess::getFieldValue(simulation, field).boolean() ? started : waiting)
        .push_back(field.node);
  }
  std::ranges::sort(waiting);
  return {started, waiting};
}

void ModelAnimator::fitChannels(const Playback& playback, MotionSourceTable& sourceTable,
                                std::span<const ActiveTarget> active,
                                const ModelAnimation& animation, const ChannelVisitor& visit) {
  if (active.empty()) return;
  const double end = animation.origin + animation.duration;
  for (RowUsage& usage : usages_) usage.bakedPartCount = 0;
  for (const ActiveTarget& target : active) {
    const RowId row = targets_[target.index].row;
    if (row == invalidRow) continue;
    const bool hasConstantPart = graph_.getType(graph_.rows[row].node).role == Role::transform &&
                                 (sourceTable.getTranslationSources(row).isConstant() ||
                                  sourceTable.getLinearSources(row).isConstant());
    usages_[row].bakedPartCount = hasConstantPart ? 1 : 2;
  }
  const std::vector<ErrorBudget> budgets = [&] {
    Simulation simulation = playback.simulate(playback.listAllRows());
    // A model's source or its file has single precision.
    return computeErrorBudgets(simulation, animation.origin, end, usages_, tolerance_,
                               std::numeric_limits<float>::epsilon() / 2);
  }();
  std::vector<TrackRequest> requests;
  for (const ActiveTarget& target : active) {
    TrackRequest& request = requests.emplace_back(targets_[target.index].makeRequest(budgets));
    request.sources = target.sources;
    request.sources.isScripted &= !targets_[target.index].isDiscrete;
    request.begin = animation.origin;
    request.end = end;
  }
  std::vector<std::vector<KeyChannel>> tracks = fitTracks(playback, sourceTable, requests);
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    for (std::size_t channel = 0; channel < tracks[i].size(); ++channel) {
      hasScriptedChannels_ |= tracks[i][channel].isExactAtFramesOnly;
      visit(active[i], channel, std::move(tracks[i][channel]));
    }
  }
}

void ModelAnimator::describeContinuation(ModelAnimation& animation,
                                         const MotionSourceTable& sourceTable,
                                         std::span<const ActiveTarget> active,
                                         const SceneGraph& graph) {
  std::vector<double> cycles;
  bool isPeriodic = true;
  for (const ActiveTarget& target : active) {
    isPeriodic &= !target.sources.isArbitrary;
    for (const NodeId clock : target.sources.listClocks()) {
      const TimerSchedule schedule =
          graph.getType(clock).role == Role::orbit
              ? TimerSchedule{true, 0, HUGE_VAL}
              : sourceTable.findSchedule(clock).value_or(TimerSchedule{});
      isPeriodic &= schedule.begin <= 0 && std::isinf(schedule.end);
      animation.isTruncated |= schedule.end > animation.origin + animation.duration;
      cycles.push_back(sourceTable.getCycle(clock));
    }
  }
  if (!isPeriodic || cycles.empty()) return;
  const double period = std::ranges::max(cycles);
  const auto dividesPeriod = [&](double cycle) {
    return std::abs(std::remainder(period, cycle)) <= 1e-12 * period;
  };
  if (period <= animation.duration && std::ranges::all_of(cycles, dividesPeriod)) {
    animation.loopPeriod = period;
    animation.isTruncated = false;
  }
}

std::vector<ModelAnimation> ModelAnimator::animateRunAndClips(double begin, double end,
                                                              double naturalDuration,
                                                              Notes& notes) {
  MotionSourceTable runSources(dependencies_, playback_);
  auto [startedTimers, clips] = classifyTimers(runSources);
  const std::vector<ActiveTarget> runTargets = findActiveTargets(runSources, {});
  std::vector<ModelAnimation> animations{{startedTimers.size() == 1
                                              ? graph_.getPath(startedTimers[0])
                                              : getSceneTitle(playback_.scene),
                                          begin, end - begin, true}};
  describeContinuation(animations[0], runSources, runTargets, graph_);
  fitChannels(playback_, runSources, runTargets, animations[0],
              [&](const ActiveTarget& target, std::size_t channel, KeyChannel keys) {
                ModelProperty& property = *targets_[target.index].properties[channel];
                property.value.assign_range(keys.getValue(0));
                if (!keys.isConstant()) property.channels.push_back({0, std::move(keys)});
              });

  const std::size_t clipLimit = std::max(minClipLimit, maxClipNodeCount / graph_.nodes.size());
  if (clips.size() > clipLimit) {
    notes.add(
        {Severity::warning, "not-exported", graph_.getLocation(clips[clipLimit]),
         fmt::format("a scene of this size is limited to {} clips, so '{}' and {} later "
                     "timers get no animation",
                     clipLimit, graph_.getPath(clips[clipLimit]), clips.size() - clipLimit - 1),
         "--play includes a timer in the first animation"});
    clips.resize(clipLimit);
  }
  // A clip is the whole scene with that timer played, since most players play one at a time.
  for (const NodeId timer : clips) {
    const Playback playback = playback_.withInputs({timer});
    MotionSourceTable sources(dependencies_, playback);
    const std::vector<ActiveTarget> active = findActiveTargets(sources, runTargets);
    double duration = sources.getCycle(timer);
    // It lasts longer if it starts other timers.
    const double chained = playback.simulate({}, listTargetFields(targets_)).naturalDuration();
    if (chained > naturalDuration) {
      duration = std::max(duration, chained);
    }
    if (duration > Frames::maxDefaultDuration) {
      duration = Frames::maxDefaultDuration;
      notes.add("cut-short",
                fmt::format("the clip '{}' is limited to its first {:g} s", graph_.getPath(timer),
                            duration),
                "--play with --duration exports more of it");
    }
    animations.push_back({graph_.getPath(timer), 0, duration});
    describeContinuation(animations.back(), sources, active, graph_);
    fitChannels(playback, sources, active, animations.back(),
                [&](const ActiveTarget& target, std::size_t channel, KeyChannel keys) {
                  ModelProperty& property = *targets_[target.index].properties[channel];
                  // Sharing a channel with the first animation is what makes a player stop that
                  // one.
                  const bool isShared =
                      !property.channels.empty() && property.channels[0].animation == 0;
                  if (isShared || !keys.isConstantAt(property.value)) {
                    property.channels.push_back({animations.size() - 1, std::move(keys)});
                  }
                });
  }
  return animations;
}

std::vector<ModelAnimation> ModelAnimator::animateGltfAnimations(
    const std::map<std::string, AnimationExtras>& extras) {
  const MotionSourceTable runSources(dependencies_, playback_);
  std::vector<ModelAnimation> animations;
  for (const auto& [timer, description] : dependencies_.getTimers()) {
    const std::optional<TimerSchedule> schedule = runSources.findSchedule(timer);
    ModelAnimation& animation = animations.emplace_back(graph_.getPath(timer), 0, description.cycle,
                                                        schedule && schedule->isScheduled);
    if (const auto found = extras.find(animation.name); found != extras.end()) {
      animation.loopPeriod =
          found->second.loopPeriod <= 1.001 * description.cycle ? found->second.loopPeriod : 0;
      animation.isTruncated = found->second.isTruncated;
    }
    if (format_ == ModelFormat::x3d && animation.loopPeriod > 0)
      animation.duration = animation.loopPeriod;

    const Playback playback = playback_.withInputs({timer});
    MotionSourceTable sources(dependencies_, playback);
    const auto isOwn = [&](const SourceSet& set) {
      return set.isArbitrary || std::ranges::contains(set.listClocks(), timer);
    };
    std::vector<ActiveTarget> active = findActiveTargets(sources, {});
    std::erase_if(active, [&](const ActiveTarget& target) { return !isOwn(target.sources); });
    fitChannels(playback, sources, active, animation,
                [&](const ActiveTarget& entry, std::size_t channel, KeyChannel keys) {
                  const AnimationTarget& target = targets_[entry.index];
                  bool isAnimated = !keys.isConstantAt(target.properties[channel]->value);
                  if (target.row != invalidRow) {
                    // Another animation can drive a different field of the same node.
                    constexpr std::array<std::string_view, 4> names{"translation", "rotation",
                                                                    "scale", "scaleOrientation"};
                    const NodeId node = graph_.rows[target.row].node;
                    isAnimated = isOwn(sources.getFieldSources(
                        {node, graph_.getType(node).find(names.at(channel))}));
                  }
                  if (isAnimated)
                    target.properties[channel]->channels.push_back(
                        {animations.size() - 1, std::move(keys)});
                });
  }
  return animations;
}

}  // namespace orrery::bake
