#include "tools/compare/playback_comparison.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace orrery {
namespace {

/// A key time in single precision displaces the motion by up to one unit in the last place.
TimeSlack makeKeyTimeSlack(const Session& session) {
  if (!session.tolerance.isFloat32) return {};
  constexpr double error = 2 * std::numeric_limits<float>::epsilon();
  return {session.outlines[1]->containsGltf ? 1U : 0U,
          {[](double time) { return time * (1 - error); },
           [](double time) { return time * (1 + error); }}};
}

}  // namespace

void forEachBlock(const Session& session, const ComparisonPass& pass, std::size_t momentsPerBlock,
                  const std::function<void(std::size_t, std::span<const Moment>)>& consume) {
  MomentCursor cursor(pass);
  for (std::size_t index = 0; index < pass.getSampleCount();) {
    const std::span<const Moment> moments = cursor.next(momentsPerBlock);
    consume(index, moments);
    index += moments.size();
    if (session.options.onProgress) session.options.onProgress(index, pass.getSampleCount());
  }
}

void comparePlaybacks(Session& session, const ComparisonPass& pass, std::span<const TrackId> tracks,
                      const std::array<SignalRequest, 2>& playbacks, const TimeSlack& slack,
                      TrackDifferences& differences) {
  const bool isOneSided = playbacks[0].side == playbacks[1].side;
  std::deque<std::optional<SignalSampler>> samplers(2);
  session.threadPool.forEach(2, 10 * tracks.size(), [&](std::size_t side) {
    SignalRequest playback = playbacks[side];
    if (isOneSided) playback.observedTimers.clear();
    playback.printsOutput = playback.printsOutput && !isOneSided;
    samplers[side].emplace(std::move(playback), pass.rate);
  });
  for (const auto& mapTime : slack.timeMaps) {
    const SignalRequest& original = playbacks[slack.side];
    samplers.emplace_back(
        std::in_place, SignalRequest{original.side, original.signals, original.input, {}, mapTime},
        pass.rate);
  }

  DifferenceAccumulator::SlackFunction computeSlack;
  if (!slack.timeMaps.empty()) {
    computeSlack = [&](std::size_t index, std::size_t slot, const DifferenceAccumulator::Pair&,
                       std::vector<double>& amounts) {
      thread_local std::array<std::vector<double>, 2> buffers;
      const Numbers own = samplers[slack.side]->read(index, slot, buffers[0]);
      amounts.assign(own.size(), 0);
      for (std::size_t neighbour = 2; neighbour < samplers.size(); ++neighbour) {
        const Numbers other = samplers[neighbour]->read(index, slot, buffers[1]);
        for (std::size_t i = 0; i < std::min(own.size(), other.size()); ++i) {
          amounts[i] = std::max(amounts[i], slack.factor * std::abs(other[i] - own[i]));
        }
      }
      // Converting the axes permutes the numbers.
      if (session.axisConversion && !amounts.empty()) {
        std::ranges::fill(amounts, std::ranges::max(amounts));
      }
    };
  }

  DifferenceAccumulator accumulator(session, tracks, isOneSided);
  // An event cascade runs on one thread, whereas posing alone uses them all.
  const bool hasCascades =
      samplers[0]->getSimulation().hasState() && samplers[1]->getSimulation().hasState();
  const auto compareBlock = [&](std::size_t, std::span<const Moment> moments) {
    if (hasCascades) {
      session.threadPool.forEach(samplers.size(), moments.size() * tracks.size(),
                                 [&](std::size_t index) { samplers[index]->sample(moments); });
    } else {
      for (std::optional<SignalSampler>& sampler : samplers) sampler->sample(moments);
    }
    accumulator.addBlocks({&*samplers[0], &*samplers[1]}, moments, computeSlack);
  };
  forEachBlock(session, pass,
               std::min(samplers[0]->getMomentsPerBlock(), samplers[1]->getMomentsPerBlock()),
               compareBlock);
  accumulator.moveResultsTo(differences);
}

void compareScenes(Session& session, ScenarioRunner& runner, const ScenarioBatch& batch) {
  const std::vector<ComparisonPass> passes =
      planPasses(batch.coverage, session.options.frames, session.rate);
  TrackDifferences differences;
  for (const ComparisonPass& pass : passes) {
    comparePlaybacks(session, pass, batch.tracks,
                     {runner.makePlayback(batch, 0, batch.tracks, pass),
                      runner.makePlayback(batch, 1, batch.tracks, pass)},
                     makeKeyTimeSlack(session), differences);
  }
  batch.storeResults(passes, std::move(differences));
}

}  // namespace orrery
