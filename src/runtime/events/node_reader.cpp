#include "runtime/events/node_reader.hpp"

#include <fmt/format.h>

#include "scene/parse_value.hpp"

namespace orrery {

Value NodeReader::get(std::string_view fieldName) const {
  const FieldIndex field = getType().find(fieldName);
  return field == invalidField ? Value() : get(field);
}

std::optional<NodeReader> NodeReader::findChild(FieldIndex field) const {
  const Value references = get(field);
  if (references.numbers().empty()) return std::nullopt;
  const NodeId node = graph_->resolveBuiltInNode(toNodeId(*graph_, references.number()));
  return node == invalidNode ? std::nullopt : std::optional(getNodeReader(node));
}

void NodeReader::reportError(FieldIndex field, std::string code, std::string_view message,
                             std::string help) const {
  // A parse error in the node is reported separately, and is the likely cause of this one.
  bool hasBadValue = false;
  for (FieldIndex other = 0; other < getType().behaviourFields + getType().poseFields; ++other) {
    if (!getType().isModifier()) {
      (void)graph_->parseInitialValue({node_, other},
                                      [&](const Diagnostic&) { hasBadValue = true; });
    }
  }
  if (hasBadValue) return;
  const auto syntax =
      field == invalidField ? std::nullopt : graph_->findValueSyntax({node_, field});
  if (std::string hint = syntax ? getDecimalCommaHelp(syntax->text) : ""; !hint.empty()) {
    help = std::move(hint);
  }
  source_->report(node_,
                  {Severity::error, std::move(code), graph_->getLocation(FieldRef{node_, field}),
                   fmt::format("{} {}", graph_->describeNode(node_), message), std::move(help)});
}

Value InitialFieldSource::getValue(FieldRef fieldRef) {
  return graph_->parseInitialValue(fieldRef, [&](Diagnostic diagnostic) {
    deferredDiagnostics.push_back(
        {std::move(diagnostic), DeferredDiagnostic::Effect::subjects, {fieldRef}});
  });
}

void InitialFieldSource::report(NodeId node, Diagnostic diagnostic) {
  deferredDiagnostics.push_back(
      {std::move(diagnostic), DeferredDiagnostic::Effect::subjects, {{node, invalidField}}});
}

}  // namespace orrery
