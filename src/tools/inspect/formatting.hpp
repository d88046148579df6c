// Formats numbers, fields and locations for people to read.
#pragma once

#include "scene/scene_graph.hpp"

namespace orrery {

/// Six significant digits, but the whole integer part of a calendar time.
[[nodiscard]] std::string formatShort(double number);
/// Separated by spaces. A number that is rounding error relative to the largest is written as 0.
[[nodiscard]] std::string formatShort(std::span<const double> numbers);
[[nodiscard]] std::string formatShort(const glm::dvec3& vector);
/// A long list is truncated, and nodes are written as their names.
[[nodiscard]] std::string formatShort(const SceneGraph& graph, FieldRef fieldRef,
                                      const Value& value);

/// The name of the node in an element of an SFNode or MFNode value; nullopt for NULL.
[[nodiscard]] std::optional<std::string> findNodeName(const SceneGraph& graph, double element);
/// "Arm/Elbow.rotation", or the node alone for `invalidField`.
[[nodiscard]] std::string formatFieldName(const SceneGraph& graph, FieldRef fieldRef);
/// "FILE:LINE"
[[nodiscard]] std::string formatFileAndLine(const SceneGraph& graph, NodeId node);
[[nodiscard]] std::string formatFileAndLine(const Location& location);
/// "zAxis Ball, yAxis 0 1 0"
[[nodiscard]] std::string formatWrittenFields(const SceneGraph& graph, NodeId node);
/// A ROUTE in the syntax of the file that contains `beside`.
[[nodiscard]] std::string formatRoute(const SceneGraph& graph, NodeId beside, std::string_view from,
                                      std::string_view fromField, std::string_view to,
                                      std::string_view toField);

}  // namespace orrery
