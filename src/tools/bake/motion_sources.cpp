#include "tools/bake/motion_sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "runtime/events/sorted_vector.hpp"
#include "runtime/plan/drivers.hpp"
#include "runtime/plan/timer_starts.hpp"

namespace orrery::bake {
namespace {

/// Keeps the analysis of a long chain of FixedRotations linear.
constexpr std::size_t maxSourceCount = 32;
constexpr std::uint32_t unknownKeysSubdivisionCount = 128;
constexpr std::uint32_t orbitSubdivisionCount = 8;
constexpr double maxInitialTimeCount = 5e6;

void checkInitialTimeCount(double count) {
  if (count <= maxInitialTimeCount) return;
  throw Error("limit",
              fmt::format("baking one value needs {:g} samples, and the limit is {:g}", count,
                          maxInitialTimeCount),
              {}, "choose a shorter --duration");
}

}  // namespace

std::vector<NodeId> SourceSet::listClocks() const {
  std::vector<NodeId> clocks;
  for (const KeyedSource& source : sources) {
    if (clocks.empty() || clocks.back() != source.clock) clocks.push_back(source.clock);
  }
  return clocks;
}

void SourceSet::merge(const SourceSet& other) {
  isArbitrary |= other.isArbitrary;
  isScripted |= other.isScripted;
  isTruncated |= other.isTruncated;
  readsOtherRows |= other.readsOtherRows;
  sources.insert(sources.end(), other.sources.begin(), other.sources.end());
  sortAndRemoveDuplicates(sources);
  if (sources.size() <= maxSourceCount) return;
  for (KeyedSource& source : sources)
    source = {source.clock, invalidNode, unknownKeysSubdivisionCount};
  sortAndRemoveDuplicates(sources);
  if (sources.size() <= maxSourceCount) return;
  sources.resize(maxSourceCount);
  isArbitrary = isTruncated = true;
}

MotionSourceTable::MotionSourceTable(const DependencyGraph& dependencies, const Playback& playback)
    : dependencies_(&dependencies),
      graph_(&dependencies.getSceneGraph()),
      describesRun_(true),
      epoch_(playback.epoch) {
  TimerStartTable starts(dependencies, epoch_, playback.playedTimers);
  for (const auto& [timer, description] : dependencies.getTimers()) {
    const TimerSchedule schedule = description.computeSchedule(epoch_, starts.get(timer));
    const bool pauses = description.pauseTime > description.resumeTime;
    if (!schedule.isScheduled || (!pauses && description.cycle > 0)) schedules_[timer] = schedule;
  }
  propagate(resolveEventTargets(*graph_, playback.events));
  findShortestKeyInterval();
}

MotionSourceTable::MotionSourceTable(const DependencyGraph& dependencies)
    : dependencies_(&dependencies), graph_(&dependencies.getSceneGraph()) {
  propagate({});
}

// A field's state only rises: constant, one source, arbitrary, scripted. So this terminates.
void MotionSourceTable::propagate(std::span<const FieldRef> eventTargets) {
  fieldStates_.assign(dependencies_->getFieldCount(), constantState);
  outputStates_.assign(graph_->nodes.size(), constantState);
  isQueued_.assign(graph_->nodes.size(), true);
  for (const FieldRef target : eventTargets) mergeState(target, arbitraryState);
  for (NodeId node = 0; node < graph_->nodes.size(); ++node) {
    queue_.push_back(node);
    for (const DirectWrite& write : dependencies_->getDirectWritesTo(node)) {
      if (write.writer == invalidNode) {
        if (!describesRun_) mergeState(write.target, arbitraryState);
      } else {
        const bool isHumanoid = getNodeKind(graph_->getType(write.writer)) == NodeKind::humanoid;
        mergeState(write.target, isHumanoid ? computeHumanoidState(write.writer) : scriptedState);
      }
    }
  }
  for (; !queue_.empty(); queue_.pop_front()) {
    isQueued_[queue_.front()] = false;
    for (const std::uint32_t index : dependencies_->getRoutesFrom(queue_.front())) {
      mergeState(graph_->routes[index].to, computeOutputState(graph_->routes[index].from));
    }
  }
}

void MotionSourceTable::mergeState(FieldRef target, std::uint32_t state) {
  std::uint32_t& current = fieldStates_[dependencies_->getGlobalIndex(target)];
  if (state == constantState || state == current) return;
  const std::uint32_t merged =
      current == constantState ? state : std::max({current, state, arbitraryState});
  if (std::exchange(current, merged) == merged) return;
  canRebindViewpoint_ |=
      graph_->getType(target.node).isViewpoint() && graph_->getField(target).name == "set_bind";
  if (!isQueued_[target.node]) queue_.push_back(target.node);
  isQueued_[target.node] = true;
}

std::uint32_t MotionSourceTable::addSource(KeyedSource source) {
  sources_.push_back(source);
  return static_cast<std::uint32_t>(sources_.size() - 1);
}

std::uint32_t MotionSourceTable::getState(FieldRef fieldRef) const {
  return fieldStates_[dependencies_->getGlobalIndex(fieldRef)];
}

bool MotionSourceTable::receivesEvents(NodeId node, FieldIndex firstField) const {
  for (FieldIndex field = firstField; field < graph_->getType(node).behaviourFields; ++field) {
    if (getState({node, field}) != constantState) return true;
  }
  return false;
}

Value MotionSourceTable::readField(NodeId node, std::string_view name) const {
  const FieldIndex field = graph_->getType(node).find(name);
  return field == invalidField ? Value() : graph_->parseInitialValue({node, field});
}

std::uint32_t MotionSourceTable::computeOutputState(FieldRef output) {
  if (!dependencies_->isBehaviourField(output)) return getState(output);
  const NodeType& type = graph_->getType(output.node);
  const NodeKind kind = getNodeKind(type);
  if (kind == NodeKind::timer) {
    const std::uint32_t state = computeTimerState(output.node);
    const bool isFraction = output.field == type.definition->fractionField;
    return isFraction || state == constantState ? state : arbitraryState;
  }
  if (kind == NodeKind::interpolator || kind == NodeKind::sequencer) {
    const bool isValue =
        output.field == valueOutput || graph_->getField(output).access == Access::outputOnly;
    return isValue ? computeInterpolatorState(output.node) : getState(output);
  }
  if (kind == NodeKind::script) return scriptedState;
  const bool isPassive = kind == NodeKind::eventUtility || (describesRun_ && isInputSensor(kind));
  return isPassive && !receivesEvents(output.node) ? constantState : arbitraryState;
}

std::uint32_t MotionSourceTable::computeTimerState(NodeId timer) {
  if (describesRun_) {
    const std::optional<TimerSchedule> schedule = findSchedule(timer);
    if (!schedule) return arbitraryState;
    if (!schedule->isScheduled || schedule->end < 0) return constantState;
  }
  if (outputStates_[timer] == constantState) outputStates_[timer] = addSource({timer});
  return outputStates_[timer];
}

std::uint32_t MotionSourceTable::computeInterpolatorState(NodeId interpolator) {
  const std::uint32_t input = getState({interpolator, fractionInput});
  if (input >= arbitraryState) return input;
  if (receivesEvents(interpolator, valueOutput)) return arbitraryState;
  if (input == constantState) return input;
  if (outputStates_[interpolator] != constantState) return outputStates_[interpolator];
  if (const AccessSet* accessSet = dependencies_->findAccessSet(interpolator)) {
    for (const FieldRef read : accessSet->reads) {
      if (dependencies_->getOrigin(read).exists()) return arbitraryState;
    }
  }
  KeyedSource source = sources_[input];
  if (graph_->getType(interpolator).find("key") == invalidField) {
    source.subdivisionCount = unknownKeysSubdivisionCount;
  } else if (source.keyNode == invalidNode && source.subdivisionCount == 1) {
    source.keyNode = interpolator;
  } else {
    const auto keyCount =
        static_cast<std::uint32_t>(readField(interpolator, "key").numbers().size());
    source.subdivisionCount = std::max({source.subdivisionCount, 16U, 2 * keyCount});
  }
  return outputStates_[interpolator] = addSource(source);
}

std::uint32_t MotionSourceTable::computeHumanoidState(NodeId humanoid) {
  std::uint32_t& state = outputStates_[humanoid];
  if (state != constantState) return state;
  if (dependencies_->receivesEvents(humanoid)) return state = arbitraryState;
  for (const FieldRef read : dependencies_->findAccessSet(humanoid)->reads) {
    const NodeId motion = read.node;
    if (getNodeKind(graph_->getType(motion)) != NodeKind::timer) continue;
    if (state != constantState && sources_[state].clock == motion) continue;
    if (dependencies_->receivesEvents(motion)) return state = arbitraryState;
    const std::uint32_t motionState = computeTimerState(motion);
    if (motionState == constantState) continue;
    if (state != constantState || motionState == arbitraryState) return state = arbitraryState;
    const double frameCount = getCycle(motion) *
                              std::abs(readField(motion, "frameIncrement").number()) /
                              readField(motion, "frameDuration").number();
    state = addSource({motion, invalidNode,
                       frameCount >= 1 ? static_cast<std::uint32_t>(std::lround(frameCount)) : 1});
  }
  return state;
}

void MotionSourceTable::findShortestKeyInterval() {
  // Shorter intervals are steps, which bisection finds.
  constexpr double minKeyInterval = 1e-4;
  for (const auto& [timer, description] : dependencies_->getTimers()) {
    if (computeTimerState(timer) == constantState) continue;
    for (const std::uint32_t index : dependencies_->getRoutesFrom(timer)) {
      const Route& route = graph_->routes[index];
      if (route.from.field != graph_->getType(timer).definition->fractionField) continue;
      const Value keyField = readField(route.to.node, "key");
      const std::span<const double> keys = keyField.numbers();
      for (std::size_t i = 1; i < keys.size(); ++i) {
        const double interval = (keys[i] - keys[i - 1]) * description.cycle;
        if (interval > minKeyInterval)
          shortestKeyInterval_ = std::min(shortestKeyInterval_, interval);
      }
    }
  }
}

std::optional<TimerSchedule> MotionSourceTable::findSchedule(NodeId timer) const {
  const auto found = schedules_.find(timer);
  if (found == schedules_.end() || receivesEvents(timer)) return std::nullopt;
  return found->second;
}

double MotionSourceTable::getCycle(NodeId clock) const {
  if (graph_->getType(clock).role == Role::orbit) return readField(clock, "period").number();
  InitialFieldSource fields(*graph_);
  return describeTimer(fields.getReader(clock)).cycle;
}

SourceSet MotionSourceTable::getFieldSources(FieldRef fieldRef) const {
  const std::uint32_t state = fieldRef.field == invalidField ? constantState : getState(fieldRef);
  if (state == constantState) return {};
  if (state >= arbitraryState) return {.isArbitrary = true, .isScripted = state == scriptedState};
  return {.sources = {sources_[state]}};
}

SourceSet MotionSourceTable::getOwnSources(RowId row) const {
  SourceSet set;
  const auto addFields = [&](NodeId node, FieldIndex first) {
    const NodeType& type = graph_->getType(node);
    for (FieldIndex field = first; field < type.behaviourFields + type.poseFields; ++field) {
      if (getState({node, field}) != constantState) set.merge(getFieldSources({node, field}));
    }
  };
  const NodeId node = graph_->rows[row].node;
  const NodeType& type = graph_->getType(node);
  addFields(node, type.role == Role::matrix ? 0 : type.behaviourFields);
  set.isArbitrary |= type.role == Role::billboard && canRebindViewpoint_;
  for (const NodeId modifier : dependencies_->getModifiers(node)) {
    addFields(modifier, 0);
    if (graph_->getType(modifier).role == Role::orbit) {
      set.merge({.sources = {{modifier, invalidNode, orbitSubdivisionCount}}});
    } else {
      set.isArbitrary |= !readField(modifier, "timeFrame").numbers().empty();
    }
  }
  return set;
}

std::vector<RowId> MotionSourceTable::listReferencedRows(RowId row) const {
  const NodeId node = graph_->rows[row].node;
  std::vector<RowId> rows;
  if (const LookAtConstraint* lookAt = dependencies_->findLookAt(node)) {
    for (const std::optional<RowId>& target : lookAt->targets) {
      if (target) rows.push_back(*target);
    }
    if (!rows.empty() && lookAt->from) rows.push_back(*lookAt->from);
  } else if (graph_->getType(node).role == Role::billboard) {
    const NodeId viewpoint = graph_->firstViewpoint;
    rows.push_back(viewpoint == invalidNode ? invalidRow : graph_->firstRow[viewpoint]);
  }
  return rows;
}

const SourceSet& MotionSourceTable::getWorldSources(RowId row) {
  // Depth-first and iterative. A row on a cycle, which is an error elsewhere, is visited once.
  std::vector<std::pair<RowId, bool>> stack{{row, false}};
  while (!stack.empty()) {
    const auto [current, isExpanded] = stack.back();
    stack.pop_back();
    if ((!worldSources_.try_emplace(current).second && !isExpanded) || current == invalidRow)
      continue;
    std::vector<RowId> inputs = listReferencedRows(current);
    inputs.push_back(graph_->rows[current].parent);
    if (isExpanded) {
      SourceSet set = getOwnSources(current);
      for (const RowId input : inputs) set.merge(worldSources_.at(input));
      worldSources_[current] = std::move(set);
    } else {
      stack.emplace_back(current, true);
      for (const RowId input : inputs) stack.emplace_back(input, false);
    }
  }
  return worldSources_.at(row);
}

SourceSet MotionSourceTable::getPoseSources(RowId row) {
  if (listReferencedRows(row).empty()) return getOwnSources(row);
  SourceSet set = getWorldSources(row);
  set.readsOtherRows = true;
  return set;
}

SourceSet MotionSourceTable::getTranslationSources(RowId row) {
  const NodeId node = graph_->rows[row].node;
  const NodeType& type = graph_->getType(node);
  if (!getFieldSources({node, type.find("center")}).isConstant()) return getPoseSources(row);
  SourceSet set = getFieldSources({node, type.find("translation")});
  for (const NodeId modifier : dependencies_->getModifiers(node)) {
    if (graph_->getType(modifier).role != Role::orbit) continue;
    set.merge({.sources = {{modifier, invalidNode, orbitSubdivisionCount}}});
  }
  return set;
}

SourceSet MotionSourceTable::getLinearSources(RowId row) {
  if (!listReferencedRows(row).empty()) return getPoseSources(row);
  const NodeId node = graph_->rows[row].node;
  SourceSet set;
  for (const std::string_view name : {"rotation", "scale", "scaleOrientation"}) {
    set.merge(getFieldSources({node, graph_->getType(node).find(name)}));
  }
  for (const NodeId modifier : dependencies_->getModifiers(node)) {
    const NodeType& type = graph_->getType(modifier);
    if (type.role != Role::lookAt) continue;
    for (FieldIndex field = 0; field < type.fieldCount(); ++field) {
      set.merge(getFieldSources({modifier, field}));
    }
    set.isArbitrary |= !readField(modifier, "timeFrame").numbers().empty();
  }
  return set;
}

std::vector<double> MotionSourceTable::listInitialTimes(const SourceSet& set, double begin,
                                                        double end, FrameRate rate) const {
  std::vector<double> times{begin, end};
  const auto addTime = [&](double time) {
    if (time > begin && time < end) times.push_back(rate.at(time).time);
  };
  if (set.isArbitrary) {
    // The sampler divides each interval in four, so it visits every frame and every key interval.
    const double framesPerSecond = rate.frames / rate.seconds;
    const double stride =
        set.isScripted ? 4
                       : 4 * std::exp2(std::floor(std::log2(std::clamp(
                                 shortestKeyInterval_ * framesPerSecond * 1.001, 0.125, 1.0))));
    checkInitialTimeCount((end - begin) * framesPerSecond / stride);
    for (auto i = static_cast<std::int64_t>(begin * framesPerSecond / stride);; ++i) {
      const double time = static_cast<double>(i) * stride * rate.seconds / rate.frames;
      if (time >= end) break;
      addTime(time);
    }
  }
  for (const KeyedSource& source : set.sources) {
    const double cycle = getCycle(source.clock);
    if (!(cycle > 0) || set.isScripted) continue;
    const TimerSchedule schedule =
        findSchedule(source.clock)
            .value_or(TimerSchedule{true, -std::fmod(epoch_, cycle) - cycle, HUGE_VAL});
    std::vector<double> keys{0, 1};
    const Value keyField =
        source.keyNode == invalidNode ? Value() : readField(source.keyNode, "key");
    std::ranges::copy_if(keyField.numbers(), std::back_inserter(keys),
                         [](double key) { return key > 0 && key < 1; });
    sortAndRemoveDuplicates(keys);
    const double from = std::max(begin, schedule.begin), to = std::min(end, schedule.end);
    const double origin = from - std::fmod(from - schedule.begin, cycle);
    const double cycleCount = to > from ? std::ceil((to - origin) / cycle) : 0;
    checkInitialTimeCount(static_cast<double>(times.size()) +
                          cycleCount * static_cast<double>(keys.size()) * source.subdivisionCount);
    addTime(schedule.end);
    for (int cycleIndex = 0; cycleIndex < cycleCount; ++cycleIndex) {
      for (std::size_t i = 0; i + 1 < keys.size(); ++i) {
        for (std::uint32_t part = 0; part < source.subdivisionCount; ++part) {
          const double fraction =
              keys[i] + (keys[i + 1] - keys[i]) * part / source.subdivisionCount;
          if (const double time = origin + (cycleIndex + fraction) * cycle; time < to)
            addTime(time);
        }
      }
    }
  }
  sortAndRemoveDuplicates(times);
  return times;
}

}  // namespace orrery::bake
