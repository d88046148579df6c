// An open-addressing hash table of node indices. A map of strings would take four times the memory,
// and a tenth of the load time.
#pragma once

#include <string_view>

#include "base/large_memory.hpp"
#include "scene/ids.hpp"

namespace orrery {

/// `getName(node)` must return the name that a node was added under.
class NameIndex {
 public:
  /// Call once, before any other use.
  void reserve(std::size_t maxNameCount) { slots_.resize(maxNameCount * 3 / 2 + 1); }

  /// The first node of this name, or `invalidIndex`.
  template <class GetName>
  [[nodiscard]] std::uint32_t find(std::string_view name, GetName getName) const {
    return slots_.empty() ? invalidIndex
                          : slots_[findSlotIndex(name, computeHash(name), getName)].node;
  }

  /// Starts loading the slot of `name`, which in a large table is a cache miss.
  void prefetch(std::string_view name) const {
    __builtin_prefetch(&slots_[getHomeIndex(computeHash(name))]);
  }

  /// Returns the first node of its name, which may be `node` itself.
  template <class GetName>
  std::uint32_t add(std::uint32_t node, GetName getName) {
    const std::uint32_t hash = computeHash(getName(node));
    Slot& slot = slots_[findSlotIndex(getName(node), hash, getName)];
    if (slot.node == invalidIndex) slot = {hash, node};
    return slot.node;
  }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t node = invalidIndex;
  };

  static std::uint32_t computeHash(std::string_view name) {
    return std::hash<std::string_view>()(name);
  }

  [[nodiscard]] std::size_t getHomeIndex(std::uint32_t hash) const {
    return std::uint64_t{hash} * slots_.size() >> 32U;
  }

  template <class GetName>
  [[nodiscard]] std::size_t findSlotIndex(std::string_view name, std::uint32_t hash,
                                          GetName getName) const {
    for (std::size_t index = getHomeIndex(hash);; ++index) {
      if (index == slots_.size()) index = 0;
      const Slot slot = slots_[index];
      if (slot.node == invalidIndex || (slot.hash == hash && getName(slot.node) == name)) {
        return index;
      }
    }
  }

  LargeVector<Slot> slots_;
};

}  // namespace orrery
