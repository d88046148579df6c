// Conversion of a linked Document to X3D's XML encoding.
#pragma once

#include <string>

#include "scene/scene_graph.hpp"

namespace orrery {

/// Whether the text of the root document is not XML, or lacks `graph.overrides`.
[[nodiscard]] bool needsXmlConversion(const SceneGraph& graph);

/// The root document with `graph.overrides` applied, without comments or a surrounding web page.
/// Requires `needsXmlConversion(graph)`. Throws "cannot-convert" if X3D cannot represent it.
[[nodiscard]] std::string writeXml(const SceneGraph& graph);

}  // namespace orrery
