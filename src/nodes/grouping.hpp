// Shared by all grouping nodes.
#pragma once

#include "runtime/events/node_definition.hpp"

namespace orrery {

inline constexpr FieldList groupFields{"children addChildren removeChildren"};
inline constexpr FieldList inlineFields{"url load"};
inline constexpr FieldList transformFields{"translation rotation scale center scaleOrientation"};

/// Handles an event at `children`, `addChildren` or `removeChildren`, and fails if it would add,
/// remove or move a row after the rows are fixed. Ignores other fields.
void guardRows(Context& context, FieldIndex field, const Value& value);

/// Fails if an event gives an SFNode or MFNode field different nodes from its initial ones, for a
/// behaviour whose AccessSet depends on them. Ignores other fields.
void guardAccessSet(Context& context, FieldIndex field, const Value& value);

/// A behaviour that only guards its rows.
std::unique_ptr<Behaviour> makeGroup(const NodeReader& reader);
std::unique_ptr<Behaviour> makeInline(const NodeReader& reader);

constexpr NodeDefinition makeGroupDefinition(std::string_view name) {
  return {.name = name,
          .fields = groupFields,
          .childFields = {"children"},
          .make = makeGroup,
          .guardsRows = true};
}

constexpr NodeDefinition makeTransformDefinition(std::string_view name) {
  NodeDefinition definition = makeGroupDefinition(name);
  definition.poseFields = transformFields;
  definition.role = Role::transform;
  return definition;
}

}  // namespace orrery
