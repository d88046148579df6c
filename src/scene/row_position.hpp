#pragma once

#include "scene/node_type.hpp"

namespace orrery {

/// Whether the position of a row of this type is its `center` rather than its origin.
[[nodiscard]] inline bool isPositionedAtCenter(const NodeType& type) {
  return type.name == "HAnimJoint" || type.name == "HAnimSite";
}

}  // namespace orrery
