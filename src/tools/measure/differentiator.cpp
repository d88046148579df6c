#include "tools/measure/differentiator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "runtime/simulation/internal_access.hpp"
#include "tools/measure/finite_differences.hpp"
#include "tools/measure/motion_sources.hpp"

namespace orrery {
namespace {

/// Balances the truncation error of a five-point stencil against rounding error.
constexpr double stepsPerCycle = 4096;
/// Keys may be closer than the step. Each refinement divides the step by 16.
constexpr int maxRefinementCount = 5;
constexpr double epsilon = std::numeric_limits<double>::epsilon();
/// In steps. Beyond this, a derivative would have too few correct digits.
constexpr double maxTimeNoise = 2e-5;

/// The rounding errors of the sample times, in steps.
struct TimeNoise {
  double between = 0;  ///< Relative to one another.
  double toKeys = 0;   ///< Relative to a key that the first or the last sample is meant to be on.
};

double chooseStep(const MotionSources& sources) {
  if (sources.isFrameStepped) return 0;
  // A power of two is added to a time without rounding.
  return std::ldexp(
      1, std::ilogb((sources.cycles.empty() ? 1 : sources.cycles.front()) / stepsPerCycle));
}

/// The polynomial through five equally spaced poses.
class Stencil {
 public:
  Stencil(const std::array<glm::dmat4, 5>& poses, TimeNoise timeNoise)
      : differences_(computeForwardDifferences(poses)) {
    // The axes and the translation have unrelated magnitudes.
    for (const auto& [firstColumn, endColumn] : {std::pair(0, 3), std::pair(3, 4)}) {
      std::array<double, 5> magnitudes{};
      for (std::size_t order = 0; order < magnitudes.size(); ++order) {
        for (int column = firstColumn; column < endColumn; ++column) {
          const glm::dvec4 size = glm::abs(differences_[order][column]);
          magnitudes[order] = std::max({magnitudes[order], size.x, size.y, size.z});
        }
      }
      const double noise = 64 * epsilon * magnitudes[0] + timeNoise.between * magnitudes[1];
      isSmooth_ =
          isSmooth_ && orrery::isSmooth(magnitudes, 1e-5, noise + timeNoise.toKeys * magnitudes[1]);
      roughness_ += magnitudes[3] + magnitudes[4];
      if (std::max({magnitudes[2], magnitudes[3], magnitudes[4]}) > noise) continue;
      // Uniform motion has an acceleration of exactly 0.
      for (int column = firstColumn; column < endColumn; ++column) {
        differences_[2][column] = differences_[3][column] = differences_[4][column] = glm::dvec4(0);
      }
    }
  }

  [[nodiscard]] bool isSmooth() const { return isSmooth_; }
  [[nodiscard]] double getRoughness() const { return roughness_; }

  /// The derivatives of Newton's forward formula, at the sample with index `u`.
  [[nodiscard]] PoseJet differentiate(const glm::dmat4& value, double u, double step) const {
    const auto& d = differences_;
    return {value,
            (d[1] + (u - 0.5) * d[2] + ((u / 2 - 1) * u + 1.0 / 3) * d[3] +
             (((u / 6 - 0.75) * u + 11.0 / 12) * u - 0.25) * d[4]) /
                step,
            (d[2] + (u - 1) * d[3] + ((u / 2 - 1.5) * u + 11.0 / 12) * d[4]) / (step * step)};
  }

 private:
  std::array<glm::dmat4, 5> differences_;
  bool isSmooth_ = true;
  double roughness_ = 0;
};

struct JetEstimate {
  std::array<PoseJet, 2> sides;
  bool isConverged = false;
  bool isCorner = false;
  bool isOneSided = false;  ///< The other side has a key within four steps.
};

/// `getPose(offset)` is the pose `offset` steps from the time, for offsets from `firstOffset` to
/// `radius`.
template <class GetPose>
std::optional<JetEstimate> estimateJet(GetPose getPose, int firstOffset, int radius, double step,
                                       TimeNoise timeNoise) {
  const auto buildStencil = [&](int first) -> std::optional<Stencil> {
    if (first < firstOffset || first + 4 > radius) return std::nullopt;
    return Stencil({getPose(first), getPose(first + 1), getPose(first + 2), getPose(first + 3),
                    getPose(first + 4)},
                   timeNoise);
  };
  const glm::dmat4 value = getPose(0);
  const std::optional<Stencil> central = buildStencil(-2);
  const auto useCentral = [&] {
    const PoseJet jet = central->differentiate(value, 2, step);
    return JetEstimate{{jet, jet}, central->isSmooth()};
  };
  if (central && central->isSmooth()) return useCentral();

  const std::optional<Stencil> forward = buildStencil(0);
  if (!forward) return std::nullopt;
  const std::optional<Stencil> backward = buildStencil(-4);
  const bool isConverged = forward->isSmooth() || (backward && backward->isSmooth());
  // If no stencil is smooth, those that cross a corner are still much rougher than the others.
  const double roughnessLimit = central && !isConverged ? central->getRoughness() / 8 : -1;
  const auto isUsable = [&](const std::optional<Stencil>& stencil) {
    return stencil && (stencil->isSmooth() || stencil->getRoughness() <= roughnessLimit);
  };
  if (central && !isUsable(forward) && !isUsable(backward)) return useCentral();
  const PoseJet after = isUsable(forward) || !isUsable(backward)
                            ? forward->differentiate(value, 0, step)
                            : backward->differentiate(value, 4, step);
  if (!isUsable(backward) || !isUsable(forward)) {
    return JetEstimate{{after, after}, isConverged, false, backward.has_value()};
  }
  return JetEstimate{{backward->differentiate(value, 4, step), after}, isConverged, true};
}

PoseJet multiplyJets(const PoseJet& a, const PoseJet& b) {
  return {a.value * b.value, a.first * b.value + a.value * b.first,
          a.second * b.value + 2.0 * (a.first * b.first) + a.value * b.second};
}

}  // namespace

std::size_t Differentiator::addLink(Link link) {
  const auto [entry, isNew] = linkIndices_.try_emplace(link, linkIndices_.size());
  if (!isNew) return entry->second;
  const MotionSources sources = findMotionSources(getGraph(scene_), std::array{link});
  const std::pair key{chooseStep(sources),
                      sources.isPerpetual && options_.events.empty() && options_.play.empty()};
  auto group = groups_.find(key);
  if (group == groups_.end()) {
    group = groups_.emplace(key, Group{{scene_, options_}, key.first, key.second}).first;
  }
  group->second.sampler.addLink(link);
  group->second.links.push_back(entry->second);
  return entry->second;
}

void Differentiator::load(std::span<const Moment> moments) {
  if (groups_.empty()) return;
  moments_.assign_range(moments);
  jets_.resize(moments.size() * linkIndices_.size());
  convergences_.assign(jets_.size(), Convergence::none);
  isCorner_.assign(moments.size(), false);
  for (auto& [key, group] : groups_) {
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < moments.size(); ++index) {
      if (const double origin = chooseTimeOrigin(group, moments[index].time);
          origin != group.timeOrigin) {
        differentiateGroup(group, std::exchange(indices, {}));
        group.timeOrigin = origin;
        group.sampler.setEpoch((options_.epoch ? *options_.epoch : scene_.defaultEpoch()) + origin);
      }
      indices.push_back(index);
    }
    differentiateGroup(group, std::move(indices));
  }
}

double Differentiator::chooseTimeOrigin(Group& group, double time) {
  // A power of two, of at least 1 s, so that adding it to the epoch does not round.
  const double window = std::max(1.0, 16 * stepsPerCycle * group.step);
  if (time < 2 * window || group.step == 0 || !group.isPerpetual || !group.sampler.isMoving() ||
      group.sampler.getSimulation().hasState()) {
    return 0;
  }
  return (std::floor(time / window) - 1) * window;
}

void Differentiator::differentiateGroup(Group& group, std::vector<std::size_t> momentIndices) {
  // Frame-stepped motion gets one pass, since going back in time replays it.
  if (group.step != 0) momentIndices = estimateJets(group, group.step, 2, momentIndices);
  momentIndices = estimateJets(group, group.step, 4, momentIndices);
  for (int level = 1; level <= maxRefinementCount && group.step != 0; ++level) {
    momentIndices = estimateJets(group, std::ldexp(group.step, -4 * level), 4, momentIndices);
  }
}

std::vector<std::size_t> Differentiator::estimateJets(Group& group, double step, int radius,
                                                      std::span<const std::size_t> momentIndices) {
  if (momentIndices.empty()) return {};
  LinkSampler& sampler = group.sampler;
  const FrameRate rate = options_.fps;
  const auto getTime = [&](Moment moment, int offset) {
    return step == 0 && offset != 0 ? rate.frame(moment.frame + offset).time
                                    : moment.time - group.timeOrigin + offset * step;
  };
  const bool isMoving = sampler.isMoving();
  const bool isRefinement = step < group.step;
  std::vector<double> times;
  for (const std::size_t index : momentIndices) {
    for (int offset = -radius; offset <= radius && isMoving; ++offset) {
      times.push_back(std::max(0.0, getTime(moments_[index], offset)));
    }
  }
  const std::vector<std::size_t> sampleIndices = sampler.loadTimes(times);

  std::vector<std::size_t> pending;
  std::size_t centerIndex = radius;
  for (const std::size_t index : momentIndices) {
    int firstOffset = -radius;
    while (getTime(moments_[index], firstOffset) < 0) ++firstOffset;
    const double seconds = step == 0 ? rate.frame(1).time : step;
    const double time = moments_[index].time;
    const double rounding =
        8 * epsilon * (time - group.timeOrigin + (isRefinement ? stepsPerCycle * group.step : 0)) /
        seconds;
    const TimeNoise timeNoise{64 * epsilon * stepsPerCycle + rounding,
                              std::min(8 * epsilon * time / seconds, 1e-6)};
    for (std::size_t i = 0; i < group.links.size(); ++i) {
      const std::size_t jetIndex = index * linkIndices_.size() + group.links[i];
      Convergence& convergence = convergences_[jetIndex];
      if (convergence == Convergence::complete || (isRefinement && rounding > maxTimeNoise))
        continue;
      if (sampler.isConstant(i)) {
        jets_[jetIndex].fill({sampler.getPose(0, i)});
        continue;
      }
      const std::optional<JetEstimate> estimate = estimateJet(
          [&](int offset) { return sampler.getPose(sampleIndices[centerIndex + offset], i); },
          firstOffset, radius, seconds, timeNoise);
      if (rounding > maxTimeNoise && estimate &&
          (rounding > 1 || estimate->sides[0].first != glm::dmat4(0))) {
        throw Error(
            "undefined-measure",
            fmt::format("t = {} has too few digits to differentiate the motion there", time), {},
            "choose an --epoch near that time");
      }
      const bool isConverged = estimate && estimate->isConverged;
      // A smaller step has more rounding error, so after one side has converged, it is used only if
      // it resolves a corner.
      const bool isImprovement =
          estimate && (convergence == Convergence::none || (isConverged && estimate->isCorner));
      if (isConverged)
        convergence = estimate->isOneSided ? Convergence::oneSided : Convergence::complete;
      if (convergence != Convergence::complete && (pending.empty() || pending.back() != index)) {
        pending.push_back(index);
      }
      if (!isImprovement) continue;
      jets_[jetIndex] = estimate->sides;
      if (estimate->isCorner) isCorner_[index] = true;
    }
    centerIndex += 2 * radius + 1;
  }
  return pending;
}

PoseJet Differentiator::computeJet(std::size_t momentIndex, const Chain<std::size_t>& chain,
                                   TimeSide side) const {
  const auto compose = [&](std::span<const std::size_t> links) {
    PoseJet product;
    for (const std::size_t link : links) {
      const PoseJet& jet =
          jets_[momentIndex * linkIndices_.size() + link][std::to_underlying(side)];
      product = link == links.front() ? jet : multiplyJets(product, jet);
    }
    return product;
  };
  const PoseJet row = compose(chain.toRow);
  if (chain.toOther.empty()) return row;

  // The derivatives of row = space * result, solved for those of the result.
  const PoseJet space = compose(chain.toOther);
  PoseJet result{computePoseInSpace(space.value, row.value, moments_[momentIndex].time)};
  const glm::dmat4 inverse(glm::inverse(glm::dmat3(space.value)));
  result.first = inverse * (row.first - space.first * result.value);
  result.second =
      inverse * (row.second - space.second * result.value - 2.0 * (space.first * result.first));
  return result;
}

}  // namespace orrery
