// The thread that a JavaScript heap is bound to.
#pragma once

#include <pthread.h>

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>

namespace orrery::script {

/// Runs tasks for one caller at a time, on a stack whose size does not depend on the caller.
class EngineThread {
 public:
  /// A caller that waits for a task periodically passes `onWait` the CPU seconds that the thread
  /// has used since the previous call.
  EngineThread(std::size_t stackBytes, std::function<void(double)> onWait);
  EngineThread(const EngineThread&) = delete;
  EngineThread& operator=(const EngineThread&) = delete;
  ~EngineThread();

  /// Waits for `task` and rethrows its exception. Must not be called by a task.
  void execute(const std::function<void()>& task);

 private:
  void runTasks();
  [[nodiscard]] double readCpuSeconds() const;

  std::function<void(double)> onWait_;
  std::mutex mutex_;
  std::condition_variable taskChanged_;
  const std::function<void()>* task_ = nullptr;
  std::exception_ptr exception_;
  bool isStopping_ = false;
  pthread_t thread_{};  // std::thread cannot set the stack size.
};

}  // namespace orrery::script
