#include "orrery/plot.hpp"

#include <pugixml.hpp>

#include "base/strings.hpp"
#include "support/export_samples.hpp"

namespace orrery::test {
namespace {

class SvgReader {
 public:
  explicit SvgReader(const std::string& svg) { REQUIRE(document_.load_string(svg.c_str())); }

  [[nodiscard]] std::vector<std::string> selectTexts(const char* path) const {
    std::vector<std::string> found;
    for (const pugi::xpath_node& node : document_.select_nodes(path))
      found.emplace_back(node.node().child_value());
    return found;
  }

  /// Returns the vertices of the first path with this name, in the units of the first panel's
  /// ticks.
  [[nodiscard]] std::vector<glm::dvec2> readVertices(const std::string& name) const {
    const std::string query = fmt::format("//path[title='{}']", name);
    const auto numbers =
        split(document_.select_node(query.c_str()).node().attribute("d").value(), "MLh ");
    std::vector<glm::dvec2> points;
    for (std::size_t i = 0; i + 1 < numbers.size(); i += 2) {
      points.emplace_back(toAxisValue(*parseNumber(numbers[i]), "middle", "x"),
                          toAxisValue(*parseNumber(numbers[i + 1]) + 4, "end", "y"));
    }
    return points;
  }

  /// Returns the smallest gap between the horizontal tick labels, for 12-pixel DejaVu Sans.
  [[nodiscard]] double computeMinLabelGap() const {
    double minGap = 1e9, previousX = 1e9, previousEnd = 0;
    for (const auto& tick :
         document_.select_nodes("//text[@class='tick'][@text-anchor='middle']")) {
      const double x = tick.node().attribute("x").as_double();
      const double halfWidth =
          7.64 / 2 * static_cast<double>(std::string_view(tick.node().child_value()).size());
      if (x > previousX) minGap = std::min(minGap, x - halfWidth - previousEnd);
      previousX = x;
      previousEnd = x + halfWidth;
    }
    return minGap;
  }

 private:
  [[nodiscard]] double toAxisValue(double pixel, std::string_view anchor, const char* axis) const {
    const auto ticks = document_.select_nodes(
        fmt::format("//text[@class='tick'][@text-anchor='{}']", anchor).c_str());
    const pugi::xml_node a = ticks[0].node(), b = ticks[ticks.size() - 1].node();
    const double fraction = (pixel - a.attribute(axis).as_double()) /
                            (b.attribute(axis).as_double() - a.attribute(axis).as_double());
    return std::lerp(a.text().as_double(), b.text().as_double(), fraction);
  }

  pugi::xml_document document_;
};

void checkVertices(const std::vector<glm::dvec2>& actual, const std::vector<glm::dvec2>& expected) {
  REQUIRE(actual.size() == expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i)
    CHECK(glm::distance(actual[i], expected[i]) < 0.01);
}

const std::string movingBall =
    "<Transform DEF='Ball'/>" + makeAnimationXml("A", "Ball.translation", "cycleInterval='4'");
using Texts = std::vector<std::string>;

}  // namespace

TEST_CASE("a path matches the tick labels in each projection") {
  const auto plotVertices = [](PlotView view) {
    return SvgReader(plotSvg(parseScene(movingBall), {}, {}, view)).readVertices("Ball");
  };
  checkVertices(plotVertices(PlotView::top), {{3, 1}, {0, 3}, {-3, 1}, {3, 1}});
  checkVertices(plotVertices(PlotView::front), {{3, 0}, {0, 2}, {-3, 1}, {3, 0}});
  checkVertices(plotVertices(PlotView::side), {{1, 0}, {3, 2}, {1, 1}, {1, 0}});
}

TEST_CASE("by default an orbit is projected onto its plane") {
  const std::string svg = plotSvg(parseScene(
      "<Transform DEF='A'><KeplerTranslation semiMajorAxis='2' period='3'/></Transform>"));
  CHECK_THAT(svg, ContainsSubstring("from the front") && ContainsSubstring(">x (m)<") &&
                      ContainsSubstring(">y (m)<"));
  for (const glm::dvec2& point : SvgReader(svg).readVertices("A"))
    CHECK(glm::length(point) == Approx(2).margin(0.01));
}

TEST_CASE("fields and positions are plotted against time") {
  const SvgReader field(plotSvg(parseScene(movingBall), {.fields = {"Ball.translation"}}));
  CHECK(field.selectTexts("//text[@class='legend']") ==
        Texts{"Ball.translation.x", "Ball.translation.y", "Ball.translation.z"});
  checkVertices(field.readVertices("Ball.translation.x"), {{0, 3}, {1, 0}, {3, -3}, {4, 3}});
  CHECK(countOccurrences(plotSvg(parseScene(movingBall), {}, {}, PlotView::time), "time (s)") == 3);
  CHECK(captureErrorCode([] {
          (void)plotSvg(parseScene("<WorldInfo DEF='W'/>"), {.fields = {"W.title"}});
        }) == "cannot-plot-field");
}

TEST_CASE("a constant scene, one frame and huge distances give finite coordinates") {
  for (const std::string& nodes :
       {std::string("<Transform/>"), movingBall,
        std::string("<Transform DEF='A' translation='1e300 0 0'/><Transform DEF='B' "
                    "translation='-1e300 0 1e-300'/>")}) {
    for (const PlotView view : {PlotView::widest, PlotView::side, PlotView::time}) {
      const std::string svg = plotSvg(parseScene(nodes), {}, {.count = 1}, view);
      CHECK(countOccurrences(svg, "nan") + countOccurrences(svg, "inf") == 0);
      CHECK(SvgReader(svg).selectTexts("//text[@class='tick']").size() >= 4);
    }
  }
  CHECK(captureErrorCode([] { (void)plotSvg(parseScene("")); }) == "nothing-to-plot");
}

TEST_CASE("tick labels do not overlap") {
  const Scene scene = parseScene(movingBall);
  CHECK(SvgReader(plotSvg(scene, {}, {.duration = 6e7}, PlotView::time)).computeMinLabelGap() > 4);
  for (const double start : {0.0, 1e6, 1234567.0}) {
    for (const double duration : {0.003, 6.0, 6e5, 6e7, 6.6e7, 1.3e8}) {
      CAPTURE(start, duration);
      const SvgReader chart(plotSvg(scene, {}, {.at = {start, start + duration}}, PlotView::time));
      CHECK(chart.computeMinLabelGap() > 4);
      CHECK(chart.computeMinLabelGap() < 150);
    }
  }
}

TEST_CASE("4 m of motion at 30 AU is plotted relative to an offset") {
  const SvgReader chart(
      plotSvg(parseScene("<Transform translation='4.5e12 0 0'><Transform DEF='Ball'/></Transform>" +
                         makeAnimationXml("A", "Ball.translation", "cycleInterval='4'",
                                          "0 0 0, 1 0 0, 3 0 0, 4 0 0")),
              {.nodes = {"Ball"}}, {.at = {0, 4}}, PlotView::front));
  checkVertices(chart.readVertices("Ball"), {{0, 0}, {4, 0}});
  CHECK(std::ranges::contains(chart.selectTexts("//text"), "x (m) − 4500000000000"));
}

TEST_CASE("the path of a joint is that of its center") {
  const Scene scene = parseScene(
      "<HAnimJoint DEF='Knee' center='0 1 0'/>" +
      makeAnimationXml("A", "Knee.translation", "cycleInterval='4'", "0 0 0, 1 0 0, 3 0 0, 4 0 0"));
  checkVertices(SvgReader(plotSvg(scene, {}, {}, PlotView::front)).readVertices("Knee"),
                {{0, 1}, {4, 1}});
}

TEST_CASE("measures are plotted against time") {
  const std::vector<std::string> measures{"z(Ball)"};
  checkVertices(
      SvgReader(plotMeasuresSvg(parseScene(movingBall), measures)).readVertices("z(Ball)"),
      {{0, 1}, {1, 3}, {3, 1}, {4, 1}});
  const CommandResult result = runShell(
      "orrery plot scenes/solar_system.x3d --duration 1 --measure 'distance(Moon, Earth)' "
      "--measure 'x(Moon)'");
  CHECK(SvgReader(result.out).selectTexts("//text[@class='legend']") ==
        Texts{"distance(Moon, Earth)", "x(Moon)"});
}

TEST_CASE("plot rejects the extension of another format") {
  const TemporaryDirectory directory;
  CHECK(runShell("orrery plot scenes/door.x3d -o " + (directory.path() / "door.png").string())
            .status == 2);
  CHECK(std::filesystem::is_empty(directory.path()));
}

TEST_CASE("names stay text in a plot") {
  const Scene scene = Scene::fromString(
      "<Scene><Transform DEF='&lt;/text>&amp;\"\xFF\x01'/></Scene>", "<a>\xC3.x3d");
  const SvgReader chart(plotSvg(scene));
  CHECK(chart.selectTexts("//text[@class='legend']") == Texts{"</text>&\"\uFFFD\uFFFD"});
  CHECK(chart.selectTexts("//text[@font-weight]") == Texts{"<a>\uFFFD.x3d"});
}

TEST_CASE("a plot of a scene 100,000 rows deep has 10 series and a note") {
  std::vector<Diagnostic> warnings;
  const Options options{
      .onWarning = [&](const Diagnostic& warning) { warnings.push_back(warning); }};
  const SvgReader chart(plotSvg(parseScene(makeChainXml(100'000)), options));
  CHECK(chart.selectTexts("//text[@class='legend']").size() == 10);
  REQUIRE(warnings.size() == 1);
  CHECK(warnings[0].code == "thinned");
  CHECK(chart.selectTexts("//text[@class='note']") == Texts{warnings[0].message});
}

TEST_CASE("the README's chart is the output of plot") {
  const CommandResult result =
      runShell("orrery plot scenes/solar_system.x3d | cmp - docs/solar_system.svg");
  INFO(result.out << result.err);
  CHECK(result.status == 0);
}

}  // namespace orrery::test
