// The current moment of a simulation. It seeks by running the cascade.
#pragma once

#include "runtime/simulation/simulation_host.hpp"

namespace orrery {

class FrameCursor {
 public:
  /// Starts before frame 0. Frames up to `lastReportedFrame` are replayed without messages.
  FrameCursor(SimulationHost& host, FrameRate rate, const std::vector<ExternalEvent>& events,
              DiagnosticSink& diagnostics, std::int64_t lastReportedFrame);
  FrameCursor(const FrameCursor&) = delete;
  FrameCursor& operator=(const FrameCursor&) = delete;
  ~FrameCursor();

  /// Moving to an earlier frame replays from frame 0.
  void moveTo(Moment moment);
  /// Records up to `maxCount` moments from index `first` on, and returns the end index. Unless
  /// `first` is 0, `block` must have recorded the preceding moments last.
  std::size_t recordTimeline(PoseBlock& block, const Timeline& timeline, std::size_t first,
                             std::size_t maxCount);
  void recordMoments(PoseBlock& block, std::span<const Moment> moments);
  /// Records the current moment and following frames without ticks, up to `maxCount` in total.
  void recordIdleFrames(PoseBlock& block, std::size_t maxCount);

  [[nodiscard]] Moment getMoment() const { return moment_; }
  [[nodiscard]] Cascade& getCascade() {
    return subframeCascade_ ? *subframeCascade_ : scheduler_->getCascade();
  }
  [[nodiscard]] std::int64_t getLastReportedFrame() const { return lastReportedFrame_; }
  /// Call when an event changes the frames after the current one, which must be reported again.
  void resetReportedFrame() { lastReportedFrame_ = moment_.frame; }

 private:
  void advanceTo(Moment moment);
  void advanceAndRecord(PoseBlock& block, Moment moment);
  void recordFrame(PoseBlock& block, Moment moment, bool isConsecutive);
  void restartCascade();

  SimulationHost* host_;
  FrameRate rate_;
  const std::vector<ExternalEvent>* events_;
  DiagnosticSink* diagnostics_;
  std::optional<Scheduler> scheduler_;
  std::optional<Cascade> subframeCascade_;  ///< A copy, ticked at a time between two frames.
  Moment moment_{-1, 0};
  std::int64_t lastReportedFrame_;
  bool isTickIncomplete_ = false;  ///< An exception interrupted a tick.
};

}  // namespace orrery
