#include "script/script_fixtures.hpp"

using namespace orrery;
using namespace orrery::test;

TEST_CASE("an exception is reported at its line in the scene file") {
  const std::string statement =
      GENERATE("missing();", "throw 'own text';", "out.add(1);", "eval('\\n\\nnull.x');",
               "var = 1;", "(async () => missing())();", "Promise.reject(new Error());");
  INFO(statement);
  const std::string scene =
      "\n" + makeScriptedTransformXml("\nfunction initialize() {\n  " + statement + "\n}");
  CHECK(formatCodesAndLocations(captureDiagnostics([&] { play(scene).seek(0); })) ==
        "script-error 4:3");
}

TEST_CASE("lines are counted in a url, with any line ending, and in a file of code") {
  const TemporaryDirectory directory;
  directory.write("code.js", "\n\n\n\n\nmissing();");
  const auto captureError = [&](const std::string& url) {
    const auto file =
        directory.write("s.x3d", "<Scene><Transform DEF='T'/><Script DEF='S'\n url='" + url + "'>" +
                                     makeFieldXml("outputOnly SFVec3f out") + "</Script>" +
                                     route("S.out", "T.translation") + "</Scene>");
    return formatCodesAndLocations(
        captureDiagnostics([&] { Simulation(Scene::fromFile(file)).step(); }));
  };
  CHECK(captureError("\"ecmascript: // one\r\n// two\r\nmissing();\"") == "script-error 4:1");
  CHECK(captureError("\"ecmascript:&#10;&#10;missing();\"") == "script-error 2:29");
  CHECK(captureError("\"code.js\"") == "script-error 6:1");
  CHECK(captureError("\"absent.js\"") == "missing-script 2:2");
  CHECK(captureError("\"Mover.class\"") == "script-language 2:2");
}

TEST_CASE("a faulty Script stops the run only if it can affect a row") {
  const std::string start =
      GENERATE("url='\"Mover.class\"'", "url='\"absent.js\"'", "url='\"ecmascript: var = ;\"'",
               "url='\"ecmascript: throw 1;\"'");
  const auto scene = [&](std::string_view target) {
    return "<Transform DEF='T'><Shape><Box DEF='B'/></Shape></Transform><PointLight "
           "DEF='L'/><Script DEF='S' " +
           start + ">" + makeFieldXml("outputOnly SFVec3f out") + "</Script>" +
           route("S.out", target);
  };
  CHECK(captureSceneErrorCode(scene("L.location")).empty());
  CHECK(captureSceneErrorCode(scene("T.translation")).contains("script"));
}

TEST_CASE("a Script in another language could write to any node that it holds") {
  const auto scene = [](std::string_view directOutput) {
    return fmt::format(
        "<Transform DEF='T'/><Script url='\"A.class\"' directOutput='{}'>{}</Script>", directOutput,
        makeFieldXml("initializeOnly SFNode t Transform USE T"));
  };
  CHECK(captureSceneErrorCode(scene("true")) == "script-language");
  CHECK(captureSceneErrorCode(scene("false")).empty());
}

TEST_CASE("when errors are tolerated, a Script continues after an exception, as in a browser") {
  int warnings = 0;
  Simulation simulation =
      play(makeScriptedTransformXml("function prepareEvents() { out.x++; missing(); out.y++; }"),
           {.keepGoing = true, .onWarning = [&](const Diagnostic&) { ++warnings; }});
  CHECK(samplePosition(simulation, "T", 1) == glm::dvec3(61, 0, 0));
  CHECK(warnings == 1);
}

TEST_CASE("NaN is never sent towards a row") {
  CHECK(captureSceneErrorCode(makeScriptedTransformXml("out.x = 0 / 0;")) == "script-value");
  CHECK(captureSceneErrorCode(
            makeScriptedTransformXml("spare = 0 / 0;", {"outputOnly SFFloat spare"}))
            .empty());
}

TEST_CASE("an infinite loop is stopped, whatever it catches") {
  CHECK(captureSceneErrorCode(makeScriptedTransformXml(
            "while (true) try { while (true) {} } catch (e) {} finally { continue; }")) ==
        "script-runaway");
}

TEST_CASE("unbounded recursion, allocation and output are stopped") {
  const std::string code = GENERATE("function f() { try { f(); } finally { f(); } } f();",
                                    "(function f() { [0].forEach(f); })();",
                                    "var a = []; while (true) a.push(new Uint8Array(1e7));",
                                    "while (true) print('text');");
  INFO(code);
  CHECK(captureSceneErrorCode(makeScriptedTransformXml(code)) == "script-runaway");
}

TEST_CASE("a regular expression that backtracks exponentially is stopped") {
  CHECK(captureSceneErrorCode(makeScriptedTransformXml("/^(a+)+$/.test('a'.repeat(60) + 'b');")) ==
        "script-runaway");
}

TEST_CASE("a budget ends at the same step in every run, and stops only its Script") {
  const std::string scene =
      "<Transform DEF='U'/>" +
      makeScriptXml("R", {"outputOnly SFVec3f o"}, "function prepareEvents() { o.x++; }") +
      route("R.o", "U.translation") +
      makeScriptedTransformXml("function prepareEvents() { for (let i = 0; ; ++i) print(i); }");
  const std::string printed = capturePrintedText(scene, 1, {.keepGoing = true});
  CHECK(printed.starts_with("0\n1\n"));
  CHECK(printed.size() == capturePrintedText(scene, 0, {.keepGoing = true}).size());
  Simulation simulation = play(scene, {.keepGoing = true});
  CHECK(samplePosition(simulation, "U", 1).x == 61);
}

TEST_CASE("budgets allow substantial work, and apply to each call") {
  CHECK(sampleScenePosition(
            makeScriptedTransformXml("for (var i = 0, n = 0; i < 1e6; ++i) n += i % 3; out.x = n;"))
            .x == 999999);
  // 1.2 GB of garbage in all, in cycles that only a collection frees.
  CHECK(sampleScenePosition(
            makeScriptedTransformXml(
                "function prepareEvents() { var a = [new Uint8Array(2e7)]; a.push(a); out.x++; }"),
            1)
            .x == 61);
}

TEST_CASE("a Script that sends itself events without end is stopped") {
  CHECK(captureSceneErrorCode(makeScriptedTransformXml(
            "function again() { self.again = true; } again();",
            {"inputOnly SFBool again", "initializeOnly SFNode self Script USE S"})) ==
        "script-runaway");
}

TEST_CASE("a Script has no access to files, the network or the wall clock") {
  const std::string name = GENERATE("require", "fetch", "XMLHttpRequest", "process", "load", "Intl",
                                    "WebAssembly", "SharedArrayBuffer", "WeakRef", "performance");
  CHECK(evaluateToString("typeof " + name) == "undefined");
}

TEST_CASE("an error in code that many Scripts share quotes the author's text") {
  std::string nodes;
  for (int index = 0; index < 20; ++index) {
    const std::string name = std::to_string(index);
    nodes += fmt::format("<Transform DEF='T{}'/>", index);
    nodes += makeScriptXml("S" + name, {"outputOnly SFVec3f out", "initializeOnly MFVec3f list"},
                           "function initialize() { out.x = list[3].x; }");
    nodes += route("S" + name + ".out", "T" + name + ".translation");
  }
  CHECK_THAT(captureErrorMessage([&] { play(nodes).seek(0); }), ContainsSubstring(" list[3] "));
}
