#include "runtime/simulation/simulation_request.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/glob.hpp"
#include "base/limits.hpp"
#include "base/strings.hpp"
#include "runtime/events/sorted_vector.hpp"
#include "runtime/plan/timer_starts.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "scene/parse_value.hpp"

namespace orrery {
namespace {

#if defined(__aarch64__)
constexpr std::array<std::string_view, 3> instructionSetNames{"avx512", "avx2", "neon"};
#else
constexpr std::array<std::string_view, 3> instructionSetNames{"avx512", "avx2", "scalar"};
#endif

double chooseEpoch(const SceneGraph& graph, const Options& options, DiagnosticSink& diagnostics) {
  const double epoch = options.epoch ? *options.epoch : defaultEpoch(graph);
  const std::string& file = graph.documents[0]->source.getName();
  if (!(std::abs(epoch) <= limits::maxEpoch)) {
    throw Error(
        "limit", fmt::format("the epoch {} is not within {:g} s of 0", epoch, limits::maxEpoch),
        {options.epoch ? "" : file},
        options.epoch ? "" : "it follows the latest time written in a timer; --epoch sets it");
  }
  if (!options.epoch && epoch != 0) {
    diagnostics.reportNote(
        "calendar-epoch",
        fmt::format("a timer contains a calendar date, so frame 0 is at the X3D time {:.0f}; "
                    "--epoch sets another",
                    epoch),
        file);
  }
  return epoch;
}

/// The timer that `node` is or instantiates, or `invalidNode`.
NodeId findTimer(const SceneGraph& graph, NodeId node) {
  const NodeId builtIn = node == invalidNode ? invalidNode : graph.resolveBuiltInNode(node);
  return builtIn != invalidNode && getNodeKind(graph.getType(builtIn)) == NodeKind::timer
             ? builtIn
             : invalidNode;
}

}  // namespace

InstructionSet parseInstructionSet(std::string_view name) {
  const auto widest = static_cast<std::size_t>(getWidestInstructionSet());
  for (std::size_t set = widest; set < instructionSetNames.size(); ++set) {
    if (name.empty() || name == instructionSetNames[set]) return static_cast<InstructionSet>(set);
  }
  throw Error("bad-option",
              fmt::format("this processor does not support the instruction set '{}'", name));
}

std::vector<RowId> selectRows(const SceneGraph& graph, const Options& options) {
  const std::vector<std::string>& patterns = options.nodes;
  std::vector<RowId> rows;
  if (patterns.empty() ? options.fields.empty() : patterns.size() == 1 && patterns[0] == "*") {
    rows.resize(graph.rows.size());
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
  }
  std::vector<std::string> globs;
  for (const std::string& pattern : patterns) {
    if (pattern.find_first_of("*?[") == std::string::npos ||
        graph.findNode(0, pattern) != invalidIndex) {
      rows.push_back(graph.resolveRow(pattern));
    } else {
      globs.push_back(pattern);
    }
  }
  std::vector<bool> matches(globs.size());
  for (RowId row = 0; row < graph.rows.size() && !globs.empty(); ++row) {
    const std::string label = graph.getLabel(row);
    for (std::size_t i = 0; i < globs.size(); ++i) {
      if (!matchesGlob(globs[i], label)) continue;
      rows.push_back(row);
      matches[i] = true;
    }
  }
  for (std::size_t i = 0; i < globs.size(); ++i) {
    if (matches[i]) continue;
    throw Error(
        "unknown-name",
        fmt::format("no row of {} matches '{}'", graph.documents[0]->source.getName(), globs[i]),
        {}, "'orrery tree' lists the labels");
  }
  sortAndRemoveDuplicates(rows);
  return rows;
}

NodeId resolveTimer(const SceneGraph& graph, std::string_view name) {
  const NodeId named =
      name.starts_with('\0') ? graph.resolveField(name).node : graph.resolveNode(name);
  if (const NodeId timer = findTimer(graph, named); timer != invalidNode) return timer;
  // A glTF animation that has the same name as a node is exported under that name.
  for (const Export& entry : graph.getScopeDefinition(named).exports) {
    const Source& source = graph.getDocument(named).source;
    if (source[entry.exportedName] != name) continue;
    const NodeId timer =
        findTimer(graph, graph.findNode(graph.nodes[named].scope, source[entry.localName]));
    if (timer != invalidNode) return timer;
  }
  throw Error("bad-option",
              fmt::format("{} cannot be played: it is not a TimeSensor, an HAnimMotion or a glTF "
                          "animation",
                          graph.describeNode(named)),
              graph.getLocation(named));
}

std::vector<std::string> listInstructionSets() {
  return {instructionSetNames.begin() + static_cast<int>(getWidestInstructionSet()),
          instructionSetNames.end()};
}

FieldRef resolveEventField(const SceneGraph& graph, std::string_view field,
                           const Location& location) {
  const FieldRef fieldRef = graph.resolveField(field, location);
  if (graph.getField(fieldRef).access != Access::initializeOnly) return fieldRef;
  throw Error("bad-event",
              fmt::format("{} of {} is initializeOnly, so it cannot receive events",
                          graph.getField(fieldRef).name, graph.describeNode(fieldRef.node)),
              location);
}

std::optional<Value> parseEventValue(const SceneGraph& graph, FieldRef fieldRef,
                                     std::string_view text, const Location& location) {
  const FieldType type = graph.getField(fieldRef).type;
  text = trimWhitespace(text);
  if (type == FieldType{Element::Time, false} && equalIgnoringCase(text, "now"))
    return std::nullopt;
  if (type.element == Element::Node) {
    std::vector<double> nodes;
    for (const std::string_view name : split(text, " \t,[]")) {
      if (name != "NULL" && name != "USE") nodes.push_back(graph.resolveNode(name, location));
    }
    return Value(std::span<const double>(nodes));
  }
  if (type.multiple && text.starts_with('[') && text.ends_with(']')) {
    text = text.substr(1, text.size() - 2);
  }
  std::optional<ValueProblem> problem;
  auto value =
      parseValue(text, type, text.starts_with('"') ? Encoding::classic : Encoding::xml, problem);
  if (value && !problem) return value;
  throw Error(
      "bad-event",
      fmt::format("the {} for {} of {} {}", type.name(), graph.getField(fieldRef).name,
                  graph.describeNode(fieldRef.node), problem ? problem->message : "is missing"),
      location, problem ? problem->help : "");
}

SimulationRequest::SimulationRequest(const SceneGraph& graph, const Options& options,
                                     DiagnosticSink& diagnostics, const Selection* selection)
    : local(options.local),
      epoch(chooseEpoch(graph, options, diagnostics)),
      seed(options.seed),
      instructionSet(parseInstructionSet(options.tuning.instructionSet)) {
  if (selection != nullptr) {
    rows = selection->rows;
    fields = selection->fields;
    played = selection->played;
    sortAndRemoveDuplicates(rows);
  } else {
    rows = selectRows(graph, options);
    for (const std::string& field : options.fields) fields.push_back(graph.resolveField(field));
  }
  if (!options.space.empty() && options.space != "world") space = graph.resolveRow(options.space);
  if (space != invalidRow && options.local) {
    throw Error("bad-option", "poses cannot be both local and in another node's space");
  }
  for (const std::string& name : options.play) played.push_back(resolveTimer(graph, name));

  std::vector<const Event*> sortedEvents;
  sortedEvents.reserve(options.events.size());
  for (const Event& event : options.events) sortedEvents.push_back(&event);
  if (selection != nullptr) {
    for (const Event& event : selection->events) sortedEvents.push_back(&event);
  }
  events.reserve(sortedEvents.size());
  std::ranges::stable_sort(sortedEvents, {}, &Event::time);
  for (const Event* event : sortedEvents) {
    const FieldRef fieldRef = resolveEventField(graph, event->field, event->location);
    events.push_back({options.fps.frameFrom(event->time), fieldRef,
                      parseEventValue(graph, fieldRef, event->value, event->location)});
    if (inputs.empty() || inputs.back() != fieldRef) inputs.push_back(fieldRef);
  }
  sortAndRemoveDuplicates(inputs);
  inputs.shrink_to_fit();
}

}  // namespace orrery
