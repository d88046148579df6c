#include "script/engine/engine_thread.hpp"

#include <chrono>
#include <ctime>
#include <optional>
#include <system_error>
#include <utility>

#include "orrery/diagnostic.hpp"

namespace orrery::script {

EngineThread::EngineThread(std::size_t stackBytes, std::function<void(double)> onWait)
    : onWait_(std::move(onWait)) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stackBytes);
  const auto run = [](void* self) -> void* {
    static_cast<EngineThread*>(self)->runTasks();
    return nullptr;
  };
  const int status = pthread_create(&thread_, &attributes, run, this);
  pthread_attr_destroy(&attributes);
  if (status != 0) {
    throw Error("script-engine", "cannot start the thread of the JavaScript engine: " +
                                     std::generic_category().message(status));
  }
}

EngineThread::~EngineThread() {
  {
    const std::scoped_lock lock(mutex_);
    isStopping_ = true;
  }
  taskChanged_.notify_all();
  pthread_join(thread_, nullptr);
}

void EngineThread::execute(const std::function<void()>& task) {
  constexpr std::chrono::milliseconds pollInterval(50);
  {
    const std::scoped_lock lock(mutex_);
    task_ = &task;
  }
  taskChanged_.notify_all();
  std::unique_lock lock(mutex_);
  std::optional<double> previousSeconds;
  while (!taskChanged_.wait_for(lock, pollInterval, [this] { return task_ == nullptr; })) {
    const double seconds = readCpuSeconds();
    onWait_(seconds - previousSeconds.value_or(seconds));
    previousSeconds = seconds;
  }
  if (exception_) std::rethrow_exception(std::exchange(exception_, nullptr));
}

void EngineThread::runTasks() {
  while (true) {
    std::unique_lock lock(mutex_);
    taskChanged_.wait(lock, [this] { return task_ != nullptr || isStopping_; });
    if (isStopping_) return;
    lock.unlock();
    try {
      (*task_)();
    } catch (...) {
      exception_ = std::current_exception();
    }
    lock.lock();
    task_ = nullptr;
    lock.unlock();
    taskChanged_.notify_all();
  }
}

double EngineThread::readCpuSeconds() const {
  clockid_t clock{};
  timespec time{};
  pthread_getcpuclockid(thread_, &clock);
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

}  // namespace orrery::script
