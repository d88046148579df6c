// Times orrery's library, with the command line and the report of the peers.
//
//   play SCENE FRAMES [--step] [--threads N] [--instruction-set NAME]
//
// Loads the scene and poses frame 0, then times frames 1 to FRAMES and prints one line of JSON.
// With one thread the times are CPU time, as the peers' are; with more, wall time.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <ctime>
#include <string_view>

#include "orrery/orrery.hpp"

namespace {

double readClock(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

int runBenchmark(const std::vector<std::string>& arguments) {
  const auto hasFlag = [&](std::string_view flag) {
    return std::ranges::count(arguments, flag) != 0;
  };
  const auto getValue = [&](std::string_view flag, const std::string& defaultValue) {
    const auto found = std::ranges::find(arguments, flag);
    return arguments.end() - found < 2 ? defaultValue : found[1];
  };
  const int frames = std::stoi(arguments.at(1));
  orrery::Options options;
  options.threads = std::stoi(getValue("--threads", "1"));
  options.tuning.instructionSet = getValue("--instruction-set", "");
  const clockid_t clock = hasFlag("--threads") ? CLOCK_MONOTONIC : CLOCK_PROCESS_CPUTIME_ID;

  const double start = readClock(clock);
  orrery::Simulation simulation(orrery::Scene::fromFile(arguments.at(0)), options);
  (void)simulation.worldFromLocal(0);
  const double loaded = readClock(clock);
  if (hasFlag("--step")) {
    for (int frame = 1; frame <= frames; ++frame) {
      simulation.step();
      (void)simulation.worldFromLocal(0);  // Poses all rows.
    }
  } else {
    simulation.run({options.fps, 1, static_cast<std::size_t>(frames)}, [](const orrery::Block&) {});
  }
  const double finished = readClock(clock);

  const std::size_t rows = simulation.rows().size();
  double sum = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    const glm::dvec4 origin = simulation.worldFromLocal(row)[3];
    sum += std::abs(origin.x) + std::abs(origin.y) + std::abs(origin.z);
  }
  const auto count = static_cast<double>(rows);
  fmt::print(R"({{"load_ms": {:.3f}, "ns_per_transform_frame": {:.3f}, "checksum": {:.9g}}})"
             "\n",
             1e3 * (loaded - start), 1e9 * (finished - loaded) / (count * frames), sum / count);
  return 0;
}

}  // namespace

int main(int argc, char** argv) try {
  return runBenchmark({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
