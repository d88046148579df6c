#include "tools/dump/precision.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/number_format.hpp"
#include "base/strings.hpp"

namespace orrery {
namespace {

/// The digits that a spreadsheet keeps of a number that it shows with an exponent.
constexpr int spreadsheetDigits = 6;

double getPowerOfTen(int exponent) {
  constexpr int maxExponent = 350;
  static const auto powers = [] {
    std::array<double, 2 * maxExponent + 1> all{};
    for (int i = -maxExponent; i <= maxExponent; ++i) all[i + maxExponent] = std::pow(10.0, i);
    return all;
  }();
  return powers[std::clamp(exponent, -maxExponent, maxExponent) + maxExponent];
}

/// The exponent of a positive number's first digit.
int computeDecimalExponent(double magnitude) {
  const int atLeast = (std::ilogb(magnitude) * 78'913) >> 18;  // Times log10(2), rounded down.
  return atLeast + static_cast<int>(magnitude >= getPowerOfTen(atLeast + 1));
}

void extendRange(std::array<int, 2>& range, int value) {
  range = {std::min(range[0], value), std::max(range[1], value)};
}

struct NumberSyntax {
  int digits = 0;    ///< From the first that is not 0.
  int decimals = 0;  ///< Digits after the point, once the exponent is applied.
  int fractionDigits = 0;
  char last = 0;
  std::optional<int> exponent;
};

NumberSyntax analyzeNumber(std::string_view number) {
  NumberSyntax syntax;
  bool inFraction = false;
  std::size_t at = 0;
  for (; at < number.size() && toLowerCase(number[at]) != 'e'; ++at) {
    const char c = number[at];
    inFraction = inFraction || c == '.' || c == ',';
    if (!isDigit(c)) continue;
    syntax.digits += static_cast<int>(syntax.digits != 0 || c != '0');
    syntax.fractionDigits += static_cast<int>(inFraction);
    syntax.last = c;
  }
  if (at + 1 < number.size()) {
    short exponent = 0;
    at += number[at + 1] == '+' ? 2 : 1;
    std::from_chars(number.data() + at, number.data() + number.size(), exponent);
    syntax.exponent = exponent;
  }
  syntax.decimals = syntax.fractionDigits - syntax.exponent.value_or(0);
  return syntax;
}

bool isObliqueAxis(const Pose& pose, std::size_t axis) {
  const std::array parts = {std::abs(pose[axis]), std::abs(pose[4 + axis]),
                            std::abs(pose[8 + axis])};
  const double noise = 1e-4 * std::max({parts[0], parts[1], parts[2]});
  const auto counts = [&](double part) { return part > noise; };
  const auto isLong = [&](double part) {
    return counts(part) && part != std::floor(part) &&
           analyzeNumber(formatNumber(part)).digits >= 3;
  };
  return std::count_if(parts.begin(), parts.end(), counts) > 1 &&
         std::any_of(parts.begin(), parts.end(), isLong);
}

}  // namespace

double Precision::getMaxError(double number) const {
  const double magnitude = std::abs(number);
  if (digits == 0 || magnitude == 0) return floor;
  const int keptDigits = magnitude >= coarseFrom ? coarseDigits : digits;
  // Slightly more than half a unit, for a number that has been rounded twice.
  return std::max(floor, 0.505 * getPowerOfTen(computeDecimalExponent(magnitude) + 1 - keptDigits));
}

void PrecisionEstimator::countText(std::string_view number, double value) {
  if (value == 0) return;
  NumberSyntax syntax = analyzeNumber(number);
  extendRange(writtenDigits_, syntax.digits);
  extendRange(writtenDecimals_, syntax.exponent ? -1 : syntax.fractionDigits);
  if (syntax.exponent) {
    // No shortest form gives a number of ordinary size an exponent.
    const int exponent = *syntax.exponent;
    hasPadding_ = hasPadding_ || std::abs(exponent) <= 3;
    hasRoundedValue_ =
        hasRoundedValue_ || (exponent > 3 && exponent < 16 && syntax.digits == spreadsheetDigits);
    if (exponent > 3) {
      coarseFrom_ = std::min(coarseFrom_, std::abs(value));
      coarseDigits_ = std::max(coarseDigits_, syntax.digits);
    }
    // A spreadsheet gives tiny numbers an exponent, whatever its number of decimals.
    if (exponent < -3) syntax.decimals = 0;
  } else if (syntax.fractionDigits == 1 && syntax.last == '0') {
    // Many programs append ".0" to every integer.
    --syntax.digits;
    syntax.decimals = 0;
  }
  hasPadding_ = hasPadding_ || (syntax.fractionDigits > 1 && syntax.last == '0');
  digits_ = std::max(digits_, syntax.digits);
  decimals_ = std::max(decimals_, syntax.decimals);
}

void PrecisionEstimator::countPose(const Pose& pose, const Pose& earlier) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    hasRoundedValue_ = hasRoundedValue_ || isObliqueAxis(pose, axis);
  }
  for (std::size_t i = 0; i < pose.size() && !hasRoundedValue_; ++i) {
    if (pose[i] == earlier[i]) continue;
    // Halves, quarters and eighths end in 5, and are exact however long they are.
    const NumberSyntax syntax = analyzeNumber(formatNumber(pose[i]));
    hasRoundedValue_ =
        syntax.digits >= 5 && syntax.decimals >= 5 && syntax.last != '5' && !syntax.exponent;
  }
}

void PrecisionEstimator::merge(const PrecisionEstimator& other) {
  digits_ = std::max(digits_, other.digits_);
  decimals_ = std::max(decimals_, other.decimals_);
  hasRoundedValue_ = hasRoundedValue_ || other.hasRoundedValue_;
  hasPadding_ = hasPadding_ || other.hasPadding_;
  writtenDigits_ = {std::min(writtenDigits_[0], other.writtenDigits_[0]),
                    std::max(writtenDigits_[1], other.writtenDigits_[1])};
  writtenDecimals_ = {std::min(writtenDecimals_[0], other.writtenDecimals_[0]),
                      std::max(writtenDecimals_[1], other.writtenDecimals_[1])};
  coarseFrom_ = std::min(coarseFrom_, other.coarseFrom_);
  coarseDigits_ = std::max(coarseDigits_, other.coarseDigits_);
}

Precision PrecisionEstimator::getPrecisionIfRounded() const {
  if (!needsText()) return {};
  return {.digits = digits_,
          .floor = decimals_ > 0 ? 0.505 * getPowerOfTen(-decimals_) : 0,
          .coarseFrom = coarseFrom_,
          .coarseDigits = std::min(digits_, std::max(coarseDigits_, spreadsheetDigits))};
}

Precision PrecisionEstimator::getPrecision() const {
  constexpr int minComputedDigits = 9;
  if (digits_ >= 16 && decimals_ >= 12) return {};
  // A format that pads numbers pads them all to one length.
  const bool isUniform = writtenDigits_[0] == writtenDigits_[1] ||
                         (writtenDecimals_[0] == writtenDecimals_[1] && writtenDecimals_[0] >= 0);
  if (hasRoundedValue_ || (hasPadding_ && isUniform)) return getPrecisionIfRounded();
  return {.digits = digits_ >= minComputedDigits && digits_ < 16 ? digits_ : 0};
}

}  // namespace orrery
