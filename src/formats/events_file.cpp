#include <fmt/format.h>

#include "base/source.hpp"
#include "base/strings.hpp"
#include "io/text_file.hpp"
#include "orrery/options.hpp"
#include "scene/parse_value.hpp"

namespace orrery {
namespace {

std::string_view trimAllSpaces(std::string_view text) {
  while ((text = trimWhitespace(text)).starts_with(noBreakSpace)) {
    text.remove_prefix(noBreakSpace.size());
  }
  while ((text = trimWhitespace(text)).ends_with(noBreakSpace)) {
    text.remove_suffix(noBreakSpace.size());
  }
  return text;
}

std::string_view consumeEventToken(std::string_view& line) {
  const std::string_view word =
      line.substr(0, std::min(line.find_first_of(" \t"), line.find(noBreakSpace)));
  line = trimAllSpaces(line.substr(word.size()));
  return word;
}

/// A '#' after a space and outside quotes starts a comment; in "Wheel#2" it does not.
std::string_view stripComment(std::string_view line) {
  bool quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '\\') {
      ++i;
    } else if (line[i] == '"') {
      quoted = !quoted;
    } else if (line[i] == '#' && !quoted &&
               (i == 0 || isSpace(line[i - 1]) || line.substr(0, i).ends_with(noBreakSpace))) {
      return line.substr(0, i);
    }
  }
  return line;
}

}  // namespace

std::vector<Event> readEvents(const std::filesystem::path& path) {
  const Source source(getDisplayName(path), toUtf8(readBytes(path), getDisplayName(path)));
  std::vector<Event> events;
  const std::vector<std::string_view> lines = split(source.getText(), "\r\n");
  events.reserve(lines.size());
  for (const std::string_view wholeLine : lines) {
    std::string_view line = trimAllSpaces(stripComment(wholeLine));
    if (line.empty()) continue;
    Location location =
        source.getLocation(static_cast<std::uint32_t>(line.data() - source.getText().data()));
    const std::string_view timeText = consumeEventToken(line);
    const std::string_view field = consumeEventToken(line);
    const std::optional<double> time = parseNumber(timeText);
    if (!time || *time < 0) {
      const std::string commaHelp = getDecimalCommaHelp(timeText);
      throw Error("bad-event",
                  fmt::format("'{}' is not a time in seconds from 0", truncateText(timeText)),
                  location, commaHelp.empty() ? "each line is TIME NODE.FIELD VALUE" : commaHelp);
    }
    if (field.empty()) {
      throw Error("bad-event", "the event names no field", location,
                  "each line is TIME NODE.FIELD VALUE");
    }
    // The excerpts of a long file would take more memory than its events.
    constexpr std::size_t maxExcerptCount = 10'000;
    if (events.size() >= maxExcerptCount) {
      location.excerpt.clear();
      location.excerpt.shrink_to_fit();
    }
    events.push_back({*time, std::string(field), std::string(line), std::move(location)});
  }
  return events;
}

}  // namespace orrery
