#include "runtime/pose/partitioning.hpp"

#include <algorithm>
#include <utility>

namespace orrery {
namespace {

bool partitionByRows(const Program& program, std::size_t frameCount, std::size_t threadCount,
                     std::vector<WorkPartition>& partitions) {
  const auto countOpsBefore = [&](std::size_t tile) -> std::size_t {
    return tile == 0 ? 0 : program.tiles[tile - 1].matrices;
  };
  const std::size_t opCount = program.matrixOps.size();
  if (threadCount > 1 && opCount < threadCount * minRowsPerPartition) return false;
  const std::size_t slack = opCount / threadCount / 16;
  partitions.clear();
  for (std::size_t part = 1, tile = 0; part <= threadCount; ++part) {
    const std::size_t idealOpCount = opCount * part / threadCount;
    const auto earliest =
        std::ranges::lower_bound(program.splitPoints, idealOpCount - slack, {}, countOpsBefore);
    const auto next =
        std::ranges::lower_bound(program.splitPoints, idealOpCount, {}, countOpsBefore);
    const auto isWithinSlack = [&](auto splitPoint) {
      return splitPoint != program.splitPoints.end() &&
             countOpsBefore(*splitPoint) <= idealOpCount + slack;
    };
    if (part < threadCount && !isWithinSlack(earliest)) return false;
    const std::size_t end = part == threadCount   ? program.tiles.size()
                            : isWithinSlack(next) ? *next
                                                  : *std::prev(next);
    partitions.push_back({std::exchange(tile, end), end, 0, frameCount});
  }
  return true;
}

}  // namespace

void partitionBlock(const Program& program, std::size_t frameCount, std::size_t threadCount,
                    std::vector<WorkPartition>& partitions) {
  if (partitionByRows(program, frameCount, threadCount, partitions)) return;
  const std::size_t framesPerPartition =
      ((frameCount - 1) / (threadCount * framesPerChunk) + 1) * framesPerChunk;
  partitions.clear();
  for (std::size_t first = 0; first < frameCount; first += framesPerPartition) {
    partitions.push_back(
        {0, program.tiles.size(), first, std::min(first + framesPerPartition, frameCount)});
  }
}

std::size_t chooseFramesPerBlock(const Program& program, std::size_t threadCount) {
  // Threads synchronise after each block, so their blocks are longer.
  const std::size_t cachedBytes = std::size_t{threadCount == 1 ? 512U : 4096U} << 10U;
  constexpr std::size_t maxBlockBytes = std::size_t{256} << 20U;
  const std::size_t bytesPerFrame = sizeof(Pose) * (program.movingColumnCount + 1) +
                                    sizeof(double) * program.channelComponentCount;
  std::vector<WorkPartition> partitions;
  const bool isPartitionedByRows = partitionByRows(program, 1, threadCount, partitions);
  const std::size_t step = framesPerChunk * (isPartitionedByRows ? 1 : threadCount);
  const std::size_t cachedFrameCount = threadCount * cachedBytes / bytesPerFrame / step * step;
  return std::min(std::clamp(cachedFrameCount, step, 1024 * threadCount),
                  std::max<std::size_t>(maxBlockBytes / bytesPerFrame, 1));
}

}  // namespace orrery
