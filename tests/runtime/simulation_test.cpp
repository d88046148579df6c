#include <fmt/format.h>

#include "support/scenes.hpp"

namespace orrery::test {
namespace {

/// A Transform NAME that its timer NAMETimer moves from x = 0 to 10.
std::string makeAnimatedTransformXml(const std::string& name, std::string_view timer) {
  return fmt::format(
             "<Transform DEF='{0}'/><TimeSensor DEF='{0}Timer' {1}/>"
             "<PositionInterpolator DEF='{0}Path' key='0 1' keyValue='0 0 0 10 0 0'/>",
             name, timer) +
         route(name + "Timer.fraction_changed", name + "Path.set_fraction") +
         route(name + "Path.value_changed", name + ".translation");
}

}  // namespace

TEST_CASE("frames are at k / R, also for a ratio") {
  const FrameRate ntsc = FrameRate::parse("30000/1001");
  CHECK(ntsc.frame(30000).time == 1001);
  CHECK(ntsc.at(1001) == Moment{30000, 1001});
  CHECK(FrameRate{10}.at(0.1 + 0.2) == Moment{3, 0.3});
  CHECK(FrameRate{10}.at(0.39) == Moment{3, 0.39});
  CHECK(FrameRate{10}.frameFrom(0.31) == 4);
}

TEST_CASE("the natural duration includes one cycle of each timer that will start") {
  const std::string door = makeAnimatedTransformXml("Door", "cycleInterval='2'") +
                           "<TouchSensor DEF='Touch'/>" +
                           route("Touch.touchTime", "DoorTimer.startTime");
  CHECK(play("<Transform/><TimeSensor loop='true'/>").timeline({}).size() == 1);
  CHECK(play(makeAnimatedTransformXml("A", "cycleInterval='3' startTime='2'") +
             makeAnimatedTransformXml("B", "loop='true'"))
            .naturalDuration() == 5);
  CHECK(play(door).naturalDuration() == 0);
  CHECK(play(door, {.events = {{1, "Touch.touchTime", "now"}, {7, "Touch.touchTime", "now"}}})
            .naturalDuration() == 9);
  CHECK(play(door + makeAnimatedTransformXml("A", "cycleInterval='3' loop='true'") +
             route("ATimer.cycleTime", "DoorTimer.startTime"))
            .naturalDuration() == 5);
  CHECK(play("<Transform><KeplerTranslation semiMajorAxis='1' period='12'/></Transform>")
            .naturalDuration() == 12);
}

TEST_CASE("a default run ends after ten minutes, with a note") {
  std::vector<Diagnostic> notes;
  const Simulation simulation =
      play(makeAnimatedTransformXml("A", "cycleInterval='86400'"),
           {.onWarning = [&](const Diagnostic& note) { notes.push_back(note); }});
  CHECK(simulation.timeline({}).size() == 36001);
  REQUIRE(notes.size() == 1);
  CHECK(notes[0].code == "cut-short");
  CHECK(notes[0].severity == Severity::note);
}

TEST_CASE("a time between frames is exact, and a late time needs no earlier frames") {
  Simulation simulation =
      play(makeAnimatedTransformXml("A", "cycleInterval='10' loop='true'") +
               makeAnimatedTransformXml("B", "startTime='.25' cycleInterval='1'"),
           {.fps = {1}});
  CHECK(samplePosition(simulation, "A", 0.5).x == 0.5);
  CHECK(samplePosition(simulation, "B", 0.5).x == 2.5);
  CHECK(simulation.now() == Moment{0, 0.5});
  CHECK(samplePosition(simulation, "A", 9e11 + 5).x == Approx(5).margin(1e-3));
  CHECK_FALSE(simulation.hasState());
}

TEST_CASE("a sent event applies in the next frame to any field, and survives a backward seek") {
  Simulation simulation = play(
      makeAnimatedTransformXml("A", "cycleInterval='10' loop='true'") + "<Transform DEF='Still'/>",
      {.fps = {1}});
  simulation.seek(2);
  simulation.send("Still.translation", Value(glm::dvec3(1, 2, 3)));
  simulation.send("APath.keyValue", "0 0 0, 20 0 0");
  CHECK(samplePosition(simulation, "Still", 2) == glm::dvec3(0));
  CHECK(samplePosition(simulation, "Still", 3) == glm::dvec3(1, 2, 3));
  CHECK(samplePosition(simulation, "A", 5).x == 10);
  CHECK(samplePosition(simulation, "A", 1).x == 1);
  CHECK(sampleField(simulation, "A.translation", 5).vec3().x == 10);
}

TEST_CASE("events can be sent to many different nodes") {
  std::string nodes;
  for (int i = 0; i < 200; ++i) nodes += fmt::format("<Transform DEF='N{}'/>", i);
  Simulation simulation = play(nodes);
  for (int i = 0; i < 200; ++i)
    simulation.send(fmt::format("N{}.translation", i), Value(glm::dvec3(i, 0, 0)));
  simulation.step();
  for (std::size_t row = 0; row < 200; ++row) REQUIRE(simulation.worldFromLocal(row)[3].x == row);
}

TEST_CASE("an invalid request throws, and leaves the simulation usable") {
  Simulation simulation = play(makeAnimatedTransformXml("Moon", "cycleInterval='10'"));
  CHECK(captureErrorCode([&] { (void)simulation.worldFromLocal("Mon"); }) == "unknown-name");
  CHECK(captureErrorCode([&] { (void)simulation.field("Moon.rotaton"); }) == "unknown-field");
  CHECK(captureErrorCode([&] { simulation.send("Moon.scale", "1 2"); }) == "bad-event");
  CHECK(captureErrorCode([&] { simulation.send("Moon.scale", Value(1.0)); }) == "bad-event");
  CHECK(captureErrorCode([&] { simulation.send("Moon.bboxSize", "1 1 1"); }) == "bad-event");
  CHECK(captureErrorCode([&] { Simulation(simulation.scene(), {.play = {"Moon"}}); }) ==
        "bad-option");
  CHECK(captureErrorCode([&] { Simulation(simulation.scene(), {.nodes = {"X*"}}); }) ==
        "unknown-name");
  CHECK(samplePosition(simulation, "Moon", 1).x == 1);
}

TEST_CASE("at epoch 0 a timer waits if a ROUTE reaches it through IS, but not for an IS alone") {
  const std::string prototype =
      "<ProtoDeclare name='P'><ProtoInterface><field name='go' type='SFTime' "
      "accessType='inputOutput'/></ProtoInterface><ProtoBody>"
      "<Transform DEF='Box'/><TimeSensor DEF='T' cycleInterval='10'><IS><connect "
      "nodeField='startTime' protoField='go'/></IS></TimeSensor>"
      "<PositionInterpolator DEF='I' key='0 1' keyValue='0 0 0 10 0 0'/>" +
      route("T.fraction_changed", "I.set_fraction") + route("I.value_changed", "Box.translation") +
      "</ProtoBody></ProtoDeclare>";
  Simulation simulation =
      play(prototype + "<P DEF='Free'/><P DEF='Door'/><TouchSensor DEF='Touch'/>" +
           route("Touch.touchTime", "Door.go"));
  CHECK(samplePosition(simulation, "Free/Box", 1).x == 1);
  CHECK(samplePosition(simulation, "Door/Box", 1).x == 0);
}

TEST_CASE("a block carries the value of each requested field at each moment") {
  const std::size_t framesPerBlock = GENERATE(0, 1, 3);
  Simulation simulation = play(makeAnimatedTransformXml("A", "cycleInterval='10'"),
                               {.fps = {1},
                                .nodes = {"*"},
                                .fields = {"ATimer.fraction_changed", "A.translation", "A.scale"},
                                .tuning = {.framesPerBlock = framesPerBlock}});
  std::size_t momentCount = 0;
  simulation.run(simulation.timeline({.at = {1, 2, 2.5, 4, 5}}), [&](const Block& block) {
    REQUIRE(block.getFieldCount() == 3);
    for (std::size_t index = 0; index < block.moments.size(); ++index, ++momentCount) {
      const Block slice = block.sliceMoments(index, 1);
      const double time = slice.moments[0].time;
      CHECK(slice.getField(0, 0).number() == time / 10);
      CHECK(slice.getField(0, 1).vec3() == glm::dvec3(time, 0, 0));
      CHECK(slice.getField(0, 2).vec3() == glm::dvec3(1));
      CHECK(slice.worldFromLocal(0, 0)[3].x == time);
    }
  });
  CHECK(momentCount == 5);
}

TEST_CASE("a pose that overflows is an error at any depth of rotating nodes") {
  const std::string rotating =
      "<TimeSensor DEF='T' loop='true'/>"
      "<OrientationInterpolator DEF='R' key='0 1' keyValue='0 0 1 0 0 0 1 3'/>" +
      route("T.fraction_changed", "R.set_fraction") + route("R.value_changed", "Child.rotation");
  const std::string parent = GENERATE("scale='1e200 1 1'", "translation='1.7e308 0 0'");
  Simulation simulation =
      play("<Transform " + parent +
           "><Transform DEF='Child' translation='1e308 0 0'/></Transform>" + rotating);
  CHECK(captureErrorCode([&] {
          simulation.run(simulation.timeline({.count = 16}), [](const Block&) {});
        }) == "not-finite");
}

}  // namespace orrery::test
