#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "support/motions.hpp"

namespace orrery::test {
namespace {

/// Slides from 0 to (2, 4, 6) in two seconds, with axes of length 7, 8 and 9.
std::string makeScaledSlider() {
  return "<Transform DEF='Still' translation='1 2 3'/><Transform DEF='Slider' scale='7 8 9'/>" +
         drive("Slider", "translation", "0 0 0 2 4 6");
}

std::string dumpFields(DumpFormat format, std::vector<std::string> fields) {
  return dumpScene(makeScaledSlider() + "<WorldInfo DEF='Info' title='=a, b' info='\"x\" \"y\"'/>",
                   {.at = {1}}, {format}, {.fields = std::move(fields)});
}

}  // namespace

TEST_CASE("CSV has a line for each frame and row") {
  CHECK(dumpScene(makeScaledSlider(), {.count = 2}, {}, {.fps = {2}}) ==
        std::string(csvHeader) +
            "0,0,Still,1,2,3,1,0,0,0,1,0,0,0,1\n0,0,Slider,0,0,0,7,0,0,0,8,0,0,0,9\n"
            "1,0.5,Still,1,2,3,1,0,0,0,1,0,0,0,1\n1,0.5,Slider,0.5,1,1.5,7,0,0,0,8,0,0,0,9\n");
}

TEST_CASE("xx, xy and xz are the image of the X axis") {
  const auto row = nlohmann::json::parse(dumpScene(
      "<Transform DEF='a\"b' translation='1 2 3' rotation='0 0 1 0.5'/>", {}, {DumpFormat::jsonl}));
  CHECK(row.size() == 15);
  CHECK(row["node"] == "a\"b");
  CHECK(row["z"] == 3);
  CHECK(row["xy"].get<double>() == Approx(std::sin(0.5)));
  CHECK(row["yx"].get<double>() == Approx(-std::sin(0.5)));
}

TEST_CASE("a scene without rows gives only the header") {
  CHECK(dumpScene("<Group/>", {}) == csvHeader);
}

TEST_CASE("a label stays text in a spreadsheet") {
  const auto [name, cell] =
      GENERATE(table<std::string, std::string>({{"=1+2", "'=1+2"},
                                                {"-x", "'-x"},
                                                {"@x", "'@x"},
                                                {"&apos;=x", "''=x"},
                                                {"&apos;x", "'x"},
                                                {"a;=b", "\"a;=b\""},
                                                {"+a,\"b", "\"'+a,\"\"b\""}}));
  CHECK_THAT(dumpScene("<Transform DEF='" + name + "'/>", {}),
             ContainsSubstring("\n0,0," + cell + ",0,"));
}

TEST_CASE("digits round the pose, and never the time") {
  CHECK_THAT(dumpScene(makeScaledSlider(), {.count = 2}, {.digits = 3}, {.fps = {3}}),
             ContainsSubstring("1,0.3333333333333333,Slider,0.333,0.667,1.00,7.00,0,0,"));
  CHECK(captureErrorCode([] { dumpScene(makeScaledSlider(), {}, {.digits = 18}); }) ==
        "bad-digits");
}

TEST_CASE("a table gives position, rotation and scale") {
  const std::string table = dumpScene(
      "<Transform DEF='Rotated' translation='1.5 0 0' rotation='0 -1 0 2' scale='2 2 2'/>"
      "<Transform DEF='Mirror' scale='1 -1 1'/><Transform DEF='Flat' scale='1 0 1'/>"
      "<Transform DEF='Skew' scale='1 2 1' scaleOrientation='0 0 1 0.5'/>",
      {}, {DumpFormat::table});
  std::string words = table;
  while (words.find("  ") != std::string::npos) words = replaceAll(words, "  ", " ");
  CHECK_THAT(words, ContainsSubstring("Rotated 1.5 0 0 0 -1 0 2 2 2 2\n"));
  CHECK_THAT(words, ContainsSubstring("Mirror 0 0 0 0 0 1 0 1 -1 1\n"));
  CHECK_THAT(words, ContainsSubstring("Flat 0 0 0 - 1 0 1\n"));
  CHECK_THAT(words, ContainsSubstring(" skewed\n"));
}

TEST_CASE("npy is frames by rows by [R|t], with labels and times beside it") {
  const TemporaryDirectory directory;
  Simulation simulation = play(makeScaledSlider(), {.fps = {1}});
  writeDump(simulation, simulation.timeline({}), directory.path() / "a.npy");
  const std::string bytes = directory.read("a.npy");
  REQUIRE(bytes.size() == 128 + 3 * 2 * sizeof(Pose));
  CHECK(bytes.substr(0, 10) == std::string("\x93NUMPY\x01\x00\x76\x00", 10));
  CHECK_THAT(bytes, ContainsSubstring(
                        "{'descr': '<f8', 'fortran_order': False, 'shape': (3, 2, 3, 4), }"));
  CHECK(bytes[127] == '\n');
  std::array<Pose, 6> poses{};
  std::memcpy(poses.data(), bytes.data() + 128, sizeof poses);
  CHECK(poses[4] == Pose{1, 0, 0, 1, 0, 1, 0, 2, 0, 0, 1, 3});
  CHECK(poses[5] == Pose{7, 0, 0, 2, 0, 8, 0, 4, 0, 0, 9, 6});
  const auto sidecar = nlohmann::json::parse(directory.read("a.npy.json"));
  CHECK(sidecar["labels"] == nlohmann::json{"Still", "Slider"});
  CHECK(sidecar["times"] == nlohmann::json{0, 1, 2});
}

TEST_CASE("threads never change a byte of text") {
  std::string nodes;
  for (int i = 0; i < 150; ++i) nodes += fmt::format("<Transform translation='{} 0.1 0'/>", i);
  nodes = fmt::format("{0}<Transform DEF='All'>{0}</Transform>", nodes) +
          drive("All", "rotation", "1 2 3 0 1 2 3 2");
  const std::string singleThreaded = dumpScene(nodes, {.count = 100}, {}, {.threads = 1});
  CHECK(std::count(singleThreaded.begin(), singleThreaded.end(), '\n') == 1 + 100 * 301);
  CHECK((singleThreaded == dumpScene(nodes, {.count = 100}, {}, {.threads = 3})));
}

TEST_CASE("a dump of fields has a column for each number") {
  CHECK(dumpFields(DumpFormat::csv, {"SliderClock.fraction_changed", "Slider.translation",
                                     "SliderClock.isActive", "SliderCurve.key", "Info.title"}) ==
        "frame,time,SliderClock.fraction_changed,Slider.translation.x,Slider.translation.y,"
        "Slider.translation.z,SliderClock.isActive,SliderCurve.key,Info.title\n"
        "60,1,0.5,1,2,3,true,0 1,\"'=a, b\"\n");
}

TEST_CASE("fields keep their shapes in JSON") {
  CHECK(dumpFields(DumpFormat::jsonl,
                   {"Slider.translation", "SliderCurve.keyValue", "Info.info", "Info.title"}) ==
        R"({"frame":60,"time":1,"Slider.translation":[1,2,3],)"
        R"("SliderCurve.keyValue":[[0,0,0],[2,4,6]],"Info.info":["x","y"],"Info.title":"=a, b"})"
        "\n");
}

TEST_CASE("an array contains only fields of a fixed width") {
  CHECK_THAT(dumpFields(DumpFormat::npy, {"Slider.translation"}), ContainsSubstring("(1, 3)"));
  CHECK(captureErrorCode([] { dumpFields(DumpFormat::npy, {"Info.title"}); }) ==
        "cannot-dump-field");
  CHECK(captureErrorCode([] { dumpFields(DumpFormat::csv, {"Still.children"}); }) ==
        "cannot-dump-field");
}

}  // namespace orrery::test
