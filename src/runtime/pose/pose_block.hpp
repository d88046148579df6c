// Records the inputs of a block of frames from the cascade, and evaluates a Program on them.
#pragma once

#include <functional>
#include <memory>

#include "base/thread_pool.hpp"
#include "runtime/events/cascade.hpp"
#include "runtime/pose/kernel.hpp"

namespace orrery {

inline constexpr std::size_t maxFieldBytesPerBlock = std::size_t{16} << 20U;

/// Recording does not modify the last evaluated Block, so another thread may read that meanwhile.
class PoseBlock {
 public:
  using ViewerSource = std::function<glm::dmat4()>;

  /// The cascade must watch `fieldRefs`, which become the fields of the Block.
  PoseBlock(const Program& program, InstructionSet instructionSet,
            std::vector<FieldRef> fieldRefs = {})
      : program_(&program), instructionSet_(instructionSet), fieldRefs_(std::move(fieldRefs)) {}

  /// `continuesPrevious` states that the cascade has not ticked since this object last recorded it.
  void beginRecording(std::size_t maxFrameCount, bool continuesPrevious = false);
  /// `isConsecutive` states that `cascade` is that of the previous call, at most one tick later.
  /// `getViewer` is called only if a Billboard needs the viewer's world pose.
  void recordFrame(const Cascade& cascade, Moment moment, bool isConsecutive,
                   const ViewerSource& getViewer);
  /// Whether the recorded field values are so large that the block should end early.
  [[nodiscard]] bool isFull() const { return fieldBytes_ > maxFieldBytesPerBlock; }
  /// Without `threadPool`, runs on the calling thread.
  void evaluate(ThreadPool* threadPool = nullptr);

  [[nodiscard]] const Program& getProgram() const { return *program_; }
  [[nodiscard]] const Block& getBlock() const { return block_; }
  /// The conditions that the last evaluation detected on any thread.
  [[nodiscard]] const Workspace& getStatus() const { return workspaces_.front(); }

 private:
  struct PoseDeleter {
    std::size_t count;
    void operator()(Pose* poses) const;
  };

  void recordChannels(const Cascade& cascade, const ViewerSource& getViewer);
  void recordFields(const Cascade& cascade);
  void recordInitialTimers(const Cascade& cascade, bool isConsecutive);
  void recordTimerChanges(const Cascade& cascade, bool isConsecutive);
  void beginRecordingFractions(std::uint32_t clock);
  void padLastChunk();
  void mergeStatuses();

  const Program* program_;
  InstructionSet instructionSet_;
  std::vector<FieldRef> fieldRefs_;
  std::vector<std::uint32_t> fieldSlots_;
  std::vector<std::uint32_t> channelSlots_;

  std::vector<Moment> moments_;
  std::vector<Value> fieldValues_;
  std::size_t fieldBytes_ = 0;
  bool continuesPrevious_ = false;
  BlockInputs inputs_;
  std::vector<std::uint32_t> recordedClocks_;

  std::vector<WorkPartition> partitions_;
  std::vector<Workspace> workspaces_{1};
  std::vector<Moment> evaluatedMoments_;
  std::vector<Value> evaluatedFieldValues_;
  std::unique_ptr<Pose, PoseDeleter> poses_{nullptr, {0}};  ///< A vector would zero them.
  Block block_;
};

}  // namespace orrery
