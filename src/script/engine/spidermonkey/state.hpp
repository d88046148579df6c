// The state behind the classes of engine.hpp, on SpiderMonkey 102.
#pragma once

#include <js/Promise.h>
#include <jsapi.h>
#include <jsfriendapi.h>

#include <atomic>
#include <deque>
#include <list>
#include <map>

#include "script/engine/engine.hpp"
#include "script/engine/engine_thread.hpp"
#include "script/engine/spidermonkey/loader.hpp"

namespace orrery::script {

struct Function {
  JS::PersistentRootedValue value;
};

struct HostCall::State {
  JSContext* context;
  JS::CallArgs arguments;
};

struct Realm::State {
  Engine::State* engine = nullptr;
  ScriptInstance* script = nullptr;
  JS::PersistentRootedObject global{};
  JS::PersistentRootedObject binding{};
  JS::PersistentRootedValue bindingState{};
  std::list<Function> functions{};
};

inline constexpr const char* scriptFileName = "script";
inline constexpr std::size_t mebibyte = std::size_t{1} << 20U;
/// The engine's own stack limit, above any `EngineLimits::maxStackBytes`, and the thread's above
/// it.
inline constexpr std::size_t engineStackBytes = 8 * mebibyte;
inline constexpr std::size_t threadStackBytes = 16 * mebibyte;

/// An exception is pending in the JSContext.
struct PendingException : std::exception {};

inline void requireSuccess(bool isSuccess) {
  if (!isSuccess) throw PendingException();
}

template <class Pointee>
Pointee* requireSuccess(Pointee* pointer) {
  requireSuccess(pointer != nullptr);
  return pointer;
}

/// For operations that fail only if the process is out of memory.
inline void requireMemory(bool isSuccess) {
  if (!isSuccess) throw std::bad_alloc();
}

class PromiseJobQueue final : public JS::JobQueue {
 public:
  JSObject* getIncumbentGlobal(JSContext* context) override {
    return JS::CurrentGlobalOrNull(context);
  }
  bool enqueuePromiseJob(JSContext* context, JS::HandleObject /*promise*/, JS::HandleObject job,
                         JS::HandleObject /*site*/, JS::HandleObject /*global*/) override {
    jobs.emplace_back(context, JS::ObjectValue(*job));
    return true;
  }
  void runJobs(JSContext* /*context*/) override {}  // Only a debugger calls this.
  [[nodiscard]] bool empty() const override { return jobs.empty(); }

  std::deque<JS::PersistentRootedValue> jobs;

 private:
  js::UniquePtr<SavedJobQueue> saveJobQueue(JSContext* /*context*/) override { return nullptr; }
};

struct Engine::State {
  State() : thread(threadStackBytes, [this](double seconds) { checkCpuTime(seconds); }) {}

  void checkCpuTime(double elapsedSeconds);

  JSContext* context = nullptr;
  Realm::State* runningRealm = nullptr;
  EngineLimits limits{};
  std::uintptr_t stackLimit = 0;
  std::optional<Fault> budgetFault;
  std::exception_ptr hostException;
  bool isMemoryCheckDue = false;
  std::size_t hostBytes = 0;
  const std::function<void()>* nestedTask = nullptr;
  std::exception_ptr nestedException;

  // Read by the thread that waits in `execute`.
  std::atomic<std::int64_t> remainingSteps = 0;
  std::atomic<std::uint64_t> callNumber = 0;
  std::atomic<bool> isInJavaScript = false;
  // Written by that thread.
  std::atomic<std::uint64_t> timedOutCall = UINT64_MAX;
  struct {
    std::uint64_t callNumber = 0;
    std::int64_t remainingSteps = 0;
    double callSeconds = 0;
    double stepSeconds = 0;
  } lastSample;

  /// Must be destroyed before `context`, on its thread.
  struct Roots {
    PromiseJobQueue promiseJobs;
    /// By promise ID, which ascends.
    std::map<std::uint64_t, JS::PersistentRootedObject> unhandledRejections;
    JS::PersistentRootedObject memoryInfo;
    /// Calls `runNestedTask`.
    JS::PersistentRootedValue trampoline;
    Realm::State sharedRealm;
    std::deque<Realm::State> realms;
    std::map<std::string, Function> sharedFunctions;
  };
  std::optional<Roots> roots;
  EngineThread thread;
};

inline constexpr std::memory_order relaxed = std::memory_order_relaxed;

/// The engine whose thread this is.
inline thread_local Engine::State* currentEngine = nullptr;

inline void subtractSteps(Engine::State& engine, std::int64_t stepCount) {
  engine.remainingSteps.store(engine.remainingSteps.load(relaxed) - stepCount, relaxed);
}

}  // namespace orrery::script
