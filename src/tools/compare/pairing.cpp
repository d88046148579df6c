#include "tools/compare/pairing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "tools/compare/hashing.hpp"

namespace orrery {
namespace {

RowPartners makeUnpairedRows(const Session& session) {
  return {std::vector(session.outlines[0]->rows.size(), invalidIndex),
          std::vector(session.outlines[1]->rows.size(), invalidIndex)};
}

/// Pairs the unpaired rows that have equal keys, in order. A row's key may depend on the partners
/// of earlier rows.
template <class GetKey>
void pairRemainingRows(RowPartners& partners, const GetKey& getKey) {
  std::unordered_map<std::string, std::vector<std::uint32_t>> candidates;
  for (auto row = static_cast<std::uint32_t>(partners[1].size()); row-- != 0;) {
    if (partners[1][row] == invalidIndex) candidates[getKey(1, row)].push_back(row);
  }
  for (std::uint32_t row = 0; row < partners[0].size(); ++row) {
    if (partners[0][row] != invalidIndex) continue;
    const auto found = candidates.find(getKey(0, row));
    if (found == candidates.end() || found->second.empty()) continue;
    partners[1][partners[0][row] = found->second.back()] = row;
    found->second.pop_back();
  }
}

/// A weighted mean, so that similar signatures have similar projections.
double projectSignature(const RowSignature& signature) {
  double sum = signature.otherChannels;
  for (std::size_t i = 0; i < signature.meanPose.size(); ++i) {
    sum += signature.meanPose[i] * hashToUnitInterval(i);
  }
  return sum / 13;
}

/// The rows of side 1 that have one label stem, ordered by their projections.
class SignatureIndex {
 public:
  void add(const RowSignature& signature) {
    entries_.emplace(projectSignature(signature), signature);
  }

  /// Removes and returns the nearest row within the tolerance; `invalidIndex` if there is none.
  std::uint32_t takeMatch(const RowSignature& signature, const Tolerance& tolerance) {
    constexpr int maxCandidates = 256;
    constexpr std::uint32_t assumedDepth = 64;
    Magnitudes magnitudes{.depth = assumedDepth};
    magnitudes.include(signature.meanPose);
    // The mean of a rotating axis can be short, although its rounding error is not small.
    const PoseAllowance allowance = [&] {
      PoseAllowance result = tolerance.computePoseAllowance(signature.meanPose, magnitudes);
      result.axes.fill(4 * std::ranges::max(result.axes));
      result.position *= 4;
      return result;
    }();
    const double otherAllowance =
        tolerance.computeNumberAllowance(std::abs(signature.otherChannels));
    const double window = allowance.position + allowance.axes[0] + otherAllowance;
    const double key = projectSignature(signature);

    auto best = entries_.end();
    double bestExcess = 1;
    const auto consider = [&](auto entry) {
      const RowSignature& other = entry->second;
      const double excess = std::max(
          allowance.computeExcess(signature.meanPose, other.meanPose),
          computeRatio(std::abs(other.otherChannels - signature.otherChannels), otherAllowance));
      if (excess < bestExcess) std::tie(best, bestExcess) = std::pair(entry, excess);
    };
    auto above = entries_.lower_bound(key);
    auto below = above;
    for (int count = 0; count < maxCandidates && bestExcess > 1e-3; ++count) {
      const bool hasAbove = above != entries_.end() && above->first <= key + window;
      const bool hasBelow = below != entries_.begin() && std::prev(below)->first >= key - window;
      if (!hasAbove && !hasBelow) break;
      if (hasAbove) consider(above++);
      if (hasBelow) consider(--below);
    }
    if (best == entries_.end()) return invalidIndex;
    return entries_.extract(best).mapped().row;
  }

 private:
  std::multimap<double, RowSignature> entries_;
};

}  // namespace

RowPartners pairRowsByLabel(const Session& session) {
  RowPartners partners = makeUnpairedRows(session);
  const auto& [rowsA, rowsB] = std::tie(session.outlines[0]->rows, session.outlines[1]->rows);
  if (session.options.map.empty() &&
      std::ranges::equal(rowsA, rowsB, {}, &Outline::Row::label, &Outline::Row::label)) {
    for (std::uint32_t row = 0; row < rowsA.size(); ++row) partners[0][row] = row;
    partners[1] = partners[0];
    return partners;
  }
  std::unordered_map<std::string, std::array<std::uint32_t, 2>> rowsByKey(rowsA.size());
  for (std::size_t side = 0; side < 2; ++side) {
    for (std::uint32_t row = 0; row < partners[side].size(); ++row) {
      auto& [key, pair] =
          *rowsByKey
               .try_emplace(session.names.toKey(side, session.outlines[side]->rows[row].label),
                            std::array{invalidIndex, invalidIndex})
               .first;
      if (pair[side] != invalidIndex) {
        throw Error("bad-map", fmt::format("--map gives two rows the label '{}'", key));
      }
      pair[side] = row;
      if (side == 1 && pair[0] != invalidIndex) partners[0][partners[1][row] = pair[0]] = row;
    }
  }
  return partners;
}

std::vector<std::uint32_t> findInterchangeableRows(const Outline& outline) {
  std::unordered_map<std::string, std::uint32_t> firstRows;
  std::vector<std::uint32_t> rows;
  const auto hasOrdinal = [](const Outline::Row& row) { return row.label.contains('#'); };
  if (std::ranges::none_of(outline.rows, hasOrdinal)) return rows;
  for (std::uint32_t row = 0; row < outline.rows.size(); ++row) {
    if (isAuxiliaryLabel(outline.rows[row].label)) continue;
    const auto [first, isNew] = firstRows.try_emplace(removeOrdinals(outline.rows[row].label), row);
    if (isNew) continue;
    if (first->second != invalidIndex) rows.push_back(std::exchange(first->second, invalidIndex));
    rows.push_back(row);
  }
  std::ranges::sort(rows);
  return rows;
}

RowPartners pairRowsByMotion(const Session& session, const std::array<RowSignatures, 2>& signatures,
                             const Tolerance& tolerance) {
  RowPartners partners = makeUnpairedRows(session);
  const auto getKey = [&](std::size_t side, std::uint32_t row) {
    return session.names.toKey(side, session.outlines[side]->rows[row].label);
  };
  const auto getStem = [&](std::size_t side, std::uint32_t row) {
    return removeOrdinals(getKey(side, row));
  };
  std::unordered_map<std::string, SignatureIndex> indices;
  const auto& [a, b] = session.outlines;
  const bool hasSameChannels = !a->hasOnlyPoses && !b->hasOnlyPoses && a->isGltf == b->isGltf;
  for (RowSignature signature : signatures[1]) {
    signature.meanPose = session.convertAxes(signature.meanPose);
    if (!hasSameChannels) signature.otherChannels = 0;
    indices[getStem(1, signature.row)].add(signature);
  }
  for (RowSignature signature : signatures[0]) {
    if (!hasSameChannels) signature.otherChannels = 0;
    const std::uint32_t row = signature.row;
    const std::uint32_t partner = indices[getStem(0, row)].takeMatch(signature, tolerance);
    if (partner != invalidIndex) partners[1][partners[0][row] = partner] = row;
  }
  pairRemainingRows(partners, getKey);
  pairRemainingRows(partners, [&](std::size_t side, std::uint32_t row) {
    std::uint32_t parent = session.outlines[side]->rows[row].parent;
    if (side == 1 && parent != invalidIndex) parent = partners[1][parent];
    return fmt::format("{} {}", parent, getStem(side, row));
  });
  pairRemainingRows(partners, getStem);
  return partners;
}

}  // namespace orrery
