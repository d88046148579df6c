// Static analysis of what starts the motion of a scene's tracks, and how long it lasts.
#pragma once

#include "tools/compare/sampling_plan.hpp"
#include "tools/compare/session.hpp"

namespace orrery {

/// A sensor or a timer upstream of a track.
struct Trigger {
  /// Goldens store these values.
  enum class Kind : std::uint8_t {
    input,  ///< A pointing or key sensor.
    timer,
    navigation,  ///< A node that responds to the viewer's movement.
    sequence,    ///< Several input sensors in turn. Only a golden lists it.
  };

  std::string label{};
  Kind kind = Kind::input;
  NodeId node = invalidNode;  ///< `invalidNode` in a golden.
  double cycle = 0;
  bool startsByItself = false;
  /// In a golden, the index of its recorded scenario, if it has one.
  std::uint32_t recordIndex = invalidIndex;
};

/// The times that describe the motion of one track.
struct TrackTiming {
  double endTime = 0;        ///< With two cycles of each loop.
  double firstCycleEnd = 0;  ///< With one cycle of each loop.
};

class MotionAnalysis {
 public:
  using Vertex = InfluenceGraph::Vertex;

  /// Everything between a trigger and the tracks that it can change.
  struct Reach {
    std::vector<Vertex> vertices;  ///< In topological order of their components.
    std::vector<TrackId> tracks;   ///< Sorted.
    std::vector<Vertex> origins;   ///< Those of the triggers. Sorted.
  };

  MotionAnalysis(const Session& session, std::size_t side);

  /// As `Scene::defaultEpoch`, for the timers upstream of a track.
  [[nodiscard]] double computeDefaultEpoch() const;
  /// Determines which timers start by themselves. Call it before the functions below.
  void schedule(double epoch);

  [[nodiscard]] const std::vector<Trigger>& getTriggers() const { return triggers_; }
  /// The triggers' timers that do not start by themselves, and are downstream of `reach`, or of
  /// anything that runs without input if `reach` is null.
  [[nodiscard]] std::vector<NodeId> listWaitingTimers(const Reach* reach) const;
  [[nodiscard]] Reach computeReach(std::span<const NodeId> triggers);
  /// Whether an earlier event can change the vertex's response to a later one.
  [[nodiscard]] bool keepsState(Vertex vertex) const;
  [[nodiscard]] NodeKind getKind(Vertex vertex) const;

  [[nodiscard]] Coverage computeIdleCoverage();
  /// The trigger of `reach` sends events, or starts, at `inputTimes`.
  [[nodiscard]] Coverage computeCoverage(const Reach& reach, std::span<const double> inputTimes);
  /// The seconds from an input until its motion ends, or has looped once.
  [[nodiscard]] double computeResponseDuration(const Reach& reach);
  /// For each track of `reach`, or for all tracks without input if it is null.
  [[nodiscard]] std::vector<TrackTiming> computeTrackTimings(const Reach* reach, double inputTime);
  /// The period with which the track repeats once all finite motion has ended: 0 if it is then
  /// constant, and infinite if that is unknown.
  [[nodiscard]] double getFinalPeriod(TrackId track) const;
  /// A hash of the types, initial values and ROUTEs of the nodes in `reach`.
  [[nodiscard]] std::uint64_t computeFingerprint(const Reach& reach) const;

 private:
  static constexpr double inactiveTime = -1;
  static constexpr double minStatefulDuration = 60;

  /// A node that generates motion over time.
  struct Clock {
    NodeId node = invalidNode;
    double cycle = 0;
    bool loops = false;
    bool isTimer = false;
    bool receivesEvents = false;
    std::optional<double> begin{};  ///< If it starts by itself.
    double latestTime = 0;          ///< The last time written in it, or the end of its only cycle.
    TimerDescription description{};
  };

  void markRelevantVertices();
  void propagatePeriods();
  void sortByComponent(std::vector<Vertex>& vertices) const;
  [[nodiscard]] const Clock* findClock(Vertex vertex) const;
  void addNavigationTriggers();
  /// Sets `endTimes_` for `reach`, or for all relevant vertices, and returns the largest.
  double propagateEndTimes(const Reach* reach, double inputTime, int loopCount);
  [[nodiscard]] double getSourceMaximum(TrackId track, std::span<const double> values) const;
  void addKeyTimes(Vertex vertex, const Clock& clock, std::span<const double> origins,
                   Coverage& coverage);

  const Session& session_;
  SceneSide& side_;
  const SceneGraph& graph_;
  const InfluenceGraph& influence_;
  double epoch_ = 0;
  std::vector<std::pair<Vertex, TrackId>> tracksByVertex_;   // Sorted.
  std::vector<std::pair<TrackId, Vertex>> verticesByTrack_;  // Sorted.
  std::vector<Vertex> relevantVertices_;  // Upstream of a track, in topological order.
  std::vector<bool> isRelevant_;
  std::vector<bool> isVisited_;  // All false between calls.
  std::unordered_map<Vertex, Clock> clocks_;
  std::unordered_map<Vertex, double> lastEventTimes_;
  std::vector<Trigger> triggers_;
  std::vector<double> endTimes_;  // Negative where nothing happens.
  std::vector<double> idleEndTimes_;
  std::vector<double> periods_;
  std::vector<bool> hasState_;
};

}  // namespace orrery
