#include "plan/planned_scene.hpp"

namespace orrery::test {
namespace {

TimerStart findStart(const std::string& nodes, double epoch = 0) {
  const PlannedScene planned("<Transform DEF='X'/>" + nodes);
  return TimerStartTable(planned.dependencies, epoch, {}).get(planned.resolveNode("T"));
}

/// Animations that move the node X along x (First), along y (Second), and the node Y (Other).
std::string makeGltfAnimations() {
  // The buffer has the times 0 and 1, then the values (0 0 0) (1 0 0), then (0 0 0) (0 1 0).
  return R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1]}],
    "nodes": [{"name": "X"}, {"name": "Y"}],
    "buffers": [{"byteLength": 56, "uri": "data:application/octet-stream;base64,AAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAACAPwAAAAA="}],
    "bufferViews": [{"buffer": 0, "byteLength": 56}],
    "accessors": [
      {"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]},
      {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"},
      {"bufferView": 0, "byteOffset": 32, "componentType": 5126, "count": 2, "type": "VEC3"}],
    "animations": [
      {"name": "First", "samplers": [{"input": 0, "output": 1}],
       "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]},
      {"name": "Second", "samplers": [{"input": 0, "output": 2}],
       "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]},
      {"name": "Other", "samplers": [{"input": 0, "output": 1}],
       "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}]}]})";
}

}  // namespace

TEST_CASE("a one-shot timer waits at epoch 0 if a ROUTE ends at it") {
  const std::string trigger =
      "<TouchSensor DEF='Touch'/>" + route("Touch.touchTime", "T.startTime");
  CHECK(findStart("<TimeSensor DEF='T'/>") == TimerStart::fromFields);
  CHECK(findStart("<TimeSensor DEF='T'/>" + trigger) == TimerStart::completed);
  CHECK(findStart("<TimeSensor DEF='T'/>" + trigger, .5) == TimerStart::fromFields);
  CHECK(findStart("<TimeSensor DEF='T' loop='true'/>" + trigger) == TimerStart::fromFields);
  CHECK(findStart("<TimeSensor DEF='T' startTime='1'/>" + trigger) == TimerStart::fromFields);
}

TEST_CASE("a one-shot timer waits if another active timer drives the same field") {
  const auto findStartBeside = [](std::string_view fields, std::string_view target) {
    return findStart(makeChainXml("T", "", "X.translation") + makeChainXml("U", fields, target));
  };
  CHECK(findStartBeside("", "X.translation") == TimerStart::completed);
  CHECK(findStartBeside("loop='true'", "X.translation") == TimerStart::completed);
  CHECK(findStartBeside("enabled='false'", "X.translation") == TimerStart::fromFields);
  CHECK(findStartBeside("startTime='5'", "X.translation") == TimerStart::fromFields);
  CHECK(findStartBeside("", "X.scale") == TimerStart::fromFields);
}

TEST_CASE("a glTF animation plays once from frame 0, unless an earlier or selected one conflicts") {
  const Scene scene = Scene::fromString(makeGltfAnimations(), "test.gltf");
  const double epoch = GENERATE(0, 1e9);
  Simulation byDefault(scene, {.epoch = epoch});
  CHECK(samplePosition(byDefault, "X", .5) == glm::dvec3(.5, 0, 0));
  CHECK(samplePosition(byDefault, "X", 2.5) == glm::dvec3(1, 0, 0));
  Simulation selected(scene, {.epoch = epoch, .play = {"Second"}});
  CHECK(samplePosition(selected, "X", .5) == glm::dvec3(0, .5, 0));
  CHECK(samplePosition(selected, "Y", .5) == glm::dvec3(.5, 0, 0));
}

TEST_CASE("every kind of timer has a description") {
  const PlannedScene planned(
      "<TimeSensor cycleInterval='2' startTime='3' stopTime='8' pauseTime='9' loop='true'/>"
      "<HAnimMotion joints='j' channels='1 Xposition' values='0 1 2' frameDuration='.25' "
      "enabled='false'/>");
  const std::span<const TimerEntry> timers = planned.dependencies.getTimers();
  REQUIRE(timers.size() == 2);
  const TimerSchedule sensor = timers[0].description.computeSchedule(1, TimerStart::fromFields);
  CHECK((sensor.isScheduled && sensor.begin == 2 && sensor.end == 7));
  CHECK(timers[0].description.getLatestTime() == 9);
  CHECK_FALSE(timers[1].description.computeSchedule(1, TimerStart::fromFields).isScheduled);
  const TimerSchedule motion = timers[1].description.computeSchedule(1, TimerStart::played);
  CHECK((motion.isScheduled && motion.begin == 0 && motion.end == .5));
}

TEST_CASE("the default epoch is the second midnight after the latest calendar date") {
  CHECK(defaultEpoch(PlannedScene("<TimeSensor startTime='5'/>").graph) == 0);
  CHECK(defaultEpoch(PlannedScene("<TimeSensor stopTime='864000001'/>").graph) == 10002 * 86400.0);
}

TEST_CASE("the natural duration includes a timer that another one starts") {
  const std::string scene =
      "<Transform DEF='X'/><TimeSensor DEF='First' cycleInterval='2'/><TimeTrigger "
      "DEF='Trigger'/>" +
      makeChainXml("T", "cycleInterval='3'", "X.translation") +
      route("First.isActive", "Trigger.set_boolean") + route("Trigger.triggerTime", "T.startTime");
  CHECK(play(scene).naturalDuration() == 5);
}

}  // namespace orrery::test
