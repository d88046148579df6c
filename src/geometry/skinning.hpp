// The inner loop of linear blend skinning. SIMD lanes are the coordinates of consecutive moments,
// so all lanes share the joints and weights of a vertex and nothing is gathered.
#pragma once

#include <array>

#include "geometry/deformable_mesh.hpp"
#include "math/simd.hpp"

namespace orrery {

/// The number of moments that one JointMatrices holds.
inline constexpr std::size_t skinningGroupSize = 8;

/// The affine matrix of one joint at several moments.
struct alignas(64) JointMatrices {
  static constexpr std::size_t columnSize = 3 * skinningGroupSize;

  /// The three rows of a column.
  [[nodiscard]] double* getColumn(std::size_t column, std::size_t moment) {
    return &elements[column * columnSize + 3 * (moment % skinningGroupSize)];
  }

  /// Padded, so that a vector can be loaded at any moment.
  std::array<double, 4 * columnSize + 8> elements;
};

struct SkinningJob {
  const Skin& skin;
  std::span<const JointMatrices> joints;
  std::size_t firstVertex;
  std::size_t endVertex;
};

/// Skins the same `points` for each of the first `outputs.size()` moments of the group. Returns
/// false if a result may not be finite.
[[nodiscard]] bool skinGroup(InstructionSet set, const SkinningJob& job, const double* points,
                             std::span<glm::dvec3* const> outputs);
/// Skins `points` in place for one moment of the group, with the same bits as `skinGroup`.
void skinMoment(InstructionSet set, const SkinningJob& job, std::size_t moment, glm::dvec3* points);

}  // namespace orrery
