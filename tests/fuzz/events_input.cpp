#include "fuzzing.hpp"

namespace {

constexpr const char* sceneForEvents = R"(#X3D V4.0 utf8
DEF View Viewpoint {} DEF Far Viewpoint { position 0 9 9 }
DEF Box Transform { children [
  DEF Aim FixedRotation { zAxis 1 1 1 yAxis 0 1 0 } DEF Sign Billboard {} DEF Touch TouchSensor {}
  DEF Drag PlaneSensor {} DEF Spin CylinderSensor {} DEF Near ProximitySensor { size 50 50 50 } ] }
DEF Pick Switch { children DEF Twin Transform {} }
DEF Clock TimeSensor { cycleInterval 2 }
DEF Path PositionInterpolator { key [0 1] keyValue [0 0 0, 1 2 3] }
DEF Ease PositionDamper {} DEF Chase OrientationChaser {} DEF Flip BooleanToggle {}
ROUTE Touch.touchTime TO Clock.startTime ROUTE Touch.isActive TO Flip.set_boolean
ROUTE Flip.toggle TO Clock.loop ROUTE Clock.fraction_changed TO Path.set_fraction
ROUTE Path.value_changed TO Box.translation ROUTE Drag.translation_changed TO Ease.set_destination
ROUTE Ease.value_changed TO Twin.translation ROUTE Spin.rotation_changed TO Chase.set_destination
ROUTE Chase.value_changed TO Twin.rotation ROUTE Near.position_changed TO Twin.center
)";

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace orrery;
  static const Scene scene = Scene::fromString(sceneForEvents);
  try {
    test::simulateBriefly(scene, {.events = readEvents(test::writeMemoryFile(data, size))});
  } catch (const Error& error) {
    if (error.diagnostics().empty()) std::abort();
  }
  return 0;
}
