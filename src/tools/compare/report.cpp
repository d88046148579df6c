// The text and JSON forms of a Comparison.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numbers>

#include "base/escape.hpp"
#include "orrery/compare.hpp"

namespace orrery {
namespace {

using Json = nlohmann::ordered_json;
using ScenarioStatus = Comparison::ScenarioResult::Status;

constexpr std::size_t maxListedItems = 8;

std::string formatCount(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string formatList(std::span<const std::string> items) {
  const std::size_t shown = std::min(items.size(), maxListedItems);
  return fmt::format("{}{}", fmt::join(items.first(shown), ", "),
                     shown < items.size() ? fmt::format(" and {} more", items.size() - shown) : "");
}

std::string formatMoment(Moment moment) {
  return fmt::format("t = {:.9g} (frame {})", moment.time, moment.frame);
}

std::string quoteShellWord(std::string_view word) {
  constexpr std::string_view safe =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:";
  if (!word.empty() && word.find_first_not_of(safe) == std::string_view::npos)
    return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

bool hasNonAsciiLabel(const Comparison::Side& side) {
  return std::ranges::any_of(side.unpaired, [](const std::string& label) {
    return std::ranges::any_of(label, [](unsigned char c) { return c > 0x7F; });
  });
}

/// Lines that each have a heading and a text.
class ReportWriter {
 public:
  explicit ReportWriter(const Comparison& comparison) : comparison_(comparison) {}

  [[nodiscard]] const std::string& getText() const { return text_; }

  void addDifferences() {
    if (comparison_.first && comparison_.scenarios.size() > 1) {
      addLine("scenario", comparison_.scenarios[comparison_.reportedScenario].name);
    }
    addCauses();
    if (comparison_.first) addLine("first", toString(*comparison_.first));
    if (comparison_.worst) addLine("worst", toString(*comparison_.worst));
    addUnpaired();
  }

  void addCoverage() {
    const Comparison& c = comparison_;
    if (c.times == 0 && c.scenarios.size() <= 1 && c.rows.empty())
      return addLine("compared", "no row");
    addLine("rows",
            fmt::format("{} compared{}", c.rows.size(),
                        c.differingRows != 0 ? fmt::format(", {} different", c.differingRows)
                        : c.rows.empty()     ? ""
                                             : ": " + formatList(c.rows)));
    addLine("times", c.times == 1
                         ? formatMoment(c.start)
                         : fmt::format("{} from t = {:.9g} to {:.9g}, at {:g} fps", c.times,
                                       c.start.time, c.end.time, c.fps.frames / c.fps.seconds));
    addScenarios();
    std::vector<std::string> channels;
    for (const Channel channel : c.channels) {
      const bool isList = channel == Channel::fields || channel == Channel::vertices;
      const std::vector<std::string>& labels = channel == Channel::fields ? c.fields : c.meshes;
      channels.push_back(isList ? fmt::format("{} ({})", toString(channel),
                                              labels.empty() ? "none" : formatList(labels))
                                : std::string(toString(channel)));
    }
    addLine("channels", formatList(channels));
    addTolerances();
    for (const std::string& note : c.notes) addLine("note", note);
    std::vector<std::string> words(c.reproduce.size());
    std::ranges::transform(c.reproduce, words.begin(), quoteShellWord);
    if (!words.empty()) addLine("reproduce", fmt::format("{}", fmt::join(words, " ")));
  }

 private:
  void addLine(std::string_view heading, std::string_view text) {
    text_ += fmt::format("  {:<11}{}\n", heading.empty() ? "" : fmt::format("{}:", heading),
                         escapeTerminal(text));
  }

  void addCauses() {
    const auto shown =
        std::span(comparison_.causes).first(std::min(comparison_.causes.size(), maxListedItems));
    for (const Comparison::Cause& cause : shown) {
      addLine(
          "cause",
          fmt::format(
              "{}{}, from {}{}", cause.node,
              cause.channel == Channel::pose ? "" : fmt::format(" ({})", toString(cause.channel)),
              formatMoment(cause.since),
              cause.descendants == 0
                  ? ""
                  : ", and with it " + formatCount(cause.descendants, "descendant")));
      for (const Location& location : cause.locations) {
        addLine("", fmt::format("{}:{}:{}", location.file, location.line, location.column));
      }
    }
    if (comparison_.causeCount > shown.size()) {
      addLine("", "and " + formatCount(comparison_.causeCount - shown.size(), "more cause"));
    }
  }

  void addUnpaired() {
    const auto& [a, b] = comparison_.sides;
    for (const Comparison::Side& side : comparison_.sides) {
      if (side.unresolved.empty()) continue;
      addLine("urls",
              fmt::format("unresolved only in {}: {}", side.name, formatList(side.unresolved)));
    }
    for (const Comparison::Side& side : comparison_.sides) {
      if (side.unpaired.empty()) continue;
      addLine("unpaired", fmt::format("only in {}: {}", side.name, formatList(side.unpaired)));
    }
    if (hasNonAsciiLabel(a) && hasNonAsciiLabel(b)) {
      addLine("",
              "labels are compared bytewise: check the files' encoding and Unicode normalisation");
    }
    if (a.unpaired.empty() && b.unpaired.empty()) return;
    addLine("", "--map OLD=NEW pairs a renamed row; --named, --nodes and --exclude omit rows");
  }

  void addScenarios() {
    std::vector<std::string> names;
    for (const Comparison::ScenarioResult& scenario : comparison_.scenarios) {
      if (scenario.status == ScenarioStatus::notCompared) continue;
      const bool isMarked =
          scenario.status == ScenarioStatus::different && comparison_.scenarios.size() > 1;
      names.push_back(scenario.name + (isMarked ? " (differs)" : ""));
    }
    addLine("scenarios", names.empty() ? "none" : formatList(names));
    for (const Comparison::ScenarioResult& scenario : comparison_.scenarios) {
      if (scenario.status != ScenarioStatus::notCompared) continue;
      addLine("", fmt::format("{} was not compared: {}", scenario.name, scenario.reason));
    }
  }

  void addTolerances() {
    const Comparison& c = comparison_;
    std::vector<std::string> parts;
    if (c.tolerance)
      parts.push_back(fmt::format("tolerance {:g}, radius {:g}", *c.tolerance, c.radius));
    if (c.positionTolerance) parts.push_back(fmt::format("{:g} m", *c.positionTolerance));
    if (c.angleTolerance) parts.push_back(fmt::format("{:g} rad", *c.angleTolerance));
    addLine("within", parts.empty() ? "rounding error" : formatList(parts));
    for (const Comparison::Side& side : c.sides) {
      if (side.digits != 0) {
        addLine("", fmt::format("and the {} of {}", formatCount(side.digits, "digit"), side.name));
      }
      if (side.errorBound > 0) {
        addLine("", fmt::format("and the error bound {:g} of {}", side.errorBound, side.name));
      }
      if (side.isFloat32) addLine("", fmt::format("and the float32 precision of {}", side.name));
    }
  }

  const Comparison& comparison_;
  std::string text_;
};

template <class T>
Json toJsonOrNull(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json serializeDifference(const std::optional<Comparison::Difference>& difference) {
  if (!difference) return nullptr;
  return {{"node", difference->node},
          {"channel", toString(difference->channel)},
          {"time", difference->moment.time},
          {"frame", difference->moment.frame},
          {"intervalStart", toJsonOrNull(difference->intervalStart)},
          {"distance", difference->distance},
          {"offset", difference->offset},
          {"angle", toJsonOrNull(difference->angle)},
          {"vertex", toJsonOrNull(difference->vertex)},
          {"detail", difference->detail}};
}

Json serializeCause(const Comparison::Cause& cause) {
  Json locations = Json::array();
  for (const Location& location : cause.locations) {
    locations.push_back(
        {{"file", location.file}, {"line", location.line}, {"column", location.column}});
  }
  return {{"node", cause.node},
          {"channel", toString(cause.channel)},
          {"time", cause.since.time},
          {"frame", cause.since.frame},
          {"descendants", cause.descendants},
          {"locations", locations}};
}

Json serializeSide(const Comparison::Side& side) {
  return {{"file", side.name},
          {"digits", side.digits != 0 ? Json(side.digits) : Json()},
          {"errorBound", side.errorBound > 0 ? Json(side.errorBound) : Json()},
          {"float32", side.isFloat32},
          {"unpaired", side.unpaired},
          {"unresolved", side.unresolved}};
}

Json serializeScenario(const Comparison::ScenarioResult& scenario) {
  constexpr std::array statusNames{"alike", "different", "not compared"};
  return {{"name", scenario.name},
          {"status", statusNames[static_cast<std::size_t>(scenario.status)]},
          {"reason", scenario.reason},
          {"times",
           {{"count", scenario.times}, {"start", scenario.start.time}, {"end", scenario.end.time}}},
          {"first", serializeDifference(scenario.first)},
          {"worst", serializeDifference(scenario.worst)}};
}

template <class T, class Serialize>
Json serializeEach(const std::vector<T>& items, const Serialize& serialize) {
  Json array = Json::array();
  for (const T& item : items) array.push_back(serialize(item));
  return array;
}

}  // namespace

std::string_view toString(Channel channel) {
  constexpr std::array<std::string_view, 4> names{"pose", "visibility", "fields", "vertices"};
  return names.at(static_cast<std::size_t>(channel));
}

std::string toString(const Comparison::Difference& difference) {
  std::string text = difference.node;
  if (difference.vertex) text += fmt::format(", vertex {},", *difference.vertex);
  text += difference.intervalStart
              ? fmt::format(" between t = {:.9g} and {:.9g}: ", *difference.intervalStart,
                            difference.moment.time)
              : fmt::format(" at {}: ", formatMoment(difference.moment));
  const std::string_view qualifier = difference.intervalStart ? "about " : "";
  if (!difference.vertex && !difference.detail.empty()) return text + difference.detail;
  if (difference.channel == Channel::visibility) return text + "the visibility differs";
  if (difference.channel == Channel::fields) {
    return text + (difference.distance > 0 ? fmt::format("the values differ by {}{:.4g}", qualifier,
                                                         difference.distance)
                                           : "the values differ");
  }
  text += fmt::format("distance {}{:.4g}", qualifier, difference.distance);
  if (difference.channel == Channel::pose)
    text += fmt::format(" (origin {:.4g})", difference.offset);
  if (const std::optional<double> angle = difference.angle) {
    text +=
        fmt::format(", angle {:.4g} rad ({:.4g} degrees)", *angle, *angle * 180 / std::numbers::pi);
  }
  return difference.detail.empty() ? text : text + ", " + difference.detail;
}

std::string toString(const Comparison& comparison) {
  ReportWriter writer(comparison);
  writer.addDifferences();
  writer.addCoverage();
  return escapeTerminal(fmt::format("{} and {} {}", comparison.sides[0].name,
                                    comparison.sides[1].name,
                                    comparison.alike() ? "move alike" : "differ")) +
         '\n' + writer.getText();
}

std::string toString(const GoldenUpdate& update) {
  constexpr std::array statusNames{"created", "unchanged", "updated"};
  std::string text = fmt::format("{}: {}\n", escapeTerminal(update.path.string()),
                                 statusNames[static_cast<std::size_t>(update.status)]);
  if (const auto& options = update.options) {
    text += fmt::format("  options:   {}; previously {}\n", escapeTerminal((*options)[1]),
                        escapeTerminal((*options)[0]));
  }
  if (update.status != GoldenUpdate::Status::updated || !update.comparison) return text;
  if (update.comparison->alike())
    return text + "  the motion is the same, and the options differ\n";
  ReportWriter writer(*update.comparison);
  writer.addDifferences();
  return text + writer.getText();
}

std::string toJson(const Comparison& comparison) {
  const Json report = {
      {"alike", comparison.alike()},
      {"a", serializeSide(comparison.sides[0])},
      {"b", serializeSide(comparison.sides[1])},
      {"scenario", comparison.scenarios.at(comparison.reportedScenario).name},
      {"differingRows", comparison.differingRows},
      {"causeCount", comparison.causeCount},
      {"causes", serializeEach(comparison.causes, serializeCause)},
      {"first", serializeDifference(comparison.first)},
      {"worst", serializeDifference(comparison.worst)},
      {"tolerance", comparison.tolerance.value_or(1e-9)},
      {"radius", comparison.radius},
      {"positionTolerance", toJsonOrNull(comparison.positionTolerance)},
      {"angleTolerance", toJsonOrNull(comparison.angleTolerance)},
      {"times",
       {{"count", comparison.times},
        {"start", comparison.start.time},
        {"end", comparison.end.time},
        {"fps", comparison.fps.frames / comparison.fps.seconds}}},
      {"scenarios", serializeEach(comparison.scenarios, serializeScenario)},
      {"channels",
       serializeEach(comparison.channels, [](Channel channel) { return toString(channel); })},
      {"rows", comparison.rows},
      {"fields", comparison.fields},
      {"meshes", comparison.meshes},
      {"notes", comparison.notes},
      {"reproduce", comparison.reproduce}};
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace orrery
