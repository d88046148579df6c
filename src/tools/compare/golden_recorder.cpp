#include "tools/compare/golden_recorder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tools/compare/playback_comparison.hpp"
#include "tools/compare/row_signatures.hpp"

namespace orrery {
namespace {

/// Divides the samples of one track into a bounded number of segments, in a single pass. Segments
/// have about the same number of changes, so that they concentrate where the track moves.
class SegmentRecorder {
 public:
  explicit SegmentRecorder(std::size_t maxSegmentCount) : maxSegmentCount_(maxSegmentCount) {}

  void add(std::uint64_t index, Numbers values) {
    const bool isChange = index != 0 && !std::ranges::equal(values, open_.segment.lastValue);
    const bool endsInitialRun = closed_.empty() && keepsInitialRun();
    if (isChange && open_.isConstant && sampleCount_ != 0 &&
        (endsInitialRun || sampleCount_ >= 4 * changesPerSegment_)) {
      close();
    }
    if (isChange || index == 0) open_.segment.lastValue.assign(values.begin(), values.end());
    open_.isConstant = sampleCount_ == 0 || (open_.isConstant && !isChange);
    open_.segment.end = index;
    addToDigest(open_.segment.digest, index, values);
    ++sampleCount_;
    changeCount_ += isChange ? 1 : 0;
    if (changeCount_ >= changesPerSegment_) close();
  }

  [[nodiscard]] std::vector<Golden::Segment> finish() && {
    if (sampleCount_ != 0) closed_.push_back(std::move(open_));
    std::vector<Golden::Segment> segments;
    for (auto& [segment, isConstant] : closed_) {
      if (isConstant) segment.digest.clear();
      const bool continuesConstant = isConstant && !segments.empty() &&
                                     segments.back().digest.empty() &&
                                     segments.back().lastValue == segment.lastValue;
      if (continuesConstant) segments.pop_back();
      segments.push_back(std::move(segment));
    }
    return segments;
  }

 private:
  struct Entry {
    Golden::Segment segment{};
    bool isConstant = true;
  };

  /// Whether the samples before the first change have a segment of their own.
  [[nodiscard]] bool keepsInitialRun() const { return maxSegmentCount_ > 4; }

  void close() {
    closed_.push_back(open_);
    open_.segment.digest.clear();
    sampleCount_ = changeCount_ = 0;
    if (closed_.size() < maxSegmentCount_) return;
    changesPerSegment_ *= 2;
    std::size_t kept = keepsInitialRun() ? 1 : 0;
    for (std::size_t i = kept; i < closed_.size(); i += 2) {
      Entry merged = std::move(closed_[std::min(i + 1, closed_.size() - 1)]);
      if (i + 1 < closed_.size()) {
        const auto& [earlier, isConstant] = closed_[i];
        std::vector<double>& digest = merged.segment.digest;
        digest.resize(std::max(digest.size(), earlier.digest.size()));
        for (std::size_t j = 0; j < earlier.digest.size(); ++j) digest[j] += earlier.digest[j];
        merged.isConstant =
            merged.isConstant && isConstant && earlier.lastValue == merged.segment.lastValue;
      }
      closed_[kept++] = std::move(merged);
    }
    closed_.resize(kept);
  }

  std::size_t maxSegmentCount_;
  std::uint64_t changesPerSegment_ = 1;
  std::vector<Entry> closed_;
  Entry open_;
  std::uint64_t sampleCount_ = 0;  // In `open_`, as is `changeCount_`.
  std::uint64_t changeCount_ = 0;
};

/// Shares a budget of stored numbers between the tracks that move.
std::vector<SegmentRecorder> makeRecorders(const SignalSampler& sampler, std::size_t trackCount) {
  constexpr std::size_t maxNarrowWidth = 48;
  constexpr std::size_t narrowBudget = 12'000;
  constexpr std::size_t wideBudget = 40'000;
  std::vector<std::size_t> widths;
  std::array<std::size_t, 2> totalWidths{1, 1};
  std::vector<double> buffer;
  for (std::size_t slot = 0; slot < trackCount; ++slot) {
    widths.push_back(sampler.isConstant(slot) ? 0 : sampler.read(0, slot, buffer).size());
    totalWidths[widths.back() > maxNarrowWidth ? 1 : 0] += widths.back();
  }
  std::vector<SegmentRecorder> recorders;
  recorders.reserve(trackCount);
  for (const std::size_t width : widths) {
    recorders.emplace_back(width > maxNarrowWidth
                               ? std::clamp<std::size_t>(wideBudget / totalWidths[1], 2, 64)
                               : std::clamp<std::size_t>(narrowBudget / totalWidths[0], 8, 128));
  }
  return recorders;
}

std::vector<std::vector<Golden::Segment>> recordPass(Session& session, const ComparisonPass& pass,
                                                     SignalRequest playback) {
  constexpr std::size_t slotsPerTask = 64;
  const std::size_t trackCount = playback.signals.size();
  SignalSampler sampler(std::move(playback), pass.rate);
  std::vector<SegmentRecorder> recorders;
  const auto recordBlock = [&](std::size_t firstIndex, std::span<const Moment> moments) {
    sampler.sample(moments);
    if (firstIndex == 0) recorders = makeRecorders(sampler, trackCount);
    session.threadPool.forEach(
        (trackCount + slotsPerTask - 1) / slotsPerTask, trackCount * moments.size(),
        [&](std::size_t task) {
          std::vector<double> buffer;
          const std::size_t end = std::min(trackCount, (task + 1) * slotsPerTask);
          for (std::size_t slot = task * slotsPerTask; slot < end; ++slot) {
            const std::size_t count = !sampler.isConstant(slot) ? moments.size()
                                      : firstIndex == 0         ? 1
                                                                : 0;
            for (std::size_t i = 0; i < count; ++i) {
              recorders[slot].add(firstIndex + i, sampler.read(i, slot, buffer));
            }
          }
        });
  };
  forEachBlock(session, pass, sampler.getMomentsPerBlock(), recordBlock);
  std::vector<std::vector<Golden::Segment>> segments;
  for (SegmentRecorder& recorder : recorders) {
    segments.push_back(std::move(recorder).finish());
    segments.back().back().end = pass.getSampleCount() - 1;
  }
  return segments;
}

bool isAlwaysConstant(const Golden::RecordedTrack& track) {
  return std::ranges::all_of(track.segmentsByPass,
                             [](const std::vector<Golden::Segment>& segments) {
                               return segments.size() == 1 && segments.front().digest.empty();
                             });
}

}  // namespace

Golden recordGolden(Session& session) {
  Golden golden;
  ScenarioRunner runner(session);
  MotionAnalysis& analysis = runner.getAnalysis(0);
  std::unordered_map<const PlannedScenario*, Golden::RecordedScenario> records;
  const std::deque<PlannedScenario> scenarios = runner.run([&](const ScenarioBatch& batch) {
    std::vector<ComparisonPass> passes =
        planPasses(batch.coverage, session.options.frames, session.rate);
    std::vector<Golden::RecordedTrack> tracks(batch.tracks.size());
    for (const ComparisonPass& pass : passes) {
      auto segments = recordPass(session, pass, runner.makePlayback(batch, 0, batch.tracks, pass));
      for (std::size_t slot = 0; slot < tracks.size(); ++slot) {
        tracks[slot].segmentsByPass.push_back(std::move(segments[slot]));
      }
    }
    for (const PlannedScenario* scenario : batch.scenarios) {
      Golden::RecordedScenario& record = records[scenario];
      record.passListIndex = static_cast<std::uint32_t>(golden.passLists.size());
      for (const TrackId id : scenario->tracks) {
        const auto slot = std::ranges::lower_bound(batch.tracks, id) - batch.tracks.begin();
        Golden::RecordedTrack& track = record.tracks.emplace_back(std::move(tracks[slot]));
        track.signal = session.tracks[id].signals[0];
        track.finalPeriod = isAlwaysConstant(track) ? 0 : analysis.getFinalPeriod(id);
      }
    }
    golden.passLists.push_back(std::move(passes));
  });

  golden.triggers = analysis.getTriggers();
  for (const PlannedScenario& scenario : scenarios) {
    const auto& [trigger, reach, gesture, sensors] = scenario.sides[0];
    const auto recordIndex = static_cast<std::uint32_t>(golden.scenarios.size());
    if (trigger != nullptr) {
      golden.triggers[trigger - analysis.getTriggers().data()].recordIndex = recordIndex;
    } else if (scenario.isSequence) {
      golden.triggers.push_back(
          {.label = scenario.name, .kind = Trigger::Kind::sequence, .recordIndex = recordIndex});
    }
    Golden::RecordedScenario& record = golden.scenarios.emplace_back(std::move(records[&scenario]));
    record.gesture = gesture;
    record.isPartlyStarted = scenario.isPartlyStarted;
    if (!scenario.error) continue;
    // Without the location, so that the bytes do not depend on the scene's path.
    record.error = fmt::format("{} [{}]", scenario.error->message, scenario.error->code);
    record.fingerprint = analysis.computeFingerprint(*reach);
    for (const TrackId id : scenario.tracks)
      record.tracks.push_back({session.tracks[id].signals[0]});
    if (const auto& onWarning = session.options.play.onWarning) {
      onWarning(
          {Severity::warning, "scenario-not-compared", scenario.error->location,
           fmt::format("the scenario '{}' is not recorded: {}", scenario.name, record.error)});
    }
  }
  golden.epoch = session.epoch;
  golden.outline = *session.outlines[0];
  golden.signatures = computeSceneSignatures(session, 0);
  return golden;
}

}  // namespace orrery
