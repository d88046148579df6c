#include <cstring>
#include <thread>

#include "runtime/random_scene.hpp"
#include "support/scenes.hpp"

namespace orrery::test {
namespace {

constexpr std::int64_t propertyFrameCount = 270;

std::vector<Pose> samplePoses(const Scene& scene, const Options& options, const Frames& frames) {
  Simulation simulation(scene, options);
  std::vector<Pose> poses;
  simulation.run(simulation.timeline(frames), [&](const Block& block) {
    for (std::size_t index = 0; index < block.moments.size(); ++index) {
      for (std::size_t column = 0; column < block.columns(); ++column)
        poses.push_back(block.pose(index, column));
    }
  });
  return poses;
}

bool haveSameBits(std::span<const Pose> a, std::span<const Pose> b) {
  return a.size() == b.size() &&
         std::memcmp(std::as_bytes(a).data(), std::as_bytes(b).data(), a.size_bytes()) == 0;
}

}  // namespace

TEST_CASE("poses match a direct GLM composition") {
  const RandomScene random(GENERATE(range(1U, 9U)), 30, false);
  const Scene scene = parseScene(random.getText());
  const std::vector<Pose> poses = samplePoses(scene, {.fps = {7}}, {.count = 20});
  double maxError = 0;
  for (std::size_t i = 0; i < poses.size(); ++i) {
    const std::size_t frame = i / scene.rowCount();
    const glm::dmat4 expected =
        random.getWorldPose(i % scene.rowCount(), static_cast<double>(frame) / 7);
    maxError =
        std::max(maxError, computeMaxAbsDifference(toMatrix(poses[i]), expected) /
                               std::max(1.0, computeMaxAbsDifference(expected, glm::dmat4(0))));
  }
  CHECK(poses.size() == 600);
  CHECK(maxError < 1e-12);
}

TEST_CASE("poses are bit-identical however a frame is reached") {
  const unsigned seed = GENERATE(range(1U, 13U));
  CAPTURE(seed);
  const RandomScene random(seed, 80, true);
  const Scene scene = parseScene(random.getText());
  const std::size_t rowCount = scene.rowCount();
  const Options baseline{
      .epoch = seed % 3 == 0 ? 1e6 + 0.0137 : 0, .events = random.getEvents(), .threads = 1};
  const Frames all{.count = propertyFrameCount};
  const std::vector<Pose> expected = samplePoses(scene, baseline, all);
  const auto getExpectedFrame = [&](std::size_t frame) {
    return std::span(expected).subspan(frame * rowCount, rowCount);
  };
  const auto isUnchangedBy = [&](const auto& change) {
    Options options = baseline;
    change(options);
    return haveSameBits(samplePoses(scene, options, all), expected);
  };

  CHECK(isUnchangedBy([](Options& o) { o.tuning.lift = false; }));
  for (const std::size_t size : {1, 5, 9, 300}) {
    CHECK(isUnchangedBy([&](Options& o) { o.tuning.framesPerBlock = size; }));
  }
  for (const std::string& set : listInstructionSets()) {
    CHECK(isUnchangedBy([&](Options& o) { o.tuning.instructionSet = set; }));
  }
  CHECK(haveSameBits(samplePoses(scene, baseline, {.start = 3, .count = propertyFrameCount}),
                     std::span(expected).subspan(180 * rowCount)));

  // Ticks between frames do not affect later frames, and do not depend on lifting.
  const Frames scattered{.at = {0.51, 1, 2.001, 2.002, 4}};
  const std::vector<Pose> scatteredPoses = samplePoses(scene, baseline, scattered);
  CHECK(haveSameBits(std::span(scatteredPoses).subspan(rowCount, rowCount), getExpectedFrame(60)));
  CHECK(haveSameBits(std::span(scatteredPoses).subspan(4 * rowCount), getExpectedFrame(240)));
  Options unlifted = baseline;
  unlifted.tuning.lift = false;
  CHECK(haveSameBits(samplePoses(scene, unlifted, scattered), scatteredPoses));

  Options singleRow = baseline;
  singleRow.nodes = {scene.label(rowCount - 1)};
  CHECK(samplePoses(scene, singleRow, all).back() == expected.back());

  Simulation stepped(scene, baseline);
  stepped.seek(2);
  stepped.seek(0);
  bool isSame = true;
  for (std::size_t frame = 0; frame < propertyFrameCount; ++frame, stepped.step()) {
    for (std::size_t row = frame % 7; row < rowCount; row += 7) {
      isSame &= toPose(stepped.worldFromLocal(row)) == getExpectedFrame(frame)[row];
    }
  }
  CHECK(isSame);
}

TEST_CASE("poses are bit-identical for any thread count and partitioning") {
  // Smaller runs would stay on one thread.
  const auto [rowCount, frames] = GENERATE(std::pair(300, 1500), std::pair(4000, 150));
  const RandomScene random(rowCount, rowCount, GENERATE(false, true));
  const Scene scene = parseScene(random.getText());
  const auto sampleOnThreads = [&, frames = frames](unsigned threads) {
    return samplePoses(scene, {.events = random.getEvents(), .threads = threads},
                       {.count = frames});
  };
  const std::vector<Pose> expected = sampleOnThreads(1);
  CHECK(haveSameBits(sampleOnThreads(0), expected));
  CHECK(haveSameBits(sampleOnThreads(3), expected));
}

TEST_CASE(
    "a chain whose fields come from an inputOutput IS is stateless until it receives an event") {
  const std::string source = R"(#X3D V4.0 utf8
    PROTO Mover [ inputOutput SFTime period 1 inputOutput MFVec3f path [] ] {
      DEF Box Transform {}
      DEF Clock TimeSensor { loop TRUE cycleInterval IS period }
      DEF Path PositionInterpolator { key [0 1] keyValue IS path }
      DEF Same PositionInterpolator { key [0 1] keyValue IS path }
      ROUTE Clock.fraction_changed TO Path.set_fraction ROUTE Path.value_changed TO Box.translation
    }
    DEF A Mover { period 2 path [0 0 0, 4 0 0] }
    DEF B Mover { period 4 path [0 0 0, 0 4 0] })";
  Simulation simulation(Scene::fromString(source));
  CHECK_FALSE(simulation.hasState());
  CHECK(samplePosition(simulation, "A/Box", 1) == glm::dvec3(2, 0, 0));
  CHECK(samplePosition(simulation, "B/Box", 1) == glm::dvec3(0, 1, 0));
  simulation.send("A/Same.keyValue", "0 0 0, 0 0 8");
  CHECK(samplePosition(simulation, "A/Box", 1.5) == glm::dvec3(0, 0, 6));
}

TEST_CASE("local and relative poses compose to the world pose") {
  const RandomScene random(GENERATE(range(1U, 5U)), 25, true);
  const Scene scene = parseScene(random.getText());
  Simulation world(scene);
  Simulation local(scene, {.local = true});
  Simulation relative(scene, {.space = "N12"});
  for (Simulation* simulation : {&world, &local, &relative}) simulation->seek(1.3);
  for (std::size_t row = 0; row < scene.rowCount(); ++row) {
    const auto parent = scene.parent(row);
    const glm::dmat4 worldFromParent = parent ? world.worldFromLocal(*parent) : glm::dmat4(1);
    CHECK(computeMaxAbsDifference(worldFromParent * local.worldFromLocal(row),
                                  world.worldFromLocal(row)) < 1e-11);
    CHECK(computeMaxAbsDifference(world.worldFromLocal("N12") * relative.worldFromLocal(row),
                                  world.worldFromLocal(row)) < 1e-8);
  }
}

TEST_CASE("simulations on several threads share one scene") {
  const RandomScene random(5, 40, true);
  const Scene scene = parseScene(random.getText());
  std::array<std::vector<Pose>, 3> results;
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (auto& result : results) {
      threads.emplace_back(
          [&] { result = samplePoses(scene, {.nodes = {"N*"}, .threads = 1}, {.count = 50}); });
    }
  }
  CHECK(results[0].size() == 40 * 50);
  CHECK(haveSameBits(results[0], results[1]));
  CHECK(haveSameBits(results[0], results[2]));
}

}  // namespace orrery::test
