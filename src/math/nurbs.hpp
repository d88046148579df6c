// Non-uniform rational B-splines (ISO/IEC 19775-1, 27.2).
#pragma once

#include <array>
#include <glm/ext/vector_double3.hpp>
#include <glm/ext/vector_double4.hpp>
#include <span>
#include <vector>

namespace orrery {

/// The B-spline basis along one direction, over fractions from 0 to 1.
class NurbsBasis {
 public:
  static constexpr std::size_t maxOrder = 32;

  /// The `order` basis functions that are nonzero at one parameter, from index `first` on.
  struct Weights {
    std::size_t first = 0;
    std::array<double, maxOrder> value{};
    std::array<double, maxOrder> slope{};
  };

  /// Requires 2 <= order <= points, and order <= maxOrder. Invalid knots are replaced by a
  /// clamped uniform knot vector.
  NurbsBasis(std::size_t points, std::size_t order, std::span<const double> knots);

  [[nodiscard]] std::size_t points() const { return knots_.size() - order_; }
  [[nodiscard]] std::size_t order() const { return order_; }
  [[nodiscard]] Weights at(double fraction) const;

 private:
  std::size_t order_;
  std::vector<double> knots_;
};

/// Homogeneous control points. `weights` is ignored unless it has one element for each point.
[[nodiscard]] std::vector<glm::dvec4> computeWeightedPoints(std::span<const double> points,
                                                            std::span<const double> weights);

struct NurbsSample {
  glm::dvec3 position;
  glm::dvec3 direction;  ///< A curve's tangent, of any length; a surface's unit normal.
};

[[nodiscard]] NurbsSample sampleNurbsCurve(const NurbsBasis& basis,
                                           std::span<const glm::dvec4> points, double fraction);
/// In `points`, u varies fastest.
[[nodiscard]] NurbsSample sampleNurbsSurface(const NurbsBasis& uBasis, const NurbsBasis& vBasis,
                                             std::span<const glm::dvec4> points, double u,
                                             double v);

}  // namespace orrery
