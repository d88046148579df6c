// The resource limits of Scripts, which docs/scripts.md states for users.
#pragma once

#include <cstddef>

#include "script/engine/engine.hpp"

namespace orrery::script::budget {

inline constexpr EngineLimits engineLimits{.maxSteps = 30'000'000,
                                           .maxStackBytes = std::size_t{4} << 20U,
                                           .maxBytesPerRealm = std::size_t{256} << 20U,
                                           .maxTotalBytes = std::size_t{2} << 30U,
                                           .maxCallSeconds = 10,
                                           .maxStepSeconds = 2};
/// Events that Scripts write directly to one Script, all caused by one event.
inline constexpr std::size_t maxDirectEvents = 100'000;

// The costs of host functions, in approximate proportion to their time and memory.
inline constexpr std::size_t stepsPerHostCall = 8;
inline constexpr std::size_t stepsPerMessage = 600;
inline constexpr std::size_t stepsPerCreation = 200;
inline constexpr std::size_t bytesPerCreation = 1024;
inline constexpr std::size_t bytesPerCreatedNode = 256;

}  // namespace orrery::script::budget
