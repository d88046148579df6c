// Reads and links a scene, including the nodes that its Scripts create in frame 0.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "scene/scene_graph.hpp"

namespace orrery {

/// With `disabled`, every Script is assumed to access every field. Tests compare the two.
enum class ScriptAnalysis : std::uint8_t { enabled, disabled };

[[nodiscard]] std::shared_ptr<const SceneGraph> loadSceneFile(
    const std::filesystem::path& path, const LoadOptions& options,
    ScriptAnalysis analysis = ScriptAnalysis::enabled);
[[nodiscard]] std::shared_ptr<const SceneGraph> loadSceneText(
    std::string text, const std::string& name, const LoadOptions& options,
    ScriptAnalysis analysis = ScriptAnalysis::enabled);

}  // namespace orrery
