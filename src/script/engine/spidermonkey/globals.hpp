// The global object of a realm, and the X3D classes that it resolves.
#pragma once

#include "script/engine/spidermonkey/state.hpp"

namespace orrery::script {

/// All realms share the compartment of the first, so that objects pass between them unwrapped.
void createGlobal(Engine::State& engine, Realm::State& realm);
void instantiateBinding(Realm::State& realm, const Binding& binding);

}  // namespace orrery::script
