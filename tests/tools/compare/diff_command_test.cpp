#include <nlohmann/json.hpp>

#include "comparison_fixtures.hpp"

namespace orrery::test {
namespace {

/// Two arms, whose angles differ by a hundredth of a radian.
struct TwoArms {
  TemporaryDirectory directory;
  std::filesystem::path a = writeScene(directory, "a.x3d", makeArmXml(1));
  std::filesystem::path b = writeScene(directory, "b.x3d", makeArmXml(1.01));

  [[nodiscard]] int getStatus(std::string_view command) const {
    const CommandResult result = runShellIn(directory, command);
    UNSCOPED_INFO(command << '\n' << result.out << result.err);
    return result.status;
  }
  [[nodiscard]] std::string captureFailure(std::string_view command) const {
    const CommandResult result = runShellIn(directory, command);
    CHECK(result.status == 2);
    return result.err;
  }
};

}  // namespace

TEST_CASE_METHOD(TwoArms, "scenes and dumps compare in any mix, at the dump's own times") {
  const std::string dump = GENERATE("g.csv", "g.jsonl", "g.npy", "g.csv.gz", "g.npy.gz");
  const std::string times = GENERATE("--fps 30000/1001 --start 1", "--at 0.123,1.5");
  REQUIRE(getStatus(fmt::format("orrery run a.x3d {0} -o {1} && orrery run b.x3d {0} -o b.csv",
                                times, dump)) == 0);
  CHECK(getStatus("orrery diff a.x3d --tolerance 0 " + dump) == 0);
  CHECK(getStatus("orrery diff " + dump + " b.x3d") == 1);
  CHECK(getStatus("orrery diff " + dump + " b.csv") == 1);
  CHECK(getStatus("orrery diff " + dump + " b.csv --nodes Base") == 0);
}

TEST_CASE_METHOD(TwoArms, "either side may come through a pipe") {
  CHECK(getStatus("orrery run a.x3d | orrery diff - a.x3d") == 0);
  CHECK(getStatus("orrery diff <(cat a.x3d) <(orrery run b.x3d)") == 1);
  CHECK_THAT(captureFailure("orrery diff - -"), ContainsSubstring("[usage]"));
}

TEST_CASE_METHOD(TwoArms, "a rounded dump compares to the precision that it has") {
  const auto reformat = [](std::string_view format) {
    return fmt::format(
        R"(| awk -F, -v OFS=, 'NR > 1 {{ for (i = 2; i <= NF; i++) if (i != 3) $i = sprintf("{}", $i) }} 1')",
        format);
  };
  const std::string rounding = GENERATE_COPY(
      std::string("--digits 4"), std::string("--digits 12 --format jsonl"), reformat("%.3f"),
      reformat("%.15g"), reformat("%.4E"), "--digits 4" + reformat("%.15g"));
  REQUIRE(getStatus("orrery run a.x3d " + rounding + " >golden") == 0);
  CHECK(getStatus("orrery diff a.x3d golden") == 0);
  CHECK(getStatus("orrery diff b.x3d golden") == 1);
}

TEST_CASE_METHOD(TwoArms, "an exact dump of short numbers hides no change") {
  writeScene(directory, "a.x3d", "<Transform translation='1.25 0 0'/>");
  writeScene(directory, "b.x3d", "<Transform translation='1.25000001 0 0'/>");
  CHECK(getStatus("orrery run a.x3d -o g.csv; orrery diff b.x3d g.csv") == 1);
  CHECK(getStatus("orrery run b.x3d --digits 3 -o g.csv; orrery diff b.x3d g.csv") == 0);
  CHECK(getStatus("orrery run b.x3d --digits 3 -o g.npy; orrery diff b.x3d g.npy") == 0);
}

TEST_CASE_METHOD(TwoArms, "a dump that stops early is an error, never a pass") {
  REQUIRE(getStatus("orrery run a.x3d -o whole.csv; orrery run a.x3d --frames 9 -o short.csv") ==
          0);
  CHECK_THAT(captureFailure("orrery diff whole.csv short.csv"),
             ContainsSubstring("[missing-time]"));
  CHECK_THAT(captureFailure("orrery diff a.x3d short.csv --duration 1"),
             ContainsSubstring("[missing-time]"));
  CHECK_THAT(captureFailure("orrery diff a.x3d short.csv --at 0.01"),
             ContainsSubstring("[missing-time]"));
  CHECK_THAT(captureFailure("head -n -1 whole.csv | orrery diff a.x3d -"),
             ContainsSubstring("[bad-dump]"));
  CHECK(getStatus("orrery diff whole.csv short.csv --frames 9") == 0);
  CHECK_THAT(runShellIn(directory, "orrery diff a.x3d short.csv").out,
             ContainsSubstring("the dump ends at"));

  writeScene(directory, "a.x3d", "<Transform rotation='1 0 0 1'/>");
  CHECK(getStatus("orrery run a.x3d | head -c -1 | orrery diff a.x3d -") == 0);
  CHECK_THAT(captureFailure("orrery run a.x3d | head -c -3 | orrery diff a.x3d -"),
             ContainsSubstring("[bad-dump]"));
}

TEST_CASE_METHOD(TwoArms, "the JSON report names the cause and its location") {
  const auto report =
      nlohmann::json::parse(runShellIn(directory, "orrery diff a.x3d b.x3d --json").out);
  CHECK(report["alike"] == false);
  CHECK(report["causes"][0]["node"] == "Arm");
  CHECK(report["causes"][0]["locations"][1] ==
        nlohmann::json{{"file", "b.x3d"}, {"line", 2}, {"column", 1}});
  CHECK(report["worst"]["angle"].get<double>() == Approx(0.01));
  CHECK(report["times"]["count"] == 121);
}

TEST_CASE_METHOD(TwoArms, "an update keeps a dump's format, times and digits") {
  const std::string name = GENERATE("g.csv", "g.jsonl", "g.npy");
  const std::string options = GENERATE("--fps 7 --start 0.5 --frames 9 --digits 5", "--at 0.123,1");
  CHECK(getStatus(
            fmt::format("orrery diff a.x3d {0} --update {1} && orrery diff {0} b.x3d --update && "
                        "orrery run b.x3d {1} -o new_{0} && cmp {0} new_{0}",
                        name, options)) == 0);
}

TEST_CASE_METHOD(TwoArms, "an update replaces nothing but a dump, and only from a valid scene") {
  directory.write("people.csv", "name,age\n");
  writeScene(directory, "broken.x3d",
             replaceAll(makeArmXml(), "fromNode='ArmClock'", "fromNode='ArmClok'"));
  REQUIRE(getStatus("orrery run a.x3d -o g.csv; cksum * >sums") == 0);
  CHECK_THAT(captureFailure("orrery diff a.x3d b.x3d --update"), ContainsSubstring("[usage]"));
  CHECK_THAT(captureFailure("orrery diff a.x3d people.csv --update"),
             ContainsSubstring("[not-a-dump]"));
  CHECK_THAT(captureFailure("orrery diff broken.x3d g.csv --update"), ContainsSubstring("ArmClok"));
  CHECK(getStatus("cksum *.* | cmp - sums") == 0);
}

TEST_CASE_METHOD(TwoArms, "an update keeps a dump's rows and motion unless it is forced") {
  writeScene(directory, "door.x3d", makeClickedSlider());
  directory.write("click.events", "1 Touch.touchTime now\n");
  REQUIRE(getStatus("orrery run door.x3d --events click.events -o g.csv; cp g.csv copy.csv") == 0);
  CHECK_THAT(captureFailure("orrery diff door.x3d g.csv --update"),
             ContainsSubstring("[update-loses-data]"));
  CHECK_THAT(captureFailure("orrery diff a.x3d g.csv --update"),
             ContainsSubstring("[update-loses-data]"));
  CHECK(runShellIn(directory, "orrery diff door.x3d g.csv --update --events click.events").out ==
        "g.csv: unchanged\n");
  CHECK(getStatus("cmp g.csv copy.csv") == 0);
  CHECK(getStatus("orrery diff door.x3d g.csv --update --force && orrery diff door.x3d g.csv") ==
        0);
}

TEST_CASE_METHOD(TwoArms, "each array has its own sidecar, beside the target of a link") {
  CHECK(getStatus("orrery run a.x3d --fps 10 -o g.npy && orrery run a.x3d --fps 7 -o g.npy.gz && "
                  "orrery diff a.x3d g.npy && orrery diff a.x3d g.npy.gz") == 0);
  CHECK(getStatus("mkdir d && ln -s d/target.npy link.npy && orrery run a.x3d -o link.npy && "
                  "orrery diff a.x3d d/target.npy && orrery diff a.x3d link.npy") == 0);
  // Version 0.1 left ".gz" out of the sidecar's name.
  CHECK(getStatus("mv g.npy.gz.json g.npy.json && orrery diff a.x3d g.npy.gz") == 0);
}

TEST_CASE_METHOD(TwoArms, "a scene plays at the epoch of the dump") {
  const std::string loop = makeSlider("cycleInterval='7' loop='true'");
  writeScene(directory, "loop.x3d", loop);
  writeScene(directory, "dated.x3d", loop + "<TimeSensor stopTime='1e9'/>");
  CHECK(getStatus("orrery run loop.x3d --epoch 3 -o g.npy && orrery diff loop.x3d g.npy") == 0);
  CHECK(getStatus("orrery run loop.x3d -o g.csv && orrery diff dated.x3d g.csv") == 0);
  CHECK(getStatus("orrery run dated.x3d -o g.csv && orrery diff dated.x3d g.csv") == 0);
}

TEST_CASE_METHOD(TwoArms, "reordered unnamed rows are alike with a dump") {
  writeScene(directory, "a.x3d", "<Transform/><Transform translation='1 0 0'/>");
  writeScene(directory, "b.x3d", "<Transform translation='1 0 0'/><Transform/>");
  CHECK(getStatus("orrery run a.x3d -o g.csv && orrery diff b.x3d g.csv") == 0);
  CHECK(getStatus("orrery run a.x3d | orrery diff b.x3d -") == 0);
}

TEST_CASE_METHOD(TwoArms, "reordered unnamed meshes of one row are alike") {
  const auto makeShape = [](const std::string& name) {
    return "<Shape><PointSet><Coordinate DEF='" + name + "' point='0 0 0'/></PointSet></Shape>";
  };
  const std::string motion =
      "<TimeSensor DEF='T'/><CoordinateInterpolator DEF='I' key='0 1' keyValue='0 0 0 1 0 0'/>"
      "<CoordinateInterpolator DEF='J' key='0 1' keyValue='0 0 0 0 1 0'/>" +
      route("T.fraction_changed", "I.set_fraction") + route("I.value_changed", "P.point") +
      route("T.fraction_changed", "J.set_fraction") + route("J.value_changed", "Q.point");
  writeScene(directory, "a.x3d", makeShape("P") + makeShape("Q") + motion);
  writeScene(directory, "b.x3d", makeShape("Q") + makeShape("P") + motion);
  CHECK(getStatus("orrery diff a.x3d b.x3d") == 0);
  CHECK(getStatus("orrery diff a.x3d g.golden --update && orrery diff b.x3d g.golden") == 0);
}

TEST_CASE_METHOD(TwoArms, "the report has a command that reproduces the failing scenario") {
  const std::string door = replaceAll(makeClickedSlider(), "'Touch'", "'$(door)'");
  writeScene(directory, "a b.x3d", door);
  writeScene(directory, "c.x3d", replaceAll(door, "1 0 0", "2 0 0"));
  const CommandResult result = runShellIn(directory,
                                          "orrery diff 'a b.x3d' c.x3d --fps 10 | sed -n 's/^  "
                                          "reproduce: *//p' | sed 's/$/ --json/' | sh");
  const auto report = nlohmann::json::parse(result.out);
  CHECK(report["scenarios"].size() == 1);
  CHECK(report["scenario"] == "$(door)");
  CHECK(report["times"]["fps"] == 10);
  CHECK(report["worst"]["offset"].get<double>() == Approx(1));
}

TEST_CASE_METHOD(TwoArms, "a baked file is compared to its precision, with the same events") {
  writeScene(directory, "door.x3d", makeClickedSlider());
  writeScene(directory, "changed.x3d", replaceAll(makeClickedSlider(), "1 0 0", "1.001 0 0"));
  directory.write("click.events", "1 Touch.touchTime now\n");
  const std::string file = GENERATE("baked.glb", "baked.x3d");
  REQUIRE(getStatus("orrery bake door.x3d --events click.events -o " + file) == 0);
  CHECK(getStatus("orrery diff door.x3d --events click.events " + file) == 0);
  CHECK(getStatus("orrery diff changed.x3d --events click.events " + file) == 1);
}

}  // namespace orrery::test
