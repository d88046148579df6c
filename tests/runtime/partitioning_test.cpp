#include "runtime/pose/partitioning.hpp"

#include <algorithm>

#include "support/scenes.hpp"

namespace orrery::test {
namespace {

/// Tiles of 10 operations, with a split point after each `tilesPerSplit` of them.
Program makeProgram(std::uint32_t tiles, std::uint32_t tilesPerSplit) {
  Program program;
  program.matrixOps.resize(10 * tiles);
  for (std::uint32_t tile = 1; tile <= tiles; ++tile) {
    program.tiles.push_back({0, 0, 0, 0, 10 * tile});
    if (tile % tilesPerSplit == 0 && tile < tiles) program.splitPoints.push_back(tile);
  }
  return program;
}

}  // namespace

TEST_CASE("partitions cover a block once, and start at split points and chunks") {
  const Program program = makeProgram(GENERATE(1U, 50U, 3000U), GENERATE(1U, 7U, 1400U));
  const std::size_t threadCount = GENERATE(1U, 2U, 3U, 16U);
  const std::size_t frameCount = GENERATE(1U, 8U, 100U);
  std::vector<WorkPartition> partitions;
  partitionBlock(program, frameCount, threadCount, partitions);
  CHECK(partitions.size() <= threadCount);
  std::vector<int> visits(program.tiles.size() * frameCount);
  bool areStartsAligned = true;
  for (const WorkPartition& partition : partitions) {
    areStartsAligned &= partition.firstFrame % framesPerChunk == 0 &&
                        (partition.firstTile == 0 ||
                         std::ranges::count(program.splitPoints, partition.firstTile) == 1);
    for (std::size_t tile = partition.firstTile; tile < partition.endTile; ++tile) {
      for (std::size_t frame = partition.firstFrame; frame < partition.endFrame; ++frame) {
        ++visits.at(tile * frameCount + frame);
      }
    }
  }
  CHECK(areStartsAligned);
  CHECK(std::ranges::count(visits, 1) == std::ssize(visits));
}

TEST_CASE("a degenerate FixedRotation in any thread's partition is reported with its first time") {
  std::string nodes;
  for (int i = 0; i < 2400; ++i) {
    nodes += "<Transform><KeplerTranslation semiMajorAxis='1' period='3'/></Transform>";
  }
  // Ball passes through the pivot of Eye at t = 2.
  nodes +=
      "<Transform DEF='Ball'/><TimeSensor DEF='Clock' cycleInterval='4' loop='true'/>"
      "<PositionInterpolator DEF='Path' key='0 1' keyValue='-1 0 0 1 0 0'/>"
      "<Transform DEF='Eye'><FixedRotation zAxis='Ball' yAxis='0 1 0'/></Transform>" +
      route("Clock.fraction_changed", "Path.set_fraction") +
      route("Path.value_changed", "Ball.translation");
  std::vector<std::string> warnings;
  Simulation simulation =
      play(nodes,
           {.onWarning = [&](const Diagnostic& warning) { warnings.push_back(warning.message); }});
  simulation.run(simulation.timeline({.duration = 3}), [](const Block&) {});
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0], ContainsSubstring("t = 2 s"));
}

}  // namespace orrery::test
