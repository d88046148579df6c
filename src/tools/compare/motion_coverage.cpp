// The members of MotionAnalysis that determine the times to compare.
#include <algorithm>
#include <cmath>

#include "tools/compare/motion_analysis.hpp"

namespace orrery {

void MotionAnalysis::addKeyTimes(Vertex vertex, const Clock& clock, std::span<const double> origins,
                                 Coverage& coverage) {
  // A baked file's keys only approximate the motion, and a jump in it is a short ramp.
  if (side_.getOutline().errorBound > 0 || !(clock.cycle > 0)) return;
  const bool locatesJumps = !session_.tolerance.hasStatedPrecision();
  const double frameDuration = session_.rate.frame(1).time;
  // Key times in single precision cannot resolve a shorter interval.
  const double minRelativeLength = session_.tolerance.isFloat32 ? 2e-5 : 0;
  const auto addKeys = [&](std::span<const double> keys, bool isStepped) {
    for (const double origin : origins) {
      const auto computeTime = [&](double key) {
        return origin + std::clamp(key, 0.0, 1.0) * clock.cycle;
      };
      for (std::size_t i = 0; i <= keys.size(); ++i) {
        const TimeInterval interval{computeTime(i == 0 ? 0 : keys[i - 1]),
                                    computeTime(i == keys.size() ? 1 : keys[i])};
        const double length = interval.end - interval.begin;
        if ((length < 2 * frameDuration || interval.end > Frames::maxDefaultDuration) &&
            length >= minRelativeLength * std::max(1.0, interval.end)) {
          coverage.keyIntervals.push_back(interval);
        }
        const bool isJump = i < keys.size() && (isStepped || (i > 0 && keys[i] == keys[i - 1]));
        if (isJump && locatesJumps) coverage.jumpTimes.push_back(interval.end);
      }
    }
  };
  addKeys(std::array{0.5}, false);

  InitialFieldSource fields(graph_);
  const NodeReader reader = fields.getReader(clock.node);
  if (const double step = reader.get("frameDuration").number(); step > 0) {
    constexpr double maxMotionFrames = 1e6;
    std::vector<double> keys(
        static_cast<std::size_t>(std::min(clock.cycle / step, maxMotionFrames)));
    for (std::size_t i = 0; i < keys.size(); ++i) {
      keys[i] = static_cast<double>(i) * step / clock.cycle;
    }
    addKeys(keys, false);
  }

  std::vector<Vertex> visited{vertex};
  for (std::size_t i = 0; i != visited.size() && clock.isTimer; ++i) {
    for (const Vertex next : influence_.getSuccessors(visited[i])) {
      const NodeId node = influence_.getField(next).node;
      if (!isRelevant_[next] || isVisited_[next] || node == invalidNode) continue;
      const NodeKind kind = getKind(next);
      const bool hasKeys = kind == NodeKind::interpolator || kind == NodeKind::sequencer;
      if (!hasKeys && !graph_.getType(node).isPrototype) continue;
      isVisited_[next] = true;
      visited.push_back(next);
      if (!hasKeys) continue;
      const NodeReader curve = fields.getReader(node);
      addKeys(curve.get("key").numbers(),
              kind == NodeKind::sequencer || curve.get("interpolation").string() == "STEP");
    }
  }
  for (const Vertex done : visited) isVisited_[done] = false;
}

Coverage MotionAnalysis::computeIdleCoverage() {
  Coverage coverage{.timeLimit = side_.getOutline().endTime};
  double latestTime = 0;
  double maxLoopCycle = 0;
  double animationEnd = 0;
  bool hasState = false;
  for (const Vertex vertex : relevantVertices_) {
    coverage.endTime = std::max(coverage.endTime, idleEndTimes_[vertex]);
    hasState = hasState || hasState_[vertex];
    const Clock* clock = findClock(vertex);
    if (clock == nullptr || idleEndTimes_[vertex] < 0) continue;
    const TimerDescription& timer = clock->description;
    if (timer.getLatestTime() > epoch_) latestTime = std::max(latestTime, clock->latestTime);
    if (clock->loops) maxLoopCycle = std::max(maxLoopCycle, clock->cycle);

    std::vector<double> origins;
    if (clock->begin) {
      const double skippedCycles = clock->loops && *clock->begin < 0 && clock->cycle > 0
                                       ? std::ceil(-*clock->begin / clock->cycle)
                                       : 0;
      origins.push_back(*clock->begin + skippedCycles * clock->cycle);
      animationEnd = std::max(animationEnd, clock->cycle);
    }
    for (const Vertex predecessor : influence_.getPredecessors(vertex)) {
      if (clock->isTimer && idleEndTimes_[predecessor] >= 0 && origins.size() < 3) {
        origins.push_back(
            session_.rate.frame(session_.rate.frameFrom(idleEndTimes_[predecessor])).time);
      }
    }
    if (const auto event = lastEventTimes_.find(vertex); event != lastEventTimes_.end()) {
      origins.push_back(event->second);
    }
    addKeyTimes(vertex, *clock, origins, coverage);
    for (const double written :
         {timer.startTime, timer.stopTime, timer.pauseTime, timer.resumeTime}) {
      if (written <= epoch_) continue;
      const double margin = std::min(clock->cycle, 1.0) / 4;
      coverage.keyIntervals.push_back({written - epoch_ - margin, written - epoch_});
      coverage.keyIntervals.push_back({written - epoch_, written - epoch_ + margin});
    }
  }
  coverage.endTime = std::max(coverage.endTime, latestTime + 2 * maxLoopCycle);
  if (hasState) {
    // State can count cycles, so its effect may appear only after several.
    coverage.endTime = std::max({coverage.endTime, minStatefulDuration,
                                 std::min(5 * maxLoopCycle, Frames::maxDefaultDuration)});
  }
  if (side_.getOutline().isGltf) coverage.timeLimit = animationEnd;
  return coverage;
}

double MotionAnalysis::computeResponseDuration(const Reach& reach) {
  const double duration = propagateEndTimes(&reach, 0, 1);
  for (const Vertex vertex : reach.vertices) endTimes_[vertex] = inactiveTime;
  return duration;
}

Coverage MotionAnalysis::computeCoverage(const Reach& reach, std::span<const double> inputTimes) {
  Coverage coverage{.endTime = propagateEndTimes(&reach, inputTimes.back(), 2),
                    .timeLimit = side_.getOutline().endTime};
  for (const Vertex vertex : reach.vertices) {
    endTimes_[vertex] = inactiveTime;
    if (hasState_[vertex]) coverage.endTime = std::max(coverage.endTime, minStatefulDuration);
    // An input can change the effect on a field of a loop that it does not reach.
    if (influence_.getField(vertex).node != invalidNode) {
      coverage.endTime =
          std::max(coverage.endTime,
                   std::min(inputTimes.back() + idleEndTimes_[vertex], Frames::maxDefaultDuration));
    }
    if (const Clock* clock = findClock(vertex); clock != nullptr && clock->isTimer) {
      addKeyTimes(vertex, *clock, inputTimes, coverage);
      if (side_.getOutline().isGltf) coverage.timeLimit = clock->cycle;
    }
  }
  return coverage;
}

std::vector<TrackTiming> MotionAnalysis::computeTrackTimings(const Reach* reach, double inputTime) {
  std::vector<TrackTiming> timings(reach != nullptr ? reach->tracks.size()
                                                    : session_.tracks.size());
  for (const int loopCount : {1, 2}) {
    propagateEndTimes(reach, inputTime, loopCount);
    for (TrackId i = 0; i < timings.size(); ++i) {
      (loopCount == 1 ? timings[i].firstCycleEnd : timings[i].endTime) =
          getSourceMaximum(reach != nullptr ? reach->tracks[i] : i, endTimes_);
    }
  }
  for (const Vertex vertex : reach != nullptr ? reach->vertices : relevantVertices_) {
    endTimes_[vertex] = inactiveTime;
  }
  for (std::size_t i = 0; reach == nullptr && i < verticesByTrack_.size(); ++i) {
    const auto [track, vertex] = verticesByTrack_[i];
    if (!hasState_[vertex]) continue;
    timings[track] = {std::max(timings[track].endTime, minStatefulDuration),
                      std::max(timings[track].firstCycleEnd, minStatefulDuration)};
  }
  return timings;
}

}  // namespace orrery
