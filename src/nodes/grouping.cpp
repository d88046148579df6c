// Nodes that have children: groups, Transforms, Billboard, Switch, layers and Inline.
#include "nodes/grouping.hpp"

#include <fmt/format.h>

#include "nodes/catalog.hpp"

namespace orrery {
namespace {

constexpr NodeDefinition assignRole(NodeDefinition definition, Role role,
                                    FieldList poseFields = {}) {
  definition.role = role;
  definition.poseFields = poseFields;
  return definition;
}

/// A group without addChildren and removeChildren.
constexpr NodeDefinition makeContainerDefinition(std::string_view name, FieldList childField) {
  NodeDefinition definition = makeGroupDefinition(name);
  definition.fields = definition.childFields = childField;
  return definition;
}

/// The viewer does not navigate, so only an external event can report a collision.
constexpr NodeDefinition makeCollisionDefinition() {
  NodeDefinition definition = makeGroupDefinition("Collision");
  definition.fields = {"children addChildren removeChildren collideTime isActive"};
  return definition;
}

constexpr NodeDefinition markUnsimulated(NodeDefinition definition, std::string_view unsimulated) {
  definition.unsimulated = unsimulated;
  return definition;
}

constexpr std::array groupingDefinitions{
    makeTransformDefinition("Transform"),
    makeTransformDefinition("CADPart"),
    makeTransformDefinition("EspduTransform"),
    assignRole(makeGroupDefinition("Billboard"), Role::billboard, {"axisOfRotation"}),
    assignRole(makeGroupDefinition("Switch"), Role::selector),
    makeGroupDefinition("Anchor"),
    makeGroupDefinition("CADAssembly"),
    makeGroupDefinition("CADLayer"),
    makeCollisionDefinition(),
    makeGroupDefinition("Group"),
    makeGroupDefinition("Layer"),
    // Its layout maps its own space to the screen, as a camera does.
    makeGroupDefinition("LayoutLayer"),
    makeGroupDefinition("PickableGroup"),
    makeGroupDefinition("Viewport"),
    makeContainerDefinition("CADFace", {"shape"}),
    makeContainerDefinition("LayerSet", {"layers"}),
    makeContainerDefinition("StaticGroup", {"children"}),
    makeContainerDefinition("ViewpointGroup", {"children"}),
    markUnsimulated(makeGroupDefinition("LayoutGroup"), "the size of a screen"),
    markUnsimulated(makeGroupDefinition("ScreenGroup"), "the size of a screen"),
    markUnsimulated(makeContainerDefinition("GeoLOD", {"rootNode"}),
                    "the loading of terrain tiles"),
    NodeDefinition{.name = "Inline",
                   .fields = inlineFields,
                   .role = Role::inlined,
                   .make = makeInline,
                   .guardsRows = true},
};

}  // namespace

void guardAccessSet(Context& context, FieldIndex field, const Value& value) {
  const FieldRef fieldRef{context.getNode(), field};
  const Field& declared = context.getSceneGraph().getField(fieldRef);
  if (declared.type.element != Element::Node ||
      value == context.getSceneGraph().parseInitialValue(fieldRef))
    return;
  context.fail(
      "unsupported",
      fmt::format(
          "received different nodes for {} at t = {} s; changing it at run time is not supported",
          declared.name, context.getTickTime().time),
      "write the nodes in the file, and change their fields instead");
}

Definitions getGroupingDefinitions() { return groupingDefinitions; }

}  // namespace orrery
