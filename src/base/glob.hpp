// Shell-style patterns for labels and field names.
#pragma once

#include <string>
#include <string_view>

namespace orrery {

/// Whether `pattern` contains `*`, `?` or `[`.
[[nodiscard]] bool hasWildcard(std::string_view pattern);
/// Whether `name` matches `pattern`, or equals it: a label may itself contain wildcard characters.
[[nodiscard]] bool matchesGlob(const std::string& pattern, const std::string& name);

}  // namespace orrery
