// Relative poses at astronomical distances, and times that are on a key.
#include <fmt/format.h>

#include <cmath>

#include "orrery/spaces.hpp"
#include "support/scenes.hpp"

namespace orrery::test {
namespace {

/// Wraps `children` in a Transform that is 30 AU from the origin, and rotates over time.
std::string wrapInDistantParent(std::string_view children) {
  return fmt::format(
             "<Transform DEF='Far' translation='4.5e12 1e11 -3e11' center='-4.5e12 0 0'>{}"
             "</Transform><TimeSensor DEF='Clock' cycleInterval='7' loop='true'/>"
             "<OrientationInterpolator DEF='Spin' key='0 1' keyValue='1 2 3 0.3, 3 1 2 2'/>",
             children) +
         route("Clock.fraction_changed", "Spin.set_fraction") +
         route("Spin.value_changed", "Far.rotation");
}

}  // namespace

TEST_CASE("a relative pose contains no rounding error from the common ancestors") {
  const Scene scene = parseScene(wrapInDistantParent(
      "<Transform DEF='A' translation='1 0 0'><Transform DEF='A2' translation='0 2 0'/></Transform>"
      "<Transform DEF='B' translation='1 0 0'>"
      "<Transform DEF='B2' translation='0.123456789 0 0'/></Transform>"));
  const glm::dvec3 offset(0.123456789, 0, 0);
  Simulation inCousin(scene, {.space = "A2"});
  CHECK(samplePosition(inCousin, "B2", 3) == offset - glm::dvec3(0, 2, 0));
  CHECK(samplePosition(inCousin, "Far", 3) == glm::dvec3(-1, -2, 0));
  CHECK(inCousin.worldFromLocal("A2") == glm::dmat4(1));
  Simulation inParent(scene, {.space = "B"});
  CHECK(samplePosition(inParent, "B2", 3) == offset);
  Simulation local(scene, {.local = true});
  CHECK(samplePosition(local, "B2", 3) == offset);

  const Spaces spaces(scene, 3);
  CHECK(spaces.pose("B2", "B").translation == offset);
  CHECK(computeMaxAbsDifference(spaces.pose("B2", "A").translation, offset) < 1e-15);
  CHECK(computeMaxAbsDifference(spaces.place("B2", {.position = offset, .space = "A2"}).translation,
                                offset + glm::dvec3(0, 2, 0)) < 1e-15);
}

TEST_CASE("siblings with large translations of their own keep their offset") {
  Simulation simulation = play(
      "<Transform rotation='1 2 3 1'><Transform DEF='A' translation='4e12 0 0' "
      "rotation='0 0 1 1.5707963267948966'/><Transform DEF='B' translation='4e12 3 "
      "0'/></Transform>",
      {.space = "A"});
  CHECK(computeMaxAbsDifference(samplePosition(simulation, "B", 0), {3, 0, 0}) < 1e-15);
}

TEST_CASE("a FixedRotation aims each axis from the ancestor that it shares with that target") {
  Simulation simulation =
      play("<Transform DEF='Sun'/>" +
               wrapInDistantParent(
                   "<Transform DEF='Camera' translation='1 0 0'><FixedRotation zAxis='Probe' "
                   "yAxis='Sun' yAxisOrthogonal='true'/></Transform>"
                   "<Transform translation='4 0 0'><Transform DEF='Probe' translation='0 4 0'/>"
                   "</Transform>"),
           {.local = true});
  simulation.seek(3);
  CHECK(computeMaxAbsDifference(glm::dvec3(simulation.worldFromLocal("Camera")[2]), {0.6, 0.8, 0}) <
        1e-15);
}

TEST_CASE("a Billboard faces a nearby viewpoint exactly at any distance from the origin") {
  Simulation simulation = play(
      wrapInDistantParent("<Billboard DEF='Sign'/><Viewpoint position='3 0 4'/>"), {.local = true});
  simulation.seek(3);
  CHECK(computeMaxAbsDifference(glm::dvec3(simulation.worldFromLocal("Sign")[2]), {0.6, 0, 0.8}) <
        1e-15);
}

TEST_CASE("a sensor reports a nearby viewer exactly at any distance from the origin") {
  Simulation simulation = play(
      wrapInDistantParent("<Viewpoint position='1.123456789 0 0'/><Transform translation='1 0 0'>"
                          "<ProximitySensor DEF='Sensor' size='9 9 9'/></Transform>"));
  CHECK(computeMaxAbsDifference(sampleField(simulation, "Sensor.position_changed", 3).vec3(),
                                {0.123456789, 0, 0}) < 1e-15);
}

TEST_CASE("relative poses are correct between any two depths of a long chain") {
  constexpr int depth = 70;
  std::string nodes;
  for (int i = 0; i < depth; ++i) {
    nodes += fmt::format("<Transform DEF='N{0}' translation='{0} 0 0'>", i);
  }
  for (int i = depth; i-- > 0;) {
    nodes += fmt::format("<Transform DEF='Leaf{}' translation='0 1 0'/></Transform>", i);
  }
  const Scene scene = parseScene(nodes);
  const int space = GENERATE(0, 1, 6, 7, 31, 63, 69);
  Simulation simulation(scene, {.space = fmt::format("Leaf{}", space)});
  for (int i = 0; i < depth; ++i) {
    const int expected = (i * (i + 1) - space * (space + 1)) / 2;
    REQUIRE(samplePosition(simulation, fmt::format("Leaf{}", i), 0) == glm::dvec3(expected, 0, 0));
  }
}

TEST_CASE("a time on a repeated key gives the later value, in any cycle and on both paths") {
  const bool lift = GENERATE(false, true);
  for (const int period : {1, 3, 5, 6, 7, 9}) {
    for (int tenths = 1; tenths < 10; ++tenths) {
      Simulation simulation =
          play(fmt::format("<Transform DEF='A'/><TimeSensor DEF='T' cycleInterval='{0}' "
                           "loop='true'/><PositionInterpolator DEF='P' key='0 0.{1} 0.{1} 1' "
                           "keyValue='0 0 0, 0 0 0, 5 0 0, 5 0 0'/>",
                           period, tenths) +
                   route("T.fraction_changed", "P.set_fraction") +
                   route("P.value_changed", "A.translation"),
               {.fps = {10}, .tuning = {.lift = lift}});
      for (const std::int64_t cycle : {0, 1, 20, lift ? 1500 : 21, lift ? 1'000'000 : 22}) {
        CAPTURE(lift, period, tenths, cycle);
        const std::int64_t frame = period * (10 * cycle + tenths);
        const std::array moments{FrameRate{10}.frame(frame - 1), FrameRate{10}.frame(frame)};
        const Block& block = simulation.pose(moments);
        // The frame before the first key at 0.1 of a 1 s cycle is the end of the previous cycle.
        if (period * tenths > 1) REQUIRE(block.worldFromLocal(0, 0)[3].x == 0);
        REQUIRE(block.worldFromLocal(1, 0)[3].x == 5);
      }
    }
  }
}

}  // namespace orrery::test
