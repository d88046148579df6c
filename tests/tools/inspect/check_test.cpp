#include <nlohmann/json.hpp>

#include "tools/inspect/chains.hpp"

namespace orrery::test {
namespace {

/// The codes of the errors and warnings, separated by spaces.
std::string collectCodes(const Scene& scene, const Options& options = {}) {
  std::string codes;
  for (const Diagnostic& diagnostic : check(scene, options)) {
    if (diagnostic.severity != Severity::note)
      codes += (codes.empty() ? "" : " ") + diagnostic.code;
  }
  return codes;
}

std::string collectCodes(const std::string& nodes, const Options& options = {}) {
  return collectCodes(parseScene(nodes), options);
}

std::string formatReport(const std::string& nodes) {
  return Error(check(parseScene(nodes))).what();
}

std::string makeRotatingBoxXml(const std::string& keys, const std::string& values) {
  return makeMovingBoxXml(
      "loop='true'",
      "<OrientationInterpolator DEF='Path' key='" + keys + "' keyValue='" + values + "'/>",
      "rotation");
}

std::string makeSecondDriverXml(const std::string& timerFields) {
  return makeTimerXml(timerFields, "Other") + makePathXml("Second") +
         route("Other.fraction_changed", "Second.set_fraction") +
         route("Second.value_changed", "Box.translation");
}

}  // namespace

TEST_CASE("a timer that runs, or that something can start, gets no warning") {
  CHECK(collectCodes(makeMovingBoxXml()).empty());
  CHECK(collectCodes(makeMovingBoxXml("startTime='5'")).empty());
  CHECK(collectCodes(makeMovingBoxXml("loop='true' cycleInterval='43200' startTime='28800'"))
            .empty());
  CHECK(collectCodes(makeClickedBoxXml()).empty());
  CHECK(collectCodes(makeClickedBoxXml("loop='true' stopTime='1'")).empty());
  CHECK(collectCodes(makeMovingBoxXml("loop='true' enabled='false'") +
                     "<TouchSensor DEF='Touch'/>" + route("Touch.isOver", "Clock.enabled"))
            .empty());
  CHECK(collectCodes(makeMovingBoxXml("enabled='false'"), {.play = {"Clock"}}).empty());
  CHECK(collectCodes(makeMovingBoxXml("enabled='false'") + R"(<Script directOutput='true'>
      <field name='clock' type='SFNode' accessType='initializeOnly'><TimeSensor USE='Clock'/></field>
      <![CDATA[ecmascript: function initialize() { clock.enabled = true; }]]></Script>)")
            .empty());
}

TEST_CASE("a timer that can never run is named, with the reason") {
  CHECK(collectCodes(makeMovingBoxXml("loop='true' enabled='false'")) == "timer-disabled");
  CHECK(collectCodes(makeMovingBoxXml("startTime='-5'")) == "timer-over");
  CHECK(collectCodes(makeMovingBoxXml("loop='true' startTime='1e9' stopTime='1.1e9'")) ==
        "timer-over");
  CHECK(collectCodes(makeMovingBoxXml(""), {.epoch = 1e9}) == "timer-over");
  CHECK(collectCodes(makeMovingBoxXml("startTime='50000'")) == "timer-waiting");
  CHECK(collectCodes(makeMovingBoxXml("loop='true' startTime='2' pauseTime='1'")) ==
        "timer-paused");
  CHECK(collectCodes(makeMovingBoxXml("") + makeSecondDriverXml("")) ==
        "timer-waiting timer-waiting");
}

TEST_CASE("timers that wait for each other get one warning") {
  const std::string ring = makeMovingBoxXml("") + makeTimerXml("", "Other") +
                           route("Clock.cycleTime", "Other.startTime") +
                           route("Other.cycleTime", "Clock.startTime");
  CHECK(collectCodes(ring) == "timer-waiting");
  CHECK_THAT(formatReport(ring), ContainsSubstring("Other.cycleTime"));
}

TEST_CASE("a timer that plays only because time starts at 0 gets a note") {
  const std::vector<Diagnostic> diagnostics = check(parseScene(makeMovingBoxXml("")));
  REQUIRE(diagnostics.size() == 1);
  CHECK(diagnostics[0].severity == Severity::note);
  CHECK(diagnostics[0].code == "timer-plays-once");
}

TEST_CASE("unconnected ends of a chain are reported, with the ROUTE to add") {
  CHECK(collectCodes(makeTimerXml("loop='true'")) == "timer-unrouted");
  CHECK(collectCodes(makePathXml()) == "interpolator-no-input");
  const std::string noOutput = makeTimerXml("loop='true'") + makePathXml() +
                               route("Clock.fraction_changed", "Path.set_fraction");
  CHECK(collectCodes(noOutput) == "interpolator-no-output");
  CHECK_THAT(formatReport(noOutput), ContainsSubstring("test.x3d:2:1: warning"));
  CHECK_THAT(formatReport(noOutput), ContainsSubstring(R"(<ROUTE fromNode="Path")"));
  CHECK(collectCodes(makeMovingBoxXml("loop='true'", "<PositionInterpolator DEF='Path'/>")) ==
        "interpolator-no-keys");
  CHECK(collectCodes(makeMovingBoxXml(
            "loop='true'", "<PositionInterpolator DEF='Path' key='0' keyValue='0 0 0 1 1 1'/>")) ==
        "surplus-values");
}

TEST_CASE("a broken ROUTE gives one diagnostic, whichever part of it is wrong") {
  const std::string rest = makeTimerXml("loop='true'") + makePathXml() + boxXml +
                           route("Path.value_changed", "Box.translation");
  for (const std::string& broken : {route("Clokc.fraction_changed", "Path.set_fraction"),
                                    route("Clock.fraction_changed", "Paht.set_fraction"),
                                    route("Clock.fracton_changed", "Path.set_fraction"),
                                    route("Clock.fraction_changed", "Path.set_fracton"),
                                    route("Clock.time", "Path.set_fraction"),
                                    route("Path.set_fraction", "Clock.fraction_changed")}) {
    CAPTURE(formatReport(rest + broken));
    CHECK(check(parseScene(rest + broken)).size() == 1);
  }
}

TEST_CASE("independent errors are all reported, in file order") {
  const std::string nodes =
      makeTimerXml("loop='true' enabled='false'") +
      "<PositionInterpolator DEF='Path' key='1 0' keyValue='0 0 0, 1 0 0'/>\n" + boxXml +
      makeTimerXml("", "Idle") + route("Clock.fraction_changed", "Path.set_fraction") +
      route("Path.value_changed", "Box.translation") + "<Transform scale='1 2'/>";
  CHECK(collectCodes(nodes) == "timer-disabled key-order timer-unrouted bad-value");
}

TEST_CASE("an error in a PROTO is reported once, and an unused interface is valid") {
  CHECK(collectCodes(Scene::fromString(R"(#VRML V2.0 utf8
    PROTO Lift [eventIn SFTime go eventOut SFVec3f at] {
      DEF Clock TimeSensor { startTime IS go }
      DEF Path PositionInterpolator { key [0 1] keyValue [0 0 0, 0 1 0] value_changed IS at }
      DEF Idle TimeSensor {}
      ROUTE Clock.fraction_changed TO Path.set_fraction
    }
    DEF A Lift {} DEF B Lift {})")) == "timer-unrouted");
}

TEST_CASE("a shader may declare fields, and ROUTEs may lead to them") {
  CHECK(collectCodes(makeTimerXml("loop='true'") + R"(<Shape><Appearance><ComposedShader DEF='Glow'>
      <field name='time' type='SFTime' accessType='inputOutput' value='0'/>
      </ComposedShader></Appearance></Shape>)" +
                     route("Clock.time", "Glow.set_time"))
            .empty());
}

TEST_CASE("two drivers get a warning only if they are certainly concurrent") {
  CHECK(collectCodes(makeMovingBoxXml() + makeSecondDriverXml("loop='true'")) == "two-drivers");
  CHECK(collectCodes(makeMovingBoxXml("startTime='1'") + makeSecondDriverXml("startTime='1.5'")) ==
        "two-drivers");
  CHECK(collectCodes(makeMovingBoxXml("startTime='1'") + makeSecondDriverXml("startTime='2'"))
            .empty());
  const std::string sameInput = route("Other.fraction_changed", "Path.set_fraction");
  CHECK(
      collectCodes(makeMovingBoxXml() + makeTimerXml("loop='true'", "Other") + sameInput).empty());
  CHECK(collectCodes(makeMovingBoxXml() + makeTimerXml("loop='true' cycleInterval='2'", "Other") +
                     sameInput) == "two-drivers");
  CHECK(collectCodes(makeClickedBoxXml() + makeSecondDriverXml("loop='true'")).empty());
  CHECK(collectCodes(makeClickedBoxXml() + makePathXml("Second") +
                     route("Clock.fraction_changed", "Second.set_fraction") +
                     route("Second.value_changed", "Box.translation")) == "two-drivers");
}

TEST_CASE("keys a half or a full turn apart come with the keys to add") {
  const std::string half = makeRotatingBoxXml("0 0.5 1", "0 1 0 0, 0 1 0 3.14159, 0 1 0 6.28318");
  CHECK(collectCodes(half) == "half-turn");
  CHECK_THAT(formatReport(half), ContainsSubstring("add key 0.25 with value 0 1 0 1.57"));
  CHECK_THAT(formatReport(makeRotatingBoxXml("0 0.5 1", "0 1 0 0, 0 1 0 3.142, 0 1 0 0")),
             ContainsSubstring("turns the other way"));
  // The quaternions i and j are at right angles.
  CHECK(collectCodes(makeRotatingBoxXml(
            "0 0.5 1", "1 0 0 3.14159265, 0 1 0 3.14159265, 1 0 0 3.14159265")) == "half-turn");
  const std::string full = makeRotatingBoxXml("0 1", "0 0 1 0, 0 1 0 6.28");
  CHECK(collectCodes(full) == "full-turn");
  CHECK_THAT(formatReport(full), ContainsSubstring("key 0.5 with value 0 1 0 3.14"));
  CHECK(collectCodes(makeRotatingBoxXml("0 0.5 1", "0 1 0 0, 0 1 0 3.14, 0 1 0 6.28")).empty());
  CHECK(
      collectCodes(makeRotatingBoxXml("0 0.5 0.5 1", "0 1 0 0, 0 1 0 0, 0 1 0 3.14159, 0 1 0 6.28"))
          .empty());
}

TEST_CASE("a pose that jumps at its loop's seam gets a warning, unless it plays once") {
  const std::string oneWay = "<PositionInterpolator DEF='Path' key='0 1' keyValue='0 0 0, 8 0 0'/>";
  CHECK(collectCodes(makeMovingBoxXml("loop='true'", oneWay)) == "loop-seam");
  CHECK(collectCodes(makeMovingBoxXml("startTime='1'", oneWay)).empty());
  CHECK(collectCodes(makeRotatingBoxXml(
            "0 0.33 0.67 1", "0 1 0 0, 0 1 0 1.57, 0 1 0 3.14, 0 1 0 4.71")) == "loop-seam");
}

TEST_CASE("several paths that jump in one file get one note") {
  std::string nodes = makeTimerXml("loop='true'");
  for (const std::string name : {"A", "B", "C"}) {
    const std::string path = name + "Path";
    nodes += "<Transform DEF='" + name + "'/>";
    nodes += "<PositionInterpolator DEF='" + path + "' key='0 1' keyValue='0 0 0, 0 8 0'/>";
    nodes += route("Clock.fraction_changed", path + ".set_fraction");
    nodes += route(path + ".value_changed", name + ".translation");
  }
  CHECK(collectCodes(nodes).empty());
  CHECK(check(parseScene(nodes)).size() == 1);
}

TEST_CASE("a FixedRotation that degenerates on the way is found by playing it") {
  const auto makeFollowerXml = [](const std::string& inclination) {
    return "<Transform><FixedRotation zAxis='Ball' yAxis='0 1 0' "
           "yAxisOrthogonal='true'/></Transform>"
           "<Transform DEF='Ball'><KeplerTranslation semiMajorAxis='2' period='8' inclination='" +
           inclination + "'/></Transform>";
  };
  CHECK_THAT(formatReport(makeFollowerXml("0")), ContainsSubstring("t = 2"));
  CHECK(check(parseScene(makeFollowerXml("0"))).size() == 1);
  CHECK(collectCodes(makeFollowerXml("1")).empty());
}

TEST_CASE("check's exit status tells warnings, errors and unreadable files apart") {
  const TemporaryDirectory directory;
  directory.write("warning.x3d", "<Scene>" + makeTimerXml("") + "</Scene>");
  directory.write("cut.x3d", "<Scene><Transform");
  const std::string command = "cd '" + directory.path().string() + "' && orrery check ";
  CHECK(runShell(command + "warning.x3d").status == 0);
  CHECK(runShell(command + "--strict warning.x3d").status == 1);
  const CommandResult both = runShell(command + "cut.x3d warning.x3d");
  CHECK(both.status == 1);
  CHECK_THAT(both.err, ContainsSubstring("cut.x3d:1:"));
  CHECK_THAT(both.err, ContainsSubstring("[timer-unrouted]"));
  const CommandResult missing = runShell(command + "missing.x3d warning.x3d");
  CHECK(missing.status == 2);
  CHECK_THAT(missing.err, ContainsSubstring("[timer-unrouted]"));
}

TEST_CASE("keys that drive a length are not in the file's length unit") {
  const auto collectCodesInFeet = [](const std::string& field) {
    return collectCodes(Scene::fromString(
        "<X3D><head><unit category='length' name='foot' conversionFactor='0.3048'/></head><Scene>" +
        makeMovingBoxXml("loop='true'", makePathXml(), field) + "</Scene></X3D>"));
  };
  CHECK(collectCodesInFeet("translation") == "keys-without-unit");
  CHECK(collectCodesInFeet("scale").empty());
}

TEST_CASE("angles in degrees and keys in seconds get a warning") {
  for (const std::string angle : {"90", "-45", "23.4", "180"}) {
    CHECK(collectCodes("<Transform rotation='0 0 1 " + angle + "'/>") == "angle-in-degrees");
  }
  for (const std::string angle : {"3", "6.28", "6.3", "12.56", "9.42", "7.123456"}) {
    CHECK(collectCodes("<Transform rotation='0 0 1 " + angle + "'/>").empty());
  }
  CHECK(collectCodes(makeRotatingBoxXml("0 0.5 1", "0 1 0 0, 0 1 0 45, 0 1 0 0")) ==
        "angle-in-degrees");
  CHECK(collectCodes(makeRotatingBoxXml("0 5 10", "0 1 0 0, 0 1 0 1, 0 1 0 0")) ==
        "keys-in-seconds");
}

TEST_CASE("orbital elements in OpenSpace's units get a warning") {
  const auto collectOrbitCodes = [](const std::string& fields) {
    return collectCodes("<Transform><KeplerTranslation period='59355072' " + fields +
                        "/></Transform>");
  };
  CHECK(collectOrbitCodes("semiMajorAxis='2.279e11' ascendingNode='0.865'").empty());
  CHECK(collectOrbitCodes("semiMajorAxis='2.279e11' ascendingNode='49.558'") == "angle-in-degrees");
  CHECK(collectOrbitCodes("semiMajorAxis='2.279e8'") == "length-in-kilometres");
}

TEST_CASE("an HAnimMotion is checked and explained as a timer") {
  const Scene scene =
      parseScene(R"(<HAnimHumanoid><HAnimJoint DEF='Hip' name='hip' containerField='skeleton'/>
      <HAnimMotion DEF='Walk' containerField='motions' enabled='false' loop='true' joints='hip'
      channels='1 Xrotation' values='0 40'/></HAnimHumanoid>)");
  CHECK(collectCodes(scene) == "timer-disabled");
  CHECK(collectCodes(scene, {.play = {"Walk"}}).empty());
  CHECK_THAT(explain(scene, {"Hip"}), ContainsSubstring("--play Walk"));
}

TEST_CASE("check's JSON keeps names as text") {
  const auto json =
      nlohmann::json::parse(toJson(check(parseScene(makeTimerXml("", "a&quot;\\b")))));
  REQUIRE(json.size() == 1);
  CHECK(json[0]["severity"] == "warning");
  CHECK(json[0]["line"] == 1);
  CHECK_THAT(json[0]["message"].get<std::string>(), ContainsSubstring("'a\"\\b'"));
  CHECK(nlohmann::json::parse(toJson({})).empty());
}

}  // namespace orrery::test
