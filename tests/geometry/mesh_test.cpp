#include "geometry/mesh.hpp"

#include <fmt/format.h>

#include <numbers>

#include "geometry/shapes.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "support/scenes.hpp"

namespace orrery::test {
namespace {

IndexedGeometry parseGeometry(const std::string& geometry) {
  const Scene scene = parseScene("<Shape DEF='S'>" + geometry + "</Shape>");
  InitialFieldSource fields(getGraph(scene));
  return buildGeometry(*findGeometry(fields.getReader(getGraph(scene).resolveNode("S"))), 256)
      .value();
}

Mesh parseMesh(const std::string& geometry) { return buildMesh(parseGeometry(geometry)); }

struct Totals {
  double area = 0;
  glm::dvec3 vectorArea{0};  ///< The sum of the triangles' areas as vectors.
  double volume = 0;         ///< Positive if the triangles face outwards.
  bool normalsAgree = true;
};

Totals computeTotals(const Mesh& mesh) {
  Totals totals;
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    const auto getPosition = [&](std::size_t k) {
      return glm::dvec3(mesh.positions[mesh.indices[i + k]]);
    };
    const glm::dvec3 area =
        glm::cross(getPosition(1) - getPosition(0), getPosition(2) - getPosition(0)) / 2.0;
    totals.area += glm::length(area);
    totals.vectorArea += area;
    totals.volume += glm::dot(getPosition(0), area) / 3;
    totals.normalsAgree &= glm::dot(area, glm::dvec3(mesh.normals[mesh.indices[i]])) >= 0;
  }
  return totals;
}

}  // namespace

TEST_CASE("solids are closed, face outwards and have their volumes") {
  constexpr double pi = std::numbers::pi;
  for (const auto& [geometry, volume] : {std::pair{"<Box size='1 2 3'/>", 6.0},
                                         {"<Sphere radius='2'/>", 32 * pi / 3},
                                         {"<Cylinder radius='2' height='3'/>", 12 * pi},
                                         {"<Cone bottomRadius='2' height='3'/>", 4 * pi},
                                         {"<Extrusion/>", 4.0}}) {
    INFO(geometry);
    const Totals totals = computeTotals(parseMesh(geometry));
    CHECK(totals.volume == Approx(volume).epsilon(1e-3));
    CHECK(glm::length(totals.vectorArea) < 1e-5);
    CHECK(totals.normalsAgree);
  }
}

TEST_CASE("planar geometries face +Z and have their areas") {
  const std::string square = "<Coordinate point='0 0 0, 1 0 0, 0 1 0, 1 1 0'/>";
  for (const auto& [geometry, area] : std::vector<std::pair<std::string, double>>{
           {"<Rectangle2D size='2 3'/>", 6},
           {"<Disk2D innerRadius='1' outerRadius='2'/>", 3 * std::numbers::pi},
           {"<ArcClose2D startAngle='0' endAngle='5'/>", 2.5},
           {"<ArcClose2D startAngle='0' endAngle='2' closureType='CHORD'/>", (2 - std::sin(2)) / 2},
           {"<TriangleSet2D vertices='0 0, 2 0, 0 2'/>", 2},
           {"<TriangleStripSet stripCount='4'>" + square + "</TriangleStripSet>", 1},
           {"<IndexedTriangleFanSet index='0 1 3 2'>" + square + "</IndexedTriangleFanSet>", 1},
           {"<IndexedQuadSet index='0 1 3 2'>" + square + "</IndexedQuadSet>", 1},
           {"<IndexedFaceSet ccw='false' coordIndex='0 2 3 1'>" + square + "</IndexedFaceSet>",
            1}}) {
    INFO(geometry);
    const Totals totals = computeTotals(parseMesh(geometry));
    CHECK(totals.area == Approx(area).epsilon(1e-3));
    CHECK(totals.vectorArea.z == Approx(totals.area));
    CHECK(totals.normalsAgree);
  }
  CHECK(computeTotals(
            parseMesh("<ElevationGrid xDimension='3' zDimension='2' height='0 0 0 0 0 0'/>"))
            .vectorArea == glm::dvec3(0, 2, 0));
}

TEST_CASE("a concave face is covered once, from whichever corner it starts") {
  // A comb: 5 by 3, minus two gaps of 1 by 2.
  const std::string points =
      "0 0 0, 5 0 0, 5 3 0, 4 3 0, 4 1 0, 3 1 0, 3 3 0, 2 3 0, 2 1 0, 1 1 0, 1 3 0, 0 3 0";
  for (int first = 0; first < 12; ++first) {
    std::string index;
    for (int i = 0; i < 12; ++i) index += fmt::format("{} ", (first + i) % 12);
    const Totals totals = computeTotals(parseMesh(
        fmt::format("<IndexedFaceSet coordIndex='{}'><Coordinate point='{}'/></IndexedFaceSet>",
                    index, points)));
    CHECK(totals.area == Approx(11));
    CHECK(totals.vectorArea.z == Approx(11));
  }
}

TEST_CASE("a self-intersecting face is triangulated") {
  const Mesh mesh = parseMesh(
      "<IndexedFaceSet coordIndex='0 1 2 3 4'><Coordinate point='0 0 0, 4 3 0, 4 0 0, 0 1 0, 2 -2 "
      "0'/></IndexedFaceSet>");
  CHECK(mesh.indices.size() == 9);
}

TEST_CASE("the crease angle decides whether an edge is smooth") {
  const auto makeRoof = [](double creaseAngle) {
    return parseMesh(
        fmt::format("<IndexedFaceSet creaseAngle='{}' coordIndex='0 1 2 -1 1 0 3'>"
                    "<Coordinate point='0 1 0, 0 1 1, 1 0 0, -1 0 0'/></IndexedFaceSet>",
                    creaseAngle));
  };
  CHECK(computeMaxAbsDifference(makeRoof(1.5).normals[0], glm::normalize(glm::dvec3(1, 1, 0))) <
        1e-6);
  CHECK(computeMaxAbsDifference(makeRoof(1.6).normals[0], {0, 1, 0}) < 1e-6);
}

TEST_CASE("colours are bound per vertex or per face, with or without an index") {
  const auto makeColouredGeometry = [](std::string_view fields) {
    return parseGeometry(
        fmt::format("<IndexedFaceSet coordIndex='0 1 2 -1 2 1 3' {}>"
                    "<Coordinate point='0 0 0, 1 0 0, 0 1 0, 1 1 0'/>"
                    "<Color color='0 0 0, .25 0 0, .5 0 0, .75 0 0'/></IndexedFaceSet>",
                    fields));
  };
  const auto formatRedQuarters = [&](std::string_view fields) {
    const Mesh mesh = buildMesh(makeColouredGeometry(fields));
    std::string digits;
    for (const std::uint32_t vertex : mesh.indices)
      digits += fmt::format("{}", mesh.colours[vertex].r * 4);
    return digits;
  };
  CHECK(formatRedQuarters("") == "012213");
  CHECK(formatRedQuarters("colorIndex='3 3 0 -1 1 1 2'") == "330112");
  CHECK(formatRedQuarters("colorPerVertex='false'") == "000111");
  CHECK(formatRedQuarters("colorPerVertex='false' colorIndex='3 2'") == "333222");

  const IndexedGeometry incomplete = makeColouredGeometry("colorIndex='0 1 2 -1 9'");
  REQUIRE(incomplete.warnings.size() == 1);
  CHECK(incomplete.warnings[0].location.line == 1);
  CHECK(buildMesh(incomplete).colours.empty());
  CHECK(buildMesh(incomplete).indices.size() == 6);
}

TEST_CASE("polylines become segments") {
  const Mesh mesh = parseMesh(
      "<IndexedLineSet coordIndex='0 1 2 -1 2 0'><Coordinate point='0 0 0, 1 0 0, 0 1 "
      "0'/></IndexedLineSet>");
  CHECK(mesh.topology == PrimitiveTopology::lines);
  CHECK(mesh.indices == std::vector<std::uint32_t>{0, 1, 1, 2, 2, 0});
}

TEST_CASE("a shape's colours come from any kind of material") {
  const auto parseMaterial = [](const std::string& material) {
    const Scene scene =
        parseScene("<Shape DEF='S'><Appearance>" + material + "</Appearance></Shape>");
    InitialFieldSource fields(getGraph(scene));
    return readMaterial(fields.getReader(getGraph(scene).resolveNode("S")));
  };
  CHECK(parseMaterial("") == Material{{1, 1, 1}, {0, 0, 0}, 1});
  CHECK(parseMaterial("<Material transparency='0.25'/>") ==
        Material{{0.8, 0.8, 0.8}, {0, 0, 0}, 0.75});
  CHECK(parseMaterial("<PhysicalMaterial baseColor='1 0 0'/>") ==
        Material{{1, 0, 0}, {0, 0, 0}, 1});
  CHECK(parseMaterial("<UnlitMaterial emissiveColor='0 1 0'/>") ==
        Material{{0, 0, 0}, {0, 1, 0}, 1});
}

}  // namespace orrery::test
