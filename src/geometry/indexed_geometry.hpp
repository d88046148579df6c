// Any geometry node in one form: faces, polylines or points over a list of points.
#pragma once

#include <glm/ext/vector_double3.hpp>
#include <glm/ext/vector_double4.hpp>
#include <optional>
#include <span>
#include <vector>

#include "runtime/events/node_reader.hpp"

namespace orrery {

enum class PrimitiveTopology : std::uint8_t { faces, lines, points };

/// Valid indices into the lists of an IndexedGeometry.
struct Corner {
  std::uint32_t point;
  std::uint32_t colour = invalidIndex;
  std::uint32_t normal = invalidIndex;
};

/// `center + u cos a + v sin a`, for a from `start` to `start + sweep`.
struct EllipseArc {
  glm::dvec3 center, u, v;
  double start, sweep;
};

struct IndexedGeometry {
  PrimitiveTopology topology = PrimitiveTopology::faces;
  std::vector<glm::dvec3> points{};
  std::vector<glm::dvec4> colours{};
  std::vector<glm::dvec3> normals{};
  std::vector<Corner> corners{};
  std::vector<std::uint32_t> ends{};  ///< The end index in `corners` of each part.

  double creaseAngle = 0;
  bool clockwise = false;
  bool twoSided = false;

  /// The exact silhouette of a curved primitive: arcs, or a sphere at the origin.
  std::vector<EllipseArc> arcs{};
  double sphereRadius = 0;

  /// Errors in colours and normals. They are not reported, because bounds do not depend on them.
  std::vector<Diagnostic> warnings{};

  /// Completes a part from the corners added since the previous one; discards too few corners.
  void endPart();
  void addPart(std::initializer_list<Corner> part);
  [[nodiscard]] std::span<const Corner> part(std::size_t index) const {
    const std::size_t begin = index == 0 ? 0 : ends[index - 1];
    return std::span(corners).subspan(begin, ends[index] - begin);
  }
};

/// Tessellates a circle into `circleSegmentCount` segments. Returns nullopt for unsupported
/// geometry, such as Text. Errors are reported, and the parts that they affect are omitted.
[[nodiscard]] std::optional<IndexedGeometry> buildGeometry(const NodeReader& geometry,
                                                           int circleSegmentCount);

// The first two return nullopt for other node types.
[[nodiscard]] std::optional<IndexedGeometry> buildPrimitive(const NodeReader& geometry,
                                                            int circleSegmentCount);
/// With a `pointCount`, only the topology is read, and the points are zero.
[[nodiscard]] std::optional<IndexedGeometry> buildCoordinateSet(
    const NodeReader& geometry, std::optional<std::size_t> pointCount = {});
[[nodiscard]] IndexedGeometry buildElevationGrid(const NodeReader& grid);
[[nodiscard]] IndexedGeometry buildExtrusion(const NodeReader& extrusion);

/// Assigns colour and normal indices to corners. Both are bound per vertex or per part, with or
/// without an index field.
class CornerFactory {
 public:
  /// Reads the colours and normals into `result`.
  CornerFactory(const NodeReader& geometry, IndexedGeometry& result);

  /// `position` is the corner's index in `coordIndex`, and `part` that of its face or polyline.
  [[nodiscard]] Corner operator()(std::uint32_t point, std::size_t position, std::size_t part);

 private:
  struct Attribute {
    std::string_view field, indexField;
    std::size_t count = 0;
    bool perVertex = true;
    Value index{};
  };

  [[nodiscard]] std::uint32_t selectAttributeIndex(Attribute& attribute, std::uint32_t point,
                                                   std::size_t position, std::size_t part);

  NodeReader geometry_;
  IndexedGeometry* result_;
  Attribute colour_{"color", "colorIndex"};
  Attribute normal_{"normal", "normalIndex"};
};

/// The node in an SFNode field; nullopt if the field is empty or does not exist.
[[nodiscard]] std::optional<NodeReader> findChildNode(const NodeReader& node,
                                                      std::string_view field);
/// The built-in nodes in an MFNode field, with `invalidNode` for a PROTO instance that has none.
[[nodiscard]] std::vector<NodeId> readNodeList(const NodeReader& node, std::string_view field);
/// The Coordinate node of a geometry that takes its vertices from one; otherwise nullopt.
[[nodiscard]] std::optional<NodeReader> findCoordinates(const NodeReader& geometry);
/// The type name of an unknown child of such a geometry, which may stand for its Coordinate node.
[[nodiscard]] std::string_view findUnknownCoordinates(const NodeReader& geometry);
/// A colour of `node` in sRGB, clamped to [0, 1]. glTF stores colours in linear light.
[[nodiscard]] glm::dvec3 convertToSrgb(const NodeReader& node, const glm::dvec3& colour);
/// The field's value, or `defaultValue` if the node has no such field.
[[nodiscard]] bool readFlag(const NodeReader& node, std::string_view field, bool defaultValue);
/// A list of 2D or 3D vectors; z is 0 for the former.
[[nodiscard]] std::vector<glm::dvec3> readVectors(const NodeReader& node, std::string_view field);

}  // namespace orrery
