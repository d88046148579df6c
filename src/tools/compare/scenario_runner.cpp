#include "tools/compare/scenario_runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>
#include <utility>

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "runtime/events/sorted_vector.hpp"

namespace orrery {
namespace {

ScenarioBatch makeBatch(std::span<PlannedScenario* const> scenarios) {
  ScenarioBatch batch{.scenarios = {scenarios.begin(), scenarios.end()}};
  for (const PlannedScenario* scenario : scenarios) {
    batch.tracks.insert(batch.tracks.end(), scenario->tracks.begin(), scenario->tracks.end());
    batch.coverage.merge(scenario->coverage);
  }
  std::ranges::sort(batch.tracks);
  return batch;
}

/// Bisects a batch that fails, to find the scenarios that are responsible.
void playOrBisect(std::span<PlannedScenario* const> scenarios,
                  const ScenarioRunner::BatchFunction& play) {
  try {
    return play(makeBatch(scenarios));
  } catch (const Error& error) {
    if (scenarios.size() == 1) scenarios.front()->error = error.diagnostics().front();
  }
  if (scenarios.size() == 1) return;
  playOrBisect(scenarios.first(scenarios.size() / 2), play);
  playOrBisect(scenarios.subspan(scenarios.size() / 2), play);
}

}  // namespace

void ScenarioBatch::storeResults(std::span<const ComparisonPass> passes,
                                 TrackDifferences differences) const {
  for (PlannedScenario* scenario : scenarios) {
    scenario->start = passes.front().getFirstMoment();
    scenario->end = passes.front().rate.at(std::min(
        passes.back().getLastMoment().time, passes.front().rate.frame(limits::maxFrame).time));
    scenario->sampleCount = 0;
    for (const ComparisonPass& pass : passes) scenario->sampleCount += pass.getSampleCount();
    for (std::size_t i = 0; i < scenario->tracks.size() && !differences.empty(); ++i) {
      scenario->differences.insert(differences.extract(scenario->tracks[i]));
    }
  }
}

ScenarioRunner::ScenarioRunner(Session& session, const Golden* golden)
    : session_(session), golden_(golden) {
  const auto forEachScene = [&](const auto& task) {
    session.threadPool.forEach(getSideCount(), session.tracks.size(), [&](std::size_t side) {
      if (session.scenes[side] != nullptr) task(side);
    });
  };
  forEachScene([&](std::size_t side) { analyses_[side].emplace(session, side); });
  for (std::size_t side = 0; side < 2; ++side) {
    if (!analyses_[side]) continue;
    session.epoch = std::max(
        {session.epoch, analyses_[side]->computeDefaultEpoch(), session.outlines[side]->epoch});
  }
  session.epoch = session.options.play.epoch.value_or(session.epoch);
  forEachScene([&](std::size_t side) {
    session.scenes[side]->getOptions().epoch = session.epoch;
    session.scenes[side]->activeSeconds.clear();
    analyses_[side]->schedule(session.epoch);
  });
  for (TrackId track = 0; golden != nullptr && track < session.tracks.size(); ++track) {
    tracksByRecordedSignal_.emplace(session.tracks[track].signals[1 - session.getLeadingSide()],
                                    track);
  }
}

std::span<const Trigger> ScenarioRunner::getTriggers(std::size_t side) const {
  if (analyses_[side]) return analyses_[side]->getTriggers();
  return golden_ != nullptr ? golden_->triggers : std::span<const Trigger>();
}

const Golden::RecordedScenario* ScenarioRunner::findRecord(const Trigger* trigger) const {
  return trigger != nullptr && trigger->recordIndex != invalidIndex
             ? &golden_->scenarios[trigger->recordIndex]
             : nullptr;
}

std::vector<TrackId> ScenarioRunner::listRecordedTracks(
    const Golden::RecordedScenario& record) const {
  std::vector<TrackId> tracks;
  for (const Golden::RecordedTrack& recorded : record.tracks) {
    const auto [begin, end] = tracksByRecordedSignal_.equal_range(recorded.signal);
    for (auto entry = begin; entry != end; ++entry) tracks.push_back(entry->second);
  }
  sortAndRemoveDuplicates(tracks);
  return tracks;
}

std::vector<TriggerPair> ScenarioRunner::pairTriggers() {
  std::vector<TriggerPair> pairs;
  std::array<std::vector<const Trigger*>, 2> unpaired;
  for (std::size_t side = 0; side < getSideCount(); ++side) {
    for (const Trigger& trigger : getTriggers(side)) unpaired[side].push_back(&trigger);
  }
  // An empty key pairs with nothing.
  const auto pairByKey = [&](const auto& getKey) {
    std::multimap<std::string, const Trigger**> candidates;
    for (const Trigger*& trigger : unpaired[1]) {
      if (std::string key = getKey(1, *trigger); !key.empty()) candidates.emplace(key, &trigger);
    }
    for (std::size_t i = 0; i < unpaired[0].size() && !candidates.empty(); ++i) {
      const std::string key = getKey(0, *unpaired[0][i]);
      const auto found = candidates.lower_bound(key);
      if (found == candidates.end() || found->first != key) continue;
      pairs.push_back(
          {std::exchange(unpaired[0][i], nullptr), std::exchange(*found->second, nullptr)});
      candidates.erase(found);
    }
    for (std::vector<const Trigger*>& triggers : unpaired) std::erase(triggers, nullptr);
  };
  const auto getLabelKey = [&](std::size_t side, const Trigger& trigger) {
    return fmt::format("{} {}", std::to_underlying(trigger.kind),
                       session_.names.toKey(side, trigger.label));
  };
  const auto getReachKey = [&](std::size_t side, const Trigger& trigger) -> std::string {
    const Golden::RecordedScenario* record = findRecord(&trigger);
    if (!analyses_[side] && record == nullptr) return {};
    std::uint64_t hash = 0;
    for (const TrackId track : record != nullptr
                                   ? listRecordedTracks(*record)
                                   : analyses_[side]->computeReach({&trigger.node, 1}).tracks) {
      hash = mixBits(hash ^ track);
    }
    return std::to_string(hash);
  };
  // A conversion keeps the labels. Otherwise a label with an ordinal depends on the order in the
  // file, so what it drives comes first.
  if (session_.isConversion()) pairByKey(getLabelKey);
  pairByKey([&](std::size_t side, const Trigger& trigger) -> std::string {
    if (!trigger.label.contains('#') || trigger.startsByItself) return {};
    const std::string key = getReachKey(side, trigger);
    return key.empty() ? key : removeOrdinals(getLabelKey(side, trigger)) + ' ' + key;
  });
  pairByKey(getLabelKey);
  pairByKey([&](std::size_t side, const Trigger& trigger) {
    return trigger.kind == Trigger::Kind::navigation ? getReachKey(side, trigger) : std::string();
  });
  for (const Trigger* trigger : unpaired[0]) pairs.push_back({trigger, nullptr});
  for (const Trigger* trigger : unpaired[1]) pairs.push_back({nullptr, trigger});
  return pairs;
}

PlannedScenario ScenarioRunner::planIdle() {
  PlannedScenario idle{.record = golden_ != nullptr ? &golden_->scenarios.front() : nullptr,
                       .tracks = std::vector<TrackId>(session_.tracks.size())};
  std::iota(idle.tracks.begin(), idle.tracks.end(), TrackId{0});
  std::array<Coverage, 2> coverages;
  session_.threadPool.forEach(2, idle.tracks.size(), [&](std::size_t side) {
    if (analyses_[side]) coverages[side] = analyses_[side]->computeIdleCoverage();
  });
  for (std::size_t side = 0; side < 2; ++side) {
    idleTimeLimits_[side] = coverages[side].timeLimit;
    coverages[side].allowsExtraTimes = session_.outlines[side]->frameRate == 0;
    idle.coverage.merge(coverages[side]);
  }
  return idle;
}

PlannedScenario ScenarioRunner::planScenario(const TriggerPair& triggers) {
  const std::size_t leading = session_.getLeadingSide();
  const Trigger& named = *triggers[triggers[leading] != nullptr ? leading : 1 - leading];
  const bool isTimer = named.kind == Trigger::Kind::timer;
  PlannedScenario scenario{.name = named.label,
                           .kind = isTimer ? Scenario::Kind::timer : Scenario::Kind::sensor,
                           .record = findRecord(triggers[1 - leading])};
  if (scenario.record != nullptr) scenario.tracks = listRecordedTracks(*scenario.record);
  double responseDuration = 0;
  for (std::size_t side = 0; side < 2; ++side) {
    PlannedScenario::Side& own = scenario.sides[side];
    own.trigger = triggers[side];
    if (own.trigger == nullptr || !analyses_[side]) continue;
    const MotionAnalysis::Reach& reach =
        own.reach.emplace(analyses_[side]->computeReach({&own.trigger->node, 1}));
    scenario.tracks.insert(scenario.tracks.end(), reach.tracks.begin(), reach.tracks.end());
    responseDuration = std::max(responseDuration, analyses_[side]->computeResponseDuration(reach));
  }
  sortAndRemoveDuplicates(scenario.tracks);
  for (std::size_t side = 0; side < 2; ++side) {
    PlannedScenario::Side& own = scenario.sides[side];
    scenario.coverage.merge({.allowsExtraTimes = session_.outlines[side]->frameRate == 0});
    if (!own.reach) {
      scenario.coverage.merge({.timeLimit = idleTimeLimits_[side]});
      continue;
    }
    std::vector<double> inputTimes{0};
    if (!isTimer) {
      const NodeType& sensor = session_.scenes[side]->getSceneGraph().getType(own.trigger->node);
      const bool isRecorded =
          scenario.record != nullptr && scenario.record->gesture.firstRepetitionSize != 0;
      own.gesture = isRecorded ? scenario.record->gesture : makeGesture(sensor, responseDuration);
      inputTimes = own.gesture.listInputTimes();
    }
    scenario.coverage.merge(analyses_[side]->computeCoverage(*own.reach, inputTimes));
  }
  return scenario;
}

std::optional<bool> ScenarioRunner::checkTimers(const TriggerPair& triggers) const {
  const bool isPaired =
      session_.isSingleScene() || (triggers[0] != nullptr && triggers[1] != nullptr);
  bool isPartlyStarted = false;
  for (std::size_t side = 0; side < 2; ++side) {
    if (triggers[side] == nullptr || analyses_[side]) continue;
    // Without a record, the golden's other scenarios cover the timer.
    const Golden::RecordedScenario* record = findRecord(triggers[side]);
    if (record == nullptr || (record->isPartlyStarted && !isPaired)) return std::nullopt;
    return record->isPartlyStarted;
  }
  for (std::size_t side = 0; side < 2; ++side) {
    const Trigger* timer = triggers[side];
    if (timer == nullptr || timer->startsByItself) continue;
    const auto& activeSeconds = session_.scenes[side]->activeSeconds;
    const auto found = activeSeconds.find(timer->node);
    if (found == activeSeconds.end() || found->second == 0) return false;
    isPartlyStarted = isPartlyStarted || found->second + session_.rate.frame(2).time < timer->cycle;
  }
  return isPartlyStarted && isPaired ? std::optional(true) : std::nullopt;
}

void ScenarioRunner::playInBatches(std::span<PlannedScenario* const> scenarios,
                                   const BatchFunction& play) {
  // A scenario goes into the round after the last one that uses any of its tracks.
  std::vector<std::uint32_t> nextRounds(session_.tracks.size());
  std::map<std::array<std::uint32_t, 2>, std::vector<PlannedScenario*>> batches;
  std::uint32_t separateRound = UINT32_MAX;
  for (PlannedScenario* scenario : scenarios) {
    if (scenario->record != nullptr && !scenario->record->error.empty()) {
      scenario->error = {.code = "not-recorded", .message = scenario->record->error};
      continue;
    }
    std::uint32_t round = 0;
    for (const TrackId track : scenario->tracks) round = std::max(round, nextRounds[track]);
    for (const TrackId track : scenario->tracks) nextRounds[track] = round + 1;
    // A time limit applies to one scenario only.
    if (scenario->coverage.timeLimit > 0) round = separateRound--;
    batches[{round, scenario->record != nullptr ? scenario->record->passListIndex : invalidIndex}]
        .push_back(scenario);
  }
  for (const auto& [key, batch] : batches) playOrBisect(batch, play);
}

std::deque<PlannedScenario> ScenarioRunner::run(const BatchFunction& play) {
  const CompareOptions& options = session_.options;
  const std::string& requested = options.scenario;
  std::deque<PlannedScenario> scenarios;
  PlannedScenario idle = planIdle();
  if (requested.empty() || requested == idle.name) {
    play(makeBatch(std::array{&scenarios.emplace_back(std::move(idle))}));
  }
  const bool hasOwnInput = session_.hasOwnInput();
  const auto isWaiting = [](const Trigger& trigger) { return !trigger.startsByItself; };
  const bool hasTriggers = !requested.empty() || std::ranges::any_of(getTriggers(0), isWaiting) ||
                           std::ranges::any_of(getTriggers(1), isWaiting);
  const std::vector<TriggerPair> pairs =
      hasOwnInput || !hasTriggers ? std::vector<TriggerPair>() : pairTriggers();

  GlobSet excluded(options.exclude);
  NearestName nearest(requested);
  using enum Trigger::Kind;
  for (const Trigger::Kind kind : {input, timer, navigation}) {
    // A conversion contains the motion for a viewer who does not move.
    if (kind == navigation && session_.isConversion()) continue;
    std::vector<PlannedScenario*> planned;
    for (const TriggerPair& pair : pairs) {
      bool isRequested = requested.empty();
      bool isSkipped = false;
      for (const Trigger* trigger : pair) {
        if (trigger == nullptr) continue;
        isRequested = isRequested || trigger->label == requested;
        isSkipped = isSkipped || trigger->kind != kind || excluded.matches(trigger->label);
        if (!requested.empty()) nearest.consider(trigger->label);
      }
      if (!isRequested || isSkipped) continue;
      const std::optional<bool> isPartlyStarted = kind == timer ? checkTimers(pair) : false;
      if (!isPartlyStarted && (requested.empty() || golden_ != nullptr)) continue;
      planned.push_back(&scenarios.emplace_back(planScenario(pair)));
      planned.back()->isPartlyStarted = isPartlyStarted.value_or(false);
    }
    playInBatches(planned, play);
  }

  std::set<std::string_view> failedNames;
  for (const PlannedScenario& scenario : scenarios) {
    if (scenario.error) failedNames.insert(scenario.name);
  }
  std::vector<PlannedScenario*> planned;
  for (const Sequence& sequence : findSequences(pairs)) {
    if (!requested.empty()) nearest.consider(sequence.name);
    const bool isSkipped =
        excluded.matches(sequence.name) ||
        std::ranges::any_of(std::views::keys(sequence.steps), [&](const std::string& label) {
          return failedNames.contains(label) || excluded.matches(label);
        });
    if (isSkipped || (!requested.empty() && requested != sequence.name)) continue;
    planned.push_back(&scenarios.emplace_back(planSequence(sequence)));
  }
  playInBatches(planned, play);

  if (scenarios.empty()) {
    throw Error(
        "unknown-scenario", fmt::format("--scenario: there is no scenario '{}'", requested), {},
        hasOwnInput ? "with --events or --play, the only one is 'idle'" : nearest.formatHelp());
  }
  return scenarios;
}

Scenario ScenarioRunner::makeInput(const PlannedScenario& scenario, std::size_t side,
                                   bool isRepeated) const {
  Scenario input{.name = scenario.name, .kind = scenario.kind, .endTime = scenario.end.time};
  const PlannedScenario::Side& own = scenario.sides[side];
  if (!own.reach && own.sensors.empty()) return input;
  const SceneGraph& graph = session_.scenes[own.reach ? side : 1 - side]->getSceneGraph();
  std::span<const Event> events = own.gesture.events;
  if (!isRepeated) events = events.first(own.gesture.firstRepetitionSize);
  if (scenario.isSequence) {
    for (const Event& event : events) {
      const std::size_t dot = event.field.rfind('.');
      const auto sensor = own.sensors.find(event.field.substr(0, dot));
      if (sensor == own.sensors.end()) continue;
      const Event bare{event.time, event.field.substr(dot + 1), event.value};
      input.events.append_range(addressEvents(graph, sensor->second, {&bare, 1}));
    }
    return input;
  }
  input.events = addressEvents(graph, own.trigger->node, events);
  if (scenario.kind == Scenario::Kind::timer)
    input.play.push_back(addressTimer(graph, own.trigger->node));
  return input;
}

SignalRequest ScenarioRunner::makePlayback(const ScenarioBatch& batch, std::size_t side,
                                           std::span<const TrackId> tracks,
                                           const ComparisonPass& pass) {
  SignalRequest playback{.side = session_.scenes[side],
                         .signals = session_.listSignals(tracks, side)};
  const bool hasOwnInput = session_.hasOwnInput();
  for (const PlannedScenario* scenario : batch.scenarios) {
    // At the coarse rate of a sparse pass, both repetitions would arrive in the same frame.
    Scenario input = makeInput(*scenario, side, !pass.isSparse);
    std::ranges::move(input.events, std::back_inserter(playback.input.events));
    std::ranges::move(input.play, std::back_inserter(playback.input.play));
    const bool isIdle = scenario->kind == Scenario::Kind::idle;
    const std::optional<MotionAnalysis::Reach>& reach = scenario->sides[side].reach;
    playback.printsOutput = isIdle && !pass.isSparse;
    const Trigger* trigger = scenario->sides[side].trigger;
    const bool canStartTimers =
        isIdle || (trigger != nullptr && trigger->kind == Trigger::Kind::input);
    if (pass.isSparse || hasOwnInput || !canStartTimers) continue;
    std::ranges::copy(analyses_[side]->listWaitingTimers(isIdle ? nullptr : &*reach),
                      std::back_inserter(playback.observedTimers));
  }
  return playback;
}

void ScenarioRunner::requireSameReach(const PlannedScenario& scenario) {
  std::array<std::uint64_t, 2> fingerprints{};
  for (std::size_t side = 0; side < 2; ++side) {
    if (const auto& reach = scenario.sides[side].reach) {
      fingerprints[side] = analyses_[side]->computeFingerprint(*reach);
    } else if (!analyses_[side] && scenario.record != nullptr) {
      fingerprints[side] = scenario.record->fingerprint;
    }
  }
  if (fingerprints[0] == fingerprints[1] && fingerprints[0] != 0) return;
  throw Error({{.code = "scenario-not-compared",
                .message = fmt::format("the scenario '{}' cannot be played, and the two sides "
                                       "differ in the nodes that it would reach",
                                       scenario.name),
                .help = "--exclude leaves a scenario out; --keep-going plays it as browsers do"},
               *scenario.error});
}

}  // namespace orrery
