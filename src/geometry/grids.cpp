// ElevationGrid and Extrusion, whose points form rows and columns.
#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "geometry/indexed_geometry.hpp"
#include "math/rotation.hpp"

namespace orrery {
namespace {

/// The point count is the product of two list sizes, so a small file could exhaust memory.
constexpr std::size_t maxExtrudedPointCount = 10'000'000;

/// The plane of the cross-section at each point of a spine that has no repeated neighbours
/// (13.3.5.4): its Y axis follows the spine, and its Z axis is normal to the bend.
std::vector<glm::dmat3> computeSpineFrames(const std::vector<glm::dvec3>& spine) {
  const std::size_t count = spine.size();
  if (count < 2) return {glm::dmat3(1)};
  const bool closed = count > 2 && spine.front() == spine.back();
  std::vector<glm::dvec3> tangents(count), binormals(count);
  for (std::size_t i = 0; i < count; ++i) {
    const glm::dvec3 before = spine[i > 0 ? i - 1 : closed ? count - 2 : 0] - spine[i];
    const glm::dvec3 after = spine[i + 1 < count ? i + 1 : closed ? 1 : i] - spine[i];
    tangents[i] = glm::normalize(after == before ? after : after - before);
    const glm::dvec3 normal = glm::cross(after, before);
    const bool isBent = glm::length(normal) > 1e-9 * glm::length(after) * glm::length(before);
    binormals[i] = isBent ? glm::normalize(normal) : glm::dvec3(0);
  }
  const auto firstBinormal = std::find_if(binormals.begin(), binormals.end(),
                                          [](const auto& z) { return z != glm::dvec3(0); });
  if (firstBinormal == binormals.end()) {
    std::vector straight(count,
                         glm::mat3_cast(computeRotationBetween({0, 1, 0}, spine[1] - spine[0])));
    return straight;
  }
  std::vector<glm::dmat3> frames;
  glm::dvec3 z = *firstBinormal;
  for (std::size_t i = 0; i < count; ++i) {
    if (binormals[i] != glm::dvec3(0))
      z = glm::dot(binormals[i], z) < 0 ? -binormals[i] : binormals[i];
    frames.emplace_back(glm::cross(tangents[i], z), tangents[i], z);
  }
  return frames;
}

std::vector<glm::dvec3> computeExtrudedPoints(const NodeReader& node,
                                              const std::vector<glm::dvec3>& spine,
                                              const std::vector<glm::dvec3>& section) {
  std::vector<glm::dvec3> distinct = spine;
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  const std::vector<glm::dmat3> frames = computeSpineFrames(distinct);
  const std::vector<glm::dvec3> scales = readVectors(node, "scale");
  const Value orientations = node.get("orientation");
  const std::size_t orientationCount = orientations.numbers().size() / 4;

  std::vector<glm::dvec3> points;
  for (std::size_t i = 0, frame = 0; i < spine.size(); ++i) {
    if (i > 0 && spine[i] != spine[i - 1]) ++frame;
    const glm::dvec3 scale =
        scales.empty() ? glm::dvec3(1) : scales[std::min(i, scales.size() - 1)];
    glm::dmat3 basis = frames[frame];
    if (orientationCount > 0) {
      const auto orientation =
          orientations.numbers().subspan(4 * std::min(i, orientationCount - 1)).first<4>();
      basis *= glm::mat3_cast(toQuaternion(orientation));
    }
    for (const glm::dvec3& p : section) {
      points.push_back(spine[i] + basis * glm::dvec3(p.x * scale.x, 0, p.y * scale.y));
    }
  }
  return points;
}

}  // namespace

IndexedGeometry buildElevationGrid(const NodeReader& grid) {
  const double xCount = grid.get("xDimension").number();
  const double zCount = grid.get("zDimension").number();
  const Value heights = grid.get("height");
  IndexedGeometry result;
  if (xCount < 2 || zCount < 2) return result;
  if (xCount * zCount > double(heights.numbers().size())) {
    grid.reportError(grid.getType().find("height"), "bad-value",
                     fmt::format("requires {} by {} heights, but has {}", xCount, zCount,
                                 heights.numbers().size()));
    return result;
  }
  const auto columns = static_cast<std::uint32_t>(xCount);
  const auto rows = static_cast<std::uint32_t>(zCount);
  const double xSpacing = grid.get("xSpacing").number();
  const double zSpacing = grid.get("zSpacing").number();
  CornerFactory corner(grid, result);
  for (std::uint32_t z = 0; z < rows; ++z) {
    for (std::uint32_t x = 0; x < columns; ++x) {
      const std::uint32_t point = z * columns + x;
      result.points.emplace_back(x * xSpacing, heights.numbers()[point], z * zSpacing);
      if (x + 1 == columns || z + 1 == rows) continue;
      const auto getCorner = [&](std::uint32_t offset) {
        return corner(point + offset, 0, point - z);
      };
      result.addPart({getCorner(0), getCorner(columns), getCorner(columns + 1), getCorner(1)});
    }
  }
  return result;
}

IndexedGeometry buildExtrusion(const NodeReader& extrusion) {
  const std::vector<glm::dvec3> spine = readVectors(extrusion, "spine");
  const std::vector<glm::dvec3> section = readVectors(extrusion, "crossSection");
  IndexedGeometry result;
  if (spine.size() < 2 || section.size() < 2) return result;
  if (spine.size() * section.size() > maxExtrudedPointCount) {
    extrusion.reportError(invalidField, "limit",
                          fmt::format("has more than {} points", maxExtrudedPointCount));
    return result;
  }
  result.points = computeExtrudedPoints(extrusion, spine, section);

  const auto width = static_cast<std::uint32_t>(section.size());
  const auto last = static_cast<std::uint32_t>(spine.size() - 1);
  // A closed section shares its first point, so that the seam can be smooth.
  const std::uint32_t ringSize = section.front() == section.back() ? width - 1 : width;
  const auto getCorner = [&](std::uint32_t i, std::uint32_t j) {
    return Corner{i * width + j % ringSize};
  };
  for (std::uint32_t i = 0; i < last; ++i) {
    for (std::uint32_t j = 0; j + 1 < width; ++j) {
      result.addPart(
          {getCorner(i, j), getCorner(i, j + 1), getCorner(i + 1, j + 1), getCorner(i + 1, j)});
    }
  }
  if (extrusion.get("beginCap").boolean()) {
    for (std::uint32_t j = ringSize; j-- > 0;) result.corners.push_back(getCorner(0, j));
    result.endPart();
  }
  if (extrusion.get("endCap").boolean()) {
    for (std::uint32_t j = 0; j < ringSize; ++j) result.corners.push_back(getCorner(last, j));
    result.endPart();
  }
  return result;
}

}  // namespace orrery
