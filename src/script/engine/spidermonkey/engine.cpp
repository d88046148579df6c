// Engine: the library, and one JSContext on its own thread.
#include <js/ArrayBuffer.h>
#include <js/BuildId.h>
#include <js/CompilationAndEvaluation.h>
#include <js/ContextOptions.h>
#include <js/Initialization.h>
#include <js/Interrupt.h>
#include <js/LocaleSensitive.h>

#include <mutex>
#include <unordered_set>
#include <utility>
#include <vector>

#include "script/engine/spidermonkey/budgets.hpp"
#include "script/engine/spidermonkey/globals.hpp"
#include "script/engine/spidermonkey/text.hpp"

namespace orrery::script {

namespace {

/// Set when the process exits. Engines that still exist are then leaked.
std::atomic<bool> isLibraryShutDown = false;

/// The process-wide state.
class Library {
 public:
  Library() {
    loadSpiderMonkey();
    requireMemory(JS_Init());
    // The results of the C library's sin, cos and tan depend on the processor.
    JS::SetUseFdlibmForSinCosTan(true);
    JS::SetLargeArrayBuffersEnabled(false);
    // `selfHostedCode` never leaves the process, so it requires no version.
    JS::SetProcessBuildIdOp([](JS::BuildIdCharVector*) { return true; });
  }
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  ~Library() {
    spareEngine.reset();
    isLibraryShutDown = true;
    JS_ShutDown();
  }

  std::mutex contextMutex;
  /// The engine's own JavaScript code, compiled by the first context for the later ones.
  std::vector<std::uint8_t> selfHostedCode;

  std::mutex spareMutex;
  /// Checks syntax until a run takes it over, so that a single run requires one engine.
  std::shared_ptr<Engine> spareEngine;
  std::unordered_set<std::string> validCode;
};

Library& getLibrary() {
  static Library library;
  return library;
}

bool runNestedTask(JSContext* /*context*/, unsigned argumentCount, JS::Value* values) {
  try {
    (*currentEngine->nestedTask)();
  } catch (...) {
    currentEngine->nestedException = std::current_exception();
  }
  JS::CallArgsFromVp(argumentCount, values).rval().setUndefined();
  return true;
}

/// The engine reads the clock twice in each outermost call, which doubles the cost of a short one.
/// So all calls of a task are nested in one.
void runInOutermostCall(Engine::State& engine, const std::function<void()>& task) {
  const JSAutoRealm entered(engine.context, engine.roots->sharedRealm.global);
  const JS::RootedValue undefined(engine.context);
  JS::RootedValue result(engine.context);
  engine.nestedTask = &task;
  requireMemory(JS::Call(engine.context, undefined, engine.roots->trampoline,
                         JS::HandleValueArray::empty(), &result));
  if (engine.nestedException)
    std::rethrow_exception(std::exchange(engine.nestedException, nullptr));
}

void createTrampoline(JSContext* context, JS::PersistentRootedValue& trampoline) {
  JSFunction* native = js::NewFunctionWithReserved(context, runNestedTask, 0, 0, "run");
  requireMemory(native != nullptr);
  const JS::RootedValue argument(context, JS::ObjectValue(*JS_GetFunctionObject(native)));
  const JS::RootedValue undefined(context);
  JS::RootedValue factory(context);
  trampoline.init(context);
  requireMemory(evaluateCode(context, "(run) => () => run()", "engine", &factory) &&
                JS::Call(context, undefined, factory, JS::HandleValueArray(argument), &trampoline));
}

void createContext(Engine::State& engine) {
  Library& library = getLibrary();
  const std::scoped_lock lock(library.contextMutex);
  JSContext* context = engine.context = JS_NewContext(UINT32_MAX);
  requireMemory(context != nullptr);
  currentEngine = &engine;
  Engine::State::Roots& roots = engine.roots.emplace();
  JS_SetNativeStackQuota(context, engineStackBytes);
  JS::SetJobQueue(context, &roots.promiseJobs);
  JS::SetPromiseRejectionTrackerCallback(context, trackRejection);
  JS::ContextOptionsRef(context).setAsmJS(false);
  // Tiers count steps differently, so a function must change tier at a repeatable point.
  JS_SetOffthreadIonCompilationEnabled(context, false);
  // Large enough for the binding's constructors and accessors. An inlined call is not a step.
  JS_SetGlobalJitCompilerOption(context, JSJITCOMPILER_INLINING_BYTECODE_MAX_LENGTH, 500);

  JS_SetGCParameter(context, JSGC_MAX_NURSERY_BYTES, mebibyte);
  JS_SetGCParameter(context, JSGC_MIN_NURSERY_BYTES, mebibyte);
  // Equal factors make the collection thresholds independent of the wall clock.
  for (const JSGCParamKey key :
       {JSGC_LOW_FREQUENCY_HEAP_GROWTH, JSGC_HIGH_FREQUENCY_LARGE_HEAP_GROWTH,
        JSGC_HIGH_FREQUENCY_SMALL_HEAP_GROWTH}) {
    JS_SetGCParameter(context, key, 150);
  }
  const auto onCollection = [](JSContext*, JSGCStatus, JS::GCReason, void* data) {
    static_cast<Engine::State*>(data)->isMemoryCheckDue = true;
  };
  JS_SetGCCallback(context, onCollection, &engine);

  const auto saveCode = [](JSContext*, JS::SelfHostedCache code) {
    getLibrary().selfHostedCode.assign(code.data(), code.data() + code.size());
    return true;
  };
  const std::vector<std::uint8_t>& code = library.selfHostedCode;
  requireMemory(code.empty() ? JS::InitSelfHostedCode(context, nullptr, saveCode)
                             : JS::InitSelfHostedCode(context, {code.data(), code.size()}));
  requireMemory(JS_SetDefaultLocale(JS_GetRuntime(context), "en-US") &&
                JS_AddInterruptCallback(context, countStep));
  createGlobal(engine, roots.sharedRealm);
  const JSAutoRealm entered(context, roots.sharedRealm.global);
  roots.memoryInfo.init(context, js::gc::NewMemoryInfoObject(context));
  requireMemory(roots.memoryInfo != nullptr);
  createTrampoline(context, roots.trampoline);
  JS_RequestInterruptCallbackCanWait(context);
}

std::shared_ptr<Engine> takeSpareEngine() {
  Library& library = getLibrary();
  const std::scoped_lock lock(library.spareMutex);
  return std::move(library.spareEngine);
}

}  // namespace

std::shared_ptr<Engine> Engine::create(const EngineLimits& limits) {
  std::shared_ptr<Engine> engine = takeSpareEngine();
  if (!engine) engine = std::make_shared<Engine>();
  engine->state_->limits = limits;
  return engine;
}

std::optional<Fault> Engine::findSyntaxError(std::string_view code) {
  constexpr std::size_t maxCachedCodeCount = 16;
  Library& library = getLibrary();
  const std::scoped_lock lock(library.spareMutex);
  if (library.validCode.contains(std::string(code))) return std::nullopt;
  if (!library.spareEngine) library.spareEngine = std::make_shared<Engine>();
  std::optional<Fault> fault;
  library.spareEngine->execute([&] {
    JSContext* context = currentEngine->context;
    const JSAutoRealm entered(context, currentEngine->roots->sharedRealm.global);
    JS::CompileOptions options(context);
    options.setFileAndLine(scriptFileName, 1);
    JS::SourceText<mozilla::Utf8Unit> source = borrowSource(context, code);
    if (JS::Compile(context, options, source) == nullptr) fault = takePendingException(context);
  });
  if (library.validCode.size() == maxCachedCodeCount) library.validCode.clear();
  if (!fault) library.validCode.emplace(code);
  return fault;
}

Engine::Engine() : state_(std::make_unique<State>()) {
  (void)getLibrary();
  state_->thread.execute([this] { createContext(*state_); });
}

Engine::~Engine() {
  if (isLibraryShutDown) {
    std::ignore = state_.release();  // Its thread keeps it reachable.
    return;
  }
  state_->thread.execute([this] {
    state_->roots->realms.clear();
    state_->roots.reset();
    JS_DestroyContext(state_->context);
  });
}

void Engine::execute(const std::function<void()>& task) {
  if (isLibraryShutDown) return;
  if (isCurrentThread()) return task();
  state_->thread.execute([&] { runInOutermostCall(*state_, task); });
}

bool Engine::isCurrentThread() const { return currentEngine == state_.get(); }

Realm Engine::createRealm(const Binding& binding, ScriptInstance& script, Isolation isolation) {
  JSContext* context = state_->context;
  Realm::State& realm = state_->roots->realms.emplace_back();
  realm.script = &script;
  realm.engine = state_.get();
  if (isolation == Isolation::none) {
    realm.global.init(context, state_->roots->sharedRealm.global);
  } else {
    createGlobal(*state_, realm);
  }
  Realm::State& owner = isolation == Isolation::binding ? realm : state_->roots->sharedRealm;
  if (!owner.binding.initialized()) instantiateBinding(owner, binding);
  if (&owner != &realm) realm.binding.init(context, owner.binding);

  const JSAutoRealm entered(context, realm.global);
  const JS::RootedValue global(context, JS::ObjectValue(*realm.global));
  realm.bindingState.init(context);
  requireMemory(JS_CallFunctionName(context, realm.binding, "createState",
                                    JS::HandleValueArray(global), &realm.bindingState));
  return Realm(realm);
}

std::uint32_t Engine::getCurrentLine() const {
  return isCurrentThread() && state_->runningRealm != nullptr ? findRunningLine(state_->context)
                                                              : 0;
}

}  // namespace orrery::script
