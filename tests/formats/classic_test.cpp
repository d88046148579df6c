#include <fmt/format.h>

#include "formats/loading.hpp"

namespace orrery::test {
namespace {

constexpr std::string_view armInXml = R"(<X3D version='3.3'><head>
<unit category='angle' name='degree' conversionFactor='0.0174532925199433'/></head><Scene>
<ProtoDeclare name='Spinner'><ProtoInterface>
  <field name='period' type='SFTime' accessType='inputOutput' value='4'/>
  <field name='parts' type='MFNode' accessType='initializeOnly'/></ProtoInterface><ProtoBody>
  <Transform DEF='Hub'><IS><connect nodeField='children' protoField='parts'/></IS></Transform>
  <TimeSensor DEF='T' loop='true'><IS><connect nodeField='cycleInterval' protoField='period'/></IS></TimeSensor>
  <OrientationInterpolator DEF='O' key='0 1' keyValue='0 1 0 0, 0 1 0 120'/>
  <ROUTE fromNode='T' fromField='fraction_changed' toNode='O' toField='set_fraction'/>
  <ROUTE fromNode='O' fromField='value_changed' toNode='Hub' toField='rotation'/>
</ProtoBody></ProtoDeclare>
<ProtoInstance name='Spinner' DEF='Arm'><fieldValue name='period' value='2'/>
  <fieldValue name='parts'><Transform DEF='Tip' translation='0 0 1'/><Transform USE='Tip'/></fieldValue>
</ProtoInstance>
<Switch><Transform scale='2 2 2'/></Switch></Scene></X3D>)";

constexpr std::string_view armInClassic = R"(#X3D V3.3 utf8
PROFILE Immersive COMPONENT Interpolation:1 META "title" "a # [ {"
UNIT angle degree 0.0174532925199433
PROTO Spinner [ inputOutput SFTime period 4 field MFNode parts [] ] {
  DEF Hub Transform { children IS parts }
  DEF T TimeSensor { loop TRUE cycleInterval IS period }
  DEF O OrientationInterpolator { key [0, 1] keyValue [ 0 1 0 0 # rest ]
    0 1 0 120 ] ROUTE T.fraction_changed TO O.set_fraction }
  ROUTE O . value_changed TO Hub.rotation
}
#/* DEF Gone Transform {
} */#
DEF Arm Spinner { period 2 parts [ DEF Tip Transform { translation 0,0,1 } USE Tip ] }
Switch { choice Transform { scale 2 2 2 } }
)";

}  // namespace

TEST_CASE("a scene in XML and in Classic gives the same dump") {
  const TemporaryDirectory directory;
  const auto dump = [&](const std::string& name, std::string_view text) {
    return runShell(fmt::format("orrery run '{}' --fps 4", directory.write(name, text).string()));
  };
  const CommandResult xml = dump("arm.x3d", armInXml);
  CHECK(xml.status == 0);
  CHECK(dump("arm.x3dv", armInClassic).out == xml.out);

  // A quarter of the way to 120 degrees.
  Simulation simulation(Scene::fromString(std::string(armInClassic)));
  CHECK(computeMaxAbsDifference(samplePosition(simulation, "Tip#2", 0.5),
                                {0.5, 0, std::sqrt(0.75)}) < 1e-14);
}

TEST_CASE("comments and no-break spaces may separate any two Classic tokens") {
  const std::string separator = GENERATE("\u00A0", " # 7 ]\n", " #/* 7 */# ", "#/*\n7 ]\n*/#");
  std::string text = "#X3D V4.0 utf8\n";
  for (const char c : std::string_view(
           "DEF A Transform { translation 1 2 3 } DEF K MetadataFloat { value [ 0 0.5 1 ] }")) {
    text += c == ' ' ? separator : std::string(1, c);
  }
  Simulation simulation(Scene::fromString(text));
  CHECK(samplePosition(simulation, "A", 0) == glm::dvec3(1, 2, 3));
  CHECK(simulation.field("K.value") == Value(std::span<const double>(std::array{0.0, 0.5, 1.0})));
}

TEST_CASE("errors in Classic have a code and a location") {
  const auto [body, expected] = GENERATE(table<std::string, std::string>({
      {"DEF A Transform {\n  rotaton 0 1 0 1 }", "unknown-field 3:3"},
      {"Transform {\n translation 1 NaN 0 }", "bad-value 3:2"},
      {"Transform {\n children [\n", "syntax 3:12"},
      {"Transform {\n Transform {} }", "syntax 3:2"},
      {"WorldInfo {\n title \"open }", "syntax 3:8"},
      {"Group { children [ USE Wheel ] }", "unknown-name 2:20"},
  }));
  CHECK(formatLoadErrors("#VRML V2.0 utf8\n" + body) == expected);
}

TEST_CASE("a shader declares fields, and a PROTO field may have the name of an access type") {
  Simulation simulation(Scene::fromString(R"(#X3D V4.0 utf8
    PROTO P [ inputOutput SFVec3f omitted inputOutput SFVec3f field 0 0 0 ] {
      DEF Box Transform { translation IS field center IS omitted } }
    DEF A P { field 1 2 3 }
    DEF S ComposedShader { inputOnly SFTime tick initializeOnly SFFloat gain 0.5 language "GLSL" })"));
  CHECK(samplePosition(simulation, "A/Box", 0) == glm::dvec3(1, 2, 3));
  CHECK(simulation.field("S.gain").number() == 0.5);
}

}  // namespace orrery::test
