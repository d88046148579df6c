// The scene is sampled at the golden's times. Where the scene needs more than the golden has, it is
// compared with itself, in a way that holds for the recorded scene: an input that the golden lacks
// changes nothing, the motion repeats after the last time, and it is smooth between two frames.
#include "tools/compare/golden_checker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "tools/compare/playback_comparison.hpp"

namespace orrery {
namespace {

/// Follows the recorded segments of one track through the scene's samples.
class SegmentChecker {
 public:
  SegmentChecker(std::span<const Golden::Segment> segments, std::size_t slot, std::size_t sceneSide)
      : segments_(segments), slot_(slot), sceneSide_(sceneSide) {}

  [[nodiscard]] bool isConstant() const {
    return segments_.size() == 1 && segments_.front().digest.empty();
  }

  void add(DifferenceAccumulator& accumulator, std::uint64_t index, Moment moment, Numbers values) {
    const Golden::Segment& segment = segments_[segmentIndex_];
    const bool isLast = index == segment.end;
    if (segment.digest.empty() || isLast) {
      const double excess = accumulator.addSample(slot_, moment, order(values, segment.lastValue));
      if (excess <= 1) noise_ = std::max(noise_, excess);
    }
    if (isLast) ++segmentIndex_;
    if (segment.digest.empty()) return;
    if (open_.sampleCount++ == 0) open_.start = moment.time;
    addToDigest(open_.digest, index, values);
    open_.peak.resize(open_.digest.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      open_.peak[i] = std::max(open_.peak[i], std::abs(values[i]));
    }
    if (!isLast) return;
    open_.segment = &segment;
    open_.end = moment;
    sums_.push_back(std::exchange(open_, {}));
  }

  /// The digests are judged last, when the segments' last values have shown how large the
  /// differences within the tolerance are.
  void finish(DifferenceAccumulator& accumulator, const Tolerance& tolerance) const {
    constexpr std::size_t minSegmentsForEstimate = 4;
    const bool isNoiseUnknown =
        tolerance.hasStatedPrecision() ||
        (tolerance.isExplicit() && segments_.size() < minSegmentsForEstimate);
    for (const Sum& sum : sums_) {
      accumulator.addDigest(slot_,
                            {order(sum.digest, sum.segment->digest), sum.segment->lastValue,
                             sum.peak, sum.sampleCount, sum.start, sum.end},
                            isNoiseUnknown ? 1 : noise_);
    }
  }

 private:
  struct Sum {
    const Golden::Segment* segment = nullptr;
    std::vector<double> digest{};
    std::vector<double> peak{};
    std::size_t sampleCount = 0;
    double start = 0;
    Moment end{};
  };

  [[nodiscard]] DifferenceAccumulator::Pair order(Numbers actual, Numbers recorded) const {
    return sceneSide_ == 0 ? std::array{actual, recorded} : std::array{recorded, actual};
  }

  std::span<const Golden::Segment> segments_;
  std::size_t slot_;
  std::size_t sceneSide_;
  std::size_t segmentIndex_ = 0;
  Sum open_;
  std::vector<Sum> sums_;
  double noise_ = 0;
};

/// The part of `pass` after `time`.
ComparisonPass dropSamplesUpTo(ComparisonPass pass, double time) {
  const std::int64_t dropped =
      std::clamp<std::int64_t>(pass.rate.at(time).frame + 1 - pass.firstFrame, 0, pass.frameCount);
  pass.firstFrame += dropped;
  pass.frameCount -= dropped;
  std::erase_if(pass.extraTimes, [&](double extra) { return extra <= time; });
  return pass;
}

class GoldenChecker {
 public:
  GoldenChecker(Session& session, ScenarioRunner& runner, const Golden& golden,
                const ScenarioBatch& batch)
      : session_(session),
        runner_(runner),
        batch_(batch),
        sceneSide_(session.getLeadingSide()),
        scene_(*session.outlines[sceneSide_]),
        recorded_(*session.outlines[1 - sceneSide_]) {
    const Golden::RecordedScenario* record = batch.scenarios.front()->record;
    passes_ = record != nullptr ? golden.passLists[record->passListIndex]
                                : planPasses(batch.coverage, session.options.frames, session.rate);
    findRecords();
  }

  void check() {
    for (std::size_t pass = 0; pass < passes_.size(); ++pass) {
      if (batch_.scenarios.front()->record != nullptr) checkRecordedTracks(pass);
      checkUnrecordedTracks(passes_[pass]);
    }
    const bool hasSameExtent =
        scene_.isGltf == recorded_.isGltf && scene_.endTime == 0 && recorded_.endTime == 0;
    if (differences_.empty() && hasSameExtent && isOpenEnded(session_.options.frames)) {
      checkLaterTimes();
      if (!session_.tolerance.hasStatedPrecision()) checkBetweenFrames();
    }
    batch_.storeResults(passes_, std::move(differences_));
  }

 private:
  void findRecords() {
    std::map<TrackId, const Golden::RecordedTrack*> records;
    for (const PlannedScenario* scenario : batch_.scenarios) {
      std::unordered_map<SignalId, const Golden::RecordedTrack*> bySignal;
      for (std::size_t i = 0; scenario->record != nullptr && i < scenario->record->tracks.size();
           ++i) {
        bySignal.emplace(scenario->record->tracks[i].signal, &scenario->record->tracks[i]);
      }
      for (const TrackId track : scenario->tracks) {
        const auto found = bySignal.find(session_.tracks[track].signals[1 - sceneSide_]);
        if (found != bySignal.end()) {
          records.emplace(track, found->second);
        } else if (scenario->kind == Scenario::Kind::idle) {
          records.emplace(track, &makeConstantRecord(session_.tracks[track]));
        } else {
          unrecordedTracks_.push_back(track);
        }
      }
    }
    std::ranges::sort(unrecordedTracks_);
    for (const auto& [track, record] : records) {
      recordedTracks_.push_back(track);
      records_.push_back(record);
    }
  }

  const Golden::RecordedTrack& makeConstantRecord(const ComparedTrack& track) {
    const SignalId signal = track.signals[1 - sceneSide_];
    if (!recorded_.isConstant(signal)) {
      throw Error("not-recorded", fmt::format("the golden was recorded without '{}'", track.label),
                  {}, "select only what was recorded, or record it again with --update");
    }
    Golden::RecordedTrack& record = constantRecords_.emplace_back();
    for (const ComparisonPass& pass : passes_) {
      record.segmentsByPass.push_back(
          {{pass.getSampleCount() - 1, recorded_.getSignal(signal).initialValue}});
    }
    return record;
  }

  [[nodiscard]] SignalRequest makePlayback(std::span<const TrackId> tracks,
                                           const ComparisonPass& pass) {
    return runner_.makePlayback(batch_, sceneSide_, tracks, pass);
  }

  /// They must move as they do without the input that the golden lacks.
  void checkUnrecordedTracks(const ComparisonPass& pass) {
    if (unrecordedTracks_.empty()) return;
    std::array playbacks{makePlayback(unrecordedTracks_, pass),
                         makePlayback(unrecordedTracks_, pass)};
    Scenario& input = playbacks[1 - sceneSide_].input = {};
    for (const PlannedScenario* scenario : batch_.scenarios) {
      input.events.append_range(
          runner_.makeInput(*scenario, 1 - sceneSide_, !pass.isSparse).events);
    }
    comparePlaybacks(session_, pass, unrecordedTracks_, playbacks, {}, differences_);
  }

  void checkRecordedTracks(std::size_t passIndex) {
    constexpr std::size_t slotsPerTask = 64;
    const ComparisonPass& pass = passes_[passIndex];
    const bool isLimited = batch_.coverage.timeLimit > 0 && !recorded_.isGltf;
    const double timeLimit = isLimited ? batch_.coverage.timeLimit * (1 + 1e-7) : HUGE_VAL;
    SignalSampler sampler(makePlayback(recordedTracks_, pass), pass.rate);
    DifferenceAccumulator accumulator(session_, recordedTracks_);
    std::vector<SegmentChecker> checkers;
    checkers.reserve(records_.size());
    for (const Golden::RecordedTrack* record : records_) {
      checkers.emplace_back(record->segmentsByPass[passIndex], checkers.size(), sceneSide_);
    }
    const auto checkBlock = [&](std::size_t firstIndex, std::span<const Moment> moments) {
      moments = moments.first(std::ranges::upper_bound(moments, timeLimit, {}, &Moment::time) -
                              moments.begin());
      if (moments.empty()) return;
      sampler.sample(moments);
      if (firstIndex == 0) accumulator.measureAncestors(sampler);
      session_.threadPool.forEach(
          (checkers.size() + slotsPerTask - 1) / slotsPerTask, checkers.size() * moments.size(),
          [&](std::size_t task) {
            std::vector<double> buffer;
            const std::size_t end = std::min(checkers.size(), (task + 1) * slotsPerTask);
            for (std::size_t slot = task * slotsPerTask; slot < end; ++slot) {
              const bool isConstant = checkers[slot].isConstant() && sampler.isConstant(slot);
              const std::size_t count = !isConstant ? moments.size() : firstIndex == 0 ? 1 : 0;
              for (std::size_t i = 0; i < count; ++i) {
                checkers[slot].add(accumulator, firstIndex + i, moments[i],
                                   sampler.read(i, slot, buffer));
              }
            }
          });
    };
    forEachBlock(session_, pass, sampler.getMomentsPerBlock(), checkBlock);
    for (const SegmentChecker& checker : checkers) checker.finish(accumulator, session_.tolerance);
    accumulator.moveResultsTo(differences_);
  }

  /// Checks the tracks whose motion in the scene lasts longer than the golden.
  void checkLaterTimes() {
    const Moment last = passes_.back().getLastMoment();
    const double margin = session_.rate.frame(1).time + 1e-9 * last.time;
    std::map<double, std::vector<TrackId>> tracksByPeriod;
    Coverage coverage = batch_.coverage;
    coverage.endTime = coverage.timeLimit = 0;
    for (const PlannedScenario* scenario : batch_.scenarios) {
      const auto& [trigger, reach, gesture, sensors] = scenario->sides[sceneSide_];
      if (!reach && scenario->kind != Scenario::Kind::idle) continue;
      const std::vector<TrackTiming> timings =
          runner_.getAnalysis(sceneSide_)
              .computeTrackTimings(reach ? &*reach : nullptr,
                                   gesture.events.empty() ? 0 : gesture.events.back().time);
      for (TrackId i = 0; i < timings.size(); ++i) {
        const TrackId track = reach ? reach->tracks[i] : i;
        if (std::min(timings[i].endTime, maxComparedTime) <= last.time + margin) continue;
        const auto found = std::ranges::lower_bound(recordedTracks_, track);
        if (found == recordedTracks_.end() || *found != track) {
          coverage.endTime = std::max(coverage.endTime, timings[i].endTime);
          continue;
        }
        const double period = records_[found - recordedTracks_.begin()]->finalPeriod;
        if (period <= last.time) {
          tracksByPeriod[period].push_back(track);
          coverage.endTime = std::max(coverage.endTime, timings[i].endTime);
        } else if (timings[i].firstCycleEnd > last.time + margin) {
          addDifference(differences_, track,
                        {.moment = last,
                         .detail = fmt::format("the scene's motion lasts until t = {:g}, after "
                                               "the golden's last time",
                                               timings[i].firstCycleEnd)});
        }
      }
    }
    if (coverage.endTime == 0) return;
    for (const ComparisonPass& whole : planPasses(coverage, {}, session_.rate)) {
      const ComparisonPass pass = dropSamplesUpTo(whole, last.time);
      if (pass.getSampleCount() == 0) continue;
      for (auto& [period, tracks] : tracksByPeriod) {
        std::ranges::sort(tracks);
        std::array playbacks{makePlayback(tracks, pass), makePlayback(tracks, pass)};
        playbacks[1 - sceneSide_].mapTime = [&, period](double time) {
          return period == 0 ? last.time : time - period;
        };
        comparePlaybacks(session_, pass, tracks, playbacks, {}, differences_);
      }
      checkUnrecordedTracks(pass);
    }
  }

  /// Checks the scene's key intervals that lie between two frames, where the golden has no sample.
  /// There a value must be near those of the four frames around it.
  void checkBetweenFrames() {
    const ComparisonPass& recordedPass = passes_.front();
    const FrameRate rate = recordedPass.rate;
    ComparisonPass pass{
        .rate = rate,
        .extraTimes =
            planPasses(batch_.coverage, session_.options.frames, rate).front().extraTimes};
    const auto getFrameTime = [rate](double time, int offset) {
      return rate.frame(rate.at(time).frame + offset).time;
    };
    std::erase_if(pass.extraTimes, [&](double time) {
      const auto next = std::ranges::lower_bound(recordedPass.extraTimes, getFrameTime(time, 0));
      return next != recordedPass.extraTimes.end() && *next <= getFrameTime(time, 1);
    });
    if (pass.extraTimes.empty() || recordedTracks_.empty()) return;
    const auto makeTimeMap = [&](int offset) {
      return [&, offset](double time) { return getFrameTime(time, offset); };
    };
    std::array playbacks{makePlayback(recordedTracks_, pass), makePlayback(recordedTracks_, pass)};
    playbacks[1 - sceneSide_].mapTime = makeTimeMap(0);
    comparePlaybacks(session_, pass, recordedTracks_, playbacks,
                     {1 - sceneSide_, {makeTimeMap(-1), makeTimeMap(1), makeTimeMap(2)}, 2},
                     differences_);
  }

  Session& session_;
  ScenarioRunner& runner_;
  const ScenarioBatch& batch_;
  std::size_t sceneSide_;
  const Outline& scene_;
  const Outline& recorded_;
  std::vector<ComparisonPass> passes_;
  std::vector<TrackId> recordedTracks_;
  std::vector<const Golden::RecordedTrack*> records_;  // For each of `recordedTracks_`.
  std::deque<Golden::RecordedTrack> constantRecords_;
  std::vector<TrackId> unrecordedTracks_;  // Only the scene's input reaches them.
  TrackDifferences differences_;
};

}  // namespace

void checkAgainstGolden(Session& session, ScenarioRunner& runner, const Golden& golden,
                        const ScenarioBatch& batch) {
  GoldenChecker(session, runner, golden, batch).check();
}

}  // namespace orrery
