// Conversion of Frames to Timelines. Each function throws an Error if a limit is exceeded.
#pragma once

#include "orrery/timeline.hpp"

namespace orrery {

void checkFrameRate(FrameRate rate);
/// For `frames.at`.
[[nodiscard]] Timeline buildListedTimeline(FrameRate rate, const Frames& frames);
/// `frames` must have a count or a duration. If it has both, the shorter applies.
[[nodiscard]] Timeline buildRangeTimeline(FrameRate rate, const Frames& frames);

}  // namespace orrery
