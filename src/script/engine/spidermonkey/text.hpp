// Strings, source code and exceptions, between C++ and JavaScript.
#pragma once

#include <js/SourceText.h>

#include "script/engine/spidermonkey/state.hpp"

namespace orrery::script {

[[nodiscard]] std::string convertToUtf8(JSContext* context, JS::HandleValue value);
[[nodiscard]] JSString* createString(JSContext* context, std::string_view text);

/// `code` must outlive the result.
[[nodiscard]] JS::SourceText<mozilla::Utf8Unit> borrowSource(JSContext* context,
                                                             std::string_view code);
[[nodiscard]] bool evaluateCode(JSContext* context, std::string_view code, const char* fileName,
                                JS::MutableHandleValue result);

/// The innermost line of a Script's code on the stack, or 0.
[[nodiscard]] std::uint32_t findRunningLine(JSContext* context);
/// `throwSite` is the stack at the `throw`, which an Error's own stack takes precedence over.
[[nodiscard]] Fault describeException(JSContext* context, JS::HandleValue exception,
                                      JS::HandleObject throwSite);
[[nodiscard]] Fault takePendingException(JSContext* context);

}  // namespace orrery::script
