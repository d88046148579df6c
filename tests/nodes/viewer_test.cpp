// Bind stacks, and the nodes that read the viewer's pose.
#include <fmt/format.h>

#include "support/event_fixtures.hpp"

namespace orrery::test {

/// From z = 10 towards the origin and beyond, at 5 m/s.
std::string makeApproachingViewerXml() {
  return "<Viewpoint DEF='V'/>" +
         makeAnimationXml("V.position", "PositionInterpolator", "0 0 10 0 0 -40", 10);
}

/// A Transform named Head that has the viewer's pose.
std::string makeHeadXml() {
  return "<ProximitySensor DEF='P' size='-1 -1 -1'/><Transform DEF='Head'/>" +
         route("P.position_changed", "Head.translation") +
         route("P.orientation_changed", "Head.rotation");
}

TEST_CASE("each family of bindable nodes is a stack, with the first node bound at load") {
  const auto [first, second] = GENERATE(table<std::string, std::string>({
      {"Viewpoint", "OrthoViewpoint"},
      {"GeoViewpoint", "Viewpoint"},
      {"TextureBackground", "Background"},
      {"Fog", "Fog"},
      {"NavigationInfo", "NavigationInfo"},
  }));
  const std::string scene =
      fmt::format("<{0} DEF='A'/><{1} DEF='B'/><{1} DEF='C'/>", first, second);
  const auto* events =
      "1 B.set_bind true; 1.5 B.set_bind true; 2 C.set_bind true; 3 B.set_bind false;"
      "4 C.set_bind false";
  CAPTURE(scene);
  CHECK(recordEvents(scene, "A.isBound", events) == "0 true; 1 false; 4 true");
  CHECK(recordEvents(scene, "B.isBound", events) == "1 true; 2 false");
  CHECK(recordEvents(scene, "C.bindTime", events) == "2 2; 4 4");
  auto run = simulateWithEvents(scene, events);
  CHECK_FALSE(sampleField(run, "A.isBound", 2).boolean());
}

TEST_CASE("a bindable node in an Inline is not bound at load") {
  const TemporaryDirectory directory;
  directory.write("part.x3d", "<Scene><Fog/></Scene>");
  const auto file =
      directory.write("main.x3d", "<Scene><Inline url='part.x3d'/><Fog DEF='F'/></Scene>");
  CHECK(recordEvents(Scene::fromFile(file), "F.isBound") == "0 true");
}

TEST_CASE("a timer that the first viewpoint starts counts towards a run's length") {
  const auto run = play(
      "<Viewpoint DEF='V'/><Transform DEF='T'/><TimeSensor DEF='C' cycleInterval='7'/>"
      "<PositionInterpolator DEF='P' key='0 1' keyValue='0 0 0 1 0 0'/>" +
      route("V.bindTime", "C.startTime") + route("C.fraction_changed", "P.set_fraction") +
      route("P.value_changed", "T.translation"));
  CHECK(run.naturalDuration() == 7);
}

TEST_CASE("the viewer moves to a viewpoint in the frame that binds it") {
  auto run = simulateWithEvents(
      "<Viewpoint DEF='A' position='1 0 0'/><Viewpoint DEF='B' position='2 0 0'/>" + makeHeadXml(),
      "1 B.set_bind true; 2 B.set_bind false; 3 A.set_bind false");
  CHECK(samplePosition(run, "Head", 0) == Numbers{{1, 0, 0}});
  CHECK(samplePosition(run, "Head", 1) == Numbers{{2, 0, 0}});
  CHECK(samplePosition(run, "Head", 2) == Numbers{{1, 0, 0}});
  CHECK(samplePosition(run, "Head", 3) == Numbers{{0, 0, 10}});
}

TEST_CASE("without jump the viewer keeps its pose, and then moves with the viewpoint") {
  auto run = simulateWithEvents(
      "<Viewpoint position='1 0 0'/><Viewpoint DEF='B' jump='false'/>" + makeHeadXml() +
          makeAnimationXml("B.position", "PositionInterpolator", "0 0 0 0 10 0", 10),
      "1 B.set_bind true");
  CHECK(samplePosition(run, "Head", 1) == Numbers{{1, 0, 0}});
  CHECK(samplePosition(run, "Head", 3) == Numbers{{1, 2, 0}});
}

TEST_CASE("a ProximitySensor detects the viewer entering and leaving its box, faces included") {
  const std::string scene = makeApproachingViewerXml() + "<ProximitySensor DEF='N' size='1 1 10'/>";
  CHECK(recordEvents(scene, "N.isActive") == "1 true; 3.1 false");
  CHECK(recordEvents(scene, "N.enterTime") == "1 1");
  CHECK(recordEvents(scene, "N.exitTime", "2 N.enabled false") == "2 2");
  CHECK(recordEvents(scene, "N.isActive", "0 N.size 0 1 10").empty());
}

TEST_CASE("a ProximitySensor reports the viewer in its own space, without scale") {
  auto run = simulateWithEvents(
      "<Viewpoint position='0 0 10' centerOfRotation='0 6 0'/>"
      "<Transform translation='0 0 2' rotation='0 1 0 1.5707963267948966' scale='2 3 4'>"
      "<ProximitySensor DEF='N' center='-3 0 0' size='4 4 4'/></Transform>");
  CHECK(run.field("N.position_changed") == Numbers{{-4, 0, 0}});
  CHECK(rotateVector(run.field("N.orientation_changed"), {0, 0, -1}) == Numbers{{1, 0, 0}});
  CHECK(run.field("N.centerOfRotation_changed") == Numbers{{1, 2, 0}});
}

TEST_CASE("a ProximitySensor that moves the viewer does so once per frame") {
  auto run = simulateWithEvents(
      "<Transform DEF='Head'><Viewpoint position='1 0 0'/></Transform>"
      "<ProximitySensor DEF='P' size='99 99 99'/>" +
      route("P.position_changed", "Head.translation"));
  CHECK(samplePosition(run, "Head", 0) == Numbers{{1, 0, 0}});
  CHECK(samplePosition(run, "Head", .4) == Numbers{{5, 0, 0}});
}

TEST_CASE("a USEd ProximitySensor tests all of its instances") {
  CHECK(recordEvents(makeApproachingViewerXml() +
                         "<ProximitySensor DEF='N' size='1 1 2.2'/>"
                         "<Transform translation='0 0 -5'><ProximitySensor USE='N'/></Transform>",
                     "N.isActive") == "1.8 true; 2.3 false; 2.8 true; 3.3 false");
}

TEST_CASE("a sensor is inactive while a Switch or LOD hides it") {
  const std::string sensor = "<ProximitySensor DEF='N' size='99 99 99'/>";
  CHECK(recordEvents("<Switch DEF='S'>" + sensor + "</Switch>", "N.isActive",
                     "1 S.whichChoice 0; 2 S.whichChoice 1") == "1 true; 2 false");
  CHECK(recordEvents(makeApproachingViewerXml() + "<LOD range='5.2'>" + sensor + "<Group/></LOD>",
                     "N.isActive") == "1 true; 3.1 false");
}

TEST_CASE("sensors can read the spaces above a LOD and above the viewpoint") {
  auto run = simulateWithEvents(
      "<Transform translation='1 0 0'><Viewpoint centerOfRotation='0 2 0'/></Transform>"
      "<Transform translation='0 0 8'><LOD range='5'><Transform translation='0 0 1'>"
      "<ProximitySensor DEF='N' size='9 9 9'/></Transform><Group/></LOD></Transform>");
  CHECK(run.field("N.centerOfRotation_changed") == Numbers{{1, 2, -9}});
}

TEST_CASE("the rows of a layer are in that layer's own space") {
  auto run = simulateWithEvents(
      "<LayerSet><LayoutLayer><Layout size='.5'/><Transform DEF='T' translation='1 2 0'/>"
      "</LayoutLayer></LayerSet>");
  CHECK(samplePosition(run, "T", 0) == Numbers{{1, 2, 0}});
}

TEST_CASE("a scene with a sensor and nothing moving skips to a late time") {
  auto run = simulateWithEvents("<Viewpoint position='1 2 3'/>" + makeHeadXml());
  CHECK(samplePosition(run, "Head", 1e10) == Numbers{{1, 2, 3}});
}

TEST_CASE("a LOD counts the ranges that the viewer is beyond, in its own scale") {
  // The distance in the LOD's space is |10 - 5t - 2| / 2.
  CHECK(recordEvents(makeApproachingViewerXml() +
                         "<Transform scale='2 2 2'><LOD DEF='N' center='0 0 1' range='1.1 3.1 5.1'>"
                         "<Group/><Group/><Group/></LOD></Transform>",
                     "N.level_changed") == "0 2; 0.4 1; 1.2 0; 2.1 1; 2.9 2");
  CHECK(recordEvents("<LOD DEF='N'><Group/><Group/></LOD>", "N.level_changed") == "0 0");
}

TEST_CASE("a TransformSensor follows the origin of its target") {
  const std::string scene =
      "<Transform DEF='T' rotation='1 0 0 1'/><Transform translation='3 0 0'>"
      "<TransformSensor DEF='N' size='2.1 1 1'><Transform USE='T' containerField='targetObject'/>"
      "</TransformSensor></Transform>" +
      makeAnimationXml("T.translation", "PositionInterpolator", "0 0 0 10 0 0", 10);
  CHECK(recordEvents(scene, "N.isActive") == "2 true; 4.1 false");
  auto run = simulateWithEvents(scene);
  CHECK(sampleField(run, "N.position_changed", 2.5) == Numbers{{-.5, 0, 0}});
  CHECK(run.field("N.orientation_changed") == Numbers{{1, 0, 0, 1}});
}

TEST_CASE("a VisibilitySensor is active while its box intersects the view volume") {
  // The box's near edge is at y = 3 and its far face at z = -1: seen from beyond z = 3 / tan(π/8)
  // - 1.
  const std::string box = "<VisibilitySensor DEF='N' center='0 4 0' size='2 2 2'/>";
  CHECK(recordEvents(makeApproachingViewerXml() + box, "N.isActive") == "0 true; 0.8 false");
  CHECK(recordEvents("<Viewpoint orientation='0 1 0 3.14'/>" + box, "N.isActive").empty());
  CHECK(recordEvents("<OrthoViewpoint/>" + box, "N.isActive").empty());
  CHECK(recordEvents("<OrthoViewpoint fieldOfView='-1 0 1 3.5'/>" + box, "N.enterTime") == "0 0");
}

TEST_CASE("a VisibilitySensor follows a zoom") {
  // The box comes into view when tan(fieldOfView / 2) reaches 3 / 11, at 0.5325.
  CHECK(recordEvents("<Viewpoint DEF='V'/><VisibilitySensor DEF='N' center='0 4 0' size='2 2 2'/>" +
                         makeAnimationXml("V.fieldOfView", "ScalarInterpolator", ".1 1.1", 10),
                     "N.enterTime") == "4.4 4.4");
}

TEST_CASE("a LoadSensor reports in frame 0, in time to start a timer") {
  const std::string scene =
      "<LoadSensor DEF='N'><ImageTexture url='a.png' containerField='children'/></LoadSensor>";
  CHECK(recordEvents(scene, "N.isActive") == "0 true; 0 false");
  CHECK(recordEvents(scene, "N.isLoaded") == "0 true");
  CHECK(recordEvents(scene + "<TimeSensor DEF='C'/>" + route("N.loadTime", "C.startTime"),
                     "C.isActive") == "0 true; 1 false");
  CHECK(recordEvents("<LoadSensor DEF='N'><Inline load='false' url='a.x3d'/></LoadSensor>",
                     "N.isLoaded")
            .empty());
}

TEST_CASE("sensors are precise far from the world origin") {
  // At 4.5e12 m, world coordinates have a resolution of 1 mm.
  auto run = simulateWithEvents(
      "<Transform translation='4.5e12 0 0' rotation='0 0 1 1'>"
      "<Viewpoint DEF='V' position='.123456789 0 0' centerOfRotation='.5 0 0'/>"
      "<Viewpoint DEF='W' position='7 0 0' jump='false'/><Transform DEF='T' "
      "translation='.987654321 0 0'/>"
      "<Transform translation='.1 0 0'><ProximitySensor DEF='P' size='9 9 9'/>"
      "<LOD DEF='L' range='.0234 .0235'><Group/><Group/><Group/></LOD>"
      "<TransformSensor DEF='S' size='9 9 9'><Transform USE='T' "
      "containerField='targetObject'/></TransformSensor>"
      "</Transform></Transform>",
      "1 W.set_bind true");
  CHECK(run.field("P.position_changed") == Numbers{{.023456789, 0, 0}});
  CHECK(run.field("P.centerOfRotation_changed") == Numbers{{.4, 0, 0}});
  CHECK(run.field("S.position_changed") == Numbers{{.887654321, 0, 0}});
  CHECK(run.field("L.level_changed").integer() == 1);
  CHECK(sampleField(run, "P.position_changed", 2) == Numbers{{.023456789, 0, 0}});
}

TEST_CASE("a ProximitySensor in a moving space reports the relative motion") {
  auto run = simulateWithEvents(
      "<Transform DEF='T'><ProximitySensor DEF='N' size='99 99 99'/></Transform>" +
      makeAnimationXml("T.translation", "PositionInterpolator", "0 0 0 10 0 0", 10));
  CHECK(sampleField(run, "N.position_changed", 1) == Numbers{{-1, 0, 10}});
  CHECK(sampleField(run, "N.position_changed", 3) == Numbers{{-3, 0, 10}});
}

}  // namespace orrery::test
