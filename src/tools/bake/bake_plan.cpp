#include "tools/bake/bake_plan.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "runtime/plan/dependency_closure.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "tools/bake/pose_survey.hpp"

namespace orrery::bake {
namespace {

/// In seconds. A single cycle may be longer.
constexpr double maxCommonPeriod = 1200;
/// For how many seconds motion with state must be constant or periodic to count as such.
constexpr double observationDuration = 60;
/// A later startTime would be read as a calendar date, and would change the default epoch.
constexpr double maxPlainStartTime = 1e8;

/// The least common multiple of `cycles`, if it is at most `maxPeriod` or one of them.
std::optional<double> findCommonPeriod(const std::set<double>& cycles, double maxPeriod) {
  for (int count = 1; count <= 100'000; ++count) {
    const double period = count * *cycles.rbegin();
    if (count > 1 && period > maxPeriod) break;
    if (std::ranges::all_of(cycles, [&](double cycle) {
          return std::abs(std::round(period / cycle) * cycle - period) <= 1e-15 * period;
        })) {
      return period;
    }
  }
  return std::nullopt;
}

class BakePlanner {
 public:
  BakePlanner(const DependencyGraph& dependencies, const Playback& playback, double naturalDuration,
              std::optional<double> requestedDuration, double tolerance)
      : dependencies_(dependencies),
        graph_(dependencies.getSceneGraph()),
        playback_(playback),
        possibleSources_(dependencies),
        runSources_(dependencies, playback),
        naturalDuration_(naturalDuration),
        tolerance_(tolerance),
        requestedDuration_(requestedDuration) {}

  BakePlan plan() && {
    for (RowId row = 0; row < graph_.rows.size(); ++row) addParts(row);
    findPlayableTimers();
    for (auto& [key, part] : parts_) chooseClock(part);
    recordRemainingParts();
    std::set<NodeId> playedTimers;
    for (auto& [key, part] : parts_) {
      if (part.baked.clocks[0].timer != invalidNode)
        playedTimers.insert(part.baked.clocks[0].timer);
      plan_.parts.push_back(std::move(part.baked));
    }
    plan_.playedTimers.assign(playedTimers.begin(), playedTimers.end());
    return std::move(plan_);
  }

 private:
  struct Part {
    BakedPart baked;
    SourceSet sources{};
    bool isRecorded = false;
  };

  void addParts(RowId row) {
    for (const NodeId modifier : dependencies_.getModifiers(graph_.rows[row].node)) {
      const bool isLinear = graph_.getType(modifier).role == Role::lookAt;
      parts_.try_emplace({row, isLinear}, BakedPart{row, isLinear},
                         isLinear ? possibleSources_.getLinearSources(row)
                                  : possibleSources_.getTranslationSources(row));
    }
  }

  /// The part's only source, if a ROUTE can connect it to the part's row.
  [[nodiscard]] std::optional<NodeId> findSoleTimer(const Part& part) const {
    const std::vector<NodeId> clocks = part.sources.listClocks();
    if (part.sources.isArbitrary || clocks.size() != 1) return std::nullopt;
    const bool isRoutable =
        graph_.getType(clocks[0]).definition->fractionField != invalidField &&
        graph_.nodes[clocks[0]].scope == graph_.nodes[graph_.rows[part.baked.row].node].scope;
    return isRoutable ? std::optional(clocks[0]) : std::nullopt;
  }

  /// Finds the timers that run through one whole cycle when they are played.
  void findPlayableTimers() {
    for (const auto& [key, part] : parts_) {
      if (const std::optional<NodeId> timer = findSoleTimer(part)) playableTimers_.insert(*timer);
    }
    const Playback played = playback_.withInputs({playableTimers_.begin(), playableTimers_.end()});
    const MotionSourceTable playedSources(dependencies_, played);
    std::erase_if(playableTimers_, [&](NodeId timer) {
      if (playedSources.findSchedule(timer)) return false;
      const FieldRef fraction{timer, graph_.getType(timer).definition->fractionField};
      Simulation simulation = played.simulate({}, {fraction});
      return std::ranges::any_of(std::array{0.01, 0.3, 0.6, 0.99}, [&](double expected) {
        simulation.seek(expected * runSources_.getCycle(timer));
        return std::abs(InternalAccess::getFieldValue(simulation, fraction).number() - expected) >
               1e-6;
      });
    });
  }

  /// The X3D time since which an orbit or a timer loops, if that is so in every run.
  [[nodiscard]] std::optional<double> findLoopStart(NodeId clock) const {
    if (graph_.getType(clock).role == Role::orbit) return std::min(0.0, playback_.epoch);
    const std::optional<TimerSchedule> schedule = runSources_.findSchedule(clock);
    if (!schedule || !schedule->isScheduled || schedule->begin > 0 ||
        std::isfinite(schedule->end) || dependencies_.receivesEvents(clock) ||
        std::ranges::contains(playback_.playedTimers, clock)) {
      return std::nullopt;
    }
    return playback_.epoch + schedule->begin;
  }

  [[nodiscard]] double getMaxPeriod() const {
    return requestedDuration_.value_or(std::max(naturalDuration_, maxCommonPeriod));
  }

  void chooseClock(Part& part) {
    if (const auto timer = findSoleTimer(part); timer && playableTimers_.contains(*timer)) {
      const double cycle = runSources_.getCycle(*timer);
      part.baked.clocks = {
          {.run = BakeClock::Run::played, .timer = *timer, .cycle = cycle, .end = cycle}};
      part.baked.mayBeInactive = !findLoopStart(*timer);
    } else if (const std::optional<BakeClock> clock = findCommonClock(part.sources)) {
      part.baked.clocks = {*clock};
    } else {
      part.isRecorded = true;
    }
  }

  [[nodiscard]] std::optional<BakeClock> findCommonClock(const SourceSet& sources) const {
    if (sources.isArbitrary) return std::nullopt;
    if (sources.isConstant()) return BakeClock{};
    std::set<double> cycles;
    double startTime = -HUGE_VAL;
    for (const NodeId clock : sources.listClocks()) {
      const std::optional<double> loopStart = findLoopStart(clock);
      if (!loopStart) return std::nullopt;
      cycles.insert(runSources_.getCycle(clock));
      startTime = std::max(startTime, *loopStart);
    }
    const std::optional<double> period = findCommonPeriod(cycles, getMaxPeriod());
    if (!period) return std::nullopt;
    const double phase = std::fmod(playback_.epoch - startTime, *period);
    const double origin = phase == 0 ? 0 : *period - phase;
    return BakeClock{
        .cycle = *period, .startTime = startTime, .origin = origin, .end = origin + *period};
  }

  void recordRemainingParts() {
    if (std::ranges::none_of(parts_, [](const auto& entry) { return entry.second.isRecorded; }))
      return;
    Recording recording = planRecording();
    // A one-shot recording stays in phase with the scene's own timers. Otherwise the targets of a
    // FixedRotation must be recorded too, or it would point at where they were in this run.
    const bool isInPhase = recording.end == RecordingEnd::hold && !recording.isTruncated &&
                           playback_.events.empty() && playback_.playedTimers.empty();
    if (!isInPhase) {
      recordTargets();
      recording = planRecording();
    }
    const std::vector<BakeClock> clocks = listClocks(recording);
    for (auto& [key, part] : parts_) {
      if (!part.isRecorded) continue;
      part.baked.clocks = clocks;
      part.baked.mayBeInactive = isInPhase && !part.sources.isArbitrary && recording.duration > 0;
    }
    plan_.recording = recording;
  }

  /// Records what the recorded FixedRotations point at, and every other one with the same sources.
  void recordTargets() {
    std::multimap<NodeId, Part*> partsByClock;
    std::vector<Part*> pending;
    for (auto& [key, part] : parts_) {
      if (!part.baked.isLinear) continue;
      if (part.isRecorded) pending.push_back(&part);
      for (const NodeId clock : part.sources.listClocks()) partsByClock.emplace(clock, &part);
    }
    DependencyClosure targets(dependencies_);
    while (!pending.empty()) {
      Part& part = *pending.back();
      pending.pop_back();
      if (!part.sources.readsOtherRows) continue;
      targets.addRow(part.baked.row);
      const auto recordAll = [&](auto begin, auto end) {
        for (auto entry = begin; entry != end; ++entry) {
          if (!std::exchange(entry->second->isRecorded, true)) pending.push_back(entry->second);
        }
        partsByClock.erase(begin, end);
      };
      if (part.sources.isTruncated) recordAll(partsByClock.begin(), partsByClock.end());
      for (const NodeId clock : part.sources.listClocks()) {
        recordAll(partsByClock.lower_bound(clock), partsByClock.upper_bound(clock));
      }
    }
    for (RowId row = 0; row < graph_.rows.size(); ++row) {
      if (!targets.hasRow(row) || runSources_.getPoseSources(row).isConstant()) continue;
      for (const bool isLinear : {false, true}) {
        parts_.try_emplace({row, isLinear}, BakedPart{row, isLinear, false})
            .first->second.isRecorded = true;
      }
    }
  }

  /// What is known, without simulating, of the sources of the recorded parts.
  struct RecordedSources {
    std::vector<RowId> rows;
    std::set<double> loopCycles;
    double settlingTime = 0;  ///< After it, no timer starts or stops by itself.
    bool isArbitrary = false;
  };

  [[nodiscard]] RecordedSources findRecordedSources() {
    RecordedSources found;
    DependencyClosure closure(dependencies_);
    std::set<NodeId> clocks;
    for (const auto& [key, part] : parts_) {
      if (!part.isRecorded) continue;
      const SourceSet sources = runSources_.getPoseSources(part.baked.row);
      found.isArbitrary |= sources.isArbitrary;
      found.rows.push_back(part.baked.row);
      if (sources.isArbitrary) closure.addRow(part.baked.row);
      for (const NodeId clock : sources.listClocks()) clocks.insert(clock);
    }
    InitialFieldSource fields(graph_);
    for (const NodeId node : closure.getNodes()) {
      const NodeType& type = graph_.getType(node);
      if (type.role == Role::orbit || getNodeKind(type) == NodeKind::timer) clocks.insert(node);
      if (type.role != Role::lookAt) continue;
      const Value timeFrame = fields.getReader(node).get("timeFrame");
      for (const double time : timeFrame.numbers()) {
        found.settlingTime = std::max(found.settlingTime, time - playback_.epoch);
      }
    }
    for (const NodeId clock : clocks) {
      const bool isOrbit = graph_.getType(clock).role == Role::orbit;
      const std::optional<TimerSchedule> schedule = runSources_.findSchedule(clock);
      if (schedule && !schedule->isScheduled) continue;
      const bool isEndless = isOrbit || (schedule ? std::isinf(schedule->end)
                                                  : describeTimer(fields.getReader(clock)).loop);
      if (isEndless) found.loopCycles.insert(runSources_.getCycle(clock));
      if (schedule) {
        found.settlingTime =
            std::max(found.settlingTime, isEndless ? schedule->begin : schedule->end);
      }
    }
    found.loopCycles.erase(0);
    return found;
  }

  [[nodiscard]] Recording planRecording() {
    const RecordedSources sources = findRecordedSources();
    const std::optional<double> period =
        sources.loopCycles.empty() ? 0 : findCommonPeriod(sources.loopCycles, getMaxPeriod());
    const double defaultDuration = std::min(naturalDuration_, Frames::maxDefaultDuration);
    const double maxDuration =
        requestedDuration_.value_or(sources.isArbitrary ? Frames::maxDefaultDuration : HUGE_VAL);
    const bool canStartOnce = playback_.epoch <= maxPlainStartTime || playback_.options.epoch;

    std::set<double> durations{sources.settlingTime};
    if (sources.isArbitrary) {
      // Events can take effect long after their time, for example through a follower.
      const double end = std::max(sources.settlingTime, naturalDuration_);
      durations = {playback_.events.empty() ? sources.settlingTime : end, end, end + 10,
                   end + observationDuration, std::min(maxDuration, end + observationDuration)};
    }
    for (const double duration : durations) {
      if (duration > maxDuration || (duration > 0 && !canStartOnce)) break;
      if ((sources.isArbitrary && isPeriodic(sources.rows, duration, 0)) ||
          (!sources.isArbitrary && period == 0)) {
        return {duration};
      }
      if (period > 0 && (!sources.isArbitrary || isPeriodic(sources.rows, duration, *period))) {
        return {duration, RecordingEnd::cycle, *period};
      }
    }
    const double duration = std::max(
        requestedDuration_.value_or(defaultDuration > 0 ? defaultDuration : observationDuration),
        playback_.options.fps.frame(1).time);
    const bool isOneShot = sources.loopCycles.empty() && naturalDuration_ > 0 && canStartOnce;
    return {duration, isOneShot ? RecordingEnd::hold : RecordingEnd::repeat, 0, true};
  }

  /// Whether the poses of `rows` repeat after `begin` seconds; for `period` 0, are constant.
  [[nodiscard]] bool isPeriodic(const std::vector<RowId>& rows, double begin, double period) const {
    Simulation simulation = playback_.simulate(rows);
    const Timeline later = buildSurveyTimeline(
        simulation, begin, begin + std::max(2 * period, observationDuration), rows.size());
    std::vector<double> times, expectedTimes;
    for (std::size_t i = 0; i < later.size(); ++i) {
      const double elapsed = later[i].time - begin;
      if (elapsed <= 0) continue;
      // At the end of a cycle, a timer's fraction is 1.
      const double cycleCount = period > 0 ? std::ceil(elapsed / period - 1e-9) - 1 : 0;
      times.push_back(later[i].time);
      expectedTimes.push_back(period > 0 ? later[i].time - cycleCount * period : begin);
    }
    const std::vector<Pose> expected = samplePoses(simulation, expectedTimes);
    return !findPoseMismatch(expected, samplePoses(simulation, times), 0.01 * tolerance_);
  }

  [[nodiscard]] std::vector<BakeClock> listClocks(const Recording& recording) const {
    constexpr BakeClock::Run run = BakeClock::Run::requested;
    const double epoch = playback_.epoch, duration = recording.duration;
    const bool isCalendar = epoch > maxPlainStartTime;
    if (recording.end == RecordingEnd::repeat) {
      // A timer that starts whole cycles before frame 0 has the fraction 1 there, so it gets a
      // margin.
      const double margin = isCalendar ? playback_.options.fps.frame(1).time : 0;
      const double cycle = duration + 2 * margin;
      return {{run, invalidNode, cycle, isCalendar ? std::fmod(epoch, cycle) - margin : epoch, true,
               -margin, duration}};
    }
    std::vector<BakeClock> clocks;
    if (duration > 0 || recording.end == RecordingEnd::hold) {
      clocks.push_back({run, invalidNode, duration, epoch, false, 0, duration});
    }
    if (recording.end == RecordingEnd::cycle) {
      const double startTime =
          isCalendar && duration == 0 ? std::fmod(epoch, recording.period) : epoch + duration;
      clocks.push_back({run, invalidNode, recording.period, startTime, true, duration,
                        duration + recording.period});
    }
    return clocks;
  }

  const DependencyGraph& dependencies_;
  const SceneGraph& graph_;
  const Playback& playback_;
  MotionSourceTable possibleSources_;
  MotionSourceTable runSources_;
  double naturalDuration_;
  double tolerance_;
  std::optional<double> requestedDuration_;
  std::map<std::pair<RowId, bool>, Part> parts_;
  std::set<NodeId> playableTimers_;
  BakePlan plan_;
};

}  // namespace

BakePlan planBake(const DependencyGraph& dependencies, const Playback& playback,
                  double naturalDuration, std::optional<double> requestedDuration,
                  double tolerance) {
  return BakePlanner(dependencies, playback, naturalDuration, requestedDuration, tolerance).plan();
}

}  // namespace orrery::bake
