// Block sizes, and the division of a block between threads.
#pragma once

#include "runtime/pose/kernel.hpp"

namespace orrery {

/// With fewer rows in each partition, cores would prefetch one another's output.
inline constexpr std::size_t minRowsPerPartition = 1000;

/// Produces at most `threadCount` partitions: by rows if the program's split points are evenly
/// spaced, since each core then reads only its own keys, and otherwise by frames.
void partitionBlock(const Program& program, std::size_t frameCount, std::size_t threadCount,
                    std::vector<WorkPartition>& partitions);

/// As many frames as keep each thread's partition in cache, but at least one chunk unless that
/// exceeds the memory limit of a block.
[[nodiscard]] std::size_t chooseFramesPerBlock(const Program& program, std::size_t threadCount);

}  // namespace orrery
