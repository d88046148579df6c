// Nodes outside the standard: FixedRotation and KeplerTranslation, which modify their parent
// Transform, and MatrixTransform.
#pragma once

#include "math/orbit.hpp"
#include "runtime/events/node_definition.hpp"

namespace orrery {

/// The fields of the three axes are in groups of three: x, y, z.
inline constexpr FieldList lookAtFields{
    "xAxis yAxis zAxis xAxisInvert yAxisInvert zAxisInvert "
    "xAxisOrthogonal yAxisOrthogonal zAxisOrthogonal enabled attached timeFrame"};

/// The name in one of a FixedRotation's axes or in `attached`; empty if the field is empty or
/// contains numbers.
[[nodiscard]] std::string getLookAtTargetName(const SceneGraph& graph, FieldRef fieldRef);
/// A FixedRotation's `start end` pairs, validated.
[[nodiscard]] std::vector<double> readTimeFrame(const NodeReader& fixedRotation);
/// Reports invalid orbital elements, and then returns nullopt.
[[nodiscard]] std::optional<Orbit> readOrbit(const NodeReader& keplerTranslation, double epoch);

}  // namespace orrery
