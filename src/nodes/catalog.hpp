// Every built-in node type: the standard's field tables, combined with orrery's definitions.
#pragma once

#include "runtime/events/node_definition.hpp"

namespace orrery {

/// Ignores case, and returns null for an unknown name. Types have static lifetime.
[[nodiscard]] const NodeType* findNodeType(std::string_view name);
/// A type that only the glTF reader creates, or null.
[[nodiscard]] const NodeType* findGltfNodeType(std::string_view name);
/// The names that `findNodeType` accepts, sorted.
[[nodiscard]] std::vector<std::string_view> listNodeTypeNames();

using Definitions = std::span<const NodeDefinition>;

// One for each source file of definitions.
Definitions getBindableDefinitions();
Definitions getEnvironmentSensorDefinitions();
Definitions getEventUtilityDefinitions();
Definitions getExtensionDefinitions();
Definitions getFollowerDefinitions();
Definitions getGeospatialDefinitions();
Definitions getGroupingDefinitions();
Definitions getHumanoidDefinitions();
Definitions getInputSensorDefinitions();
Definitions getInterpolatorDefinitions();
Definitions getNurbsDefinitions();
Definitions getScriptDefinitions();
Definitions getTimeDefinitions();
Definitions getUnsimulatedDefinitions();

}  // namespace orrery
