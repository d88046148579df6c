// Parses the text of a measure, and resolves its names in a scene.
#pragma once

#include "orrery/measure.hpp"
#include "tools/measure/measure_functions.hpp"

namespace orrery {

[[nodiscard]] Measure parseMeasure(std::string_view text, const SceneGraph& graph,
                                   const Options& options, const Aliases& aliases);

}  // namespace orrery
