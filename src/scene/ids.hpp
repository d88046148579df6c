// Indices of the nodes, rows, scopes and fields of a SceneGraph.
#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <functional>

namespace orrery {

/// Sentinel for every 32-bit index. As a parent row, it denotes the world.
inline constexpr std::uint32_t invalidIndex = UINT32_MAX;

/// An array index that converts to and from integers, but not to an Id with another `Tag`.
template <class Tag>
class Id {
 public:
  Id() = default;
  [[gnu::always_inline]] constexpr Id(std::uint32_t index) : index_(index) {}
  template <class OtherTag>
  Id(Id<OtherTag>) = delete;

  [[gnu::always_inline]] constexpr operator std::uint32_t() const { return index_; }
  constexpr Id& operator++() { return *this = index_ + 1; }
  constexpr Id operator++(int) { return index_++; }
  constexpr Id& operator--() { return *this = index_ - 1; }
  constexpr Id operator--(int) { return index_--; }

  template <class OtherTag>
    requires(!std::same_as<Tag, OtherTag>)
  bool operator==(Id<OtherTag>) const = delete;
  /// For fmt.
  friend constexpr std::uint32_t format_as(Id id) { return id; }

 private:
  std::uint32_t index_;
};

using NodeId = Id<struct NodeTag>;
using RowId = Id<struct RowTag>;
using ScopeId = Id<struct ScopeTag>;
using FieldIndex = std::uint16_t;

inline constexpr NodeId invalidNode = invalidIndex;
/// As a parent row or a coordinate space, the world.
inline constexpr RowId invalidRow = invalidIndex;
inline constexpr FieldIndex invalidField = UINT16_MAX;

/// One field of one node.
struct FieldRef {
  NodeId node = invalidNode;
  FieldIndex field = invalidField;

  auto operator<=>(const FieldRef&) const = default;
};

}  // namespace orrery

template <class Tag>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): Id is a program-defined type.
struct std::hash<orrery::Id<Tag>> : std::hash<std::uint32_t> {};
