#include <fmt/format.h>

#include <algorithm>

#include "formats/loading.hpp"
#include "orrery/inspect.hpp"

namespace orrery::test {
namespace {

std::string makePage(std::string_view nodes, std::string_view after = "") {
  return fmt::format(
      "<!DOCTYPE html><meta charset=utf-8><body><x3d><scene>\n{}\n</scene></x3d>\n{}", nodes,
      after);
}

/// The labels, each followed by '<' and the label of its parent.
std::string formatHierarchy(const Scene& scene) {
  std::string text;
  for (std::size_t row = 0; row < scene.rowCount(); ++row) {
    text += (row == 0 ? "" : " ") + scene.label(row);
    if (const auto parent = scene.parent(row)) text += '<' + scene.label(*parent);
  }
  return text;
}

/// Enough for the scene to be parsed as XML if it can be.
std::string makeLargeFiller() {
  return "<worldinfo title='" + std::string(70'000, 'x') + "'></worldinfo>";
}

}  // namespace

TEST_CASE("HTML elements nest as in a browser, in small and large pages") {
  const auto [nodes, expected] = GENERATE(table<std::string, std::string>({
      {"<transform id=A><transform id=B></transform></transform>", "A B<A"},
      {"<Transform id='A'></Transform><TRANSFORM id='B'></TRANSFORM>", "A B"},
      {"<transform id='A'/><transform id='B'></transform>", "A B<A"},
      {"<transform id='A'><shape><box/></shape></TRANSFORM><transform id='B'></transform>", "A B"},
      {"<transform id='A'><group></transform><transform id='B'></transform>", "A B"},
      {"<transform id='A'></x></y></z></w><transform id='B'></transform></transform><transform "
       "id='C'>",
       "A B<A C"},
      {"<transform id='A'><!-- </transform> --><transform id='B'></transform></transform>",
       "A B<A"},
      {"<transform id='A' title='</transform>'><br><transform id='B'></transform></transform>",
       "A B<A"},
      {"<textarea><transform id='A'></transform></textarea><transform id='B'></transform>", "B"},
      {"<template><transform id='A'></transform></template><transform id='B'></transform>", "B"},
      {"<transform id='A&amp;&eacute;'></transform>", "A&\u00E9"},
      {"<transform\r\nDEF='A' DEF2\r\n>\r\n</transform\r\n>", "A"},
  }));
  const std::string filler = GENERATE(std::string(), makeLargeFiller());
  CAPTURE(nodes, filler.size());
  CHECK(formatHierarchy(Scene::fromString(makePage(filler + nodes))) == expected);
}

TEST_CASE("a scene in a comment, a script or a code sample of a page is not played") {
  const std::string scene =
      "<x3d><scene>" + makeLargeFiller() + "<transform id='Hidden'></transform></scene></x3d>";
  const std::string after =
      GENERATE_COPY("<!--" + scene + "-->", "<script type=text/template>" + scene + "</script>",
                    std::string("<pre>&lt;x3d>&lt;scene></pre>"));
  CHECK(listLabels(Scene::fromString(makePage("<transform id=A></transform>", after))) ==
        Labels{"A"});
}

TEST_CASE("errors are located in the page, also after a large scene") {
  const std::string filler = GENERATE(std::string(), makeLargeFiller());
  CHECK(formatLoadErrors(makePage(filler + "\n<transform scale='1 1'></transform>",
                                  "<x3d><scene><transform scal=1></transform></scene></x3d>")) ==
        "bad-value 3:12; unknown-field 5:24");
}

TEST_CASE("a page that is truncated inside its scene is an error") {
  const std::string page = makePage("<transform id='A'><!-- c --></transform>");
  for (std::size_t size = page.find("<x3d>"); size < page.find("</scene>") + 8; ++size) {
    CAPTURE(size);
    CHECK(captureLoadErrors(page.substr(0, size)).size() == 1);
  }
}

TEST_CASE("check warns of a self-closing tag") {
  CHECK(formatCodesAndLocations(check(Scene::fromString(makePage("<transform/>")))) ==
        "self-closing-tag 2:1");
}

TEST_CASE("every scene of a page plays, with its own names, in HTML and XHTML") {
  const TemporaryDirectory directory;
  directory.write("part.x3d", "<Scene><Transform DEF='A' translation='3 0 0'/></Scene>");
  const std::string embedded = "<x3d><scene><transform DEF='A'></transform></scene></x3d>";
  const std::string linked = "<x3d-canvas src='part.x3d'></x3d-canvas>";
  const std::string name = GENERATE("page.html", "page.xhtml");
  const auto loadPage = [&](const std::string& body) {
    return Scene::fromFile(directory.write(name, "<html><body>" + body + "</body></html>"));
  };
  CHECK(listLabels(loadPage(embedded + "<x3d-canvas>" + embedded + "</x3d-canvas>" + linked)) ==
        Labels{"A", "Scene#2/A", "Scene#3/A"});
  Simulation simulation(loadPage(linked + embedded));
  CHECK(listLabels(simulation.scene()) == Labels{"A", "Scene#2/A"});
  CHECK(simulation.field("A.translation").vec3() == glm::dvec3(3, 0, 0));
}

TEST_CASE("a page has X_ITE's units and Script nodes, and X3DOM's colours") {
  Simulation simulation(Scene::fromString(R"(<!doctype html><x3d-canvas><X3D><head>
    <unit category='length' name='km' conversionFactor='1000'></unit></head><Scene>
    <Transform DEF='A' translation='1 0 0' translation='2 0 0'></Transform>
    <Material DEF='M' diffuseColor='Teal' emissiveColor='#f03'></Material>
    <script type='model/x3d+xml' DEF='S'><field name='n' type='SFInt32' value='7'/>
      <![CDATA[ecmascript: function initialize() { n = n < 8 ? 9 : 0; }]]></script>
    </Scene></X3D></x3d-canvas>)"));
  CHECK(samplePosition(simulation, "A", 0).x == 1000);
  CHECK(simulation.field("M.diffuseColor").vec3() == glm::dvec3(0, 128, 128) / 255.0);
  CHECK(simulation.field("M.emissiveColor").vec3() == glm::dvec3(1, 0, 0.2));
  CHECK(simulation.field("S.n").integer() == 9);
}

TEST_CASE("page JavaScript is an error if it moves a requested row without user input") {
  const std::string move = "document.getElementById('e').setAttribute('translation', '1 0 0')";
  const auto script = [](const std::string& code) { return "<script>" + code + "</script>"; };
  const std::string function = script("function move() { " + move + " }");
  const auto [after, isError] = GENERATE_COPY(table<std::string, bool>({
      {script(move), true},
      {script("setInterval(() => " + move + ", 16)"), true},
      {function + script("requestAnimationFrame(move)"), true},
      {function + script("setTimeout('move()', 5)"), true},
      {function + script("window.onload = function() { move() }"), true},
      {function + script("addEventListener('load', move)"), true},
      {function + "<body onload='move()'>", true},
      {function + "<x3d><scene><timesensor onoutputchange='move()'></timesensor></scene></x3d>",
       true},
      {script("(function start() { " + move + " })()"), true},
      {script("var t = $('#e')\nvar f = () => { t.attr('rotation', r) }\nf()"), true},
      {script("for (const t of all) t.setFieldValue(`scale`, v)"), true},
      {script("scene.getNamedNode('Earth').translation.x += 1"), true},
      {script("document.querySelector('[DEF=Earth]').setAttribute(name, value)"), true},
      {script("scene.appendChild(document.createElement('Transform'))"), true},
      {script("x.runtime.enterFrame = function() { " + move + " }"), true},
      {script("scene.appendChild(document.createElement('ROUTE'))"), true},
      {script("var e = document.getElementById('e'); scene.appendChild(e.cloneNode(true))"), true},
      {script("sun.appendChild(document.getElementById('e'))"), true},
      {script("$('#e').remove()"), true},
      {script("document.getElementById('e').style.transform = 'rotateY(9deg)'"), true},
      {script("function set(n, f, v) { get(n).setAttribute(f, v) } set('e', 'scale', s)"), true},
      {"<style>p { color: red } /* spin */ x3d #e, a { -webkit-animation: spin 8s }</style>", true},
      {"<style>@media screen { transform { transform: scale(2) } }</style>", true},
      {"<style>#e:hover, #menu { transform: scale(2) } #e { text-transform: none }</style>", false},
      {script("var camera = {}; camera.rotation = 1; document.body.appendChild($('#menu')[0])"),
       false},
      {function, false},
      {function + "<button onclick='move()'>", false},
      {function + script("b.addEventListener('click', move); b.onkeydown = move; $(b).click(move)"),
       false},
      {script("onload = () => { $('#b').on('mousedown', () => { " + move + " }) }"), false},
      {function + "<x3d><scene><planesensor onoutputchange='move()'></planesensor></scene></x3d>",
       false},
      {script("// " + move + "\n/* " + move + " */ var quote = /'/"), false},
      {script("var m = document.getElementById('m'); m.setAttribute('scale', s)"), false},
      {script("document.getElementById('e').setAttribute('class', 'a'); $('#e').attr('scale')"),
       false},
      {script("canvas.style.scale = 2; options.scale = 2; if (t.translation == 1) {}"), false},
  }));
  CAPTURE(after);
  const Scene scene = Scene::fromString(
      makePage("<transform DEF=Earth id=e></transform><transform id=Sun></transform>", after));
  CHECK(captureErrorCode([&] { Simulation(scene, {.nodes = {"Earth"}}); }) ==
        (isError ? "page-script" : ""));
}

TEST_CASE("a ROUTE inside a self-closing one is an error only for its target") {
  const Scene scene = Scene::fromString(makePage(
      "<transform DEF=A></transform><transform DEF=B></transform><transform DEF=C></transform>"
      "<route fromNode=C fromField=scale toNode=A toField='scale'/>"
      "<route fromNode=C fromField=scale toNode=B toField='scale'/>",
      ""));
  CHECK(captureErrorCode([&] { Simulation(scene, {.nodes = {"A"}}); }).empty());
  CHECK(captureErrorCode([&] { Simulation(scene, {.nodes = {"B"}}); }) == "misplaced");
}

TEST_CASE("writing the value of a form control is not a write to an interpolator") {
  CHECK(formatLoadErrors(
            makePage(
                "<transform DEF=A></transform><positionInterpolator DEF=P></positionInterpolator>"
                "<route fromNode=P fromField=value_changed toNode=A toField=scale></route>",
                "<script>input.setAttribute('value', 1)</script>"))
            .empty());
}

TEST_CASE("the error for a local script file names the row, and spares other rows") {
  const TemporaryDirectory directory;
  directory.write("app.js", "\ndocument.getElementById('e').setAttribute('rotation', r)");
  const Scene scene = Scene::fromFile(directory.write(
      "page.html", makePage("<transform DEF=Earth id=e></transform><transform id=Sun></transform>",
                            "<script src=app.js></script>")));
  CHECK(captureErrorCode([&] { Simulation(scene, {.nodes = {"Sun"}}); }).empty());
  const std::vector<Diagnostic> errors = captureDiagnostics([&] { Simulation{scene}; });
  REQUIRE(formatCodesAndLocations(errors) == "page-script 2:30");
  CHECK(errors[0].location.file.ends_with("app.js"));
  CHECK_THAT(errors[0].message, ContainsSubstring("'Earth'"));
}

}  // namespace orrery::test
