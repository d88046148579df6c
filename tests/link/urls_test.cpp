#include <sys/stat.h>

#include "formats/loading.hpp"

namespace orrery::test {
namespace {

/// Loads `body`, in Classic, as the file main.wrl of `directory`.
Scene loadMain(const TemporaryDirectory& directory, std::string_view body,
               const LoadOptions& options = {}) {
  return Scene::fromFile(directory.write("main.wrl", addClassicHeader(body)), options);
}

}  // namespace

TEST_CASE("a URL resolves against its own file, and the first readable one is used") {
  const TemporaryDirectory directory;
  directory.write(
      "my parts/l\xC3\xA9g.x3dv",
      addClassicHeader(
          "DEF Knee Transform { translation 0 1 0 children Inline { url \"FOOT.x3d\" } }"));
  directory.write("my parts/foot.x3d", "<Scene><Transform DEF='Toe' translation='1 0 0'/></Scene>");
  const std::string url = GENERATE(
      "\"gone.x3d\" \"my%20parts/l%C3%A9g.x3dv#View\"", "My Parts\\l\xC3\xA9g.x3dv",
      "./absent/../my parts/l\xC3\xA9g.x3dv?v=2", "\"https://example.org/a/l\xC3\xA9g.x3dv\"",
      "https://example.org/b/../a/l%C3%A9g.x3dv");
  const auto file =
      directory.write("main.x3d", "<Scene><Inline DEF='Leg' url='" + url + "'/></Scene>");
  Simulation simulation(
      Scene::fromFile(file, {{{"https://example.org/a/", directory.path() / "my parts"}}}));
  CHECK(samplePosition(simulation, "Leg/Inline#1/Toe", 0) == glm::dvec3(1, 1, 0));
  CHECK(simulation.scene().files().size() == 3);
}

TEST_CASE("dot segments are removed before symbolic links are followed") {
  const TemporaryDirectory directory;
  directory.write("part.wrl", addClassicHeader("DEF Expected Transform {}"));
  directory.write("other/part.wrl", addClassicHeader("DEF Wrong Transform {}"));
  directory.write("other/deep/empty", "");
  std::filesystem::create_directory_symlink("other/deep", directory.path() / "link");
  CHECK(listLabels(loadMain(directory, "DEF I Inline { url \"link/../part.wrl\" }")) ==
        Labels{"I/Expected"});
}

TEST_CASE("a data URL contains a scene, as text or in base64") {
  const TemporaryDirectory directory;
  const std::string url = GENERATE("data:model/x3d+xml,<Scene><Transform DEF='A'/></Scene>",
                                   "data:model/x3d+vrml,#X3D V4.0 utf8%0ADEF A Transform {}",
                                   "data:;base64,PFNjZW5lPjxUcmFuc2Zvcm0gREVGPSdBJy8+PC9TY2VuZT4=");
  CHECK(listLabels(loadMain(directory, "DEF I Inline { url \"" + url + "\" }")) == Labels{"I/A"});
}

TEST_CASE("an EXTERNPROTO uses the first URL that has the PROTO, with that PROTO's defaults") {
  const TemporaryDirectory directory;
  directory.write("other.wrl", addClassicHeader("PROTO First [] { Group {} }"));
  directory.write(
      "library.wrl",
      addClassicHeader("PROTO First [] { Group {} } PROTO Post [ field SFVec3f at 1 2 3 ] "
                       "{ Transform { translation IS at } }"));
  Simulation simulation(loadMain(directory, R"(
    EXTERNPROTO Pole [ field SFVec3f at ] [ "other.wrl#Post" "library.wrl#Post" ] DEF P Pole {})"));
  CHECK(samplePosition(simulation, "P", 0) == glm::dvec3(1, 2, 3));
}

TEST_CASE("a field that only the EXTERNPROTO declares is harmless, unless it is misspelled") {
  const TemporaryDirectory directory;
  directory.write("library.wrl", addClassicHeader("PROTO Post [ field SFVec3f position 0 0 0 ] "
                                                  "{ Transform { translation IS position } }"));
  const auto load = [&](const std::string& values) {
    return loadMain(directory, R"(
      EXTERNPROTO Post [ field SFVec3f position field SFVec3f positon field SFFloat mass ]
      "library.wrl" DEF P Post { )" +
                                   values + " }");
  };
  Simulation simulation(load("mass 2 position 1 2 3"));
  CHECK(samplePosition(simulation, "P", 0) == glm::dvec3(1, 2, 3));
  CHECK(captureErrorCode([&] { Simulation{load("positon 1 2 3")}; }) == "unknown-field");
  CHECK(captureErrorCode([&] { Simulation{load("height 2")}; }) == "unknown-field");
}

TEST_CASE("an unresolved resource stops a run only if it is local or drives a requested value") {
  const TemporaryDirectory directory;
  const std::string declarations = R"(
    EXTERNPROTO Remote [ eventOut SFVec3f out field SFNode target ] "http://example.invalid/t.wrl"
    EXTERNPROTO Local [] "gone.wrl" DEF T Transform {} )";
  const std::string remoteInline =
      R"(DEF I Inline { url [ "gone.wrl" "http://example.invalid/i.wrl" ] } IMPORT I.Path )";
  const auto [body, expected] = GENERATE_COPY(table<std::string, std::string>({
      {"Inline { url \"gone.wrl\" }", "missing-file"},
      {"Local {}", "missing-file"},
      {"Shape { geometry Local {} } Inline { url \"gone.wrl\" load FALSE }", ""},
      {"Remote {}", ""},
      {"DEF R Remote {} ROUTE R.out TO T.scale", "unresolved-url"},
      {"Remote { target USE T }", "unresolved-url"},
      {remoteInline + "ROUTE T.scale TO Path.scale", ""},
      {remoteInline + "ROUTE Path.value_changed TO T.scale", "unresolved-url"},
  }));
  CAPTURE(body);
  const Scene scene = loadMain(directory, declarations + body);
  CHECK(captureErrorCode([&] { Simulation{scene}; }) == expected);
}

TEST_CASE("each unresolved network resource gives one warning, and is listed") {
  const TemporaryDirectory directory;
  const Scene scene = loadMain(directory, R"(
EXTERNPROTO Remote [] "http://example.invalid/t.wrl" Remote {} Remote {}
DEF T Transform { children DEF I Inline { url "http://example.invalid/i.wrl" } } USE I)");
  std::vector<Diagnostic> warnings;
  const Simulation simulation(
      scene, {.fields = {"I.visible"},
              .onWarning = [&](const Diagnostic& warning) { warnings.push_back(warning); }});
  CHECK(formatCodesAndLocations(warnings) == "unresolved-url 3:1; unresolved-url 4:43");
  CHECK(getGraph(scene).unresolvedUrls ==
        std::vector<std::string>{"http://example.invalid/i.wrl", "http://example.invalid/t.wrl"});
}

TEST_CASE("an Inline of a file that is not a scene is an error that neither quotes it nor blocks") {
  const TemporaryDirectory directory;
  directory.write("secret.txt", "hunter2\n");
  directory.write("secret.xml", "<password>hunter2</passwd>\n");
  directory.write("secret.json", "{\"password\": hunter2}\n");
  directory.write("secret.html", "<p>hunter2\n");
  REQUIRE(mkfifo((directory.path() / "pipe").c_str(), 0600) == 0);
  const std::string url =
      GENERATE("secret.txt", "secret.xml", "secret.json", "secret.html", "pipe", "/dev/zero", ".");
  const Scene scene = loadMain(directory, "Inline { url \"" + url + "\" }");
  const std::vector<Diagnostic> errors = captureDiagnostics([&] { Simulation{scene}; });
  CHECK(formatCodesAndLocations(errors) == "missing-file 2:10");
  CHECK_THAT(toString(errors.at(0)), !ContainsSubstring("hunter2"));
}

TEST_CASE("nameSpaceName exposes the names of an Inline to ROUTE and USE") {
  const TemporaryDirectory directory;
  directory.write("part.wrl", addClassicHeader("DEF Body Transform {}"));
  Simulation simulation(loadMain(directory, R"(
    DEF I Inline { url "part.wrl" nameSpaceName "part" }
    Transform { translation 0 1 0 children USE part__Body }
    DEF Clock TimeSensor { cycleInterval 10 loop TRUE }
    DEF Path PositionInterpolator { key [0 1] keyValue [0 0 0 10 0 0] }
    ROUTE Clock.fraction_changed TO Path.set_fraction
    ROUTE Path.value_changed TO part__Body.translation)"));
  CHECK(samplePosition(simulation, "I/Body#2", 2) == glm::dvec3(2, 1, 0));
}

}  // namespace orrery::test
