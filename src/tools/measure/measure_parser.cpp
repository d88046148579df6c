#include "tools/measure/measure_parser.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/strings.hpp"
#include "orrery/spaces.hpp"
#include "tools/dump/value_format.hpp"

namespace orrery {
namespace {

struct MeasureSyntax {
  const MeasureDefinition* definition;
  std::vector<std::string_view> arguments;
};

[[noreturn]] void failMeasure(std::string_view text, std::string_view problem,
                              std::string help = {}) {
  throw Error("bad-measure", fmt::format("the measure '{}' {}", truncateText(text), problem), {},
              std::move(help));
}

const MeasureDefinition& findMeasureDefinition(std::string_view text, std::string_view name) {
  NearestName nearest(name);
  std::vector<std::string_view> names;
  for (const MeasureDefinition& definition : getMeasureDefinitions()) {
    if (definition.name == name) return definition;
    nearest.consider(definition.name);
    names.push_back(definition.name);
  }
  failMeasure(text, fmt::format("has the unknown function '{}'", name),
              nearest.hasMatch() ? nearest.formatHelp()
                                 : fmt::format("use one of {}", fmt::join(names, ", ")));
}

/// An argument that contains a comma is written in single or double quotes.
std::vector<std::string_view> splitArguments(std::string_view text, std::string_view list) {
  std::vector<std::string_view> arguments;
  for (bool hasNext = true; hasNext;) {
    list = trimWhitespace(list);
    const bool isQuoted = list.starts_with('"') || list.starts_with('\'');
    const std::size_t quoteEnd = isQuoted ? list.find(list.front(), 1) : 0;
    const std::size_t comma = list.find(',', quoteEnd);
    const std::string_view argument = trimWhitespace(list.substr(0, comma));
    if (isQuoted && quoteEnd != argument.size() - 1) failMeasure(text, "has an unmatched quote");
    if (argument.empty()) failMeasure(text, "has an empty argument");
    arguments.push_back(isQuoted ? argument.substr(1, argument.size() - 2) : argument);
    hasNext = comma != std::string_view::npos;
    if (hasNext) list.remove_prefix(comma + 1);
  }
  return arguments;
}

std::optional<glm::dvec3> parseAxis(std::string_view text) {
  const double sign = text.starts_with('-') ? -1 : 1;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t index = std::string_view("xyz").find(toLowerCase(text));
  if (text.size() != 1 || index == std::string_view::npos) return std::nullopt;
  return sign * glm::dmat3(1)[static_cast<int>(index)];
}

MeasureSyntax parseMeasureSyntax(std::string_view text) {
  struct Usage {
    std::size_t minCount, maxCount;
    std::string_view arguments;
  };
  // In the order of MeasureDefinition::Signature.
  static constexpr std::array<Usage, 4> usages{{{1, 2, "ROW[, SPACE]"},
                                                {2, 2, "ROW, ROW"},
                                                {3, 3, "ROW, AXIS, TARGET"},
                                                {1, 1, "NODE.FIELD"}}};

  text = trimWhitespace(text);
  const std::size_t open = text.find('(');
  if (open == std::string_view::npos || !text.ends_with(')')) {
    failMeasure(text, "is not of the form FUNCTION(ARGUMENTS)",
                "write one such as \"distance(Moon, Earth)\", in quotes");
  }
  const MeasureDefinition& definition =
      findMeasureDefinition(text, trimWhitespace(text.substr(0, open)));
  const std::vector<std::string_view> arguments =
      splitArguments(text, text.substr(open + 1, text.size() - open - 2));
  const Usage& usage = usages.at(static_cast<std::size_t>(definition.signature));
  if (arguments.size() < usage.minCount || arguments.size() > usage.maxCount) {
    failMeasure(
        text, fmt::format("has {} argument{}", arguments.size(), arguments.size() == 1 ? "" : "s"),
        fmt::format("write {}({})", definition.name, usage.arguments));
  }
  if (definition.signature == MeasureDefinition::Signature::rowAxisTarget &&
      !parseAxis(arguments[1])) {
    failMeasure(text, fmt::format("has the unknown axis '{}'", arguments[1]),
                "use x, -x, y, -y, z or -z");
  }
  return {&definition, arguments};
}

/// The scene's own name for `name`: `name` itself, or else the one that matches an alias.
/// `getName(index)` gives the names of the scene.
template <class GetName>
std::string resolveAlias(std::string_view name, const Aliases& aliases, std::size_t nameCount,
                         GetName getName) {
  const auto entry = aliases.find(name);
  if (entry == aliases.end()) return std::string(name);
  std::vector<std::string> matches;
  for (std::uint32_t index = 0; index < nameCount; ++index) {
    std::string candidate = getName(index);
    if (candidate == name) return candidate;
    const auto isMatch = [&](std::string_view alias) {
      return equalIgnoringCase(alias, candidate);
    };
    if (isMatch(name) || std::ranges::any_of(entry->second, isMatch))
      matches.push_back(std::move(candidate));
  }
  if (matches.size() > 1) {
    throw Error("ambiguous-alias", fmt::format("the aliases of '{}' match several nodes: {}", name,
                                               fmt::join(matches, ", ")));
  }
  return matches.empty() ? std::string(name) : matches.front();
}

RowId resolveMeasuredRow(const SceneGraph& graph, std::string_view label, const Aliases& aliases) {
  if (label == worldSpace) return invalidRow;
  return graph.resolveRow(resolveAlias(label, aliases, graph.rows.size(),
                                       [&](RowId row) { return graph.getLabel(row); }));
}

/// `text` is "NODE.FIELD" or "NODE.FIELD.COMPONENT".
void resolveMeasuredField(Measure& measure, std::string_view text, const SceneGraph& graph,
                          const Aliases& aliases) {
  const auto resolve = [&](std::string_view name) {
    const std::size_t dot = std::min(name.rfind('.'), name.size());
    return graph.resolveField(
        resolveAlias(name.substr(0, dot), aliases, graph.nodes.size(), [&](NodeId node) {
          return graph.isReal(node) && !graph.getName(node).empty() ? graph.getPath(node) : "";
        }).append(name.substr(dot)));
  };
  const std::size_t dot = text.rfind('.');
  std::string_view suffix;
  try {
    measure.field = resolve(text);
  } catch (const Error&) {
    // Node names may contain dots, so the component is split off only if the whole is no field.
    if (dot == text.find('.')) throw;
    measure.field = resolve(text.substr(0, dot));
    suffix = text.substr(dot);
  }

  const FieldType type = graph.getField(measure.field).type;
  if (type.element == Element::String || type.element == Element::Node) {
    failMeasure(measure.text,
                fmt::format("names a field of type {}, which is not numeric", type.name()));
  }
  std::vector<std::string> suffixes;
  for (std::size_t i = 0; i < type.width() && hasFixedWidth(type); ++i) {
    suffixes.push_back(getComponentName(type, i));
    measure.component = i;
    if (suffixes.back() == suffix) return;
  }
  const double index = suffix.empty() ? -1 : parseNumber(suffix.substr(1)).value_or(-1);
  if (index < 0 || index > UINT32_MAX || index != std::floor(index)) {
    failMeasure(measure.text, fmt::format("does not select one number of the {}", type.name()),
                suffixes.empty()
                    ? "append the index of a number, such as .0"
                    : fmt::format("end the field name with {}", fmt::join(suffixes, " or ")));
  }
  measure.component = static_cast<std::size_t>(index);
}

}  // namespace

void checkMeasureSyntax(std::string_view measure) { (void)parseMeasureSyntax(measure); }

Measure parseMeasure(std::string_view text, const SceneGraph& graph, const Options& options,
                     const Aliases& aliases) {
  using Signature = MeasureDefinition::Signature;
  const auto [definition, arguments] = parseMeasureSyntax(text);
  Measure measure{std::string(trimWhitespace(text)), definition};
  if (definition->signature == Signature::field) {
    resolveMeasuredField(measure, arguments.front(), graph, aliases);
    return measure;
  }
  measure.row = resolveMeasuredRow(graph, arguments.front(), aliases);
  if (arguments.size() > 1) {
    measure.other = resolveMeasuredRow(graph, arguments.back(), aliases);
  } else if (!options.space.empty()) {
    measure.other = resolveMeasuredRow(graph, options.space, aliases);
  } else if (options.local && measure.row != invalidRow) {
    measure.other = graph.rows[measure.row].parent;
  }
  if (definition->signature == Signature::rowAxisTarget) measure.axis = *parseAxis(arguments[1]);
  return measure;
}

}  // namespace orrery
