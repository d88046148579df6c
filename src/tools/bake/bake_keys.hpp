// The values and keys that replace the fields of baked Transforms.
#pragma once

#include <string_view>

#include "tools/bake/bake_plan.hpp"
#include "tools/bake/key_channel.hpp"

namespace orrery::bake {

struct BakedField {
  struct Segment {
    BakeClock clock;
    KeyChannel keys;
  };

  std::string_view name;
  std::vector<double> initialValue;  ///< A vector, or a quaternion.
  std::vector<Segment> segments{};   ///< Empty if the field keeps `initialValue`.
};

/// The fields of each part of `plan`. USE and PROTOs make several rows from one element; only the
/// first of their parts gets fields.
[[nodiscard]] std::vector<std::vector<BakedField>> bakeKeys(const DependencyGraph& dependencies,
                                                            const Playback& playback,
                                                            const BakePlan& plan, double tolerance);

}  // namespace orrery::bake
