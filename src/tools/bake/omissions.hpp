// Finds what a model cannot represent of its source.
#pragma once

#include <map>

#include "tools/bake/model_animator.hpp"

namespace orrery::bake {

/// Reports the node types that are omitted, and the animated fields that are not in `targets`.
void reportOmittedNodes(const DependencyGraph& dependencies,
                        std::span<const AnimationTarget> targets, Notes& notes);

/// Reports animations that morph different skins, whose points are one field in X3D.
void reportSharedSkinPoints(const Model& model, Notes& notes);

/// Reports the parts of a glTF asset that the scene graph does not contain, and returns the extras
/// of its animations.
[[nodiscard]] std::map<std::string, AnimationExtras> inspectGltfAsset(const Document& document,
                                                                      Notes& notes);

}  // namespace orrery::bake
