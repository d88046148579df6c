// The META statements that limit where a baked file's error bound holds.
#pragma once

#include <fmt/format.h>

#include "scene/document.hpp"
#include "tools/export/notes.hpp"

namespace orrery::bake {

/// Notes that Script outputs were sampled at `rate`, and returns it in frames per second.
inline double reportFrameSampling(FrameRate rate, Notes& notes) {
  const double framesPerSecond = rate.frames / rate.seconds;
  notes.add(
      "sampled",
      fmt::format(
          "Scripts run once per frame, so their motion is sampled at {:g} fps and interpolated",
          framesPerSecond),
      "--fps sets the rate");
  return framesPerSecond;
}

}  // namespace orrery::bake
