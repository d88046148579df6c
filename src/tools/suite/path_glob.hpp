#pragma once

#include <filesystem>
#include <vector>

namespace orrery {

/// The sorted regular files that match `pattern`, relative to `directory`. The component `**`
/// matches any number of directories. Wildcards do not match names that start with a dot.
[[nodiscard]] std::vector<std::filesystem::path> expandPathGlob(
    const std::filesystem::path& directory, const std::filesystem::path& pattern);

}  // namespace orrery
