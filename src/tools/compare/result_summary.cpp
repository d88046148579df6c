#include "tools/compare/result_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/limits.hpp"
#include "math/vector.hpp"

namespace orrery {
namespace {

constexpr std::size_t maxListedCauses = 100;

class ScenarioSummary {
 public:
  ScenarioSummary(const Session& session, const PlannedScenario& scenario)
      : session_(session), differences_(scenario.differences) {}

  void describe(Comparison::ScenarioResult& result) const {
    const Entry* first = nullptr;
    const Entry* worst = nullptr;
    std::set<std::size_t> rows;
    const auto isSpatial = [&](const Entry& entry) {
      const Channel channel = session_.tracks[entry.first].channel;
      return channel == Channel::pose || channel == Channel::vertices;
    };
    for (const Entry& entry : differences_) {
      const auto& [id, difference] = entry;
      const ComparedTrack& track = session_.tracks[id];
      if (track.channel == Channel::pose) rows.insert(id);
      if (track.channel == Channel::visibility && track.parent != invalidIndex)
        rows.insert(track.parent);
      if (first == nullptr ||
          difference.first.getEarliestTime() < first->second.first.getEarliestTime()) {
        first = &entry;
      }
      if (worst == nullptr ||
          (isSpatial(entry) == isSpatial(*worst)
               ? difference.worst.distance > worst->second.worst.distance * (1 + 1e-6)
               : isSpatial(entry))) {
        worst = &entry;
      }
    }
    if (first == nullptr) return;
    result.status = Comparison::ScenarioResult::Status::different;
    result.first = describeSample(first->first, first->second.first);
    result.worst = describeSample(worst->first, worst->second.worst);
    result.differingRows.assign(rows.begin(), rows.end());
  }

  void findCauses(Comparison& comparison) const {
    std::unordered_map<TrackId, TrackId> causeByTrack;
    std::unordered_map<TrackId, std::size_t> descendantCounts;
    std::vector<TrackId> causes;
    for (const auto& [id, difference] : differences_) {
      const ComparedTrack& track = session_.tracks[id];
      if (track.channel == Channel::vertices && findJoint(id, difference.first)) continue;
      // In its parent's space, a row does not inherit a difference.
      if (track.channel == Channel::pose && !session_.options.play.local &&
          differsBy(track.parent, difference.first.moment.time)) {
        ++descendantCounts[causeByTrack[id] = causeByTrack[track.parent]];
      } else {
        causes.push_back(causeByTrack[id] = id);
      }
    }
    std::ranges::stable_sort(
        causes, {}, [&](TrackId id) { return differences_.at(id).first.getEarliestTime(); });
    comparison.causeCount = causes.size();
    causes.resize(std::min(causes.size(), maxListedCauses));
    for (const TrackId id : causes) {
      const ComparedTrack& track = session_.tracks[id];
      Comparison::Cause cause{.node = track.label,
                              .since = getMoment(differences_.at(id).first.getEarliestTime()),
                              .descendants = descendantCounts[id],
                              .channel = track.channel};
      const bool isRowVisibility = track.channel == Channel::visibility &&
                                   track.parent != invalidIndex &&
                                   session_.tracks[track.parent].label == track.label;
      for (std::size_t side = 0; side < 2; ++side) {
        if (session_.scenes[side] == nullptr) continue;
        Location location = session_.scenes[side]->locateSignal(
            session_.tracks[isRowVisibility ? track.parent : id].signals[side]);
        if (!location.file.empty()) cause.locations.push_back(std::move(location));
      }
      comparison.causes.push_back(std::move(cause));
    }
  }

 private:
  using Entry = TrackDifferences::value_type;

  struct MeshVertex {
    const DeformableMesh* mesh = nullptr;
    std::size_t vertex = 0;
    std::size_t side = 0;
  };

  /// A sparse pass has frames of its own.
  [[nodiscard]] Moment getMoment(double time) const {
    const bool hasFrame = time <= session_.rate.frame(limits::maxFrame).time;
    return hasFrame ? session_.rate.at(time) : Moment{limits::maxFrame, time};
  }

  [[nodiscard]] bool differsBy(TrackId id, double time) const {
    const auto found = differences_.find(id);
    return found != differences_.end() && found->second.first.getEarliestTime() <= time;
  }

  [[nodiscard]] MeshVertex locateVertex(TrackId id, const DifferingSample& sample) const {
    const std::size_t side =
        session_.scenes[sample.vertexSide] != nullptr ? sample.vertexSide : 1 - sample.vertexSide;
    std::size_t index = sample.vertex;
    for (const auto& part : std::get<SceneSide::MeshGroup>(
             session_.scenes[side]->getSource(session_.tracks[id].signals[side]))) {
      if (index < part->usedVertices.size()) return {&part->mesh, part->usedVertices[index], side};
      index -= part->usedVertices.size();
    }
    return {nullptr, sample.vertex, side};
  }

  /// The topmost row that moves the sample's vertex, and whose pose differs too.
  [[nodiscard]] std::optional<TrackId> findJoint(TrackId id, const DifferingSample& sample) const {
    const auto [mesh, vertex, side] = locateVertex(id, sample);
    if (mesh == nullptr) return std::nullopt;
    std::set<SignalId> rows{mesh->shape.space};
    if (mesh->skin) {
      for (const JointInfluence& influence : mesh->skin->getInfluences(vertex)) {
        rows.insert(mesh->jointRows[influence.joint]);
      }
    }
    for (const auto& [poseId, difference] : differences_) {
      if (poseId >= session_.poseTrackCount) break;
      if (!rows.contains(session_.tracks[poseId].signals[side]) ||
          !differsBy(poseId, sample.moment.time)) {
        continue;
      }
      TrackId joint = poseId;
      while (differsBy(session_.tracks[joint].parent, sample.moment.time))
        joint = session_.tracks[joint].parent;
      return joint;
    }
    return std::nullopt;
  }

  [[nodiscard]] Comparison::Difference describeSample(TrackId id,
                                                      const DifferingSample& sample) const {
    const ComparedTrack& track = session_.tracks[id];
    Comparison::Difference difference{.node = track.label,
                                      .moment = getMoment(sample.moment.time),
                                      .distance = sample.distance,
                                      .channel = track.channel,
                                      .intervalStart = sample.intervalStart,
                                      .detail = sample.detail};
    if (!sample.detail.empty()) return difference;
    if (track.channel == Channel::pose) {
      const auto& [a, b] = sample.poses;
      const Pose change = subtractPoses(b, a);
      difference.distance = computeMaxDisplacement(change, session_.tolerance.radius);
      difference.offset = computeLength(getPoseColumn(change, 3));
      if (!sample.intervalStart) difference.angle = computeAngleBetween(a, b);
    } else if (track.channel == Channel::vertices) {
      const MeshVertex located = locateVertex(id, sample);
      if (located.mesh != nullptr) difference.node = located.mesh->label;
      difference.vertex = located.vertex;
      if (const std::optional<TrackId> joint = findJoint(id, sample)) {
        difference.detail = fmt::format("caused by the pose of {}", session_.tracks[*joint].label);
      }
    }
    return difference;
  }

  const Session& session_;
  const TrackDifferences& differences_;
};

void listComparedLabels(const Session& session, Comparison& comparison) {
  for (const ComparedTrack& track : session.tracks) {
    if (track.channel == Channel::fields) comparison.fields.push_back(track.label);
    if (track.channel == Channel::vertices) comparison.meshes.push_back(track.label);
    if (track.channel != Channel::pose) continue;
    comparison.rows.push_back(track.label);
    for (std::size_t side = 0; side < 2; ++side) {
      comparison.sides[side].rows.push_back(
          session.outlines[side]->rows[track.signals[side]].label);
    }
  }
  comparison.channels = {Channel::pose};
  if (session.outlines[0]->hasOnlyPoses || session.outlines[1]->hasOnlyPoses) return;
  comparison.channels = {Channel::pose, Channel::visibility, Channel::fields, Channel::vertices};
}

/// Adds a visibility track and its difference for each of `Session::geometryMismatches`.
void addGeometryDifferences(Session& session, PlannedScenario& idle, const Comparison& comparison) {
  for (const TrackId id : session.geometryMismatches) {
    const std::uint32_t a = session.outlines[0]->rows[session.tracks[id].signals[0]].shapeCount;
    const std::uint32_t b = session.outlines[1]->rows[session.tracks[id].signals[1]].shapeCount;
    const auto& [first, second] = comparison.sides;
    addDifference(
        idle.differences, static_cast<TrackId>(session.tracks.size()),
        {.moment = idle.start,
         .detail =
             a == 0 || b == 0
                 ? fmt::format("only {} has geometry below it", (a != 0 ? first : second).name)
                 : fmt::format("the number of Shapes below it is {} in {}, and {} in {}", a,
                               first.name, b, second.name)});
    session.tracks.push_back(
        {.channel = Channel::visibility, .label = session.tracks[id].label, .parent = id});
  }
}

}  // namespace

void summarizeResults(Session& session, std::deque<PlannedScenario>& scenarios,
                      Comparison& comparison) {
  using Status = Comparison::ScenarioResult::Status;
  listComparedLabels(session, comparison);
  if (scenarios.front().kind == Scenario::Kind::idle) {
    addGeometryDifferences(session, scenarios.front(), comparison);
  }
  for (const PlannedScenario& scenario : scenarios) {
    Comparison::ScenarioResult result{.name = scenario.name,
                                      .times = scenario.sampleCount,
                                      .start = scenario.start,
                                      .end = scenario.end};
    if (const std::optional<Diagnostic>& error = scenario.error) {
      result.status = Status::notCompared;
      result.reason = error->message;
    }
    ScenarioSummary(session, scenario).describe(result);
    comparison.scenarios.push_back(std::move(result));
  }

  const auto differing = std::ranges::find(comparison.scenarios, Status::different,
                                           &Comparison::ScenarioResult::status);
  if (differing != comparison.scenarios.end()) {
    comparison.reportedScenario = differing - comparison.scenarios.begin();
  }
  const Comparison::ScenarioResult& reported = comparison.scenarios[comparison.reportedScenario];
  comparison.times = reported.times;
  comparison.start = reported.start;
  comparison.end = reported.end;
  comparison.first = reported.first;
  comparison.worst = reported.worst;
  comparison.differingRows = reported.differingRows.size();
  ScenarioSummary(session, scenarios[comparison.reportedScenario]).findCauses(comparison);
}

}  // namespace orrery
