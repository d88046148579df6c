// Reads the poses of a dump, a few frames at a time.
#pragma once

#include "base/thread_pool.hpp"
#include "io/byte_stream.hpp"
#include "orrery/dump.hpp"
#include "tools/dump/precision.hpp"

namespace orrery {

/// Memory does not grow with the frame count. An empty, damaged or truncated dump throws Error, at
/// the latest when the reading reaches the fault.
class DumpReader {
 public:
  /// Detects the format from the content. `threadPool` must outlive the reader.
  [[nodiscard]] static std::unique_ptr<DumpReader> open(ByteStream bytes, ThreadPool& threadPool);

  virtual ~DumpReader() = default;

  [[nodiscard]] virtual DumpFormat getFormat() const = 0;
  /// One for each column of a block.
  [[nodiscard]] virtual const std::vector<std::string>& getLabels() const = 0;
  [[nodiscard]] virtual FrameRate getRate() const = 0;
  /// Estimated from the frames read so far.
  [[nodiscard]] virtual Precision getPrecision() const = 0;
  /// Nothing unless the dump records the X3D time of frame 0.
  [[nodiscard]] virtual std::optional<double> getEpoch() const { return std::nullopt; }
  /// Set if the text ends, without a line ending, in the last number of this column. Only the
  /// expected number can show whether such a file is complete or truncated.
  [[nodiscard]] virtual std::optional<std::size_t> getUnterminatedColumn() const {
    return std::nullopt;
  }

  /// The next frames, or none at the end. They are valid until the next call.
  [[nodiscard]] Block next();
  /// The first frame of the block that `next` will return.
  [[nodiscard]] Block peekFirstFrame();

 protected:
  [[nodiscard]] virtual Block readBlock() = 0;
  /// `poses` is in frame-major order.
  [[nodiscard]] Block makeBlock(std::span<const Moment> moments, std::span<const Pose> poses);

 private:
  std::vector<std::uint32_t> slots_;
  std::optional<Block> peekedBlock_;
};

[[nodiscard]] std::unique_ptr<DumpReader> openTextDump(ByteStream bytes, ThreadPool& threadPool);
[[nodiscard]] std::unique_ptr<DumpReader> openNpyDump(ByteStream bytes);

/// Finds the columns whose pose changes by more than rounding error over a sequence of blocks.
class MotionDetector {
 public:
  void add(const Block& block);
  [[nodiscard]] bool isMoving(std::size_t column) const { return isMoving_[column]; }

 private:
  std::vector<Pose> firstPoses_;
  std::vector<bool> isMoving_;
};

/// What is needed to write a dump like this one again, and to check that nothing is lost.
struct DumpSummary {
  DumpFormat format;
  FrameRate rate;
  Timeline timeline;
  Precision precision;
  std::optional<double> epoch;
  std::vector<std::string> labels;
  MotionDetector motion;
};

/// Reads a whole dump on the calling thread.
[[nodiscard]] DumpSummary summarizeDump(ByteStream bytes);

}  // namespace orrery
