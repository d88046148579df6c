#include <thread>

#include "script/script_fixtures.hpp"

using namespace orrery;
using namespace orrery::test;
using glm::dvec3;

TEST_CASE("the bouncing ball follows the closed form at any frame rate") {
  // It first lands after t0 = sqrt(2h/g). Flight n then lasts 2 t0 e^n, and peaks at h e^2n.
  const double g = 9.81;
  const double e = 0.8;
  const double t0 = std::sqrt(2 * 2 / g);
  const auto height = [&](double t) {
    const double left = 1 - (t + t0) * (1 - e) / (2 * t0);
    if (left <= 0) return 0.0;
    const double shrink = std::pow(e, std::floor(std::log(left) / std::log(e)));
    const double peak = 2 * t0 * (1 - shrink) / (1 - e) - t0 + t0 * shrink;
    return 2 * shrink * shrink - g * (t - peak) * (t - peak) / 2;
  };
  const double fps = GENERATE(4.0, 60.0);
  Simulation ball(Scene::fromFile(getProjectPath("scenes/bouncing_ball.x3d")), {.fps = {fps, 1}});
  for (int quarter = 0; quarter <= 32; ++quarter) {
    const double t = quarter / 4.0;
    CHECK(computeMaxAbsDifference(samplePosition(ball, "Ball", t), {t / 2, 0.2 + height(t), 0}) <
          1e-9);
    CHECK(computeMaxAbsDifference(dvec3(ball.worldFromLocal("Ball")[0]),
                                  {std::cos(2.5 * t), -std::sin(2.5 * t), 0}) < 1e-12);
  }
  CHECK(ball.naturalDuration() == 8);
}

TEST_CASE("a Script's functions run in the standard's order") {
  const std::string scene =
      makeScriptedTransformXml(R"(
    print('top');
    function initialize() { print('initialize'); }
    function prepareEvents(time) { print('prepare', time); }
    function a(value, time) { print('a', value, time); }
    function set_b(value, time) { print('b', b); }
    function eventsProcessed() { print('processed'); }
    function shutdown() { print('shutdown'); })",
                               {"inputOnly SFFloat a", "inputOutput SFFloat b"}) +
      makeClockXml("S.a") + route("Clock.fraction_changed", "S.set_b");
  CHECK(capturePrintedText(scene, 0.25, {.fps = {4, 1}, .epoch = 100}) ==
        "top\ninitialize\nprepare 100\na 1 100\nb 1\nprocessed\n"
        "prepare 100.25\na 0.25 100.25\nb 0.25\nprocessed\nshutdown\n");
  const TemporaryDirectory directory;
  const auto file = directory.write("s.x3d", "<Scene>" + scene + "</Scene>");
  const CommandResult result = runShell("orrery run --frames 1 " + file.string());
  CHECK(result.err == "top\ninitialize\nprepare 0\na 0 0\nb 0\nprocessed\nshutdown\n");
  CHECK(result.out.starts_with("frame,time,node"));
}

TEST_CASE("an output is sent once, with its last value, when the function returns") {
  const std::string sender =
      makeScriptXml("A", {"outputOnly SFInt32 n"}, "function initialize() { n = 1; n = n + 1.9; }");
  CHECK(capturePrintedText(
            sender +
            makeScriptedTransformXml("function n(v) { print(v); }", {"inputOnly SFInt32 n"}) +
            route("A.n", "S.n")) == "2\n");
}

TEST_CASE("assigning to a component or an element of an output sends it") {
  CHECK(sampleScenePosition(makeScriptedTransformXml("function f(v) { out.y = v; out[2] = 7; }",
                                                     {"inputOnly SFFloat f"}) +
                                makeClockXml("S.f"),
                            0.5) == dvec3(0, 0.5, 7));
  const std::string path =
      "<Transform DEF='T'/><PositionInterpolator DEF='P' key='0 1' keyValue='0 0 0 0 0 0'/>" +
      makeScriptXml("S", {"outputOnly MFVec3f keys"},
                    "function initialize() { keys[1] = new SFVec3f(4, 0, 0); keys[0].y = 2; }") +
      route("S.keys", "P.keyValue") + makeClockXml("P.set_fraction") +
      route("P.value_changed", "T.translation");
  CHECK(sampleScenePosition(path, 0.5) == dvec3(2, 1, 0));
}

TEST_CASE("reading an output sends nothing") {
  const std::string reader =
      makeScriptXml("A", {"outputOnly SFVec3f v"}, "var copy = v.add(v), x = v.x;");
  CHECK(sampleScenePosition("<Transform DEF='T' translation='1 2 3'/>" + reader +
                            route("A.v", "T.translation")) == dvec3(1, 2, 3));
}

TEST_CASE("assignment copies, and a value read earlier keeps its numbers") {
  CHECK(sampleScenePosition(makeScriptedTransformXml(
            "var v = new SFVec3f(1, 2, 3); out = v; v.x = 9;")) == dvec3(1, 2, 3));
  CHECK(sampleScenePosition(makeScriptedTransformXml(
            "var old = p; p = new SFVec3f(5, 5, 5); out = p.subtract(old);",
            {"initializeOnly SFVec3f p 1 2 3"})) == dvec3(4, 3, 2));
}

TEST_CASE("fields of every type arrive with their values, and can be sent") {
  const auto [type, text] =
      GENERATE(table<std::string, std::string>({{"SFBool", "true"},
                                                {"SFInt32", "-3"},
                                                {"SFFloat", "0.1"},
                                                {"SFDouble", "0.1"},
                                                {"SFTime", "5"},
                                                {"SFString", "a b"},
                                                {"SFVec2f", "1 2"},
                                                {"SFVec2d", "1 2"},
                                                {"SFVec3f", "1 2 3"},
                                                {"SFVec3d", "1 2 3"},
                                                {"SFVec4f", "1 2 3 4"},
                                                {"SFVec4d", "1 2 3 4"},
                                                {"SFRotation", "0 2 0 7"},
                                                {"SFColor", "1 0 0.5"},
                                                {"SFColorRGBA", "1 0 0.5 1"},
                                                {"SFMatrix3f", "1 2 3 4 5 6 7 8 9"},
                                                {"SFMatrix3d", "1 2 3 4 5 6 7 8 9"},
                                                {"SFMatrix4f", "1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6"},
                                                {"SFMatrix4d", "1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6"},
                                                {"SFImage", "2 1 1 255 7"}}));
  const bool asList = GENERATE(false, true);
  const std::string name = asList ? "M" + type.substr(1) : type;
  const std::string one = asList && type == "SFString" ? '"' + text + '"' : text;
  const std::string value = asList ? one + " " + one : one;
  Simulation simulation =
      play(makeScriptXml(
               "S", {"initializeOnly " + name + " given " + value, "outputOnly " + name + " sent"},
               "sent = given;"),
           {.fields = {"S.sent"}});
  std::string result = toString(simulation.field("S.sent"), *FieldType::named(name));
  std::erase(result, ',');
  CHECK(result == value);
}

TEST_CASE("code can be in a url, in CDATA or in a file, under any of the three schemes") {
  const TemporaryDirectory directory;
  directory.write("code dir/move.js", "\xEF\xBB\xBFout.x = 4;\r\n");
  const std::string url = GENERATE("\"ecmascript: out.x = 4;\"", "\"  javascript:out.x = 4\"",
                                   "\"vrmlscript: if (TRUE && !FALSE) out.x = 4;\"",
                                   "[\"Move.class\" \"absent.js\" \"code dir/move.js\"]");
  const auto file = directory.write("s.wrl",
                                    "#VRML V2.0 utf8\nDEF T Transform {}\nDEF S Script { "
                                    "eventOut SFVec3f out url " +
                                        url + "}\nROUTE S.out TO T.translation");
  const Scene scene = Scene::fromFile(file);
  Simulation simulation(scene);
  CHECK(samplePosition(simulation, "T", 0).x == 4);
  CHECK(scene.files().size() == (url.starts_with('[') ? 2 : 1));
}

TEST_CASE("each instance of a PROTO has its own Script, connected by IS") {
  const std::string scene = R"(#VRML V2.0 utf8
    PROTO Walker [ field SFFloat stride 1 eventIn SFFloat step ] {
      DEF Body Transform {}
      DEF S Script { field SFFloat stride IS stride eventIn SFFloat step IS step
        eventOut SFVec3f out url "javascript: var n = 0; function step() { out.x = stride * ++n; }" }
      ROUTE S.out TO Body.translation
    }
    DEF A Walker {} DEF B Walker { stride 10 } DEF C TimeSensor { loop TRUE }
    ROUTE C.fraction_changed TO A.step ROUTE C.fraction_changed TO B.step)";
  Simulation simulation(Scene::fromString(scene));
  CHECK(samplePosition(simulation, "A/Body", 1).x == 61);
  CHECK(samplePosition(simulation, "B/Body", 1).x == 610);
}

TEST_CASE("Scripts share neither globals nor prototypes") {
  const std::string first =
      makeScriptXml("A", {"outputOnly SFBool b"},
                    "shared = Array.prototype.extra = SFVec3f.prototype.extra = 1;");
  CHECK(capturePrintedText(first +
                           makeScriptedTransformXml("print(typeof shared, [].extra, out.extra);",
                                                    {"inputOnly SFBool b"}) +
                           route("A.b", "S.b")) == "undefined undefined undefined\n");
}

TEST_CASE("a Script holds its outputs between frames, and restarts for an earlier time") {
  Simulation simulation =
      play(makeScriptedTransformXml("function prepareEvents() { out.x++; }"), {.fps = {10, 1}});
  CHECK(samplePosition(simulation, "T", 0.55).x == 6);
  CHECK(samplePosition(simulation, "T", 0.6).x == 7);
  CHECK(samplePosition(simulation, "T", 0.1).x == 2);
  CHECK(simulation.hasState());
  CHECK(simulation.naturalDuration() == 10);
}

TEST_CASE("Math.random depends on the seed and the Script's name alone") {
  const std::string own =
      makeScriptedTransformXml("function prepareEvents() { out.x = Math.random(); }");
  const std::string other = "<Transform DEF='U'/>" +
                            makeScriptXml("R", {"outputOnly SFVec3f o"},
                                          "function prepareEvents() { o.x = Math.random(); }") +
                            route("R.o", "U.translation");
  const double alone = sampleScenePosition(own, 1).x;
  CHECK(sampleScenePosition(other + own, 1).x == alone);
  CHECK(sampleScenePosition(other + own, 1, "U").x != alone);
  Simulation reseeded = play(own, {.seed = 1});
  CHECK(samplePosition(reseeded, "T", 1).x != alone);
  // The mean of n uniform numbers has a deviation of 1 / sqrt(12 n), here 0.003.
  CHECK(sampleScenePosition(
            makeScriptedTransformXml("for (var i = 0; i < 1e4; ++i) out.x += Math.random() / 1e4;"))
            .x == Approx(0.5).margin(0.012));
}

TEST_CASE("Date reads the scene's clock, in UTC") {
  const std::string scene = makeScriptedTransformXml(R"(function prepareEvents() {
    var now = new Date();
    if (now.getMilliseconds()) print(Date.now(), now.toISOString(), now.getHours());
  })");
  CHECK(capturePrintedText(scene, 0.5, {.fps = {2, 1}, .epoch = 1e9}) ==
        "1000000000500 2001-09-09T01:46:40.500Z 1\n");
}

TEST_CASE("simulations of one scene run on several threads, and move between them") {
  const Scene scene = parseScene(
      makeScriptedTransformXml("function prepareEvents() { out = out.add({x: 1, y: 0, z: 0}); }"));
  std::array simulations{Simulation(scene), Simulation(scene)};
  std::array<std::thread, 2> threads;
  for (int i = 0; i < 2; ++i) threads[i] = std::thread([&, i] { simulations[i].seek(5); });
  for (std::thread& thread : threads) thread.join();
  for (Simulation& simulation : simulations) CHECK(samplePosition(simulation, "T", 6).x == 361);
}

TEST_CASE("Date parses and constructs local times as UTC in any time zone") {
  const TemporaryDirectory directory;
  const auto file = directory.write("s.x3d", "<Scene>" + makeScriptedTransformXml(R"(
    print(+new Date(1970, 0, 2), Date.parse('1970-01-02T00:00'), +new Date('Jan 2, 1970'),
          Date.parse('1970-01-02T01:00+01:00'), new Date(0).getTimezoneOffset());
    print(new Date(0), new Date(0).toLocaleDateString(), (1234.5).toLocaleString());)") +
                                                 "</Scene>");
  CHECK(runShell("TZ=America/Lima LC_ALL=de_DE.UTF-8 orrery run --frames 1 " + file.string()).err ==
        "86400000 86400000 86400000 86400000 0\nThu Jan 01 1970 00:00:00 GMT+0000 1/1/1970 "
        "1,234.5\n");
}

TEST_CASE("Scripts are current JavaScript") {
  const std::string code = GENERATE(
      "const x = 1; { const x = 100; } out.x = x;",
      "const initialize = () => { let x = 1; out = new SFVec3f(x, 0, 0); };",
      "class A { #x = 1; get x() { return this.#x; } } out.x = new A().x;",
      "out.x = [{k: 0, x: 1}, {k: 0, x: 2}, {k: 0, x: 3}].sort((p, q) => p.k - q.k)[0].x;",
      "if (true) { function f() { return 1; } } else { function f() { return 2; } } out.x = f();",
      "/(\\d)/.test('a1'); out.x = +RegExp.$1;", "out.x = null?.y ?? Number(`${2n ** 0n}`);",
      "async function initialize() { out.x = await Promise.resolve(1); }",
      "function Map() {} var Reflect = 1; for (const n of [this]) out.x = new MFNode(n).length;",
      "const [x] = new SFVec2f(1, 2); out.x = x;");
  INFO(code);
  CHECK(sampleScenePosition(makeScriptedTransformXml(code)) == dvec3(1, 0, 0));
}

TEST_CASE("code can be in a data URL") {
  CHECK(sampleScenePosition(
            "<Transform DEF='T'/><Script DEF='S' url='\"data:text/javascript,out.x%3D4\"'>" +
            makeFieldXml("outputOnly SFVec3f out") + "</Script>" + route("S.out", "T.translation"))
            .x == 4);
}

TEST_CASE("a Script can drive the points of a Coordinate") {
  Simulation simulation =
      play("<Shape><PointSet><Coordinate DEF='C' point='0 0 0 1 0 0'/></PointSet></Shape>" +
               makeScriptXml("S", {"initializeOnly SFNode c Coordinate USE C"},
                             "function prepareEvents(time) { c.point[1].y = time; }"),
           {.fields = {"C.point"}});
  CHECK(sampleField(simulation, "C.point", 2) == Value(std::vector<double>{0, 0, 0, 1, 2, 0}));
}
