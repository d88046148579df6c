#include "tools/compare/dump_comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "tools/compare/dump_cursor.hpp"
#include "tools/compare/pairing.hpp"
#include "tools/compare/row_signatures.hpp"

namespace orrery {
namespace {

/// Brings both sides to the same moments, block after block.
class DumpLockstep {
 public:
  /// `rows` are the rows to pose on each side.
  DumpLockstep(const Session& session, std::array<Input, 2>& inputs,
               const std::array<std::vector<SignalId>, 2>& rows, bool printsOutput)
      : inputs_(inputs), rate_(session.rate) {
    for (std::size_t side = 0; side < 2; ++side) {
      if (inputs[side].dump) {
        cursors_[side].emplace(*inputs[side].dump, inputs[side].name, session.options.frames);
        dumpSources_[side].columns.assign(rows[side].begin(), rows[side].end());
        sources_[side] = &dumpSources_[side];
      } else {
        sources_[side] = &sampler_.emplace(
            SignalRequest{
                .side = session.scenes[side], .signals = rows[side], .printsOutput = printsOutput},
            rate_);
      }
    }
  }

  [[nodiscard]] const std::array<const SampleSource*, 2>& getSources() const { return sources_; }
  [[nodiscard]] Simulation* findSimulation() {
    return sampler_ ? &sampler_->getSimulation() : nullptr;
  }

  /// Advances the sources, and returns their moments. Empty at the end.
  std::span<const Moment> next() {
    std::size_t count = sampler_ ? sampler_->getMomentsPerBlock() : SIZE_MAX;
    for (std::size_t side = 0; side < 2; ++side) {
      if (!cursors_[side]) continue;
      dumpSources_[side].block = cursors_[side]->peek();
      count = std::min(count, dumpSources_[side].block.moments.size());
    }
    if (!sampler_) requireSameTimes(count);
    if (count == 0) return {};
    for (std::size_t side = 0; side < 2; ++side) {
      if (!cursors_[side]) continue;
      dumpSources_[side].block = dumpSources_[side].block.sliceMoments(0, count);
      cursors_[side]->skip(count);
    }
    if (sampler_) {
      moments_.clear();
      for (const Moment moment : dumpSources_[cursors_[0] ? 0 : 1].block.moments) {
        moments_.push_back(rate_.at(moment.time));
      }
      sampler_->sample(moments_);
    }
    return sources_[0]->block.moments;
  }

  void requireCompleteLastNumbers() const {
    for (std::size_t side = 0; side < 2; ++side) {
      if (!cursors_[side] || !inputs_[side].dump->getUnterminatedColumn()) continue;
      const SampleSource& own = *sources_[side];
      const SampleSource& other = *sources_[1 - side];
      for (std::size_t slot = 0; slot < own.columns.size(); ++slot) {
        cursors_[side]->requireCompleteLastNumber(
            own.block, own.columns[slot],
            other.block.pose(own.block.moments.size() - 1, other.columns[slot]));
      }
    }
  }

 private:
  void requireSameTimes(std::size_t count) const {
    const std::span<const Moment> a = dumpSources_[0].block.moments;
    const std::span<const Moment> b = dumpSources_[1].block.moments;
    std::size_t i = 0;
    while (i < count && isSameTime(a[i].time, b[i].time)) ++i;
    if (i == count && (count != 0 || a.size() == b.size())) return;
    const std::size_t lacking = (count == 0 ? a.empty() : a[i].time > b[i].time) ? 0 : 1;
    throw Error("missing-time",
                fmt::format("the dump {} no rows at t = {}, which '{}' has",
                            count == 0 ? "is truncated: it has" : "has",
                            (lacking == 0 ? b : a)[i].time, inputs_[1 - lacking].name),
                {.file = inputs_[lacking].name},
                "select times that both have with --start, --duration or --at");
  }

  std::array<Input, 2>& inputs_;
  FrameRate rate_;
  std::array<std::optional<DumpCursor>, 2> cursors_;
  std::array<SampleSource, 2> dumpSources_;
  std::optional<SignalSampler> sampler_;
  std::array<const SampleSource*, 2> sources_{};
  std::vector<Moment> moments_;
};

}  // namespace

PlannedScenario compareWithDump(Session& session, std::array<Input, 2>& inputs) {
  PlannedScenario idle{.tracks = std::vector<TrackId>(session.tracks.size())};
  std::iota(idle.tracks.begin(), idle.tracks.end(), TrackId{0});
  DumpLockstep lockstep(session, inputs,
                        {session.listSignals(idle.tracks, 0), session.listSignals(idle.tracks, 1)},
                        true);
  std::array<Precision, 2> precisions{};
  const DifferenceAccumulator::SlackFunction computeRounding =
      [&](std::size_t, std::size_t, const DifferenceAccumulator::Pair& poses,
          std::vector<double>& slack) {
        slack.resize(poses[0].size());
        for (std::size_t i = 0; i < slack.size(); ++i) {
          slack[i] =
              precisions[0].getMaxError(poses[0][i]) + precisions[1].getMaxError(poses[1][i]);
        }
      };
  DifferenceAccumulator accumulator(session, idle.tracks);
  for (std::span<const Moment> moments; !(moments = lockstep.next()).empty();) {
    lockstep.requireCompleteLastNumbers();
    for (std::size_t side = 0; side < 2; ++side) {
      if (inputs[side].dump) precisions[side] = inputs[side].dump->getPrecision();
    }
    const bool isRounded = precisions[0].digits != 0 || precisions[1].digits != 0;
    accumulator.addBlocks(lockstep.getSources(), moments, isRounded ? computeRounding : nullptr);
    if (idle.sampleCount == 0) idle.start = moments.front();
    idle.sampleCount += moments.size();
    idle.end = moments.back();
  }
  accumulator.moveResultsTo(idle.differences);

  const Simulation* simulation = lockstep.findSimulation();
  if (simulation != nullptr && isOpenEnded(session.options.frames)) {
    const double duration = simulation->naturalDuration();
    if (duration > session.rate.frame(idle.end.frame + 1).time) {
      session.notes.push_back(
          fmt::format("the dump ends at t = {:g}, and the scene's longest cycle lasts {:g} s",
                      idle.end.time, duration));
    }
  }
  return idle;
}

std::array<RowSignatures, 2> computeDumpSignatures(const Session& session,
                                                   std::array<Input, 2>& inputs) {
  const std::array rows{findInterchangeableRows(*session.outlines[0]),
                        findInterchangeableRows(*session.outlines[1])};
  if (rows[0].empty() || rows[1].empty()) return {};
  const bool canReopen = std::ranges::all_of(
      inputs, [](const Input& input) { return !input.dump || input.isRegularFile; });
  std::array averagers{PoseAverager(rows[0]), PoseAverager(rows[1])};
  try {
    if (canReopen) {
      DumpLockstep lockstep(session, inputs, rows, false);
      while (!lockstep.next().empty()) {
        for (std::size_t side = 0; side < 2; ++side) {
          averagers[side].add(lockstep.getSources()[side]->block,
                              lockstep.getSources()[side]->columns);
        }
      }
    } else {
      const Moment first = inputs[inputs[0].dump ? 0 : 1].dump->peekFirstFrame().moments.front();
      for (std::size_t side = 0; side < 2; ++side) {
        if (inputs[side].dump) {
          averagers[side].add(inputs[side].dump->peekFirstFrame(),
                              std::vector<std::size_t>(rows[side].begin(), rows[side].end()));
          continue;
        }
        SignalSampler sampler({.side = session.scenes[side], .signals = rows[side]}, session.rate);
        sampler.sample(std::array{session.rate.at(first.time)});
        averagers[side].add(sampler.block, sampler.columns);
      }
    }
  } catch (const Error&) {
    // The comparison reports the error if it concerns the compared rows.
    averagers = {PoseAverager({}), PoseAverager({})};
  }
  for (Input& input : inputs) {
    if (input.dump && canReopen) input.reopenDump(session.threadPool);
  }
  return {std::move(averagers[0]).finish(), std::move(averagers[1]).finish()};
}

}  // namespace orrery
