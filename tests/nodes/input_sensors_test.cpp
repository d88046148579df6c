#include <numbers>

#include "support/event_fixtures.hpp"

namespace orrery::test {

TEST_CASE("a touch sensor forwards external events only while it is enabled") {
  const std::string sensor = GENERATE("<TouchSensor DEF='N'/>", "<GeoTouchSensor DEF='N'/>");
  const auto* events = "1 N.isActive true; 1 N.touchTime now; 2 N.enabled false; 3 N.touchTime now";
  CHECK(recordEvents(sensor, "N.touchTime", events) == "1 1");
  CHECK(recordEvents(sensor, "N.isActive", events) == "1 true; 2 false");
}

constexpr std::string_view twoDrags =
    "1 N.trackPoint_changed 5 5 0; 1.5 N.trackPoint_changed 6 7 9; 2 N.isActive false;"
    "3 N.trackPoint_changed 0 0 0; 3.5 N.trackPoint_changed 4 0 0; 4 N.isActive false";

TEST_CASE("a PlaneSensor continues from its last drag, unless autoOffset is off") {
  const auto* sensor = "<PlaneSensor DEF='N' offset='1 0 3'/>";
  CHECK(recordEvents(sensor, "N.translation_changed", twoDrags) ==
        "1 1 0 3; 1.5 2 2 3; 3 2 2 3; 3.5 6 2 3");
  CHECK(recordEvents(sensor, "N.offset", twoDrags) == "2 2 2 3; 4 6 2 3");
  CHECK(recordEvents(sensor, "N.isActive", twoDrags) == "1 true; 2 false; 3 true; 4 false");
  CHECK(recordEvents("<PlaneSensor DEF='N' autoOffset='false'/>", "N.translation_changed",
                     twoDrags) == "1 0 0 0; 1.5 1 2 0; 3 0 0 0; 3.5 4 0 0");
}

TEST_CASE("a PlaneSensor clamps each axis separately, for track points and for translations") {
  const auto* slider = "<PlaneSensor DEF='N' minPosition='0 0' maxPosition='3 -1'/>";
  CHECK(recordEvents(slider, "N.offset", twoDrags) == "2 1 2 0; 4 3 2 0");
  CHECK(recordEvents(slider, "N.offset", "1 N.translation_changed 9 9 0; 2 N.isActive false") ==
        "2 3 9 0");
}

TEST_CASE("a PlaneSensor's plane and limits rotate with axisRotation") {
  // The sensor's X is the parent's -Z.
  auto run = simulateWithEvents(
      "<PlaneSensor DEF='N' axisRotation='0 1 0 1.5707963267948966' maxPosition='2 -1'/>",
      "0 N.trackPoint_changed 0 0 0; 1 N.trackPoint_changed 7 1 -5");
  CHECK(sampleField(run, "N.translation_changed", 1) == Numbers{{0, 1, -2}});
}

TEST_CASE("a CylinderSensor accumulates its angle beyond half a revolution, then clamps") {
  using std::numbers::pi;
  auto run = simulateWithEvents("<CylinderSensor DEF='N' offset='.25' minAngle='0' maxAngle='6'/>",
                                "0 N.trackPoint_changed 0 0 1; 1 N.trackPoint_changed 2 5 0;"
                                "2 N.trackPoint_changed 0 0 -1; 3 N.trackPoint_changed -1 0 0;"
                                "4 N.trackPoint_changed 0 0 1; 5 N.isActive false");
  CHECK(sampleField(run, "N.rotation_changed", 1) == Numbers{{0, 1, 0, .25 + pi / 2}});
  CHECK(sampleField(run, "N.rotation_changed", 3) == Numbers{{0, 1, 0, .25 + 3 * pi / 2}});
  CHECK(sampleField(run, "N.offset", 5) == Numbers{{6}});
}

TEST_CASE("a CylinderSensor reads a named rotation as an angle about its axis") {
  CHECK(recordEvents("<CylinderSensor DEF='N' minAngle='-1' maxAngle='1'/>", "N.rotation_changed",
                     "1 N.rotation_changed 0 -1 0 2") == "1 0 1 0 -1");
}

TEST_CASE("a SphereSensor's drag is applied after its offset") {
  auto run = simulateWithEvents(
      "<SphereSensor DEF='N' offset='0 0 1 1.5707963267948966'/>",
      "0 N.trackPoint_changed 0 2 0; 1 N.trackPoint_changed 0 0 2; 2 N.isActive false");
  CHECK(rotateVector(sampleField(run, "N.rotation_changed", 1), {1, 0, 0}) == Numbers{{0, 0, 1}});
  CHECK(rotateVector(sampleField(run, "N.offset", 2), {1, 0, 0}) == Numbers{{0, 0, 1}});
}

TEST_CASE("a drag that ends by disabling the sensor does not change the offset") {
  CHECK(recordEvents("<PlaneSensor DEF='N'/>", "N.offset",
                     "1 N.translation_changed 1 0 0; 2 N.enabled false; 3 N.enabled true;"
                     "4 N.isActive false")
            .empty());
}

TEST_CASE("key sensors are active from a press to its release") {
  const auto* keys = "1 N.keyPress a; 1 N.isActive true; 2 N.shiftKey true; 3 N.keyRelease a";
  CHECK(recordEvents("<KeySensor DEF='N'/>", "N.keyPress", keys) == "1 a");
  CHECK(recordEvents("<KeySensor DEF='N'/>", "N.isActive", keys) == "1 true; 3 false");
  CHECK(recordEvents("<KeySensor DEF='N' enabled='false'/>", "N.keyPress", keys).empty());
  CHECK(recordEvents("<StringSensor DEF='N'/>", "N.isActive",
                     "1 N.enteredText a; 2 N.enteredText ab; 3 N.finalText ab") ==
        "1 true; 3 false");
}

}  // namespace orrery::test
