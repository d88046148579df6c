#include "tools/measure/measure_functions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "math/decomposition.hpp"
#include "math/vector.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "tools/measure/path_length.hpp"
#include "tools/measure/period.hpp"

namespace orrery {
namespace {

MotionSources findChainSources(const MeasureContext& context, const Chain<Link>& chain) {
  return findMotionSources(getGraph(context.scene), listLinks(chain));
}

/// `compute(momentIndex, time)` gives one sample.
template <class Compute>
MeasureFunction makePointwiseFunction(const MotionSources& sources, const Compute& compute) {
  return {[compute](std::span<const Moment> moments, std::span<const std::size_t> momentIndices) {
            std::vector<MeasureSample> samples;
            samples.reserve(momentIndices.size());
            for (const std::size_t i : momentIndices)
              samples.emplace_back(compute(i, moments[i].time));
            return samples;
          },
          !sources.isFrameStepped};
}

/// Also adds the links to the context's sampler, whose simulation reports their diagnostics.
Chain<Link> addChainInSpace(const Measure& measure, MeasureContext& context) {
  Chain<Link> chain = findChainInSpace(getGraph(context.scene), measure.row, measure.other);
  (void)addChain(context.sampler, chain);
  return chain;
}

template <int axis>
MeasureFunction bindCoordinate(const Measure& measure, MeasureContext& context) {
  const Chain<Link> chain = addChainInSpace(measure, context);
  const LinkSampler* sampler = &context.sampler;
  return makePointwiseFunction(
      findChainSources(context, chain),
      [sampler, links = addChain(context.sampler, chain)](std::size_t i, double time) {
        return computePoseInSpace(composeLinks(*sampler, i, links.toOther),
                                  composeLinks(*sampler, i, links.toRow), time)[3][axis];
      });
}

/// `compute(rowAxis, offset, time)` receives the measure's axis and the vector from the row to the
/// other row, both along the world's axes.
template <class Compute>
MeasureFunction bindRowPair(const Measure& measure, MeasureContext& context, Compute compute) {
  const Chain<Link> chain = findChainBetween(getGraph(context.scene), measure.row, measure.other);
  const LinkSampler* sampler = &context.sampler;
  return makePointwiseFunction(
      findChainSources(context, chain),
      [sampler, compute, axis = measure.axis, links = addChain(context.sampler, chain)](
          std::size_t i, double time) {
        const glm::dmat3 worldFromAncestor(composeLinks(*sampler, i, links.toAncestor));
        const glm::dmat4 row = composeLinks(*sampler, i, links.toRow);
        const glm::dvec3 offset = composeLinks(*sampler, i, links.toOther)[3] - row[3];
        return compute(worldFromAncestor * (glm::dmat3(row) * axis), worldFromAncestor * offset,
                       time);
      });
}

MeasureFunction bindDistance(const Measure& measure, MeasureContext& context) {
  return bindRowPair(measure, context, [](const glm::dvec3&, const glm::dvec3& offset, double) {
    return computeLength(offset);
  });
}

MeasureFunction bindAimError(const Measure& measure, MeasureContext& context) {
  return bindRowPair(measure, context, [](glm::dvec3 axis, glm::dvec3 offset, double time) {
    if (axis == glm::dvec3(0))
      throw UndefinedMeasure(fmt::format("the axis has length 0 at t = {}", time));
    if (offset == glm::dvec3(0)) {
      throw UndefinedMeasure(fmt::format("the target is at the row's position at t = {}", time));
    }
    axis /= computeLength(axis);
    offset /= computeLength(offset);
    return std::atan2(computeLength(glm::cross(axis, offset)), glm::dot(axis, offset));
  });
}

double computeSpeed(const PoseJet& jet, double /*time*/) { return computeLength(jet.first[3]); }

double computeAcceleration(const PoseJet& jet, double /*time*/) {
  return computeLength(jet.second[3]);
}

/// Of the rotation R in the polar decomposition A = R S. With B = transpose(R) dA/dt, the angular
/// velocity w solves (trace(S) I - S) w = the axial vector of B - transpose(B).
double computeAngularSpeed(const PoseJet& jet, double time) {
  const double sign = glm::determinant(glm::dmat3(jet.value)) < 0 ? -1 : 1;
  const glm::dmat3 axes = sign * glm::dmat3(jet.value);
  const std::optional<glm::dquat> rotation = computeNearestRotation(axes);
  if (!rotation) throw UndefinedMeasure(fmt::format("the row has a scale of 0 at t = {}", time));
  const glm::dmat3 inverseRotation = glm::transpose(glm::mat3_cast(*rotation));
  const glm::dmat3 s = inverseRotation * axes;
  const glm::dmat3 b = inverseRotation * glm::dmat3(jet.first);
  const glm::dvec3 axial(b[1][2] - b[2][1], b[2][0] - b[0][2], b[0][1] - b[1][0]);
  return computeLength(glm::inverse(glm::dmat3(s[0][0] + s[1][1] + s[2][2]) - s) * axial);
}

template <double (*compute)(const PoseJet&, double)>
MeasureFunction bindDerivative(const Measure& measure, MeasureContext& context) {
  const Chain<Link> chain = addChainInSpace(measure, context);
  const Differentiator* differentiator = &context.differentiator;
  return makePointwiseFunction(
      findChainSources(context, chain),
      [differentiator, links = addChain(context.differentiator, chain)](
          std::size_t i, double time) -> MeasureSample {
        const double after = compute(differentiator->computeJet(i, links, TimeSide::after), time);
        if (!differentiator->isCorner(i)) return {after};
        const double before = compute(differentiator->computeJet(i, links, TimeSide::before), time);
        return {std::max(before, after), std::min(before, after)};
      });
}

MeasureFunction bindPeriod(const Measure& measure, MeasureContext& context) {
  return {[&context, chain = addChainInSpace(measure, context), period = std::optional<double>()](
              std::span<const Moment>, std::span<const std::size_t> momentIndices) mutable {
    if (!period) {
      TrajectorySampler sampler(context.scene, context.quietOptions, chain);
      period = findPeriod(sampler, findChainSources(context, chain));
    }
    return std::vector(momentIndices.size(), MeasureSample{*period});
  }};
}

MeasureFunction bindPathLength(const Measure& measure, MeasureContext& context) {
  const Chain<Link> chain = addChainInSpace(measure, context);
  const auto integrator = std::make_shared<PathIntegrator>(
      TrajectorySampler(context.scene, context.quietOptions, chain),
      findChainSources(context, chain));
  return {
      [integrator](std::span<const Moment> moments, std::span<const std::size_t> momentIndices) {
        const std::vector<double> lengths = integrator->integrate(moments);
        std::vector<MeasureSample> samples;
        samples.reserve(momentIndices.size());
        for (const std::size_t i : momentIndices) samples.push_back({lengths[i]});
        return samples;
      }};
}

MeasureFunction bindField(const Measure& measure, MeasureContext& context) {
  const LinkSampler* sampler = &context.sampler;
  return makePointwiseFunction(findMotionSources(getGraph(context.scene), measure.field),
                               [sampler, field = context.sampler.addField(measure.field),
                                component = measure.component](std::size_t i, double time) {
                                 const std::span<const double> numbers =
                                     sampler->getField(i, field).numbers();
                                 if (component < numbers.size()) return numbers[component];
                                 throw UndefinedMeasure(fmt::format(
                                     "the field has {} numbers at t = {}", numbers.size(), time));
                               });
}

using Signature = MeasureDefinition::Signature;

constexpr auto measureDefinitions = std::to_array<MeasureDefinition>({
    {"x", Signature::rowInSpace, bindCoordinate<0>},
    {"y", Signature::rowInSpace, bindCoordinate<1>},
    {"z", Signature::rowInSpace, bindCoordinate<2>},
    {"distance", Signature::twoRows, bindDistance},
    {"speed", Signature::rowInSpace, bindDerivative<computeSpeed>},
    {"acceleration", Signature::rowInSpace, bindDerivative<computeAcceleration>},
    {"angular_speed", Signature::rowInSpace, bindDerivative<computeAngularSpeed>},
    {"aim_error", Signature::rowAxisTarget, bindAimError},
    {"period", Signature::rowInSpace, bindPeriod},
    {"path_length", Signature::rowInSpace, bindPathLength},
    {"field", Signature::field, bindField},
});

}  // namespace

std::span<const MeasureDefinition> getMeasureDefinitions() { return measureDefinitions; }

}  // namespace orrery
