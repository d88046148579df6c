// Records a scene as a golden.
#pragma once

#include "tools/compare/golden.hpp"

namespace orrery {

/// `session` has one scene on both sides. The result has no options.
[[nodiscard]] Golden recordGolden(Session& session);

}  // namespace orrery
