// The rounding error of a dump's numbers.
//
// A text dump does not state it, and "1.5" may be exact. Treating an exact dump as rounded would
// hide real changes, so numbers count as exact unless they all fit one rounding format.
#pragma once

#include <algorithm>
#include <climits>
#include <limits>
#include <string_view>

#include "orrery/block.hpp"

namespace orrery {

struct Precision {
  int digits = 0;    ///< Significant digits; 0 if the numbers are exact.
  double floor = 0;  ///< The minimum error, if numbers were rounded to a fixed number of decimals.
  /// Spreadsheets give large numbers an exponent and fewer digits.
  double coarseFrom = std::numeric_limits<double>::infinity();
  int coarseDigits = 0;

  [[nodiscard]] double getMaxError(double number) const;
};

/// Infers the precision from the numbers seen so far.
class PrecisionEstimator {
 public:
  void countText(std::string_view number, double value);
  /// Detects computed values: an oblique axis, or a changing number with many decimals.
  void countPose(const Pose& pose, const Pose& earlier);
  void merge(const PrecisionEstimator& other);

  /// Whether more text, or more poses, could change the estimate.
  [[nodiscard]] bool needsText() const { return digits_ < 16 || decimals_ < 15; }
  [[nodiscard]] bool needsPoses() const { return needsText() && !hasRoundedValue_; }

  [[nodiscard]] Precision getPrecision() const;
  /// The precision if the numbers were rounded, whether or not there is evidence of that.
  [[nodiscard]] Precision getPrecisionIfRounded() const;

 private:
  int digits_ = 0;
  int decimals_ = 0;
  bool hasRoundedValue_ = false;
  bool hasPadding_ = false;  // A trailing zero or an exponent that the shortest form would lack.
  // The smallest and the largest count in any number as written; -1 decimals with an exponent.
  std::array<int, 2> writtenDigits_{INT_MAX, 0};
  std::array<int, 2> writtenDecimals_{INT_MAX, -1};
  double coarseFrom_ = std::numeric_limits<double>::infinity();
  int coarseDigits_ = 0;
};

}  // namespace orrery
