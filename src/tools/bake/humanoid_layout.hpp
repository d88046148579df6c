// Maps glTF's skins, whose joints can be any nodes, to the structure that HAnim requires.
#pragma once

#include "tools/bake/model.hpp"

namespace orrery::bake {

/// One HAnimHumanoid, with an identity transform, contains all skins of a model.
struct HumanoidLayout {
  enum class NodeRole : std::uint8_t {
    plain,
    joint,  ///< A joint of a skin, or an ancestor of one below `anchor`.
    skin,   ///< A skinned node that can move to the humanoid's `skin` field.
  };

  /// The humanoid's parent: the nearest common ancestor of all joints and skinned nodes.
  std::uint32_t anchor = invalidIndex;
  std::vector<NodeRole> roles;  ///< For each node.
};

/// Nothing if the model has no skin.
[[nodiscard]] std::optional<HumanoidLayout> planHumanoid(const Model& model);

}  // namespace orrery::bake
