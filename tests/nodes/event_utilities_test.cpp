#include <fmt/format.h>

#include "support/event_fixtures.hpp"

namespace orrery::test {

constexpr std::string_view trueFalseTrue =
    "1 N.set_boolean true; 2 N.set_boolean false; 3 N.set_boolean true";

TEST_CASE("BooleanFilter separates true from false, and negates") {
  const auto* filter = "<BooleanFilter DEF='N'/>";
  CHECK(recordEvents(filter, "N.inputTrue", trueFalseTrue) == "1 true; 3 true");
  CHECK(recordEvents(filter, "N.inputFalse", trueFalseTrue) == "2 false");
  CHECK(recordEvents(filter, "N.inputNegate", trueFalseTrue) == "1 false; 2 true; 3 false");
}

TEST_CASE("BooleanToggle negates its current value on true") {
  const auto* toggle = "<BooleanToggle DEF='N' toggle='true'/>";
  CHECK(recordEvents(toggle, "N.toggle", trueFalseTrue) == "1 false; 3 true");
  CHECK(recordEvents(toggle, "N.toggle", "1 N.toggle false; 2 N.set_boolean true") ==
        "1 false; 2 true");
}

TEST_CASE("BooleanTrigger and TimeTrigger convert each event") {
  CHECK(recordEvents("<BooleanTrigger DEF='N'/>", "N.triggerTrue", "2 N.set_triggerTime 7") ==
        "2 true");
  CHECK(recordEvents("<TimeTrigger DEF='N'/>", "N.triggerTime", trueFalseTrue) == "1 1; 2 2; 3 3");
}

TEST_CASE("IntegerTrigger ignores false from X3D 4.0 on") {
  const auto* trigger = "<IntegerTrigger DEF='N' integerKey='7'/>";
  CHECK(recordEvents(parseScene(trigger, "4.0"), "N.triggerValue", trueFalseTrue) == "1 7; 3 7");
  CHECK(recordEvents(parseScene(trigger, "3.3"), "N.triggerValue", trueFalseTrue) ==
        "1 7; 2 7; 3 7");
}

TEST_CASE("a sequencer sends once for each key that it reaches, in the frame of that key") {
  const std::string scene =
      "<TimeSensor DEF='C' loop='true' cycleInterval='2'/>"
      "<IntegerSequencer DEF='N' key='.1 .15 .6' keyValue='4 5 6'/>" +
      route("C.fraction_changed", "N.set_fraction");
  CHECK(recordEvents(scene, "N.value_changed") ==
        "0 4; 0.3 5; 1.2 6; 2.1 4; 2.3 5; 3.2 6; 4.1 4; 4.3 5");
}

TEST_CASE("a sequencer steps on true, and wraps") {
  const auto* sequencer = "<BooleanSequencer DEF='N' key='0 1 2' keyValue='true false false'/>";
  CHECK(recordEvents(sequencer, "N.value_changed",
                     "0 N.next true; 1 N.next false; 2 N.previous true; 3 N.next true") ==
        "0 true; 2 false; 3 true");
  CHECK(recordEvents(sequencer, "N.value_changed", "0 N.previous true") == "0 false");
  CHECK(recordEvents("<IntegerSequencer DEF='N'/>", "N.value_changed", "0 N.next true").empty());
}

TEST_CASE("a sequencer with new values sends again at the same key") {
  CHECK(recordEvents("<IntegerSequencer DEF='N' key='0' keyValue='1'/>", "N.value_changed",
                     "0 N.set_fraction 0; 1 N.keyValue 2; 2 N.set_fraction 0") == "0 1; 2 2");
}

TEST_CASE("a sequencer steps in the frame that is on a key, however the fraction rounds") {
  // 0.3 s / 3 s is 0.09999999999999999, and the error grows with the cycle number.
  const double cycleStart = GENERATE(0, 3, 3e5);
  const std::string scene =
      fmt::format(
          "<TimeSensor DEF='C' loop='true' cycleInterval='3' startTime='{0}' stopTime='{0}'/>",
          -cycleStart) +
      "<IntegerSequencer DEF='N' key='0 .1 .7' keyValue='4 5 6'/>" +
      route("C.fraction_changed", "N.set_fraction");
  auto run = simulateWithEvents(scene);
  CHECK(sampleField(run, "N.value_changed", .2).integer() == 4);
  CHECK(sampleField(run, "N.value_changed", .3).integer() == 5);
  CHECK(sampleField(run, "N.value_changed", 2.1).integer() == 6);
}

}  // namespace orrery::test
