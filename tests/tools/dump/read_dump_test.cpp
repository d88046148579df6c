#include "runtime/pose/block_access.hpp"
#include "support/motions.hpp"
#include "tools/dump/dump_reader.hpp"

namespace orrery::test {
namespace {

struct Contents {
  std::vector<std::string> labels;
  std::vector<Moment> moments;
  std::vector<Pose> poses;

  bool operator==(const Contents&) const = default;
};

Contents readContents(ByteStream bytes, unsigned threads = 1) {
  ThreadPool threadPool(threads);
  const auto reader = DumpReader::open(std::move(bytes), threadPool);
  Contents contents{reader->getLabels(), {}, {}};
  for (Block block = reader->next(); !block.moments.empty(); block = reader->next()) {
    contents.moments.insert(contents.moments.end(), block.moments.begin(), block.moments.end());
    const std::span<const Pose> poses = BlockAccess::getMovingPoses(block);
    contents.poses.insert(contents.poses.end(), poses.begin(), poses.end());
  }
  return contents;
}

Contents readContents(std::string_view text) {
  return readContents(ByteStream::fromBytes(text, "d.csv"));
}

DumpSummary summarizeText(std::string_view text) {
  return summarizeDump(ByteStream::fromBytes(text, "d.csv"));
}

/// One unrotated row for each "frame,time,node,x".
std::string makeCsv(std::initializer_list<std::string_view> starts) {
  std::string text(csvHeader);
  for (const std::string_view start : starts)
    text += fmt::format("{},0,0,1,0,0,0,1,0,0,0,1\n", start);
  return text;
}

}  // namespace

TEST_CASE("the sample of each format reads as the poses of its scene") {
  const std::string name =
      GENERATE("sample.csv", "sample.jsonl", "sample.npy", "sample_digits.csv");
  const Contents read =
      readContents(ByteStream::fromFile(getProjectPath("tests/dump/samples/" + name)));
  CHECK(read.labels == std::vector<std::string>{"Wheel", "=Rim,é", "Transform#1"});
  REQUIRE(read.moments == std::vector<Moment>{{0, 0}, {1, 1.0 / 3}, {2, 2.0 / 3}, {3, 1}});
  for (std::size_t frame = 0; frame < 4; ++frame) {
    const double c = std::cos(2 * read.moments[frame].time);
    const double s = std::sin(2 * read.moments[frame].time);
    const Pose rim = {c, 2 * s, 0, 1 + c / 2, s, -2 * c, 0, 2 + s / 2, 0, 0, 1, 3};
    CHECK(computeMaxAbsDifference(toMatrix(read.poses[3 * frame + 1]), toMatrix(rim)) <
          (name == "sample_digits.csv" ? 1e-4 : 1e-14));
  }
}

TEST_CASE("a CSV dump reads the same however it was saved") {
  const std::string save = GENERATE(
      R"(sed 's/$/\r/')", R"(tr '\n' '\r')", R"(sed '1s/^/\xef\xbb\xbf/')",
      "iconv -f UTF-8 -t UTF-16", "gzip", "head -c -1", R"(sed 's/,/;/g; s/\./,/g; s/Rim;/Rim,/')",
      R"(sed 's/,/\t/g; s/Rim\t/Rim,/')", R"(sed 's/,/ , /g; s/Rim , /Rim,/')",
      R"(sed -E 's/,([-0-9.]+)/,"\1"/g')", R"(sed '1i My 5" wheel\n,,,'; echo ',,,,')", "sed G",
      "sed 's/$/,,/'", R"(sed '1s/.*/\U&/')", "sed '1s/^/note,/; 2,$s/^/x,/'", "sed '1h; 7G'",
      "sed '5{h;d}; 6G'", "sed 's/-/−/g'", "sed '1a ,s,,m,m,m'", "echo '```csv'; cat; echo '```'",
      "sed \"s/'=/=/\"", "sed 's/,3,/,+3.0,/'",
      "sed 's/0.3333333333333333,/0.3333,/; s/0.6666666666666666,/0.6667,/'");
  const std::string clean = "tests/dump/samples/sample.csv";
  CAPTURE(save);
  CHECK(readContents(runShell(fmt::format("({}) <{}", save, clean)).out) ==
        readContents(ByteStream::fromFile(clean)));
}

TEST_CASE("JSON lines may have blanks, escapes and their keys in any order") {
  const Contents read = readContents(
      R"( {"zz": 9, "node": "\u00e9\"", "note": "a,}", "time": 0.5, "frame": 30, "x": "1", "y": 2, "z": 3,)"
      R"( "xx": 7.0, "xy": 4, "xz": 0, "yx": 0, "yy": 8, "yz": 0, "zx": 0, "zy": 0} )"
      "\r\n\n");
  CHECK(read == Contents{{"é\""}, {{30, 0.5}}, {{7, 0, 0, 1, 4, 8, 0, 2, 0, 0, 9, 3}}});
}

TEST_CASE("a dump of several batches reads back exactly, on any number of threads") {
  const std::string nodes = makeArmXml() + "<Transform DEF='line&#10;break'/>";
  const DumpFormat format = GENERATE(DumpFormat::csv, DumpFormat::jsonl);
  const Options options{.fps = {2000}};
  const Contents read = readContents(
      ByteStream::fromBytes(dumpScene(nodes, {}, {format}, options), "d"), GENERATE(1U, 2U));
  Simulation simulation = play(nodes, options);
  const Block& block = simulation.pose(read.moments);
  REQUIRE(read.moments.size() == 4001);
  CHECK(read.labels.back() == simulation.scene().label(4));
  for (std::size_t i = 0; i < read.poses.size(); ++i) {
    if (read.poses[i] != block.pose(i / 5, i % 5)) FAIL("row " << i);
  }
}

TEST_CASE("a damaged dump is an error with a code and a location") {
  const std::string two = makeCsv({"0,0,A,0", "0,0,B,0", "1,1,A,0"});
  const auto [text, expected] = GENERATE_COPY(table<std::string, std::string>({
      {"", "empty-dump 0:0"},
      {std::string(csvHeader), "empty-dump 0:0"},
      {"name,age\nAda,36\n", "not-a-dump 0:0"},
      {"[\n{\n", "not-a-dump 0:0"},
      {two, "bad-dump 4:1"},
      {two + "1,1,B,0,0", "bad-dump 5:10"},
      {makeCsv({"0,0,A,0", "0,0,B,0", "1,1,A,0", "2,2,A,0"}), "bad-dump 5:1"},
      {makeCsv({"0,0,A,0", "1,1,C,0"}), "bad-dump 3:1"},
      {makeCsv({"0,0,A,0", "0,0,A,0"}), "bad-dump 3:1"},
      {makeCsv({"0,0,A,0", "1,1,A,0", "0,0,B,0"}), "bad-dump 4:1"},
      {makeCsv({"0,0,A,nan"}), "bad-dump 2:7"},
      {makeCsv({"0,0,A,1e999"}), "bad-dump 2:7"},
      {makeCsv({"0,0,A,1,5"}), "bad-dump 2:31"},
      {makeCsv({"0,0,A,\"1,234\""}), "bad-dump 2:8"},
      {makeCsv({"0.5,0,A,0"}), "bad-dump 2:1"},
      {R"({"frame":0,"time":0,"node":"A"})", "bad-dump 1:1"},
      {R"({"frame":0,"time":0,"node":"A)", "bad-dump 1:30"},
      {"\x93NUMPY\x01", "bad-dump 0:0"},
  }));
  const std::string bytes = text;
  CAPTURE(bytes);
  CHECK(formatCodesAndLocations(captureDiagnostics([&] { readContents(bytes); })) == expected);
  CHECK_THROWS_AS(readContents("\x1F\x8B\x08\x08"), Error);
}

TEST_CASE("an array and its sidecar must agree") {
  const auto [damage, expectedCode] = GENERATE(table<std::string, std::string>({
      {"truncate -s -8 sample.npy", "bad-dump"},
      {"echo >>sample.npy", "bad-dump"},
      {"rm sample.npy.json", "bad-dump"},
      {"echo '{' >sample.npy.json", "bad-dump"},
      {"sed -i 's/\"Wheel\", //' sample.npy.json", "bad-dump"},
      {"sed -i '1s/<f8/<f4/' sample.npy", "not-a-dump"},
  }));
  const TemporaryDirectory directory;
  std::filesystem::copy(getProjectPath("tests/dump/samples"), directory.path());
  runShellIn(directory, damage);
  CHECK(captureErrorCode([&] {
          readContents(ByteStream::fromFile(directory.path() / "sample.npy"));
        }) == expectedCode);
}

TEST_CASE("a text dump's frame rate follows from its frames and times") {
  const FrameRate rate =
      FrameRate::parse(GENERATE("60", "1", "7", "0.1", "29.97", "30000/1001", "1/3", "61"));
  const DumpSummary summary = summarizeText(
      dumpScene("<Transform/>", {.start = GENERATE(0, 1) * rate.frame(50).time, .count = 55}, {},
                {.fps = rate}));
  CHECK(summary.rate.frames / summary.rate.seconds ==
        Approx(rate.frames / rate.seconds).epsilon(1e-14));
  CHECK(summary.timeline[summary.timeline.size() - 1] == rate.frame(54));
}

TEST_CASE("a time between frames is not taken for a rounded one") {
  const DumpSummary summary = summarizeText(makeCsv({"31,0.52,A,0"}));
  CHECK(summary.rate.frames == 60);
  CHECK(summary.timeline[0].time == 0.52);
}

TEST_CASE("numbers count as exact unless they all fit one rounding format") {
  const auto inferDigits = [](const std::string& text) {
    return summarizeText(text).precision.digits;
  };
  CHECK(inferDigits(makeCsv({"0,0,A,1.25", "1,1,A,100.1", "2,2,A,10.03125"})) == 0);
  CHECK(inferDigits(makeCsv({"0,0,A,5.0", "0,0,B,1e-05", "0,0,C,1E+11"})) == 0);
  CHECK(inferDigits(dumpScene(makeArmXml(), {})) == 0);
  CHECK(inferDigits(makeCsv({"0,0,A,120", "0,0,B,2.50"})) == 0);
  CHECK(inferDigits(std::string(csvHeader) + "0,0,A,12.50,0,0,1.00,0,0,0,1.00,0,0,0,1.00\n") == 4);
  CHECK(inferDigits(makeCsv({"0,0,A,0", "1,1,A,0.333333"})) == 6);
  CHECK(inferDigits(std::string(csvHeader) + "0,0,A,0,0,0,0.707,0.707,0,-0.707,0.707,0,0,0,1\n") ==
        3);
  const int digits = GENERATE(1, 2, 3, 9, 15);
  CHECK(inferDigits(dumpScene("<Transform/>", {}, {.digits = digits})) == digits);
}

}  // namespace orrery::test
