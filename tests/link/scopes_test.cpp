#include <fmt/format.h>

#include "formats/loading.hpp"

namespace orrery::test {
namespace {

Scene parseClassic(std::string_view body) {
  return Scene::fromString(addClassicHeader(body), "test.x3dv");
}

constexpr std::string_view slider = R"(
  DEF Clock TimeSensor { cycleInterval 10 loop TRUE }
  DEF Path PositionInterpolator { key [0 1] keyValue [0 0 0 10 0 0] }
  ROUTE Clock.fraction_changed TO Path.set_fraction
)";

}  // namespace

TEST_CASE("labels are unique, whatever the names") {
  CHECK(listLabels(parseClassic(R"(
    PROTO Limb [] { Transform { children DEF Elbow Transform {} } Transform {} }
    DEF Arm Limb {} USE Arm Limb {} DEF A Transform {} DEF A Transform {} Viewpoint {})")) ==
        Labels{"Arm/Transform#1", "Arm/Elbow", "Arm/Transform#2", "Arm/Elbow#2",
               "Limb#1/Transform#1", "Limb#1/Elbow", "A", "A#2", "Viewpoint#1"});
  CHECK(listLabels(parseScene("<Transform DEF='W'/><Transform USE='W'/><Transform DEF='W#2'/>"
                              "<Transform DEF='Transform'/><Transform/>")) ==
        Labels{"W", "W#2", "W#2#2", "Transform", "Transform#2"});
}

TEST_CASE("USE and ROUTE refer to the nearest preceding DEF of a name") {
  Simulation simulation(parseClassic(
      fmt::format("{} DEF A Transform {{}} DEF A Transform {{}} ROUTE Path.value_changed "
                  "TO A.translation DEF A Transform {{}}",
                  slider)));
  CHECK(samplePosition(simulation, "A", 2).x == 0);
  CHECK(samplePosition(simulation, "A#2", 2).x == 2);
  CHECK(samplePosition(simulation, "A#3", 2).x == 0);
}

TEST_CASE("IS passes values and events through nested PROTOs, in and out") {
  Options options;
  options.tuning.lift = GENERATE(true, false);
  Simulation simulation(parseClassic(fmt::format(R"(
    PROTO Inner [ inputOutput SFVec3f at 9 9 9 ] {{ DEF Box Transform {{ translation IS at }} }}
    PROTO Outer [ inputOutput SFVec3f where 0 1 0 ] {{ DEF In Inner {{ at IS where }} }}
    DEF Plain Outer {{}} DEF Given Outer {{ where 0 2 0 }} DEF Moved Outer {{}} DEF Copy Transform {{}} {}
    ROUTE Path.value_changed TO Moved.set_where ROUTE Moved.where_changed TO Copy.translation)",
                                                 slider)),
                        options);
  CHECK(samplePosition(simulation, "Plain/In/Box", 3) == glm::dvec3(0, 1, 0));
  CHECK(samplePosition(simulation, "Given", 3) == glm::dvec3(0, 2, 0));
  CHECK(samplePosition(simulation, "Moved/In/Box", 3) == glm::dvec3(3, 0, 0));
  CHECK(samplePosition(simulation, "Copy", 3) == glm::dvec3(3, 0, 0));
}

TEST_CASE("each instance has its own copy of a PROTO's default nodes") {
  CHECK(listLabels(parseClassic(R"(
    PROTO Holder [ field MFNode parts [ DEF Spare Transform {} ] ] { Group { children IS parts } }
    DEF A Holder {} DEF B Holder { parts [] } DEF C Holder { parts DEF Own Transform {} })")) ==
        Labels{"A/Spare", "Own"});
}

TEST_CASE("an imported node is a ROUTE's end and a FixedRotation's target, even inside a PROTO") {
  const TemporaryDirectory directory;
  directory.write("probe.x3dv", addClassicHeader("DEF Body Transform {} EXPORT Body AS Hull"));
  Simulation simulation(
      Scene::fromFile(directory.write("main.x3dv", addClassicHeader(fmt::format(R"(
    PROTO Dish [ field SFString target "" ] {{ Transform {{ translation 0 0 -3
      children FixedRotation {{ zAxis IS target yAxis 0 1 0 }} }} }}
    DEF In Inline {{ url "probe.x3dv" }} IMPORT In.Hull AS Probe {}
    ROUTE Path.value_changed TO Probe.translation DEF D Dish {{ target "Probe" }})",
                                                                                slider)))));
  CHECK(samplePosition(simulation, "In/Body", 4).x == 4);
  CHECK(computeMaxAbsDifference(glm::dvec3(simulation.worldFromLocal("D")[2]), {0.8, 0, 0.6}) <
        1e-15);
}

TEST_CASE("UNIT scales the values of its own file, and not those of an Inline") {
  const TemporaryDirectory directory;
  directory.write("inner.x3dv", addClassicHeader("DEF B Transform { translation 1 0 0 }"));
  Simulation simulation(Scene::fromFile(directory.write("main.x3dv", addClassicHeader(R"(
    UNIT length km 1000 UNIT angle turn 6.283185307179586
    Transform { translation 2 0 0 rotation 0 0 1 0.25 scale 3 3 3 children DEF In Inline { url "inner.x3dv" } })"))));
  CHECK(computeMaxAbsDifference(samplePosition(simulation, "In/B", 0), {2000, 3, 0}) < 1e-12);
}

TEST_CASE("UNIT follows the node tables, and not the name of a field") {
  const Scene scene(parseClassic(R"(UNIT length km 1000 UNIT angle half 0.5
    PROTO P [ inputOutput SFFloat radius 2 ] { DEF Ball Sphere { radius IS radius } } DEF I P {}
    DEF Chaser PositionChaser { initialValue 2 0 0 } DEF Points CoordinateDouble { point 2 0 0 }
    DEF Texture TextureTransform { translation 2 0 rotation 2 } DEF Uv TextureCoordinate { point 2 0 }
    DEF Spin CylinderSensor { offset 2 } DEF Drag PlaneSensor { offset 2 0 0 }
    DEF Orbit KeplerTranslation { semiMajorAxis 2 inclination 2 period 2 })"));
  const auto [field, expected] = GENERATE(table<std::string, double>({
      {"I.radius", 2},
      {"I/Ball.radius", 2000},
      {"Chaser.initialValue", 2000},
      {"Points.point", 2000},
      {"Texture.translation", 2},
      {"Texture.rotation", 1},
      {"Uv.point", 2},
      {"Spin.offset", 1},
      {"Drag.offset", 2000},
      {"Orbit.semiMajorAxis", 2000},
      {"Orbit.inclination", 1},
      {"Orbit.period", 2},
  }));
  const SceneGraph& graph = getGraph(scene);
  CAPTURE(field);
  CHECK(graph.parseInitialValue(graph.resolveField(field)).number() == expected);
}

TEST_CASE("an id names a node without a DEF, in Classic too, and never hides a DEF") {
  CHECK(listLabels(parseClassic(R"(Transform { id "A" } DEF A Transform {} Transform { id "B" }
    USE B DEF C Transform { id "D" } USE D)")) ==
        Labels{"Transform#1", "A", "B", "B#2", "C", "C#2"});
}

TEST_CASE("either render or visible hides a node") {
  const auto [attributes, expected] =
      GENERATE(table<std::string, bool>({{"render='false'", false},
                                         {"render='false' visible='true'", false},
                                         {"render='true' visible='false'", false},
                                         {"render='true' visible='true'", true}}));
  CHECK(play("<Transform DEF='A' " + attributes + "/>").field("A.visible").boolean() == expected);
}

}  // namespace orrery::test
