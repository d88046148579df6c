#include "tools/compare/difference_accumulator.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <utility>

#include "math/vector.hpp"
#include "runtime/pose/block_access.hpp"

namespace orrery {
namespace {

constexpr std::size_t slotsPerTask = 512;

/// Nearly equal distances count as equal, so that the earliest one is reported.
bool isLargerDistance(double distance, double other) { return distance > other * (1 + 1e-6); }

Pose copyToPose(Numbers numbers) {
  Pose pose{};
  std::ranges::copy(numbers.first(std::min(numbers.size(), pose.size())), pose.begin());
  return pose;
}

bool haveSameBits(Numbers a, Numbers b) {
  return a.size() == b.size() &&
         (a.empty() || std::memcmp(a.data(), b.data(), a.size_bytes()) == 0);
}

/// Exact for a translation, and for a rotation about the origin.
double estimateDisplacement(const Pose& change, double radius) {
  const double axesNorm = computeLength({computeLength(getPoseColumn(change, 0)),
                                         computeLength(getPoseColumn(change, 1)),
                                         computeLength(getPoseColumn(change, 2))});
  return computeLength(getPoseColumn(change, 3)) + radius * axesNorm / std::sqrt(2.0);
}

/// Whether `slots` are moving poses that are adjacent in both blocks.
bool areContiguousPoses(const std::array<const SampleSource*, 2>& sources,
                        std::span<const std::size_t> slots) {
  return std::ranges::all_of(sources, [&](const SampleSource* source) {
    if (slots.back() >= source->columns.size()) return false;
    const std::span<const std::uint32_t> indices = BlockAccess::getSlots(source->block);
    std::uint32_t next = indices[source->columns[slots.front()]] & ~BlockAccess::constantBit;
    return std::ranges::all_of(
        slots, [&](std::size_t slot) { return indices[source->columns[slot]] == next++; });
  });
}

std::string describeValues(const ComparedTrack& track, const DifferenceAccumulator::Pair& values) {
  constexpr std::size_t maxListedNumbers = 4;
  constexpr double minHash = 1e4;
  const auto& [a, b] = values;
  if (a.size() != b.size()) return fmt::format("{} numbers against {}", a.size(), b.size());
  if (track.channel == Channel::visibility) {
    return a.front() != 0 ? "shown against hidden" : "hidden against shown";
  }
  if (a.size() > maxListedNumbers) return {};
  if (track.isDiscrete && std::max(std::abs(a.front()), std::abs(b.front())) > minHash) {
    return "the values differ";
  }
  return fmt::format("{:.9g} against {:.9g}", fmt::join(a, " "), fmt::join(b, " "));
}

}  // namespace

void TrackDifference::add(const DifferingSample& sample) {
  const bool isEarlier = sample.moment.time < first.moment.time ||
                         (sample.moment == first.moment && sample.intervalStart);
  if (isEarlier) first = sample;
  // A measured distance is preferred to one that a digest suggests.
  if (sample.intervalStart.has_value() == worst.intervalStart.has_value()
          ? isLargerDistance(sample.distance, worst.distance)
          : !sample.intervalStart) {
    worst = sample;
  }
}

void addDifference(TrackDifferences& differences, TrackId track, const DifferingSample& sample) {
  differences.try_emplace(track, sample, sample).first->second.add(sample);
}

DifferenceAccumulator::DifferenceAccumulator(Session& session, std::span<const TrackId> tracks,
                                             bool isOneSided)
    : session_(session),
      tracks_(tracks),
      convertsAxes_(session.axisConversion && !isOneSided),
      slots_(tracks.size()),
      openSlots_(tracks.size()) {
  std::iota(openSlots_.begin(), openSlots_.end(), std::size_t{0});
  for (std::size_t slot = 0; slot < tracks.size(); ++slot) {
    const ComparedTrack& track = session.tracks[tracks[slot]];
    slots_[slot].magnitudes.depth = track.depth;
    if (track.channel != Channel::vertices) continue;
    slots_[slot].matcher = std::make_unique<VertexMatcher>(track.isReindexed && !isOneSided);
  }
}

void DifferenceAccumulator::measureAncestors(const SampleSource& source) {
  std::vector<double>& distances = session_.ancestorDistances;
  for (std::size_t slot = 0; slot < source.columns.size(); ++slot) {
    const TrackId id = tracks_[slot];
    const TrackId parent = session_.tracks[id].parent;
    const bool inherits = parent != invalidIndex && !session_.options.play.local;
    distances[id] =
        std::max({distances[id], inherits ? distances[parent] : 0,
                  computeLength(getPoseColumn(source.block.pose(0, source.columns[slot]), 3))});
    slots_[slot].magnitudes.position = distances[id];
  }
}

Numbers DifferenceAccumulator::convertAxes(std::size_t slot, Numbers values,
                                           std::vector<double>& buffer) const {
  const Channel channel = convertsAxes_ ? session_.tracks[tracks_[slot]].channel : Channel::fields;
  if (channel == Channel::pose) {
    const Pose pose = session_.convertAxes(copyToPose(values));
    buffer.assign(pose.begin(), pose.end());
    return buffer;
  }
  if (channel != Channel::vertices) return values;
  const glm::dmat3 conversion((*session_.axisConversion)[0]);
  buffer.clear();
  for (std::size_t i = 0; i + 3 <= values.size(); i += 3) {
    const glm::dvec3 point = conversion * glm::dvec3(values[i], values[i + 1], values[i + 2]);
    buffer.insert(buffer.end(), {point.x, point.y, point.z});
  }
  return buffer;
}

double DifferenceAccumulator::computeExcess(std::size_t slot, const Pair& values,
                                            const Criteria& criteria, DifferingSample& sample) {
  const ComparedTrack& track = session_.tracks[tracks_[slot]];
  const Tolerance& tolerance = session_.tolerance;
  const Numbers slack = criteria.slack;
  if (track.channel == Channel::pose) {
    const Pose reference = copyToPose(criteria.reference);
    Magnitudes& magnitudes = slots_[slot].magnitudes;
    magnitudes.include(reference);
    PoseAllowance allowance = tolerance.computePoseAllowance(reference, magnitudes);
    allowance.position *= criteria.factor;
    for (double& axis : allowance.axes) axis *= criteria.factor;
    const auto& [a, b] = sample.poses = {copyToPose(values[0]), copyToPose(values[1])};
    const double excess = allowance.computeExcess(a, b, slack);
    if (excess > 1) sample.distance = estimateDisplacement(subtractPoses(b, a), tolerance.radius);
    return excess;
  }
  if (track.channel == Channel::vertices) {
    const VertexMatcher::Result result =
        slots_[slot].matcher->compare(values, criteria.reference, tolerance, criteria.factor,
                                      slack.empty() ? 0 : 2 * std::ranges::max(slack));
    sample.distance = result.distance;
    sample.vertex = result.vertex;
    sample.vertexSide = result.side;
    return result.excess;
  }
  const auto& [a, b] = values;
  double excess = a.size() == b.size() ? 0 : HUGE_VAL;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    const double difference = std::abs(a[i] - b[i]);
    const double magnitude = i < criteria.reference.size() ? std::abs(criteria.reference[i]) : 0;
    const double allowance =
        track.isDiscrete ? 0.25 : criteria.factor * tolerance.computeNumberAllowance(magnitude);
    sample.distance = std::max(sample.distance, track.isDiscrete ? 0 : difference);
    excess =
        std::max(excess, computeRatio(difference, allowance + (i < slack.size() ? slack[i] : 0)));
  }
  return excess;
}

void DifferenceAccumulator::record(std::size_t slot, const DifferingSample& sample) {
  std::unique_ptr<TrackDifference>& difference = slots_[slot].difference;
  if (difference) {
    difference->add(sample);
  } else {
    difference = std::make_unique<TrackDifference>(sample, sample);
  }
}

double DifferenceAccumulator::examine(std::size_t slot, Moment moment, const Pair& values,
                                      Numbers slack) {
  DifferingSample sample{.moment = moment};
  const double excess = computeExcess(slot, values, {values[0], slack}, sample);
  if (excess <= 1) return excess;
  const TrackDifference* known = slots_[slot].difference.get();
  if (known != nullptr && !isLargerDistance(sample.distance, known->worst.distance)) return excess;
  const ComparedTrack& track = session_.tracks[tracks_[slot]];
  if (track.channel == Channel::fields || track.channel == Channel::visibility) {
    sample.detail = describeValues(track, values);
  }
  record(slot, sample);
  return excess;
}

double DifferenceAccumulator::addSample(std::size_t slot, Moment moment, const Pair& values) {
  std::vector<double> buffer;
  const Pair converted{values[0], convertAxes(slot, values[1], buffer)};
  const bool isSame = !slots_[slot].matcher && haveSameBits(converted[0], converted[1]);
  return isSame ? 0 : examine(slot, moment, converted, {});
}

// The weights have pseudorandom signs, so the errors of the samples add up like independent noise.
void DifferenceAccumulator::addDigest(std::size_t slot, const Digest& digest, double noise) {
  constexpr double standardDeviations = 6;
  const auto count = static_cast<double>(digest.sampleCount);
  std::vector<double> buffer;
  const Pair sums{digest.sums[0], convertAxes(slot, digest.sums[1], buffer)};
  // The order of the additions differs between recording and checking.
  std::vector<double> slack(digest.peak.begin(), digest.peak.end());
  for (double& number : slack) number *= count * std::numeric_limits<double>::epsilon();
  if (convertsAxes_ && !slack.empty()) std::ranges::fill(slack, std::ranges::max(slack));

  DifferingSample sample{.moment = digest.end, .intervalStart = digest.start};
  const Criteria criteria{slots_[slot].matcher ? digest.lastValue : digest.peak, slack,
                          1 + standardDeviations * std::sqrt(count) * noise};
  if (computeExcess(slot, sums, criteria, sample) <= 1) return;
  sample.distance /= std::sqrt(count);
  const Pose change = subtractPoses(sample.poses[1], sample.poses[0]);
  sample.poses.fill(copyToPose(digest.lastValue));
  for (std::size_t i = 0; i < change.size(); ++i)
    sample.poses[1][i] += change[i] / std::sqrt(count);
  record(slot, sample);
}

void DifferenceAccumulator::scanSlots(const std::array<const SampleSource*, 2>& sources,
                                      std::span<const Moment> moments,
                                      std::span<const std::size_t> slots,
                                      const SlackFunction& computeSlack) {
  const auto& [a, b] = sources;
  const bool isContiguous = !convertsAxes_ && areContiguousPoses(sources, slots);
  std::array<std::vector<double>, 4> buffers;
  std::vector<double>& slack = buffers[3];
  for (std::size_t index = 0; index < moments.size(); ++index) {
    // Most poses of an edited scene keep their exact bits.
    if (isContiguous && std::memcmp(a->block.pose(index, a->columns[slots.front()]).data(),
                                    b->block.pose(index, b->columns[slots.front()]).data(),
                                    slots.size() * sizeof(Pose)) == 0) {
      continue;
    }
    for (const std::size_t slot : slots) {
      const Pair values{a->read(index, slot, buffers[0]),
                        convertAxes(slot, b->read(index, slot, buffers[1]), buffers[2])};
      if (!slots_[slot].matcher && haveSameBits(values[0], values[1])) continue;
      if (computeSlack) computeSlack(index, slot, values, slack);
      examine(slot, moments[index], values, slack);
    }
  }
}

void DifferenceAccumulator::addBlocks(const std::array<const SampleSource*, 2>& sources,
                                      std::span<const Moment> moments,
                                      const SlackFunction& computeSlack) {
  const auto scan = [&](std::span<const std::size_t> slots, std::span<const Moment> scanned) {
    session_.threadPool.forEach((slots.size() + slotsPerTask - 1) / slotsPerTask,
                                slots.size() * scanned.size(), [&](std::size_t task) {
                                  const auto rest = slots.subspan(task * slotsPerTask);
                                  scanSlots(sources, scanned,
                                            rest.first(std::min(rest.size(), slotsPerTask)),
                                            computeSlack);
                                });
  };
  if (std::exchange(isFirstBlock_, false)) {
    measureAncestors(*sources[0]);
    const auto constants = std::ranges::stable_partition(openSlots_, [&](std::size_t slot) {
      return !sources[0]->isConstant(slot) || !sources[1]->isConstant(slot);
    });
    scan(constants, moments.first(1));
    openSlots_.erase(constants.begin(), constants.end());
  }
  scan(openSlots_, moments);
}

void DifferenceAccumulator::moveResultsTo(TrackDifferences& differences) {
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    if (const std::unique_ptr<TrackDifference> difference = std::move(slots_[slot].difference)) {
      addDifference(differences, tracks_[slot], difference->first);
      addDifference(differences, tracks_[slot], difference->worst);
    }
  }
}

}  // namespace orrery
