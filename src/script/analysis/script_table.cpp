#include "script/analysis/script_table.hpp"

#include <unordered_map>

#include "runtime/events/node_definition.hpp"

namespace orrery::script {

ScriptTable::ScriptTable(const SceneGraph& graph, bool isAnalysisEnabled)
    : isAnalysisEnabled_(isAnalysisEnabled) {
  static const ScriptAccessSummary foreign = ScriptAccessSummary::makeForeign();
  static const ScriptAccessSummary unrestricted = ScriptAccessSummary::makeUnrestricted();
  for (NodeId node = 0; node < graph.nodes.size(); ++node) {
    if (!isScript(graph, node)) continue;
    const NodeType& type = graph.getType(node);
    Entry& entry = entries_[node] = {findCode(graph, node)};
    if (entry.code.problem &&
        graph.parseInitialValue({node, type.find("directOutput")}).boolean()) {
      entry.summary = &foreign;
    } else {
      const auto [summary, isNew] = summaries_.try_emplace({&type, entry.code.text});
      if (isNew) summary->second = ScriptAccessSummary::analyze(entry.code.text, type);
      entry.summary = isAnalysisEnabled || entry.code.problem ? &summary->second : &unrestricted;
      entry.growsListsOnRead = summary->second.assignsElementComponents;
    }
  }
  // The JIT compiler inlines the classes only within a realm, which makes a loop several times
  // faster.
  constexpr std::size_t maxScriptCountForInlining = 8;
  for (auto& [node, entry] : entries_) {
    entry.hasPrivateBinding =
        entry.summary->inspectsClasses || (entries_.size() <= maxScriptCountForInlining &&
                                           entry.summary->mentions("for while forEach"));
  }
  if (isAnalysisEnabled) findSharedTemplates(graph);
}

void ScriptTable::findSharedTemplates(const SceneGraph& graph) {
  constexpr std::size_t minScriptCount = 16;
  if (entries_.size() < minScriptCount) return;
  std::unordered_map<std::string, std::size_t> countsByText;
  for (auto& [node, entry] : entries_) {
    if (entry.code.text.empty() || entry.summary->inspectsClasses) continue;
    entry.sharedTemplate = makeCodeTemplate(entry.code.text, graph.getType(node));
    if (entry.sharedTemplate) ++countsByText[entry.sharedTemplate->text];
  }
  for (auto& [node, entry] : entries_) {
    if (entry.sharedTemplate && countsByText[entry.sharedTemplate->text] < minScriptCount) {
      entry.sharedTemplate.reset();
    }
  }
}

bool isScript(const SceneGraph& graph, NodeId node) {
  const NodeType* type = graph.nodes[node].type;
  return type != nullptr && getNodeKind(*type) == NodeKind::script;
}

}  // namespace orrery::script
