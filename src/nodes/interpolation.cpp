// The Interpolation component (ISO/IEC 19775-1, clause 19).
#include "math/interpolation.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "math/spline.hpp"
#include "nodes/catalog.hpp"
#include "nodes/interpolator.hpp"
#include "nodes/keyframes.hpp"

namespace orrery {
namespace {

constexpr FieldList colorFields{
    "set_fraction value_changed key keyValue interpolation duration RGB"};
constexpr FieldList easeFields{"set_fraction modifiedFraction_changed key easeInEaseOut"};
constexpr FieldList squadFields{"set_fraction value_changed key keyValue closed"};
constexpr FieldList splineFields{
    "set_fraction value_changed key keyValue closed keyVelocity normalizeVelocity"};

Keyframes readKeyframes(const NodeReader& reader, Keyframes::PerKey perKey) {
  return {reader, dialectFields("key"), dialectFields("keyValue"), perKey};
}

/// A node without keys has an empty curve.
template <Curve (*build)(const Keyframes&, const NodeReader&)>
Curve readCurve(const NodeReader& reader) {
  const Keyframes frames = readKeyframes(reader, Keyframes::PerKey::one);
  return frames.empty() ? Curve() : build(frames, reader);
}

/// For scalars, vectors and rotations.
Curve buildPlainCurve(const Keyframes& frames, const NodeReader& /*reader*/) {
  switch (frames.getInterpolation()) {
    case Interpolation::step:
      return Curve::makeStep(frames.getKeys(), frames.getValues(), frames.getWidth());
    case Interpolation::cubicSpline:
      return Curve::makeHermite(frames.getKeys(), frames.getValues(), frames.getOutTangents(),
                                frames.getInTangents(), frames.getWidth());
    default:
      if (frames.hasQuaternions())
        return Curve::makeQuaternionSlerp(frames.getKeys(), frames.getValues());
      if (frames.getWidth() == 4) return Curve::makeSlerp(frames.getKeys(), frames.getValues());
      return Curve::makeLinear(frames.getKeys(), frames.getValues(), frames.getWidth());
  }
}

Curve buildColorCurve(const Keyframes& frames, const NodeReader& reader) {
  if (frames.getInterpolation() != Interpolation::linear ||
      reader.get(colorFields("RGB")).boolean()) {
    return buildPlainCurve(frames, reader);
  }
  return Curve::makeFunction(
      [frames](double fraction) {
        const auto [from, to, weight] = findKeys(frames.getKeys(), fraction);
        const glm::dvec3 color =
            interpolateColors(toVec3(frames.getValue(from)), toVec3(frames.getValue(to)), weight);
        return Curve::Sample{color.r, color.g, color.b};
      },
      3);
}

/// Rises from 0 to 1 between each two keys, so every key is a discontinuity.
Curve buildEaseCurve(const Keyframes& frames, const NodeReader& /*reader*/) {
  return Curve::makeFunction(
      [frames](double input) {
        const double fraction = snapToKey(frames.getKeys(), input);
        if (fraction <= frames.getKeys().front()) return Curve::Sample{0};
        if (fraction >= frames.getKeys().back()) return Curve::Sample{1};
        const auto [from, to, weight] = findKeys(frames.getKeys(), fraction);
        return Curve::Sample{ease(weight, frames.getValue(from)[1], frames.getValue(to)[0])};
      },
      1);
}

Curve buildSplineCurve(const Keyframes& frames, const NodeReader& reader) {
  const Value velocities = reader.get(splineFields("keyVelocity"));
  return buildSpline({.keys = frames.getKeys(),
                      .values = frames.getValues(),
                      .width = frames.getWidth(),
                      .velocities = velocities.numbers(),
                      .normalizeVelocity = reader.get(splineFields("normalizeVelocity")).boolean(),
                      .closed = reader.get(splineFields("closed")).boolean()});
}

Curve buildSquadCurve(const Keyframes& frames, const NodeReader& reader) {
  return buildSquad(frames.getKeys(), frames.getValues(),
                    reader.get(squadFields("closed")).boolean());
}

/// For an interpolator that has a list for each key. `isDirection` selects unit vectors.
template <bool isDirection>
class ListSampler {
 public:
  explicit ListSampler(const NodeReader& reader)
      : frames_(readKeyframes(reader, Keyframes::PerKey::list)) {}

  void send(Context& context, const Value& input) const {
    if (frames_.empty()) return;
    const bool isStep = frames_.getInterpolation() == Interpolation::step;
    const KeyPosition position = findKeys(
        frames_.getKeys(), isStep ? snapToKey(frames_.getKeys(), input.number()) : input.number());
    if (isStep) return context.send(valueOutput, Value(frames_.getValue(position.from)));
    std::vector<double> result(frames_.getWidth());
    frames_.getInterpolation() == Interpolation::linear ? interpolateLinearly(position, result)
                                                        : interpolateHermite(position, result);
    context.send(valueOutput, Value(std::move(result)));
  }

 private:
  void interpolateLinearly(const KeyPosition& position, std::span<double> result) const {
    const std::span<const double> from = frames_.getValue(position.from);
    const std::span<const double> to = frames_.getValue(position.to);
    for (std::size_t i = 0; i < result.size(); i += isDirection ? 3 : 1) {
      if constexpr (isDirection) {
        storeVector(
            interpolateDirections(toVec3(from.subspan(i)), toVec3(to.subspan(i)), position.weight),
            result.subspan(i));
      } else {
        result[i] = from[i] + position.weight * (to[i] - from[i]);
      }
    }
  }

  void interpolateHermite(const KeyPosition& position, std::span<double> result) const {
    const auto [from, to, t] = position;
    const auto outTangent = frames_.getOutTangents().subspan(from * result.size());
    const auto inTangent = frames_.getInTangents().subspan(to * result.size());
    for (std::size_t i = 0; i < result.size(); ++i) {
      const double start = frames_.getValue(from)[i];
      result[i] = start + t * t * (3 - 2 * t) * (frames_.getValue(to)[i] - start) +
                  t * (1 - t) * ((1 - t) * outTangent[i] - t * inTangent[i]);
    }
    for (std::size_t i = 0; isDirection && i < result.size(); i += 3) {
      const glm::dvec3 direction = toVec3(result.subspan(i));
      if (direction != glm::dvec3(0)) storeVector(glm::normalize(direction), result.subspan(i));
    }
  }

  static void storeVector(const glm::dvec3& vector, std::span<double> destination) {
    std::ranges::copy(std::array{vector.x, vector.y, vector.z}, destination.begin());
  }

  Keyframes frames_;
};

// An empty `interpolation` means LINEAR.
constexpr std::string_view dialectTable = "io SFString interpolation;io SFFloat duration 1";

constexpr NodeDefinition makePlainDefinition(std::string_view name) {
  return makeInterpolatorDefinition(name, dialectFields, readCurve<buildPlainCurve>, dialectTable);
}

template <bool isDirection = false>
constexpr NodeDefinition makeListDefinition(std::string_view name,
                                            std::string_view extraFields = dialectTable) {
  return makeInterpolatorDefinition<ListSampler<isDirection>>(name, dialectFields, nullptr,
                                                              extraFields);
}

constexpr NodeDefinition makeSplineDefinition(std::string_view name) {
  return makeInterpolatorDefinition(name, splineFields, readCurve<buildSplineCurve>);
}

}  // namespace

Definitions getInterpolatorDefinitions() {
  static constexpr std::array definitions{
      makePlainDefinition("ScalarInterpolator"),
      makePlainDefinition("PositionInterpolator"),
      makePlainDefinition("PositionInterpolator2D"),
      makeInterpolatorDefinition(
          "OrientationInterpolator", orientationFields, readCurve<buildPlainCurve>,
          "io SFString interpolation;io SFFloat duration 1;io SFBool keyValueQuaternions"),
      makeInterpolatorDefinition("ColorInterpolator", colorFields, readCurve<buildColorCurve>,
                                 "io SFString interpolation;io SFFloat duration 1;io SFBool RGB"),
      makeInterpolatorDefinition("EaseInEaseOut", easeFields, readCurve<buildEaseCurve>),
      makeSplineDefinition("SplineScalarInterpolator"),
      makeSplineDefinition("SplinePositionInterpolator"),
      makeSplineDefinition("SplinePositionInterpolator2D"),
      makeInterpolatorDefinition("SquadOrientationInterpolator", squadFields,
                                 readCurve<buildSquadCurve>, "io SFBool closed false"),
      makeListDefinition("CoordinateInterpolator"),
      makeListDefinition("CoordinateInterpolator2D"),
      makeListDefinition<true>("NormalInterpolator"),
      makeListDefinition("VectorInterpolator",
                         "in SFFloat set_fraction;out MFFloat value_changed;io MFFloat key;"
                         "io MFFloat keyValue;io SFString interpolation;io SFFloat duration 1"),
  };
  return definitions;
}

}  // namespace orrery
