// Helpers for the tests of readers and of the linker.
#pragma once

#include <string>
#include <vector>

#include "runtime/simulation/internal_access.hpp"
#include "scene/scene_graph.hpp"
#include "support/scenes.hpp"

namespace orrery::test {

using Labels = std::vector<std::string>;

inline Labels listLabels(const Scene& scene) {
  Labels labels;
  for (std::size_t row = 0; row < scene.rowCount(); ++row) labels.push_back(scene.label(row));
  return labels;
}

inline std::string addClassicHeader(std::string_view body) {
  return std::string("#X3D V4.0 utf8\n").append(body);
}

/// The errors that stop a run of all rows.
inline std::vector<Diagnostic> captureLoadErrors(const std::string& text,
                                                 const std::string& name = "test") {
  return captureDiagnostics([&] { Simulation(Scene::fromString(text, name)); });
}

inline std::string formatLoadErrors(const std::string& text, const std::string& name = "test") {
  return formatCodesAndLocations(captureLoadErrors(text, name));
}

}  // namespace orrery::test
