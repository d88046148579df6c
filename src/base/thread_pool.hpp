// Parallel loops. Threads start only once the total work size outweighs their start-up cost.
#pragma once

#include <functional>
#include <memory>

namespace orrery {

/// The unit of work size is one row written or read as text, or this many poses.
inline constexpr std::size_t posesPerTextRow = 16;

class ThreadPool {
 public:
  enum class Partitioner {
    fixed,     ///< An index tends to stay on one core between calls, which preserves its cache.
    onDemand,  ///< For tasks of uneven size.
  };

  /// 0 is all cores.
  explicit ThreadPool(unsigned maxThreadCount);
  ~ThreadPool();

  /// The thread count for a job: 1 until the sum of all `workSize` arguments reaches a threshold.
  [[nodiscard]] std::size_t getThreadCount(std::size_t workSize);
  /// Calls `task` with each index below `count`. `workSize` is that of the whole job. Rethrows the
  /// exception of the lowest index. Calls may be nested.
  void forEach(std::size_t count, std::size_t workSize,
               const std::function<void(std::size_t)>& task,
               Partitioner partitioner = Partitioner::fixed);
  /// Calls `job`, whose own use of oneTBB is limited to this pool's thread count.
  void within(const std::function<void()>& job);

 private:
  struct Arena;

  unsigned maxThreadCount_;
  std::size_t threadCount_ = 1;
  std::size_t totalWorkSize_ = 0;
  std::unique_ptr<Arena> arena_;  ///< Null unless the thread count is below the core count.
};

}  // namespace orrery
