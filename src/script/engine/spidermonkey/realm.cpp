// Realm: evaluates and calls the code of one Script.
#include <algorithm>

#include "script/engine/spidermonkey/budgets.hpp"
#include "script/engine/spidermonkey/text.hpp"

namespace orrery::script {

namespace {

/// `object` is not searched for a property that only its prototype or a resolve hook provides.
const Function* findFunctionProperty(Realm::State& realm, JS::HandleObject object,
                                     const std::string& name) {
  JSContext* context = realm.engine->context;
  const JS::RootedString text(context, createString(context, name));
  JS::RootedId id(context);
  JS::RootedValue value(context);
  bool isFound = false;
  requireSuccess(JS_StringToId(context, text, &id) &&
                 JS_AlreadyHasOwnPropertyById(context, object, id, &isFound) &&
                 (!isFound || JS_GetPropertyById(context, object, id, &value)));
  if (!value.isObject() || !JS::IsCallable(&value.toObject())) return nullptr;
  realm.functions.emplace_back().value.init(context, value);
  return &realm.functions.back();
}

}  // namespace

std::optional<Fault> Realm::evaluate(std::string_view code) const {
  return runInRealm(*state_, [&](JSContext* context) {
    JS::RootedValue result(context);
    return evaluateCode(context, code, scriptFileName, &result);
  });
}

const Function* Realm::compileSharedFunction(const std::string& code) const {
  const auto [entry, isNew] = state_->engine->roots->sharedFunctions.try_emplace(code);
  JS::PersistentRootedValue& function = entry->second.value;
  if (isNew) {
    (void)runInRealm(*state_, [&](JSContext* context) {
      function.init(context);
      return evaluateCode(context, code, scriptFileName, &function);
    });
  }
  return function.isObject() ? &entry->second : nullptr;
}

std::optional<Fault> Realm::call(const Function& function,
                                 std::span<const Argument> arguments) const {
  return runInRealm(*state_, [&](JSContext* context) {
    constexpr std::size_t maxArgumentCount = 8;
    JS::RootedValueArray<maxArgumentCount> values(context);
    const std::size_t count = std::min(arguments.size(), maxArgumentCount);
    for (std::size_t index = 0; index < count; ++index) {
      if (const double* number = std::get_if<double>(&arguments[index])) {
        values[index].setDouble(JS::CanonicalizeNaN(*number));
      } else if (const bool* flag = std::get_if<bool>(&arguments[index])) {
        values[index].setBoolean(*flag);
      } else {
        values[index].set((*std::get_if<const Function*>(&arguments[index]))->value);
      }
    }
    const JS::RootedValue global(context, JS::ObjectValue(*state_->global));
    JS::RootedValue result(context);
    return JS::Call(context, global, function.value,
                    JS::HandleValueArray::subarray(values, 0, count), &result);
  });
}

const Function* Realm::findFunction(const std::string& name) const {
  const Function* function = nullptr;
  // The variable can be an accessor, which runs code.
  (void)runInRealm(*state_, [&](JSContext* context) {
    try {
      if (state_->global.get() == state_->engine->roots->sharedRealm.global.get()) {
        const JS::RootedObject state(context, &state_->bindingState.toObject());
        JS::RootedValue value(context);
        requireSuccess(JS_GetProperty(context, state, "variables", &value) && value.isObject());
        const JS::RootedObject variables(context, &value.toObject());
        function = findFunctionProperty(*state_, variables, name);
        return true;
      }
      const JS::RootedObject lexicals(context, JS_GlobalLexicalEnvironment(state_->global));
      function = findFunctionProperty(*state_, lexicals, name);
      if (function == nullptr) function = findFunctionProperty(*state_, state_->global, name);
      return true;
    } catch (const PendingException&) {
      return false;
    }
  });
  return function;
}

const Function* Realm::findBindingFunction(const std::string& name) const {
  const JSAutoRealm entered(state_->engine->context, state_->global);
  return findFunctionProperty(*state_, state_->binding, name);
}

void Realm::release() const {
  state_->functions.clear();
  state_->bindingState.reset();
  state_->binding.reset();
  state_->global.reset();
}

}  // namespace orrery::script
