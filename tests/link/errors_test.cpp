#include "support/scenes.hpp"

namespace orrery::test {
namespace {

const std::string movingBox =
    "<Transform DEF='Box'/><TimeSensor DEF='Clock' cycleInterval='10' loop='true'/>"
    "<PositionInterpolator DEF='Path' key='0 1' keyValue='0 0 0 10 0 0'/>" +
    route("Clock.fraction_changed", "Path.set_fraction") +
    route("Path.value_changed", "Box.translation");

}  // namespace

TEST_CASE("an error that can affect a row stops the run, and is reported once") {
  const auto [nodes, code, help] = GENERATE(table<std::string, std::string, std::string>({
      {"<Transform position='1 2 3'/>", "unknown-field", ""},
      {"<Transform billboard='yes'/>", "unknown-field", ""},
      {"<Transform style='transform: scale(2)'/>", "unknown-field", ""},
      {"<TimeSensor DEF='T' easing='in'/>" + route("T.fraction", "Path.fraction"), "unknown-field",
       ""},
      {"<Transform scale='1 1 1' scale='2 2 2'/>", "duplicate-field", ""},
      {"<Transform rotation='0 1 0'/>", "bad-value", ""},
      {"<Transform scale='1e999 1 1'/>", "bad-value", ""},
      {"<Transform USE='Box' translation='1 0 0'/>", "field-on-use", ""},
      {"<Transform USE='Bax'/>", "unknown-name", "'Box'"},
      {"<Tranform/>", "unknown-node", "'Transform'"},
      {"<Mystery><Group><Transform/></Group></Mystery>", "unknown-node", ""},
      {"<Mystery translation='1 0 0'><Shape/></Mystery>", "unknown-node", ""},
      {"<Mystery DEF='M'/>" + route("Path.value_changed", "M.set_translation"), "unknown-node", ""},
      {"<Transform><SpiceTranslation target='EARTH'/></Transform>", "unknown-node", ""},
      {"<Shape><Transform/></Shape>", "misplaced", ""},
      {"<ProtoInstance name='Nothing'/>", "unknown-node", ""},
      {"<Group><FixedRotation xAxis='1 0 0' yAxis='0 1 0'/></Group>", "misplaced", ""},
      {"<Transform><KeplerTranslation period='1'/></Transform>", "missing-field", ""},
      {"<Transform><KeplerTranslation period='1' semiMajorAxis='1' eccentricity='1'/></Transform>",
       "bad-value", ""},
      {"<ScreenGroup><Transform/></ScreenGroup>", "unsupported", ""},
      {"<TimeSensr DEF='T'/>" + route("T.fraction_changed", "Path.set_fraction"), "unknown-node",
       "'TimeSensor'"},
      {"<TimeSensor DEF='T' cycleInterval='0'/>" + route("T.fraction", "Path.fraction"),
       "bad-value", ""},
      {"<RigidBody DEF='R'/>" + route("R.position", "Box.center"), "unsupported", ""},
      {"<AudioClip DEF='A'/>" + route("A.isActive", "Clock.enabled"), "unsupported", ""},
      {route("Path.value_changed", "Crate.set_scale"), "unknown-name", ""},
      {route("Pth.value_changed", "Box.set_scale"), "unknown-name", "'Path'"},
      {route("Path.value_changed", "Box.set_scal"), "unknown-field", "'set_scale'"},
      {route("Path.set_fraction", "Box.scale"), "unknown-field", "inputOnly"},
  }));
  CAPTURE(nodes);
  const Scene scene = parseScene(movingBox + nodes);
  const std::vector<Diagnostic> errors = captureDiagnostics([&] { Simulation{scene}; });
  REQUIRE(errors.size() == 1);
  CHECK(errors[0].code == code);
  CHECK_THAT(errors[0].help, ContainsSubstring(help));

  int warningCount = 0;
  Simulation tolerant(scene,
                      {.keepGoing = true, .onWarning = [&](const Diagnostic&) { ++warningCount; }});
  CHECK(warningCount == 1);
}

TEST_CASE("an error that cannot affect a row is not reported by a run") {
  const std::string nodes = GENERATE(
      as<std::string>(),
      "<Transform bboxSize='1' bboxColor='0 0 0' shadowColor='1 1 1' render='true' title='x'/>",
      "<Material DEF='M' translation='1 0 0'/><Shape><Torus center='0 0 0' scale='2'/></Shape>",
      "<Viewpoint zNear='0.1' fieldOfView='wide'/>", "<Mystery size='1'><Shape/></Mystery>",
      "<Shape><IndexedFaceSet coordIndex='a b'/><Appearance USE='Gone'/></Shape><Shape "
      "USE='Lost'/>",
      "<TimeSensor cycleInterval='-1'/><PositionInterpolator key='1 0' keyValue='1'/>",
      "<Collision><Transform containerField='proxy' scale='bad'/></Collision>",
      "<RigidBody DEF='R'/><PointLight DEF='L'/>" + route("R.position", "L.location"),
      route("Clock.fraction_changed", "Deleted.set_fraction"), route("Gone.out", "Box.visible"),
      route("Clock.fraction_changed", "Paint.transparency"));
  CAPTURE(nodes);
  int warningCount = 0;
  Simulation simulation =
      play(movingBox + nodes, {.onWarning = [&](const Diagnostic&) { ++warningCount; }});
  CHECK(samplePosition(simulation, "Box", 5).x == 5);
  CHECK(warningCount == 0);
}

TEST_CASE("the request determines which errors stop a run") {
  const Scene scene = parseScene(
      movingBox + "<Transform DEF='Other' scal='1 1 1'/><Material DEF='Paint' shininess='x'/>");
  CHECK(captureErrorCode([&] { Simulation(scene, {.nodes = {"Box"}}); }).empty());
  CHECK(captureErrorCode([&] { Simulation(scene, {.nodes = {"O*"}}); }) == "unknown-field");
  CHECK(captureErrorCode([&] { Simulation(scene, {.fields = {"Paint.shininess"}}); }) ==
        "bad-value");
}

TEST_CASE("an event that would change the set of rows is an error when it occurs") {
  const std::string nodes =
      "<Group DEF='G'><Transform DEF='A'/></Group><Transform DEF='B'/><Shape DEF='S'/>";
  const auto sendEvent = [&](const std::string& field, const std::string& value) {
    Simulation simulation = play(nodes, {.events = {{1, field, value}}});
    simulation.seek(0.5);
    return captureErrorCode([&] { simulation.seek(2); });
  };
  CHECK(sendEvent("G.addChildren", "B") == "rows-change");
  CHECK(sendEvent("G.removeChildren", "A") == "rows-change");
  CHECK(sendEvent("G.children", "S") == "rows-change");
  CHECK(sendEvent("G.children", "S A").empty());
  CHECK(sendEvent("G.addChildren", "S").empty());
}

}  // namespace orrery::test
