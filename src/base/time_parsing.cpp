#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <initializer_list>
#include <numeric>
#include <spanstream>
#include <string>

#include "base/strings.hpp"
#include "orrery/times.hpp"

namespace orrery {
namespace {

/// Parses a prefix of `text` with the first of `formats` that matches, and removes it.
template <class Result, class... Offset>
bool consumeFormat(std::string_view& text, std::initializer_list<const char*> formats,
                   Result& result, Offset&... offset) {
  for (const char* format : formats) {
    std::ispanstream stream(text);
    stream.imbue(std::locale::classic());
    if (!(stream >> std::chrono::parse(format, result, offset...))) continue;
    text.remove_prefix(stream.eof() ? text.size() : static_cast<std::size_t>(stream.tellg()));
    return true;
  }
  return false;
}

}  // namespace

std::optional<double> parseDate(std::string_view text) {
  using namespace std::chrono;
  text = trimWhitespace(text);
  // %Y also accepts fewer digits, which would read a day-first date as an ancient one.
  const std::size_t digitCount = text.find_first_not_of("0123456789");
  const bool isBasicFormat = digitCount == 8 && text[8] == 'T';
  year_month_day date{};
  if ((digitCount != 4 && !isBasicFormat) ||
      !consumeFormat(text,
                     {isBasicFormat ? "%4Y%2m%2d" : "%Y-%m-%d", "%Y %m %d", "%Y-%b-%d", "%Y %b %d"},
                     date)) {
    return std::nullopt;
  }

  duration<double> timeOfDay{0};
  if (text.find_first_of("Tt ") == 0) {
    consumeFormat(text = trimWhitespace(text.substr(1)),
                  {"%H:%M:%S", "%H %M %S", "%H:%M", "%H %M", "%H"}, timeOfDay);
  }

  text = trimWhitespace(text);
  minutes offset{0};
  if (text.find_first_of("+-") == 0) {
    // The standard library parses an offset only as part of a time.
    const std::string timeWithOffset = "00" + std::string(text);
    minutes unused{};
    text = timeWithOffset;
    if (!consumeFormat(text, {text.contains(':') ? "%H%Ez" : "%H%z"}, unused, offset) ||
        !text.empty() || abs(offset) >= 24h) {
      return std::nullopt;
    }
  } else if (!text.empty() && !equalIgnoringCase(text, "Z") && !equalIgnoringCase(text, "UTC")) {
    return std::nullopt;
  }
  return (sys_days(date) - sys_days(2000y / 1 / 1) - 12h - offset + timeOfDay).count();
}

std::string formatDate(double x3dTime) {
  using namespace std::chrono;
  const sys_seconds time = sys_days(2000y / 1 / 1) + 12h + seconds(std::llround(x3dTime));
  const year_month_day date(floor<days>(time));
  const hh_mm_ss clock(time - floor<days>(time));
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", int{date.year()},
                     unsigned{date.month()}, unsigned{date.day()}, clock.hours().count(),
                     clock.minutes().count(), clock.seconds().count());
}

std::optional<double> parseDuration(std::string_view text) {
  struct Unit {
    std::string_view suffix;
    double seconds;
    double divisor = 1;  // 1e-3 is not exact.
  };
  static constexpr std::array<Unit, 6> units{
      {{"", 1}, {"ms", 1, 1000}, {"s", 1}, {"min", 60}, {"h", 3600}, {"d", 86400}}};
  text = trimWhitespace(text);
  for (const auto& [suffix, seconds, divisor] : units) {
    if (!text.ends_with(suffix)) continue;
    const auto count = parseNumber(trimWhitespace(text.substr(0, text.size() - suffix.size())));
    if (count && std::isfinite(*count * seconds)) return *count * seconds / divisor;
  }
  return std::nullopt;
}

std::optional<TimeValue> parseTime(std::string_view text) {
  if (const auto seconds = parseDuration(text)) return TimeValue{*seconds};
  return parseDate(text).transform([](double time) { return TimeValue{time, true}; });
}

std::optional<double> chooseEpoch(std::span<const TimeValue> times) {
  std::optional<double> epoch;
  for (const TimeValue& time : times) {
    if (time.isDate) epoch = std::min(epoch.value_or(0), time.seconds);
  }
  return epoch;
}

FrameRate makeFrameRate(double step) {
  for (std::int64_t frames = 1; frames <= 1'000'000'000 && step > 0 && step < 1e6; frames *= 10) {
    const std::int64_t seconds = std::llround(step * static_cast<double>(frames));
    if (static_cast<double>(seconds) / static_cast<double>(frames) != step) continue;
    const auto divisor = static_cast<double>(std::gcd(frames, seconds));
    return {static_cast<double>(frames) / divisor, static_cast<double>(seconds) / divisor};
  }
  return {1, step};
}

}  // namespace orrery
