// A self-contained HTML page that plays a scene, or overlays two.
//
// Omitted rows, frames and shapes are reported through `Options::onWarning`. If orrery was built
// with ORRERY_BUILD_VIEWER=OFF, both functions throw Error with the code "viewer-not-built".
#pragma once

#include <string>

#include "orrery/compare.hpp"

namespace orrery {

/// Returns a page that plays `scene` offline. Without `options.events` and `options.play`, it has
/// a menu of the scenarios that `compare` would play.
[[nodiscard]] std::string viewPage(const Scene& scene, const Options& options = {},
                                   const Frames& frames = {});
/// Returns a page that overlays two scenes and shows the result of `compare(scene, other,
/// options)`.
[[nodiscard]] std::string viewPage(const Scene& scene, const Scene& other,
                                   const CompareOptions& options = {});

}  // namespace orrery
