// Conversion between the coordinate spaces of nodes, and its inverse: the fields that give a node a
// requested position or orientation.
//
//   const orrery::Spaces spaces(scene, 10);
//   const glm::dvec3 sunFromMoon = spaces.point("Sun", {0, 0, 0}, "Moon");
//   spaces.save(spaces.place("Lamp", {.position = glm::dvec3(0, 2, 0)}), "moved.x3d");
#pragma once

#include "orrery/orrery.hpp"

namespace orrery {

/// Accepted wherever a row's label is, except as the node that is placed.
inline constexpr std::string_view worldSpace = "world";

/// A unit axis and an angle, as in an SFRotation.
using AxisAngle = std::array<double, 4>;

/// A decomposed pose. Unless it is skewed, it equals translation · rotation · scale.
struct NodePose {
  glm::dmat4 spaceFromNode{1};
  glm::dvec3 translation{0};
  /// The rotation nearest to the node's axes before its own scale; under a reflection, with X
  /// reversed. `nullopt` if a scale is 0.
  std::optional<AxisAngle> rotation{};
  glm::dvec3 scale{1};  ///< Along the rotated axes, and negative where one is reversed.
  bool skewed = false;
};

/// A box that is aligned with the axes of a space.
struct Extent {
  glm::dvec3 size{0};
  glm::dvec3 center{0};
};

/// The requested pose of a node. An omitted part is preserved.
struct PlacementTarget {
  std::optional<glm::dvec3> position{};
  std::optional<AxisAngle> orientation{};
  std::string space{worldSpace};
  /// Accept axes that an ancestor's scale skews or mirrors, if its NodePose has the orientation.
  bool nearest = false;
};

/// Values for a row's `translation` and `rotation`; a viewpoint's `position` and `orientation`.
struct LocalFields {
  std::size_t row = 0;
  glm::dvec3 translation{0};
  AxisAngle rotation{0, 0, 1, 0};
  bool setsTranslation = false;
  bool setsRotation = false;
};

/// A scene at one time. Each call simulates only the dependencies of its result, and throws an
/// Error if there is none. For poses over many frames, use `Options::space`.
class Spaces {
 public:
  /// Ignores `nodes`, `fields`, `space` and `local` in `options`.
  explicit Spaces(Scene scene, double time = 0, Options options = {})
      : scene_(std::move(scene)), time_(time), options_(std::move(options)) {}

  [[nodiscard]] glm::dmat4 spaceFromNode(std::string_view node,
                                         std::string_view space = worldSpace) const;
  [[nodiscard]] NodePose pose(std::string_view node, std::string_view space = worldSpace) const;
  /// A point of the space of `node`, in `space`.
  [[nodiscard]] glm::dvec3 point(std::string_view node, const glm::dvec3& local,
                                 std::string_view space = worldSpace) const;
  /// As `point`, but without translation.
  [[nodiscard]] glm::dvec3 vector(std::string_view node, const glm::dvec3& local,
                                  std::string_view space = worldSpace) const;
  /// The smallest box around the visible geometry at or below `node`.
  [[nodiscard]] Extent extent(std::string_view node, std::string_view space = worldSpace) const;

  [[nodiscard]] LocalFields place(std::string_view node, const PlacementTarget& target) const;
  /// Moves `node` by `steps` metres along each of the axes of `along`, whatever their scale.
  [[nodiscard]] LocalFields move(std::string_view node, const glm::dvec3& steps,
                                 std::string_view along = worldSpace) const;
  /// Writes the scene's file to `path` with only these fields changed. `path` may be that file.
  /// A JSON or glTF scene, or one with overrides, is converted to X3D XML and needs another `path`.
  void save(const LocalFields& fields, const std::filesystem::path& path) const;

 private:
  Scene scene_;
  double time_;
  Options options_;
};

}  // namespace orrery
