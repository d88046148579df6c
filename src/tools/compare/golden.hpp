// The contents of a .golden file.
//
// Storing every sample would take too much space. The samples of a track are divided into
// segments; for each, a golden has the last value and a weighted sum of all values.
#pragma once

#include "io/byte_stream.hpp"
#include "tools/compare/gesture.hpp"
#include "tools/compare/hashing.hpp"
#include "tools/compare/motion_analysis.hpp"

namespace orrery {

struct Golden {
  struct Segment {
    std::uint64_t end = 0;  ///< The index of its last sample.
    std::vector<double> lastValue{};
    std::vector<double> digest{};  ///< Empty if all of its samples are equal.
  };

  struct RecordedTrack {
    SignalId signal = 0;
    double finalPeriod = 0;  ///< As `MotionAnalysis::getFinalPeriod`.
    std::vector<std::vector<Segment>> segmentsByPass{};
  };

  struct RecordedScenario {
    Gesture gesture{};
    std::uint32_t passListIndex = 0;
    std::vector<RecordedTrack> tracks{};  ///< They have no segments if there is an error.
    bool isPartlyStarted = false;         ///< As in PlannedScenario.
    std::string error{};
    std::uint64_t fingerprint = 0;  ///< Set if there is an error.
  };

  CompareOptions options{};
  double epoch = 0;
  Outline outline{};
  RowSignatures signatures{};
  std::vector<Trigger> triggers{};
  std::vector<std::vector<ComparisonPass>> passLists{};
  std::vector<RecordedScenario> scenarios{};  ///< "idle" first.
};

/// Adds the sample with the given index to a segment's digest. The weights have pseudorandom signs
/// and magnitudes from 1 to 1.5, so a change in any one sample changes the digest at least as much.
inline void addToDigest(std::vector<double>& digest, std::uint64_t sampleIndex, Numbers values) {
  const double unit = hashToUnitInterval(sampleIndex);
  const double weight = unit < 0.5 ? -1 - unit : 0.5 + unit;
  if (digest.size() < values.size()) digest.resize(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) digest[i] += weight * values[i];
}

/// Throws "bad-golden" if the file is truncated or damaged, or has a later format version.
[[nodiscard]] Golden readGolden(ByteStream& bytes);
[[nodiscard]] std::string encodeGolden(const Golden& golden);

}  // namespace orrery
