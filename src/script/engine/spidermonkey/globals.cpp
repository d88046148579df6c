#include "script/engine/spidermonkey/globals.hpp"

#include "script/engine/spidermonkey/budgets.hpp"
#include "script/engine/spidermonkey/text.hpp"

namespace orrery::script {

namespace {

bool callHostFunction(JSContext* context, unsigned argumentCount, JS::Value* values) {
  Engine::State& engine = *currentEngine;
  HostCall::State call{context, JS::CallArgsFromVp(argumentCount, values)};
  const auto* function = static_cast<const HostFunction*>(
      js::GetFunctionNativeReserved(&call.arguments.callee(), 0).toPrivate());
  call.arguments.rval().setUndefined();
  engine.isInJavaScript.store(false, relaxed);
  bool isSuccess = false;
  // No C++ exception may pass through the engine's frames.
  try {
    function->call(*engine.runningRealm->script, HostCall(call));
    isSuccess = engine.remainingSteps.load(relaxed) >= 0 || checkBudgets(engine);
  } catch (const HostError& error) {
    static constexpr JSErrorFormatString format{"HostError", "{0}", 1, JSEXN_TYPEERR};
    JS_ReportErrorNumberUTF8(
        context, [](void*, unsigned) { return &format; }, nullptr, 0, error.what());
  } catch (const PendingException&) {
    isSuccess = false;
  } catch (...) {
    engine.hostException = std::current_exception();
  }
  engine.isInJavaScript.store(true, relaxed);
  return isSuccess;
}

bool getBindingState(JSContext* /*context*/, unsigned argumentCount, JS::Value* values) {
  JS::CallArgsFromVp(argumentCount, values).rval().set(currentEngine->runningRealm->bindingState);
  return true;
}

/// Its reserved slots are the arguments of `memoizeGetter`.
bool callMemoizedGetter(JSContext* context, unsigned argumentCount, JS::Value* values) {
  const JS::CallArgs arguments = JS::CallArgsFromVp(argumentCount, values);
  const JS::RootedValue getter(context, js::GetFunctionNativeReserved(&arguments.callee(), 0));
  const JS::RootedObject cache(context,
                               &js::GetFunctionNativeReserved(&arguments.callee(), 1).toObject());
  const auto callNumber = static_cast<double>(currentEngine->callNumber.load(relaxed));
  JS::RootedValue value(context);
  if (!JS_GetElement(context, cache, 0, &value)) return false;
  if (value.isNumber() && value.toNumber() == callNumber) {
    return JS_GetElement(context, cache, 1, arguments.rval());
  }
  value.setUndefined();
  return JS::Call(context, value, getter, JS::HandleValueArray::empty(), arguments.rval()) &&
         JS_SetElement(context, cache, 1, arguments.rval()) &&
         JS_SetElement(context, cache, 0, callNumber);
}

/// The JIT compiler optimizes a getter of a global variable only if it is a native function.
bool memoizeGetter(JSContext* context, unsigned argumentCount, JS::Value* values) {
  const JS::CallArgs arguments = JS::CallArgsFromVp(argumentCount, values);
  JSFunction* native = js::NewFunctionWithReserved(context, callMemoizedGetter, 0, 0, "get");
  if (native == nullptr || argumentCount != 2 || !arguments[1].isObject()) return false;
  JSObject* function = JS_GetFunctionObject(native);
  js::SetFunctionNativeReserved(function, 0, arguments[0]);
  js::SetFunctionNativeReserved(function, 1, arguments[1]);
  arguments.rval().setObject(*function);
  return true;
}

bool isNamed(JS::HandleId id, const char* name) {
  return JS_LinearStringEqualsAscii(id.toLinearString(), name);
}

bool resolveGlobal(JSContext* context, JS::HandleObject global, JS::HandleId id, bool* isResolved) {
  // Intl reads the wall clock and the time zone. WebAssembly's loops are not counted.
  if (!id.isString() || isNamed(id, "Intl") || isNamed(id, "WebAssembly")) return true;
  if (!JS_ResolveStandardClass(context, global, id, isResolved)) return false;
  const auto* realm =
      static_cast<Realm::State*>(JS::GetRealmPrivate(JS::GetObjectRealmOrNull(global)));
  if (realm == nullptr || !realm->binding.initialized()) return true;

  JS::RootedValue value(context);
  if (*isResolved) {
    if (!isNamed(id, "Math") && !isNamed(id, "Date")) return true;
    JS::RootedValueArray<2> arguments(context);
    arguments[0].setString(id.toString());
    arguments[1].setObject(*global);
    return JS_CallFunctionName(context, realm->binding, "adaptBuiltIn", arguments, &value);
  }
  if (!JS_GetProperty(context, realm->binding, "globals", &value)) return false;
  const JS::RootedObject globals(context, &value.toObject());
  if (!JS_GetPropertyById(context, globals, id, &value)) return false;
  *isResolved = !value.isUndefined();
  return !*isResolved || JS_DefinePropertyById(context, global, id, value, JSPROP_RESOLVING);
}

}  // namespace

void createGlobal(Engine::State& engine, Realm::State& realm) {
  static const JSClassOps operations = [] {
    JSClassOps result{};
    result.resolve = resolveGlobal;
    result.trace = [](JSTracer* tracer, JSObject* global) {
      JS_GlobalObjectTraceHook(tracer, global);
    };
    return result;
  }();
  static const JSClass globalClass{"Script", JSCLASS_GLOBAL_FLAGS, &operations, nullptr, nullptr,
                                   nullptr};
  JS::RealmOptions options;
  // Discarding JIT code in a collection would make step counts depend on when collections occur.
  options.creationOptions().setPreserveJitCode(true);
  if (const Realm::State& first = engine.roots->sharedRealm; &realm != &first) {
    options.creationOptions().setExistingCompartment(first.global);
  }
  realm.engine = &engine;
  realm.global.init(engine.context, JS_NewGlobalObject(engine.context, &globalClass, nullptr,
                                                       JS::DontFireOnNewGlobalHook, options));
  requireMemory(realm.global != nullptr);
  JS::SetRealmPrivate(JS::GetObjectRealmOrNull(realm.global), &realm);
}

void instantiateBinding(Realm::State& realm, const Binding& binding) {
  JSContext* context = realm.engine->context;
  const JSAutoRealm entered(context, realm.global);
  const JS::RootedObject host(context, JS_NewPlainObject(context));
  requireMemory(host != nullptr &&
                JS_DefineFunction(context, host, "getState", getBindingState, 0, 0) != nullptr &&
                JS_DefineFunction(context, host, "memoizeGetter", memoizeGetter, 2, 0) != nullptr);
  for (const HostFunction& function : binding.functions) {
    JSFunction* native =
        js::DefineFunctionWithReserved(context, host, function.name, callHostFunction, 0, 0);
    requireMemory(native != nullptr);
    js::SetFunctionNativeReserved(JS_GetFunctionObject(native), 0,
                                  JS::PrivateValue(const_cast<HostFunction*>(&function)));
  }
  std::string code = "(function (host) { 'use strict';";
  code += binding.source;
  code += "return exported; })";

  const JS::RootedValue argument(context, JS::ObjectValue(*host));
  const JS::RootedValue undefined(context);
  JS::RootedValue factory(context);
  JS::RootedValue exported(context);
  if (!evaluateCode(context, code, "binding", &factory) ||
      !JS::Call(context, undefined, factory, JS::HandleValueArray(argument), &exported)) {
    throw Error("script-engine",
                "cannot create the X3D classes: " + takePendingException(context).message);
  }
  realm.binding.init(context, &exported.toObject());
}

}  // namespace orrery::script
