#include "plan/planned_scene.hpp"
#include "runtime/plan/drivers.hpp"
#include "runtime/plan/pose_order.hpp"

namespace orrery::test {

TEST_CASE("an origin passes through fields that only forward events") {
  const PlannedScene planned("<Transform DEF='A'/><Transform DEF='B'/><Transform DEF='C'/>" +
                             makeChainXml("T", "", "A.translation") +
                             makeChainXml("U", "", "C.translation") +
                             route("A.translation", "B.translation") +
                             route("B.translation", "C.translation") + route("A.scale", "B.scale"));
  const auto getOrigin = [&](std::string_view field) {
    return planned.dependencies.getOrigin(planned.resolveField(field));
  };
  CHECK(getOrigin("B.translation").output == planned.resolveField("TPath.value_changed"));
  CHECK(getOrigin("C.translation").isMixed());
  CHECK_FALSE(getOrigin("B.scale").exists());
}

TEST_CASE("external inputs change one dependency graph and not the shared analysis") {
  const PlannedScene planned(
      "<Transform DEF='A'/><Transform DEF='B'/>" + route("A.scale", "B.scale"), {"A.scale"});
  const DependencyGraph withoutInputs(planned.graph);
  CHECK(&withoutInputs.getAnalysis() == &planned.dependencies.getAnalysis());
  CHECK(planned.dependencies.getOrigin(planned.resolveField("B.scale")).isMixed());
  CHECK(planned.dependencies.receivesEvents(planned.resolveNode("B")));
  CHECK_FALSE(withoutInputs.receivesEvents(planned.resolveNode("B")));
}

TEST_CASE("external inputs can supply an unsupported output or a look-at axis") {
  const auto [nodes, input] = GENERATE(table<std::string, std::string>({
      {"<AudioClip DEF='A'/><TimeSensor DEF='T'/>" + route("A.isActive", "T.loop"), "A.isActive"},
      {"<Transform DEF='A'/><Transform><FixedRotation DEF='F' yAxis='0 1 0'/></Transform>" +
           route("A.center", "F.zAxis"),
       "A.center"},
  }));
  CHECK(PlannedScene(nodes).dependencies.getDiagnostics().size() == 1);
  CHECK(PlannedScene(nodes, {input}).dependencies.getDiagnostics().empty());
}

TEST_CASE("a row's closure contains its ancestors and their drivers, and nothing else") {
  const PlannedScene planned(
      "<Transform DEF='Parent'><Transform DEF='Child'/><Transform "
      "DEF='Sibling'/></Transform><TouchSensor DEF='Touch'/>" +
      makeChainXml("T", "", "Parent.translation") + makeChainXml("U", "", "Sibling.translation") +
      route("Touch.touchTime", "T.startTime"));
  DependencyClosure closure(planned.dependencies);
  closure.addRow(planned.graph.resolveRow("Child"));
  CHECK(planned.formatNodes(closure.getNodes()) == "Parent Child Touch T TPath");
  CHECK(planned.formatNodes(closure.getBehaviours()) == "Touch T TPath");
  CHECK_FALSE(closure.hasViewer());
  CHECK(findDownstreamFields(planned.dependencies, planned.resolveNode("Touch")) ==
        planned.resolveFields({"Parent.translation", "T.startTime", "TPath.set_fraction"}));
}

TEST_CASE("a Billboard depends on the first viewpoint, and on another only if it can be bound") {
  const bool canBind = GENERATE(false, true);
  const PlannedScene planned(
      "<Viewpoint DEF='First'/><Viewpoint DEF='Second'/><Billboard DEF='B'/>",
      {canBind ? "Second.set_bind" : "Second.position"});
  DependencyClosure closure(planned.dependencies);
  closure.addRow(planned.graph.resolveRow("B"));
  CHECK(closure.hasRow(planned.graph.resolveRow("First")));
  CHECK(closure.hasRow(planned.graph.resolveRow("Second")) == canBind);
}

TEST_CASE("a look-at target is computed before its constraint") {
  const PlannedScene planned(
      "<Transform DEF='Eye'><FixedRotation zAxis='Target' yAxis='0 1 0'/></Transform>"
      "<Transform DEF='Parent'><Transform DEF='Target'/></Transform>");
  InitialFieldSource fields(planned.graph);
  const std::array requestedRows{planned.graph.resolveRow("Eye")};
  std::vector<NodeId> nodes;
  for (const PoseTask& task : orderPoses(planned.dependencies, requestedRows, fields).tasks) {
    nodes.push_back(planned.graph.rows[task.row].node);
  }
  CHECK(planned.formatNodes(nodes) == "Parent Target Eye");
}

}  // namespace orrery::test
