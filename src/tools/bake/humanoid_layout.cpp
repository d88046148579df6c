#include "tools/bake/humanoid_layout.hpp"

#include <algorithm>

namespace orrery::bake {
namespace {

bool hasIdentityPose(const ModelNode& node) {
  const auto isConstantAt = [](const ModelProperty& property, const std::vector<double>& value) {
    return property.channels.empty() && (property.value.empty() || property.value == value);
  };
  return isConstantAt(node.translation, {0, 0, 0}) && isConstantAt(node.rotation, {0, 0, 0, 1}) &&
         isConstantAt(node.scale, {1, 1, 1});
}

}  // namespace

std::optional<HumanoidLayout> planHumanoid(const Model& model) {
  using NodeRole = HumanoidLayout::NodeRole;
  const auto nodeCount = static_cast<std::uint32_t>(model.nodes.size());
  std::vector<bool> hasJoint(nodeCount);
  for (const ModelNode& node : model.nodes) {
    for (const std::uint32_t joint : node.joints) hasJoint[joint] = true;
  }
  // Both vectors accumulate over subtrees. Members are joints and skinned nodes.
  std::vector<std::uint32_t> memberCounts(nodeCount);
  for (std::uint32_t i = 0; i < nodeCount; ++i)
    memberCounts[i] = hasJoint[i] || !model.nodes[i].joints.empty() ? 1 : 0;
  const auto totalCount = static_cast<std::uint32_t>(std::ranges::count(memberCounts, 1U));
  if (totalCount == 0) return std::nullopt;

  HumanoidLayout layout{invalidIndex, std::vector(nodeCount, NodeRole::plain)};
  for (std::uint32_t i = nodeCount; i-- > 0;) {
    if (memberCounts[i] == totalCount) {
      layout.anchor = i;
      break;
    }
    if (hasJoint[i]) layout.roles[i] = NodeRole::joint;
    if (const std::uint32_t parent = model.nodes[i].parent; parent != invalidIndex) {
      memberCounts[parent] += memberCounts[i];
      hasJoint[parent] = hasJoint[parent] || hasJoint[i];
    }
  }
  for (std::uint32_t i = 0; i < nodeCount; ++i) {
    const ModelNode& node = model.nodes[i];
    // glTF ignores the pose of a skinned node, whereas X3D applies it.
    if (!node.joints.empty() && !hasJoint[i] && node.parent == layout.anchor &&
        hasIdentityPose(node)) {
      layout.roles[i] = NodeRole::skin;
    }
  }
  return layout;
}

}  // namespace orrery::bake
