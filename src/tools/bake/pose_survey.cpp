#include "tools/bake/pose_survey.hpp"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <numbers>
#include <numeric>

namespace orrery::bake {

Timeline buildSurveyTimeline(const Simulation& simulation, double begin, double end,
                             std::size_t rowCount) {
  constexpr std::size_t poseCount = 250'000;
  const std::size_t count = std::clamp<std::size_t>(poseCount / (rowCount + 1), 8, 1024);
  const FrameRate rate = simulation.options().fps;
  const bool hasState = simulation.hasState();
  std::vector<Moment> moments{rate.at(begin)};
  for (std::size_t i = 1; i < count; ++i) {
    const auto position = static_cast<double>(i);
    const double jitter = std::fmod(position * std::numbers::phi, 1.0);
    Moment moment =
        rate.at(begin + (end - begin) * (position - jitter) / static_cast<double>(count - 1));
    if (hasState) moment = rate.frame(moment.frame);
    if (moment.time > moments.back().time) moments.push_back(moment);
  }
  return Timeline(std::move(moments));
}

std::vector<Pose> samplePoses(Simulation& simulation, std::span<const double> times) {
  std::vector<std::size_t> order(times.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t index) { return times[index]; });
  const std::size_t columnCount = simulation.rows().size();
  std::vector<Pose> poses(times.size() * columnCount);
  for (const std::size_t index : order) {
    const Moment moment = simulation.options().fps.at(times[index]);
    const Block& block = simulation.pose({&moment, 1});
    for (std::size_t column = 0; column < columnCount; ++column) {
      poses[index * columnCount + column] = block.pose(0, column);
    }
  }
  return poses;
}

std::optional<std::size_t> findPoseMismatch(std::span<const Pose> expected,
                                            std::span<const Pose> actual, double tolerance) {
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const glm::dmat4 a = toMatrix(expected[i]), b = toMatrix(actual[i]);
    const double scale = std::max({1.0, glm::length(a[0]), glm::length(a[1]), glm::length(a[2])});
    for (int column = 0; column < 4; ++column) {
      if (glm::distance(a[column], b[column]) >
          tolerance * std::max(scale, glm::length(a[column]))) {
        return i;
      }
    }
  }
  return std::nullopt;
}

}  // namespace orrery::bake
