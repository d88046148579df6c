// Replaces FixedRotation and KeplerTranslation by keys: plans the timers, fits the keys, edits the
// source, and verifies the result.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "tools/export/notes.hpp"

namespace orrery::bake {

/// `scene` is X3D in any encoding, and the result is XML.
[[nodiscard]] std::string bakeModifiers(const Scene& scene, const Options& options,
                                        const Frames& frames, double tolerance,
                                        const std::optional<std::filesystem::path>& outputDirectory,
                                        Notes& notes);

}  // namespace orrery::bake
