#include <fmt/format.h>

#include "base/strings.hpp"
#include "link/link_scope.hpp"
#include "link/passes.hpp"
#include "scene/parse_value.hpp"

namespace orrery {
namespace {

/// The `url` and `load` values of every Inline.
std::vector<Value> listInlineSources(const SceneGraph& graph) {
  std::vector<Value> values;
  for (NodeId node = 0; node < graph.nodes.size(); ++node) {
    if (!graph.isReal(node) || graph.getType(node).role != Role::inlined) continue;
    for (const std::string_view name : {"url", "load"}) {
      values.push_back(graph.parseInitialValue({node, graph.getType(node).find(name)}));
    }
  }
  return values;
}

void validateOverride(const SceneGraph& graph, FieldRef target, const FieldOverride& replacement) {
  const Field& field = graph.getField(target);
  const auto fail = [&](std::string_view reason, std::string help = {}) {
    throw Error("bad-value",
                fmt::format("cannot set {} to '{}': {} {}", replacement.field,
                            truncateText(replacement.value), field.name, reason),
                {}, std::move(help));
  };
  if (!hasValue(field)) {
    fail(fmt::format("is {} and has no initial value", toString(field.access)),
         "use --events to send an event");
  }
  if (field.type.element == Element::Node) fail("contains nodes");
  // A FixedRotation axis may be a node name, and a KeplerTranslation epoch a date.
  if (graph.getType(target.node).isModifier()) return;
  std::optional<ValueProblem> problem;
  const bool hasResult =
      parseValue(replacement.value, field.type, Encoding::xml, problem).has_value();
  if (problem) fail(problem->message, problem->help);
  if (!hasResult) fail("needs a value");
}

/// Also accepts the brackets and quotes of Classic syntax, as events do.
std::string normalizeOverrideValue(std::string_view value, FieldType type) {
  const std::string_view text = trimWhitespace(value);
  const std::string_view delimiters = type.multiple ? "[]" : "\"\"";
  const bool isDelimited =
      text.size() >= 2 && text.front() == delimiters[0] && text.back() == delimiters[1];
  return std::string(isDelimited ? text.substr(1, text.size() - 2) : value);
}

}  // namespace

void applyTopLevelOverrides(SceneGraph& graph, std::span<const FieldOverride> overrides) {
  for (const auto& [path, value] : overrides) {
    const std::size_t dot = path.rfind('.');
    const NodeId node = graph.findNode(0, std::string_view(path).substr(0, dot));
    if (node == invalidNode) continue;
    const FieldRef target{node,
                          graph.getType(node).findAny(std::string_view(path).substr(dot + 1))};
    if (target.field == invalidField) continue;
    graph.overrides[target] = normalizeOverrideValue(value, graph.getField(target).type);
  }
}

void applyOverrides(SceneGraph& graph, std::span<const FieldOverride> overrides) {
  if (overrides.empty()) return;
  const std::vector<Value> inlineSources = listInlineSources(graph);
  for (const auto& [path, value] : overrides) {
    const FieldRef target = graph.resolveField(path);
    std::string text = normalizeOverrideValue(value, graph.getField(target).type);
    validateOverride(graph, target, {path, text});
    graph.overrides[target] = std::move(text);
  }
  if (listInlineSources(graph) != inlineSources) {
    throw Error("unsupported",
                "the url or load of an Inline can be set only through a DEF name of the top level");
  }
}

}  // namespace orrery
