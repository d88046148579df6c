#include "tools/spaces/frames.hpp"

#include "math/rotation.hpp"
#include "math/transform_parts.hpp"

namespace orrery {

glm::dmat3 computeOwnStretch(const NodeReader& node) {
  if (node.getType().role != Role::transform) return glm::dmat3(1);
  return computeStretch(node.get("scale").vec3(), node.get("scaleOrientation").rotation());
}

NodePose decomposePose(const glm::dmat4& spaceFromNode, const glm::dmat3& ownStretch) {
  const auto [rotation, scale, skewed] = decomposeAxes(glm::dmat3(spaceFromNode), ownStretch);
  return {spaceFromNode, spaceFromNode[3], rotation.transform(toCanonicalAxisAngle), scale, skewed};
}

}  // namespace orrery
