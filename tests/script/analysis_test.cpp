// The access analysis and the sharing of code must never change a result.
#include <cstdlib>
#include <filesystem>

#include "runtime/plan/dependency_graph.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "runtime/simulation/scene_loader.hpp"
#include "script/analysis/creation_log.hpp"
#include "script/script_fixtures.hpp"

using namespace orrery;
using namespace orrery::test;

namespace {

/// Checks that each row, simulated alone, moves as it does when every Script runs.
template <class Load>
void checkAgainstDisabledAnalysis(Load load) {
  const Scene analyzed = InternalAccess::makeScene(load(ScriptAnalysis::enabled));
  const Scene reference = InternalAccess::makeScene(load(ScriptAnalysis::disabled));
  REQUIRE(analyzed.rowCount() == reference.rowCount());
  Simulation expected(reference, {.fps = {4, 1}, .keepGoing = true});
  expected.seek(3.25);
  constexpr std::size_t maxSeparateRunCount = 4;
  const std::size_t runCount = std::min(analyzed.rowCount(), maxSeparateRunCount);
  for (std::size_t run = 0; run < runCount; ++run) {
    Selection selection;
    for (std::size_t row = run; row < analyzed.rowCount(); row += runCount) {
      selection.rows.emplace_back(static_cast<std::uint32_t>(row));
    }
    Simulation actual =
        InternalAccess::makeSimulation(analyzed, {.fps = {4, 1}, .keepGoing = true}, selection);
    actual.seek(3.25);
    for (const RowId row : selection.rows) {
      INFO(analyzed.label(row));
      CHECK(analyzed.label(row) == reference.label(row));
      // Without the analysis no pose is constant, which can change the rounding.
      CHECK(computeMaxAbsDifference(actual.worldFromLocal(row), expected.worldFromLocal(row)) <
            1e-9);
    }
  }
}

void checkNodesAgainstDisabledAnalysis(const std::string& nodes) {
  checkAgainstDisabledAnalysis([&](ScriptAnalysis analysis) {
    return loadSceneText("<Scene>" + nodes + "</Scene>", "test.x3d", {}, analysis);
  });
}

/// `count` Transforms T0, T1, ... in a Group G, each with a Script, whose code has its index for
/// `#`.
std::string makeScriptArrayXml(int count, std::string_view code) {
  std::string transforms;
  std::string scripts = "<TimeSensor DEF='Clock' cycleInterval='4' loop='true'/>";
  for (int index = 0; index < count; ++index) {
    std::string ownCode;
    for (const char c : code) ownCode += c == '#' ? std::to_string(index) : std::string(1, c);
    const std::string name = fmt::format("S{}", index);
    transforms += fmt::format("<Transform DEF='T{}'/>", index);
    scripts += makeScriptXml(name,
                             {"inputOnly SFFloat f", "outputOnly SFVec3f out",
                              "initializeOnly SFNode g Group USE G"},
                             ownCode) +
               route("Clock.fraction_changed", name + ".f") +
               route(name + ".out", fmt::format("T{}.translation", index));
  }
  return "<Group DEF='G'>" + transforms + "</Group>" + scripts;
}

}  // namespace

TEST_CASE("a Script that writes to a row's node runs, whatever the syntax") {
  const std::string code = GENERATE(
      "t.translation = new SFVec3f(1, 0, 0);", "t.set_translation = [1, 0, 0];",
      "t.translation.x = 1;", "t.translation[0]++;", "++t.translation.x;",
      "(t.translation.x) += 1;", "++((t.translation.x));", "++[t][0].translation.x;",
      "++(0, t).translation.x;", "t.translation.x ||= 1;",
      "var p = t.translation_changed; p.x = 1;", "function f(p) { p.x = 1; } f(t.translation);",
      "var n = t; n.translation.x = 1;", "t['translation'].x = 1;", "t[`translation`].x = 1;",
      "t?.translation.add; (t?.['translation']).x = 1;", "t.\\u0074ranslation.x = 1;",
      "var k = 'trans'; t[k + 'lation'].x = 1;", "t['set' + '_translation'] = [1, 0, 0];",
      "t[[...'noitalsnart'].reverse().join('')].x = 1;", "t[/translation/.source].x = 1;",
      "let k = ''; for (const c of 'noitalsnart') k = c + k; t[k].x = 1;",
      "t['ranslation'.padStart(11, 'to')].x = 1;", "t[(!0 + [])[0] + 'ranslation'].x = 1;",
      "let i = 0; for (i of ['xt'[1] + 'ranslation']) t[i].x = 1;",
      "var i = 0, j = 0; i = j; j = 'xt'[1] + 'ranslation'; i = j\n--j\nt[i].x = 1;",
      "var i = 0; (({i}) => { t[i].x = 1; })({i: 'xt'[1] + 'ranslation'});",
      "for (var k in {translation: 0}) t[k].x = 1;", "with (t) translation.x = 1;",
      "eval('t.translation.x = 1');", "(() => {}).constructor('t.translation.x = 1')();",
      "this.t.translation.x = 1;", "globalThis['t'].translation.x = 1;",
      "const {translation} = t; translation.x = 1;", "const {translation: p} = t; p.x = 1;",
      "const {'translation': p} = t; p.x = 1;", "const {['trans' + 'lation']: p} = t; p.x = 1;",
      "const {children: [, {translation = 0}]} = g; translation.x = 1;",
      "(({translation: p}) => { p.x = 1; })(t);", "[t.translation] = [[1, 0, 0]];",
      "[[, t.translation.x], a] = [[0, 1], 2];", "({a: t.translation.x} = {a: 1});",
      "if (true) {} [t.translation.x] = [1];", "for (t.translation.x of [1]);",
      "for ([t.translation.x] of [[1]]);", "`${t.translation.x = 1}`;",
      "Object.assign(t, {translation: [1, 0, 0]});", "Reflect.set(t.translation, 'x', 1);",
      "t.__lookupSetter__('translation').call(t, [1, 0, 0]);", "g.children[1].translation.x = 1;",
      "var i = 1; g.children[i].translation.x = 1;",
      "var o = {children: t}, k = 'translation'; o.children[k].x = 1;",
      "(function (unused) { unused['trans' + 'lation'].x = 1; })(t);",
      "g.children.forEach((c, i) => { c.translation.x = i; });",
      "Browser.currentScene.getNamedNode('T').translation.x = 1;",
      "var n = 't'; Browser.currentScene.getNamedNode(n.toUpperCase()).translation.x = 1;",
      "Browser.currentScene['get' + 'NamedNode']('T').translation.x = 1;",
      "Browser.currentScene.rootNodes[0].children[1].translation.x = 1;",
      "var m = new VrmlMatrix(); m[3][0] = 1; m.getTransform(t.translation);",
      "var r = /'/; t.translation.x = 2 / 2; // it's\n",
      "if (true) /'/.test(''); t.translation.x = 1; // '\n",
      "{} /'/.test(''); t.translation.x = 1; // '\n", "<!-- '\n t.translation.x = 1; // '\n");
  INFO(code);
  CHECK(sampleScenePosition(makeDirectScriptXml(code)) == glm::dvec3(1, 0, 0));
}

TEST_CASE("a Script that cannot affect a row does not run") {
  const std::string code =
      GENERATE("", "var p = t.translation.x;", "var p = t.translation;", "t.bboxSize = [1, 1, 1];",
               "// t.translation = 0\n", "var n = g.children.length; a = []; a[n] = 1;",
               "a = []; for (let i = 0; i < 2; i++) a[2 * i + 1] = a[Math.floor(i / 2)];",
               "g.translation = 0;", "g.children[0].visible = false;",
               "const {translation} = t; let s = `${translation?.x}`;");
  INFO(code);
  CHECK(capturePrintedText(makeDirectScriptXml("print('ran'); throw 1;" + code)).empty());
}

TEST_CASE("a Script runs only for the rows that it can reach") {
  const std::string scene =
      makeDirectScriptXml("print('ran'); g.children[0].translation = [1, 1, 1];");
  CHECK(capturePrintedText(scene) == "ran\n");
  CHECK(capturePrintedText(scene, 0, {.nodes = {"T"}}).empty());
}

TEST_CASE("scenes with Scripts move alike with and without the analysis") {
  std::vector<std::filesystem::path> directories{getProjectPath("scenes"),
                                                 getProjectPath("tests/conformance")};
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread is running.
  if (const char* extra = std::getenv("ORRERY_SCRIPT_SCENES")) directories.emplace_back(extra);
  int sceneCount = 0;
  for (const std::filesystem::path& directory : directories) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(directory)) {
      const std::filesystem::path extension = entry.path().extension();
      if (extension != ".x3d" && extension != ".x3dv" && extension != ".wrl") continue;
      INFO(entry.path());
      bool hasScripts = false;
      (void)captureErrorCode(
          [&] { hasScripts = loadSceneFile(entry.path(), {})->creationLog != nullptr; });
      if (!hasScripts) continue;
      ++sceneCount;
      checkAgainstDisabledAnalysis(
          [&](ScriptAnalysis analysis) { return loadSceneFile(entry.path(), {}, analysis); });
    }
  }
  CHECK(sceneCount >= 2);
}

TEST_CASE("Scripts share compiled code only where they cannot observe it") {
  const auto [code, isShared] = GENERATE(table<std::string, bool>(
      {{"function f(v) { out = new SFVec3f(#, v, 1e-2); }", true},
       {"var n = #, m = .5; function f() { for (let i = 0; i < 2; ++i) { n += m; } out.x = n; }",
        true},
       {"function f(v) { const p = {x: #, y: Math.random(), z: Math.PI}; out = p; }", true},
       {"function f(v) { g.children[#].scale = [v, 1, 1]; }", true},
       {"function f() { out.x = typeof n == 'number' ? ++n : n = #; }", false},
       {"function h() { var n; } function initialize() { n = #; } function f() { out.x = ++n; }",
        false},
       {"var a = 1\n b = 2, n = #; function f() { out.x = ++n; }", false},
       {"Math.n = #; function f() { out.x = ++Math.n; }", false},
       {"function f(out) { this.out.x = out + #; }", false}}));
  INFO(code);
  const std::string nodes = makeScriptArrayXml(16, code);
  const Scene scene = parseScene(nodes);
  const auto& entry = getGraph(scene).creationLog->scripts.getEntries().begin()->second;
  CHECK(entry.sharedTemplate.has_value() == isShared);
  checkNodesAgainstDisabledAnalysis(nodes);
}

TEST_CASE("the access sets of Scripts that index one Group have linear total size") {
  constexpr int scriptCount = 200;
  const std::string nodes = makeScriptArrayXml(
      scriptCount, "function f(v) { var i = #; g.children[i].scale.x = i * v; }");
  Simulation simulation = play(nodes, {.fps = {1, 1}, .nodes = {"T150"}});
  std::size_t fieldCount = 0;
  for (const auto& [node, entry] : getGraph(simulation.scene()).creationLog->scripts.getEntries()) {
    const AccessSet* accessSet = InternalAccess::getDependencies(simulation).findAccessSet(node);
    fieldCount += accessSet->reads.size() + accessSet->writes.size();
  }
  CHECK(fieldCount < 10 * std::size_t{scriptCount});
  simulation.seek(2);
  CHECK(simulation.worldFromLocal("T150")[0][0] == 75);
}
