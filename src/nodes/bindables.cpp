// Viewpoints, backgrounds, fog and navigation: the bind stacks.
#include "nodes/bindable.hpp"
#include "nodes/catalog.hpp"
#include "nodes/sensing.hpp"

namespace orrery {
namespace {

struct BindStacks {
  struct Stack {
    std::vector<NodeId> nodes;
    [[nodiscard]] NodeId getTop() const { return nodes.empty() ? invalidNode : nodes.back(); }
  };
  std::array<Stack, 4> byFamily;
};

BindStacks::Stack& getBindStack(Context& context, BindFamily family) {
  return context.getShared<BindStacks>().byFamily.at(static_cast<std::size_t>(family));
}

std::span<const std::string_view> getFamilyTypeNames(BindFamily family) {
  static constexpr std::array<std::string_view, 7> names{
      "Viewpoint", "OrthoViewpoint", "GeoViewpoint", "Background", "TextureBackground",
      "Fog",       "NavigationInfo"};
  static constexpr std::array<std::size_t, 5> starts{0, 3, 5, 6, 7};
  const auto index = static_cast<std::size_t>(family);
  return std::span(names).subspan(starts.at(index), starts.at(index + 1) - starts.at(index));
}

FieldRef findBindableField(const SceneGraph& graph, NodeId node, std::string_view field) {
  return {node, graph.getType(node).find(field)};
}

void sendBindEvents(Context& context, NodeId node, bool isBound) {
  if (node == invalidNode) return;
  context.write(findBindableField(context.getSceneGraph(), node, "isBound"), Value(isBound));
  context.write(findBindableField(context.getSceneGraph(), node, "bindTime"),
                Value(context.getTickTime().getX3dTime()));
}

void moveViewerTo(Context& context, NodeId viewpoint) {
  glm::dmat4 offset(1);
  const SceneGraph& graph = context.getSceneGraph();
  if (viewpoint != invalidNode &&
      !context.read(findBindableField(graph, viewpoint, "jump")).boolean()) {
    offset = computeSpaceFromViewer(context, graph.firstRow[viewpoint]).value_or(offset);
  }
  context.bindViewer(viewpoint, offset);
}

constexpr FieldList bindableFields{"set_bind isBound bindTime"};

template <BindFamily family>
class Bindable final : public CopyableBehaviour<Bindable<family>> {
 public:
  static constexpr FieldList fields{
      family == BindFamily::viewpoint ? "set_bind isBound bindTime jump" : bindableFields.names};

  static void addAccess(const NodeReader& reader, SceneQueries& queries, AccessSet& accessSet) {
    addBindableAccess(family, reader, queries, accessSet);
  }

  void start(Context& context) override { startBindable(context, family); }
  void receive(Context& context, FieldIndex field, const Value& value) override {
    constexpr FieldIndex bind = bindableFields("set_bind");
    if (field == bind) setBind(context, family, value.boolean());
  }
};

template <BindFamily family>
constexpr NodeDefinition makeBindableDefinition(std::string_view name) {
  constexpr bool isViewpoint = family == BindFamily::viewpoint;
  return {.name = name,
          .fields = Bindable<family>::fields,
          .poseFields = {isViewpoint ? "position orientation" : ""},
          .role = isViewpoint ? Role::viewpoint : Role::none,
          .phase = Phase::prepare,  // Its events at load can start a timer.
          .kind = NodeKind::bindable,
          .make = make<Bindable<family>>,
          .accessSet = Bindable<family>::addAccess};
}

}  // namespace

bool isInsideInline(const SceneGraph& graph, NodeId node) {
  while ((node = graph.scopes[graph.nodes[node].scope].owner) != invalidNode) {
    if (graph.getType(node).role == Role::inlined) return true;
  }
  return false;
}

void startBindable(Context& context, BindFamily family) {
  const NodeId node = context.getNode();
  BindStacks::Stack& stack = getBindStack(context, family);
  const bool isFirst = family == BindFamily::viewpoint
                           ? node == context.getBoundViewpoint()
                           : stack.nodes.empty() && context.getSceneGraph().inHierarchy[node] &&
                                 !isInsideInline(context.getSceneGraph(), node);
  if (!isFirst) return;
  stack.nodes.push_back(node);
  sendBindEvents(context, node, true);
}

void setBind(Context& context, BindFamily family, bool bind) {
  BindStacks::Stack& stack = getBindStack(context, family);
  const NodeId previousTop = stack.getTop();
  std::erase(stack.nodes, context.getNode());
  if (bind) stack.nodes.push_back(context.getNode());
  const NodeId newTop = stack.getTop();
  if (newTop == previousTop) return;
  sendBindEvents(context, previousTop, false);
  sendBindEvents(context, newTop, true);
  if (family == BindFamily::viewpoint) moveViewerTo(context, newTop);
}

// Any member of a family can unbind any other. To declare that in linear space, each writes to one
// hub and the hub writes to all, so that all of them run if one does.
void addBindableAccess(BindFamily family, const NodeReader& reader, SceneQueries& queries,
                       AccessSet& accessSet) {
  const SceneGraph& graph = reader.getSceneGraph();
  NodeId hub = invalidNode;
  for (const std::string_view typeName : getFamilyTypeNames(family)) {
    const auto members = queries.getNodesOfType(typeName);
    if (hub == invalidNode && !members.empty()) hub = members.front();
    if (hub != reader.getNode()) continue;
    for (const NodeId member : members) {
      accessSet.writes.push_back(findBindableField(graph, member, "isBound"));
    }
  }
  if (hub != reader.getNode()) accessSet.writes.push_back(findBindableField(graph, hub, "isBound"));
  if (family == BindFamily::viewpoint) {
    accessSet.poses.push_back(graph.firstRow[reader.getNode()]);
    accessSet.viewer = true;
  }
}

Definitions getBindableDefinitions() {
  static constexpr std::array definitions{
      makeBindableDefinition<BindFamily::viewpoint>("Viewpoint"),
      makeBindableDefinition<BindFamily::viewpoint>("OrthoViewpoint"),
      makeBindableDefinition<BindFamily::background>("Background"),
      makeBindableDefinition<BindFamily::background>("TextureBackground"),
      makeBindableDefinition<BindFamily::fog>("Fog"),
      makeBindableDefinition<BindFamily::navigation>("NavigationInfo"),
  };
  return definitions;
}

}  // namespace orrery
