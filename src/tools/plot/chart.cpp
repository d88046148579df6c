#include "tools/plot/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <numeric>

#include "base/escape.hpp"
#include "base/strings.hpp"
#include "geometry/bounds.hpp"
#include "tools/export/keys.hpp"
#include "tools/plot/axis_scale.hpp"

namespace orrery {
namespace {

// In pixels.
constexpr double frameLeft = 84, frameWidth = 560, headerHeight = 64, axisHeight = 56;
constexpr double lineHeight = 19;

constexpr std::array<std::string_view, Chart::maxSeriesCount> seriesColors = {
    "#1f6fc5", "#d9622b", "#23915a", "#b5388f", "#b58900",
    "#6d51c9", "#1296a5", "#c2303c", "#7a5b3a", "#5c6670"};

std::string formatLegendLabel(const Series& series) {
  return truncateText(sanitizeUtf8(series.name));
}

class PanelRenderer {
 public:
  PanelRenderer(const Panel& panel, double top, std::string& svg)
      : panel_(panel), top_(top), svg_(svg) {
    Bounds bounds;
    for (const Series& series : panel.series) {
      for (const glm::dvec2& point : series.points) bounds.add({point, 0});
    }
    if (bounds.empty()) bounds.add(glm::dvec3(0));
    double halfWidth = computeHalfRange(bounds.low.x, bounds.high.x, panel.isSpatial ? 1.1 : 1);
    double halfHeight = computeHalfRange(bounds.low.y, bounds.high.y, 1.1);
    if (panel.isSpatial) {
      const glm::dvec3 half = bounds.high / 2.0 - bounds.low / 2.0;
      halfWidth = half.x < half.y ? halfHeight : halfWidth;
      height_ = half.y < half.x ? std::max(0.45, half.y / half.x) * frameWidth : frameWidth;
      halfHeight = halfWidth * (height_ / frameWidth);
    }
    const glm::dvec3 center = bounds.center();
    xScale_ = {center.x, halfWidth, frameLeft + frameWidth / 2,
               (panel.horizontal.reversed ? -0.5 : 0.5) * frameWidth};
    yScale_ = {center.y, halfHeight, top + height_ / 2,
               (panel.vertical.reversed ? 0.5 : -0.5) * height_};
  }

  /// Returns the y coordinate of the bottom of the panel.
  double draw() {
    drawAxes();
    for (std::size_t i = 0; i < panel_.series.size(); ++i) drawSeries(i);
    for (std::size_t i = 0; panel_.isSpatial && i < panel_.series.size(); ++i) drawStartMarker(i);
    for (std::size_t i = 0; panel_.hasLegend && i < panel_.series.size(); ++i) drawLegendEntry(i);
    return top_ + height_ + axisHeight;
  }

 private:
  void drawText(double x, double y, std::string_view text, std::string_view attributes) {
    svg_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\"{}>{}</text>\n", x, y, attributes,
                        escapeXml(text));
  }

  void drawAxes() {
    const double bottom = top_ + height_;
    std::string grid;
    const AxisTicks xTicks = computeTicks(xScale_, true), yTicks = computeTicks(yScale_, false);
    for (const auto& [x, label] : xTicks.ticks) {
      grid += fmt::format("M{:.1f} {:.1f}v{:.1f}", x, top_, height_);
      drawText(x, bottom + 17, label, R"( class="tick" text-anchor="middle")");
    }
    for (const auto& [y, label] : yTicks.ticks) {
      grid += fmt::format("M{} {:.1f}h{}", frameLeft, y, frameWidth);
      drawText(frameLeft - 7, y + 4, label, R"( class="tick" text-anchor="end")");
    }
    svg_ += fmt::format("<path d=\"{}\" fill=\"none\" stroke=\"#e6e9ee\"/>\n", grid);
    svg_ += fmt::format(
        "<path d=\"M{0} {1:.1f}h{2}v{3:.1f}h-{2}z\" fill=\"none\" stroke=\"#9aa3af\"/>\n",
        frameLeft, top_, frameWidth, height_);
    drawText(xScale_.pixelCenter, bottom + 37, panel_.horizontal.title + xTicks.titleSuffix,
             R"( text-anchor="middle")");
    drawText(-yScale_.pixelCenter, 22, truncateText(panel_.vertical.title) + yTicks.titleSuffix,
             R"x( text-anchor="middle" transform="rotate(-90)")x");
  }

  [[nodiscard]] glm::dvec3 toPixel(const glm::dvec2& point) const {
    return {xScale_.toPixel(point.x), yScale_.toPixel(point.y), 0};
  }

  void drawSeries(std::size_t index) {
    const Series& series = panel_.series[index];
    if (series.points.empty()) return;
    std::vector<glm::dvec3> pixels;
    pixels.reserve(series.points.size());
    for (const glm::dvec2& point : series.points) pixels.push_back(toPixel(point));
    std::vector<double> indices(pixels.size());
    std::ranges::iota(indices, 0);
    const Keys<glm::dvec3> vertices = reduceToKeys(indices, pixels, 0.15);
    std::string path;
    for (const glm::dvec3& vertex : vertices.values) {
      path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', vertex.x, vertex.y);
    }
    svg_ += fmt::format(
        "<path class=\"series\" d=\"{}{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{}\">"
        "<title>{}</title></path>\n",
        path, vertices.isConstant() ? "h0" : "", seriesColors[index],
        vertices.isConstant() ? 9 : 1.6, escapeXml(series.name));
  }

  /// Draws a dot at the start of a path, and an arrowhead 30 pixels from it.
  void drawStartMarker(std::size_t index) {
    const std::vector<glm::dvec2>& points = panel_.series[index].points;
    const glm::dvec3 start = toPixel(points[0]);
    svg_ +=
        fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"5\" fill=\"{}\" stroke=\"#fff\"/>\n",
                    start.x, start.y, seriesColors[index]);
    const auto arrowPoint = std::ranges::find_if(
        points, [&](const glm::dvec2& point) { return separation(toPixel(point), start) > 30; });
    if (arrowPoint == points.end()) return;
    const glm::dvec3 tip = toPixel(*arrowPoint);
    const glm::dvec3 direction = tip - toPixel(arrowPoint[-1]);
    svg_ += fmt::format(
        "<path d=\"M0 0l-10 4v-8z\" fill=\"{}\" transform=\"translate({:.1f} {:.1f}) "
        "rotate({:.0f})\"/>\n",
        seriesColors[index], tip.x, tip.y, glm::degrees(std::atan2(direction.y, direction.x)));
  }

  void drawLegendEntry(std::size_t index) {
    const Series& series = panel_.series[index];
    const double x = frameLeft + frameWidth + 18;
    const double y = top_ + 8 + lineHeight * static_cast<double>(index);
    const bool isDot = series.points.size() == 1;
    svg_ += fmt::format("<path d=\"M{} {:.1f}h{}\" stroke=\"{}\" stroke-width=\"{}\"/>\n",
                        isDot ? x + 9 : x, y, isDot ? 0 : 18, seriesColors[index], isDot ? 9 : 3);
    drawText(x + 26, y + 4.5, formatLegendLabel(series), R"( class="legend")");
  }

  const Panel& panel_;
  double top_;
  std::string& svg_;
  double height_ = 190;
  AxisScale xScale_, yScale_;
};

}  // namespace

std::string renderSvg(const Chart& chart) {
  std::string body;
  double bottom = headerHeight;
  double width = frameWidth + 80;
  for (const Panel& panel : chart.panels) {
    bottom = PanelRenderer(panel, bottom, body).draw();
    for (const Series& series : panel.series) {
      width = std::max(width, frameWidth + 60 + estimateTextWidth(formatLegendLabel(series)));
    }
  }
  for (const std::string& note : chart.notes) {
    body += fmt::format("<text x=\"{}\" y=\"{:.1f}\" class=\"note\">{}</text>\n", frameLeft,
                        bottom + 6, escapeXml(note));
    bottom += lineHeight;
    width = std::max(width, estimateTextWidth(note) * 0.9);
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" role="img" font-family="sans-serif" font-size="13" fill="#20252c" stroke-linecap="round" stroke-linejoin="round">
<title>{2}: {3}</title>
<style>.tick, .note {{ font-size: 12px; fill: #59626e }}</style>
<rect width="100%" height="100%" fill="#fff"/>
<text x="{4}" y="30" font-size="17" font-weight="bold">{2}</text>
<text x="{4}" y="50" fill="#59626e">{3}</text>
{5}</svg>
)",
      frameLeft + width, bottom, escapeXml(chart.title), escapeXml(chart.subtitle), frameLeft,
      body);
}

}  // namespace orrery
