// --map and the glob options, applied to labels.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "orrery/compare.hpp"

namespace orrery {

/// A rename also covers the instances and parts of a name: "from#2" and "from/x".
class NameMap {
 public:
  NameMap() = default;
  /// `names` are the labels of everything on each side. Throws if a rename matches none.
  NameMap(std::span<const Rename> renames, const std::array<std::vector<std::string>, 2>& names);

  /// The label by which `label` pairs: its new name, if `side` is the one with the old name.
  [[nodiscard]] std::string toKey(std::size_t side, std::string label) const;
  /// The name on `side` of a node that the user called by its name on either side.
  [[nodiscard]] std::string toSide(std::size_t side, std::string label) const;

 private:
  using Substitutions = std::unordered_map<std::string, std::string>;

  [[nodiscard]] static std::string substitute(const Substitutions& table, std::string label);

  std::array<Substitutions, 2> keys_;
  std::array<Substitutions, 2> ownNames_;
};

/// Matches a label against many globs, in constant time for those without wildcards.
class GlobSet {
 public:
  explicit GlobSet(std::span<const std::string> globs);

  [[nodiscard]] bool matches(const std::string& label);
  /// The first glob that has not matched any label; null if all have.
  [[nodiscard]] const std::string* findUnmatched() const;

 private:
  std::span<const std::string> globs_;
  std::unordered_map<std::string_view, bool> hasMatched_;
  std::vector<const std::string*> wildcards_;
};

/// Throws "unknown-row" for `name`, with a suggestion from `labels`.
[[noreturn]] void failUnknownLabel(std::string_view option, std::string_view name,
                                   const std::array<std::vector<std::string>, 2>& labels);

/// `label` without its "#N" parts, which depend on the order of the nodes in the file.
[[nodiscard]] std::string removeOrdinals(std::string_view label);

}  // namespace orrery
