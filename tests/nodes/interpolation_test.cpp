#include <fmt/format.h>

#include <numbers>

#include "support/event_fixtures.hpp"

namespace orrery::test {

using std::numbers::pi;

TEST_CASE("linear interpolators interpolate between keys and clamp outside them") {
  const auto* scalar = "<ScalarInterpolator DEF='N' key='-1 1 5' keyValue='10 20 0'/>";
  CHECK(sampleInterpolator(scalar, "-7") == Numbers{{10}});
  CHECK(sampleInterpolator(scalar, "0") == Numbers{{15}});
  CHECK(sampleInterpolator(scalar, "4") == Numbers{{5}});
  CHECK(sampleInterpolator(scalar, "9") == Numbers{{0}});
  CHECK(sampleInterpolator("<PositionInterpolator DEF='N' key='0 1' keyValue='0 0 0 4 8 -4'/>",
                           ".25") == Numbers{{1, 2, -1}});
  CHECK(sampleInterpolator("<PositionInterpolator2D DEF='N' key='0 1' keyValue='0 0 4 8'/>",
                           ".25") == Numbers{{1, 2}});
}

TEST_CASE("an interpolator with one key sends that value, and with none sends nothing") {
  CHECK(sampleInterpolator("<ScalarInterpolator DEF='N' key='.5' keyValue='3'/>", "0") ==
        Numbers{{3}});
  CHECK(recordEvents("<ScalarInterpolator DEF='N'/>", "N.value_changed", "0 N.set_fraction 1")
            .empty());
}

TEST_CASE("a repeated key is a jump to the later value") {
  const auto* step = "<ScalarInterpolator DEF='N' key='0 .5 .5 1' keyValue='0 1 10 11'/>";
  CHECK(sampleInterpolator(step, ".25") == Numbers{{.5}});
  CHECK(sampleInterpolator(step, ".5") == Numbers{{10}});
}

TEST_CASE("new keys and values apply from the next fraction") {
  CHECK(recordEvents(
            "<ScalarInterpolator DEF='N' key='0 1' keyValue='0 8'/>", "N.value_changed",
            "0 N.set_fraction .5; 1 N.key 0 .5 1; 2 N.keyValue 0 2 0; 3 N.set_fraction .5") ==
        "0 4; 3 2");
}

TEST_CASE("too few values and descending keys stop a run, unless keepGoing is set") {
  const auto [fields, expected, position] = GENERATE(table<std::string, std::string, double>({
      {"key='0 .5 1' keyValue='0 0 0 4 0 0'", "key-count 2:1", 4},
      {"key='0 .8 .4 1' keyValue='0 0 0 8 0 0 0 0 0 0 0 0'", "key-order 2:1", 7},
  }));
  const std::string scene =
      "<Transform DEF='T'/><TimeSensor DEF='C' loop='true'/>\n"
      "<PositionInterpolator DEF='N' " +
      fields + "/>\n" + route("C.fraction_changed", "N.set_fraction") +
      route("N.value_changed", "T.translation");
  CHECK(formatCodesAndLocations(captureDiagnostics([&] { play(scene); })) == expected);
  auto run = play(scene, {.keepGoing = true});
  CHECK(samplePosition(run, "T", .7) == Numbers{{position, 0, 0}});
}

TEST_CASE("values that an event supplies before the first fraction need not be in the file") {
  CHECK(recordEvents("<ScalarInterpolator DEF='N' key='0 1'/>", "N.value_changed",
                     "0 N.keyValue 0 8; 1 N.set_fraction .5") == "1 4");
}

TEST_CASE("surplus values are ignored") {
  CHECK(sampleInterpolator("<ScalarInterpolator DEF='N' key='0 1' keyValue='0 2 99'/>", "1") ==
        Numbers{{2}});
}

TEST_CASE("OrientationInterpolator takes the shorter arc at constant speed") {
  const Value rotation = sampleInterpolator(
      "<OrientationInterpolator DEF='N' key='0 1' keyValue='0 0 1 0 0 0 1 5'/>", ".25");
  const double angle = (5 - 2 * pi) / 4;
  CHECK(rotateVector(rotation, {1, 0, 0}) == Numbers{{std::cos(angle), std::sin(angle), 0}});
}

TEST_CASE("ColorInterpolator is linear in hue, saturation and value") {
  const auto interpolateColor = [](std::string_view colors, std::string_view fraction) {
    return sampleInterpolator(
        fmt::format("<ColorInterpolator DEF='N' key='0 1' keyValue='{}'/>", colors), fraction);
  };
  CHECK(interpolateColor("1 0 0, 0 1 0", ".5") == Numbers{{1, 1, 0}});
  CHECK(interpolateColor("1 0 0, 0 0 1", ".25") == Numbers{{1, 0, .5}});  // Back through magenta.
  CHECK(interpolateColor("0 0 0, 0 0 1", ".5") ==
        Numbers{{.25, .25, .5}});  // Black takes blue's hue.
}

TEST_CASE("list interpolators have a list for each key") {
  CHECK(sampleInterpolator(
            "<CoordinateInterpolator DEF='N' key='0 1' keyValue='0 0 0 1 1 1, 4 0 0 1 5 1'/>",
            ".25") == Numbers{{1, 0, 0, 1, 2, 1}});
  CHECK(sampleInterpolator(
            "<CoordinateInterpolator2D DEF='N' key='0 1' keyValue='0 0 1 1, 4 0 1 5'/>", ".25") ==
        Numbers{{1, 0, 1, 2}});
  CHECK(sampleInterpolator(
            "<NormalInterpolator DEF='N' key='0 3' keyValue='1 0 0 0 0 1, 0 1 0 0 0 1'/>", "1") ==
        Numbers{{std::sqrt(.75), .5, 0, 0, 0, 1}});
  CHECK(captureErrorCode([] {
          sampleInterpolator("<CoordinateInterpolator2D DEF='N' key='0 1' keyValue='0 0 1 1 2 2'/>",
                             "0");
        }) == "key-count");
}

TEST_CASE("EaseInEaseOut speeds up, holds its speed, and slows down") {
  const auto sampleEase = [](std::string_view easing, std::string_view fraction) {
    return sampleInterpolator(
        fmt::format("<EaseInEaseOut DEF='N' key='0 1' easeInEaseOut='{}'/>", easing), fraction,
        "modifiedFraction_changed");
  };
  // Ramps of 0.2 and 0.4 need a top speed of 1 / 0.7.
  CHECK(sampleEase("0 .2, .4 0", ".1") == Numbers{{.1 * .1 / (2 * .2) / .7}});
  CHECK(sampleEase("0 .2, .4 0", ".5") == Numbers{{(.1 + .3) / .7}});
  CHECK(sampleEase("0 .2, .4 0", ".8") == Numbers{{1 - .2 * .2 / (2 * .4) / .7}});
  CHECK(sampleEase("0 3, 3 0", ".25") == Numbers{{.125}});
  CHECK(sampleEase("0 .5, 0 0", "1") == Numbers{{1}});
  CHECK(sampleEase("0 -1, 0 0", ".3") == Numbers{{.3}});
}

// Halfway along a Hermite segment: the mean of its ends, plus (leaving - arriving) / 8.
TEST_CASE("a spline's tangents follow its neighbours, velocities and closure") {
  const auto [fields, fraction, expected] = GENERATE(table<std::string, std::string, double>({
      {"key='0 1' keyValue='0 8'", ".25", 8 * (3. / 16 - 2. / 64)},
      {"key='0 1 2' keyValue='0 2 8'", ".5", 1 + (0 - 4.) / 8},
      {"key='0 1 4' keyValue='0 2 8'", ".5", 1 + (0 - 4 * 1.5) / 8},
      {"key='0 1 4' keyValue='0 2 8'", "2.5", 5 + (4 * .5 - 0) / 8},
      {"key='0 1 2' keyValue='0 2 8' keyVelocity='1 2 3'", "1.5", 5 + (2. - 3) / 8},
      {"key='0 1 2' keyValue='0 2 8' keyVelocity='1 3'", "1.5", 5 + (4. - 3) / 8},
      {"key='0 1 2' keyValue='0 2 8' keyVelocity='1 -3' normalizeVelocity='true'", "1.5",
       5 + (4. + 8) / 8},
      {"key='0 1 2 3' keyValue='0 4 -2 0' closed='true'", ".5", 2 + (3. + 1) / 8},
      {"key='0 1 2 3' keyValue='0 4 -2 1' closed='true'", ".5", 2 + (0. + 1) / 8},
  }));
  CAPTURE(fields);
  CHECK(sampleInterpolator("<SplineScalarInterpolator DEF='N' " + fields + "/>", fraction) ==
        Numbers{{expected}});
}

TEST_CASE("spline positions are splines in each coordinate") {
  CHECK(sampleInterpolator(
            "<SplinePositionInterpolator DEF='N' key='0 1 2' keyValue='0 0 0 2 0 1 8 16 0'/>",
            ".5") == Numbers{{.5, -1, .5}});
  CHECK(sampleInterpolator(
            "<SplinePositionInterpolator2D DEF='N' key='0 1 2' keyValue='0 0 2 0 8 16'/>", ".5") ==
        Numbers{{.5, -1}});
}

TEST_CASE("about one axis, squad is a cubic in the angle") {
  // The middle key's control angle is 0.4 - ((0 - 0.4) + (1.6 - 0.4)) / 4 = 0.2.
  const Value rotation = sampleInterpolator(
      "<SquadOrientationInterpolator DEF='N' key='0 1 2' keyValue='0 0 1 0 0 0 1 .4 0 0 1 1.6'/>",
      ".5");
  CHECK(rotation == Numbers{{0, 0, 1, (.2 + .1) / 2}});
  // Closed, the first key's is 0 - (1 + 0.4) / 4, and the second's 0.4 - (-0.4 + 0.6) / 4.
  const Value closed = sampleInterpolator(
      "<SquadOrientationInterpolator DEF='N' closed='true' key='0 1 2 3' "
      "keyValue='0 0 1 0 0 0 1 .4 0 0 1 1 0 0 1 0'/>",
      ".5");
  CHECK(closed == Numbers{{0, 0, 1, (.2 + (-.35 + .35) / 2) / 2}});
}

std::string makeNurbsXml(std::string_view kind, std::string_view fields, std::string_view points) {
  return fmt::format(
      "<Nurbs{0}Interpolator DEF='N' {1}>"
      "<Coordinate DEF='Points' containerField='controlPoint' point='{2}'/></Nurbs{0}Interpolator>",
      kind, fields, points);
}

TEST_CASE("a NURBS curve without knots is a Bezier curve through its end points") {
  const std::string arch = makeNurbsXml("Position", "", "0 0 0, 1 2 0, 4 0 0");
  CHECK(sampleInterpolator(arch, "0") == Numbers{{0, 0, 0}});
  CHECK(sampleInterpolator(arch, ".5") == Numbers{{1.5, 1, 0}});
  CHECK(sampleInterpolator(arch, "7") == Numbers{{4, 0, 0}});
}

TEST_CASE("a NURBS fraction spans the domain of the knots") {
  // A uniform quadratic B-spline passes through the midpoints of its control polygon.
  const std::string curve =
      makeNurbsXml("Position", "knot='0 1 2 3 4 5 6'", "0 0 0 2 0 0 2 2 0 0 2 4");
  CHECK(sampleInterpolator(curve, "0") == Numbers{{1, 0, 0}});
  CHECK(sampleInterpolator(curve, ".5") == Numbers{{2, 1, 0}});
  CHECK(sampleInterpolator(curve, "1") == Numbers{{1, 2, 2}});
}

TEST_CASE("NURBS weights make an exact circle, and the orientation follows its tangent") {
  const auto* weights = "weight='1 0.7071067811865476 1'";
  const auto* corner = "1 0 0, 1 0 1, 0 0 1";
  const glm::dvec3 point =
      sampleInterpolator(makeNurbsXml("Position", weights, corner), ".3").vec3();
  CHECK(glm::length(point) == Approx(1).epsilon(1e-14));
  CHECK(rotateVector(sampleInterpolator(makeNurbsXml("Orientation", weights, corner), ".3"),
                     {0, 0, 1}) == Numbers{{-point.z, 0, point.x}});
}

TEST_CASE("a NURBS curve follows its control points as they move") {
  CHECK(recordEvents(makeNurbsXml("Position", "order='2'", "0 0 0 2 0 0"), "N.value_changed",
                     "0 N.set_fraction .5; 1 Points.point 0 0 0 0 6 0; 2 N.set_fraction .5") ==
        "0 1 0 0; 2 0 3 0");
}

TEST_CASE("replacing the controlPoint node is an error") {
  CHECK(captureErrorCode([] {
          recordEvents(makeNurbsXml("Position", "", "") + "<Coordinate DEF='Other'/>",
                       "N.value_changed", "1 N.controlPoint Other");
        }) == "unsupported");
}

TEST_CASE("a NURBS curve requires as many points as its order") {
  CHECK(formatCodesAndLocations(captureDiagnostics([] {
          sampleInterpolator(makeNurbsXml("Position", "\norder='4'", "0 0 0 1 0 0"), "0");
        })) == "bad-value 2:1");
}

TEST_CASE("a NURBS surface gives a position and a normal") {
  // The saddle z = xy.
  const std::string saddle =
      makeNurbsXml("Surface", "uOrder='2' vOrder='2' uDimension='2' vDimension='2'",
                   "0 0 0, 1 0 0, 0 1 0, 1 1 1");
  CHECK(sampleInterpolator(saddle, "1 .5", "position_changed") == Numbers{{1, .5, .5}});
  CHECK(sampleInterpolator(saddle, "1 .5", "normal_changed") ==
        Numbers{{-1. / 3, -2. / 3, 2. / 3}});
}

}  // namespace orrery::test
