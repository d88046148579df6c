#include <fmt/format.h>

#include "support/event_fixtures.hpp"

namespace orrery::test {

constexpr double equatorRadius = 6378137;
constexpr double poleRadius = equatorRadius * (1 - 1 / 298.257223563);
constexpr double micrometre = 1e-6;

glm::dmat4 computeGeoPose(std::string_view fields, std::string_view children = "",
                          std::string_view type = "GeoLocation") {
  return play(fmt::format("<{0} DEF='N' {1}>{2}</{0}>", type, fields, children))
      .worldFromLocal("N");
}

TEST_CASE("a GeoLocation has X east, Y up and Z south") {
  const glm::dmat4 expected({-1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, -1, 0},
                            {0, equatorRadius + 5, 0, 1});
  CHECK(computeMaxAbsDifference(computeGeoPose("geoCoords='0 90 5'"), expected) < micrometre);
  CHECK(computeMaxAbsDifference(
            computeGeoPose(R"(geoSystem='"GD" "longitude_first"' geoCoords='90 0 5')"), expected) <
        micrometre);
  CHECK(computeMaxAbsDifference(computeGeoPose(R"(geoSystem='"GC"' geoCoords='0 6378142 0')"),
                                expected) < micrometre);
}

TEST_CASE("the Earth is the ellipsoid that geoSystem names") {
  CHECK(computeGeoPose("geoCoords='90 0 0'")[3].z == Approx(poleRadius).epsilon(1e-14));
  CHECK(computeGeoPose(R"(geoSystem='"GD" "IN"' geoCoords='90 0 0')")[3].z ==
        Approx(6378388 * (1 - 1. / 297)).epsilon(1e-14));
}

TEST_CASE("UTM measures from a zone's central meridian") {
  // The meridian of WGS 84 is 4984944.378 m long from the equator to 45 degrees.
  const double northing = 0.9996 * 4984944.378;
  const auto computeUtmPose = [](std::string_view keywords, double first, double second) {
    return computeGeoPose(
        fmt::format(R"(geoSystem='"UTM" {}' geoCoords='{} {} 7')", keywords, first, second));
  };
  CHECK(computeMaxAbsDifference(computeUtmPose(R"("Z32" "N")", northing, 5e5),
                                computeGeoPose("geoCoords='45 9 7'")) < 1e-3);
  CHECK(computeMaxAbsDifference(computeUtmPose(R"("Z1" "S" "easting_first")", 5e5, 1e7 - northing),
                                computeGeoPose("geoCoords='-45 -177 7'")) < 1e-3);
}

TEST_CASE("a GeoOrigin is subtracted, and can rotate its up vector to Y") {
  CHECK(glm::dvec3(computeGeoPose("geoCoords='0 0 5'", "<GeoOrigin/>")[3]) == Numbers{{5, 0, 0}});
  glm::dmat4 raised(1);
  raised[3].y = 5;
  CHECK(computeMaxAbsDifference(computeGeoPose("geoCoords='50 8 5'",
                                               "<GeoOrigin geoCoords='50 8 0' rotateYUp='true'/>"),
                                raised) < micrometre);
}

TEST_CASE("a GeoLocation follows its coordinates and its origin") {
  auto run = simulateWithEvents("<GeoLocation DEF='N'><GeoOrigin DEF='O'/></GeoLocation>",
                                "1 N.geoCoords 0 0 9; 2 O.geoCoords 0 0 2");
  CHECK(samplePosition(run, "N", 1) == Numbers{{9, 0, 0}});
  CHECK(samplePosition(run, "N", 2) == Numbers{{7, 0, 0}});
}

TEST_CASE("a GeoTransform acts along the axes at its centre") {
  CHECK(computeGeoPose("geoCenter='50 8 0'", "", "GeoTransform") == glm::dmat4(1));
  // At 0 0, east is +Y and up is +X. Doubling heights moves the Earth's centre down by a radius.
  const glm::dmat4 expected({2, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}, {-equatorRadius, 3, 0, 1});
  CHECK(computeMaxAbsDifference(
            computeGeoPose("translation='3 0 0' scale='1 2 1' rotation='0 1 0 1.5707963267948966'",
                           "", "GeoTransform"),
            expected) < micrometre);
}

TEST_CASE("a GeoViewpoint's orientation is relative to the ground") {
  const glm::dmat4 down =
      computeGeoPose("orientation='1 0 0 -1.5707963267948966'", "", "GeoViewpoint");
  CHECK(glm::dvec3(down[3]) == Numbers{{equatorRadius + 1e5, 0, 0}});
  CHECK(glm::dvec3(-down[2]) == Numbers{{-1, 0, 0}});
}

TEST_CASE("a GeoPositionInterpolator follows the surface of the Earth") {
  const std::string path =
      "<GeoPositionInterpolator DEF='N' key='0 3' keyValue='0 0 0, 0 90 300'><GeoOrigin/>"
      "</GeoPositionInterpolator>";
  const double radius = equatorRadius + 100;
  CHECK(sampleInterpolator(path, "1", "geovalue_changed") == Numbers{{0, 30, 100}, micrometre});
  CHECK(sampleInterpolator(path, "1") ==
        Numbers{{radius * std::sqrt(.75) - equatorRadius, radius / 2, 0}, micrometre});
}

TEST_CASE("a GeoPositionInterpolator can drive a Transform and a GeoLocation at once") {
  auto run = simulateWithEvents(
      "<Transform DEF='T'/><GeoLocation DEF='G'/>" +
      makeAnimationXml("T.translation", "GeoPositionInterpolator", "0 0 0 0 0 10", 10) +
      route("Path.geovalue_changed", "G.geoCoords"));
  CHECK(samplePosition(run, "T", 4) == Numbers{{equatorRadius + 4, 0, 0}, micrometre});
  CHECK(samplePosition(run, "G", 4) == Numbers{{equatorRadius + 4, 0, 0}, micrometre});
}

TEST_CASE("a GeoProximitySensor's box is level with the ground at its centre") {
  const std::string viewer = "<GeoViewpoint position='40 30 400'/>";
  auto run = simulateWithEvents(
      viewer + "<GeoProximitySensor DEF='N' geoCenter='40 30 0' size='1 1000 1'/>");
  CHECK(run.field("N.geoCoord_changed") == Numbers{{40, 30, 400}, micrometre});
  CHECK(recordEvents(viewer + "<GeoProximitySensor DEF='N' center='40 30 0' size='1000 1 1000'/>",
                     "N.isActive")
            .empty());
}

TEST_CASE("an invalid geoSystem or latitude is an error at its field") {
  const auto [fields, expected] = GENERATE(table<std::string, std::string>({
      {R"(geoSystem='"GD" "XX"')", "bad-value 2:1"},
      {R"(geoSystem='"UTM"')", "bad-value 2:1"},
      {R"(geoSystem='"GD" "WGS84"')", "unsupported 2:1"},
      {"geoCoords='-122 37 0'", "bad-value 2:1"},
  }));
  CHECK(formatCodesAndLocations(captureDiagnostics([&] { computeGeoPose("\n" + fields); })) ==
        expected);
}

}  // namespace orrery::test
