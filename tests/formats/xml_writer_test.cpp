#include "formats/xml/xml_writer.hpp"

#include "formats/loading.hpp"

namespace orrery::test {

TEST_CASE("a scene that is written as XML has the same labels and poses") {
  const auto [text, overrides] = GENERATE(table<std::string, std::vector<FieldOverride>>({
      {addClassicHeader(R"(META "a" "<b>" UNIT length km 1000
        PROTO P [ field SFVec3f at 1 0 0 ] { DEF T Transform { translation IS at } }
        EXTERNPROTO Q [ field SFFloat f ] "http://example.invalid/q" Q { f 1 }
        DEF A P {} DEF B P { at 2 0 0 } DEF C Transform { children USE A })"),
       {{"A.at", "3 0 0"}, {"C.scale", "2 2 2"}}},
      {"<Scene><Transform DEF='A' scale='1 1 1'/><TimeSensor DEF='T' loop='true'/>"
       "<PositionInterpolator DEF='P' key='0 1' keyValue='0 0 0 1 0 0'/>" +
           route("T.fraction_changed", "P.set_fraction") +
           route("P.value_changed", "A.translation") + "</Scene>",
       {{"A.scale", "2 2 2"}}},
      {"<!doctype html><x3d><scene><transform id=a SCALE=1,2,3 "
       "onclick=f()></transform></scene></x3d>"
       "<x3d><scene><transform id='b%#\"' translation='1 0 0'></transform></scene></x3d>",
       {}},
      {R"({"X3D": {"Scene": {"-children": [{"Transform": {"@DEF": "A", "@scale": [1,2,3]}},
        {"Script": {"@DEF": "S", "#sourceCode": ["ecmascript: function initialize() {", "v = new SFVec3f(1 < 2 ? 4 : 0, 0, 0); }"],
          "field": [{"@name": "v", "@type": "SFVec3f", "@accessType": "outputOnly"}]}},
        {"ROUTE": {"@fromNode": "S", "@fromField": "v", "@toNode": "A", "@toField": "translation"}}]}}})",
       {}},
      {R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "A", "translation": [1, 2, 3], "children": [1]}, {"scale": [2, 2, 2]}]})",
       {}},
  }));
  Simulation original(Scene::fromString(text, "test", {.overrides = overrides}));
  REQUIRE(needsXmlConversion(getGraph(original.scene())));
  const std::string xml = writeXml(getGraph(original.scene()));
  CAPTURE(xml);
  Simulation converted(Scene::fromString(xml));
  CHECK_FALSE(needsXmlConversion(getGraph(converted.scene())));
  REQUIRE(listLabels(converted.scene()) == listLabels(original.scene()));
  original.seek(0.5);
  converted.seek(0.5);
  for (std::size_t row = 0; row < original.scene().rowCount(); ++row) {
    CHECK(converted.worldFromLocal(row) == original.worldFromLocal(row));
  }
}

}  // namespace orrery::test
