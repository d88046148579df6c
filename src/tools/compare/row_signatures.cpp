#include "tools/compare/row_signatures.hpp"

#include <algorithm>
#include <bit>

#include "tools/compare/pairing.hpp"
#include "tools/compare/playback_comparison.hpp"

namespace orrery {
namespace {

double computeTimeWeight(double time) {
  return 0.5 + hashToUnitInterval(std::bit_cast<std::uint32_t>(static_cast<float>(time)));
}

/// Part of the golden format: geometrically spaced times up to a minute, between frames.
ComparisonPass makeSignaturePass(FrameRate rate) {
  constexpr int sampleCount = 40;
  ComparisonPass pass{.rate = rate, .extraTimes = {0, 0.0713}, .isSparse = true};
  while (pass.extraTimes.size() < sampleCount) {
    pass.extraTimes.push_back(pass.extraTimes.back() * 1.1931);
  }
  return pass;
}

/// The weighted mean of a pose, or in element 0 that of a weighted mean of another signal.
using SignalMeans = std::unordered_map<SignalId, Pose>;

SignalMeans averageSignals(const Session& session, SignalRequest playback,
                           const ComparisonPass& pass) {
  const std::vector<SignalId> signals = playback.signals;
  SignalSampler sampler(std::move(playback), pass.rate);
  std::vector<Pose> sums(signals.size());
  std::vector<double> buffer;
  forEachBlock(
      session, pass, sampler.getMomentsPerBlock(),
      [&](std::size_t, std::span<const Moment> moments) {
        sampler.sample(moments);
        for (std::size_t index = 0; index < moments.size(); ++index) {
          const double weight =
              computeTimeWeight(moments[index].time) / static_cast<double>(pass.getSampleCount());
          for (std::size_t slot = 0; slot < signals.size(); ++slot) {
            const Numbers values = sampler.read(index, slot, buffer);
            const bool isPose = slot < sampler.columns.size();
            for (std::size_t i = 0; i < values.size(); ++i) {
              sums[slot][isPose ? i : 0] +=
                  weight * values[i] *
                  (isPose ? 1 : hashToUnitInterval(i % 3) / static_cast<double>(values.size()));
            }
          }
        }
      });
  SignalMeans means;
  for (std::size_t slot = 0; slot < signals.size(); ++slot) means[signals[slot]] = sums[slot];
  return means;
}

/// The means without input, plus the change that each scenario makes to them.
SignalMeans averageAllScenarios(Session& session) {
  const ComparisonPass pass = makeSignaturePass(session.rate);
  ScenarioRunner runner(session);
  SignalMeans idle;
  SignalMeans total;
  (void)runner.run([&](const ScenarioBatch& batch) {
    const SignalMeans means =
        averageSignals(session, runner.makePlayback(batch, 0, batch.tracks, pass), pass);
    if (batch.scenarios.front()->kind == Scenario::Kind::idle) idle = total = means;
    for (const auto& [signal, mean] : means) {
      for (std::size_t i = 0; i < mean.size(); ++i) total[signal][i] += mean[i] - idle[signal][i];
    }
  });
  return total;
}

}  // namespace

PoseAverager::PoseAverager(std::span<const std::uint32_t> rows) {
  for (const std::uint32_t row : rows) signatures_.push_back({.row = row});
}

void PoseAverager::add(const Block& block, std::span<const std::size_t> columns) {
  for (std::size_t index = 0; index < block.moments.size(); ++index) {
    const double weight = computeTimeWeight(block.moments[index].time);
    totalWeight_ += weight;
    for (std::size_t slot = 0; slot < columns.size(); ++slot) {
      const Pose& pose = block.pose(index, columns[slot]);
      for (std::size_t i = 0; i < pose.size(); ++i)
        signatures_[slot].meanPose[i] += weight * pose[i];
    }
  }
}

RowSignatures PoseAverager::finish() && {
  if (totalWeight_ == 0) return {};
  for (RowSignature& signature : signatures_) {
    for (double& number : signature.meanPose) number /= totalWeight_;
  }
  return std::move(signatures_);
}

RowSignatures computeSceneSignatures(const Session& session, std::size_t side) {
  SceneSide* scene = session.scenes[side];
  Outline& outline = scene->getOutline();
  const std::vector<std::uint32_t> rows = findInterchangeableRows(outline);
  if (rows.empty()) return {};
  CompareOptions options;
  options.play.epoch = session.epoch;
  Session own{.options = options,
              .threadPool = session.threadPool,
              .outlines = {&outline, &outline},
              .scenes = {scene, scene},
              .rate = session.rate};
  buildTracks(own, pairRowsByLabel(own));
  const auto isInterchangeable = [&](std::uint32_t row) {
    return std::ranges::binary_search(rows, row);
  };
  std::erase_if(own.tracks, [&](const ComparedTrack& track) {
    return track.channel == Channel::pose && !isInterchangeable(track.signals[0]);
  });
  SignalMeans means;
  try {
    means = averageAllScenarios(own);
  } catch (const Error&) {
    return {};
  }

  std::vector<double> otherChannels(outline.rows.size());
  for (auto id = static_cast<SignalId>(outline.rows.size()); id < outline.getSignalCount(); ++id) {
    const Outline::Signal& signal = outline.getSignal(id);
    if (signal.isConstant && signal.initialValue.size() == 1) means[id][0] = signal.initialValue[0];
    const double weight = 0.5 + hashToUnitInterval(hashText(signal.fieldName));
    for (const std::uint32_t owner : signal.owners) {
      if (owner != invalidIndex && !signal.isRigid) otherChannels[owner] += weight * means[id][0];
    }
  }
  RowSignatures signatures;
  for (const std::uint32_t row : rows) {
    const Outline::Row& description = outline.rows[row];
    const double visibility = outline.hasOnlyPoses ? 0 : means[description.visibility][0];
    signatures.push_back(
        {row, means[row],
         otherChannels[row] + visibility + (description.shapeCount != 0 ? 0.37 : 0)});
  }
  return signatures;
}

}  // namespace orrery
