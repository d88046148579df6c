#include "base/number_format.hpp"

#include <bit>
#include <charconv>
#include <cmath>
#include <random>

#include "support/catch.hpp"

namespace orrery::test {
namespace {

/// Arbitrary bit patterns, short decimals, and numbers of ordinary size.
std::vector<double> generateNumbers() {
  std::mt19937_64 random(7);
  std::vector<double> numbers = {5e-324, 1e-310, 2.2250738585072014e-308, 1e23, 9007199254740992.0};
  while (numbers.size() < 30'000) {
    if (const auto any = std::bit_cast<double>(random()); std::isfinite(any))
      numbers.push_back(any);
    numbers.push_back(static_cast<double>(random() % 200'000) / std::pow(10, random() % 9));
    numbers.push_back(-std::ldexp(static_cast<double>(random() >> 11U), -int(random() % 80)));
  }
  return numbers;
}

std::string extractSignificantDigits(std::string text) {
  text.erase(std::min(text.find('e'), text.size()));
  std::erase_if(text, [](char c) { return c == '-' || c == '.'; });
  text.erase(text.find_last_not_of('0') + 1);
  return text.erase(0, text.find_first_not_of('0'));
}

}  // namespace

TEST_CASE("a number is written with the fewest digits that read back exactly") {
  for (const double number : generateNumbers()) {
    std::array<char, 40> shortest{};
    std::to_chars(shortest.data(), &shortest.back(), number, std::chars_format::scientific);
    const std::string text = formatNumber(number);
    if (std::strtod(text.c_str(), nullptr) != number ||
        extractSignificantDigits(text) != extractSignificantDigits(shortest.data())) {
      FAIL(text << " should be " << shortest.data());
    }
  }
  CHECK(formatNumber(0.1 + 0.2) == "0.30000000000000004");
}

TEST_CASE("only very large and very small numbers have an exponent") {
  CHECK(formatNumber(-0.0) == "0");
  CHECK(formatNumber(-1) == "-1");
  CHECK(formatNumber(1200) == "1200");
  CHECK(formatNumber(12.5) == "12.5");
  CHECK(formatNumber(0.0001) == "0.0001");
  CHECK(formatNumber(0.000015) == "1.5e-05");
  CHECK(formatNumber(1e15) == "1000000000000000");
  CHECK(formatNumber(1e16) == "1e+16");
  CHECK(formatNumber(-1.7976931348623157e308) == "-1.7976931348623157e+308");
}

TEST_CASE("rounding agrees with printf, including ties") {
  int digits = 0;
  for (const double number : generateNumbers()) {
    if (!std::isnormal(number)) continue;
    digits = digits % 14 + 1;
    std::array<char, 40> expected{};
    std::snprintf(expected.data(), expected.size(), "%.*g", digits, number);
    const std::string text = formatNumber(number, {digits});
    if (std::strtod(text.c_str(), nullptr) != std::strtod(expected.data(), nullptr)) {
      FAIL(text << " should be " << expected.data());
    }
  }
  CHECK(formatNumber(2.675, {3}) == "2.67");  // The double is just below the tie.
}

TEST_CASE("a rounded number keeps its trailing zeros") {
  CHECK(formatNumber(1, {4}) == "1.000");
  CHECK(formatNumber(9.9996, {4}) == "10.00");
  CHECK(formatNumber(123456, {3}) == "1.23e+05");
  CHECK(formatNumber(5, {1}) == "5e+00");
  CHECK(formatNumber(1, {4, false}) == "1");
}

}  // namespace orrery::test
