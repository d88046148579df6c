// The timers, orbits and stateful nodes upstream of a value, which determine how to sample it.
#pragma once

#include "tools/measure/link_sampler.hpp"

namespace orrery {

struct MotionSources {
  std::vector<double> cycles;  ///< In seconds; ascending and distinct.
  /// A Script, follower or sensor computes the value frame by frame, so it has no closed form.
  bool isFrameStepped = false;
  /// Without input, all of the timers loop for ever, so the motion is the same at any epoch.
  bool isPerpetual = true;

  void merge(const MotionSources& other);
};

[[nodiscard]] MotionSources findMotionSources(const SceneGraph& graph, std::span<const Link> links);
[[nodiscard]] MotionSources findMotionSources(const SceneGraph& graph, FieldRef fieldRef);

}  // namespace orrery
