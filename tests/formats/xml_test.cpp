#include <fmt/format.h>

#include <algorithm>

#include "formats/loading.hpp"

namespace orrery::test {
namespace {

glm::dvec3 loadBoxPosition(const std::string& text) {
  Simulation simulation(Scene::fromString(text, "test.x3d"));
  return samplePosition(simulation, "Box", 0);
}

std::string encodeUtf16(std::string_view ascii, bool bigEndian) {
  std::string bytes = bigEndian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char c : ascii) bytes += bigEndian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

}  // namespace

TEST_CASE("encoding, letter case and whitespace do not change a scene") {
  static const std::string clean =
      "<X3D><Scene><Transform DEF='Box' translation='1 2 .0001'/></Scene></X3D>";
  const std::string text = GENERATE(
      as<std::string>(), clean, "\xEF\xBB\xBF" + clean, encodeUtf16(clean, false),
      encodeUtf16(clean, true), "<?xml version='1.0' encoding='utf-16'?>" + clean,
      "\r\n<?xml version='1.0'?>\r\n<!DOCTYPE X3D PUBLIC 'a' 'b.dtd'>\r\n" + clean,
      std::string("<Scene><Transform DEF='Box'translation='+1. 2 1E-4'/></Scene>"),
      std::string("<x3d><scene><transform def='Box' TRANSLATION='1,\r\n2,\t1e-4,'/></scene></x3d>"),
      std::string("<Scene><Transform DEF=' Box ' translation='1&#32;2\xC2\xA0.0001' "
                  "onclick='f()'/></Scene>"),
      "<html><body><p>Look</p>" + clean + "</body></html>");
  CAPTURE(text);
  CHECK(loadBoxPosition(text) == glm::dvec3(1, 2, 1e-4));
}

TEST_CASE("a name in declared Latin-1 is the same name as in UTF-8") {
  const Scene scene = Scene::fromString(
      "<?xml version='1.0' encoding='ISO-8859-1'?><Scene><Transform DEF='T\xFCr'/></Scene>");
  CHECK(scene.label(0) == "T\xC3\xBCr");
}

TEST_CASE("columns count characters, after an inserted space or any line ending") {
  const std::string ending = GENERATE("\n", "\r\n", "\r");
  CHECK(formatLoadErrors("<Scene>" + ending +
                         "<Transform DEF='\xC3\xA9'center='0 0 0'scal='1 1 1'/></Scene>") ==
        "unknown-field 2:33");
}

TEST_CASE("a scanner window may end at any tag") {
  const std::string filler = GENERATE(
      as<std::string>(), "<!-- <Transform> <a> -->", "<Script><![CDATA[ a < b <c> ]]></Script>",
      "<WorldInfo title='<<<'/>", "<Group DEF='x'bboxSize='1 1 1'></Group>");
  std::string text = "<Scene>\n<Transform translation='1 0 0'>";
  for (int i = 0; i < 6000; ++i) text += filler + std::string(i % 7, ' ') + "\n";
  CHECK(
      loadBoxPosition(text + "<Transform DEF='Box' translation='1 0 0'/></Transform></Scene>").x ==
      2);
  CHECK(formatLoadErrors(text + "</Group></Scene>") == "syntax 6002:1");
}

TEST_CASE("XML that is truncated at any byte is an error on its last line") {
  const std::string complete =
      "<X3D>\n<Scene>\n<!-- c --><Transform DEF=\"A\" scale='1 1 "
      "1'>\n</Transform>\n</Scene>\n</X3D>";
  for (std::size_t size = 1; size < complete.size(); ++size) {
    CAPTURE(size);
    const std::string truncated = complete.substr(0, size);
    const auto lastLine = 1 + std::ranges::count(truncated.substr(0, size - 1), '\n');
    CHECK(captureLoadErrors(truncated).at(0).location.line == lastLine);
  }
}

TEST_CASE("a no-break space in a tag is the location of the syntax error") {
  CHECK(formatLoadErrors("<Scene>\u00A0<Transform\u00A0DEF='Box'/></Scene>") == "syntax 1:19");
}

TEST_CASE("a DTD entity is an error in an attribute and in element content") {
  const std::string dtd = "<!DOCTYPE X3D [<!ENTITY e '1 2 3'><!ENTITY f SYSTEM 'README.md'>]>\n";
  CHECK(formatLoadErrors(dtd + "<Scene><Transform translation='&e;'/></Scene>") ==
        "bad-value 2:19");
  CHECK(formatLoadErrors(dtd + "<Scene><Group>&f;</Group></Scene>") == "unexpanded-entity 2:15");
  CHECK(formatLoadErrors("<Scene>&amp;&#32;<![CDATA[&f;]]></Scene>").empty());
  CHECK(formatLoadErrors("<html>&copy;<X3D><Scene>&nbsp;</Scene></X3D></html>").empty());
}

TEST_CASE("commas that may be decimal commas are an error") {
  const auto makeSceneWithKeys = [](std::string_view keys, std::string_view values) {
    return fmt::format(
        "<Scene><Transform DEF='Box'/><TimeSensor DEF='T' loop='TRUE'/>"
        "<PositionInterpolator DEF='P' key='{}' keyValue='{}'/>{}{}</Scene>",
        keys, values, route("T.fraction_changed", "P.set_fraction"),
        route("P.value_changed", "Box.translation"));
  };
  for (const std::string& text : {makeSceneWithKeys("0 0,5", "0 0 0 1 1 1 2 2 2"),
                                  makeSceneWithKeys("0 1", "0,5 0,5 0,5 1,5 1,5 1,5")}) {
    const Diagnostic error = captureLoadErrors(text).at(0);
    CHECK(error.code == "bad-value");
    CHECK_THAT(error.help, ContainsSubstring("decimal commas"));
  }
  CHECK(loadBoxPosition(makeSceneWithKeys("0,1", "1 2 3,4 5 6")) == glm::dvec3(1, 2, 3));
  CHECK(loadBoxPosition(makeSceneWithKeys("0, 1", "1,2,3 4,5,6")) == glm::dvec3(1, 2, 3));
}

TEST_CASE("gzip is detected by content, and truncation or excessive inflation is an error") {
  const TemporaryDirectory directory;
  const std::string path = directory.path().string();
  REQUIRE(
      runShell(fmt::format("cd '{}'; echo '<Scene><Transform/></Scene>' | gzip > a.x3d; head -c "
                           "30 a.x3d > cut.x3d;"
                           "yes '<a/>' | head -c 10M | gzip > part; for i in $(seq 500); do cat "
                           "part; done > bomb.x3d",
                           path))
          .status == 0);
  CHECK(Scene::fromFile(directory.path() / "a.x3d").rowCount() == 1);
  CHECK(captureErrorCode([&] { (void)Scene::fromFile(directory.path() / "cut.x3d"); }) ==
        "cannot-read");
  CHECK(captureErrorCode([&] { (void)Scene::fromFile(directory.path() / "bomb.x3d"); }) == "limit");
}

TEST_CASE("in an events file a no-break space may come before a comment, or end a line") {
  const TemporaryDirectory directory;
  const auto events = readEvents(directory.write(
      "e", "\u00A0# clicks\n1 A.touchTime now\u00A0# c\n2 A.touchTime now\u00A0\n"));
  REQUIRE(events.size() == 2);
  CHECK(events[0].value == "now");
  CHECK(events[1].value == "now");
}

TEST_CASE("an events file accepts comments, blank lines and any line ending") {
  const TemporaryDirectory directory;
  const auto events = readEvents(directory.write(
      "e", "\xEF\xBB\xBF# clicks\r\n\r\n\u00A01.5\t\u00A0A#2.url \"a #b\" # c\r\n"));
  REQUIRE(events.size() == 1);
  CHECK(events[0].time == 1.5);
  CHECK(events[0].field == "A#2.url");
  CHECK(events[0].value == "\"a #b\"");
  CHECK(events[0].location.line == 3);
  CHECK(formatCodesAndLocations(captureDiagnostics(
            [&] { (void)readEvents(directory.write("f", "1,5 A.b now")); })) == "bad-event 1:1");
}

}  // namespace orrery::test
