// Events that change the children of a node. After frame 0, they must not change the rows.
#include <fmt/format.h>

#include "nodes/grouping.hpp"
#include "script/host/run_state.hpp"

namespace orrery {
namespace {

void reportRowChange(Context& context, FieldIndex field, const char* help) {
  context.fail(
      "rows-change",
      fmt::format("received an event for '{}' at t = {} s that would add, remove or move rows",
                  context.getSceneGraph().getField({context.getNode(), field}).name,
                  context.getTickTime().time),
      help);
}

class Group final : public CopyableBehaviour<Group> {
 public:
  void receive(Context& context, FieldIndex field, const Value& value) override {
    guardRows(context, field, value);
  }
};

class InlineNode final : public CopyableBehaviour<InlineNode> {
 public:
  void receive(Context& context, FieldIndex field, const Value& /*value*/) override {
    const SceneGraph& graph = context.getSceneGraph();
    const NodeId node = context.getNode();
    const bool wasLoaded = graph.nodes[node].inner != invalidIndex;
    const Value url = context.get(inlineFields("url"));
    const bool loads = context.get(inlineFields("load")).boolean() && !url.strings().empty();
    const bool loadsOtherScene =
        loads && (!wasLoaded || url != graph.parseInitialValue({node, inlineFields("url")}));
    if (loadsOtherScene || (!loads && graph.subtreeRowCounts[node] != 0)) {
      reportRowChange(
          context, field,
          "an Inline's content is fixed; load every scene, under a Switch if necessary");
    }
  }
};

}  // namespace

void guardRows(Context& context, FieldIndex field, const Value& value) {
  const NodeType& type = context.getSceneGraph().getType(context.getNode());
  const std::optional<FieldIndex> childField = script::findChildField(type, field);
  if (!childField) return;
  // So that Scripts and ROUTEs observe the children that were added or removed.
  if (*childField != field && !type.definition->keepsOwnFields &&
      *childField < type.behaviourFields) {
    context.send(*childField,
                 script::editChildren(context.get(*childField), type.fields[field], value));
  }
  script::RunState& run = *script::getRunState(context);
  const script::NodeField target{context.getNode(), field};
  run.hierarchy.applyEvent(target, value);
  if (!run.isFirstFrame && !run.hierarchy.keepsRows(target, value)) {
    reportRowChange(context, field, script::fixedRowsHelp);
  }
}

std::unique_ptr<Behaviour> makeGroup(const NodeReader& reader) { return make<Group>(reader); }

std::unique_ptr<Behaviour> makeInline(const NodeReader& reader) { return make<InlineNode>(reader); }

}  // namespace orrery
