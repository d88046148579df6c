// Line charts in SVG.
#pragma once

#include <cstddef>
#include <glm/ext/vector_double2.hpp>
#include <string>
#include <vector>

namespace orrery {

struct Series {
  std::string name;
  std::vector<glm::dvec2> points{};  ///< Finite. A single point is drawn as a dot.
};

struct ChartAxis {
  std::string title;
  bool reversed = false;  ///< Values increase leftwards or downwards.
};

struct Panel {
  ChartAxis horizontal, vertical;
  std::vector<Series> series{};
  /// The series are paths in space: both axes have one scale, and each path has a start marker.
  bool isSpatial = false;
  bool hasLegend = true;
};

/// Panels are stacked vertically.
struct Chart {
  static constexpr std::size_t maxSeriesCount = 10;  ///< Per panel; the size of the palette.

  std::string title;
  std::string subtitle{};
  std::vector<Panel> panels{};
  std::vector<std::string> notes{};
};

[[nodiscard]] std::string renderSvg(const Chart& chart);

}  // namespace orrery
