#include "script/engine/spidermonkey/text.hpp"

#include <js/CompilationAndEvaluation.h>
#include <js/Conversions.h>
#include <js/SavedFrameAPI.h>
#include <js/Stack.h>

namespace orrery::script {

namespace {

/// The innermost line of a Script's code in a saved stack.
std::uint32_t findScriptLine(JSContext* context, JS::HandleObject stack) {
  JS::RootedObject frame(context, stack);
  JS::RootedString source(context);
  while (frame != nullptr) {
    bool isScript = false;
    (void)JS::GetSavedFrameSource(context, nullptr, frame, &source);
    if (JS_StringEqualsAscii(context, source, scriptFileName, &isScript) && isScript) {
      std::uint32_t line = 0;
      (void)JS::GetSavedFrameLine(context, nullptr, frame, &line);
      return line;
    }
    JS::RootedObject parent(context);
    (void)JS::GetSavedFrameParent(context, nullptr, frame, &parent);
    frame = parent;
  }
  return 0;
}

}  // namespace

std::string convertToUtf8(JSContext* context, JS::HandleValue value) {
  const JS::RootedString text(context, requireSuccess(JS::ToString(context, value)));
  const JS::UniqueChars bytes = JS_EncodeStringToUTF8(context, text);
  return requireSuccess(bytes.get());
}

JSString* createString(JSContext* context, std::string_view text) {
  return requireSuccess(JS_NewStringCopyUTF8N(context, JS::UTF8Chars(text.data(), text.size())));
}

JS::SourceText<mozilla::Utf8Unit> borrowSource(JSContext* context, std::string_view code) {
  JS::SourceText<mozilla::Utf8Unit> source;
  requireMemory(source.init(context, code.data(), code.size(), JS::SourceOwnership::Borrowed));
  return source;
}

bool evaluateCode(JSContext* context, std::string_view code, const char* fileName,
                  JS::MutableHandleValue result) {
  JS::CompileOptions options(context);
  options.setFileAndLine(fileName, 1);
  JS::SourceText<mozilla::Utf8Unit> source = borrowSource(context, code);
  return JS::Evaluate(context, options, source, result);
}

std::uint32_t findRunningLine(JSContext* context) {
  constexpr std::uint32_t maxFrameCount = 32;
  JS::RootedObject stack(context);
  if (JS::CaptureCurrentStack(context, &stack, JS::StackCapture(JS::MaxFrames(maxFrameCount)))) {
    return findScriptLine(context, stack);
  }
  JS_ClearPendingException(context);
  return 0;
}

Fault describeException(JSContext* context, JS::HandleValue exception, JS::HandleObject throwSite) {
  Fault fault;
  if (exception.isObject()) {
    const JS::RootedObject object(context, &exception.toObject());
    const JS::RootedObject stack(context, JS::ExceptionStackOrNull(object));
    fault.line = findScriptLine(context, stack);
    const JSErrorReport* report = JS_ErrorFromException(context, object);
    if (fault.line == 0 && report != nullptr && report->filename != nullptr &&
        report->filename == std::string_view(scriptFileName)) {
      fault.line = report->lineno;
    }
  }
  if (fault.line == 0) fault.line = findScriptLine(context, throwSite);
  try {
    fault.message = convertToUtf8(context, exception);
  } catch (const PendingException&) {
    JS_ClearPendingException(context);
    fault.message = "a value that cannot be converted to a string";
  }
  return fault;
}

Fault takePendingException(JSContext* context) {
  JS::ExceptionStack pending(context);
  if (!JS_IsExceptionPending(context) || !JS::StealPendingExceptionStack(context, &pending)) {
    return {.message = "an internal error of the JavaScript engine"};
  }
  return describeException(context, pending.exception(), pending.stack());
}

}  // namespace orrery::script
