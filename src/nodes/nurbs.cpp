// The interpolators of the NURBS component (ISO/IEC 19775-1, clause 27).
#include <fmt/format.h>

#include <algorithm>

#include "math/nurbs.hpp"
#include "math/rotation.hpp"
#include "nodes/catalog.hpp"
#include "nodes/interpolator.hpp"

namespace orrery {
namespace {

constexpr FieldList nurbsCurveFields{"set_fraction value_changed controlPoint weight order knot"};
constexpr FieldList nurbsSurfaceFields{
    "set_fraction position_changed controlPoint weight normal_changed "
    "uDimension uOrder uKnot vDimension vOrder vKnot"};

/// The `point` field of the node in `controlPoint`; no node if there is none.
FieldRef findControlPointField(const NodeReader& reader) {
  const auto coordinateNode = reader.findChild(nurbsCurveFields("controlPoint"));
  const FieldIndex point = coordinateNode ? coordinateNode->getType().find("point") : invalidField;
  return point == invalidField ? FieldRef{} : FieldRef{coordinateNode->getNode(), point};
}

Value readControlPoints(const NodeReader& reader) {
  const FieldRef fieldRef = findControlPointField(reader);
  return fieldRef.node == invalidNode ? Value()
                                      : reader.getNodeReader(fieldRef.node).get(fieldRef.field);
}

void addControlPointAccess(const NodeReader& reader, SceneQueries& /*queries*/,
                           AccessSet& accessSet) {
  if (const FieldRef fieldRef = findControlPointField(reader); fieldRef.node != invalidNode)
    accessSet.reads.push_back(fieldRef);
}

std::vector<glm::dvec4> readWeightedPoints(const NodeReader& reader) {
  Value weights = reader.get(nurbsCurveFields("weight"));
  if (std::ranges::any_of(weights.numbers(), [](double weight) { return weight <= 0; })) {
    reader.reportError(nurbsCurveFields("weight"), "bad-value", "has a weight that is not above 0");
    weights = Value();
  }
  return computeWeightedPoints(readControlPoints(reader).numbers(), weights.numbers());
}

/// The knots are the field after the order. Without points there is no basis, and no error.
std::optional<NurbsBasis> readNurbsBasis(const NodeReader& reader, std::size_t points,
                                         FieldIndex orderField) {
  if (points == 0) return std::nullopt;
  const double order = reader.get(orderField).number();
  if (order < 2 || order > static_cast<double>(std::min(points, NurbsBasis::maxOrder))) {
    reader.reportError(orderField, "bad-value",
                       fmt::format("has order {} and {} control points", order, points),
                       fmt::format("the order must be from 2 to {}, with at least as many points",
                                   NurbsBasis::maxOrder));
    return std::nullopt;
  }
  const Value knots = reader.get(static_cast<FieldIndex>(orderField + 1));
  return NurbsBasis(points, static_cast<std::size_t>(order), knots.numbers());
}

template <std::size_t width>
Curve buildNurbsCurve(const NodeReader& reader) {
  auto points = readWeightedPoints(reader);
  auto basis = readNurbsBasis(reader, points.size(), nurbsCurveFields("order"));
  if (!basis) return {};
  return Curve::makeFunction(
      [basis = std::move(*basis), points = std::move(points)](double fraction) {
        const NurbsSample sample = sampleNurbsCurve(basis, points, fraction);
        if constexpr (width == 3)
          return Curve::Sample{sample.position.x, sample.position.y, sample.position.z};
        const glm::dquat rotation = computeRotationBetween({0, 0, 1}, sample.direction);
        return Curve::Sample{rotation.x, rotation.y, rotation.z, rotation.w};
      },
      width);
}

class NurbsSurfaceSampler {
 public:
  explicit NurbsSurfaceSampler(const NodeReader& reader) : points_(readWeightedPoints(reader)) {
    const double columns = reader.get(nurbsSurfaceFields("uDimension")).number();
    const double rows = reader.get(nurbsSurfaceFields("vDimension")).number();
    if (points_.empty()) return;
    if (columns < 0 || columns * rows != static_cast<double>(points_.size())) {
      reader.reportError(invalidField, "bad-value",
                         fmt::format("has {} control points for a grid of {} by {}", points_.size(),
                                     columns, rows));
      return;
    }
    u_ = readNurbsBasis(reader, static_cast<std::size_t>(columns), nurbsSurfaceFields("uOrder"));
    v_ = readNurbsBasis(reader, static_cast<std::size_t>(rows), nurbsSurfaceFields("vOrder"));
  }

  void send(Context& context, const Value& fraction) const {
    if (!u_ || !v_) return;
    const glm::dvec3 uv = fraction.vec3();
    const NurbsSample sample = sampleNurbsSurface(*u_, *v_, points_, uv.x, uv.y);
    context.send(nurbsSurfaceFields("position_changed"), Value(sample.position));
    context.send(nurbsSurfaceFields("normal_changed"), Value(sample.direction));
  }

 private:
  std::vector<glm::dvec4> points_;
  std::optional<NurbsBasis> u_, v_;
};

/// The control points are another node's field, whose changes send no event to this node.
template <class Sampler>
class ControlPointWatcher : public Sampler {
 public:
  explicit ControlPointWatcher(const NodeReader& reader)
      : Sampler(reader),
        fieldRef_(findControlPointField(reader)),
        controlPoints_(readControlPoints(reader)) {}

  [[nodiscard]] bool isStale(Context& context) const {
    return fieldRef_.node != invalidNode && context.read(fieldRef_) != controlPoints_;
  }

 private:
  FieldRef fieldRef_;
  Value controlPoints_;
};

template <class Sampler>
constexpr NodeDefinition makeNurbsDefinition(std::string_view name, FieldList fields,
                                             Curve (*curve)(const NodeReader&) = nullptr) {
  NodeDefinition definition =
      makeInterpolatorDefinition<ControlPointWatcher<Sampler>>(name, fields, curve);
  definition.accessSet = addControlPointAccess;
  return definition;
}

}  // namespace

Definitions getNurbsDefinitions() {
  static constexpr std::array definitions{
      makeNurbsDefinition<CurveSampler>("NurbsPositionInterpolator", nurbsCurveFields,
                                        buildNurbsCurve<3>),
      makeNurbsDefinition<CurveSampler>("NurbsOrientationInterpolator", nurbsCurveFields,
                                        buildNurbsCurve<4>),
      makeNurbsDefinition<NurbsSurfaceSampler>("NurbsSurfaceInterpolator", nurbsSurfaceFields),
  };
  return definitions;
}

}  // namespace orrery
