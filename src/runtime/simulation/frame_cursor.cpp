#include "runtime/simulation/frame_cursor.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace orrery {

FrameCursor::FrameCursor(SimulationHost& host, FrameRate rate,
                         const std::vector<ExternalEvent>& events, DiagnosticSink& diagnostics,
                         std::int64_t lastReportedFrame)
    : host_(&host),
      rate_(rate),
      events_(&events),
      diagnostics_(&diagnostics),
      lastReportedFrame_(lastReportedFrame) {
  restartCascade();
}

FrameCursor::~FrameCursor() {
  if (isTickIncomplete_ || scheduler_->getFrame() < 0) return;
  try {
    scheduler_->getCascade().stop();
  } catch (const Error& error) {
    // An error during shutdown cannot affect a requested value.
    for (const Diagnostic& diagnostic : error.diagnostics()) {
      diagnostics_->reportWarning(diagnostic);
    }
  }
}

void FrameCursor::restartCascade() {
  subframeCascade_.reset();
  scheduler_.emplace(host_->createCascade(), rate_, *events_);
}

void FrameCursor::moveTo(Moment moment) {
  if (moment == moment_ && !isTickIncomplete_) return;
  scheduler_->getCascade().execute([&] { advanceTo(moment); });
}

void FrameCursor::advanceTo(Moment moment) {
  if (moment == moment_ && !isTickIncomplete_) return;
  if (std::exchange(isTickIncomplete_, true) || moment.frame < scheduler_->getFrame()) {
    restartCascade();
  }
  subframeCascade_.reset();
  while (scheduler_->getFrame() < moment.frame) {
    const bool isReplaying = diagnostics_->isReplaying =
        scheduler_->getFrame() < lastReportedFrame_;
    scheduler_->advanceTowards(isReplaying ? std::min(moment.frame, lastReportedFrame_)
                                           : moment.frame);
    lastReportedFrame_ = std::max(lastReportedFrame_, scheduler_->getFrame());
  }
  diagnostics_->isReplaying = false;
  const bool isSubframe = moment.time != rate_.frame(moment.frame).time;
  const TickTime target{scheduler_->getCascade().getTickTime().epoch, moment.time};
  if (isSubframe && target.hasReached(scheduler_->getCascade().getTickQueue().getNextTickTime())) {
    host_->invalidatePoseCache();
    subframeCascade_.emplace(scheduler_->tickSubframeCopy(moment.time));
  }
  moment_ = moment;
  isTickIncomplete_ = false;
}

std::size_t FrameCursor::recordTimeline(PoseBlock& block, const Timeline& timeline,
                                        std::size_t first, std::size_t maxCount) {
  const std::size_t end = std::min(first + maxCount, timeline.size());
  block.beginRecording(end - first, first != 0);
  std::size_t index = first;
  scheduler_->getCascade().execute([&] {
    while (index < end && !block.isFull()) advanceAndRecord(block, timeline[index++]);
  });
  return index;
}

void FrameCursor::recordMoments(PoseBlock& block, std::span<const Moment> moments) {
  block.beginRecording(moments.size());
  scheduler_->getCascade().execute([&] {
    for (const Moment moment : moments) advanceAndRecord(block, moment);
  });
}

void FrameCursor::advanceAndRecord(PoseBlock& block, Moment moment) {
  const bool isConsecutive =
      !subframeCascade_ && moment.frame >= moment_.frame && moment.frame <= moment_.frame + 1;
  advanceTo(moment);
  recordFrame(block, moment, isConsecutive && !subframeCascade_);
}

void FrameCursor::recordFrame(PoseBlock& block, Moment moment, bool isConsecutive) {
  const Cascade& cascade = getCascade();
  const auto getViewer = [&] { return host_->computeViewerPose(cascade, invalidRow, moment.time); };
  block.recordFrame(cascade, moment, isConsecutive, std::ref(getViewer));
}

void FrameCursor::recordIdleFrames(PoseBlock& block, std::size_t maxCount) {
  moveTo(moment_);
  const bool isOnFrame = moment_ == rate_.frame(moment_.frame);
  const std::int64_t idleCount = isOnFrame ? scheduler_->findNextBusyFrame() - moment_.frame : 1;
  const std::int64_t count = std::min(idleCount, static_cast<std::int64_t>(maxCount));
  block.beginRecording(count);
  recordFrame(block, moment_, false);
  for (std::int64_t i = 1; i < count; ++i) {
    recordFrame(block, rate_.frame(moment_.frame + i), true);
  }
}

}  // namespace orrery
