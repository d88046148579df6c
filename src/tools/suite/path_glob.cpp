#include "tools/suite/path_glob.hpp"

#include <algorithm>

#include "base/glob.hpp"

namespace orrery {
namespace {

namespace fs = std::filesystem;

void appendMatches(const fs::path& directory, const std::string& component,
                   std::vector<fs::path>& matches) {
  const bool isRecursive = component == "**";
  if (isRecursive) matches.push_back(directory);
  std::error_code ignored;
  for (const fs::directory_entry& entry :
       fs::directory_iterator(directory.empty() ? "." : directory, ignored)) {
    const std::string name = entry.path().filename();
    if (name.starts_with('.') && !component.starts_with('.')) continue;
    if (!isRecursive) {
      if (matchesGlob(component, name)) matches.push_back(directory / name);
    } else if (entry.is_directory(ignored) && !entry.is_symlink(ignored)) {
      appendMatches(directory / name, component, matches);
    }
  }
}

}  // namespace

std::vector<fs::path> expandPathGlob(const fs::path& directory, const fs::path& pattern) {
  std::vector<fs::path> paths{directory};
  for (const fs::path& component : pattern) {
    std::vector<fs::path> matches;
    for (const fs::path& path : paths) {
      if (hasWildcard(component.native())) {
        appendMatches(path, component, matches);
      } else {
        matches.push_back(path / component);
      }
    }
    paths = std::move(matches);
  }
  std::error_code ignored;
  std::erase_if(paths, [&](const fs::path& path) { return !fs::is_regular_file(path, ignored); });
  std::ranges::sort(paths);
  return paths;
}

}  // namespace orrery
