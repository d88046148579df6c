#include "geometry/bounds.hpp"

#include <fmt/format.h>

#include <numbers>

#include "orrery/spaces.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "support/scenes.hpp"

namespace orrery::test {
namespace {

struct Measurement {
  Bounds bounds;
  std::vector<std::string> unsupportedNodes;
  std::vector<Diagnostic> errors;
};

Measurement measureScene(const std::string& nodes, std::string_view rootLabel = {}) {
  const Scene scene = parseScene(nodes);
  const SceneGraph& graph = getGraph(scene);
  Simulation simulation(scene);
  InitialFieldSource fields(graph);
  const MeasurableGeometry geometry(graph, fields,
                                    rootLabel.empty() ? invalidRow : graph.resolveRow(rootLabel));
  const Bounds bounds = geometry.computeBounds([&](RowId row) {
    return row == invalidRow ? glm::dmat4(1) : simulation.worldFromLocal(row);
  });
  Measurement measurement{bounds, {}, {}};
  for (const NodeId node : geometry.getUnsupportedNodes()) {
    measurement.unsupportedNodes.push_back(graph.describeNode(node));
  }
  for (const DeferredDiagnostic& deferred : fields.deferredDiagnostics) {
    measurement.errors.push_back(deferred.diagnostic);
  }
  return measurement;
}

std::string makeShapeXml(std::string_view geometry, std::string_view fields = {}) {
  return fmt::format("<Transform {}><Shape>{}</Shape></Transform>", fields, geometry);
}

void checkBounds(const std::string& nodes, const glm::dvec3& low, const glm::dvec3& high) {
  const Measurement measurement = measureScene(nodes);
  INFO(nodes);
  CHECK(measurement.errors.empty());
  CHECK(computeMaxAbsDifference(measurement.bounds.low, low) < 1e-14);
  CHECK(computeMaxAbsDifference(measurement.bounds.high, high) < 1e-14);
}

constexpr std::string_view eighthAboutZ = "rotation='0 0 1 0.7853981633974483'";
constexpr double root2 = std::numbers::sqrt2;

}  // namespace

TEST_CASE("the bounds of a rotated box contain its corners") {
  checkBounds(makeShapeXml("<Box size='2 2 6'/>", eighthAboutZ), {-root2, -root2, -3},
              {root2, root2, 3});
}

TEST_CASE("a scaled, rotated sphere has an ellipsoid's bounds") {
  // Half the width of an ellipse at 45 degrees is sqrt((a² + b²) / 2).
  const double halfWidth = 2 * std::sqrt((9 + 1) / 2.0);
  checkBounds(makeShapeXml("<Sphere radius='2'/>",
                           fmt::format("{} scale='3 1 -1' translation='1 0 0'", eighthAboutZ)),
              {1 - halfWidth, -halfWidth, -2}, {1 + halfWidth, halfWidth, 2});
}

TEST_CASE("a cylinder and a cone are measured by their rims, at any rotation") {
  checkBounds(makeShapeXml("<Cylinder/>", "rotation='0 1 0 0.3'"), {-1, -1, -1}, {1, 1, 1});
  checkBounds(makeShapeXml("<Cylinder height='4'/>", eighthAboutZ), {-3 / root2, -3 / root2, -1},
              {3 / root2, 3 / root2, 1});
  // The apex goes to (-1, 1) / √2, and the rim's ends to (0, -√2) and (√2, 0).
  checkBounds(makeShapeXml("<Cone/>", eighthAboutZ), {-1 / root2, -root2, -1},
              {root2, 1 / root2, 1});
}

TEST_CASE("disabled parts are not measured") {
  checkBounds(makeShapeXml("<Cylinder side='false' bottom='false'/>"), {-1, 1, -1}, {1, 1, 1});
  checkBounds(makeShapeXml("<Cone side='false'/>"), {-1, -1, -1}, {1, -1, 1});
  CHECK(measureScene(makeShapeXml("<Cone side='false' bottom='false'/>")).bounds.empty());
}

TEST_CASE("an arc is measured between its angles only") {
  checkBounds(makeShapeXml("<Arc2D startAngle='1' endAngle='2'/>"), {std::cos(2), std::sin(1), 0},
              {std::cos(1), 1, 0});
  checkBounds(makeShapeXml("<ArcClose2D startAngle='1' endAngle='2'/>"), {std::cos(2), 0, 0},
              {std::cos(1), 1, 0});
  checkBounds(makeShapeXml("<Arc2D startAngle='2' endAngle='1'/>"), {-1, -1, 0},
              {1, std::sin(2), 0});
  checkBounds(makeShapeXml("<Disk2D innerRadius='1' outerRadius='3'/>", "rotation='0 0 1 0.4'"),
              {-3, -3, 0}, {3, 3, 0});
}

TEST_CASE("a mesh is measured by the points that it uses") {
  const std::string points = "<Coordinate point='0 0 0, 1 0 0, 0 2 0, 9 9 9'/>";
  for (const auto& [type, fields] : {std::pair{"IndexedFaceSet", "coordIndex='0 1 2 -1 3 0'"},
                                     {"IndexedLineSet", "coordIndex='0 1 2 -1 3'"},
                                     {"IndexedTriangleSet", "index='0 1 2'"},
                                     {"IndexedTriangleFanSet", "index='0 1 2 -1'"},
                                     {"TriangleSet", ""},
                                     {"TriangleStripSet", "stripCount='3'"},
                                     {"LineSet", "vertexCount='3'"}}) {
    checkBounds(makeShapeXml(fmt::format("<{0} {1}>{2}</{0}>", type, fields, points)), {0, 0, 0},
                {1, 2, 0});
  }
  checkBounds(makeShapeXml("<PointSet>" + points + "</PointSet>"), {0, 0, 0}, {9, 9, 9});
}

TEST_CASE("an elevation grid and an extrusion are measured by their points") {
  checkBounds(
      makeShapeXml(
          "<ElevationGrid xDimension='3' zDimension='2' xSpacing='2' height='0 1 0 -4 0 0'/>"),
      {0, -4, 0}, {4, 1, 1});
  checkBounds(makeShapeXml("<Extrusion/>"), {-1, 0, -1}, {1, 1, 1});
  // A straight spine along X turns the section's X axis into -Y.
  checkBounds(makeShapeXml("<Extrusion spine='0 0 0, 5 0 0' scale='2 3'/>"), {0, -2, -3},
              {5, 2, 3});
  // At the bend the section halves the angle, and its second coordinate is normal to the bend.
  checkBounds(makeShapeXml("<Extrusion spine='0 0 0, 0 4 0, 4 4 0' crossSection='0 0, 1 2'/>"),
              {-1, 0, -2}, {4, 5, 0});
}

TEST_CASE("only visible geometry is measured") {
  const std::string near = makeShapeXml("<Box/>");
  const std::string far = makeShapeXml("<Box/>", "DEF='Far' translation='10 0 0'");
  const auto measureMaxX = [](const std::string& nodes) {
    return measureScene(nodes).bounds.high.x;
  };
  CHECK(measureMaxX("<Switch whichChoice='1'>" + far + near + "</Switch>") == 1);
  CHECK(measureMaxX("<Switch whichChoice='0'>" + far + near + "</Switch>") == 11);
  CHECK(measureMaxX("<LOD range='1'>" + near + far + "</LOD>") == 1);
  CHECK(measureMaxX("<Group visible='false'>" + far +
                    "<Shape><Sphere radius='5'/></Shape></Group>" + near) == 1);
  CHECK(measureScene("<Switch>" + near + "</Switch>").bounds.empty());
  // The visibility of the ancestors of the requested row is ignored.
  CHECK(measureScene("<Switch>" + far + "</Switch>" + near, "Far").bounds.low.x == 9);
  CHECK(measureScene("<Group visible='false'>" + far + "</Group>" + near, "Far").bounds.low.x == 9);
}

TEST_CASE("each instance of a shape is measured") {
  checkBounds(
      "<Shape DEF='S'><Box/></Shape><Transform translation='0 5 0'><Shape USE='S'/></Transform>",
      {-1, -1, -1}, {1, 6, 1});
}

TEST_CASE("geometry that cannot be measured is listed") {
  const Measurement measurement =
      measureScene(makeShapeXml("<Text DEF='Sign' string='\"Hi\"'/>") + makeShapeXml("<Box/>"));
  CHECK(measurement.unsupportedNodes == std::vector<std::string>{"Text 'Sign'"});
  CHECK(measurement.bounds.high.x == 1);
}

TEST_CASE("errors in geometry are located, and the rest is measured") {
  const std::string points = "<Coordinate point='0 0 0, 1 0 0, 0 1 0'/>";
  const Measurement measurement =
      measureScene("\n" + makeShapeXml("<IndexedFaceSet coordIndex='0 1 7 -1 0 1 2'>" + points +
                                       "</IndexedFaceSet>"));
  CHECK(formatCodesAndLocations(measurement.errors) == "bad-index 2:36");
  CHECK(measurement.bounds.high == glm::dvec3(1, 1, 0));

  for (const std::string& geometry :
       {"<IndexedLineSet coordIndex='0 -5'>" + points + "</IndexedLineSet>",
        "<LineSet vertexCount='2 2'>" + points + "</LineSet>",
        "<TriangleFanSet fanCount='-3'>" + points + "</TriangleFanSet>",
        std::string("<ElevationGrid xDimension='2000000000' zDimension='2000000000'/>"),
        std::string("<PointSet><Coordinate point='0 0 nan'/></PointSet>"),
        std::string("<Sphere radius='-1'/>")}) {
    INFO(geometry);
    const std::vector<Diagnostic> errors = measureScene(makeShapeXml(geometry)).errors;
    REQUIRE(!errors.empty());
    CHECK(errors[0].location.line == 1);
  }
}

TEST_CASE("many rotated instances of a mesh have the bounds of all their vertices") {
  std::vector<glm::dvec3> points;
  std::string pointText;
  for (int i = 0; i < 200; ++i) {
    const glm::dvec3 point = points.emplace_back(std::sin(i), std::cos(3 * i), std::sin(7 * i));
    pointText += fmt::format("{} {} {} ", point.x, point.y, point.z);
  }
  std::string nodes = fmt::format(
      "<Switch><Shape DEF='S'><PointSet><Coordinate point='{}'/></PointSet></Shape></Switch>",
      pointText);
  Bounds expected;
  for (int i = 0; i < 50; ++i) {
    nodes += fmt::format(
        "<Transform rotation='0 0 1 {}' translation='0 0 {}'><Shape USE='S'/></Transform>", i, i);
    for (const glm::dvec3& p : points) {
      expected.add(
          {std::cos(i) * p.x - std::sin(i) * p.y, std::sin(i) * p.x + std::cos(i) * p.y, p.z + i});
    }
  }
  checkBounds(nodes, expected.low, expected.high);
}

TEST_CASE("copies of a PROTO's geometry are measured with their own values") {
  checkBounds(R"(<ProtoDeclare name='P'><ProtoInterface>
      <field name='s' type='SFVec3f' accessType='initializeOnly' value='2 2 2'/></ProtoInterface>
      <ProtoBody><Shape><Box><IS><connect nodeField='size' protoField='s'/></IS></Box></Shape>
      </ProtoBody></ProtoDeclare><ProtoInstance name='P'/>
      <ProtoInstance name='P'><fieldValue name='s' value='6 1 1'/></ProtoInstance>)",
              {-3, -1, -1}, {3, 1, 1});
}

TEST_CASE("the size of a character follows its skin and its displacers") {
  const Scene scene = parseScene(
      R"(<HAnimHumanoid DEF='Body'>
      <HAnimJoint DEF='Elbow' containerField='skeleton' center='0 1 0' skinCoordIndex='2'
          skinCoordWeight='1'><HAnimDisplacer DEF='Bulge' coordIndex='2' displacements='0 0 4'/>
      </HAnimJoint>
      <Coordinate DEF='C' containerField='skinCoord' point='0 0 0, 1 0 0, 0 3 0, 50 50 50'/>
      <Shape containerField='skin'><IndexedFaceSet coordIndex='0 1 2'><Coordinate USE='C'/>
      </IndexedFaceSet></Shape></HAnimHumanoid>)");
  const Options options{
      .events = {{1, "Elbow.rotation", "0 0 1 1.5707963267948966"}, {1, "Bulge.weight", "0.5"}}};
  CHECK(Spaces(scene, 0, options).extent("Body").size == glm::dvec3(1, 3, 0));
  CHECK(computeMaxAbsDifference(Spaces(scene, 1, options).extent("Body").size, {3, 1, 2}) < 1e-14);
}

}  // namespace orrery::test
