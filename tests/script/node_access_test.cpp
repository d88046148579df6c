#include "script/script_fixtures.hpp"

using namespace orrery;
using namespace orrery::test;
using glm::dvec3;

TEST_CASE("a field's name can come from a string field") {
  CHECK(sampleScenePosition(
            makeDirectScriptXml("t[which].x = 1;", "initializeOnly SFString which translation"))
            .x == 1);
}

TEST_CASE("a Script reads the current value of a field that an interpolator drives") {
  const std::string scene =
      makeDirectScriptXml("function f() { t.translation = g.children[0].translation.multiply(2); }",
                          "inputOnly SFVec3f f") +
      "<PositionInterpolator DEF='P' key='0 1' keyValue='0 0 0 4 0 0'/>" +
      makeClockXml("P.set_fraction") + route("P.value_changed", "U.translation") +
      route("U.translation_changed", "S.f");
  CHECK(sampleScenePosition(scene, 0.25) == dvec3(2, 0, 0));
}

TEST_CASE("a node can reach a Script by a ROUTE, or through another Script's field") {
  const std::string receiver = makeScriptXml("R", {"inputOnly SFNode take"},
                                             "function take(node) { node.translation.y = 5; }");
  CHECK(sampleScenePosition(makeDirectScriptXml("given = t;", "outputOnly SFNode given") +
                            receiver + route("S.given", "R.take"))
            .y == 5);
  CHECK(sampleScenePosition(
            receiver + makeDirectScriptXml("r.take = t;", "initializeOnly SFNode r Script USE R"))
            .y == 5);
}

TEST_CASE("a node is one object, and reports its name and type") {
  CHECK(capturePrintedText(makeDirectScriptXml(
            "t.scale.x = 1; print(g.children[1] === t, t.getNodeName(), t.getNodeTypeName(),"
            "t.metadata, t.nothing, 'center' in t, t instanceof SFNode);")) ==
        "true T Transform null undefined true true\n");
}

TEST_CASE("a Script starts a timer by writing to it") {
  const std::string scene =
      "<Transform DEF='T'/><TimeSensor DEF='C' startTime='-5'/>"
      "<PositionInterpolator DEF='P' key='0 1' keyValue='0 0 0 4 0 0'/>" +
      route("C.fraction_changed", "P.set_fraction") + route("P.value_changed", "T.translation") +
      makeScriptXml("S", {"initializeOnly SFNode c TimeSensor USE C"},
                    "function initialize(time) { c.startTime = time + 2; }");
  CHECK(sampleScenePosition(scene, 1.5).x == 0);
  CHECK(sampleScenePosition(scene, 2.5).x == 2);
}

TEST_CASE("addRoute and deleteRoute take effect at once") {
  const std::string parts =
      "<Transform DEF='T'/><PositionInterpolator DEF='P' key='0 1' keyValue='0 0 0 4 0 0'/>" +
      makeClockXml("P.set_fraction");
  const std::string ends =
      "scene.getNamedNode('P'), 'value_changed', scene.getNamedNode('T'), 'set_translation'";
  const std::string added =
      parts +
      makeScriptXml(
          "S", {},
          fmt::format("var scene = Browser.currentScene, added; function prepareEvents(time) {{"
                      "if (time == 0.25) added = scene.addRoute({}); if (time > 0.5) "
                      "scene.deleteRoute(added); }}",
                      ends));
  CHECK(sampleScenePosition(added, 0.2).x == 0);
  CHECK(sampleScenePosition(added, 0.25).x == 1);
  CHECK(sampleScenePosition(added, 0.75).x == 2);
  const std::string deleted =
      parts + route("P.value_changed", "T.translation") +
      makeScriptXml(
          "S", {},
          fmt::format("var scene = Browser.currentScene;"
                      "function prepareEvents(time) {{ if (time > 0.5) Browser.deleteRoute({}); }}",
                      ends));
  CHECK(sampleScenePosition(deleted, 0.75).x == 2);
}

TEST_CASE("a Script can route a sensor to itself, and an invalid route is an exception") {
  const auto scene = [](std::string_view output) {
    return "<TimeSensor DEF='C' loop='true'/>" +
           makeScriptedTransformXml(
               fmt::format("Browser.addRoute(c, '{}', this, 'f'); function f(v) {{ out.x = v; }}",
                           output),
               {"initializeOnly SFNode c TimeSensor USE C", "inputOnly SFFloat f"});
  };
  CHECK(sampleScenePosition(scene("fraction_changed"), 0.5).x == 0.5);
  CHECK(captureSceneErrorCode(scene("time")) == "script-error");
  CHECK(captureSceneErrorCode(scene("fractoin")) == "script-error");
}

TEST_CASE("for-in lists the fields of a node") {
  CHECK(sampleScenePosition(makeDirectScriptXml(
            "for (const name in t) if (/^trans/.test(name)) t[name].x += 1;")) == dvec3(1, 0, 0));
}
