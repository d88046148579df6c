#include "geometry/skinning.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/skinning_simd.cpp"
#include <hwy/foreach_target.h>

#include "math/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

/// Stores `count` vectors of the skinned `point`, from element `first` of each matrix column.
/// Returns their sum.
template <std::size_t count>
HWY_INLINE Lanes skinPoint(const JointMatrices* joints, const JointInfluence* influence,
                           const JointInfluence* end, const double* point, std::size_t first,
                           double* out) {
  constexpr std::size_t width = laneCount<Lanes>;
  constexpr std::size_t columnSize = JointMatrices::columnSize;
  const Lanes x = point[0], y = point[1], z = point[2];
  Lanes sums[count];  // NOLINT(modernize-avoid-c-arrays): std::array lacks the target's attributes.
#pragma GCC unroll 24
  for (std::size_t i = 0; i < count; ++i) sums[i] = 0.0;
  for (; influence != end; ++influence) {
    const double* matrix = joints[influence->joint].elements.data() + first;
    const Lanes weight = influence->weight;
#pragma GCC unroll 24
    for (std::size_t i = 0; i < count; ++i) {
      const double* rows = matrix + i * width;
      Lanes position = mulAdd(load<Lanes>(rows), x, load<Lanes>(rows + 3 * columnSize));
      position = mulAdd(load<Lanes>(rows + columnSize), y, position);
      position = mulAdd(load<Lanes>(rows + 2 * columnSize), z, position);
      sums[i] = mulAdd(position, weight, sums[i]);
    }
  }
  Lanes total = 0.0;
#pragma GCC unroll 24
  for (std::size_t i = 0; i < count; ++i) {
    store(sums[i], out + i * width);
    total = total + sums[i];
  }
  return total;
}

bool skinGroupKernel(const SkinningJob& job, const double* points,
                     std::span<glm::dvec3* const> outputs) {
  constexpr std::size_t width = 3 * skinningGroupSize;
  constexpr std::size_t lanes = laneCount<Lanes>;
  // A vertex is copied to the outputs a few iterations after it was computed, when its stores have
  // retired, so that the copies overlap with the arithmetic.
  constexpr std::size_t delay = 2;
  constexpr std::size_t slotCount = 4;
  alignas(64) std::array<double, slotCount * width + 1> results{};
  const auto getSlot = [&](std::size_t vertex) { return &results[vertex % slotCount * width]; };
  // Unused moments repeat the first, which is copied last.
  std::array<glm::dvec3*, skinningGroupSize> destinations{};
  destinations.fill(outputs.front());
  std::ranges::copy(outputs, destinations.begin());

  const JointInfluence* influences = job.skin.influences.data();
  const std::uint32_t* offsets = job.skin.influenceOffsets.data();
  const JointMatrices* joints = job.joints.data();
  const std::size_t first = job.firstVertex;
  const std::size_t end = job.endVertex;
  Lanes total = 0.0;
  for (std::size_t vertex = first; vertex < end; ++vertex) {
    total = total + skinPoint<width / lanes>(joints, influences + offsets[vertex],
                                             influences + offsets[vertex + 1], points + 3 * vertex,
                                             0, getSlot(vertex));
    if (vertex < first + delay) continue;
#pragma GCC unroll 8
    for (std::size_t step = 1; step <= skinningGroupSize; ++step) {
      const std::size_t moment = skinningGroupSize - step;
      // Four doubles are one move; the next vertex overwrites the fourth.
      std::memcpy(static_cast<void*>(destinations[moment] + vertex - delay),
                  getSlot(vertex - delay) + 3 * moment, 4 * sizeof(double));
    }
  }
  for (std::size_t vertex = std::max(end, first + delay) - delay; vertex < end; ++vertex) {
    for (std::size_t moment = 0; moment < outputs.size(); ++moment) {
      std::memcpy(static_cast<void*>(outputs[moment] + vertex), getSlot(vertex) + 3 * moment,
                  3 * sizeof(double));
    }
  }
  store(total, results.data());
  return std::all_of(results.begin(), results.begin() + lanes,
                     [](double sum) { return std::isfinite(sum); });
}

void skinMomentKernel(const SkinningJob& job, std::size_t moment, glm::dvec3* points) {
  const JointInfluence* influences = job.skin.influences.data();
  const std::uint32_t* offsets = job.skin.influenceOffsets.data();
  const JointMatrices* joints = job.joints.data();
  // Where there are vectors, one holds all three coordinates; its other lanes are ignored.
  constexpr std::size_t lanes = laneCount<Lanes>;
  constexpr std::size_t count = (3 + lanes - 1) / lanes;
  std::array<double, count * lanes> result{};
  for (std::size_t vertex = job.firstVertex, end = job.endVertex; vertex < end; ++vertex) {
    auto* point = reinterpret_cast<double*>(points + vertex);
    skinPoint<count>(joints, influences + offsets[vertex], influences + offsets[vertex + 1], point,
                     3 * moment, result.data());
    std::memcpy(point, result.data(), 3 * sizeof(double));
  }
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace orrery {

static_assert(sizeof(glm::dvec3) == 3 * sizeof(double));

bool skinGroup(InstructionSet set, const SkinningJob& job, const double* points,
               std::span<glm::dvec3* const> outputs) {
  return ORRERY_FOR_INSTRUCTION_SET(set, skinGroupKernel)(job, points, outputs);
}

void skinMoment(InstructionSet set, const SkinningJob& job, std::size_t moment,
                glm::dvec3* points) {
  ORRERY_FOR_INSTRUCTION_SET(set, skinMomentKernel)(job, moment, points);
}

}  // namespace orrery
#endif
