// The members of ScenarioRunner that operate several sensors in one scenario. A stop button, or a
// sensor that another one enables, has no effect on its own.
#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "runtime/events/sorted_vector.hpp"
#include "tools/compare/scenario_runner.hpp"

namespace orrery {
namespace {

/// Keeps a sequence short. A larger group is divided.
constexpr std::size_t maxStepCount = 32;

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t size) : parents_(size) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  [[nodiscard]] std::size_t findRoot(std::size_t element) {
    while (parents_[element] != element) element = parents_[element] = parents_[parents_[element]];
    return element;
  }
  void merge(std::size_t a, std::size_t b) {
    const std::size_t root = findRoot(a);
    parents_[root] = findRoot(b);
  }

 private:
  std::vector<std::size_t> parents_;
};

}  // namespace

std::vector<ScenarioRunner::Sequence> ScenarioRunner::findSequences(
    std::span<const TriggerPair> pairs) {
  std::vector<Sequence> sequences;
  if (session_.isConversion() || pairs.empty()) return sequences;
  const std::size_t namingSide = golden_ != nullptr ? 1 - session_.getLeadingSide() : 0;
  std::map<std::string, TriggerPair, std::less<>> sensors;
  for (const TriggerPair& pair : pairs) {
    const Trigger& named = *pair[pair[namingSide] != nullptr ? namingSide : 1 - namingSide];
    if (named.kind == Trigger::Kind::input) sensors.emplace(named.label, pair);
    if (named.kind == Trigger::Kind::sequence)
      sequences.push_back({named.label, {}, findRecord(&named)});
  }
  if (golden_ != nullptr) {
    std::erase_if(sequences, [](const Sequence& sequence) { return sequence.record == nullptr; });
    for (Sequence& sequence : sequences) {
      for (const Event& event : sequence.record->gesture.events) {
        const auto sensor = sensors.find(event.field.substr(0, event.field.rfind('.')));
        if (sensor != sensors.end()) sequence.steps.insert(*sensor);
      }
    }
  }

  DisjointSets groups(sensors.size());
  for (std::size_t side = 0; side < getSideCount(); ++side) {
    if (!analyses_[side]) continue;
    MotionAnalysis& analysis = *analyses_[side];
    std::unordered_map<MotionAnalysis::Vertex, std::size_t> firstSensors;
    for (std::size_t index = 0; const auto& [label, pair] : sensors) {
      const std::size_t own = index++;
      if (pair[side] == nullptr) continue;
      for (const auto vertex : analysis.computeReach({&pair[side]->node, 1}).vertices) {
        if (!analysis.keepsState(vertex) && !isInputSensor(analysis.getKind(vertex))) continue;
        groups.merge(own, firstSensors.try_emplace(vertex, own).first->second);
      }
    }
  }
  std::unordered_map<std::size_t, std::size_t> sequencesByRoot;
  for (std::size_t index = 0; const auto& sensor : sensors) {
    const auto [entry, isNew] = sequencesByRoot.try_emplace(groups.findRoot(index++));
    if (isNew || sequences[entry->second].steps.size() == maxStepCount) {
      entry->second = sequences.size();
      sequences.emplace_back();
    }
    Sequence& sequence = sequences[entry->second];
    if (sequence.steps.size() < 2)
      sequence.name += (sequence.steps.empty() ? "" : "+") + sensor.first;
    if (sequence.steps.size() == 2) sequence.name += "+...";
    sequence.steps.insert(sensor);
  }
  // A golden has recorded the sequences of its own sensors.
  std::erase_if(sequences, [&](const Sequence& sequence) {
    const bool hasNewSensor = std::ranges::any_of(
        sequence.steps, [&](const auto& step) { return step.second[namingSide] == nullptr; });
    return sequence.record == nullptr &&
           (sequence.steps.size() < 2 || (golden_ != nullptr && !hasNewSensor));
  });
  return sequences;
}

PlannedScenario ScenarioRunner::planSequence(const Sequence& sequence) {
  PlannedScenario scenario{.name = sequence.name,
                           .kind = Scenario::Kind::sensor,
                           .isSequence = true,
                           .record = sequence.record};
  std::vector<SequenceStep> steps;
  std::array<std::vector<NodeId>, 2> nodes;
  for (const auto& [label, pair] : sequence.steps) {
    for (std::size_t side = 0; side < 2; ++side) {
      if (pair[side] == nullptr || !analyses_[side]) continue;
      nodes[side].push_back(scenario.sides[side].sensors[label] = pair[side]->node);
      if (golden_ != nullptr && sequence.record == nullptr && pair[1 - side] != nullptr) {
        scenario.sides[1 - side].sensors[label] = pair[side]->node;
      }
      if (!steps.empty() && steps.back().label == label) continue;
      steps.push_back({label, &session_.scenes[side]->getSceneGraph().getType(pair[side]->node)});
    }
  }
  if (sequence.record != nullptr) scenario.tracks = listRecordedTracks(*sequence.record);
  const Gesture gesture =
      sequence.record != nullptr ? sequence.record->gesture : makeSequence(steps);
  for (std::size_t side = 0; side < 2; ++side) {
    PlannedScenario::Side& own = scenario.sides[side];
    own.gesture = gesture;
    if (!analyses_[side] || gesture.firstRepetitionSize == 0) continue;
    const MotionAnalysis::Reach& reach =
        own.reach.emplace(analyses_[side]->computeReach(nodes[side]));
    scenario.tracks.append_range(reach.tracks);
    scenario.coverage.merge(analyses_[side]->computeCoverage(reach, gesture.listInputTimes()));
  }
  sortAndRemoveDuplicates(scenario.tracks);
  return scenario;
}

}  // namespace orrery
