// The ECMAScript binding (ISO/IEC 19777-1): the classes in binding/*.js, and their host functions.
#pragma once

#include <span>
#include <string_view>

#include "script/engine/engine.hpp"
#include "script/host/node_store.hpp"

namespace orrery::script {

[[nodiscard]] const Binding& getBinding();

[[nodiscard]] std::string_view getBindingSource();
[[nodiscard]] std::span<const HostFunction> getFieldFunctions();
[[nodiscard]] std::span<const HostFunction> getMathFunctions();
[[nodiscard]] std::span<const HostFunction> getSceneFunctions();

// A Script can modify the binding's objects, so host functions validate their arguments.

[[nodiscard]] NodeReference getNodeArgument(const ScriptInstance& script, const HostCall& call,
                                            std::size_t index);
/// Returns the first node of the scope that the argument denotes.
[[nodiscard]] NodeReference getScopeArgument(const ScriptInstance& script, const HostCall& call,
                                             std::size_t index);

}  // namespace orrery::script
