#include <fmt/format.h>

#include "orrery/spaces.hpp"
#include "support/scenes.hpp"

namespace orrery::test {
namespace {

/// Places `node` at 1 2 3 with a rotation of 0.5 about Y. Returns the saved file, or an error code.
std::string placeAndSave(const std::string& bytes, std::string_view node = "Node") {
  const TemporaryDirectory directory;
  directory.write("part.x3d", "<Scene><Transform DEF='Inner'/></Scene>");
  const auto path = directory.write("scene", bytes);
  const Spaces spaces(Scene::fromFile(path));
  std::string error = captureErrorCode([&] {
    spaces.save(spaces.place(node, {glm::dvec3(1, 2, 3), AxisAngle{0, 1, 0, 0.5}}), path);
  });
  if (error.empty()) return directory.read("scene");
  CHECK(directory.read("scene") == bytes);
  return error;
}

std::string encodeUtf16(std::string_view latin1, bool bigEndian) {
  std::string bytes = bigEndian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char c : latin1) bytes += bigEndian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

}  // namespace

TEST_CASE("saving XML changes the two attributes and nothing else") {
  CHECK(
      placeAndSave("<Scene><!-- translation='7' -->\r\n\t<Transform rotation = \"1 0 0&#32;1\"\r\n"
                   "  DEF='Node'translation='' />\r\n</Scene>") ==
      "<Scene><!-- translation='7' -->\r\n\t<Transform rotation = \"0 1 0 0.5\"\r\n"
      "  DEF='Node'translation='1 2 3' />\r\n</Scene>");
}

TEST_CASE("a missing attribute is appended, with the same kind of quotes") {
  CHECK(placeAndSave("<Scene><Transform DEF='Node' class='a/b>c' /></Scene>") ==
        "<Scene><Transform DEF='Node' class='a/b>c' translation='1 2 3' rotation='0 1 0 0.5' />"
        "</Scene>");
  CHECK(placeAndSave("<Scene><Viewpoint></Viewpoint></Scene>", "Viewpoint#1") ==
        R"(<Scene><Viewpoint position="1 2 3" orientation="0 1 0 0.5"></Viewpoint></Scene>)");
}

TEST_CASE("saving Classic keeps the comments, even between numbers") {
  CHECK(
      placeAndSave("#VRML V2.0 utf8\nDEF Node Transform # {\n{\n  translation 7, 8 # y\n 9}") ==
      "#VRML V2.0 utf8\nDEF Node Transform # {\n{ rotation 0 1 0 0.5\n  translation 1, 2 # y\n 3}");
  CHECK(placeAndSave("#VRML V2.0 utf8\nDEF Node Transform{scale 1 1 1}") ==
        "#VRML V2.0 utf8\nDEF Node Transform{ translation 1 2 3  rotation 0 1 0 0.5 scale 1 1 1}");
}

TEST_CASE("saving keeps the file's encoding and byte order mark") {
  const auto text = [](std::string_view values) {
    return fmt::format("<Scene><!-- caf\xE9 --><Transform DEF='Node'{}/></Scene>", values);
  };
  const std::string before = text("");
  const std::string after = text(" translation='1 2 3' rotation='0 1 0 0.5'");
  for (const std::string start : {"", "\xEF\xBB\xBF", "<?xml version='1.0' encoding='latin1'?>"}) {
    CHECK(placeAndSave(start + before) == start + after);
  }
  CHECK(placeAndSave(encodeUtf16(before, false)) == encodeUtf16(after, false));
  CHECK(placeAndSave(encodeUtf16(before, true)) == encodeUtf16(after, true));
}

TEST_CASE("saved values are in the file's units") {
  CHECK_THAT(placeAndSave(R"(<X3D version='3.3'><head>
      <unit category='length' name='half' conversionFactor='0.5'/>
      <unit category='angle' name='quarter' conversionFactor='0.25'/>
    </head><Scene><Transform DEF='Node'/></Scene></X3D>)"),
             ContainsSubstring("translation='2 4 6' rotation='0 1 0 2'"));
}

TEST_CASE("text that other rows share is not changed") {
  CHECK(placeAndSave("<Scene><Transform DEF='Node'/><Transform USE='Node'/></Scene>") ==
        "cannot-save");
  CHECK(placeAndSave("<Scene><Inline DEF='Part' url='part.x3d'/></Scene>", "Part/Inner") ==
        "cannot-save");
  const std::string header = "#VRML V2.0 utf8\n";
  CHECK(placeAndSave(header + "PROTO P [] { Transform {} } DEF Node P {} P {}") == "cannot-save");
  CHECK(placeAndSave(header + "PROTO P [field SFVec3f at 0 0 0] "
                              "{ Transform { translation IS at } } DEF Node P {}") ==
        "cannot-save");
}

TEST_CASE("a file that has changed since it was read is not overwritten") {
  const TemporaryDirectory directory;
  const auto path = directory.write("a.x3d", "<Scene><Transform DEF='Node'/></Scene>");
  const Spaces spaces(Scene::fromFile(path));
  directory.write("a.x3d", "<Scene><Transform DEF='Newer'/></Scene>");
  CHECK(captureErrorCode([&] { spaces.save(spaces.move("Node", {1, 0, 0}), path); }) ==
        "cannot-save");
}

TEST_CASE("place -o keeps a gzipped scene gzipped, and works in a pipe") {
  const TemporaryDirectory directory;
  directory.write("a.x3d", "<Scene><Transform DEF='Node'/></Scene>");
  const std::string placed = "<Scene><Transform DEF='Node' translation='1 0 0'/></Scene>";
  const std::string start = "cd '" + directory.path().string() + "' && gzip <a.x3d >b.wrl && ";
  CHECK(
      runShell(start + "orrery place b.wrl Node --move 1 0 0 -o b.wrl >log && gunzip <b.wrl").out ==
      placed);
  CHECK(runShell(start + "orrery place b.wrl Node --move 1 0 0 -o c.x3dz >log && gunzip <c.x3dz")
            .out == placed);
  CHECK(runShell(start + "orrery place - Node --move 1 0 0 -o - <a.x3d").out == placed);
}

TEST_CASE("saving HTML edits quoted, unquoted and absent values, and preserves the page") {
  const auto makePage = [](std::string_view element) {
    return fmt::format("<!DOCTYPE html><p>a &amp b<x3d><scene>{}</transform></scene></x3d>",
                       element);
  };
  CHECK(placeAndSave(makePage("<transform id=Node>")) ==
        makePage(R"(<transform translation="1 2 3" rotation="0 1 0 0.5" id=Node>)"));
  CHECK(placeAndSave(makePage("<transform id=Node TRANSLATION=7,8,9 rotation = '1 0 0 1'>")) ==
        makePage(R"(<transform id=Node TRANSLATION="1 2 3" rotation = '0 1 0 0.5'>)"));
}

TEST_CASE("saving JSON or glTF converts to X3D XML with a note, and never replaces the input") {
  const auto [name, text] = GENERATE(table<std::string, std::string>({
      {"a.x3dj", R"({"X3D":{"@version":"4.0","Scene":{"-children":[{"Transform":{"@DEF":"P",
          "@scale":[2,2,2],"-children":[{"Transform":{"@DEF":"Node"}}]}}]}}})"},
      {"a.gltf", R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[2,0]}],
          "nodes":[{"name":"P","scale":[2,2,2],"children":[1]},{"name":"Node"},{}]})"},
  }));
  const TemporaryDirectory directory;
  const auto path = directory.write(name, text);
  std::vector<std::string> codes;
  const Spaces spaces(Scene::fromFile(path), 0,
                      {.onWarning = [&](const Diagnostic& note) { codes.push_back(note.code); }});
  const LocalFields fields = spaces.place("Node", {.position = glm::dvec3(2, 4, 6)});
  for (const auto& output : {path, directory.path() / "b.glb", directory.path() / "b.html"}) {
    CHECK(captureErrorCode([&] { spaces.save(fields, output); }) == "cannot-save");
  }
  CHECK(directory.read(name) == text);

  spaces.save(fields, directory.path() / "b.x3d");
  CHECK(codes == std::vector<std::string>{"converted"});
  CHECK(Spaces(Scene::fromFile(directory.path() / "b.x3d")).pose("Node").translation ==
        glm::dvec3(2, 4, 6));
}

}  // namespace orrery::test
