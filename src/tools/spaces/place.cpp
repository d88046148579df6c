#include <fmt/format.h>

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <limits>

#include "base/strings.hpp"
#include "math/rotation.hpp"
#include "math/vector.hpp"
#include "runtime/plan/drivers.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "tools/spaces/frames.hpp"
#include "tools/spaces/snapshot.hpp"

namespace orrery {
namespace {

/// The shortest decimal that differs from `number` only by the rounding error of terms of
/// `magnitude`, so that a file receives 3 rather than 2.9999999999999996.
double roundToShortDecimal(double number, double magnitude) {
  const double roundingError =
      std::min(8 * std::numeric_limits<double>::epsilon() * magnitude, 1e-12);
  if (std::abs(number) <= roundingError) return 0;
  for (int digits = 1; digits < 13; ++digits) {
    const std::optional<double> shorter = parseNumber(fmt::format("{:.{}g}", number, digits));
    if (shorter && std::abs(*shorter - number) <= roundingError) return *shorter;
  }
  return number;
}

/// Solves for the fields of one row. The target is expressed in the space of a reference row.
class PlacementSolver {
 public:
  PlacementSolver(const Scene& scene, double time, const Options& options, std::string_view label,
                  std::string_view reference)
      : graph_(getGraph(scene)),
        dependencies_(graph_),
        row_(resolvePlaceableRow(graph_, label)),
        node_(graph_.rows[row_].node),
        parent_(graph_.rows[row_].parent),
        referenceRow_(resolveSpace(graph_, reference)),
        eventTargets_(resolveEventTargets(graph_, options.events)),
        snapshot_(scene, time, options, std::array{row_, parent_, referenceRow_},
                  listPoseFields()) {
    if (isSingular(glm::dmat3(snapshot_.getWorldFromRow(parent_)))) {
      throwCannotPlace(
          "singular-space",
          fmt::format("the space of its parent '{}' is singular", graph_.getLabel(parent_)),
          graph_.getLocation(graph_.rows[parent_].node),
          "the parent's scale or that of an ancestor is 0");
    }
    fields_.row = row_;
    fields_.translation = snapshot_.getValue(getTranslationField()).vec3();
    std::copy_n(snapshot_.getValue(getRotationField()).numbers().begin(), 4,
                fields_.rotation.begin());
  }

  LocalFields place(const PlacementTarget& target) {
    const glm::dmat4 parentFromSpace = snapshot_.getSpaceFromRow(referenceRow_, parent_);
    const glm::dmat4 parentFromNode = snapshot_.getSpaceFromRow(row_, parent_);
    const NodeReader reader = snapshot_.getReader(node_);
    const glm::dvec3 center = reader.get("center").vec3();
    // The displacement of the origin by rotation and scale about `center`.
    const glm::dvec3 centerOffset = center - glm::dmat3(parentFromNode) * center;
    glm::dvec3 newCenterOffset = centerOffset;
    if (target.orientation) {
      newCenterOffset = center - solveRotation(target, glm::dmat3(parentFromSpace)) *
                                     computeOwnStretch(reader) * center;
    }
    const double magnitude = glm::length(center) + glm::length(centerOffset);
    if (target.position) {
      const glm::dvec3 orbit =
          findModifier(Role::orbit) == invalidIndex
              ? glm::dvec3(0)
              : glm::dvec3(parentFromNode[3]) - centerOffset - fields_.translation;
      const glm::dvec3 requested = parentFromSpace * glm::dvec4(*target.position, 1);
      setTranslation(requested - orbit - newCenterOffset,
                     magnitude + glm::length(requested) + glm::length(parentFromSpace[3]));
    } else if (center != glm::dvec3(0)) {
      setTranslation(fields_.translation + centerOffset - newCenterOffset, magnitude);
    }
    return fields_;
  }

  LocalFields move(const glm::dvec3& steps) {
    const glm::dmat3 axes(snapshot_.getWorldFromRow(referenceRow_));
    glm::dvec3 worldOffset(0);
    for (int i = 0; i < 3; ++i) {
      if (steps[i] == 0) continue;
      if (axes[i] == glm::dvec3(0)) {
        throwCannotPlace("singular-space",
                         fmt::format("the {} axis of '{}' has no direction", "XYZ"[i],
                                     graph_.getLabel(referenceRow_)),
                         graph_.getLocation(graph_.rows[referenceRow_].node),
                         "its scale or that of an ancestor is 0");
      }
      worldOffset += steps[i] * (axes[i] / computeLength(axes[i]));
    }
    const glm::dvec3 offset =
        glm::dmat3(snapshot_.getSpaceFromRow(invalidRow, parent_)) * worldOffset;
    setTranslation(fields_.translation + offset, computeLength(offset));
    return fields_;
  }

 private:
  static RowId resolvePlaceableRow(const SceneGraph& graph, std::string_view label) {
    const RowId row = graph.resolveRow(label);
    const NodeId node = graph.rows[row].node;
    const Role role = graph.getType(node).role;
    if (role == Role::transform || role == Role::viewpoint) return row;
    throw Error("not-placeable",
                fmt::format("cannot place '{}': a {} computes its own pose", label,
                            graph.getType(node).name),
                graph.getLocation(node), "wrap it in a Transform, and place that");
  }

  [[nodiscard]] std::vector<FieldRef> listPoseFields() const {
    std::vector<FieldRef> fieldRefs;
    appendPoseFields(graph_, node_, fieldRefs);
    return fieldRefs;
  }
  [[nodiscard]] FieldRef getTranslationField() const {
    return {node_, graph_.getType(node_).getPoseField(0)};
  }
  [[nodiscard]] FieldRef getRotationField() const {
    return {node_, graph_.getType(node_).getPoseField(1)};
  }

  [[nodiscard]] NodeId findModifier(Role role) const {
    for (const NodeId candidate : dependencies_.getModifiers(node_)) {
      if (graph_.getType(candidate).role == role) return candidate;
    }
    return invalidIndex;
  }

  [[noreturn]] void throwCannotPlace(std::string code, std::string_view reason, Location location,
                                     std::string help) const {
    throw Error(std::move(code),
                fmt::format("cannot place '{}': {}", graph_.getLabel(row_), reason),
                std::move(location), std::move(help));
  }

  void requireUndriven(FieldRef fieldRef) const {
    const std::string_view field = graph_.getField(fieldRef).name;
    const std::string help = "wrap the node in a Transform, and place that";
    for (const Driver& driver : findDrivers(dependencies_, fieldRef)) {
      const std::string source = graph_.describeNode(driver.source.node);
      if (driver.route == nullptr) {
        throwCannotPlace("overridden-field", fmt::format("{} writes its {}", source, field),
                         graph_.getLocation(driver.source.node), help);
      }
      throwCannotPlace("overridden-field",
                       fmt::format("{} from {} overrides its {}",
                                   driver.route->isLink ? "an IS" : "a ROUTE", source, field),
                       graph_.getLocation(*driver.route), help);
    }
    if (std::binary_search(eventTargets_.begin(), eventTargets_.end(), fieldRef)) {
      throwCannotPlace("overridden-field", fmt::format("an external event overrides its {}", field),
                       graph_.getLocation(node_), help);
    }
  }

  /// Sets `fields_.rotation`, and returns it as a matrix.
  glm::dmat3 solveRotation(const PlacementTarget& target, const glm::dmat3& parentFromSpace) {
    requireUndriven(getRotationField());
    if (const NodeId aim = findModifier(Role::lookAt); aim != invalidIndex) {
      throwCannotPlace(
          "overridden-field", "a FixedRotation determines its orientation", graph_.getLocation(aim),
          "change the axes of the FixedRotation, or place a Transform inside this one");
    }
    const AxisAngle& orientation = *target.orientation;
    if (orientation[3] != 0 && orientation[0] == 0 && orientation[1] == 0 && orientation[2] == 0) {
      throwCannotPlace("zero-axis", "the orientation has no axis", graph_.getLocation(node_),
                       "give an axis, then an angle in radians: 0 1 0 1.5708");
    }
    const glm::dmat3 spaceFromParent(snapshot_.getSpaceFromRow(parent_, referenceRow_));
    const glm::dmat3 requested = glm::mat3_cast(toQuaternion(orientation));
    const std::optional<glm::dquat> nearest = computeNearestRotation(parentFromSpace * requested);
    if (!nearest) {
      throwCannotPlace("singular-space", "the transformation from the target's space is singular",
                       graph_.getLocation(node_), "a scale between the two spaces is nearly 0");
    }
    const glm::dmat3 rotation = glm::mat3_cast(*nearest);
    if (!target.nearest && parent_ != referenceRow_) {
      requireExactAxes(spaceFromParent * rotation, requested);
    }
    requireFinite(rotation[0], graph_);
    fields_.rotation = toCanonicalAxisAngle(*nearest);
    for (double& number : fields_.rotation) number = roundToShortDecimal(number, 1);
    fields_.setsRotation = true;
    return rotation;
  }

  void requireExactAxes(const glm::dmat3& axes, const glm::dmat3& requested) const {
    // Accepts a right angle that was typed as 1.5708.
    constexpr double angleTolerance = 1e-4;
    const Location location =
        graph_.getLocation(graph_.rows[parent_ != invalidIndex ? parent_ : referenceRow_].node);
    if (!isAlignedWith(axes, glm::quat_cast(requested), angleTolerance)) {
      throwCannotPlace(
          "skewed-axes",
          "an ancestor's non-uniform scale skews its axes, so no rotation gives the orientation",
          location, "--nearest gives the rotation that is nearest");
    }
    if (glm::dot(axes[0], requested[0]) < 0) {
      throwCannotPlace("mirrored-axes",
                       "an ancestor's reflection makes its axes left-handed, so no rotation gives "
                       "the orientation",
                       location,
                       "--nearest gives the requested Y and Z axes, and a reversed X axis");
    }
  }

  /// `magnitude` is that of the terms whose sum is `translation`.
  void setTranslation(const glm::dvec3& translation, double magnitude) {
    requireUndriven(getTranslationField());
    requirePositionIndependentAim();
    requireFinite(translation, graph_);
    for (int i = 0; i < 3; ++i) {
      fields_.translation[i] =
          roundToShortDecimal(translation[i], magnitude + std::abs(translation[i]));
    }
    fields_.setsTranslation = true;
  }

  /// A node that aims at another rotates when it moves, which displaces its origin about `center`.
  void requirePositionIndependentAim() {
    const LookAtConstraint* aim = dependencies_.findLookAt(node_);
    if (aim == nullptr || snapshot_.getReader(node_).get("center").vec3() == glm::dvec3(0)) return;
    if (!aim->from && (aim->targets[0] || aim->targets[1] || aim->targets[2])) {
      throwCannotPlace(
          "overridden-field",
          "a FixedRotation rotates its origin about its center depending on its position",
          graph_.getLocation(aim->node), "wrap the node in a Transform, and place that");
    }
  }

  const SceneGraph& graph_;
  DependencyGraph dependencies_;
  RowId row_;
  NodeId node_;
  RowId parent_;
  RowId referenceRow_;
  std::vector<FieldRef> eventTargets_;
  Snapshot snapshot_;
  LocalFields fields_;
};

}  // namespace

LocalFields Spaces::place(std::string_view node, const PlacementTarget& target) const {
  return PlacementSolver(scene_, time_, options_, node, target.space).place(target);
}

LocalFields Spaces::move(std::string_view node, const glm::dvec3& steps,
                         std::string_view along) const {
  return PlacementSolver(scene_, time_, options_, node, along).move(steps);
}

}  // namespace orrery
