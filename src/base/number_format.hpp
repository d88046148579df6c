// Fast conversion of doubles to decimal text, which dominates the cost of a text dump.
#pragma once

#include <array>
#include <cstddef>
#include <string>

namespace orrery {

/// Writing a number may overwrite this many bytes, although its text is shorter.
inline constexpr std::size_t maxNumberBytes = 40;
inline constexpr int exactDigits = 17;

struct NumberStyle {
  /// Significant digits, from 1 to 17; 0 is the shortest text that reads back exactly.
  int digits = 0;
  /// Keep trailing zeros, which distinguish a rounded number from an exact one.
  bool showsRounding = true;
};

/// Writes a finite number, never as "-0", and returns the end of its text.
char* writeNumber(char* out, double number, NumberStyle style = {});
[[nodiscard]] std::string formatNumber(double number, NumberStyle style = {});

/// Up to seven characters that precede a number. The struct is copied as one 64-bit word.
struct NumberPrefix {
  char text[7];
  unsigned char size;
};

/// Writes each of `numbers` after its prefix.
char* writeNumbers(char* out, const std::array<double, 12>& numbers,
                   const std::array<NumberPrefix, 12>& prefixes, NumberStyle style);

}  // namespace orrery
