// SVG charts of paths, or of values against time.
//
// Omitted rows and frames are reported through `Options::onWarning`.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "orrery/orrery.hpp"

namespace orrery {

enum class PlotView : std::uint8_t {
  widest,  ///< Whichever of the next three has the largest extent.
  top,     ///< From +Y.
  front,   ///< From +Z.
  side,    ///< From +X.
  time,    ///< x, y and z against time.
};

/// Plots the paths of the selected rows or, if there are any, `options.fields` against time.
[[nodiscard]] std::string plotSvg(const Scene& scene, const Options& options = {},
                                  const Frames& frames = {}, PlotView view = PlotView::widest);

/// Plots each of `measures`, such as "distance(Moon, Earth)", against time in its own panel.
[[nodiscard]] std::string plotMeasuresSvg(const Scene& scene, std::span<const std::string> measures,
                                          const Options& options = {}, const Frames& frames = {});

}  // namespace orrery
