#include "plan/planned_scene.hpp"

namespace orrery::test {
namespace {

struct TranslationPlan {
  FieldBinding::Kind kind;
  std::string actors;
  CascadeConfig config;
};

/// Plans the translation of the Transform X, and the requested `fieldNames`.
TranslationPlan planTranslation(const std::string& nodes,
                                const std::vector<std::string>& inputNames = {},
                                const std::vector<std::string>& fieldNames = {}) {
  const PlannedScene planned("<Transform DEF='X'/>" + nodes, inputNames);
  const std::vector<FieldRef> requestedFields = planned.resolveFields(fieldNames);
  InitialFieldSource fields(planned.graph);
  const TimerStartTable starts(planned.dependencies, 0, {});
  FieldBindingTable bindings(planned.dependencies, fields, starts, true);
  const FieldBinding::Kind kind = bindings.bind(planned.resolveField("X.translation")).kind;
  CascadeConfig config =
      planCascade(bindings, DependencyClosure::computeForAllRows(planned.dependencies),
                  {.inputs = planned.inputs, .fields = requestedFields});
  return {kind, planned.formatNodes(config.actors), std::move(config)};
}

}  // namespace

TEST_CASE("an endless timer's chain is lifted, and needs no actor") {
  const TranslationPlan plan =
      planTranslation(makeChainXml("T", "loop='true' cycleInterval='3'", "X.translation"));
  CHECK(plan.kind == FieldBinding::Kind::lifted);
  CHECK(plan.actors.empty());
  CHECK(plan.config.timerFunctions.at(0).period == 3);
  CHECK_FALSE(plan.config.hasState);
}

TEST_CASE("events at a timer keep its chain lifted, and events at its keys do not") {
  const std::string chain = makeChainXml("T", "loop='true'", "X.translation");
  const TranslationPlan paused = planTranslation(chain, {"T.pauseTime"});
  CHECK(paused.kind == FieldBinding::Kind::lifted);
  CHECK(paused.actors == "T");
  CHECK(paused.config.hasState);
  const TranslationPlan edited = planTranslation(chain, {"TPath.keyValue"});
  CHECK(edited.kind == FieldBinding::Kind::recorded);
  CHECK(edited.actors == "T TPath");
}

TEST_CASE("a second driver prevents lifting only if its timer can be active") {
  const std::string clips = makeChainXml("T", "loop='true'", "X.translation") +
                            makeChainXml("U", "enabled='false'", "X.translation");
  CHECK(planTranslation(clips).kind == FieldBinding::Kind::lifted);
  CHECK(planTranslation(clips, {"U.enabled"}).kind == FieldBinding::Kind::recorded);
  CHECK(planTranslation(clips, {"X.translation"}).kind == FieldBinding::Kind::recorded);
}

TEST_CASE("STEP and CUBICSPLINE chains are lifted") {
  const std::string interpolation = GENERATE("STEP", "CUBICSPLINE");
  CHECK(planTranslation("<TimeSensor DEF='T'/><PositionInterpolator DEF='P' key='0' keyValue='0 0 "
                        "0 1 1 1 0 0 0' interpolation='" +
                        interpolation + "'/>" + route("T.fraction_changed", "P.set_fraction") +
                        route("P.value_changed", "X.translation"))
            .kind == FieldBinding::Kind::lifted);
}

TEST_CASE("a follower runs in an array unless it has another input or listener") {
  const std::string chain = "<PositionDamper DEF='F'/>" +
                            makeChainXml("T", "loop='true'", "F.set_destination") +
                            route("F.value_changed", "X.translation");
  const TranslationPlan plan = planTranslation(chain);
  CHECK(plan.config.followerArrays.size() == 1);
  CHECK(plan.actors == "F T");
  CHECK(plan.config.routes.empty());
  CHECK(plan.config.hasState);
  CHECK(planTranslation(chain, {"F.tau"}).config.followerArrays.empty());
  CHECK(planTranslation(chain, {}, {"F.isActive"}).config.followerArrays.empty());
}

TEST_CASE("a sensor's own output does not wake the sensors") {
  const std::string sensor =
      "<ProximitySensor DEF='P'/>" + route("P.position_changed", "X.translation");
  CHECK(planTranslation(sensor).config.sensed.empty());
  CHECK(planTranslation(sensor + "<Viewpoint DEF='V'/>", {"V.position"}, {"V.position"})
            .config.sensed.size() == 1);
}

}  // namespace orrery::test
