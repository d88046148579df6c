// Runs calls into JavaScript within the EngineLimits.
#pragma once

#include <utility>

#include "script/engine/spidermonkey/state.hpp"

namespace orrery::script {

/// Returns false if a budget is exceeded, which unwinds the JavaScript stack without running
/// `catch` or `finally`.
[[nodiscard]] bool checkBudgets(Engine::State& engine);
/// Requests the next interrupt from within each one, so it runs at every loop iteration and call.
bool countStep(JSContext* context);
void trackRejection(JSContext* context, bool isMuted, JS::HandleObject promise,
                    JS::PromiseRejectionHandlingState state, void* data);
/// Runs the promise jobs of a call, and returns the first of its faults.
[[nodiscard]] std::optional<Fault> finishCall(Engine::State& engine, bool isSuccess);

/// Runs `action`, which returns false on failure, with fresh budgets.
template <class Action>
std::optional<Fault> runInRealm(Realm::State& realm, Action action) {
  Engine::State& engine = *realm.engine;
  const JSAutoRealm entered(engine.context, realm.global);
  engine.runningRealm = &realm;
  engine.stackLimit =
      reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - engine.limits.maxStackBytes;
  engine.remainingSteps.store(engine.limits.maxSteps, relaxed);
  engine.callNumber.store(engine.callNumber.load(relaxed) + 1, relaxed);
  engine.isInJavaScript.store(true, relaxed);
  const bool isSuccess = action(engine.context);
  const bool isFinished = isSuccess && !engine.isMemoryCheckDue &&
                          engine.roots->promiseJobs.jobs.empty() &&
                          engine.roots->unhandledRejections.empty();
  std::optional<Fault> fault = isFinished ? std::nullopt : finishCall(engine, isSuccess);
  engine.isInJavaScript.store(false, relaxed);
  engine.runningRealm = nullptr;
  if (engine.hostException) std::rethrow_exception(std::exchange(engine.hostException, nullptr));
  return fault;
}

}  // namespace orrery::script
