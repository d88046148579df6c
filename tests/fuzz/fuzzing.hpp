// Shared code of the fuzz targets. Invalid input may throw orrery::Error; anything else is a bug.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>

#include "orrery/orrery.hpp"

namespace orrery::test {

/// Returns the path of an in-memory file, which has the bytes until the next call.
inline std::filesystem::path writeMemoryFile(const std::uint8_t* data, std::size_t size) {
  static const int file = memfd_create("input", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) != static_cast<ssize_t>(size)) {
    std::abort();
  }
  return "/proc/self/fd/" + std::to_string(file);
}

/// Simulates a few frames with and without lifting. The poses must be finite and identical.
inline void simulateBriefly(const Scene& scene, Options options) {
  options.fps = {2};
  options.threads = 1;
  options.keepGoing = true;
  std::array<std::vector<Pose>, 2> runs;
  for (std::vector<Pose>& poses : runs) {
    options.tuning.lift = &poses == runs.data();
    Simulation simulation(scene, options);
    (void)simulation.naturalDuration();
    simulation.run(simulation.timeline({.at = {0, 0.5, 0.7, 1, 1.5, 2, 4}}),
                   [&](const Block& block) {
                     for (std::size_t i = 0; i < block.moments.size() * block.columns(); ++i) {
                       poses.push_back(block.pose(i / block.columns(), i % block.columns()));
                       for (const double number : poses.back()) {
                         if (!std::isfinite(number)) std::abort();
                       }
                     }
                   });
  }
  if (runs[0] != runs[1]) std::abort();
}

}  // namespace orrery::test
