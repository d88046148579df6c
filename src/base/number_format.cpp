// Each stage processes a batch of 12 numbers, so that the processor overlaps their latencies.
#include "base/number_format.hpp"

#include <dragonbox/dragonbox.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace orrery {
namespace {

static_assert(std::endian::native == std::endian::little, "digits are packed low byte first");

constexpr auto powersOfTen = [] {
  std::array<std::uint64_t, exactDigits + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();
constexpr std::uint64_t minSignificand = powersOfTen[exactDigits - 1];
/// Integers below 10 to this power are written without an exponent.
constexpr int maxIntegerDigits = 16;

/// significand × 10^exponent
struct Decimal {
  std::uint64_t significand;
  int exponent;
};

/// d.dddddddddddddddd × 10^exponent, as characters.
struct Digits {
  char first;
  const char* rest;  ///< The next 16, followed by 16 readable bytes.
  int exponent;
};

/// The ulp of a double, 2^-n for the nth entry, times the power of ten that brings
/// it to between 1 and 10. The table has those whose half is exact in 4.60 fixed point.
struct Spacing {
  std::uint64_t ulp;
  int decimals;
};
constexpr std::uint64_t fixedOne = std::uint64_t{1} << 60U;
constexpr auto spacings = [] {
  std::array<Spacing, 84> all{{{fixedOne, 0}}};
  for (std::size_t n = 1; n < all.size(); ++n) {
    const Spacing half{all[n - 1].ulp / 2, all[n - 1].decimals};
    all[n] = half.ulp >= fixedOne ? half : Spacing{half.ulp * 10, half.decimals + 1};
  }
  return all;
}();
static_assert(spacings.back().ulp % 2 == 0);

/// The shortest decimal that reads back as `number`, padded with zeros to 17 digits.
[[gnu::noinline]] Decimal findShortestByDragonbox(double number) {
  const auto found = jkj::dragonbox::to_decimal(number, jkj::dragonbox::policy::sign::ignore,
                                                jkj::dragonbox::policy::trailing_zero::ignore);
  Decimal decimal{found.significand, found.exponent};
  while (decimal.significand < minSignificand) {
    decimal = {decimal.significand * 10, decimal.exponent - 1};
  }
  return decimal;
}

/// The same result, twice as fast from 1e-9 to 1e15, by one exact product and no branch. Scaled
/// like the ulp, the rounding interval is less than 10 wide. If it contains a multiple of 10, that
/// is the shortest decimal; otherwise the nearest integer is.
[[gnu::always_inline]] inline Decimal findShortestDecimal(double number) {
  constexpr std::uint64_t hiddenBit = std::uint64_t{1} << 52U;
  const auto bits = std::bit_cast<std::uint64_t>(number);
  const std::uint64_t mantissa = bits % hiddenBit;
  const std::uint64_t n = 1075 - (bits >> 52U) % 2048;
  // The rounding interval of a power of two is asymmetric.
  if (n - 1 >= spacings.size() - 1 || mantissa == 0) [[unlikely]] {
    if (number == 0) return {0, 0};
    return std::abs(number) == 1 ? Decimal{minSignificand, 1 - exactDigits}
                                 : findShortestByDragonbox(number);
  }
  const auto [ulp, decimals] = spacings[n];
  const auto scaled =
      __extension__ static_cast<unsigned __int128>((hiddenBit + mantissa) << 4U) * ulp;
  const auto whole = static_cast<std::uint64_t>(scaled >> 64U);
  const std::uint64_t fraction = static_cast<std::uint64_t>(scaled) >> 4U;
  const std::uint64_t units = whole % 10;
  const std::uint64_t aboveTen = units * fixedOne + fraction;
  const auto reachesUp = static_cast<std::uint64_t>(aboveTen + ulp / 2 > 10 * fixedOne);
  const auto reachesDown = static_cast<std::uint64_t>(aboveTen < ulp / 2);
  const std::uint64_t nearest =
      units + static_cast<std::uint64_t>(fraction + whole % 2 > fixedOne / 2);
  const std::uint64_t significand =
      whole - units + 10 * reachesUp + (nearest & ((reachesUp | reachesDown) - 1));
  const int missingDigitCount = static_cast<int>(significand < minSignificand);
  return {significand * powersOfTen[missingDigitCount], -decimals - missingDigitCount};
}

/// If the shortest decimal is a tie, the exact value of the double decides.
bool doesTieRoundUp(double number, int digits, std::uint64_t kept) {
  std::array<char, maxNumberBytes> text{};
  std::to_chars(text.data(), text.data() + text.size(), std::abs(number),
                std::chars_format::scientific, digits - 1);
  return static_cast<std::uint64_t>(text[digits == 1 ? 0 : digits] - '0') != kept % 10;
}

[[gnu::always_inline]] inline Decimal roundDecimal(Decimal decimal, double number, int digits) {
  const std::uint64_t unit = powersOfTen[exactDigits - digits];
  const std::uint64_t kept = decimal.significand / unit;
  const std::uint64_t twiceRemainder = 2 * (decimal.significand % unit);
  const bool roundsUp =
      twiceRemainder == unit ? doesTieRoundUp(number, digits, kept) : twiceRemainder > unit;
  decimal.significand = (kept + static_cast<std::uint64_t>(roundsUp)) * unit;
  return decimal.significand == 10 * minSignificand ? Decimal{minSignificand, decimal.exponent + 1}
                                                    : decimal;
}

/// Splits each number into a quotient and a remainder, which are packed in memory order. Compilers
/// vectorise this loop.
template <class Half, Half divisor, class Whole, std::size_t count>
[[gnu::always_inline]] inline auto splitDigitGroups(const std::array<Whole, count>& numbers) {
  std::array<Whole, count> packed;
  for (std::size_t i = 0; i < count; ++i) {
    const auto quotient = static_cast<Whole>(numbers[i] / divisor);
    const auto remainder = static_cast<Whole>(numbers[i] - quotient * divisor);
    packed[i] = static_cast<Whole>(quotient | remainder << (8 * sizeof(Half)));
  }
  return std::bit_cast<std::array<Half, 2 * count>>(packed);
}

/// Eight characters for each number below 10^8.
template <std::size_t count>
[[gnu::always_inline]] inline void convertToCharacters(
    const std::array<std::uint32_t, count>& numbers, char* out) {
  const auto fours = splitDigitGroups<std::uint16_t, 10'000>(numbers);
  std::array<std::uint32_t, 2 * count> pairs;
  for (std::size_t i = 0; i < fours.size(); ++i) {
    const auto hundreds = static_cast<std::uint16_t>(fours[i] / 100);
    pairs[i] =
        hundreds | static_cast<std::uint32_t>(static_cast<std::uint16_t>(fours[i] - hundreds * 100))
                       << 16U;
  }
  const auto digits = splitDigitGroups<std::uint8_t, 10>(
      std::bit_cast<std::array<std::uint16_t, 4 * count>>(pairs));
  for (std::size_t i = 0; i < digits.size(); ++i) out[i] = static_cast<char>('0' + digits[i]);
}

/// The number of digits up to the last that is not 0.
[[gnu::always_inline]] inline int countDigits(const Digits& digits) {
  constexpr std::uint64_t zeros = 0x3030'3030'3030'3030;
  std::array<std::uint64_t, 2> words;
  std::memcpy(words.data(), digits.rest, sizeof words);
  return words[1] != zeros ? 17 - (std::countl_zero(words[1] ^ zeros) >> 3U)
                           : 9 - (std::countl_zero(words[0] ^ zeros) >> 3U);
}

char* writeExponent(char* out, int exponent) {
  *out++ = 'e';
  *out++ = exponent < 0 ? '-' : '+';
  int rest = std::abs(exponent);
  if (rest >= 100) *out++ = static_cast<char>('0' + rest / 100);
  rest %= 100;
  *out++ = static_cast<char>('0' + rest / 10);
  *out++ = static_cast<char>('0' + rest % 10);
  return out;
}

/// Writes `count` digits. Numbers from 0.0001 to below 10^`fixedNotationLimit` have no exponent.
[[gnu::always_inline]] inline char* writeDigits(char* out, const Digits& digits, int count,
                                                int fixedNotationLimit) {
  const int exponent = digits.exponent;
  const bool isFixedNotation = exponent >= -4 && exponent < fixedNotationLimit;
  if (isFixedNotation && exponent < 0) {
    constexpr std::array<char, 8> lead = {'0', '.', '0', '0', '0'};
    std::memcpy(out, lead.data(), lead.size());
    out += 1 - exponent;
    *out = digits.first;
    std::memcpy(out + 1, digits.rest, 16);
    return out + count;
  }
  const int whole = isFixedNotation ? exponent + 1 : 1;
  *out = digits.first;
  std::memcpy(out + 1, digits.rest, 16);
  out[whole] = '.';
  std::memcpy(out + whole + 1, digits.rest + whole - 1, 16);
  out += count > whole ? count + 1 : whole;
  return isFixedNotation ? out : writeExponent(out, exponent);
}

int getFixedNotationLimit(NumberStyle style) {
  if (style.digits == 0) return maxIntegerDigits;
  if (!style.showsRounding) return std::min(style.digits + 3, maxIntegerDigits);
  // "5" and "5.0" would look exact, so one and two digits always have an exponent.
  return style.digits > 2 ? std::min(style.digits, maxIntegerDigits) : -4;
}

template <bool Rounds, std::size_t Count>
[[gnu::always_inline]] inline char* writeNumberBatch(char* out,
                                                     const std::array<double, Count>& numbers,
                                                     const NumberPrefix* prefixes,
                                                     NumberStyle style) {
  constexpr std::uint32_t tenToTheEighth = 100'000'000;
  std::array<std::uint32_t, 2 * Count> groups;
  std::array<char, Count> firstDigits;
  std::array<int, Count> exponents;
  std::array<std::uint64_t, Count> significands;
  for (std::size_t i = 0; i < Count; ++i) {
    Decimal decimal = findShortestDecimal(numbers[i]);
    if (Rounds && numbers[i] != 0) decimal = roundDecimal(decimal, numbers[i], style.digits);
    significands[i] = decimal.significand;
    exponents[i] = decimal.exponent + exactDigits - 1;
  }
  for (std::size_t i = 0; i < Count; ++i) {
    const auto upper = static_cast<std::uint32_t>(significands[i] / tenToTheEighth);
    groups[2 * i] = upper % tenToTheEighth;
    groups[2 * i + 1] = static_cast<std::uint32_t>(significands[i] % tenToTheEighth);
    firstDigits[i] = static_cast<char>('0' + upper / tenToTheEighth);
  }
  std::array<char, 16 * (Count + 1)> characters;
  convertToCharacters(groups, characters.data());
  std::fill_n(characters.end() - 16, 16, '0');
  const int fixedNotationLimit = Rounds ? getFixedNotationLimit(style) : maxIntegerDigits;
  for (std::size_t i = 0; i < Count; ++i) {
    std::memcpy(out, &prefixes[i], sizeof *prefixes);
    out += prefixes[i].size;
    if (firstDigits[i] == '0') {
      *out++ = '0';
      continue;
    }
    *out = '-';
    out += std::bit_cast<std::uint64_t>(numbers[i]) >> 63U;
    const Digits digits{firstDigits[i], &characters[16 * i], exponents[i]};
    const int count = Rounds && style.showsRounding ? style.digits : countDigits(digits);
    out = writeDigits(out, digits, count, fixedNotationLimit);
  }
  return out;
}

#if defined(__x86_64__)
[[gnu::target("avx2,bmi2,lzcnt")]] char* writeExactNumbersAvx2(
    char* out, const std::array<double, 12>& numbers, const NumberPrefix* prefixes) {
  return writeNumberBatch<false>(out, numbers, prefixes, {});
}
#endif

}  // namespace

char* writeNumber(char* out, double number, NumberStyle style) {
  const NumberPrefix noPrefix{};
  return style.digits != 0 ? writeNumberBatch<true>(out, std::array{number}, &noPrefix, style)
                           : writeNumberBatch<false>(out, std::array{number}, &noPrefix, style);
}

std::string formatNumber(double number, NumberStyle style) {
  std::array<char, maxNumberBytes> text{};
  return {text.data(), writeNumber(text.data(), number, style)};
}

char* writeNumbers(char* out, const std::array<double, 12>& numbers,
                   const std::array<NumberPrefix, 12>& prefixes, NumberStyle style) {
#if defined(__x86_64__)
  // Every processor with BMI2 also has LZCNT.
  if (style.digits == 0 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
    return writeExactNumbersAvx2(out, numbers, prefixes.data());
  }
#endif
  return style.digits != 0 ? writeNumberBatch<true>(out, numbers, prefixes.data(), style)
                           : writeNumberBatch<false>(out, numbers, prefixes.data(), style);
}

}  // namespace orrery
