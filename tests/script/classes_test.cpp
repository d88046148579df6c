#include <numbers>

#include "script/script_fixtures.hpp"

using namespace orrery;
using namespace orrery::test;

namespace {
constexpr double pi = std::numbers::pi;
}

TEST_CASE("vectors of each size implement arithmetic") {
  checkNumbers("new SFVec3f(1)", {1, 0, 0});
  checkNumbers("new SFVec2f(1, 2).add(new SFVec2f(3, 4)).multiply(2)", {8, 12});
  checkNumbers("new SFVec4d(1, 2, 3, 4).subtract(new SFVec4d(1, 1, 1, 1)).divide(2)",
               {0, 0.5, 1, 1.5});
  checkNumbers("new SFVec3f(1, 0, 0).cross(new SFVec3f(0, 1, 0)).negate()", {0, 0, -1});
  checkNumbers("v = new SFVec3d(2, 3, 6); [v.length(), v.dot(v), v.distance(v.negate())]",
               {7, 49, 14});
  checkNumbers("[new SFVec2d(3, 4).normalize(), new SFVec2d().normalize()]", {0.6, 0.8, 0, 0});
  checkNumbers("v = new SFVec2f(2, -4); [v.multVec(v), v.divVec(v), v.inverse(), v.abs()]",
               {4, 16, 1, 1, 0.5, -0.25, 2, 4});
  checkNumbers(
      "a = new SFVec2f(0, 4); b = new SFVec2f(2, 0); [a.lerp(b, 0.25), a.min(b), a.max(b)]",
      {0.5, 3, 0, 0, 2, 4});
  checkNumbers("v = new SFVec4f(); v.w = 4; v[1] = 2; c = v.copy(); c.x = 1; [v, c[3], c.y]",
               {0, 2, 0, 4, 4, 2});
  CHECK(
      evaluateToString(
          "v = new SFVec3f(); [v instanceof SFVec3f, v instanceof SFVec3d, v.equals(v.copy())]") ==
      "true,false,true");
}

TEST_CASE("rotations are right-handed, and a product applies its first factor first") {
  const std::string quarter = "z = new SFRotation(0, 0, 2, Math.PI / 2); X = new SFVec3f(1, 0, 0);";
  checkNumbers("new SFRotation()", {0, 0, 1, 0});
  checkNumbers(quarter + "[z.multVec(X), z.inverse().multVec(X)]", {0, 1, 0, 0, -1, 0});
  checkNumbers(quarter + "z.multiply(new SFRotation(X, Math.PI / 2)).multVec(X)", {0, 0, 1});
  checkNumbers(quarter + "new SFRotation(X, new SFVec3f(0, 0, -5))", {0, 1, 0, pi / 2});
  checkNumbers(quarter + "new SFRotation().slerp(z, 0.5)", {0, 0, 1, pi / 4});
  checkNumbers(quarter + "z.setAxis(X); z.angle = 1; [z.getAxis(), z[3]]", {1, 0, 0, 1});
  checkNumbers(quarter + "r = new SFRotation(); r.setMatrix(z.getMatrix()); [r, z.getMatrix()[1]]",
               {0, 0, 1, pi / 2, 1});
}

TEST_CASE("a colour's hue is in radians") {
  checkNumbers("new SFColor(0, 0.5, 0).getHSV()", {2 * pi / 3, 1, 0.5});
  checkNumbers("c = new SFColor(); c.setHSV(Math.PI, 0.5, 1); [c.r, c.g, c.b]", {0.5, 1, 1});
  checkNumbers("c = new SFColorRGBA(); c.setHSVA(0, 1, 1, 0.25); [c, c.getHSVA()[3]]",
               {1, 0, 0, 0.25, 0.25});
  checkNumbers("new SFColor(1, 0, 0).lerp(new SFColor(0, 1, 0), 0.5)", {1, 1, 0});
}

TEST_CASE("matrices act on row vectors, with the translation in their last row") {
  const std::string type = GENERATE("VrmlMatrix", "SFMatrix4f", "SFMatrix4d");
  const std::string given = fmt::format(
      "V = SFVec3f; X = new V(1, 0, 0); m = new {0}(); s = new {0}();"
      "m.setTransform(new V(1, 2, 3), new SFRotation(0, 0, 1, Math.PI / 2));"
      "s.setTransform(null, null, new V(2, 2, 2));",
      type);
  checkNumbers(given + "m", {0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1});
  checkNumbers(given + "[m.multVecMatrix(X), m.multDirMatrix(X), m.transpose().multMatrixVec(X)]",
               {1, 3, 3, 0, 1, 0, 1, 3, 3});
  checkNumbers(given + "[m.multRight(s).multVecMatrix(X), m.multLeft(s).multVecMatrix(X)]",
               {2, 6, 6, 1, 4, 3});
  checkNumbers(given + "[m.inverse().multVecMatrix(new V(1, 3, 3)), s.determinant()]",
               {1, 0, 0, 8});
  checkNumbers(given +
                   "t = new V(); r = new SFRotation(); k = new V();"
                   "m.multLeft(s).getTransform(t, r, k); [t, r, k]",
               {1, 2, 3, 0, 0, 1, pi / 2, 2, 2, 2});
}

TEST_CASE("getTransform undoes setTransform, through skew, mirrors and zero scales") {
  const std::string scale = GENERATE("2, 3, 5", "2, -3, 5", "2, 0, 5", "0, 0, 5", "0, 0, 0");
  checkNumbers(
      "V = SFVec3f; R = SFRotation; m = new SFMatrix4d(); n = m.copy(); c = new V(4, 5, 6);"
      "m.setTransform(new V(1, 2, 3), new R(1, 2, 3, 1), new V(" +
          scale +
          "), new R(3, 1, 1, 2), c);"
          "t = new V(); r = new R(); s = new V(); o = new R();"
          "m.getTransform(t, r, s, o, c); n.setTransform(t, r, s, o, c);"
          "for (error = i = 0; i != 16; ++i) error += Math.abs(m[i] - n[i]); [error, t]",
      {0, 1, 2, 3});
}

TEST_CASE("a VrmlMatrix has rows, and a 3x3 matrix works in the plane") {
  checkNumbers(
      "m = new VrmlMatrix(); m[3][0] = 5; [m.multVecMatrix(new SFVec3f()), m.inverse()[3][0]]",
      {5, 0, 0, -5});
  checkNumbers(
      "m = new SFMatrix3f(); m.setTransform(new SFVec2f(1, 2), Math.PI / 2, new SFVec2f(3, 1));"
      "[m, m.multVecMatrix(new SFVec2f(1, 0))]",
      {0, 3, 0, -1, 0, 0, 1, 2, 1, 1, 5});
}

TEST_CASE("lists grow with zeros, convert their elements, and have Array's methods") {
  checkNumbers("a = new MFInt32(1.9, -1.9); a[3] = 7; [a, a.length]", {1, -1, 0, 7, 4});
  checkNumbers("a = new MFRotation(); a.length = 1; a[0].angle = 2; a", {0, 0, 1, 2});
  checkNumbers(
      "a = new MFFloat(3, 1, 2); a.push(0); a.sort(); a.splice(1, 1); [a.pop(), a.shift(), a]",
      {3, 0, 2});
  checkNumbers(
      "v = new SFVec2f(1, 2); a = new MFVec2f(v, v.negate()); v.x = 9;"
      "t = a[0]; a[0] = a[1]; a[1] = t; a",
      {-1, -2, 1, 2});
  checkNumbers("a = new MFTime(4, 5); n = []; for (i in a) n.push(i); [n, a.indexOf(5)]",
               {0, 1, 1});
  CHECK(evaluateToString(
            "a = new MFString(1, true); [typeof a[0], a[2], a instanceof MFString, a]") ==
        "string,,true,\"1\" \"true\"");
}

TEST_CASE("an image has a size and pixels") {
  checkNumbers(
      "i = new SFImage(2, 1, 3, new MFInt32(255, 0)); i.array[1] = 9; [i.x, i.height, i.comp, i]",
      {2, 1, 3, 2, 1, 3, 255, 9});
}

TEST_CASE("a value of the wrong type is a TypeError that names both types") {
  const auto [statement, expected] = GENERATE(table<std::string, std::string>(
      {{"out = 5", "5"}, {"out = new SFVec2f()", "an SFVec2f"}, {"out.add()", "undefined"}}));
  CHECK(evaluateToString("try {" + statement +
                         "} catch (e) { [e instanceof TypeError, e.message] }") ==
        "true,expected an SFVec3f, but got " + expected);
}

TEST_CASE("a four-component vector defaults to a homogeneous point") {
  checkNumbers("[new SFVec4f(), new SFVec4d(1, 2, 3)]", {0, 0, 0, 1, 1, 2, 3, 1});
  checkNumbers("a = new MFVec4f(); a.length = 1; a", {0, 0, 0, 1});
}

TEST_CASE("X3DMatrix3 and X3DMatrix4 are indexed by row and column") {
  checkNumbers("m = new X3DMatrix4(); m[3][0] = 5; m.multVecMatrix(new SFVec3f())", {5, 0, 0});
  checkNumbers("m = new X3DMatrix4(); m[3] = [1, 2, 3, 1]; m.inverse()[3]", {-1, -2, -3, 1});
  checkNumbers(
      "m = new X3DMatrix3(0, 1, 0, -1, 0, 0, 4, 5, 1);"
      "[m[2][1], m.multVecMatrix(new SFVec2f(1, 0)), m.transpose()[1][2], m.multLeft(m)[0][0]]",
      {5, 4, 6, 5, -1});
  checkNumbers(
      "t = new SFVec2f(); r = new SFVec3f(); s = new SFVec2f();"
      "new X3DMatrix3(0, 2, 0, -3, 0, 0, 4, 5, 1).getTransform(t, r, s); [t, r.z, s]",
      {4, 5, pi / 2, 2, 3});
}

TEST_CASE("a long list behaves like a short one") {
  std::string values;
  for (int index = 0; index < 100; ++index) values += fmt::format("{} 0 0 ", index);
  const auto [statements, expected] = GENERATE(table<std::string, std::string>(
      {{"print(list.length, list[99].x, list[100], list[3] === list[3])", "100 99 undefined true"},
       {"print([...list].reduce((sum, v) => sum + v.x, 0), list[7].x)", "4950 7"},
       {"print(Object.keys(list).length, 99 in list, Array.isArray(list))", "100 true true"},
       {"list[5].y = 2; list.reverse(); list.pop(); print(list.length, list[94])", "99 5 2 0"}}));
  CHECK(capturePrintedText(makeScriptedTransformXml(
            statements, {"initializeOnly MFVec3f list " + values})) == expected + "\n");
}

TEST_CASE("assigning to a component of an element past the end grows the list") {
  const std::size_t length = GENERATE(0, 2, 100);
  const std::string assignment = GENERATE("list[n + 1].y = 7", "list[n + 1][1] = 7");
  std::string values;
  for (std::size_t index = 0; index < length; ++index) values += " 1 1 1";
  CHECK(capturePrintedText(makeScriptedTransformXml(
            "n = list.length;" + assignment + "; print(list.length - n, list[n], list[n + 1])",
            {"initializeOnly MFVec3f list" + values})) == "2 0 0 0 0 7 0\n");
}

TEST_CASE("Browser describes the run") {
  CHECK(evaluateToString("[Browser.getName(), Browser.currentFrameRate, Browser.getCurrentSpeed(),"
                         "Browser.getWorldURL(), Browser.currentScene.specificationVersion]") ==
        "orrery,60,0,test.x3d,4.0");
  CHECK(evaluateToString(
            "[out.getType() == X3DConstants.SFVec3f, out.getType() == X3DConstants.SFVec3d]") ==
        "true,false");
}

TEST_CASE("Browser lists the supported components and profiles") {
  CHECK(evaluateToString("Browser.supportedComponents.find((c) => c.name == 'Scripting').level") ==
        "1");
  CHECK(evaluateToString("p = Browser.supportedProfiles.find((p) => p.name == 'Core');"
                         "[p.components.length, p.components[0] instanceof ComponentInfo]") ==
        "1,true");
}

TEST_CASE("the scene lists its PROTOs, routes, names and metadata") {
  std::string printed;
  const Scene scene = Scene::fromString(R"(#X3D V3.3 utf8
    PROFILE Immersive COMPONENT Followers:1 META "title" "Test"
    PROTO Arm [ inputOutput SFFloat size 2 ] { Group {} }
    EXTERNPROTO Leg [] "leg.x3d"
    DEF T Transform {} DEF U Transform {} EXPORT U AS Public
    DEF S Script { outputOnly SFVec3f out url "ecmascript:
      const scene = Browser.currentScene, [arm] = scene.protos, [route] = scene.routes;
      print(scene.profile.name, scene.components[0].name, scene.getMetaData('title'), scene.encoding);
      print(arm.name, arm.fields[0].name, arm.fields[0].dataType == X3DConstants.SFFloat,
            arm.newInstance().size, scene.externprotos[0].urls[0]);
      print(route.sourceField, route.destinationNode === scene.getNamedNode('T'),
            scene.getExportedNode('Public').getNodeName());
      scene.deleteRoute(route);
      scene.setMetaData('title', 'Other');
      print(scene.routes.length, scene.getMetaData('title'), scene instanceof X3DScene);" }
    ROUTE S.out TO T.translation)");
  Simulation(scene, {.onPrint = [&](std::string_view text) { printed += text; }}).seek(0);
  CHECK(printed ==
        "Immersive Followers Test VRML\nArm size true 2 leg.x3d\nout true U\n0 Other true\n");
}

TEST_CASE("JSON.stringify gives the components of a tuple by name") {
  CHECK(evaluateToString("JSON.stringify([new SFVec2f(1, 2), new SFColor(0, 1, 0.5)])") ==
        R"([{"x":1,"y":2},{"r":0,"g":1,"b":0.5}])");
}
