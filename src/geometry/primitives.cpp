// Box, Sphere, Cylinder and Cone, and the 2D geometry nodes.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/indexed_geometry.hpp"

namespace orrery {
namespace {

constexpr double fullCircle = 2 * std::numbers::pi;

/// The absolute values of a field of lengths. A negative length is reported.
glm::dvec3 readLengths(const NodeReader& node, std::string_view field) {
  const glm::dvec3 v = node.get(field).vec3();
  if (std::min({v.x, v.y, v.z}) < 0) {
    node.reportError(node.getType().find(field), "bad-value",
                     fmt::format("has a negative '{}'", field));
  }
  return {std::abs(v.x), std::abs(v.y), std::abs(v.z)};
}

double readLength(const NodeReader& node, std::string_view field) {
  return readLengths(node, field).x;
}

std::uint32_t getPointCount(const IndexedGeometry& result) {
  return static_cast<std::uint32_t>(result.points.size());
}

/// A point of the profile of a surface of revolution about the Y axis, and its normal.
struct LathePoint {
  double radius, y;
  double normalOut, normalY;
};

/// `profile` runs towards +Y on the outer side of the surface.
void addLathe(IndexedGeometry& result, const std::vector<LathePoint>& profile,
              int circleSegmentCount) {
  const std::uint32_t first = getPointCount(result);
  const auto sides = static_cast<std::uint32_t>(circleSegmentCount);
  for (const LathePoint& p : profile) {
    result.arcs.push_back({{0, p.y, 0}, {0, 0, p.radius}, {p.radius, 0, 0}, 0, fullCircle});
    for (std::uint32_t side = 0; side < sides; ++side) {
      const double x = std::sin(fullCircle * side / sides);
      const double z = std::cos(fullCircle * side / sides);
      result.points.emplace_back(p.radius * x, p.y, p.radius * z);
      result.normals.emplace_back(p.normalOut * x, p.normalY, p.normalOut * z);
    }
  }
  const auto getCorner = [&](std::uint32_t ring, std::uint32_t side) {
    const std::uint32_t point = first + ring * sides + side % sides;
    return Corner{point, invalidIndex, point};
  };
  for (std::uint32_t ring = 0; ring + 1 < profile.size(); ++ring) {
    for (std::uint32_t i = 0; i < sides; ++i) {
      result.addPart({getCorner(ring, i), getCorner(ring, i + 1), getCorner(ring + 1, i + 1),
                      getCorner(ring + 1, i)});
    }
  }
}

IndexedGeometry buildBox(const NodeReader& node) {
  const glm::dvec3 half = readLengths(node, "size") / 2.0;
  IndexedGeometry result;
  for (unsigned i = 0; i < 8; ++i) {
    result.points.push_back(half * glm::dvec3(i & 1U ? 1 : -1, i & 2U ? 1 : -1, i & 4U ? 1 : -1));
  }
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    const std::uint32_t w = 1U << axis, u = 1U << (axis + 1) % 3, v = 1U << (axis + 2) % 3;
    result.addPart({{w}, {w + u}, {w + u + v}, {w + v}});
    result.addPart({{0}, {v}, {u + v}, {u}});
  }
  return result;
}

IndexedGeometry buildSphere(const NodeReader& node, int circleSegmentCount) {
  IndexedGeometry result;
  result.sphereRadius = readLength(node, "radius");
  const int rings = circleSegmentCount / 2;
  std::vector<LathePoint> profile;
  for (int ring = 0; ring <= rings; ++ring) {
    const double out = ring == rings ? 0 : std::sin(std::numbers::pi * ring / rings);
    const double up = -std::cos(std::numbers::pi * ring / rings);
    profile.push_back({result.sphereRadius * out, result.sphereRadius * up, out, up});
  }
  addLathe(result, profile, circleSegmentCount);
  return result;
}

/// A Cylinder, or a Cone, which has no top.
IndexedGeometry buildFrustum(const NodeReader& node, int circleSegmentCount) {
  const bool isCone = node.getType().name == "Cone";
  const double bottom = readLength(node, isCone ? "bottomRadius" : "radius");
  const double top = isCone ? 0 : bottom;
  const double y = readLength(node, "height") / 2;
  IndexedGeometry result;
  if (node.get("side").boolean()) {
    addLathe(result, {{bottom, -y, 2 * y, bottom - top}, {top, y, 2 * y, bottom - top}},
             circleSegmentCount);
  }
  if (node.get("bottom").boolean()) {
    addLathe(result, {{0, -y, 0, -1}, {bottom, -y, 0, -1}}, circleSegmentCount);
  }
  if (node.get("top").boolean())
    addLathe(result, {{top, y, 0, 1}, {0, y, 0, 1}}, circleSegmentCount);
  return result;
}

/// Adds the points of the node's arc in the XY plane, both ends included. Equal angles, or none,
/// make a circle.
void addArc(IndexedGeometry& result, const NodeReader& node, double radius,
            int circleSegmentCount) {
  const double start = node.get("startAngle").number();
  double sweep = std::fmod(node.get("endAngle").number() - start, fullCircle);
  if (!(sweep > 0)) sweep = sweep < 0 ? sweep + fullCircle : fullCircle;
  result.arcs.push_back({glm::dvec3(0), {radius, 0, 0}, {0, radius, 0}, start, sweep});
  const int segmentCount =
      std::max(2, static_cast<int>(std::ceil(circleSegmentCount * sweep / fullCircle)));
  for (int i = 0; i <= segmentCount; ++i) {
    const double angle = start + sweep * i / segmentCount;
    result.points.emplace_back(radius * std::cos(angle), radius * std::sin(angle), 0);
  }
}

/// Assembles the points in order into parts of `size` corners, or into one part if `size` is 0.
IndexedGeometry connectPoints(IndexedGeometry result, std::size_t size = 0) {
  for (std::uint32_t point = 0; point < result.points.size(); ++point) {
    result.corners.push_back({point});
    if (size != 0 && (point + 1) % size == 0) result.endPart();
  }
  result.endPart();
  return result;
}

IndexedGeometry buildArc(const NodeReader& node, int circleSegmentCount) {
  IndexedGeometry result{PrimitiveTopology::lines};
  addArc(result, node, readLength(node, "radius"), circleSegmentCount);
  return connectPoints(std::move(result));
}

IndexedGeometry buildClosedArc(const NodeReader& node, int circleSegmentCount) {
  IndexedGeometry result;
  addArc(result, node, readLength(node, "radius"), circleSegmentCount);
  if (result.arcs[0].sweep == fullCircle) {
    result.points.pop_back();
  } else if (node.get("closureType").string().find("CHORD") == std::string_view::npos) {
    result.points.emplace_back(0);
  }
  return connectPoints(std::move(result));
}

IndexedGeometry buildDisk(const NodeReader& node, int circleSegmentCount) {
  const double inner = readLength(node, "innerRadius");
  const double outer = readLength(node, "outerRadius");
  IndexedGeometry result{inner == outer ? PrimitiveTopology::lines : PrimitiveTopology::faces};
  addArc(result, node, outer, circleSegmentCount);
  if (inner == outer) return connectPoints(std::move(result));
  const std::uint32_t count = getPointCount(result);
  addArc(result, node, inner, circleSegmentCount);
  for (std::uint32_t i = 0; i + 1 < count; ++i) {
    result.addPart({{i}, {i + 1}, {count + i + 1}, {count + i}});
  }
  return result;
}

IndexedGeometry buildRectangle(const NodeReader& node) {
  const glm::dvec3 h = readLengths(node, "size") / 2.0;
  return connectPoints(
      {PrimitiveTopology::faces, {{-h.x, -h.y, 0}, {h.x, -h.y, 0}, {h.x, h.y, 0}, {-h.x, h.y, 0}}});
}

}  // namespace

std::optional<IndexedGeometry> buildPrimitive(const NodeReader& geometry, int circleSegmentCount) {
  const std::string_view type = geometry.getType().name;
  if (type == "Box") return buildBox(geometry);
  if (type == "Sphere") return buildSphere(geometry, circleSegmentCount);
  if (type == "Cylinder" || type == "Cone") return buildFrustum(geometry, circleSegmentCount);
  if (type == "Arc2D" || type == "Circle2D") return buildArc(geometry, circleSegmentCount);
  if (type == "ArcClose2D") return buildClosedArc(geometry, circleSegmentCount);
  if (type == "Disk2D") return buildDisk(geometry, circleSegmentCount);
  if (type == "Rectangle2D") return buildRectangle(geometry);
  if (type == "Polypoint2D")
    return connectPoints({PrimitiveTopology::points, readVectors(geometry, "point")});
  if (type == "Polyline2D") {
    return connectPoints({PrimitiveTopology::lines, readVectors(geometry, "lineSegments")});
  }
  if (type == "TriangleSet2D") {
    return connectPoints({PrimitiveTopology::faces, readVectors(geometry, "vertices")}, 3);
  }
  return {};
}

}  // namespace orrery
