// Converts a scene's motion to keyframes in standard X3D or in glTF.
//
// Each function plays the scene with `options`, returns the bytes of a file, and reports whatever
// the target format cannot represent through `Options::onWarning`.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "orrery/compare.hpp"
#include "orrery/plot.hpp"
#include "orrery/view.hpp"

namespace orrery {

struct BakeOptions {
  static constexpr double defaultTolerance = 1e-5;

  /// The error bound at all times, under spherical and normalised linear interpolation: in radians
  /// for an orientation, and as a fraction of max(1 m, distance from the world origin) for a
  /// position. The file records it, and `compare` uses it as that file's precision.
  std::optional<double> tolerance{};
  /// The directory of the X3D file, for which relative URLs are rewritten. By default the scene's.
  std::optional<std::filesystem::path> outputDirectory{};
};

/// The scene as X3D XML, with interpolators instead of FixedRotation and KeplerTranslation. A glTF
/// scene becomes Transforms, HAnim and interpolators. Throws if the motion cannot be represented.
[[nodiscard]] std::string bakeX3d(const Scene& scene, const Options& options = {},
                                  const Frames& frames = {}, const BakeOptions& baking = {});
/// Binary glTF 2.0: a node for each row, meshes with their skins and morph targets, and an
/// animation for each clip.
[[nodiscard]] std::string bakeGlb(const Scene& scene, const Options& options = {},
                                  const Frames& frames = {}, const BakeOptions& baking = {});

}  // namespace orrery
