#include "tools/compare/name_map.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/glob.hpp"
#include "base/strings.hpp"

namespace orrery {
namespace {

/// Calls `visit` with `label` and each prefix that ends before a '/' or '#', until it returns true.
template <typename Visit>
void forEachPrefix(std::string_view label, const Visit& visit) {
  for (std::size_t end = label.size(); end != 0 && end != std::string_view::npos;
       end = label.find_last_of("/#", end - 1)) {
    if (visit(label.substr(0, end))) return;
  }
}

}  // namespace

NameMap::NameMap(std::span<const Rename> renames,
                 const std::array<std::vector<std::string>, 2>& names) {
  std::array<std::unordered_set<std::string_view>, 2> prefixes;
  for (std::size_t side = 0; side < 2; ++side) {
    for (const std::string& name : names[side]) {
      forEachPrefix(name, [&](std::string_view prefix) {
        prefixes[side].insert(prefix);
        return false;
      });
    }
  }
  for (const auto& [from, to] : renames) {
    const auto isRenamedOn = [&](std::size_t side) {
      return prefixes[side].contains(from) && prefixes[1 - side].contains(to);
    };
    if (!prefixes[0].contains(from) && !prefixes[1].contains(from)) {
      failUnknownLabel("--map", from, names);
    }
    const std::size_t oldSide =
        isRenamedOn(0) || (!isRenamedOn(1) && prefixes[0].contains(from)) ? 0 : 1;
    keys_[oldSide][from] = to;
    ownNames_[1 - oldSide][from] = to;
    if (!prefixes[oldSide].contains(to)) ownNames_[oldSide][to] = from;
  }
}

std::string NameMap::substitute(const Substitutions& table, std::string label) {
  if (table.empty()) return label;
  std::string result = label;
  forEachPrefix(label, [&](std::string_view prefix) {
    const auto found = table.find(std::string(prefix));
    if (found != table.end()) result.replace(0, prefix.size(), found->second);
    return found != table.end();
  });
  return result;
}

std::string NameMap::toKey(std::size_t side, std::string label) const {
  return substitute(keys_[side], std::move(label));
}

std::string NameMap::toSide(std::size_t side, std::string label) const {
  return substitute(ownNames_[side], std::move(label));
}

GlobSet::GlobSet(std::span<const std::string> globs) : globs_(globs) {
  for (const std::string& glob : globs) {
    if (hasMatched_.emplace(glob, false).second && hasWildcard(glob)) wildcards_.push_back(&glob);
  }
}

bool GlobSet::matches(const std::string& label) {
  if (globs_.empty()) return false;
  const auto exact = hasMatched_.find(label);
  bool isMatch = exact != hasMatched_.end();
  if (isMatch) exact->second = true;
  for (const std::string* glob : wildcards_) {
    if (matchesGlob(*glob, label)) isMatch = hasMatched_[*glob] = true;
  }
  return isMatch;
}

const std::string* GlobSet::findUnmatched() const {
  const auto found =
      std::ranges::find_if(globs_, [&](const std::string& glob) { return !hasMatched_.at(glob); });
  return found == globs_.end() ? nullptr : &*found;
}

void failUnknownLabel(std::string_view option, std::string_view name,
                      const std::array<std::vector<std::string>, 2>& labels) {
  NearestName nearest(name);
  for (const std::vector<std::string>& side : labels) {
    for (const std::string& label : side) nearest.consider(label);
  }
  throw Error("unknown-row", fmt::format("{}: no row on either side matches '{}'", option, name),
              {}, nearest.formatHelp());
}

std::string removeOrdinals(std::string_view label) {
  std::string stem;
  for (std::size_t i = 0; i < label.size(); ++i) {
    if (label[i] != '#') {
      stem += label[i];
      continue;
    }
    while (i + 1 < label.size() && isDigit(label[i + 1])) ++i;
  }
  return stem;
}

}  // namespace orrery
