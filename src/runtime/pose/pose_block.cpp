#include "runtime/pose/pose_block.hpp"

#include <algorithm>
#include <cmath>

#include "base/large_memory.hpp"
#include "runtime/pose/partitioning.hpp"

namespace orrery {
namespace {

/// Channels are written and loaded in units that can extend this far beyond their width.
constexpr std::size_t channelPadding = 2;

void writeVector(const glm::dvec3& vector, double* out) {
  out[0] = vector.x;
  out[1] = vector.y;
  out[2] = vector.z;
}

void writeMatrix(const glm::dmat4& matrix, double* out) {
  for (int column = 0; column < 4; ++column, out += 3) writeVector(matrix[column], out);
}

bool isSameFunction(const TimerFunction& a, const TimerFunction& b) {
  return a == b || (std::isnan(a.origin) && std::isnan(b.origin));
}

std::size_t roundUpToChunks(std::size_t frameCount) {
  return frameCount == 1 ? 1 : (frameCount + framesPerChunk - 1) / framesPerChunk * framesPerChunk;
}

}  // namespace

void PoseBlock::PoseDeleter::operator()(Pose* poses) const {
  getLargeMemoryResource()->deallocate(poses, count * sizeof(Pose), cacheLineBytes);
}

void PoseBlock::beginRecording(std::size_t maxFrameCount, bool continuesPrevious) {
  moments_.clear();
  fieldValues_.clear();
  fieldBytes_ = 0;
  continuesPrevious_ = continuesPrevious;
  inputs_.paddedFrameCount = roundUpToChunks(maxFrameCount);
  inputs_.times.resize(inputs_.paddedFrameCount);
  inputs_.recordedFractions.clear();
  inputs_.channelStride = program_->channelComponentCount + channelPadding;
  inputs_.channels.resize(inputs_.channelStride * maxFrameCount);
}

void PoseBlock::recordFrame(const Cascade& cascade, Moment moment, bool isConsecutive,
                            const ViewerSource& getViewer) {
  inputs_.times[moments_.size()] = moment.time;
  moments_.push_back(moment);
  recordChannels(cascade, getViewer);
  recordFields(cascade);
  if (program_->clockOps.empty()) return;
  if (moments_.size() == 1) {
    recordInitialTimers(cascade, isConsecutive);
  } else {
    recordTimerChanges(cascade, isConsecutive);
  }
}

void PoseBlock::recordChannels(const Cascade& cascade, const ViewerSource& getViewer) {
  const std::span<const RecordedChannel> channels = program_->channels;
  while (channelSlots_.size() < channels.size()) {
    const RecordedChannel& channel = channels[channelSlots_.size()];
    channelSlots_.push_back(channel.kind == RecordedChannel::Kind::viewer
                                ? invalidIndex
                                : cascade.findSlot(channel.fieldRef));
  }
  double* frame = &inputs_.channels[(moments_.size() - 1) * inputs_.channelStride];
  const std::uint32_t* slot = channelSlots_.data();
  for (const RecordedChannel& channel : channels) {
    double* out = frame + channel.firstComponent;
    if (channel.kind == RecordedChannel::Kind::numbers) [[likely]] {
      writeVector(cascade.getSlotValue(*slot).value.vec3(), out);
    } else if (channel.kind == RecordedChannel::Kind::rotation) {
      const glm::dquat q = cascade.getSlotValue(*slot).rotation();
      writeVector({q.x, q.y, q.z}, out);
      out[3] = q.w;
    } else if (channel.kind == RecordedChannel::Kind::viewer) {
      writeMatrix(getViewer(), out);
    } else {
      writeMatrix(readMatrix(cascade.getSlotValue(*slot).value), out);
    }
    ++slot;
  }
}

void PoseBlock::recordFields(const Cascade& cascade) {
  const std::size_t fieldCount = fieldRefs_.size();
  for (std::size_t i = 0; i < fieldCount; ++i) {
    if (i == fieldSlots_.size()) fieldSlots_.push_back(cascade.findSlot(fieldRefs_[i]));
    const std::span<const double> numbers =
        fieldValues_.emplace_back(cascade.getSlotValue(fieldSlots_[i]).toValue()).numbers();
    // An unchanged array shares its storage with the previous frame.
    const bool isShared =
        fieldValues_.size() > fieldCount &&
        fieldValues_[fieldValues_.size() - 1 - fieldCount].numbers().data() == numbers.data();
    fieldBytes_ += sizeof(Value) + (isShared ? 0 : numbers.size_bytes());
  }
}

// Copying all functions for each block would invalidate them in the other threads' caches.
void PoseBlock::recordInitialTimers(const Cascade& cascade, bool isConsecutive) {
  const std::span<const TimerFunction> timers = cascade.getTimerFunctions();
  if (continuesPrevious_ && isConsecutive) {
    const auto copyTimer = [&](std::uint32_t clock) {
      inputs_.timerFunctions[clock] = timers[clock];
    };
    std::ranges::for_each(recordedClocks_, copyTimer);
    std::ranges::for_each(cascade.getChangedClocks(), copyTimer);
  } else {
    inputs_.timerFunctions.assign(timers.begin(), timers.end());
  }
  recordedClocks_.clear();
}

// If a timer's function changes within the block, its fraction is recorded for every frame.
void PoseBlock::recordTimerChanges(const Cascade& cascade, bool isConsecutive) {
  const std::span<const TimerFunction> timers = cascade.getTimerFunctions();
  const auto checkTimer = [&](std::uint32_t clock) {
    const TimerFunction& initial = inputs_.timerFunctions[clock];
    if (initial.period != BlockInputs::recordedPeriod && !isSameFunction(initial, timers[clock])) {
      beginRecordingFractions(clock);
    }
  };
  if (isConsecutive) {
    std::ranges::for_each(cascade.getChangedClocks(), checkTimer);
  } else {
    for (std::uint32_t clock = 0; clock < timers.size(); ++clock) checkTimer(clock);
  }
  for (std::size_t run = 0; run < recordedClocks_.size(); ++run) {
    inputs_.recordedFractions[run * inputs_.paddedFrameCount + moments_.size() - 1] =
        timers[recordedClocks_[run]].computeFraction(moments_.back().time);
  }
}

void PoseBlock::beginRecordingFractions(std::uint32_t clock) {
  const std::size_t run = recordedClocks_.size();
  recordedClocks_.push_back(clock);
  inputs_.recordedFractions.resize((run + 1) * inputs_.paddedFrameCount);
  for (std::size_t frame = 0; frame + 1 < moments_.size(); ++frame) {
    inputs_.recordedFractions[run * inputs_.paddedFrameCount + frame] =
        inputs_.timerFunctions[clock].computeFraction(moments_[frame].time);
  }
  inputs_.timerFunctions[clock] = {static_cast<double>(run), BlockInputs::recordedPeriod};
}

void PoseBlock::padLastChunk() {
  const std::size_t frameCount = inputs_.frameCount;
  const std::size_t end = roundUpToChunks(frameCount);
  if (end == frameCount) return;
  for (std::vector<double>* runs : {&inputs_.times, &inputs_.recordedFractions}) {
    for (std::size_t first = 0; first < runs->size(); first += inputs_.paddedFrameCount) {
      double* run = runs->data() + first;
      std::fill(run + frameCount, run + end, run[frameCount - 1]);
    }
  }
}

void PoseBlock::mergeStatuses() {
  Workspace& merged = workspaces_.front();
  for (const Workspace& workspace : std::span(workspaces_).first(partitions_.size()).subspan(1)) {
    merged.mayOverflow |= workspace.mayOverflow;
    if (!workspace.hasDegenerate) continue;
    merged.hasDegenerate = true;
    std::ranges::transform(merged.firstDegenerateFrames, workspace.firstDegenerateFrames,
                           merged.firstDegenerateFrames.begin(), std::ranges::min);
  }
}

void PoseBlock::evaluate(ThreadPool* threadPool) {
  const std::size_t frameCount = inputs_.frameCount = moments_.size();
  padLastChunk();
  const std::size_t poseCount = frameCount * program_->movingColumnCount;
  if (!poses_ || poseCount > poses_.get_deleter().count) {
    poses_.reset();
    void* memory = getLargeMemoryResource()->allocate(poseCount * sizeof(Pose), cacheLineBytes);
    poses_ = {static_cast<Pose*>(memory), {poseCount}};
  }
  const std::size_t workSize = frameCount * program_->matrixOps.size() / posesPerTextRow;
  partitionBlock(
      *program_, frameCount,
      threadPool != nullptr && frameCount != 0 ? threadPool->getThreadCount(workSize) : 1,
      partitions_);
  workspaces_.resize(std::max(workspaces_.size(), partitions_.size()));
  const auto runPartition = [&](std::size_t i) {
    runProgram(instructionSet_, *program_, inputs_, partitions_[i], workspaces_[i], poses_.get());
  };
  if (partitions_.size() == 1) {
    runPartition(0);
  } else {
    threadPool->forEach(partitions_.size(), 0, runPartition);
  }
  mergeStatuses();
  evaluatedMoments_.swap(moments_);
  evaluatedFieldValues_.swap(fieldValues_);
  block_ = BlockAccess::makeBlock(evaluatedMoments_, program_->slots, program_->constantPoses,
                                  {poses_.get(), poseCount}, program_->movingColumnCount);
  BlockAccess::setFields(block_, evaluatedFieldValues_, fieldRefs_.size());
}

}  // namespace orrery
