// Compares the samples of tracks, and keeps the first and the largest difference of each.
#pragma once

#include "tools/compare/session.hpp"
#include "tools/compare/signal_sampler.hpp"
#include "tools/compare/vertex_matcher.hpp"

namespace orrery {

struct DifferingSample {
  Moment moment{};
  std::optional<double> intervalStart{};  ///< As in `Comparison::Difference`.
  /// For a pose, an estimate that only ranks the differences.
  double distance = 0;
  std::array<Pose, 2> poses{};
  std::size_t vertex = 0;
  std::size_t vertexSide = 0;
  std::string detail{};

  [[nodiscard]] double getEarliestTime() const { return intervalStart.value_or(moment.time); }
};

struct TrackDifference {
  DifferingSample first;
  DifferingSample worst;

  void add(const DifferingSample& sample);
};

using TrackDifferences = std::map<TrackId, TrackDifference>;

void addDifference(TrackDifferences& differences, TrackId track, const DifferingSample& sample);

/// A slot is an index into the accumulator's tracks. Different slots may be used concurrently.
class DifferenceAccumulator {
 public:
  using Pair = std::array<Numbers, 2>;
  /// Fills `slack` with how much each number of the pair may differ in addition to the tolerance.
  using SlackFunction = std::function<void(std::size_t index, std::size_t slot, const Pair& values,
                                           std::vector<double>& slack)>;

  /// `tracks` is sorted. With `isOneSided`, both values of a pair come from the same side.
  DifferenceAccumulator(Session& session, std::span<const TrackId> tracks, bool isOneSided = false);

  /// Compares the current blocks of `sources`, whose samples stand for `moments`.
  void addBlocks(const std::array<const SampleSource*, 2>& sources, std::span<const Moment> moments,
                 const SlackFunction& computeSlack = {});

  /// Updates `Session::ancestorDistances` from the first moment of the source's block.
  void measureAncestors(const SampleSource& source);
  /// Returns the ratio of the difference to the tolerance.
  double addSample(std::size_t slot, Moment moment, const Pair& values);

  /// A weighted sum of the `sampleCount` samples from `start` to `end`, on each side.
  struct Digest {
    Pair sums;
    Numbers lastValue;
    Numbers peak;  ///< The largest magnitude of each number.
    std::size_t sampleCount;
    double start;
    Moment end;
  };
  /// `noise` is the fraction of the tolerance by which every sample may differ.
  void addDigest(std::size_t slot, const Digest& digest, double noise);

  void moveResultsTo(TrackDifferences& differences);

 private:
  struct Slot {
    Magnitudes magnitudes{};
    std::unique_ptr<VertexMatcher> matcher{};
    std::unique_ptr<TrackDifference> difference{};
  };
  /// How to judge a pair of values.
  struct Criteria {
    Numbers reference;  ///< Determines the tolerance.
    Numbers slack{};
    double factor = 1;
  };

  [[nodiscard]] Numbers convertAxes(std::size_t slot, Numbers values,
                                    std::vector<double>& buffer) const;
  /// Returns the ratio to the tolerance, and describes a ratio above 1 in `sample`.
  double computeExcess(std::size_t slot, const Pair& values, const Criteria& criteria,
                       DifferingSample& sample);
  double examine(std::size_t slot, Moment moment, const Pair& values, Numbers slack);
  void record(std::size_t slot, const DifferingSample& sample);
  void scanSlots(const std::array<const SampleSource*, 2>& sources, std::span<const Moment> moments,
                 std::span<const std::size_t> slots, const SlackFunction& computeSlack);

  Session& session_;
  std::span<const TrackId> tracks_;
  bool convertsAxes_;
  std::vector<Slot> slots_;
  std::vector<std::size_t> openSlots_;  // Those that later moments can change.
  bool isFirstBlock_ = true;
};

}  // namespace orrery
