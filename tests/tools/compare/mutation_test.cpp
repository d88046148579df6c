// Edits one token of an example scene at a time. A long simulation, which shares no code with
// `compare`, decides whether the edit changed the motion.
#include <random>
#include <regex>

#include "comparison_fixtures.hpp"
#include "orrery/vertices.hpp"

namespace orrery::test {
namespace {

/// Every pose and vertex at uneven times over 200 s, with the scene's event file played twice.
std::vector<double> sampleLongRun(const Scene& scene, const std::vector<Event>& events) {
  Options options{.events = events};
  for (Event event : events) {
    event.time += 30;
    options.events.push_back(event);
  }
  Frames frames;
  frames.at = {0};
  while (frames.at.back() < 200) frames.at.push_back(frames.at.back() * 1.01 + 0.0311);
  std::vector<double> numbers;
  Simulation simulation(scene, options);
  const Timeline timeline = simulation.timeline(frames);
  simulation.run(timeline, [&](const Block& block) {
    for (std::size_t i = 0; i < block.moments.size() * block.columns(); ++i) {
      const Pose& pose = block.pose(i / block.columns(), i % block.columns());
      numbers.insert(numbers.end(), pose.begin(), pose.end());
    }
  });
  VertexSimulation(scene, options).run(timeline, [&](const VertexBlock& block) {
    for (std::size_t i = 0; i < block.getMoments().size() * block.getMeshCount(); ++i) {
      for (const glm::dvec3& v :
           block.getVertices(i / block.getMeshCount(), i % block.getMeshCount())) {
        numbers.insert(numbers.end(), {v.x, v.y, v.z});
      }
    }
  });
  return numbers;
}

/// A few edits of each kind, chosen by `random`.
std::vector<std::string> makeMutants(const std::string& text, std::mt19937& random) {
  constexpr std::size_t mutantsPerKind = 2;
  static const std::array<std::pair<std::regex, std::string>, 6> kinds{{
      {std::regex(R"(loop="true")"), R"(loop="false")"},
      {std::regex(R"((<TimeSensor(?![^>]*loop=)))"), R"($1 loop="true")"},
      {std::regex(R"re(cycleInterval="([0-9.]+)")re"), R"(cycleInterval="1$1")"},
      {std::regex(R"re((key="0 0\.[0-9]+))re"), "$011"},
      {std::regex(R"re((keyValue="[^"]{0,200} )[-0-9.]+")re"), R"($010.123")"},
      {std::regex("<ROUTE [^>]*>"), ""},
  }};
  std::vector<std::string> mutants;
  for (const auto& [pattern, replacement] : kinds) {
    std::vector<std::smatch> matches(std::sregex_iterator(text.begin(), text.end(), pattern), {});
    for (std::size_t i = 0; i < mutantsPerKind && !matches.empty(); ++i) {
      const auto match = matches.begin() + static_cast<std::ptrdiff_t>(random() % matches.size());
      mutants.push_back(std::string(text).replace(match->position(), match->length(),
                                                  match->format(replacement)));
      matches.erase(match);
    }
  }
  return mutants;
}

}  // namespace

TEST_CASE("a default comparison agrees with a long run on edits of the example scenes") {
  const std::string stem = GENERATE("bouncing_ball", "door", "pivots", "roller_coaster",
                                    "solar_system", "skinned_character");
  const std::string text = runShell(fmt::format("cat scenes/{}.x3d", stem)).out;
  const std::filesystem::path eventsPath = getProjectPath("scenes/" + stem + ".events");
  const std::vector<Event> events =
      exists(eventsPath) ? readEvents(eventsPath) : std::vector<Event>();
  const Scene original = Scene::fromString(text);
  const std::vector<double> expected = sampleLongRun(original, events);
  const TemporaryDirectory directory;
  const std::filesystem::path golden = directory.path() / "a.golden";
  updateGolden(original, golden);

  std::mt19937 random(12);
  int changedCount = 0;
  for (const std::string& mutant : makeMutants(text, random)) {
    const Scene scene = Scene::fromString(mutant);
    const bool isUnchanged =
        std::ranges::equal(sampleLongRun(scene, events), expected,
                           [](double a, double b) { return std::abs(a - b) < 1e-10; });
    changedCount += isUnchanged ? 0 : 1;
    const auto editOffset = std::ranges::mismatch(text, mutant).in2 - mutant.begin();
    CAPTURE(stem, mutant.substr(editOffset - 40, 80));
    CHECK(compare(original, scene).alike() == isUnchanged);
    CHECK(compare(scene, golden).alike() == isUnchanged);
  }
  CHECK(changedCount >= 3);
}

}  // namespace orrery::test
