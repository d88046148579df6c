// Nodes that Scripts create, and changes to the hierarchy.
#include <numbers>

#include "script/script_fixtures.hpp"

using namespace orrery;
using namespace orrery::test;
using glm::dvec3;

namespace {

/// Each row as "label" or "label<parent", separated by spaces.
std::string formatRows(const Scene& scene) {
  std::string text;
  for (std::size_t row = 0; row < scene.rowCount(); ++row) {
    text += (row == 0 ? "" : " ") + scene.label(row);
    if (const auto parent = scene.parent(row)) text += "<" + scene.label(*parent);
  }
  return text;
}

Scene loadDirectScript(std::string_view code, const LoadOptions& options = {}) {
  return Scene::fromString("<Scene>" + makeDirectScriptXml(code) + "</Scene>", "test.x3d", options);
}

}  // namespace

TEST_CASE("the hierarchy at the end of frame 0 gives the rows") {
  const auto [code, expected] = GENERATE(table<std::string, std::string>(
      {{"t.addChildren = Browser.createVrmlFromString('Group { children Transform {} }');",
        "U T S/Transform#1<T"},
       {"for (const i of [1, 2]) g.addChildren = [new SFNode('DEF A Transform {}')];",
        "U T S/A S/A#2"},
       {"g.children.unshift(Browser.currentScene.createNode('Transform'));", "S/Transform#1 U T"},
       {"const s = Browser.currentScene, n = s.createNode('Transform');"
        "s.updateNamedNode('Named', n); s.addRootNode(n);",
        "U T S/Named"},
       {"const s = Browser.createX3DFromString('<Transform DEF=\"A\"/><Transform DEF=\"B\"/>');"
        "s.getNamedNode('B').addChildren = [t]; g.children = [s.rootNodes[1]];",
        "S/B T<S/B"},
       {"g.removeChildren = [t]; g.children[0].addChildren = [t];", "U T<U"},
       {"g.children[0].children[0] = t;", "U T<U T#2"},
       {"const m = new SFNode('Group {}'); g.children = [m];"
        "function prepareEvents(time) { if (time == 0) m.children[0] = t; }",
        "T"},
       {"g.children.length = 1;", "U"},
       {"new SFNode('Transform {}');", "U T"},
       {"Browser.replaceWorld(Browser.createVrmlFromString('DEF A Transform {}'));", "S/A"}}));
  INFO(code);
  const Scene scene = loadDirectScript(code);
  CHECK(formatRows(scene) == expected);
  CHECK(captureErrorMessage([&] { Simulation(scene).seek(0.1); }).empty());
}

TEST_CASE("assignments in the creating call apply once, to the written values") {
  Simulation simulation(loadDirectScript(R"(
    const outer = new SFNode('DEF A Transform { translation 1 0 0 }');
    const inner = new SFNode('DEF B Transform { children Shape { geometry DEF Box Box {} } }');
    outer.translation.x += 1;
    outer.children.push(inner);
    inner.children[0].geometry.size = [1, 2, outer.children.length];
    t.children = [outer];
    function prepareEvents(time) { inner.translation.y = time; })"));
  CHECK(samplePosition(simulation, "S/B", 3) == dvec3(2, 3, 0));
  CHECK(simulation.field("S/Box.size").vec3() == dvec3(1, 2, 1));
}

TEST_CASE("created timers, interpolators, routes and Scripts run") {
  const std::string code = GENERATE(
      R"(g.addChildren = Browser.createVrmlFromString(`DEF A Transform {}
           DEF C TimeSensor { cycleInterval 4 loop TRUE }
           DEF P PositionInterpolator { key [0 1] keyValue [0 0 0, 8 0 0] }
           ROUTE C.fraction_changed TO P.set_fraction ROUTE P.value_changed TO A.translation`);)",
      R"(function initialize(time) {
           const scene = Browser.currentScene, a = new SFNode('DEF A Transform {}');
           const c = scene.createNode('TimeSensor'), p = scene.createNode('PositionInterpolator');
           c.cycleInterval = 4; c.startTime = time; p.key = [0, 1]; p.keyValue = [[0, 0, 0], [8, 0, 0]];
           scene.addRoute(c, 'fraction_changed', p, 'set_fraction');
           scene.addRoute(p, 'value_changed', a, 'set_translation');
           scene.addRootNode(a);
         })",
      R"(g.addChildren = Browser.createVrmlFromString(`DEF A Transform {}
           Script { field SFNode a USE A url "javascript:
             a.addChildren = Browser.createVrmlFromString('Transform {}');
             function prepareEvents(time) { a.translation.x = 2 * time; }" }`);)");
  INFO(code);
  Simulation simulation(loadDirectScript(code), {.nodes = {"S/A"}});
  CHECK(samplePosition(simulation, "S/A", 1) == dvec3(2, 0, 0));
}

TEST_CASE("a Script can instantiate the scene's PROTOs") {
  const Scene scene = Scene::fromString(R"(#VRML V2.0 utf8
    PROTO Post [ exposedField SFVec3f at 0 1 0 ] { DEF Top Transform { translation IS at } }
    DEF G Group {}
    DEF S Script { eventOut MFNode posts url "javascript: function initialize() {
      const post = Browser.currentScene.createProto('Post');
      post.at.x = 5;
      posts = new MFNode(post, new SFNode('Post { at 7 0 0 }')); }" }
    ROUTE S.posts TO G.addChildren)");
  Simulation simulation(scene);
  CHECK(samplePosition(simulation, "S/Post#1/Top", 0) == dvec3(5, 1, 0));
  CHECK(samplePosition(simulation, "S/Post#2/Top", 0) == dvec3(7, 0, 0));
}

TEST_CASE("a Script loads local scenes as an Inline does") {
  const TemporaryDirectory directory;
  directory.write("parts/a.wrl", "#VRML V2.0 utf8\nDEF A Transform { translation 1 2 3 }");
  const auto load = [&](std::string_view code) {
    return Scene::fromFile(
        directory.write("s.x3d", "<Scene>" + makeDirectScriptXml(code) + "</Scene>"));
  };
  const std::string code = GENERATE(
      "Browser.createVrmlFromURL(new MFString('absent.wrl', 'parts/a.wrl'), t, 'addChildren');",
      "t.children = Browser.createX3DFromURL('parts/a.wrl').rootNodes;",
      "const n = Browser.currentScene.createNode('Inline'); n.url = ['parts/a.wrl']; t.children = "
      "[n];");
  Simulation simulation(load(code));
  CHECK(samplePosition(simulation, "S/Inline#1/A", 0) == dvec3(1, 2, 3));
  CHECK(simulation.scene().files().size() == 2);

  const Scene missing =
      load("try { Browser.createVrmlFromURL(['b.wrl'], t, 'addChildren'); } catch {}");
  CHECK(captureErrorCode([&] { Simulation(missing).seek(0); }) == "missing-file");
}

TEST_CASE("created nodes follow the seed, or the run is refused") {
  const std::string randomValue =
      "const a = new SFNode('DEF A Transform {}'); a.translation.x = Math.random(); t.children = "
      "[a];";
  const std::string randomText =
      "t.children = [new SFNode(`DEF A Transform { translation ${Math.random()} 0 0 }`)];";
  const auto sampleX = [](const std::string& code, std::uint64_t loadSeed) {
    Simulation simulation(loadDirectScript(code, {.firstFrame = {.seed = loadSeed}}), {.seed = 1});
    return samplePosition(simulation, "S/A", 0).x;
  };
  Simulation reference = play(makeDirectScriptXml("t.translation.x = Math.random();"), {.seed = 1});
  const double expected = samplePosition(reference, "T", 0).x;
  CHECK(sampleX(randomValue, 1) == expected);
  CHECK(sampleX(randomValue, 0) == expected);
  CHECK(sampleX(randomText, 1) == expected);
  CHECK(captureErrorCode([&] { (void)sampleX(randomText, 0); }) == "rows-change");
}

TEST_CASE("an override can name a created node") {
  const std::string code =
      "t.children = [new SFNode('DEF A Transform {}')]; t.children[0].scale.x = 2;";
  Simulation simulation(loadDirectScript(code, {.overrides = {{"S/A.translation", "1 2 3"}}}));
  CHECK(samplePosition(simulation, "S/A", 0) == dvec3(1, 2, 3));
  CHECK(captureErrorCode([&] {
          (void)loadDirectScript(code, {.overrides = {{"S/B.translation", "1 2 3"}}});
        }) == "unknown-name");
}

TEST_CASE("after frame 0, created nodes store values and may join the scene without rows") {
  CHECK(sampleScenePosition(makeDirectScriptXml(R"(function prepareEvents(time) {
    if (time == 0) return;
    const shape = new SFNode('Shape { geometry Box { size 1 2 3 } }');
    g.addChildren = Browser.createVrmlFromString('Group { children Shape {} } PointLight {}');
    g.children[0].addChildren = new MFNode(shape);
    const spare = Browser.currentScene.createNode('Transform');
    spare.scale.y = 10;
    t.translation = shape.geometry.size.multVec(spare.scale); })"),
                            0.1) == dvec3(1, 20, 3));
}

TEST_CASE("a change to the rows after frame 0 is an error") {
  const std::string code = GENERATE(
      "g.addChildren = Browser.createVrmlFromString('Group { children Transform {} }');",
      "g.children.push(Browser.currentScene.createNode('Transform'));", "g.children.length = 1;",
      "g.children.reverse();", "g.removeChildren = new MFNode(t);",
      "g.addChildren = [new SFNode('Inline { url \"a.wrl\" }')];",
      "if (late) late.children[0] = t; else g.addChildren = [late = new SFNode('Group {}')];",
      "early.addChildren = [t]; g.addChildren = [early];", "Browser.replaceWorld(new MFNode());",
      "Browser.currentScene.rootNodes.shift();",
      "Browser.currentScene.addRootNode(new SFNode('Transform {}'));");
  INFO(code);
  const std::string scene = makeDirectScriptXml(
      "var late, early = new SFNode('Group {}'); function prepareEvents(time) { if (time > 0) {" +
      code + "} }");
  CHECK(captureSceneErrorCode(scene, 0).empty());
  CHECK(captureSceneErrorCode(scene, 0.1) == "rows-change");
}

TEST_CASE(
    "depending on the events of a node created after frame 0 is an error that no catch hides") {
  const std::string code = GENERATE(
      "Browser.addRoute(new SFNode('PositionInterpolator {}'), 'value_changed', t, 'translation');",
      "t.translation.x = (timer ?\?= new SFNode('TimeSensor { loop TRUE }')).fraction_changed;");
  INFO(code);
  CHECK(captureSceneErrorCode(
            makeDirectScriptXml("var timer; function prepareEvents(time) { if (time > 0) try {" +
                                code + "} catch {} }"),
            0.1) == "script-unsupported");
}

TEST_CASE("Scripts that create Scripts without end reach a limit") {
  const TemporaryDirectory directory;
  const auto file = directory.write(
      "s.wrl",
      "#VRML V2.0 utf8\nScript { url \"javascript: Browser.createX3DFromURL('s2.wrl');\" }");
  directory.write("s2.wrl", "#VRML V2.0 utf8\nScript { url \"code.js\" }");
  directory.write("code.js", "Browser.createVrmlFromString('Script { url \"code.js\" }');");
  CHECK(captureErrorCode([&] { (void)Scene::fromFile(file); }) == "limit");
}

TEST_CASE("the ball climbs the spiral staircase") {
  Simulation simulation(Scene::fromFile(getProjectPath("scenes/spiral_staircase.x3d")));
  // Step n is turned by n * 30 degrees about Y, and the ball is above it at t = 6 n / 11.
  for (const int step : {1, 5, 10}) {
    const double angle = step * std::numbers::pi / 6;
    const dvec3 expected(1.5 * std::cos(angle), 0.25 * step, -1.5 * std::sin(angle));
    const double time = 6.0 * step / 11;
    CHECK(computeMaxAbsDifference(
              samplePosition(simulation, fmt::format("Builder/Step{}", step), time), expected) <
          1e-12);
    CHECK(computeMaxAbsDifference(samplePosition(simulation, "Builder/Ball", time),
                                  expected + dvec3(0, 0.25, 0)) < 1e-12);
  }
}
