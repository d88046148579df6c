// The fixed-step clock, and the order of the phases within a frame.
#pragma once

#include "runtime/events/cascade.hpp"

namespace orrery {

struct ExternalEvent {
  std::int64_t frame;
  FieldRef fieldRef;
  std::optional<Value> value;  ///< nullopt denotes the X3D time of the frame.
};

class Scheduler {
 public:
  /// Starts before frame 0. `events` is sorted by frame and must outlive this object. Events may
  /// be inserted for frames that have not been simulated.
  Scheduler(Cascade cascade, FrameRate rate, const std::vector<ExternalEvent>& events)
      : cascade_(std::move(cascade)), rate_(rate), events_(&events) {}

  [[nodiscard]] std::int64_t getFrame() const { return frame_; }
  [[nodiscard]] Cascade& getCascade() { return cascade_; }
  /// The first later frame that can have a tick or an external event.
  [[nodiscard]] std::int64_t findNextBusyFrame() const;

  /// Simulates `findNextBusyFrame()`, or `lastFrame` if that is earlier.
  void advanceTowards(std::int64_t lastFrame);
  /// A copy of the cascade after one more tick, at a `time` before the next frame.
  [[nodiscard]] Cascade tickSubframeCopy(double time) const;

 private:
  void simulateFrame(std::int64_t lastFrame);

  Cascade cascade_;
  FrameRate rate_;
  const std::vector<ExternalEvent>* events_;
  std::size_t nextEvent_ = 0;
  std::int64_t frame_ = -1;
};

}  // namespace orrery
