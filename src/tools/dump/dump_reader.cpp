#include "tools/dump/dump_reader.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "io/format_detection.hpp"
#include "runtime/pose/block_access.hpp"
#include "tools/dump/dump_times.hpp"

namespace orrery {

std::unique_ptr<DumpReader> DumpReader::open(ByteStream bytes, ThreadPool& threadPool) {
  return detectFormat(bytes.start(), bytes.name()) == FileFormat::npy
             ? openNpyDump(std::move(bytes))
             : openTextDump(std::move(bytes), threadPool);
}

Block DumpReader::next() {
  const std::optional<Block> peeked = std::exchange(peekedBlock_, std::nullopt);
  return peeked ? *peeked : readBlock();
}

Block DumpReader::peekFirstFrame() { return peekedBlock_.emplace(next()).sliceMoments(0, 1); }

Block DumpReader::makeBlock(std::span<const Moment> moments, std::span<const Pose> poses) {
  if (slots_.empty()) {
    slots_.resize(getLabels().size());
    std::iota(slots_.begin(), slots_.end(), 0U);
  }
  return BlockAccess::makeBlock(moments, slots_, {}, poses, slots_.size());
}

void MotionDetector::add(const Block& block) {
  for (std::size_t column = firstPoses_.size(); column < block.columns(); ++column) {
    firstPoses_.push_back(block.pose(0, column));
    isMoving_.push_back(false);
  }
  const auto isClose = [](double a, double b) {
    return std::abs(a - b) <= 1e-13 * std::max(1.0, std::abs(a));
  };
  for (std::size_t index = 0; index < block.moments.size(); ++index) {
    for (std::size_t column = 0; column < block.columns(); ++column) {
      if (isMoving_[column]) continue;
      isMoving_[column] =
          !std::ranges::equal(firstPoses_[column], block.pose(index, column), isClose);
    }
  }
}

DumpSummary summarizeDump(ByteStream bytes) {
  ThreadPool threadPool(1);
  const std::unique_ptr<DumpReader> reader = DumpReader::open(std::move(bytes), threadPool);
  TimelineBuilder timeline(reader->getRate());
  MotionDetector motion;
  for (Block block = reader->next(); !block.moments.empty(); block = reader->next()) {
    for (const Moment moment : block.moments) timeline.add(moment);
    motion.add(block);
  }
  return {reader->getFormat(),    reader->getRate(),  std::move(timeline).finish(),
          reader->getPrecision(), reader->getEpoch(), reader->getLabels(),
          std::move(motion)};
}

}  // namespace orrery
