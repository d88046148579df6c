#include "math/nurbs.hpp"

#include <algorithm>
#include <glm/glm.hpp>

namespace orrery {
namespace {

bool areKnotsValid(std::span<const double> knots, std::size_t points, std::size_t order) {
  if (knots.size() != points + order || !std::is_sorted(knots.begin(), knots.end())) return false;
  for (std::size_t i = 0; i < points; ++i) {
    if (knots[i] == knots[i + order]) return false;
  }
  return knots[order - 1] < knots[points];
}

/// The weighted sum of the points from `points[0]` on.
glm::dvec4 combinePoints(std::span<const double> weights, std::span<const glm::dvec4> points) {
  glm::dvec4 sum(0);
  for (std::size_t i = 0; i < weights.size(); ++i) sum += weights[i] * points[i];
  return sum;
}

/// The direction in which the projection of `point` moves.
glm::dvec3 computeProjectedSlope(const glm::dvec4& point, const glm::dvec4& slope) {
  return glm::dvec3(slope) * point.w - glm::dvec3(point) * slope.w;
}

}  // namespace

NurbsBasis::NurbsBasis(std::size_t points, std::size_t order, std::span<const double> knots)
    : order_(order) {
  if (areKnotsValid(knots, points, order)) {
    knots_.assign(knots.begin(), knots.end());
    return;
  }
  for (std::size_t i = 0; i < points + order; ++i) {
    knots_.push_back(static_cast<double>(std::clamp(i, order - 1, points) - (order - 1)));
  }
}

NurbsBasis::Weights NurbsBasis::at(double fraction) const {
  const double* const begin = &knots_[order_ - 1];
  const double* const end = &knots_[points()];
  const double u = std::clamp(*begin + fraction * (*end - *begin), *begin, *end);
  // The knot that starts the span of u. The end of the domain belongs to the span before it.
  const double* const span =
      (u < *end ? std::upper_bound(begin, end, u) : std::lower_bound(begin, end, u)) - 1;

  // The Cox-de Boor recurrence: each function contributes to two functions of the next degree.
  Weights weights{.first = static_cast<std::size_t>(span - begin), .value = {1}};
  for (std::size_t degree = 1; degree < order_; ++degree) {
    weights.slope[degree] = 0;
    for (std::size_t i = degree; i-- > 0;) {
      const double low = *(span + i + 1 - degree);
      const double high = span[i + 1];
      const double scaledValue = weights.value[i] / (high - low);
      weights.value[i + 1] += (u - low) * scaledValue;
      weights.value[i] = (high - u) * scaledValue;
      weights.slope[i + 1] += static_cast<double>(degree) * scaledValue;
      weights.slope[i] = -static_cast<double>(degree) * scaledValue;
    }
  }
  return weights;
}

std::vector<glm::dvec4> computeWeightedPoints(std::span<const double> points,
                                              std::span<const double> weights) {
  std::vector<glm::dvec4> weighted(points.size() / 3);
  for (std::size_t i = 0; i < weighted.size(); ++i) {
    const double weight = weights.size() == weighted.size() ? weights[i] : 1;
    weighted[i] = weight * glm::dvec4(points[3 * i], points[3 * i + 1], points[3 * i + 2], 1);
  }
  return weighted;
}

NurbsSample sampleNurbsCurve(const NurbsBasis& basis, std::span<const glm::dvec4> points,
                             double fraction) {
  const NurbsBasis::Weights weights = basis.at(fraction);
  const auto supportPoints = points.subspan(weights.first);
  const glm::dvec4 point = combinePoints({weights.value.data(), basis.order()}, supportPoints);
  const glm::dvec4 slope = combinePoints({weights.slope.data(), basis.order()}, supportPoints);
  return {glm::dvec3(point) / point.w, computeProjectedSlope(point, slope)};
}

NurbsSample sampleNurbsSurface(const NurbsBasis& uBasis, const NurbsBasis& vBasis,
                               std::span<const glm::dvec4> points, double u, double v) {
  const NurbsBasis::Weights alongU = uBasis.at(u);
  const NurbsBasis::Weights alongV = vBasis.at(v);
  glm::dvec4 point(0);
  glm::dvec4 uSlope(0);
  glm::dvec4 vSlope(0);
  for (std::size_t i = 0; i < vBasis.order(); ++i) {
    const auto supportPoints = points.subspan((alongV.first + i) * uBasis.points() + alongU.first);
    const glm::dvec4 onRow = combinePoints({alongU.value.data(), uBasis.order()}, supportPoints);
    point += alongV.value[i] * onRow;
    vSlope += alongV.slope[i] * onRow;
    uSlope += alongV.value[i] * combinePoints({alongU.slope.data(), uBasis.order()}, supportPoints);
  }
  const glm::dvec3 normal =
      glm::cross(computeProjectedSlope(point, uSlope), computeProjectedSlope(point, vSlope));
  const double length = glm::length(normal);
  return {glm::dvec3(point) / point.w, length > 0 ? normal / length : glm::dvec3(0, 0, 1)};
}

}  // namespace orrery
