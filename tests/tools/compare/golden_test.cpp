#include "comparison_fixtures.hpp"

namespace orrery::test {
namespace {

using UpdateStatus = GoldenUpdate::Status;

/// A row of `vertexCount` vertices, of which one has `weight` for the joint that bends in 5 s.
std::string makeSkin(int vertexCount, double weight) {
  std::string points;
  std::string indices;
  std::string weights;
  for (int i = 0; i < vertexCount; ++i) {
    points += fmt::format("{} {} {} ", std::sin(i), 1 + 1e-4 * i, std::cos(i));
    indices += fmt::format("{} ", i);
    weights += fmt::format("{} ", i == 1234 ? weight : 0.5);
  }
  return fmt::format(
             "<HAnimHumanoid DEF='Body'><HAnimJoint DEF='Elbow' containerField='skeleton' "
             "skinCoordIndex='{}' skinCoordWeight='{}'/>"
             "<Coordinate DEF='Points' containerField='skinCoord' point='{}'/>"
             "<Shape DEF='Skin' containerField='skin'><PointSet><Coordinate "
             "USE='Points'/></PointSet>"
             "</Shape></HAnimHumanoid>",
             indices, weights, points) +
         animate("cycleInterval='5'", "OrientationInterpolator",
                 "key='0 0.5 1' keyValue='0 0 1 0 1 2 3 1 0 0 1 0'", "Elbow.rotation");
}

}  // namespace

TEST_CASE("a golden of format version 1 stays readable and sensitive") {
  const std::filesystem::path golden = getProjectPath("tests/compare/fixtures/version1.golden");
  const std::string text = runShell("cat tests/compare/fixtures/version1.x3d").out;
  const Comparison same = compare(Scene::fromString(text), golden);
  CHECK(same.alike());
  CHECK(same.scenarios.size() == 3);
  CHECK(same.fps.frames == 20);
  const auto [from, to] = GENERATE(table<std::string, std::string>({{"0 1 0 1.5", "0 1 0 1.6"},
                                                                    {"0 0 0 0 2 0", "0 0 0 0 3 0"},
                                                                    {"1 0 0 0 0 1", "1 0 0 0 1 1"},
                                                                    {"0 1 0.5", "0 1 0.6"}}));
  CHECK_FALSE(compare(Scene::fromString(replaceAll(text, from, to)), golden).alike());
}

TEST_CASE("the same scene gives the same bytes, from any path and on any number of threads") {
  const TemporaryDirectory directory;
  std::filesystem::copy(getProjectPath("scenes/solar_system.x3d"), directory.path() / "copy.x3d");
  updateGolden(getProjectPath("scenes/solar_system.x3d"), directory.path() / "a.golden",
               {.play = {.threads = 1}});
  updateGolden(directory.path() / "copy.x3d", directory.path() / "new/b.golden",
               {.play = {.threads = 3, .tuning = {.framesPerBlock = 7}}});
  CHECK((directory.read("a.golden") == directory.read("new/b.golden")));
  CHECK(directory.read("a.golden").size() < 100'000);
}

TEST_CASE("an update keeps the recorded options, and leaves an unchanged golden alone") {
  const TemporaryDirectory directory;
  const std::filesystem::path golden = directory.path() / "a.golden";
  const Scene scene = parseScene(makeClickedSlider());
  const Scene changed = parseScene(replaceAll(makeClickedSlider(), "1 0 0", "2 0 0"));
  const Options play{.fps = {7}, .events = {{3, "Touch.touchTime", "now"}}};
  CHECK(updateGolden(scene, golden, {.play = play}).status == UpdateStatus::created);
  const auto writeTime = last_write_time(golden);
  CHECK(updateGolden(scene, golden).status == UpdateStatus::unchanged);
  CHECK(updateGolden(golden, scene, {.play = play}).status == UpdateStatus::unchanged);
  CHECK(last_write_time(golden) == writeTime);

  const GoldenUpdate update = updateGolden(changed, golden);
  CHECK(update.status == UpdateStatus::updated);
  CHECK(update.comparison->first->moment.frame == 22);
  CHECK(compare(golden, changed).alike());
  CHECK(compare(scene, golden).first->moment.frame == 22);
  CHECK(captureErrorCode([&] { (void)compare(scene, golden, {.keepFps = true}); }) ==
        "golden-options");
}

TEST_CASE("a truncated or damaged golden is an error, which only a forced update replaces") {
  const TemporaryDirectory directory;
  const std::filesystem::path golden = directory.path() / "a.golden";
  const Scene scene = parseScene("<Transform/>");
  CHECK(captureErrorCode([&] { (void)compare(scene, golden); }) == "missing-golden");
  updateGolden(scene, golden);
  const std::string bytes = directory.read("a.golden");
  for (std::size_t position = 0; position < bytes.size(); ++position) {
    std::string damaged = bytes;
    damaged[position] ^= 1;
    for (const std::string& content : {bytes.substr(0, position), damaged}) {
      directory.write("a.golden", content);
      CAPTURE(position);
      CHECK(captureErrorCode([&] { (void)compare(scene, golden); }) == "bad-golden");
    }
  }
  CHECK(captureErrorCode([&] { updateGolden(scene, golden); }) == "bad-golden");
  updateGolden(scene, golden, {}, {.force = true});
  CHECK((directory.read("a.golden") == bytes));
}

TEST_CASE("a golden detects a change of a few times the tolerance in a single frame") {
  const std::string nodes =
      "<Transform DEF='Box'/>" +
      animate("cycleInterval='100'", "PositionInterpolator",
              "key='0 0.5009 0.501 0.5011 1' keyValue='0 0 0 5.009 0 0 5.01 0 0 5.011 0 0 10 0 0'",
              "Box.translation");
  const Scene changed = parseScene(replaceAll(nodes, "5.01 0 0", "5.01 3e-9 0"));
  const Comparison comparison = compareWithGolden(parseScene(nodes), changed);
  REQUIRE(comparison.first);
  CHECK(comparison.first->intervalStart.value_or(comparison.first->moment.time) <= 50.1);
  CHECK(comparison.first->moment.time >= 50.1);
  CHECK(compareWithGolden(parseScene(nodes), changed, {.tolerance = 1e-8}).alike());
}

TEST_CASE("the golden of 10,000 vertices is small, and locates one changed weight") {
  const TemporaryDirectory directory;
  const std::filesystem::path golden = directory.path() / "a.golden";
  updateGolden(parseScene(makeSkin(10'000, 0.5)), golden, {.play = {.fps = {10}}});
  CHECK(file_size(golden) < 2'000'000);
  const Comparison comparison = compare(parseScene(makeSkin(10'000, 0.501)), golden);
  REQUIRE(comparison.first);
  CHECK(comparison.first->node == "Skin");
  CHECK(comparison.first->vertex == 1234);
}

TEST_CASE("a mesh that differs because of a pose names the joint as the cause") {
  const Comparison comparison =
      compareNodes(makeSkin(3, 0.5), replaceAll(makeSkin(3, 0.5), "1 2 3 1", "1 2 3 2"));
  REQUIRE(comparison.causes.size() == 1);
  CHECK(comparison.causes[0].node == "Elbow");
}

}  // namespace orrery::test
