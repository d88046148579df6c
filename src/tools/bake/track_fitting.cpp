#include "tools/bake/track_fitting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <utility>

#include "base/thread_pool.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "tools/bake/adaptive_sampler.hpp"

namespace orrery::bake {
namespace {

/// A simulation evaluates every track of a batch at the times that any of them requests. That
/// favours small batches, unless the tracks share upstream rows or a replay of the cascade.
constexpr std::size_t independentBatchSize = 8;
constexpr std::size_t coupledBatchSize = 1024;
constexpr std::size_t maxBatchBytes = std::size_t{64} << 20U;
constexpr std::size_t maxTrackBytes = std::size_t{1} << 30U;

class TrackFitter {
 public:
  TrackFitter(const Playback& playback, const MotionSourceTable& sourceTable,
              std::span<const TrackRequest> requests)
      : playback_(playback),
        sourceTable_(sourceTable),
        requests_(requests),
        channels_(requests.size()) {}

  std::vector<std::vector<KeyChannel>> fitAll() && {
    std::vector<std::size_t> independent, coupled;
    for (std::size_t i = 0; i < requests_.size(); ++i) {
      const SourceSet& sources = requests_[i].sources;
      const bool isCoupled =
          sources.isArbitrary || sources.readsOtherRows || !playback_.events.empty();
      (isCoupled ? coupled : independent).push_back(i);
    }
    Playback singleThreaded = playback_;
    singleThreaded.options.threads = 1;
    const std::size_t batchCount =
        (independent.size() + independentBatchSize - 1) / independentBatchSize;
    ThreadPool(playback_.options.threads)
        .forEach(
            batchCount, independent.size() * 1000,
            [&](std::size_t batch) {
              const auto rest = std::span(independent).subspan(batch * independentBatchSize);
              fitInBatches(singleThreaded, rest.first(std::min(rest.size(), independentBatchSize)));
            },
            ThreadPool::Partitioner::onDemand);
    fitInBatches(playback_, coupled);
    return std::move(channels_);
  }

 private:
  struct ActiveTrack {
    const TrackRequest* request;
    AdaptiveSampler sampler;
    std::size_t column = 0;
    std::size_t firstField = 0;
  };

  void fitInBatches(const Playback& playback, std::span<const std::size_t> indices) {
    std::size_t batchSize = coupledBatchSize;
    while (!indices.empty()) {
      const std::size_t count =
          fitBatch(playback, indices.first(std::min(indices.size(), batchSize)));
      indices = indices.subspan(count);
      batchSize = std::min(coupledBatchSize, count + count / 4 + 1);
    }
  }

  /// Fits a prefix of `indices` whose samples fit in `maxBatchBytes`, and returns its length.
  std::size_t fitBatch(const Playback& playback, std::span<const std::size_t> indices) {
    std::vector<ActiveTrack> tracks;
    std::vector<RowId> rows;
    std::vector<FieldRef> fields;
    for (std::size_t i = 0, byteCount = 0; i < indices.size() && byteCount < maxBatchBytes / 4;
         ++i) {
      const TrackRequest& request = requests_[indices[i]];
      tracks.push_back({&request, makeSampler(request), 0, fields.size()});
      byteCount += tracks.back().sampler.getByteCount();
      if (request.row != invalidRow) rows.push_back(request.row);
      fields.insert(fields.end(), request.fields.begin(), request.fields.end());
    }
    Simulation simulation = playback.simulate(std::move(rows), std::move(fields));
    for (ActiveTrack& track : tracks) {
      track.column = std::ranges::lower_bound(simulation.rows(), std::size_t{track.request->row}) -
                     simulation.rows().begin();
    }
    do {
      enforceMemoryLimit(tracks);
    } while (runRound(simulation, tracks));
    ThreadPool(playback.options.threads)
        .forEach(
            tracks.size(), tracks.size() * 1000,
            [&](std::size_t i) { channels_[indices[i]] = tracks[i].sampler.buildChannels(); },
            ThreadPool::Partitioner::onDemand);
    return tracks.size();
  }

  [[nodiscard]] AdaptiveSampler makeSampler(const TrackRequest& request) const {
    const FrameRate rate = playback_.options.fps;
    return {request.formats,
            sourceTable_.listInitialTimes(request.sources, request.begin, request.end, rate), rate,
            std::max(1e-9, 1e-11 * request.end), request.sources.isScripted};
  }

  void enforceMemoryLimit(std::vector<ActiveTrack>& tracks) const {
    std::size_t byteCount = 0;
    for (const ActiveTrack& track : tracks) byteCount += track.sampler.getByteCount();
    for (; byteCount > maxBatchBytes && tracks.size() > 1; tracks.pop_back()) {
      byteCount -= tracks.back().sampler.getByteCount();
    }
    if (byteCount <= maxTrackBytes) return;
    const SceneGraph& graph = getGraph(playback_.scene);
    const NodeId node = tracks[0].request->node;
    throw Error("limit",
                fmt::format("baking {} needs more than {} MiB of samples", graph.describeNode(node),
                            maxTrackBytes >> 20U),
                graph.getLocation(node), "choose a larger --tolerance or a shorter --duration");
  }

  /// Returns false if no track needs another sample.
  bool runRound(Simulation& simulation, std::span<ActiveTrack> tracks) const {
    std::vector<std::pair<double, std::size_t>> pending;
    std::vector<std::size_t> runEnds;
    for (std::size_t i = 0; i < tracks.size(); ++i) {
      for (const double time : tracks[i].sampler.beginRound()) pending.emplace_back(time, i);
    }
    if (pending.empty()) return false;
    std::ranges::stable_sort(pending, {}, &std::pair<double, std::size_t>::first);
    std::vector<Moment> moments;
    for (std::size_t i = 0; i < pending.size(); ++i) {
      const Moment moment = playback_.options.fps.at(pending[i].first);
      if (moments.empty() || moments.back() != moment) {
        moments.push_back(moment);
        runEnds.emplace_back();
      }
      runEnds.back() = i + 1;
    }
    std::size_t next = 0;
    auto runEnd = runEnds.begin();
    TrackSample sample{};
    const TrackRequest* request = nullptr;
    const AdaptiveSampler::Evaluator evaluate = [&](std::span<const double> previous,
                                                    std::span<double> result) {
      sample.previous = previous;
      request->convert(sample, result);
    };
    simulation.run(Timeline(std::move(moments)), [&](const Block& block) {
      for (std::size_t index = 0; index < block.moments.size(); ++index, ++runEnd) {
        for (; next < *runEnd; ++next) {
          ActiveTrack& track = tracks[pending[next].second];
          request = track.request;
          sample = {&block, index, track.column, track.firstField, {}};
          track.sampler.addSample(evaluate);
        }
      }
    });
    return true;
  }

  const Playback& playback_;
  const MotionSourceTable& sourceTable_;
  std::span<const TrackRequest> requests_;
  std::vector<std::vector<KeyChannel>> channels_;
};

}  // namespace

std::vector<std::vector<KeyChannel>> fitTracks(const Playback& playback,
                                               const MotionSourceTable& sourceTable,
                                               std::span<const TrackRequest> requests) {
  return TrackFitter(playback, sourceTable, requests).fitAll();
}

std::vector<ChannelFormat> PoseEncoding::listFormats(const ErrorBudget& budget) const {
  std::vector<ChannelFormat> formats;
  if (hasTranslation) formats.push_back({3, false, budget.translation});
  if (!hasLinearPart) return formats;
  const auto makeRotationFormat = [&](double fraction) {
    return ChannelFormat{
        4, true, {.minimum = std::max(fraction * budget.angle, 4 * budget.precision)}};
  };
  // The scale orientation occurs twice in the product.
  const double scaleTolerance = 0.1 * budget.angle;
  formats.push_back(makeRotationFormat(0.6));
  formats.push_back({3,
                     false,
                     {.minimum = scaleTolerance * std::max(1e-2 * budget.localScale, 1e-30),
                      .maximum = HUGE_VAL,
                      .relative = scaleTolerance,
                      .precision = budget.precision}});
  formats.push_back(makeRotationFormat(0.1));
  return formats;
}

std::size_t PoseEncoding::getWidth() const {
  return (hasTranslation ? 3 : 0) + (hasLinearPart ? 11 : 0);
}

void PoseEncoding::encode(const glm::dmat4& pose, std::span<const double> previous,
                          std::span<double> result) const {
  const bool isX3d = form == Form::x3d;
  if (hasTranslation) {
    storeVector(glm::dvec3(pose * glm::dvec4(pivot, 1)) - (isX3d ? pivot : glm::dvec3(0)), result);
  }
  if (!hasLinearPart) return;
  Factors factors = initialFactors;
  if (!previous.empty()) {
    const std::span<const double> linear = previous.last(11);
    factors = {loadQuaternion(linear), loadVector(linear.subspan(4)),
               loadQuaternion(linear.subspan(7))};
    if (isX3d) factors.outer = factors.outer * factors.axes;
  }
  factors = computeSingularFactors(pose, factors);
  const std::span<double> linear = result.last(11);
  storeQuaternion(isX3d ? factors.outer * glm::conjugate(factors.axes) : factors.outer, linear);
  storeVector(factors.scale, linear.subspan(4));
  storeQuaternion(factors.axes, linear.subspan(7));
}

TrackRequest makePoseRequest(const SceneGraph& graph, RowId row, SourceSet sources,
                             const PoseEncoding& encoding, const ErrorBudget& budget) {
  return {.node = graph.rows[row].node,
          .row = row,
          .sources = std::move(sources),
          .formats = encoding.listFormats(budget),
          .convert = [encoding](const TrackSample& sample, std::span<double> result) {
            encoding.encode(sample.getLocalPose(), sample.previous, result);
          }};
}

}  // namespace orrery::bake
