#include "base/strings.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace orrery {
namespace {

constexpr std::size_t maxComparedLength = 64;

/// Case-insensitive Damerau-Levenshtein distance.
std::size_t computeEditDistance(std::string_view a, std::string_view b) {
  std::array<std::array<std::uint8_t, maxComparedLength + 1>, 3> rows{};
  std::ranges::iota(rows[0], 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i + 2) % 3];
    const auto& twoAbove = rows[(i + 1) % 3];
    row[0] = static_cast<std::uint8_t>(i);
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const int substitutionCost = toLowerCase(a[i - 1]) == toLowerCase(b[j - 1]) ? 0 : 1;
      int best = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + substitutionCost});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        best = std::min(best, twoAbove[j - 2] + 1);
      }
      row[j] = static_cast<std::uint8_t>(best);
    }
  }
  return rows[a.size() % 3][b.size()];
}

}  // namespace

std::string toLowerCase(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = toLowerCase(c);
  return result;
}

std::string_view trimWhitespace(std::string_view text) {
  while (!text.empty() && isSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && isSpace(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, start);
    parts.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return parts;
}

std::optional<double> parseNumber(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const char* end = text.data() + text.size();
  const auto result = fast_float::from_chars(text.data(), text.data() + text.size(), number);
  const bool underflows = result.ec == std::errc::result_out_of_range && number == 0;
  if ((result.ec != std::errc() && !underflows) || result.ptr != end || !std::isfinite(number)) {
    return std::nullopt;
  }
  return number;
}

std::size_t measureClassicComment(std::string_view text) {
  // X3D 3.2 added comments between #/* and */#.
  const std::size_t blockEnd = text.starts_with("#/*") ? text.find("*/#") : std::string_view::npos;
  if (blockEnd != std::string_view::npos) return blockEnd + 3;
  return std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
}

std::string truncateText(std::string_view text) {
  std::size_t length = 60;
  if (text.size() <= length) return std::string(text);
  while (length > 0 && isContinuationByte(text[length])) --length;
  return std::string(text.substr(0, length)).append("...");
}

NearestName::NearestName(std::string_view misspelled)
    : misspelled_(misspelled),
      distance_(1 + std::clamp<std::size_t>(misspelled.size() / 4, 1, 3)) {}

bool NearestName::consider(std::string_view candidate) {
  const auto [shorter, longer] = std::minmax({candidate.size(), misspelled_.size()});
  if (shorter == 0 || longer > maxComparedLength || longer - shorter >= distance_) return false;
  const std::size_t distance = computeEditDistance(misspelled_, candidate);
  if (distance >= distance_) return false;
  distance_ = distance;
  best_ = candidate;
  return true;
}

std::string NearestName::formatHelp() const {
  return hasMatch() ? "did you mean '" + best_ + "'?" : "";
}

}  // namespace orrery
