#include <fmt/format.h>

#include <numbers>

#include "support/scenes.hpp"

namespace orrery::test {
namespace {

glm::dmat4 makeBasisMatrix(glm::dvec3 x, glm::dvec3 y, glm::dvec3 z) {
  return {glm::dmat3(x, y, z)};
}

/// E - sin E by its series, which avoids cancellation.
long double computeAngleMinusSine(long double angle) {
  long double sum = 0;
  long double term = -angle;
  for (int n = 2; n < 60; n += 2) sum += term *= -angle * angle / (n * (n + 1));
  return sum;
}

long double solveKeplerByBisection(long double mean, long double e) {
  long double low = 0;
  long double high = std::numbers::pi_v<long double>;
  for (int i = 0; i < 150; ++i) {
    const long double middle = (low + high) / 2;
    ((1 - e) * middle + e * computeAngleMinusSine(middle) < mean ? low : high) = middle;
  }
  return low;
}

}  // namespace

TEST_CASE("Kepler's equation is solved to full precision for every eccentricity") {
  const double e =
      GENERATE(0.0, 1e-9, 0.1, 0.39, 0.4, 0.7, 0.79, 0.97, 0.9999, 1 - 1e-9, 1 - 1e-15);
  std::vector<double> means{1e-25, 1e-12, 1e-7, 1e-3};
  for (int i = 0; i < 32; ++i) means.push_back(0.1 * i);
  std::string nodes;
  for (const double mean : means) {
    nodes += fmt::format(
        "<Transform><KeplerTranslation semiMajorAxis='1' period='1' eccentricity='{}' "
        "meanAnomaly='{}'/></Transform>",
        e, -mean);
  }
  Simulation simulation = play(nodes);
  for (std::size_t row = 0; row < means.size(); ++row) {
    const long double anomaly = solveKeplerByBisection(means[row], e);
    const long double x = (1.0L - e) - 2 * powl(sinl(anomaly / 2), 2);
    const long double y = -sqrtl((1.0L - e) * (1.0L + e)) * sinl(anomaly);
    const glm::dvec4 actual = simulation.worldFromLocal(row)[3];
    CAPTURE(e, means[row]);
    CHECK(hypotl(actual.x - x, actual.y - y) <= 1.5e-15 * hypotl(x, y));
  }
}

TEST_CASE("an orbit's epoch may be a date, counted from noon on 1 January 2000") {
  const auto [date, quarters] = GENERATE(table<std::string, int>({{"2000 JAN 01 12:00:00", 0},
                                                                  {"2000-01-01T18:00:00", -1},
                                                                  {"2000 Mar 1", 2},
                                                                  {"21600", -1}}));
  Simulation simulation =
      play("<Transform DEF='A'><KeplerTranslation SemiMajorAxis='1' Period='86400' Epoch='" + date +
           "'/></Transform>");
  const double angle = quarters * std::numbers::pi / 2;
  CHECK(computeMaxAbsDifference(samplePosition(simulation, "A", 0),
                                {std::cos(angle), std::sin(angle), 0}) < 1e-15);
}

TEST_CASE("a degenerate FixedRotation stays finite, and warns once") {
  const auto [attributes, expected] = GENERATE(table<std::string, glm::dmat4>({
      // The aimed Z is kept; X is least aligned with it, and replaces Y.
      {"zAxis='Above' yAxis='0 1 0' yAxisOrthogonal='true'",
       makeBasisMatrix({0, 0, 1}, {1, 0, 0}, {0, 1, 0})},
      {"xAxis='0 0 1' xAxisOrthogonal='true' yAxis='0 0 -2'",
       makeBasisMatrix({1, 0, 0}, {0, 0, -1}, {0, 1, 0})},
      {"xAxis='1 0 0' yAxis='0 1 0' zAxis='1 1 0' zAxisOrthogonal='true'", glm::dmat4(1)},
      {"zAxis='Same' xAxis='0 1 0'", glm::dmat4(1)},
  }));
  const std::string timeFrame = GENERATE("", "0 9");
  std::vector<Diagnostic> warnings;
  Simulation simulation =
      play(fmt::format("<Transform DEF='Above' translation='0 5 0'/><Transform DEF='Same'/>"
                       "<Transform DEF='Dish'><FixedRotation {} timeFrame='{}'/></Transform>",
                       attributes, timeFrame),
           {.onWarning = [&](const Diagnostic& warning) { warnings.push_back(warning); }});
  simulation.run(simulation.timeline({.count = 20}), [&](const Block& block) {
    CHECK(computeMaxAbsDifference(block.worldFromLocal(block.moments.size() - 1, 2), expected) <
          1e-15);
  });
  REQUIRE(warnings.size() == 1);
  CHECK(warnings[0].code == "degenerate-aim");
}

TEST_CASE("an Orthogonal axis loses its component in the plane of two skewed axes") {
  Simulation simulation = play(
      "<Transform DEF='A'><FixedRotation xAxis='1 0 0' yAxis='3 4 0' zAxis='1 1 -1' "
      "zAxisOrthogonal='true'/></Transform>");
  CHECK(computeMaxAbsDifference(simulation.worldFromLocal("A"),
                                makeBasisMatrix({1, 0, 0}, {0.6, 0.8, 0}, {0, 0, -1})) < 1e-15);
}

TEST_CASE("a FixedRotation aims from its attached node, and may name any node in the hierarchy") {
  Simulation simulation = play(
      "<Transform translation='4 0 3'><Shape DEF='Ball'/></Transform><Transform DEF='Eye' "
      "translation='4 0 0'/>"
      "<Transform DEF='A'><FixedRotation attached='Eye' xAxis='Ball' yAxis='0 1 0'/></Transform>");
  CHECK(computeMaxAbsDifference(simulation.worldFromLocal("A"),
                                makeBasisMatrix({0, 0, 1}, {0, 1, 0}, {-1, 0, 0})) < 1e-15);
}

TEST_CASE("a FixedRotation's directions and flags receive events") {
  Simulation simulation =
      play("<Transform DEF='A'><FixedRotation DEF='F' xAxis='1 0 0' yAxis='0 1 0'/></Transform>",
           {.events = {{1, "F.yAxis", "3 0 4"},
                       {2, "F.yAxisOrthogonal", "true"},
                       {3, "F.yAxisInvert", "true"},
                       {4, "F.enabled", "false"}}});
  const std::array<glm::dvec3, 5> expected{
      {{0, 1, 0}, {0.6, 0, 0.8}, {0, 0, 1}, {0, 0, -1}, {0, 1, 0}}};
  const Timeline seconds = simulation.timeline({.at = {0, 1, 2, 3, 4}});
  simulation.run(seconds, [&](const Block& block) {
    for (std::size_t i = 0; i < expected.size(); ++i)
      CHECK(computeMaxAbsDifference(glm::dvec3(block.worldFromLocal(i, 0)[1]), expected[i]) <
            1e-15);
  });
}

TEST_CASE("two nodes with centers cannot aim at each other") {
  CHECK(
      captureErrorCode([] {
        play(
            "<Transform DEF='A' center='1 0 0'><FixedRotation zAxis='B' yAxis='0 1 0'/></Transform>"
            "<Transform DEF='B' center='0 0 1'><FixedRotation zAxis='A' yAxis='0 1 "
            "0'/></Transform>");
      }) == "aim-cycle");
}

TEST_CASE("a Billboard points its Z axis at the viewer") {
  const auto [axis, expected] = GENERATE(table<std::string, glm::dmat4>({
      {"0 1 0", makeBasisMatrix({0, 0, -1}, {0, 1, 0}, {1, 0, 0})},
      {"0 0 0", makeBasisMatrix({0, 0, -1}, {-0.6, 0.8, 0}, {0.8, 0.6, 0})},
      {"4 3 0", glm::dmat4(1)},
  }));
  Simulation simulation =
      play("<Viewpoint position='4 3 0'/><Billboard DEF='B' axisOfRotation='" + axis + "'/>");
  CHECK(computeMaxAbsDifference(simulation.worldFromLocal("B"), expected) < 1e-15);
}

TEST_CASE("a Billboard with the viewer behind it rotates about its own axis") {
  Simulation simulation = play("<Viewpoint position='0 0 -5'/><Billboard DEF='B'/>");
  CHECK(computeMaxAbsDifference(simulation.worldFromLocal("B"),
                                makeBasisMatrix({-1, 0, 0}, {0, 1, 0}, {0, 0, -1})) < 1e-15);
}

}  // namespace orrery::test
