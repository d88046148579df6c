#include <fmt/format.h>

#include "support/scenes.hpp"

namespace orrery::test {
namespace {

/// Limits CPU time and, unless a sanitizer needs the address space, memory.
CommandResult runWithLimits(const std::filesystem::path& scene, std::string_view options = "") {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || defined(__clang__)
  constexpr std::string_view limits = "ulimit -t 20";
#else
  constexpr std::string_view limits = "ulimit -t 2 -v 1000000";
#endif
  return runShell(fmt::format("{}; orrery run '{}' {}", limits, scene.string(), options));
}

void checkRejected(const CommandResult& result, const std::string& code) {
  CHECK(result.status == 2);
  CHECK(result.out.empty());
  CHECK_THAT(result.err, ContainsSubstring(code));
}

std::string repeatText(std::string_view text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

}  // namespace

TEST_CASE("100,000 levels of nesting work, in both encodings") {
  constexpr int depth = 100'000;
  const std::string text = GENERATE_COPY(
      "<Scene>" + repeatText("<Transform translation='1 0 0'>", depth) +
          repeatText("</Transform>", depth) + "</Scene>",
      "#VRML V2.0 utf8\n" + repeatText("Transform { translation 1 0 0 children [", depth) +
          repeatText("]}", depth));
  Simulation simulation(Scene::fromString(text));
  CHECK(simulation.worldFromLocal(depth - 1)[3].x == depth);
}

TEST_CASE("exponential expansion is rejected before it is allocated") {
  const TemporaryDirectory directory;
  std::string uses = "#VRML V2.0 utf8\nDEF N0 Transform {}\n";
  std::string prototypes = "#VRML V2.0 utf8\nPROTO P0 [] { Group {} }\n";
  directory.write("f0.wrl", "#VRML V2.0 utf8\nGroup {}");
  for (int i = 1; i <= 40; ++i) {
    uses += fmt::format("DEF N{0} Group {{ children [ USE N{1} USE N{1} ] }}\n", i, i - 1);
    prototypes +=
        fmt::format("PROTO P{0} [] {{ Group {{ children [ P{1} {{}} P{1} {{}} ] }} }}\n", i, i - 1);
    directory.write(
        fmt::format("f{}.wrl", i),
        "#VRML V2.0 utf8\n" + repeatText(fmt::format("Inline {{ url \"f{}.wrl\" }}", i - 1), 2));
  }
  checkRejected(runWithLimits(directory.write("uses.wrl", uses)), "[limit]");
  checkRejected(runWithLimits(directory.write("prototypes.wrl", prototypes + "P40 {}")), "[limit]");
  checkRejected(runWithLimits(directory.path() / "f40.wrl"), "[limit]");
}

TEST_CASE("exponentially many paths without rows are not enumerated") {
  std::string text = "#VRML V2.0 utf8\nTransform {} DEF N0 Shape {}\n";
  for (int i = 1; i <= 60; ++i) {
    text += fmt::format("DEF N{0} Group {{ children [ USE N{1} USE N{1} ] }}\n", i, i - 1);
  }
  CHECK(Simulation(Scene::fromString(text)).rows().size() == 1);
}

TEST_CASE("a PROTO or a file that contains itself is rejected") {
  const TemporaryDirectory directory;
  directory.write("b.wrl", "#VRML V2.0 utf8\nInline { url \"./a.wrl\" }");
  const std::string body =
      GENERATE("PROTO P [] { Group { children P {} } } P {}", "Inline { url \"b.wrl\" }",
               "PROTO P [ field MFString u [] ] { Inline { url IS u } } P { u \"a.wrl\" }",
               "EXTERNPROTO Q [] \"a.wrl#P\" PROTO P [] { Q {} } P {}");
  checkRejected(runWithLimits(directory.write("a.wrl", "#VRML V2.0 utf8\n" + body)),
                "[contains-itself]");
}

TEST_CASE("frame rates, durations and times out of range are rejected") {
  const std::string options =
      GENERATE("--fps 0", "--fps 1e300", "--fps -5", "--fps 1/0", "--frames 99999999999999",
               "--duration 1e300", "--start 1e300", "--at -1", "--epoch 1e300");
  CAPTURE(options);
  checkRejected(runWithLimits("scenes/solar_system.x3d", options), "error");
}

TEST_CASE("an infinite file is rejected") {
  checkRejected(runWithLimits("/dev/zero"), "[not-a-scene]");
}

TEST_CASE("a pose that overflows is an error that names the row and the time") {
  Simulation simulation = play(
      "<Transform DEF='A'><Transform DEF='B' scale='1e300 1 1'/></Transform><TimeSensor DEF='T' "
      "cycleInterval='4'/>"
      "<PositionInterpolator DEF='P' key='0 .5 .5' keyValue='1 1 1 1 1 1 1e300 1 1'/>" +
      route("T.fraction_changed", "P.set_fraction") + route("P.value_changed", "A.scale"));
  for (int frame = 1; frame < 120; ++frame) {
    simulation.step();
    REQUIRE(simulation.worldFromLocal("B")[0].x == 1e300);
  }
  simulation.step();
  CHECK_THAT(captureErrorMessage([&] { (void)simulation.worldFromLocal("B"); }),
             ContainsSubstring("'B'") && ContainsSubstring("t = 2 s"));
  CHECK_THAT(
      captureErrorMessage([&] { simulation.run(simulation.timeline({}), [](const Block&) {}); }),
      ContainsSubstring("'B'") && ContainsSubstring("t = 2 s"));
  CHECK_THAT(captureErrorMessage([] {
               play("<Transform scale='1e200 1 1'><Transform scale='1e200 1 1'/></Transform>");
             }),
             ContainsSubstring("'Transform#2'"));
}

TEST_CASE("deeply nested HTML and JSON are rejected at a location") {
  const TemporaryDirectory directory;
  constexpr int depth = 100'000;
  const auto [name, text] = GENERATE_COPY(table<std::string, std::string>({
      {"a.html", "<x3d><scene>" + repeatText("<transform/>", depth) + "</scene></x3d>"},
      {"a.json", R"({"X3D":{"Scene":)" + repeatText(R"({"-children":[{"Group":)", depth) + "{}" +
                     repeatText("}]}", depth) + "}}"},
  }));
  const CommandResult result = runWithLimits(directory.write(name, text));
  checkRejected(result, "[limit]");
  CHECK_THAT(result.err, ContainsSubstring(name + ":1:"));
}

}  // namespace orrery::test
