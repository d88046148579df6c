// Decomposition of a node's pose.
#pragma once

#include <glm/glm.hpp>

#include "math/affine.hpp"
#include "math/decomposition.hpp"
#include "orrery/spaces.hpp"
#include "runtime/events/node_reader.hpp"

namespace orrery {

/// The product of the node's `scale` and `scaleOrientation`; the identity if it has neither.
[[nodiscard]] glm::dmat3 computeOwnStretch(const NodeReader& node);
[[nodiscard]] NodePose decomposePose(const glm::dmat4& spaceFromNode, const glm::dmat3& ownStretch);

}  // namespace orrery
