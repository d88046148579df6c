// Nodes and fields of X3DOM and Castle Game Engine.
#include <fmt/format.h>

#include <numbers>

#include "support/event_fixtures.hpp"

namespace orrery::test {

TEST_CASE("STEP keeps each value until the next key") {
  const auto sampleStep = [](std::string_view type, std::string_view values,
                             std::string_view fraction) {
    return sampleInterpolator(
        fmt::format("<{}Interpolator DEF='N' interpolation='STEP' key='0 .1 1' keyValue='{}'/>",
                    type, values),
        fraction);
  };
  CHECK(sampleStep("Scalar", "1 2 3", ".0999") == Numbers{{1}});
  CHECK(sampleStep("Scalar", "1 2 3", "0.09999999999999999") == Numbers{{2}});
  CHECK(sampleStep("Scalar", "1 2 3", "1") == Numbers{{3}});
  CHECK(sampleStep("Color", "1 0 0 0 1 0 0 0 1", ".5") == Numbers{{0, 1, 0}});
  CHECK(sampleStep("Orientation", "1 0 0 1 0 1 0 2 0 0 1 3", ".5") == Numbers{{0, 1, 0, 2}});
  CHECK(sampleStep("Vector", "1 2 3 4 5 6", "0.09999999999999999") == Numbers{{3, 4}});
}

// At the middle of a Hermite segment of length d: the mean of its ends + d (out - in) / 8.
TEST_CASE("CUBICSPLINE scales its tangents by the key interval and by duration") {
  CHECK(sampleInterpolator("<ScalarInterpolator DEF='N' interpolation='CUBICSPLINE' duration='3' "
                           "key='0 .5 1' keyValue='9 0 9, 9 2 4, -4 6 9'/>",
                           ".75") == Numbers{{4 + 1.5 * (4 + 4) / 8}});
  CHECK(sampleInterpolator("<VectorInterpolator DEF='N' interpolation='CUBICSPLINE' key='0 2' "
                           "keyValue='9 9 0 1 4 0, 0 8 2 1 9 9'/>",
                           "1") == Numbers{{1 + 2. * 4 / 8, 1 - 2. * 8 / 8}});
  CHECK(sampleInterpolator(
            "<ScalarInterpolator DEF='N' interpolation='CUBICSPLINE' key='0' keyValue='1 2 3'/>",
            "1") == Numbers{{2}});
}

TEST_CASE("keyValueQuaternions are normalised, and a spline interpolates their components") {
  CHECK(sampleInterpolator("<OrientationInterpolator DEF='N' keyValueQuaternions='true' key='0 1' "
                           "keyValue='0 0 0 2, 0 0 3 3'/>",
                           ".5") == Numbers{{0, 0, 1, std::numbers::pi / 4}});
  // z is 1/2 + 2/8 and w is 1/2.
  CHECK(
      sampleInterpolator(
          "<OrientationInterpolator DEF='N' keyValueQuaternions='true' interpolation='CUBICSPLINE' "
          "key='0 1' keyValue='0 0 0 0 0 0 0 1 0 0 2 0, 0 0 0 0 0 0 1 0 0 0 0 0'/>",
          ".5") == Numbers{{0, 0, 1, 2 * std::atan2(.75, .5)}});
}

TEST_CASE("RGB interpolates a colour's components") {
  CHECK(sampleInterpolator(
            "<ColorInterpolator DEF='N' RGB='true' key='0 1' keyValue='1 0 0 0 1 0'/>", ".5") ==
        Numbers{{.5, .5, 0}});
}

TEST_CASE("an unknown interpolation or missing tangents are errors") {
  const auto listDiagnostics = [](std::string_view interpolation) {
    return formatCodesAndLocations(captureDiagnostics([&] {
      sampleInterpolator(
          fmt::format(
              "\n<ScalarInterpolator DEF='N' key='0 1' keyValue='0 1'\ninterpolation='{}'/>",
              interpolation),
          "0");
    }));
  };
  CHECK(listDiagnostics("BEZIER") == "bad-value 3:1");
  CHECK(listDiagnostics("CUBICSPLINE") == "key-count 2:1");
}

TEST_CASE("a MatrixTransform is a row whose matrix can receive events") {
  auto run = simulateWithEvents(
      "<MatrixTransform DEF='M' matrix='0 1 0 0 -1 0 0 0 0 0 1 0 0 0 3 1'><Transform DEF='T' "
      "translation='2 0 0'/></MatrixTransform>",
      "1 M.matrix 2 0 0 0 0 1 0 0 0 0 1 0 1 0 0 1");
  CHECK(samplePosition(run, "M", 0) == Numbers{{0, 0, 3}});
  CHECK(samplePosition(run, "T", 0) == Numbers{{0, 2, 3}});
  CHECK(samplePosition(run, "T", 1) == Numbers{{5, 0, 0}});
  CHECK(play("<MatrixTransform DEF='M'/>").worldFromLocal("M") == glm::dmat4(1));
}

TEST_CASE("a projective matrix is an error only for the rows below it") {
  const auto* scene =
      "<MatrixTransform\nmatrix='1 0 0 5 0 1 0 0 0 0 1 0 0 0 0 1'/><Transform DEF='T'/>";
  CHECK(formatCodesAndLocations(captureDiagnostics([&] { play(scene); })) == "bad-value 2:1");
  CHECK_NOTHROW(play(scene, {.nodes = {"T"}}));
}

}  // namespace orrery::test
