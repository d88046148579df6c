// The fields of a node type, and its role in the transform hierarchy.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "orrery/value.hpp"
#include "scene/ids.hpp"

namespace orrery {

struct NodeDefinition;

enum class Access : std::uint8_t { initializeOnly, inputOnly, outputOnly, inputOutput };

/// Accepts the X3D and VRML97 keywords, ignoring case.
[[nodiscard]] std::optional<Access> parseAccess(std::string_view name);
[[nodiscard]] std::string_view toString(Access access);

[[nodiscard]] constexpr bool isInput(Access access) {
  return access == Access::inputOnly || access == Access::inputOutput;
}
[[nodiscard]] constexpr bool isOutput(Access access) {
  return access == Access::outputOnly || access == Access::inputOutput;
}

/// The UNIT category that scales a field's written value. Every SFRotation has an angle.
enum class Quantity : std::uint8_t { none, length, angle };

struct Field {
  std::string_view name;
  FieldType type;
  Access access = Access::inputOutput;
  std::string_view defaultText{};  ///< In XML attribute syntax; empty means `makeZeroValue`.
  std::string_view synonym{};      ///< Its name in an earlier X3D version or in a dialect.
  Value defaultValue{};
  Quantity quantity = Quantity::none;
};

/// How a node affects the coordinate space of its children, or of its parent.
enum class Role : std::uint8_t {
  none,
  transform,  ///< A row; pose fields translation, rotation, scale, center, scaleOrientation.
  viewpoint,  ///< A row; pose fields position, orientation.
  billboard,  ///< A row; pose field axisOfRotation.
  matrix,     ///< A row whose local matrix is the value of one field.
  lookAt,     ///< FixedRotation.
  orbit,      ///< KeplerTranslation.
  selector,   ///< Shows one child at a time: Switch and LOD.
  inlined,    ///< Its children are the roots of another file.
};

/// Fields are ordered in three ranges: behaviour fields, pose fields, and the rest. Those of the
/// last two ranges only store and forward the events that they receive.
struct NodeType {
  std::string_view name;
  std::string_view component{};
  std::string_view containerField = "children";
  std::vector<Field> fields{};
  FieldIndex behaviourFields = 0;
  FieldIndex poseFields = 0;
  std::vector<FieldIndex> childFields{};  ///< The fields whose nodes are in this node's space.
  Role role = Role::none;
  const NodeDefinition* definition = nullptr;  ///< Null if the node only stores data.
  bool isPrototype = false;
  bool isUnknown = false;
  bool isBindable = false;

  [[nodiscard]] bool isRow() const { return role >= Role::transform && role <= Role::matrix; }
  [[nodiscard]] bool isViewpoint() const { return isRow() && isBindable; }
  /// Whether it modifies the pose of its parent Transform.
  [[nodiscard]] bool isModifier() const { return role == Role::lookAt || role == Role::orbit; }
  [[nodiscard]] FieldIndex fieldCount() const { return static_cast<FieldIndex>(fields.size()); }
  [[nodiscard]] FieldIndex getPoseField(int index) const {
    return static_cast<FieldIndex>(behaviourFields + index);
  }

  /// Prefers an exact match to a case-insensitive one. Returns `invalidField` if there is none.
  [[nodiscard]] FieldIndex find(std::string_view fieldName) const;
  /// As `find`, with the `set_` and `_changed` aliases, for the ends of a ROUTE.
  [[nodiscard]] FieldIndex findInput(std::string_view fieldName) const;
  [[nodiscard]] FieldIndex findOutput(std::string_view fieldName) const;
  /// The field of this name, or else the output or input.
  [[nodiscard]] FieldIndex findAny(std::string_view fieldName) const;
};

/// The fields at the ends of a ROUTE. A name that is not an output or an input is `invalidField`.
struct RouteFields {
  FieldIndex from = invalidField;
  FieldIndex to = invalidField;
  bool isValid = false;  ///< Both fields exist and have the same type.
};

[[nodiscard]] RouteFields resolveRouteFields(const NodeType& fromType, std::string_view fromField,
                                             const NodeType& toType, std::string_view toField);

}  // namespace orrery
