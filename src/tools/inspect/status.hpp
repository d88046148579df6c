// Describes the state of a timer or an interpolator at one time.
#pragma once

#include "tools/inspect/lint_context.hpp"

namespace orrery {

struct DriverStatus {
  std::string text;     ///< Follows the node's name: "is disabled".
  bool isIdle = false;  ///< Whether it explains why the driven field is constant.
};

/// Appends the fields that the functions below read, apart from the constant ones.
void appendStatusFields(const DependencyGraph& dependencies, NodeId node,
                        std::vector<FieldRef>& out);

[[nodiscard]] DriverStatus describeTimerStatus(const AnimationLintContext& context,
                                               const NodeReader& timer, double time);
/// Whether a TimeSensor has sent a fraction.
[[nodiscard]] bool hasSentFraction(const NodeReader& timer);
/// The position of `fraction` among the keys.
[[nodiscard]] DriverStatus describeKeyPosition(const NodeReader& keyed, double fraction);

}  // namespace orrery
