// The line formats of text dumps.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "orrery/dump.hpp"

namespace orrery {

/// A line consists of a moment, a label and a pose. The const functions are thread-safe.
class RowFormat {
 public:
  /// The buffer sizes that `writeMoment` and `writePose` require.
  static constexpr std::size_t maxMomentBytes = 80;
  static constexpr std::size_t maxPoseBytes = 420;

  virtual ~RowFormat() = default;

  /// Requests the fields that `writePose` reads. Call it before the simulation runs.
  virtual void prepareSimulation(Simulation& /*simulation*/) {}
  [[nodiscard]] virtual std::string formatHeader() const = 0;
  virtual char* writeMoment(char* out, Moment moment) const = 0;
  [[nodiscard]] virtual std::string formatLabel(std::string_view label) const = 0;
  /// Includes the line terminator.
  virtual char* writePose(char* out, const Block& block, std::size_t index,
                          std::size_t column) const = 0;
};

/// With `digits` 0, numbers are exact.
[[nodiscard]] std::unique_ptr<RowFormat> makeCsvRowFormat(int digits);
[[nodiscard]] std::unique_ptr<RowFormat> makeJsonRowFormat(int digits);
/// Position, rotation and scale in aligned columns. With `digits` 0, they have 4 to 6 digits.
[[nodiscard]] std::unique_ptr<RowFormat> makeTableRowFormat(int digits, std::size_t maxLabelLength);

}  // namespace orrery
