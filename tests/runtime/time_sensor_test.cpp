#include <fmt/format.h>

#include "support/event_fixtures.hpp"

namespace orrery::test {
namespace {

/// The events of one output of a timer T, at 1 frame per second.
std::string recordTimerEvents(std::string_view output, std::string_view attributes,
                              std::vector<Event> events = {}, double seconds = 8,
                              std::string_view version = "4.0") {
  const Scene scene = parseScene(fmt::format("<TimeSensor DEF='T' {}/>", attributes), version);
  return recordEvents(scene, fmt::format("T.{}", output), {.fps = {1}, .events = std::move(events)},
                      seconds);
}

}  // namespace

TEST_CASE("a looping timer gives the same poses in the cascade and as a TimerFunction") {
  const auto* attributes = GENERATE("", "startTime='-7.3'", "startTime='1.5'", "enabled='false'",
                                    "stopTime='2.5'", "stopTime='-1'", "pauseTime='1.5'",
                                    "pauseTime='1.5' resumeTime='2.5'", "resumeTime='2.5'");
  const double epoch = GENERATE(0, 1.5, 2, 1e9);
  CAPTURE(attributes, epoch);
  const std::string nodes = fmt::format(
      "<Transform DEF='Box' translation='9 0 0'/><TimeSensor DEF='T' loop='true' "
      "cycleInterval='1.2' {}/><PositionInterpolator DEF='P' key='0 1' keyValue='0 0 0 1 0 "
      "0'/>{}{}",
      attributes, route("T.fraction_changed", "P.set_fraction"),
      route("P.value_changed", "Box.translation"));
  Simulation lifted = play(nodes, {.epoch = epoch});
  Simulation carried = play(nodes, {.epoch = epoch, .tuning = {.lift = false}});
  for (const double time : {0.0, 0.5, 1.2, 2.0, 3.01, 6.0}) {
    CHECK(samplePosition(lifted, "Box", time) == samplePosition(carried, "Box", time));
  }
}

TEST_CASE("a timer is active from its start to its end, and sends each change once") {
  CHECK(recordTimerEvents("isActive", "startTime='1.5' cycleInterval='2'") == "2 true; 4 false");
  CHECK(recordTimerEvents("fraction_changed", "startTime='1.5' cycleInterval='2'") ==
        "2 0.25; 3 0.75; 4 1");
  CHECK(recordTimerEvents("time", "startTime='1.5' cycleInterval='2'") == "2 2; 3 3; 4 3.5");
  CHECK(recordTimerEvents("isActive", "startTime='1.25' cycleInterval='.5'") == "2 true; 2 false");
  CHECK(recordTimerEvents("isActive", "startTime='-3' cycleInterval='2'").empty());
}

TEST_CASE("cycleTime is the start of each new cycle, at most once per frame") {
  CHECK(recordTimerEvents("cycleTime", "loop='true' cycleInterval='2.5'") ==
        "0 0; 3 2.5; 5 5; 8 7.5");
  CHECK(recordTimerEvents("cycleTime", "loop='true' cycleInterval='.375'", {}, 2) ==
        "0 0; 1 0.75; 2 1.875");
  CHECK(recordTimerEvents("cycleTime", "cycleInterval='2'") == "0 0");
}

TEST_CASE("a timer whose loop becomes false finishes its cycle, unless loop becomes true again") {
  const std::string timer = "loop='true' cycleInterval='2.5'";
  CHECK(recordTimerEvents("isActive", timer, {{3, "T.loop", "false"}}) == "0 true; 5 false");
  CHECK(recordTimerEvents("isActive", timer, {{3, "T.loop", "false"}, {4, "T.loop", "true"}}) ==
        "0 true");
}

TEST_CASE("a running timer ignores a startTime, and a stopTime that is not after its start") {
  const std::string timer = "startTime='1' cycleInterval='4'";
  CHECK(recordTimerEvents("fraction_changed", timer,
                          {{2, "T.startTime", "now"}, {3, "T.stopTime", "1"}}) ==
        "1 0; 2 0.25; 3 0.5; 4 0.75; 5 1");
}

TEST_CASE("a stopTime in the past stops a timer at its current fraction") {
  CHECK(recordTimerEvents("fraction_changed", "cycleInterval='4'", {{2, "T.stopTime", "1"}}) ==
        "0 0; 1 0.25; 2 0.5");
}

TEST_CASE("stopTime and startTime of one timestamp restart a timer, in either order") {
  std::vector<Event> events{{2, "T.stopTime", "now"}, {2, "T.startTime", "now"}};
  if (GENERATE(false, true)) std::swap(events[0], events[1]);
  CHECK(recordTimerEvents("fraction_changed", "cycleInterval='4'", events, 4) ==
        "0 0; 1 0.25; 2 0.5; 2 0; 3 0.25; 4 0.5");
  CHECK(recordTimerEvents("isActive", "cycleInterval='4'", events) ==
        "0 true; 2 false; 2 true; 6 false");
}

TEST_CASE("the fraction keeps advancing while a timer is disabled") {
  CHECK(recordTimerEvents("fraction_changed", "cycleInterval='8' loop='true'",
                          {{1, "T.enabled", "false"}, {4, "T.enabled", "true"}},
                          5) == "0 0; 1 0.125; 4 0.5; 5 0.625");
}

TEST_CASE("a pause delays the end, and does not count as elapsed") {
  const std::vector<Event> events{{1, "T.pauseTime", "now"}, {3, "T.resumeTime", "now"}};
  CHECK(recordTimerEvents("isPaused", "cycleInterval='2'", events) == "1 true; 3 false");
  CHECK(recordTimerEvents("isActive", "cycleInterval='2'", events) == "0 true; 4 false");
  CHECK(recordTimerEvents("elapsedTime", "cycleInterval='2'", events) == "0 0; 1 1; 3 1; 4 2");
  CHECK(recordTimerEvents("isPaused", "cycleInterval='4' pauseTime='1' stopTime='3'") ==
        "1 true; 3 false");
}

TEST_CASE(
    "a new cycleInterval changes a running timer's speed in X3D 4, and is ignored in earlier "
    "versions") {
  const std::vector<Event> events{{1, "T.cycleInterval", "2"}};
  CHECK(recordTimerEvents("fraction_changed", "cycleInterval='4'", events) ==
        "0 0; 1 0.25; 2 0.75; 3 1");
  CHECK(recordTimerEvents("fraction_changed", "cycleInterval='4'", events, 2, "3.3") ==
        "0 0; 1 0.25; 2 0.5");
}

TEST_CASE("a timer that restarts itself as it ends does so in the next frame, without drift") {
  Simulation simulation =
      play("<TimeSensor DEF='T' cycleInterval='2'/><TimeTrigger DEF='Again'/>" +
               route("T.isActive", "Again.set_boolean") + route("Again.triggerTime", "T.startTime"),
           {.fps = {1}, .play = {"T"}});
  CHECK(sampleField(simulation, "T.fraction_changed", 2).number() == 1);
  CHECK(sampleField(simulation, "T.fraction_changed", 3).number() == 0.5);
  CHECK(sampleField(simulation, "T.fraction_changed", 101).number() == 0.5);
}

TEST_CASE("fractions keep their precision at a browser's epoch") {
  Simulation simulation = play(
      "<TimeSensor DEF='Loop' cycleInterval='8' loop='true'/><TimeSensor DEF='Shot' "
      "cycleInterval='8'/>",
      {.epoch = 1.6e9, .events = {{0.35, "Shot.startTime", "now"}}});
  CHECK(sampleField(simulation, "Loop.fraction_changed", 1.1).number() ==
        Approx(1.1 / 8).epsilon(1e-14));
  CHECK(sampleField(simulation, "Shot.fraction_changed", 1.1).number() ==
        Approx(0.75 / 8).epsilon(1e-14));
}

TEST_CASE(
    "of several events at one input the last in the file wins, and a repeated ROUTE counts once") {
  Simulation simulation = play(
      "<Transform DEF='Box'/><TimeSensor DEF='T' loop='true'/><PositionInterpolator DEF='A' "
      "key='0' keyValue='1 0 0'/>"
      "<PositionInterpolator DEF='B' key='0' keyValue='2 0 0'/>" +
      route("T.fraction_changed", "A.set_fraction") +
      route("T.fraction_changed", "B.set_fraction") + route("A.value_changed", "Box.translation") +
      route("B.value_changed", "Box.translation") + "<BooleanToggle DEF='Flip'/>" +
      route("T.isActive", "Flip.set_boolean") + route("T.isActive", "Flip.boolean"));
  CHECK(samplePosition(simulation, "Box", 0.5).x == 2);
  CHECK(simulation.field("Flip.toggle").boolean());
}

}  // namespace orrery::test
