#include "tools/bake/bake_samples.hpp"

namespace orrery::test {
namespace {

const std::string upright = "yAxis='0 1 0' yAxisOrthogonal='true'";
const std::string dish =
    "<Transform DEF='Dish'><FixedRotation zAxis='Ball' " + upright + "/></Transform>";
const std::string ball = "<Transform DEF='Ball' translation='1 1 1'/>";
const std::string twoBalls =
    "<Transform DEF='Dish'><FixedRotation zAxis='Ball' yAxis='Other'/></Transform>" + ball +
    "<Transform DEF='Other'/>";
const std::string openPath = "3 0 1, 0 2 3, -3 1 1, -4 0 2";
const std::string highPath = "0 5 0, 1 6 0, 0 7 1, 0 5 0";

/// The largest error of any row at irregular times up to `duration` seconds.
double measureBakeError(const Scene& scene, const std::string& baked, double duration,
                        const Options& options = {}) {
  Simulation expected(scene, options), actual(Scene::fromString(baked), options);
  double error = 0;
  for (const double time : listIrregularTimes(duration)) {
    expected.seek(time);
    actual.seek(time);
    for (std::size_t row = 0; row < scene.rowCount(); ++row) {
      error = std::max(error, measurePoseError(expected.worldFromLocal(row),
                                               actual.worldFromLocal(scene.label(row))));
    }
  }
  return error;
}

/// Bakes, and checks that the result is standard X3D within the bound for `duration` seconds.
std::string bakeAndCheck(const Scene& scene, double duration = 40, const Options& options = {},
                         const Frames& frames = {}) {
  std::string text = bakeX3d(scene, options, frames);
  CHECK(countOccurrences(text, "<FixedRotation") + countOccurrences(text, "<KeplerTranslation") ==
        0);
  CHECK(measureBakeError(scene, text, duration, options) <= 1e-5);
  return text;
}

bool agreesAtBrowserEpoch(const Scene& scene, const std::string& baked) {
  return measureBakeError(scene, baked, 40, {.epoch = 1.8e9 + 0.123}) <= 1e-5;
}

}  // namespace

TEST_CASE("each example scene bakes to one that diff finds alike") {
  const TemporaryDirectory directory;
  for (const auto& entry : std::filesystem::directory_iterator(getProjectPath("scenes"))) {
    if (entry.path().extension() != ".x3d") continue;
    const CommandResult result =
        runShell(fmt::format("orrery bake '{0}' -o '{1}' && orrery diff '{0}' '{1}'",
                             entry.path().string(), (directory.path() / "baked.x3d").string()));
    INFO(entry.path() << result.out << result.err);
    CHECK(result.status == 0);
    CHECK(countOccurrences(directory.read("baked.x3d"), "<FixedRotation") == 0);
  }
}

TEST_CASE("a constant FixedRotation becomes a rotation, and every other byte is preserved") {
  const auto makeFile = [](std::string_view dishText) {
    return fmt::format(
        "<X3D version='3.3'>\r\n<!-- <FixedRotation/> -->\r\n<Scene>\r\n  {}\r\n</Scene></X3D>",
        dishText);
  };
  const Scene scene =
      Scene::fromString(makeFile("<Transform  center='1 2 3'>\r\n    <FixedRotation zAxis='1 0 0' "
                                 "yAxis='0 1 0'>\r\n</FixedRotation>\r\n  </Transform>"));
  CHECK(bakeX3d(scene) ==
        makeFile("<Transform  center='1 2 3' rotation='0 1 0 1.5707963267949'>\r\n  </Transform>"));
}

TEST_CASE("an orbit gets a looping timer with its period") {
  const Scene scene = parseScene(
      "<Transform DEF='A' center='1 0 0' rotation='0 1 0 1'><KeplerTranslation semiMajorAxis='5' "
      "period='7.77' eccentricity='0.2'/>"
      "<Transform DEF='B'><KeplerTranslation semiMajorAxis='1' "
      "period='3.14159'/></Transform></Transform>");
  const std::string baked = bakeAndCheck(scene);
  CHECK_THAT(baked, ContainsSubstring("cycleInterval=\"7.77\"") &&
                        ContainsSubstring("cycleInterval=\"3.14159\""));
  CHECK(agreesAtBrowserEpoch(scene, baked));
}

TEST_CASE("the bound holds throughout an orbit of a year, and for its moon") {
  const Scene scene = parseScene(
      "<Transform DEF='Earth'><KeplerTranslation semiMajorAxis='1.496e11' period='31558150' "
      "eccentricity='0.0167'/>"
      "<Transform DEF='Moon'><KeplerTranslation semiMajorAxis='3.8e8' period='2360591' "
      "eccentricity='0.7'/></Transform></Transform>");
  const std::string baked = bakeAndCheck(scene, 1e8);
  CHECK(measureBakeError(scene, baked, 1e8, {.local = true}) <= 1e-5);
  CHECK(baked.size() < 400'000);
}

TEST_CASE("the file records its bound once, after the other statements of its head") {
  for (const std::string_view head :
       {"", "<head/>", "<head><unit category='mass' name='g' conversionFactor='0.001'/></head>",
        "<head><meta name='orrery:tolerance' content='0'/></head>"}) {
    const std::string baked = bakeX3d(
        Scene::fromString(fmt::format("<X3D version='3.3'>{}<Scene><Transform><KeplerTranslation "
                                      "semiMajorAxis='1' period='2'/></Transform></Scene></X3D>",
                                      head)),
        {}, {}, {.tolerance = 0.01});
    CHECK_THAT(baked,
               ContainsSubstring(R"(<meta name="orrery:tolerance" content="0.01"/></head>)"));
    CHECK(countOccurrences(baked, "<head") + countOccurrences(baked, "<meta") == 2);
  }
}

TEST_CASE("one-shot motion stays one-shot") {
  const Scene scene = parseScene(
      twoBalls + makeAnimationXml("A", "Ball.translation", "cycleInterval='2'", openPath) +
      makeAnimationXml("B", "Other.translation", "cycleInterval='3'", highPath));
  const std::string baked = bakeAndCheck(scene);
  CHECK(countOccurrences(baked, "loop") == 0);
  CHECK(measureBakeError(scene, baked, 3) <= 1e-5);
  CHECK(countOccurrences(bakeAndCheck(scene, 1, {}, {.duration = 1}), "loop") == 0);
}

TEST_CASE("a one-shot with a loop becomes a one-shot, followed by a loop") {
  bakeAndCheck(
      parseScene(
          twoBalls + makeAnimationXml("A", "Ball.translation", "cycleInterval='2.3'", openPath) +
          makeAnimationXml("B", "Other.translation", "cycleInterval='3' loop='true'", highPath)),
      20);
}

TEST_CASE("a follower is recorded until it has settled") {
  const Scene scene = parseScene(
      dish + ball +
      "<PositionChaser DEF='Chase' initialValue='1 1 1' initialDestination='1 1 1' duration='2'/>" +
      route("Chase.value_changed", "Ball.translation"));
  CHECK(countOccurrences(
            bakeAndCheck(scene, 20,
                         {.fps = {10}, .events = {{1, "Chase.set_destination", "-1 0 2"}}}),
            "loop") == 0);
}

TEST_CASE("a FixedRotation that depends on one timer is driven by that timer, clicks included") {
  const Scene scene = parseScene(dish + ball + "<TouchSensor DEF='Touch'/>" +
                                 makeAnimationXml("A", "Ball.translation", "cycleInterval='2'") +
                                 route("Touch.touchTime", "AClock.startTime"));
  const std::string baked = bakeAndCheck(scene);
  CHECK(countOccurrences(baked, "<TimeSensor") == 1);
  const Options clicked{.events = {{1, "Touch.touchTime", "now"}, {4, "Touch.touchTime", "now"}}};
  CHECK(measureBakeError(scene, baked, 7, clicked) <= 1e-5);
}

TEST_CASE("a FixedRotation has its initial pose if its timer has ended before the epoch") {
  const Scene scene =
      parseScene(dish + ball + makeAnimationXml("A", "Ball.translation", "cycleInterval='2'"));
  CHECK(agreesAtBrowserEpoch(scene, bakeAndCheck(scene)));
}

TEST_CASE("a skewed FixedRotation that depends on two loops repeats with their common period") {
  const Scene scene = parseScene(
      twoBalls + makeAnimationXml("A", "Ball.translation", "cycleInterval='4' loop='true'") +
      makeAnimationXml("B", "Other.translation",
                       "cycleInterval='6' loop='true' startTime='-1' stopTime='-1'", highPath));
  const std::string baked = bakeAndCheck(scene);
  CHECK_THAT(baked,
             ContainsSubstring("cycleInterval=\"12\"") && ContainsSubstring("scaleOrientation="));
  CHECK(agreesAtBrowserEpoch(scene, baked));
}

TEST_CASE("motion without a period is recorded together with its targets") {
  for (const std::string_view start : {"", "startTime='1600000000'"}) {
    const Scene scene = parseScene(
        twoBalls +
        makeAnimationXml("A", "Ball.translation",
                         fmt::format("cycleInterval='3.14159265' loop='true' {}", start)) +
        makeAnimationXml("B", "Other.translation", "cycleInterval='5.03' loop='true'", highPath));
    std::string log;
    const std::string baked = bakeAndCheck(scene, 5, logDiagnostics(log));
    CHECK_THAT(log, ContainsSubstring("[recorded]"));
    CHECK_THAT(baked, ContainsSubstring(R"(name="orrery:end" content="5.03")"));
    CHECK(Scene::fromString(baked).defaultEpoch() == scene.defaultEpoch());
    Simulation browser(Scene::fromString(baked), {.epoch = 1.8e9 + 1.7});
    const glm::dvec3 target = browser.worldFromLocal("Ball")[3];
    CHECK(computeMaxAbsDifference(glm::dvec3(browser.worldFromLocal("Dish")[2]),
                                  glm::normalize(target)) < 0.02);
  }
}

TEST_CASE("a recording of a given length is not affected by a longer orbit") {
  bakeAndCheck(
      parseScene(twoBalls + makeAnimationXml("A", "Ball.translation", "cycleInterval='3'") +
                 makeAnimationXml("B", "Other.translation", "cycleInterval='5'", highPath) +
                 "<Transform><KeplerTranslation semiMajorAxis='1' period='9'/></Transform>"),
      2, {}, {.duration = 2});
}

TEST_CASE("reflections, time frames, routed axes and the node's own motion are baked") {
  const std::string spin = makeAnimationXml("S", "Dish.rotation", "cycleInterval='2' loop='true'",
                                            "0 0 1 0, 0 0 1 2, 0 0 1 4, 0 0 1 0");
  bakeAndCheck(
      parseScene("<Transform DEF='Dish' scale='1 2 3' scaleOrientation='1 1 0 1'>"
                 "<FixedRotation xAxis='1 0 0' yAxis='0 0 1' zAxis='0 1 0'/></Transform>" +
                 spin));
  bakeAndCheck(parseScene(ball +
                          "<Transform DEF='Dish'><FixedRotation zAxis='Ball' timeFrame='1 2' " +
                          upright + "/></Transform>" + spin));
  const std::string routed = bakeAndCheck(
      parseScene("<Transform DEF='Dish'><FixedRotation DEF='Aim' zAxis='1 0 0' " + upright +
                 "/></Transform>" + makeAnimationXml("A", "Aim.zAxis", "loop='true'")));
  CHECK(countOccurrences(routed, "'Aim'") == 0);
}

TEST_CASE("a Transform without a name keeps its label") {
  const Scene scene = parseScene(
      "<Transform><KeplerTranslation semiMajorAxis='1' period='2'/></Transform><Transform/>"
      "<Transform><KeplerTranslation semiMajorAxis='2' period='2'/></Transform>");
  const Scene baked = Scene::fromString(bakeAndCheck(scene));
  CHECK(baked.label(0) == "Transform#1");
  CHECK(baked.label(2) == "Transform#3");
}

TEST_CASE("a file's units apply to what is baked into it") {
  bakeAndCheck(Scene::fromString(
      "<X3D version='3.3'><head><unit category='angle' name='degree' "
      "conversionFactor='0.017453292519943295'/>"
      "<unit category='length' name='km' conversionFactor='1000'/></head><Scene>" +
      dish +
      "<Transform DEF='Ball' translation='0 0 1'><KeplerTranslation semiMajorAxis='2' period='3' "
      "inclination='30'/></Transform></Scene></X3D>"));
}

TEST_CASE("a larger tolerance drops keys, and holds for the rows below too") {
  const Scene scene =
      parseScene("<Transform scale='5 5 5'><Transform><FixedRotation zAxis='Ball' " + upright +
                 "/><Transform translation='0 0 -4'/></Transform></Transform>" + ball +
                 makeAnimationXml("A", "Ball.translation", "cycleInterval='30' loop='true'"));
  const std::string coarse = bakeX3d(scene, {}, {}, {.tolerance = 0.01});
  CHECK(coarse.size() < bakeX3d(scene).size() / 4);
  CHECK(measureBakeError(scene, coarse, 30) <= 0.01);
  CHECK(compare(scene, Scene::fromString(coarse)).alike());
}

TEST_CASE("a node that is used twice is baked only if its rows have the same local motion") {
  const auto makePlanets = [](std::string_view second) {
    return parseScene(
        fmt::format("<ProtoDeclare name='Planet'><ProtoInterface><field name='size' "
                    "type='SFDouble' accessType='initializeOnly' value='1'/></ProtoInterface>"
                    "<ProtoBody><Transform><KeplerTranslation period='2'><IS><connect "
                    "nodeField='semiMajorAxis' protoField='size'/></IS>"
                    "</KeplerTranslation></Transform></ProtoBody></ProtoDeclare>"
                    "<ProtoInstance name='Planet'/><ProtoInstance name='Planet'><fieldValue "
                    "name='size' value='{}'/></ProtoInstance>",
                    second));
  };
  bakeAndCheck(makePlanets("1"));
  CHECK(captureErrorCode([&] { (void)bakeX3d(makePlanets("2")); }) == "cannot-bake");
  const Scene twoDishes = parseScene(
      dish + ball + "<Transform translation='5 0 0'><Transform USE='Dish'/></Transform>");
  CHECK_THAT(captureErrorMessage([&] { (void)bakeX3d(twoDishes); }),
             ContainsSubstring("'Dish#2'") && ContainsSubstring("[cannot-bake]"));
}

TEST_CASE("an Inline is not rewritten, but is still found from another directory") {
  const TemporaryDirectory directory;
  const auto writeScene = [&](const std::string& name, const std::string& nodes) {
    return directory.write(name, "<X3D><Scene>" + nodes + "</Scene></X3D>");
  };
  writeScene("my scenes/part.x3d", "<Transform DEF='Part'/>");
  writeScene("my scenes/a.x3d",
             dish + ball + "<Inline url='\"part.x3d\" \"https://example.org/part.x3d\"'/>");
  const auto outer = writeScene("my scenes/b.x3d", "<Inline url='a.x3d'/>");
  const CommandResult result = runShell(
      fmt::format("cd '{}' && mkdir out && orrery bake my*/a.x3d -o out/a.x3d && orrery diff "
                  "my*/a.x3d out/a.x3d",
                  directory.path().string()));
  INFO(result.err);
  CHECK(result.status == 0);
  CHECK_THAT(directory.read("out/a.x3d"), ContainsSubstring("../my%20scenes/part.x3d") &&
                                              ContainsSubstring(";https://example.org"));
  const Diagnostic error = captureDiagnostics([&] { (void)bakeX3d(Scene::fromFile(outer)); }).at(0);
  CHECK(error.code == "cannot-bake");
  CHECK(error.location.file.ends_with("a.x3d"));
}

TEST_CASE("a Classic scene becomes XML with its PROTOs, Scripts and values") {
  const std::string baked = bakeAndCheck(Scene::fromString(R"(#VRML V2.0 utf8
    PROTO Lift [ exposedField SFVec3f at 0 1 0  field MFNode load [] ] {
      Transform { translation IS at  children IS load }
    }
    Lift { at 1 2 3  load DEF Ball Transform { children KeplerTranslation { semiMajorAxis 2 period 3 } } }
    Switch { choice [ DEF Dish Transform { children FixedRotation { zAxis "Ball" yAxis 0 1 0 } } USE Ball ] }
    WorldInfo { title "a \"<b>\"" }
    Shape { appearance Appearance { material Material {} } geometry Box { size 1, 2, 3 } }
    DEF Logic Script { eventIn SFTime go  field SFNode held Group {}  url "javascript: function go() {}" }
    DEF Clock TimeSensor { loop TRUE }
    ROUTE Clock.cycleTime TO Logic.go)"));
  CHECK_THAT(
      baked,
      ContainsSubstring(R"(<connect nodeField="translation" protoField="at"/>)") &&
          ContainsSubstring(R"(title="a &quot;&lt;b&gt;&quot;")") &&
          ContainsSubstring(R"(<field name="held" type="SFNode" accessType="initializeOnly">)") &&
          ContainsSubstring(R"(<Box size="1 2 3"/>)") && ContainsSubstring(R"(loop="true")"));
}

TEST_CASE("a web page, X3D JSON and an override are converted to XML, with a note") {
  const std::string orbit =
      "<Transform DEF='A'><KeplerTranslation DEF='Orbit' semiMajorAxis='1' "
      "period='2'></KeplerTranslation></Transform>";
  for (const Scene& scene :
       {Scene::fromString("<!DOCTYPE html><p>Text<x3d><scene>" + orbit + "</scene></x3d>",
                          "a.html"),
        Scene::fromString(
            R"({"X3D": {"Scene": {"-children": [{"Transform": {"@DEF": "A", "-children": [
            {"KeplerTranslation": {"@semiMajorAxis": 1, "@period": 2}}]}}]}}})",
            "a.x3dj"),
        Scene::fromString("<X3D><Scene>" + orbit + "</Scene></X3D>", "a.x3d",
                          {.overrides = {{"Orbit.period", "3"}}})}) {
    std::string log;
    bakeAndCheck(scene, 10, logDiagnostics(log));
    CHECK_THAT(log, ContainsSubstring("[converted]"));
  }
}

TEST_CASE("a Latin-1 scene is baked to UTF-8") {
  const TemporaryDirectory directory;
  const auto file = directory.write(
      "a.x3d",
      "<?xml version='1.0' encoding='ISO-8859-1'?><X3D><Scene><Transform DEF='Plan\xE8te'>"
      "<KeplerTranslation semiMajorAxis='1' period='2'/></Transform></Scene></X3D>");
  CHECK(Scene::fromFile(directory.write("b.x3d", bakeX3d(Scene::fromFile(file)))).label(0) ==
        "Planète");
}

TEST_CASE("bake refuses bad arguments, and never replaces its scene") {
  const TemporaryDirectory directory;
  const std::string text = "<X3D><Scene>" + dish + ball + "</Scene></X3D>";
  directory.write("a.x3d", text);
  for (const std::string_view arguments :
       {"-o a.x3d", "-o b.obj", "-o b.gltf --format glb", "-o b.glb --format x3d", "",
        "-o b.x3d --tolerance 0", "-o b.x3d --tolerance -1", "-o b.x3d --start 1",
        "-o b.glb --frames 0"}) {
    INFO(arguments);
    CHECK(runShell(
              fmt::format("cd '{}' && orrery bake a.x3d {}", directory.path().string(), arguments))
              .status == 2);
  }
  CHECK(directory.read("a.x3d") == text);
  CHECK(std::distance(std::filesystem::directory_iterator(directory.path()), {}) == 1);
}

}  // namespace orrery::test
