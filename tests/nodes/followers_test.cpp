#include <fmt/format.h>

#include <numbers>

#include "support/event_fixtures.hpp"

namespace orrery::test {

TEST_CASE("a chaser rises along half a cosine, and overlapping steps are summed") {
  const auto* chaser = "<ScalarChaser DEF='N' duration='3'/>";
  const auto* events = "0 N.set_destination 8; 1 N.set_destination 4";
  auto run = simulateWithEvents(chaser, events);
  // (1 - cos πx) / 2 is 1/4 at a third of the way, and 3/4 at two thirds.
  CHECK(sampleField(run, "N.value_changed", 1) == Numbers{{2}});
  CHECK(sampleField(run, "N.value_changed", 2) == Numbers{{6 - 1}});
  CHECK(sampleField(run, "N.value_changed", 3) == Numbers{{8 - 3}});
  CHECK(sampleField(run, "N.value_changed", 4) == Numbers{{4}, 0});
  CHECK(recordEvents(chaser, "N.isActive", events) == "0 true; 4 false");
}

TEST_CASE("a chaser is exact between frames") {
  auto run = simulateWithEvents("<ScalarChaser DEF='N' duration='.5' initialDestination='2'/>");
  CHECK(sampleField(run, "N.value_changed", .25) == Numbers{{1}});
}

TEST_CASE("every kind of follower is halfway after half of its transition") {
  struct Kind {
    std::string family, suffix, from, to;
    std::vector<double> halfway;
  };
  const Kind kind = GENERATE(
      Kind{"Scalar", "", "2", "4", {3}}, Kind{"Position", "", "0 0 2", "2 4 4", {1, 2, 3}},
      Kind{"Position", "2D", "0 2", "2 4", {1, 3}}, Kind{"Color", "", "1 0 0", "0 1 0", {1, 1, 0}},
      Kind{"Orientation", "", "1 0 0 .2", "1 0 0 1", {1, 0, 0, .6}},
      Kind{"Coordinate", "", "0 0 0", "2 4 6 7 7 7", {1, 2, 3, 7, 7, 7}},
      Kind{"TexCoord", "2D", "0 0 1 1", "2 4 3 1", {1, 2, 2, 1}});
  const std::string filter = GENERATE("Chaser", "Damper");
  const std::string timing = filter == "Chaser"
                                 ? "duration='2'"
                                 : fmt::format("order='1' tau='{}'", 1 / std::numbers::ln2);
  const std::string node =
      fmt::format("<{}{}{} DEF='N' {} initialValue='{}' initialDestination='{}'/>", kind.family,
                  filter, kind.suffix, timing, kind.from, kind.to);
  CAPTURE(node);
  auto run = simulateWithEvents(node);
  CHECK(sampleField(run, "N.value_changed", 1) == Numbers{kind.halfway});
}

TEST_CASE("each stage of a damper follows the new value of the previous stage") {
  // The stages halve their distances each frame: 1/2 and 1/4, then 3/4 and 1/2.
  auto run = simulateWithEvents(
      fmt::format("<ScalarDamper DEF='N' order='2' tau='{}'/>", .1 / std::numbers::ln2),
      "1 N.set_destination 1");
  CHECK(sampleField(run, "N.value_changed", 1) == Numbers{{0}});
  CHECK(sampleField(run, "N.value_changed", 1.1) == Numbers{{.25}});
  CHECK(sampleField(run, "N.value_changed", 1.2) == Numbers{{.5}});
}

TEST_CASE("a damper ends on its destination once it is within tolerance") {
  // exp(-t) falls below 0.1 after 2.303 s.
  const auto* damper = "<ScalarDamper DEF='N' order='1' tau='1' tolerance='.1'/>";
  CHECK(recordEvents(damper, "N.isActive", "0 N.set_destination 1") == "0 true; 2.4 false");
  auto run = simulateWithEvents(damper, "0 N.set_destination 1");
  CHECK(sampleField(run, "N.value_changed", 2.4) == Numbers{{1}, 0});
}

TEST_CASE("a follower with no delay passes values through") {
  const std::string node =
      GENERATE("<ScalarChaser DEF='N' duration='0'/>", "<ScalarDamper DEF='N' tau='0'/>",
               "<ScalarDamper DEF='N' order='0'/>");
  CHECK(recordEvents(node, "N.value_changed", "1 N.set_destination 5") == "0 0; 1 5");
}

TEST_CASE("set_value jumps, and starts a transition to the destination") {
  auto run = simulateWithEvents("<ScalarChaser DEF='N' duration='2'/>", "1 N.set_value 6");
  CHECK(sampleField(run, "N.value_changed", 1) == Numbers{{6}});
  CHECK(sampleField(run, "N.value_changed", 2) == Numbers{{3}});
  CHECK(recordEvents("<ScalarChaser DEF='N'/>", "N.value_changed",
                     "1 N.set_destination 6; 1 N.set_value 6") == "0 0; 1 6");
}

TEST_CASE("a damper's order is at most 5") {
  CHECK(formatCodesAndLocations(captureDiagnostics([] {
          play("<ScalarDamper DEF='N'\norder='6'/>", {.fields = {"N.isActive"}});
        })) == "bad-value 2:1");
}

TEST_CASE("a new tau applies from the next frame") {
  // The distance halves in the first second, and falls to a quarter in the next.
  auto run =
      simulateWithEvents(fmt::format("<ScalarDamper DEF='N' order='1' initialValue='8' tau='{}'/>",
                                     1 / std::numbers::ln2),
                         fmt::format("1 N.tau {}", .5 / std::numbers::ln2));
  CHECK(sampleField(run, "N.value_changed", 2) == Numbers{{1}});
}

TEST_CASE("a chaser's running sums equal the sum of its steps, also after a huge step") {
  constexpr int frameCount = 300;
  constexpr double duration = 1.37;
  const auto getDestination = [](int frame) {
    return frame == 20 ? 1e12 : std::sin(frame * frame);
  };
  std::string events;
  for (int frame = 0; frame < frameCount; ++frame) {
    events += fmt::format("{} N.set_destination {};", frame / 10.0, getDestination(frame));
  }
  auto run =
      simulateWithEvents(fmt::format("<ScalarChaser DEF='N' duration='{}'/>", duration), events);
  for (const int frame : {1, 7, 19, 70, 171, frameCount + 5}) {
    const int first = std::max(frame - 14, 0);
    double expected = first == 0 ? 0 : getDestination(first - 1);
    for (int step = first; step < std::min(frame, frameCount); ++step) {
      const double progress = std::min((frame - step) / 10.0 / duration, 1.0);
      expected += (getDestination(step) - (step == 0 ? 0 : getDestination(step - 1))) *
                  (1 - std::cos(std::numbers::pi * progress)) / 2;
    }
    CHECK(sampleField(run, "N.value_changed", frame / 10.0) == Numbers{{expected}});
  }
}

TEST_CASE("followers give the same bits in an array as in the event queue") {
  const auto [filter, parameters] =
      GENERATE(table<std::string, std::string>({{"Chaser", "duration='.45'"},
                                                {"Chaser", "duration='0'"},
                                                {"Damper", "tau='.1' tolerance='.05'"},
                                                {"Damper", "order='5'"},
                                                {"Damper", "order='0'"}}));
  const std::string timer = GENERATE("loop='true'", "startTime='.33'");
  CAPTURE(filter, parameters, timer);
  const std::string scene =
      fmt::format(
          "<Transform DEF='A'><Transform DEF='B'/></Transform><Transform DEF='Head'/>"
          "<Transform DEF='Rig'><Viewpoint/></Transform><ProximitySensor DEF='Sensor' size='-1 -1 "
          "-1'/>"
          "<TimeSensor DEF='Clock' cycleInterval='1.3' {2}/>"
          "<ScalarInterpolator DEF='Ease' key='0 .5 1' keyValue='0 .9 1'/>"
          "<PositionInterpolator DEF='P' key='0 .4 .4 1' keyValue='0 0 0 1 2 3 4 0 0 4 0 0'/>"
          "<OrientationInterpolator DEF='R' key='0 .5 1' keyValue='0 0 1 0 1 0 0 2 0 1 1 1'/>"
          "<Position{0} DEF='F' initialValue='0 5 0' {1}/><Position{0} DEF='G'/><Orientation{0} "
          "DEF='H' {1}/>",
          filter, parameters, timer) +
      route("Clock.fraction_changed", "Ease.set_fraction") +
      route("Ease.value_changed", "P.set_fraction") +
      route("Clock.fraction_changed", "R.set_fraction") +
      route("P.value_changed", "F.set_destination") +
      route("P.value_changed", "G.set_destination") +
      route("R.value_changed", "H.set_destination") + route("F.value_changed", "A.translation") +
      route("F.value_changed", "Rig.translation") + route("G.value_changed", "B.translation") +
      route("H.value_changed", "A.rotation") + route("Sensor.position_changed", "Head.translation");
  Options options =
      makeEventOptions("2 Clock.stopTime now; 2 Clock.startTime now; 2.5 Clock.pauseTime now");
  auto inArray = play(scene, options);
  options.tuning.lift = false;
  auto inQueue = play(scene, options);
  int differenceCount = 0;
  for (int step = 0; step < 100; ++step) {
    inArray.seek(step * .05);
    inQueue.seek(step * .05);
    for (std::size_t row = 0; row < inArray.scene().rowCount(); ++row) {
      differenceCount += inArray.worldFromLocal(row) != inQueue.worldFromLocal(row) ? 1 : 0;
    }
  }
  CHECK(differenceCount == 0);
  CHECK(samplePosition(inArray, "Head", 1).x > 0);
}

}  // namespace orrery::test
