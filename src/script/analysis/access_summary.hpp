// What a Script's code could do to nodes, from its text alone. It over-approximates.
#pragma once

#include <limits>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "scene/node_type.hpp"

namespace orrery::script {

/// How the code uses the fields of one name.
struct FieldUse {
  bool isRead = false;
  /// The field, or a part of it, is assigned.
  bool isAssigned = false;
  /// The depth of the largest part that escapes, and so could be modified through an alias:
  /// 0 for `n.point`, 1 for `n.point[i]`, 2 for `n.point[i].x`.
  int escapeDepth = std::numeric_limits<int>::max();
  bool readsAnyElement = false;
  std::set<std::size_t> literalIndices{};  ///< The elements that it reads otherwise.

  void merge(const FieldUse& other);
  [[nodiscard]] static FieldUse makeUnrestricted();
  auto operator<=>(const FieldUse&) const = default;
};

/// By the lower-case stem of the field name.
using FieldUses = std::map<std::string, FieldUse, std::less<>>;
using WordSet = std::set<std::string, std::less<>>;

/// How the code uses the fields of any node that it obtains.
struct AccessPattern {
  FieldUses uses{};
  /// Fields with a computed name, as in `node[name]`.
  FieldUse computedUse{};
  /// It modifies a component or an element of some value.
  bool mutates = false;
  /// The lower-case words in its strings, with which a computed name can start.
  WordSet namePrefixes{};
  /// A computed name is not provably a number, or the code slices strings.
  bool canConstructAnyName = false;

  [[nodiscard]] bool canConstructName(std::string_view name) const;
  /// The use of `field` according to `namedUses` and `computedUse`.
  [[nodiscard]] FieldUse getUse(const Field& field, const FieldUses& namedUses) const;
  [[nodiscard]] bool couldWrite(const FieldUse& use, FieldType type) const;
  auto operator<=>(const AccessPattern&) const = default;
};

struct ScriptAccessSummary {
  [[nodiscard]] static ScriptAccessSummary analyze(std::string_view code,
                                                   const NodeType& scriptType);
  /// For code in another language, which could do anything to the nodes in its fields.
  [[nodiscard]] static ScriptAccessSummary makeForeign();
  /// For code that could do anything that JavaScript can.
  [[nodiscard]] static ScriptAccessSummary makeUnrestricted();

  /// Whether the code could refer to one of the space-separated `names`.
  [[nodiscard]] bool mentions(std::string_view names) const;
  [[nodiscard]] bool couldCreateNodes() const;
  [[nodiscard]] bool couldChangeRoots() const;
  [[nodiscard]] bool couldObtainNodes(const NodeType& scriptType) const;

  AccessPattern pattern{};
  /// The stems of its identifiers and property names.
  WordSet words{};
  /// For each SFNode field of the Script that only ever precedes a dot: what follows the dot.
  std::map<std::string, FieldUses, std::less<>> usesByReceiver{};
  /// The arguments of `getNamedNode` and similar functions.
  WordSet nodeNames{};
  bool computesNodeNames = false;
  /// It indexes the global object, the Browser or the scene with a computed name.
  bool computesGlobalNames = false;
  /// It has `eval` or an equivalent, or could not be tokenized.
  bool mentionsAnyName = false;
  bool isForeign = false;
  /// It assigns to a component of an element, as in `list[i].x = 1` or `list[i][0] = 1`.
  bool assignsElementComponents = false;
  /// It could modify the X3D classes, or observe which realm their objects come from.
  bool inspectsClasses = false;
};

}  // namespace orrery::script
