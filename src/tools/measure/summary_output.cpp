// Summaries as a table, JSON or CSV.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/escape.hpp"
#include "orrery/measure.hpp"
#include "orrery/times.hpp"

namespace orrery {

std::string toString(std::span<const MeasureSummary> summaries, std::optional<double> epoch) {
  std::size_t width = std::string_view("measure").size();
  for (const MeasureSummary& summary : summaries) width = std::max(width, summary.measure.size());
  std::string text =
      fmt::format("{:<{}} {:>14} {:>14} {:>14} {:>14} {:>14}{}\n", "measure", width, "min", "at t",
                  "max", "at t", "mean", epoch ? "  date of min           date of max" : "");
  for (const auto& [measure, min, minTime, max, maxTime, mean] : summaries) {
    text += fmt::format("{:<{}} {:>14.9g} {:>14.9g} {:>14.9g} {:>14.9g} {:>14.9g}",
                        escapeTerminal(measure), width, min + 0.0, minTime, max + 0.0, maxTime,
                        mean + 0.0);
    if (epoch)
      text += fmt::format("  {}  {}", formatDate(*epoch + minTime), formatDate(*epoch + maxTime));
    text += '\n';
  }
  return text;
}

std::string toJson(std::span<const MeasureSummary> summaries, std::optional<double> epoch) {
  auto array = nlohmann::ordered_json::array();
  for (const auto& [measure, min, minTime, max, maxTime, mean] : summaries) {
    array.push_back({{"measure", sanitizeUtf8(measure)},
                     {"min", min},
                     {"minTime", minTime},
                     {"max", max},
                     {"maxTime", maxTime},
                     {"mean", mean}});
    if (!epoch) continue;
    array.back()["minDate"] = formatDate(*epoch + minTime);
    array.back()["maxDate"] = formatDate(*epoch + maxTime);
  }
  return array.dump(2) + '\n';
}

std::string toCsv(std::span<const MeasureSummary> summaries, std::optional<double> epoch) {
  std::string text =
      fmt::format("measure,min,minTime,max,maxTime,mean{}\n", epoch ? ",minDate,maxDate" : "");
  for (const auto& [measure, min, minTime, max, maxTime, mean] : summaries) {
    text += fmt::format("{},{},{},{},{},{}", quoteCsv(measure), min, minTime, max, maxTime, mean);
    if (epoch)
      text += fmt::format(",{},{}", formatDate(*epoch + minTime), formatDate(*epoch + maxTime));
    text += '\n';
  }
  return text;
}

}  // namespace orrery
