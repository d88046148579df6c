// HostCall: the arguments and the result of a call from JavaScript.
#include <js/Array.h>
#include <js/ArrayBuffer.h>
#include <js/experimental/TypedData.h>

#include <cmath>
#include <utility>
#include <vector>

#include "script/engine/spidermonkey/text.hpp"

namespace orrery::script {

std::size_t HostCall::getArgumentCount() const { return state_->arguments.length(); }

double HostCall::getNumber(std::size_t index) const {
  if (index >= getArgumentCount()) return NAN;
  const JS::Value& value = state_->arguments.array()[index];
  return value.isNumber() ? value.toNumber() : NAN;
}

std::string HostCall::getString(std::size_t index) const {
  if (index >= getArgumentCount() || !state_->arguments[index].isString()) {
    throw HostError("expected a string");
  }
  std::string text = convertToUtf8(state_->context, state_->arguments[index]);
  subtractSteps(*currentEngine, static_cast<std::int64_t>(text.size() / 8));
  return text;
}

Value HostCall::getValue(std::size_t index) const {
  JSContext* context = state_->context;
  if (index >= getArgumentCount() || !state_->arguments[index].isObject()) {
    throw HostError("expected an array");
  }
  const JS::RootedObject array(context, &state_->arguments[index].toObject());
  std::size_t numberCount = 0;
  bool isShared = false;
  double* numbers = nullptr;
  if (JS_GetObjectAsFloat64Array(array, &numberCount, &isShared, &numbers) != nullptr) {
    return Value(std::span<const double>(numbers, numberCount));
  }
  std::uint32_t stringCount = 0;
  requireSuccess(JS::GetArrayLength(context, array, &stringCount));
  std::vector<std::string> strings;
  JS::RootedValue element(context);
  // Many elements can share one long string in the heap, but not here.
  for (std::uint32_t i = 0; i < stringCount && currentEngine->remainingSteps >= 0; ++i) {
    requireSuccess(JS_GetElement(context, array, i, &element));
    strings.push_back(convertToUtf8(context, element));
    subtractSteps(*currentEngine, static_cast<std::int64_t>(4 + strings.back().size() / 8));
  }
  return Value(std::move(strings));
}

void HostCall::returnNumber(double number) const {
  state_->arguments.rval().set(JS::NumberValue(JS::CanonicalizeNaN(number)));
}

void HostCall::returnString(std::string_view text) const {
  state_->arguments.rval().setString(createString(state_->context, text));
}

void HostCall::returnNumbers(std::span<const double> numbers) const {
  std::vector<JS::Value> values;
  values.reserve(numbers.size());
  for (const double number : numbers) values.push_back(JS::CanonicalizedDoubleValue(number));
  const auto elements = JS::HandleValueArray::fromMarkedLocation(values.size(), values.data());
  state_->arguments.rval().setObject(
      *requireSuccess(JS::NewArrayObject(state_->context, elements)));
}

void HostCall::returnStrings(std::span<const std::string> strings) const {
  JSContext* context = state_->context;
  const JS::RootedObject array(context, requireSuccess(JS::NewArrayObject(context, 0)));
  JS::RootedString element(context);
  for (std::uint32_t index = 0; index < strings.size(); ++index) {
    element = createString(context, strings[index]);
    requireSuccess(JS_DefineElement(context, array, index, element, JSPROP_ENUMERATE));
  }
  state_->arguments.rval().setObject(*array);
}

void HostCall::returnSharedNumbers(const Value& value) const {
  JSContext* context = state_->context;
  auto owner = std::make_unique<Value>(value);
  const std::span<const double> numbers = owner->numbers();
  const auto destroyOwner = [](void* /*contents*/, void* data) {
    delete static_cast<Value*>(data);
  };
  const JS::RootedObject buffer(
      context, requireSuccess(JS::NewExternalArrayBuffer(context, numbers.size_bytes(),
                                                         const_cast<double*>(numbers.data()),
                                                         destroyOwner, owner.get())));
  std::ignore = owner.release();
  state_->arguments.rval().setObject(
      *requireSuccess(JS_NewFloat64ArrayWithBuffer(context, buffer, 0, -1)));
}

}  // namespace orrery::script
