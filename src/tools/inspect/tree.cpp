#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/escape.hpp"
#include "orrery/inspect.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "tools/inspect/driver_chains.hpp"
#include "tools/inspect/formatting.hpp"
#include "tools/inspect/lint_context.hpp"

namespace orrery {
namespace {

class TreeWriter {
 public:
  TreeWriter(const SceneGraph& graph, const TextSink& write)
      : graph_(graph), dependencies_(graph), fields_(graph), write_(write) {}

  void writeRows() {
    // Deeper rows state their depth, since indentation would make the output quadratic.
    constexpr std::size_t maxIndentDepth = 32;
    std::vector<std::uint32_t> depths(graph_.rows.size());
    for (RowId row = 0; row < graph_.rows.size(); ++row) {
      const auto [node, parent, ordinal] = graph_.rows[row];
      const std::uint32_t depth = depths[row] = parent == invalidRow ? 0 : depths[parent] + 1;
      const std::size_t indent = 2 * std::min<std::size_t>(depth, maxIndentDepth);
      line_.assign(indent, ' ');
      if (depth > maxIndentDepth) line_ += fmt::format("[{}] ", depth);
      line_.append(graph_.getLabel(row)).append("  ").append(graph_.getType(node).name);
      appendLocation(node);
      endLine();
      writeDrivenFields(node, indent + 4, false);
      for (const NodeId modifier : dependencies_.getModifiers(node))
        writeModifier(modifier, indent + 4);
    }
  }

  void writeOtherFields() {
    bool hasHeading = false;
    for (NodeId node = 0; node < graph_.nodes.size(); ++node) {
      if (!isOtherChainEnd(dependencies_, node)) continue;
      heading_ = hasHeading ? "" : "\nOther driven fields\n";
      hasHeading = writeDrivenFields(node, 2, true) || hasHeading;
    }
  }

 private:
  void appendLocation(NodeId node) {
    const Source& source = graph_.getDocument(node).source;
    line_ += &source == &graph_.documents.front()->source
                 ? fmt::format("  (line {})", source.getLineNumber(graph_.getSyntax(node).offset))
                 : fmt::format("  ({})", formatFileAndLine(graph_, node));
  }

  void endLine() {
    if (!heading_.empty()) write_(std::exchange(heading_, {}));
    write_(escapeTerminal(line_) + '\n');
  }

  void writeModifier(NodeId modifier, std::size_t indent) {
    const bool isLookAt = graph_.getType(modifier).role == Role::lookAt;
    line_.assign(indent, ' ');
    line_.append(isLookAt ? "axes <- " : "orbit <- ").append(graph_.getType(modifier).name);
    line_.append(" ").append(formatWrittenFields(graph_, modifier));
    appendLocation(modifier);
    endLine();
    writeDrivenFields(modifier, indent + 2, false);
  }

  bool writeDrivenFields(NodeId node, std::size_t indent, bool withNode) {
    bool wrote = false;
    for (const FieldRef fieldRef : listDrivenFields(dependencies_, node)) {
      const Causes causes = findCauses(dependencies_, fieldRef);
      if (causes.list.empty()) continue;
      line_.assign(indent, ' ');
      line_ += withNode ? formatFieldName(graph_, fieldRef) : graph_.getField(fieldRef).name;
      writeCauses(causes);
      wrote = true;
    }
    return wrote;
  }

  /// A chain continues on its line, and a branch starts below the column at which it joins.
  void writeCauses(const Causes& causes) {
    std::vector<std::size_t> columns;
    for (const Cause& cause : causes.list) {
      const auto depth = static_cast<std::size_t>(cause.depth);
      if (depth < columns.size()) {
        endLine();
        line_.assign(columns[depth], ' ');
        columns.resize(depth);
      }
      columns.push_back(line_.size());
      line_.append(" <- ");
      appendSource(cause.driver.source);
    }
    if (causes.isTruncated) line_ += " ...";
    endLine();
  }

  void appendSource(FieldRef source) {
    const NodeType& type = graph_.getType(source.node);
    const std::string_view field = source.field == invalidField ? "" : graph_.getField(source).name;
    const bool isDefaultOutput = field == "value_changed" || field == "fraction_changed";
    line_ += isDefaultOutput ? graph_.getPath(source.node) : formatFieldName(graph_, source);
    line_.append(" (").append(type.name);
    if (isTimer(type)) {
      const TimerDescription timer = describeTimer(fields_.getReader(source.node));
      line_.append(", ").append(formatShort(timer.cycle)).append(" s");
      if (timer.loop) line_ += ", loops";
      if (!timer.enabled) line_ += ", disabled";
    }
    line_ += field.empty() && !isTimer(type) ? ", directly)" : ")";
  }

  const SceneGraph& graph_;
  const DependencyGraph dependencies_;
  InitialFieldSource fields_;
  const TextSink& write_;
  std::string line_;
  std::string_view heading_;
};

}  // namespace

void writeTree(const Scene& scene, const TextSink& write) {
  TreeWriter writer(getGraph(scene), write);
  writer.writeRows();
  writer.writeOtherFields();
}

std::vector<Diagnostic> collectStructureErrors(const Scene& scene) {
  std::vector<Diagnostic> errors;
  for (const DeferredDiagnostic& deferred : getGraph(scene).deferredDiagnostics) {
    const auto hasBehaviour = [&](FieldRef subject) {
      return getGraph(scene).getType(subject.node).definition != nullptr;
    };
    if (deferred.effect == DeferredDiagnostic::Effect::rows ||
        std::ranges::any_of(deferred.subjects, hasBehaviour)) {
      errors.push_back(deferred.diagnostic);
      errors.back().severity = Severity::warning;
    }
  }
  return errors;
}

}  // namespace orrery
