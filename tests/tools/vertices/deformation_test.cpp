#include <fmt/format.h>

#include <cmath>

#include "orrery/vertices.hpp"
#include "support/scenes.hpp"

namespace orrery::test {
namespace {

using Vertices = std::vector<glm::dvec3>;

constexpr std::string_view quarterTurn = "rotation='0 0 1 1.5707963267948966'";

/// A humanoid whose mesh "Skin" has the points (0, 0, 0), (1, 0, 0) and (0, 2, 0).
std::string makeHumanoidXml(std::string_view children, std::string_view fields = {}) {
  return fmt::format(
      "<HAnimHumanoid DEF='Body' {}>\n{}\n"
      "<Coordinate DEF='C' containerField='skinCoord' point='0 0 0, 1 0 0, 0 2 0'/>"
      "<Shape DEF='Skin' containerField='skin'><IndexedFaceSet coordIndex='0 1 2'>"
      "<Coordinate USE='C'/></IndexedFaceSet></Shape></HAnimHumanoid>",
      fields, children);
}

/// A joint "Elbow" that is rotated by 90 degrees about (0, 1, 0).
std::string makeElbowXml(std::string_view fields, std::string_view children = {}) {
  return fmt::format(
      "<HAnimJoint DEF='Elbow' containerField='skeleton' center='0 1 0' {} {}>{}</HAnimJoint>",
      quarterTurn, fields, children);
}

Vertices computeSkin(const std::string& nodes, Options options = {}, double time = 0) {
  return VertexSimulation(parseScene(nodes), std::move(options)).computeVertices("Skin", time);
}

void checkVertices(const Vertices& actual, const Vertices& expected) {
  REQUIRE(actual.size() == expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i) {
    INFO(fmt::format("vertex {} is {} {} {}", i, actual[i].x, actual[i].y, actual[i].z));
    CHECK(computeMaxAbsDifference(actual[i], expected[i]) < 1e-14);
  }
}

std::vector<std::string> listMeshLabels(const std::string& nodes, Options options = {}) {
  const VertexSimulation simulation(parseScene(nodes), std::move(options));
  std::vector<std::string> labels;
  labels.reserve(simulation.getMeshCount());
  for (std::size_t mesh = 0; mesh < simulation.getMeshCount(); ++mesh) {
    labels.push_back(simulation.getMeshLabel(mesh));
  }
  return labels;
}

}  // namespace

TEST_CASE("a vertex follows its joints, and the humanoid with the remaining weight") {
  // The elbow maps (1, 0, 0) to (1, 2, 0), and (0, 2, 0) to (-1, 1, 0).
  checkVertices(
      computeSkin(makeHumanoidXml(makeElbowXml("skinCoordIndex='1 2' skinCoordWeight='0.25 1'"),
                                  "translation='0 0 5'")),
      {{0, 0, 5}, {1, 0.5, 5}, {-1, 1, 5}});
}

TEST_CASE("a vertex can have any number of joints") {
  std::string joints;
  for (int i = 1; i <= 8; ++i) {
    joints += fmt::format(
        "<HAnimJoint containerField='skeleton' translation='0 0 {}' skinCoordIndex='0' "
        "skinCoordWeight='0.125'/>",
        i);
  }
  checkVertices(computeSkin(makeHumanoidXml(joints)), {{0, 0, 4.5}, {1, 0, 0}, {0, 2, 0}});
}

TEST_CASE("the binding fields are the inverse bind matrices, in the order of joints") {
  const std::string joints = makeElbowXml("skinCoordIndex='2' skinCoordWeight='1'") +
                             "<HAnimJoint DEF='Other' containerField='skeleton'/>"
                             "<HAnimJoint USE='Other' containerField='joints'/>"
                             "<HAnimJoint USE='Elbow' containerField='joints'/>";
  // (0, 2, 0) is scaled to (0, 4, 0), rotated to (0, 0, 4) and translated to (3, 0, 4).
  checkVertices(
      computeSkin(makeHumanoidXml(joints,
                                  "jointBindingPositions='9 9 9, 3 0 0' "
                                  "jointBindingRotations='0 0 1 0, 1 0 0 1.5707963267948966' "
                                  "jointBindingScales='1 1 1, 1 2 1'")),
      {{0, 0, 0}, {1, 0, 0}, {1, 4, 4}});
}

TEST_CASE("skinBindingCoords replaces the rest points") {
  checkVertices(
      computeSkin(makeHumanoidXml(
          makeElbowXml("skinCoordIndex='2' skinCoordWeight='1'") +
          "<Coordinate containerField='skinBindingCoords' point='0 0 0, 1 0 0, 0 3 0'/>")),
      {{0, 0, 0}, {1, 0, 0}, {-2, 1, 0}});
}

TEST_CASE("a joint's displacer acts along the joint's axes") {
  const std::string nodes = makeHumanoidXml(
      makeElbowXml("skinCoordIndex='2' skinCoordWeight='1'",
                   "<HAnimDisplacer DEF='D' coordIndex='2 0' displacements='4 0 0, 2 0 0'/>"));
  const Options options{.events = {{1, "D.weight", "0.5"}}};
  checkVertices(computeSkin(nodes, options, 0), {{0, 0, 0}, {1, 0, 0}, {-1, 1, 0}});
  checkVertices(computeSkin(nodes, options, 1), {{0, 1, 0}, {1, 0, 0}, {-1, 3, 0}});
}

TEST_CASE("a segment's displacer moves the segment's coordinates") {
  checkVertices(
      computeSkin(fmt::format("<Transform {}><HAnimSegment><Coordinate DEF='C' point='1 0 0'/>"
                              "<HAnimDisplacer weight='2' coordIndex='0' displacements='1 0 1'/>"
                              "<Shape DEF='Skin'><PointSet><Coordinate USE='C'/></PointSet></Shape>"
                              "</HAnimSegment></Transform>",
                              quarterTurn)),
      {{0, 3, 2}});
}

TEST_CASE("a Transform between a humanoid and its skin applies after skinning") {
  const std::string nodes =
      "<HAnimHumanoid translation='0 0 5'>" +
      makeElbowXml("skinCoordIndex='0' skinCoordWeight='1'") +
      "<Coordinate DEF='C' containerField='skinCoord' point='0 2 0'/>"
      "<Transform containerField='skin' scale='2 2 2'><Shape DEF='Skin'><PointSet>"
      "<Coordinate USE='C'/></PointSet></Shape></Transform></HAnimHumanoid>";
  checkVertices(computeSkin(nodes), {{-2, 2, 5}});
}

TEST_CASE("each instance of a humanoid is skinned by its own rows") {
  VertexSimulation simulation(
      parseScene(makeHumanoidXml(makeElbowXml("skinCoordIndex='2' skinCoordWeight='1'")) +
                 "<Transform translation='10 0 0'><HAnimHumanoid USE='Body'/></Transform>"));
  checkVertices(simulation.computeVertices("Skin#2", 0), {{10, 0, 0}, {11, 0, 0}, {9, 1, 0}});
}

TEST_CASE("interpolated points are skinned") {
  const std::string nodes =
      makeHumanoidXml(makeElbowXml("skinCoordIndex='2' skinCoordWeight='1'")) +
      "<TimeSensor DEF='T' cycleInterval='4' loop='true'/><CoordinateInterpolator DEF='M' "
      "key='0 1' keyValue='0 0 0 1 0 0 0 2 0, 0 0 8 1 0 0 0 6 0'/>" +
      route("T.fraction_changed", "M.set_fraction") + route("M.value_changed", "C.point");
  checkVertices(computeSkin(nodes, {}, 1), {{0, 0, 2}, {1, 0, 0}, {-2, 1, 0}});
  CHECK(VertexSimulation(parseScene(nodes), {.fps = {1}}).makeTimeline({}).size() == 5);
}

TEST_CASE("a Script can set any number of points") {
  const std::string nodes =
      R"(<Transform translation='0 0 1'><Shape DEF='Skin'><PointSet><Coordinate DEF='C'/></PointSet>
      </Shape></Transform><Script DEF='S'><field name='grow' type='SFFloat' accessType='inputOnly'/>
      <field name='points' type='MFVec3f' accessType='outputOnly'/><![CDATA[ecmascript:
      function grow(x) { points = new MFVec3f(new SFVec3f(x, 0, 0), new SFVec3f(0, x, 0)); }]]>
      </Script>)" +
      route("S.points", "C.point");
  const Options options{.events = {{1, "S.grow", "3"}}};
  checkVertices(computeSkin(nodes, options, 0), {});
  checkVertices(computeSkin(nodes, options, 1), {{3, 0, 1}, {0, 3, 1}});
}

TEST_CASE("positions can be given in the space of a row") {
  checkVertices(computeSkin(makeHumanoidXml(makeElbowXml("skinCoordIndex='2' skinCoordWeight='1'")),
                            {.space = "Elbow"}),
                {{-1, 1, 0}, {-1, 0, 0}, {0, 2, 0}});
}

TEST_CASE("positions in the space of a row keep their precision at 1 AU") {
  const std::string humanoid =
      makeHumanoidXml(makeElbowXml("skinCoordIndex='1' skinCoordWeight='0.123456789'"));
  checkVertices(computeSkin("<Transform DEF='Far' translation='149597870700 0 0' "
                            "rotation='0 1 0 0.3'>" +
                                humanoid + "</Transform>",
                            {.space = "Far"}),
                {{0, 0, 0}, {1, 2 * 0.123456789, 0}, {0, 2, 0}});
}

TEST_CASE("a mesh that is not below a row can be given in the space of a row") {
  checkVertices(computeSkin("<Transform DEF='A' translation='0 0 3'/><Shape DEF='Skin'><PointSet>"
                            "<Coordinate point='1 2 0'/></PointSet></Shape>",
                            {.space = "A"}),
                {{1, 2, -3}});
}

TEST_CASE("a mesh with a misspelled Coordinate node is not omitted") {
  CHECK(captureErrorCode([] {
          std::ignore =
              listMeshLabels("<Shape><PointSet><Cordinate point='0 0 0'/></PointSet></Shape>");
        }) == "unknown-node");
}

TEST_CASE("mesh labels are unique, and do not depend on the selection") {
  const std::string points = "<PointSet><Coordinate point='0 0 0'/></PointSet>";
  const std::string nodes = fmt::format(
      "<Shape>{0}</Shape><Transform DEF='A'><Shape><Box/></Shape><Shape DEF='S'>{0}</Shape>"
      "<Shape>{0}</Shape></Transform><Transform DEF='B'><Transform><Shape USE='S'/>"
      "<Shape>{0}</Shape></Transform></Transform>",
      points);
  CHECK(listMeshLabels(nodes) ==
        std::vector<std::string>{"Shape#1", "S", "A/Shape#1", "S#2", "Transform#1/Shape#1"});
  CHECK(listMeshLabels(nodes, {.nodes = {"B"}}) ==
        std::vector<std::string>{"S#2", "Transform#1/Shape#1"});
  CHECK(captureErrorCode([&] { std::ignore = computeSkin(nodes); }) == "unknown-name");
}

TEST_CASE("errors in a skin stop only the runs that need it") {
  for (const auto& [fields, expectedCode] :
       {std::pair{"skinCoordIndex='3' skinCoordWeight='1'", "bad-index"},
        {"skinCoordIndex='0 1' skinCoordWeight='1'", "bad-value"},
        {"skinCoordIndex='0' skinCoordWeight='one'", "bad-value"},
        {"skinCoordIndx='0' skinCoordWeight='1'", "unknown-field"}}) {
    INFO(fields);
    const std::string nodes = makeHumanoidXml(makeElbowXml(fields)) + "<Transform DEF='Other'/>";
    const auto diagnostics = captureDiagnostics([&] { std::ignore = computeSkin(nodes); });
    REQUIRE(!diagnostics.empty());
    CHECK(diagnostics[0].code == expectedCode);
    CHECK(diagnostics[0].location.line == 2);
    CHECK(computeSkin(nodes, {.keepGoing = true}).size() == 3);
    CHECK(listMeshLabels(nodes, {.nodes = {"Other"}}).empty());
  }
}

TEST_CASE("events that a skin cannot follow are errors") {
  const std::string nodes = makeHumanoidXml(makeElbowXml("skinCoordIndex='2' skinCoordWeight='1'"));
  for (const auto& [event, expectedCode] :
       {std::pair{Event{1, "Elbow.skinCoordWeight", "0.5"}, "unsupported"},
        {Event{1, "C.point", "0 0 0"}, "vertex-count"}}) {
    const Options options{.events = {event}};
    CHECK(computeSkin(nodes, options, 0.5).size() == 3);
    CHECK(captureErrorCode([&] { std::ignore = computeSkin(nodes, options, 1); }) == expectedCode);
  }
}

TEST_CASE("a vertex that overflows is an error") {
  VertexSimulation simulation(parseScene(makeHumanoidXml(
      makeElbowXml("translation='1e300 0 0' skinCoordIndex='2' skinCoordWeight='1e30'"))));
  CHECK(captureErrorCode([&] { simulation.run({{}, 0, 8}, [](const VertexBlock&) {}); }) ==
        "overflow");
}

TEST_CASE("vertices have the same bits for any block size, thread count and instruction set") {
  const Scene scene = Scene::fromFile(getProjectPath("scenes/skinned_character.x3d"));
  const auto computeAll = [&](unsigned threads, PerformanceOptions tuning, std::size_t frameCount) {
    VertexSimulation simulation(scene, {.threads = threads, .tuning = std::move(tuning)});
    Vertices vertices;
    simulation.run({{}, 0, frameCount}, [&](const VertexBlock& block) {
      for (std::size_t moment = 0; moment < block.getMoments().size(); ++moment) {
        vertices.append_range(block.getVertices(moment, 0));
      }
    });
    return vertices;
  };
  const Vertices expected = computeAll(1, {.framesPerBlock = 1}, 43);
  for (const std::string& set : listInstructionSets()) {
    CHECK((computeAll(1, {.framesPerBlock = 11, .instructionSet = set}, 43) == expected));
  }
  // Threads start only after about a million vertices.
  CHECK((computeAll(2, {}, 20'000) == computeAll(1, {}, 20'000)));
}

}  // namespace orrery::test
