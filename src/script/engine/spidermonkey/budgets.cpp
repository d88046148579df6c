#include "script/engine/spidermonkey/budgets.hpp"

#include <js/Interrupt.h>

#include <algorithm>

#include "script/engine/spidermonkey/text.hpp"

namespace orrery::script {

namespace {

bool abortCall(Engine::State& engine, std::string message) {
  if (!engine.budgetFault) {
    engine.budgetFault = {Fault::Kind::budget, std::move(message), findRunningLine(engine.context)};
  }
  return false;
}

std::size_t measureHeapBytes(const Engine::State& engine) {
  std::size_t byteCount = engine.hostBytes;
  JS::RootedValue value(engine.context);
  for (const char* name : {"gcBytes", "mallocBytes"}) {
    if (JS_GetProperty(engine.context, engine.roots->memoryInfo, name, &value)) {
      byteCount += static_cast<std::size_t>(value.toNumber());
    }
  }
  return byteCount;
}

bool checkMemory(Engine::State& engine) {
  const std::size_t limit = std::min(engine.limits.maxTotalBytes,
                                     engine.limits.maxBytesPerRealm * engine.roots->realms.size());
  if (measureHeapBytes(engine) > limit) JS_GC(engine.context);
  engine.isMemoryCheckDue = false;
  return measureHeapBytes(engine) <= limit ||
         abortCall(engine, std::to_string(limit / mebibyte) + " MiB of memory");
}

bool runPromiseJobs(Engine::State& engine) {
  constexpr std::int64_t stepsPerJob = 20;
  auto& jobs = engine.roots->promiseJobs.jobs;
  while (!jobs.empty()) {
    const JS::RootedValue job(engine.context, jobs.front());
    const JS::RootedValue undefined(engine.context);
    JS::RootedValue result(engine.context);
    jobs.pop_front();
    subtractSteps(engine, stepsPerJob);
    if (!checkBudgets(engine) ||
        !JS::Call(engine.context, undefined, job, JS::HandleValueArray::empty(), &result)) {
      return false;
    }
  }
  return true;
}

}  // namespace

bool checkBudgets(Engine::State& engine) {
  if (engine.remainingSteps.load(relaxed) < 0) {
    return abortCall(engine, std::to_string(engine.limits.maxSteps) + " steps");
  }
  // The depth at which the engine itself would throw a catchable error varies with the JIT tier.
  if (reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) < engine.stackLimit) {
    return abortCall(engine,
                     std::to_string(engine.limits.maxStackBytes / mebibyte) + " MiB of call stack");
  }
  if (engine.timedOutCall.load(relaxed) == engine.callNumber.load(relaxed)) {
    return abortCall(engine, "CPU time in built-in functions and regular expressions");
  }
  return !engine.isMemoryCheckDue || checkMemory(engine);
}

bool countStep(JSContext* context) {
  Engine::State& engine = *currentEngine;
  subtractSteps(engine, 1);
  const bool isWithinBudget = engine.runningRealm == nullptr || checkBudgets(engine);
  JS_RequestInterruptCallbackCanWait(context);
  return isWithinBudget;
}

void trackRejection(JSContext* context, bool /*isMuted*/, JS::HandleObject promise,
                    JS::PromiseRejectionHandlingState state, void* /*data*/) {
  auto& rejections = currentEngine->roots->unhandledRejections;
  if (state == JS::PromiseRejectionHandlingState::Handled) {
    rejections.erase(JS::GetPromiseID(promise));
  } else {
    rejections.try_emplace(JS::GetPromiseID(promise), context, promise);
  }
}

std::optional<Fault> finishCall(Engine::State& engine, bool isSuccess) {
  JSContext* context = engine.context;
  Engine::State::Roots& roots = *engine.roots;
  const auto isAborted = [&] { return engine.budgetFault || engine.hostException; };
  std::optional<Fault> fault;
  if (!isSuccess && !isAborted()) fault = takePendingException(context);
  if (!isAborted() && !(runPromiseJobs(engine) && checkBudgets(engine)) && !isAborted()) {
    fault = takePendingException(context);
  }
  if (!fault && !isAborted() && !roots.unhandledRejections.empty()) {
    const JS::RootedObject promise(context, roots.unhandledRejections.begin()->second);
    const JS::RootedValue reason(context, JS::GetPromiseResult(promise));
    const JS::RootedObject site(context, JS::GetPromiseResolutionSite(promise));
    fault = describeException(context, reason, site);
  }
  JS_ClearPendingException(context);
  roots.promiseJobs.jobs.clear();
  roots.unhandledRejections.clear();
  return engine.budgetFault ? std::exchange(engine.budgetFault, std::nullopt) : fault;
}

void Engine::State::checkCpuTime(double elapsedSeconds) {
  if (!isInJavaScript.load(relaxed)) return;
  const std::uint64_t call = callNumber.load(relaxed);
  const std::int64_t steps = remainingSteps.load(relaxed);
  const bool isSameCall = call == lastSample.callNumber;
  const bool isSameStep = isSameCall && steps == lastSample.remainingSteps;
  lastSample = {call, steps, isSameCall ? lastSample.callSeconds + elapsedSeconds : 0,
                isSameStep ? lastSample.stepSeconds + elapsedSeconds : 0};
  if (lastSample.callSeconds > limits.maxCallSeconds ||
      lastSample.stepSeconds > limits.maxStepSeconds) {
    timedOutCall = call;
    JS_RequestInterruptCallback(context);  // Regular expressions ignore the other kind.
  }
}

void Engine::chargeSteps(std::size_t stepCount) {
  subtractSteps(*state_, static_cast<std::int64_t>(std::min<std::size_t>(stepCount, INT32_MAX)));
}

void Engine::chargeBytes(std::size_t byteCount) {
  const std::size_t previousBytes = std::exchange(state_->hostBytes, state_->hostBytes + byteCount);
  state_->isMemoryCheckDue |= previousBytes / mebibyte != state_->hostBytes / mebibyte;
}

}  // namespace orrery::script
