// Compares the vertices of two meshes, by index or as sets of points.
#pragma once

#include "tools/compare/tolerance.hpp"

namespace orrery {

class VertexMatcher {
 public:
  struct Result {
    double excess = 0;  ///< Above 1, the meshes differ.
    double distance = 0;
    std::size_t vertex = 0;
    std::size_t side = 0;  ///< Whose index `vertex` is.
  };

  /// Without `isReindexed`, the meshes are compared as sets only if their first sample needs that.
  /// Otherwise vertices that exchange positions would go unnoticed.
  explicit VertexMatcher(bool isReindexed) : allowsSets_(isReindexed) {}

  /// The tolerance follows from the size of `reference`. It is multiplied by `factor`, and `slack`
  /// is added to it.
  [[nodiscard]] Result compare(const std::array<Numbers, 2>& points, Numbers reference,
                               const Tolerance& tolerance, double factor, double slack);

 private:
  template <class Allowance>
  [[nodiscard]] Result findUnmatched(const std::array<Numbers, 2>& points, std::size_t side,
                                     const Allowance& computeAllowance);

  bool allowsSets_;
  bool isFirstSample_ = true;
  /// For each vertex of each side, the vertex of the other side that it last matched.
  std::array<std::vector<std::uint32_t>, 2> partners_;
};

}  // namespace orrery
