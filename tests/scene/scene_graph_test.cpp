#include "formats/loading.hpp"
#include "scene/hierarchy.hpp"
#include "scene/name_index.hpp"
#include "scene/node_instances.hpp"

namespace orrery::test {

TEST_CASE("NameIndex returns the first node of each name, when it is full too") {
  std::vector<std::string> names;
  names.reserve(1000);
  for (int i = 0; i < 1000; ++i) names.push_back(std::to_string(i % 900));
  const auto getName = [&](std::uint32_t node) -> std::string_view { return names[node]; };
  NameIndex index;
  CHECK(index.find("0", getName) == invalidIndex);
  index.reserve(900);
  for (std::uint32_t node = 0; node < 1000; ++node) REQUIRE(index.add(node, getName) == node % 900);
  CHECK(index.find("899", getName) == 899);
  CHECK(index.find("900", getName) == invalidIndex);
}

TEST_CASE("a field lookup prefers an exact name, and respects the access type") {
  constexpr FieldType type{Element::Float, false};
  const NodeType node{.name = "N",
                      .fields = {{"size", type, Access::initializeOnly},
                                 {"Size", type},
                                 {"set_gain", type, Access::inputOnly},
                                 {"level", type, Access::inputOutput, "", "oldLevel"}}};
  CHECK(node.find("Size") == 1);
  CHECK(node.find("SIZE") == 0);
  CHECK(node.findInput("set_size") == 1);
  CHECK(node.findInput("gain") == 2);
  CHECK(node.findOutput("gain") == invalidField);
  CHECK(node.findOutput("oldLevel_changed") == 3);
  CHECK(resolveRouteFields(node, "level", node, "gain").isValid);
  CHECK_FALSE(resolveRouteFields(node, "gain", node, "level").isValid);
}

TEST_CASE("Hierarchy counts paths through USE, and removes cycles") {
  const Scene scene = Scene::fromString(addClassicHeader(R"(
    DEF Leaf Transform {} DEF Pair Group { children [ USE Leaf USE Leaf ] }
    DEF Loop Transform { children [ USE Pair USE Loop ] }
    Collision { proxy DEF Hidden Transform {} })"));
  const SceneGraph& graph = getGraph(scene);
  const Hierarchy hierarchy(graph);
  const auto counts =
      hierarchy.countPaths([&](NodeId node) { return graph.getType(node).isRow(); });
  CHECK(counts[graph.resolveNode("Pair")] == 2);
  CHECK(counts[graph.resolveNode("Loop")] == 3);
  CHECK(hierarchy.sumChildCounts(invalidNode, counts) == 6);
  CHECK(hierarchy.getCycles().size() == 1);
  CHECK_FALSE(hierarchy.findReachableNodes()[graph.resolveNode("Hidden")]);
}

TEST_CASE("each instance of a node has its nearest row and its Switch branch") {
  const Scene scene = Scene::fromString(addClassicHeader(R"(
    DEF S Shape {} DEF A Transform { children Switch { children [ Transform {} USE S ] } })"));
  const SceneGraph& graph = getGraph(scene);
  const NodeId shape = graph.resolveNode("S");
  const auto [instances, branches] =
      findNodeInstances(graph, [&](NodeId node) { return node == shape; });
  REQUIRE(instances.size() == 2);
  CHECK(instances[0].space == invalidRow);
  CHECK(instances[0].switchBranch == invalidIndex);
  CHECK(instances[1].space == graph.resolveRow("A"));
  CHECK(branches.at(instances[1].switchBranch).child == 1);
}

TEST_CASE("an initial value is located where IS leads to") {
  const Scene scene = Scene::fromString(addClassicHeader(R"(PROTO P [ field SFVec3f at 1 1 1 ] {
DEF T Transform { translation IS at } }
DEF A P {} DEF B P { at 2 2 2 })"));
  const SceneGraph& graph = getGraph(scene);
  CHECK(graph.findValueSyntax(graph.resolveField("A/T.translation"))->text == "1 1 1");
  CHECK(graph.getLocation(graph.resolveField("A/T.translation")).line == 2);
  CHECK(graph.getLocation(graph.resolveField("B/T.translation")).line == 4);
  CHECK_FALSE(graph.findValueSyntax(graph.resolveField("B/T.scale")).has_value());
}

}  // namespace orrery::test
