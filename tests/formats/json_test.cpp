#include <nlohmann/json.hpp>

#include "formats/loading.hpp"

namespace orrery::test {
namespace {

constexpr std::string_view armInJson = R"({"X3D": {"encoding": "UTF-8", "@version": "4.0",
  "head": {"meta": [{"@name": "title", "@content": "An \"arm\""}],
           "unit": [{"@category": "length", "@name": "dm", "@conversionFactor": 0.5}]},
  "Scene": {"-children": [
    {"#comment": "A PROTO"},
    {"ProtoDeclare": {"@name": "Slider",
      "ProtoInterface": {"field": [
        {"@name": "period", "@type": "SFTime", "@accessType": "inputOutput", "@value": 4},
        {"@name": "parts", "@type": "MFNode", "@accessType": "initializeOnly"}]},
      "ProtoBody": {"-children": [
        {"Transform": {"@DEF": "Hub", "IS": {"connect": [{"@nodeField": "children", "@protoField": "parts"}]}}},
        {"TimeSensor": {"@DEF": "T", "@loop": true,
          "IS": {"connect": {"@nodeField": "cycleInterval", "@protoField": "period"}}}},
        {"PositionInterpolator": {"@DEF": "P", "@key": [0,1], "@keyValue": [0,0, 0,8, 0,0]}},
        {"ROUTE": {"@fromNode": "T", "@fromField": "fraction_changed", "@toNode": "P", "@toField": "set_fraction"}}],
        "ROUTE": [{"@fromNode": "P", "@fromField": "value_changed", "@toNode": "Hub", "@toField": "translation"}]}}},
    {"ProtoInstance": {"@name": "Slider", "@DEF": "Arm", "fieldValue": [
      {"@name": "period", "@value": 2},
      {"@name": "parts", "-children": [{"Transform": {"@DEF": "T\u00edp", "@translation": [0, 2e0, 0]}}]}]}},
    {"Collision": {"-proxy": {"Transform": {}}, "-metadata": null}},
    {"WorldInfo": {"@DEF": "Info", "@info": ["a", "b\n\"c\\"], "@title": "\"d\""}},
    {"Script": {"@DEF": "S", "field": [{"@name": "n", "@type": "SFInt32", "@accessType": "outputOnly"}],
      "#sourceCode": ["ecmascript: // comment", "function initialize() { n = 7; }"]}}]}}})";

}  // namespace

TEST_CASE("X3D JSON is read with its members in any order") {
  // nlohmann/json sorts the keys, which puts ProtoBody before ProtoInterface.
  const std::string text =
      GENERATE(std::string(armInJson), nlohmann::json::parse(armInJson).dump());
  Simulation simulation(Scene::fromString(text));
  CHECK(listLabels(simulation.scene()) == Labels{"Arm/Hub", "T\u00EDp"});
  CHECK(samplePosition(simulation, "T\u00EDp", 0.5) == glm::dvec3(2, 1, 0));
  CHECK(simulation.field("Info.info") == Value(std::vector<std::string>{"a", "b\n\"c\\"}));
  CHECK(simulation.field("Info.title").string() == "\"d\"");
  CHECK(simulation.field("S.n").integer() == 7);
  CHECK(getGraph(simulation.scene()).documents[0]->findMetadata("title") == "An \"arm\"");
}

TEST_CASE("errors in X3D JSON have a code and a location") {
  const auto [nodes, expected] = GENERATE(table<std::string, std::string>({
      {R"({"Transform": {"@scale": [1, 1]}})", "bad-value 2:18"},
      {R"({"Transform": {"@scale": [1, null, 1]}})", "bad-value 2:18"},
      {R"({"Transform": {"@scal": [1, 1, 1]}})", "unknown-field 2:18"},
      {R"({"Transform": {"@scale": {"x": 1}}})", "syntax 2:17"},
      {R"({"Transform": 1})", "syntax 2:3"},
      {R"({"Transform": {}} {"Group": {}})", "syntax 2:19"},
      {R"({"Transform": {}}]}}} {"a": {"b": {"c": [)", "syntax 2:23"},
  }));
  CAPTURE(nodes);
  CHECK(formatLoadErrors("{\"X3D\": {\"Scene\": {\"-children\": [\n" + nodes + "]}}}") == expected);
}

TEST_CASE("X3D JSON that is truncated at any byte is a syntax error") {
  for (std::size_t size = 1; size < armInJson.size(); size += 3) {
    CAPTURE(size);
    CHECK(captureLoadErrors(std::string(armInJson.substr(0, size)), "a.x3dj").at(0).code ==
          "syntax");
  }
}

}  // namespace orrery::test
