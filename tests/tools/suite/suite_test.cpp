#include "orrery/suite.hpp"

#include <fmt/format.h>

#include "support/scenes.hpp"

namespace orrery::test {
namespace {

class SuiteFixture {
 public:
  SuiteFixture() {
    writeBoxScene("scenes/near.x3d", 1);
    writeBoxScene("scenes/far.x3d", 9);
  }

  void writeBoxScene(const std::string& name, double x) const {
    directory.write(name,
                    fmt::format("<Scene><Transform DEF='Box' translation='{} 0 0'/></Scene>", x));
  }
  /// `keys` start on line 2.
  [[nodiscard]] SuiteReport runSuite(const std::string& keys,
                                     const SuiteOptions& options = {}) const {
    return runSuites(std::array{directory.write("suite.toml", "[[test]]\n" + keys)}, options);
  }
  /// One character for each result.
  [[nodiscard]] std::string runForMarks(const std::string& keys,
                                        const SuiteOptions& options = {}) const {
    std::string marks;
    for (const TestResult& result : runSuite(keys, options).results)
      marks += ".FE"[static_cast<int>(result.status)];
    return marks;
  }

  TemporaryDirectory directory;
};

}  // namespace

TEST_CASE_METHOD(SuiteFixture, "each scene has its own result, in the order of the paths") {
  directory.write("scenes/nested/invalid.x3d", "<Scene><Transform");
  const std::string keys = "scenes = ['**/*.x3d']\nassert = [{ measure = 'x(Box)', max = 5 }]\n";
  CHECK(runForMarks(keys) == "F.E");
  CHECK(runForMarks(keys, {.filter = "near*"}) == ".");
  CHECK(runForMarks(keys + "options = { set = { Box.translation = '2 0 0' } }") == "..E");
  CHECK(captureErrorCode([&] { (void)runSuite(keys, {.filter = "none*"}); }) == "unknown-name");
}

TEST_CASE_METHOD(SuiteFixture, "a missing golden fails, and --update records it") {
  const std::string keys = "scenes = ['scenes/*.x3d']\ngolden = 'goldens/{stem}.golden'";
  CHECK(runForMarks(keys) == "FF");
  CHECK(runForMarks(keys, {.update = true}) == "..");
  writeBoxScene("scenes/near.x3d", 2);
  CHECK(runForMarks(keys) == ".F");
}

TEST_CASE_METHOD(SuiteFixture, "an update replaces neither a shared golden nor a reference scene") {
  CHECK(captureErrorCode([&] {
          (void)runSuite("scenes = ['scenes/*.x3d']\ngolden = 'all.golden'", {.update = true});
        }) == "bad-suite");
  const std::string reference = directory.read("scenes/near.x3d");
  CHECK(runForMarks("scenes = ['scenes/*.x3d']\ngolden = 'scenes/near.x3d'", {.update = true}) ==
        "F.");
  CHECK(directory.read("scenes/near.x3d") == reference);
}

TEST_CASE_METHOD(SuiteFixture, "an error in a suite has its line and column") {
  const auto [keys, expected, help] = GENERATE(table<std::string, std::string, std::string>({
      {"scens = ['a']", "bad-suite 2:1", "'scenes'"},
      {"scenes = ['*.wrl']", "bad-suite 2:11", ""},
      {"scenes = [", "syntax 2:11", ""},
      {"name = 'a'", "bad-suite 1:1", ""},
      {"options = { fsp = 3 }", "bad-suite 2:13", "'fps'"},
      {"options = { duration = true }", "bad-suite 2:24", ""},
      {"options = { events = 'no.events' }", "cannot-read 2:22", ""},
      {"assert = [{ measure = 'sped(Box)', max = 1 }]", "bad-measure 2:23", "'speed'"},
      {"assert = [{ measure = 'x(Box)' }]\nscenes = 'scenes/*'", "bad-assertion 2:11", ""},
  }));
  CAPTURE(keys);
  const std::vector<Diagnostic> diagnostics = captureDiagnostics([&] { (void)runSuite(keys); });
  REQUIRE(formatCodesAndLocations(diagnostics) == expected);
  CHECK_THAT(diagnostics[0].help, ContainsSubstring(help));
}

TEST_CASE_METHOD(SuiteFixture, "times in a suite may be durations or dates") {
  directory.write("orbit.x3d",
                  "<Scene><Transform DEF='Planet'><KeplerTranslation semiMajorAxis='5' "
                  "period='172800'/></Transform></Scene>");
  CHECK(runForMarks(R"TOML(scenes = ['orbit.x3d']
    options = { step = '1h', epoch = 1999-12-31T12:00:00Z }
    assert = [{ measure = 'x(Planet)', equals = -5, at = [1999-12-31T12:00:00Z, '2000-01-02T12:00', '2d'] }])TOML") ==
        ".");
  // The date would move frame 0, from which the other time counts.
  CHECK(captureErrorCode([&] {
          (void)runSuite(
              "scenes = ['orbit.x3d']\nassert = [{ measure = 'x(Planet)', min = -9, at = "
              "['1999-12-31', 0] }]");
        }) == "bad-suite");
}

TEST_CASE_METHOD(SuiteFixture, "the JUnit report keeps names as text, and the exit status is 1") {
  directory.write(
      "suite.toml",
      "[[test]]\nname = '<&\"'\nscenes = ['scenes/*']\nassert = [{ measure = 'x(Box)', max = 5 }]");
  const std::string prefix = fmt::format("cd '{}' && ", directory.path().string());
  const CommandResult result = runShell(prefix + "orrery test suite.toml --junit report.xml");
  CHECK(result.status == 1);
  CHECK_THAT(result.out, ContainsSubstring("scenes/far.x3d") && ContainsSubstring("x(Box) is 9"));
  CHECK(runShell(prefix + "xmllint --xpath 'concat(//testsuite/@tests, //testsuite/@failures, "
                          "//failure/../@classname)' report.xml")
            .out == "21<&\"\n");
  CHECK(runShell(prefix + "orrery test suite.toml --junit suite.toml").status == 2);
}

}  // namespace orrery::test
