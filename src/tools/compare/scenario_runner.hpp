// Finds the scenarios of a comparison, pairs them, and has them played in batches.
#pragma once

#include <deque>

#include "tools/compare/difference_accumulator.hpp"
#include "tools/compare/golden.hpp"

namespace orrery {

using TriggerPair = std::array<const Trigger*, 2>;

struct PlannedScenario {
  /// The scenario on one side.
  struct Side {
    const Trigger* trigger = nullptr;  ///< Null for "idle", and if the side has no such trigger.
    std::optional<MotionAnalysis::Reach> reach{};  ///< Of the trigger, in a scene.
    Gesture gesture{};
    /// Of a sequence, by the gesture's labels. For a golden that has not recorded the sequence,
    /// they are the scene's sensors that the golden has too.
    std::map<std::string, NodeId, std::less<>> sensors{};
  };

  std::string name = "idle";
  Scenario::Kind kind = Scenario::Kind::idle;
  bool isSequence = false;
  std::array<Side, 2> sides{};
  const Golden::RecordedScenario* record = nullptr;
  /// Other scenarios start its timer, but stop it before the end of a cycle.
  bool isPartlyStarted = false;
  std::vector<TrackId> tracks{};  ///< Sorted.
  Coverage coverage{};

  // Results
  TrackDifferences differences{};
  std::optional<Diagnostic> error{};
  std::size_t sampleCount = 0;
  Moment start{};
  Moment end{};
};

/// Scenarios that have no track in common, so that one simulation can play them all.
struct ScenarioBatch {
  std::vector<PlannedScenario*> scenarios{};
  std::vector<TrackId> tracks{};  ///< Sorted.
  Coverage coverage{};

  /// Gives each scenario the differences of its tracks, and the times of `passes`.
  void storeResults(std::span<const ComparisonPass> passes, TrackDifferences differences) const;
};

class ScenarioRunner {
 public:
  using BatchFunction = std::function<void(const ScenarioBatch&)>;

  /// Raises `session.epoch` to what the scenes need, unless the options give one. `golden`, if not
  /// null, is the side that is not a scene.
  explicit ScenarioRunner(Session& session, const Golden* golden = nullptr);

  /// Calls `play` for "idle", the sensors, the timers that those did not start, navigation and
  /// the sequences, in that order. If it throws for any but "idle", the responsible scenario gets
  /// the error.
  [[nodiscard]] std::deque<PlannedScenario> run(const BatchFunction& play);

  /// `side` must be a scene.
  [[nodiscard]] MotionAnalysis& getAnalysis(std::size_t side) { return *analyses_[side]; }
  /// The public description of the scenario's input on `side`.
  [[nodiscard]] Scenario makeInput(const PlannedScenario& scenario, std::size_t side,
                                   bool isRepeated = true) const;
  /// Plays `tracks` on `side`, with the inputs of all scenarios of the batch.
  [[nodiscard]] SignalRequest makePlayback(const ScenarioBatch& batch, std::size_t side,
                                           std::span<const TrackId> tracks,
                                           const ComparisonPass& pass);
  /// Throws if the sides differ in the nodes that an unplayable scenario would reach.
  void requireSameReach(const PlannedScenario& scenario);

 private:
  struct Sequence {
    std::string name{};
    std::map<std::string, TriggerPair> steps{};  ///< By label.
    const Golden::RecordedScenario* record = nullptr;
  };

  [[nodiscard]] std::size_t getSideCount() const { return session_.isSingleScene() ? 1 : 2; }
  [[nodiscard]] std::span<const Trigger> getTriggers(std::size_t side) const;
  [[nodiscard]] const Golden::RecordedScenario* findRecord(const Trigger* trigger) const;
  [[nodiscard]] std::vector<TrackId> listRecordedTracks(
      const Golden::RecordedScenario& record) const;
  [[nodiscard]] std::vector<TriggerPair> pairTriggers();
  [[nodiscard]] PlannedScenario planIdle();
  [[nodiscard]] PlannedScenario planScenario(const TriggerPair& triggers);
  /// The groups of input sensors that share state, and the golden's sequences.
  [[nodiscard]] std::vector<Sequence> findSequences(std::span<const TriggerPair> pairs);
  [[nodiscard]] PlannedScenario planSequence(const Sequence& sequence);
  /// Nothing if the pair of timers needs no scenario; otherwise `isPartlyStarted`.
  [[nodiscard]] std::optional<bool> checkTimers(const TriggerPair& triggers) const;
  void playInBatches(std::span<PlannedScenario* const> scenarios, const BatchFunction& play);

  Session& session_;
  const Golden* golden_;
  std::array<std::optional<MotionAnalysis>, 2> analyses_;
  std::array<double, 2> idleTimeLimits_{};
  std::unordered_multimap<SignalId, TrackId> tracksByRecordedSignal_;
};

}  // namespace orrery
