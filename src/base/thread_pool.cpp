#include "base/thread_pool.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <exception>
#include <vector>

namespace orrery {

struct ThreadPool::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

ThreadPool::ThreadPool(unsigned maxThreadCount) : maxThreadCount_(maxThreadCount) {}

ThreadPool::~ThreadPool() = default;

std::size_t ThreadPool::getThreadCount(std::size_t workSize) {
  constexpr std::size_t minWorkSizeForThreading = 20'000;
  if (maxThreadCount_ == 1 || totalWorkSize_ >= minWorkSizeForThreading) return threadCount_;
  totalWorkSize_ += workSize;
  if (totalWorkSize_ < minWorkSizeForThreading) return threadCount_;
  threadCount_ = tbb::info::default_concurrency();
  if (maxThreadCount_ != 0 && maxThreadCount_ < threadCount_) {
    threadCount_ = maxThreadCount_;
    arena_ = std::make_unique<Arena>(static_cast<int>(threadCount_));
  }
  return threadCount_;
}

void ThreadPool::within(const std::function<void()>& job) { arena_ ? arena_->execute(job) : job(); }

void ThreadPool::forEach(std::size_t count, std::size_t workSize,
                         const std::function<void(std::size_t)>& task, Partitioner partitioner) {
  if (count < 2 || getThreadCount(workSize) == 1) {
    for (std::size_t i = 0; i < count; ++i) task(i);
    return;
  }
  std::vector<std::exception_ptr> failures(count);
  const auto runTask = [&](std::size_t i) {
    try {
      task(i);
    } catch (...) {
      failures[i] = std::current_exception();
    }
  };
  within([&] {
    if (partitioner == Partitioner::onDemand)
      return tbb::parallel_for(std::size_t{0}, count, runTask);
    tbb::parallel_for(std::size_t{0}, count, runTask, tbb::static_partitioner());
  });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace orrery
