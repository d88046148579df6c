// Divides a bound on the error in world space among the local poses of a hierarchy.
#pragma once

#include <glm/ext/vector_double3.hpp>
#include <span>
#include <vector>

#include "orrery/orrery.hpp"
#include "tools/bake/key_channel.hpp"

namespace orrery::bake {

/// The part of the bound for vertex displacements. Poses get 0.8, and the rest is for rounding.
inline constexpr double vertexErrorFraction = 0.1;

struct RowUsage {
  /// How many of the row's translation and its linear part are approximated: 0 to 2.
  int bakedPartCount = 0;
  glm::dvec3 pivot{0};         ///< The point of the row's space that it rotates about.
  bool movesVertices = false;  ///< It is a joint of a skin, or contains a deforming mesh.
};

struct ErrorBudget {
  ChannelTolerance translation{};  ///< In the parent's space.
  double angle = 0;       ///< For the linear part: radians, or a fraction of the row's scale.
  double localScale = 0;  ///< The largest scale factor of the row's local pose.
  double worldScale = 0;
  double precision = 0;  ///< The relative rounding error of the file format.
};

/// One budget for each row. `simulation` computes the local poses of all rows, and is sampled from
/// `begin` to `end` seconds to find how much scales and lever arms magnify an error.
[[nodiscard]] std::vector<ErrorBudget> computeErrorBudgets(Simulation& simulation, double begin,
                                                           double end,
                                                           std::span<const RowUsage> usages,
                                                           double tolerance, double precision);

}  // namespace orrery::bake
