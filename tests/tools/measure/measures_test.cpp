#include <cmath>
#include <nlohmann/json.hpp>

#include "tools/measure/measure_scenes.hpp"

namespace orrery::test {
namespace {

Approx approximate(double expected, double relativeError = 1e-9) {
  return Approx(expected).epsilon(relativeError).margin(relativeError);
}

/// A Script moves Box on a circle of radius 3, with a period that no timer has.
Scene makeScriptedCircleScene() {
  return parseScene(R"(<Transform DEF='Box'/><TimeSensor DEF='Clock' loop='true'/>
    <Script DEF='Move'><field name='tick' type='SFTime' accessType='inputOnly'/>
    <field name='position' type='SFVec3f' accessType='outputOnly'/><![CDATA[ecmascript:
      function tick(t) { position = new SFVec3f(3 * Math.cos(t), 3 * Math.sin(t), 0); }]]></Script>)" +
                    route("Clock.time", "Move.tick") + route("Move.position", "Box.translation"));
}

}  // namespace

TEST_CASE("each measure of uniform circular motion equals its closed form, also at 1 AU") {
  const double offset = GENERATE(0.0, astronomicalUnit);
  const double time = GENERATE(0.0, 0.3, 1.0, 4.0, 1001.7);
  const Options options{.fps = {GENERATE(60.0, 0.1)}};
  CAPTURE(offset, time, options.fps.frames);
  const Scene scene = makeCircleScene(offset);
  const auto measure = [&](const std::string& text) {
    return measureAt(scene, text, time, options);
  };
  const double rate = fullTurn / 4;
  CHECK(measure("x(Tip, Hub)") == approximate(2 * std::cos(rate * time)));
  CHECK(measure("x(Tip)") == approximate(offset + 2 * std::cos(rate * time), 1e-12));
  CHECK(measure("y(Tip)") == 0);
  CHECK(measure("z(Tip)") == approximate(-2 * std::sin(rate * time)));
  CHECK(measure("distance(Tip, Hub)") == approximate(2, 1e-14));
  CHECK(measure("speed(Tip)") == approximate(2 * rate));
  CHECK(measure("speed(Tip, Arm)") == 0);
  CHECK(measure("acceleration(Tip)") == approximate(2 * rate * rate, 1e-6));
  CHECK(measure("angular_speed(Tip)") == approximate(rate));
  CHECK(measure("aim_error(Tip, -x, Hub)") == approximate(0));
  CHECK(measure("aim_error(Tip, z, Hub)") == approximate(fullTurn / 4));
  CHECK(measure("period(Tip)") == 4);
  CHECK(measure("field(ArmrotationClock.cycleInterval)") == 4);
  if (time < 10) CHECK(measure("path_length(Tip)") == approximate(2 * rate * time, 1e-8));
}

TEST_CASE("derivatives of a loop keep their accuracy decades after frame 0") {
  const double time = GENERATE(1e4 + 0.3, 3.15e7 + 0.3, 8.2e8 + 0.3);
  const Scene scene =
      parseScene("<Transform DEF='Arm'><Transform DEF='Tip' translation='2 0 0'/></Transform>" +
                 makeRotation("Arm", 2.9));
  const double rate = fullTurn / 2.9;
  CHECK(measureAt(scene, "speed(Tip)", time) == approximate(2 * rate));
  CHECK(measureAt(scene, "acceleration(Tip)", time) == approximate(2 * rate * rate, 1e-6));
}

TEST_CASE("a derivative at a time with too few digits is an error") {
  const Scene scene = parseScene(
      "<Transform DEF='Box'/>" +
      makeAnimation("Box", "translation", "loop='true' stopTime='9e7'", "0 1", "0 0 0 1 0 0"));
  CHECK(captureErrorCode([&] { (void)measureAt(scene, "speed(Box)", 8e7 + 0.3); }) ==
        "undefined-measure");
  CHECK(measureAt(scene, "speed(Box)", 0.3, {.epoch = 8e7}) == approximate(1));
}

TEST_CASE("the speed at periapsis is right for an eccentricity near 1") {
  const double eccentricity = GENERATE(0.99, 0.999, 0.9999);
  const Scene scene =
      parseScene(fmt::format("<Transform DEF='P'><KeplerTranslation semiMajorAxis='10' period='7' "
                             "eccentricity='{}'/></Transform>",
                             eccentricity));
  const double expected = fullTurn / 7 * 10 * std::sqrt((1 + eccentricity) / (1 - eccentricity));
  CHECK(measureAt(scene, "speed(P)", GENERATE(0.0, 7.0)) == approximate(expected, 1e-5));
}

TEST_CASE("a corner before a short key interval has the speed of that interval") {
  const Scene scene = parseScene("<Transform DEF='Box'/>" +
                                 makeAnimation("Box", "translation", "cycleInterval='10'",
                                               "0 0.5 0.5001 1", "0 0 0 5 0 0 5 1 0 5 1 0"));
  CHECK(measureAt(scene, "speed(Box)", 5) == approximate(1000, 1e-6));
}

TEST_CASE("a Kepler orbit at 1 AU obeys the vis-viva equation and the inverse-square law") {
  constexpr double eccentricity = 0.3;
  constexpr double year = 31'558'150;
  const Scene scene =
      parseScene(fmt::format("<Transform DEF='Planet'><KeplerTranslation semiMajorAxis='{}' "
                             "eccentricity='{}' period='{}'/></Transform>",
                             astronomicalUnit, eccentricity, year));
  const double parameter = std::pow(astronomicalUnit, 3) * std::pow(fullTurn / year, 2);
  const double time = GENERATE(0.0, 1e6, 2.2e7);
  const double radius = measureAt(scene, "distance(Planet, world)", time);
  CHECK(measureAt(scene, "speed(Planet)", time) ==
        approximate(std::sqrt(parameter * (2 / radius - 1 / astronomicalUnit))));
  CHECK(measureAt(scene, "acceleration(Planet)", time) ==
        Approx(parameter / (radius * radius)).epsilon(1e-6));
  CHECK(measureAt(scene, "period(Planet)") == year);
  CHECK(measureAt(scene, "path_length(Planet)", year) ==
        approximate(4 * astronomicalUnit * std::comp_ellint_2(eccentricity), 1e-8));
}

TEST_CASE("a space that rotates adds its own motion") {
  // Seen from Arm, a fixed point 5 m from its axis circles at Arm's rate.
  const Scene scene = parseScene(
      "<Transform DEF='Arm'/><Transform DEF='Post' translation='5 1 0'/>" + makeRotation("Arm", 4));
  const double rate = fullTurn / 4;
  CHECK(measureAt(scene, "speed(Post, Arm)", 0.7) == approximate(5 * rate));
  CHECK(measureAt(scene, "acceleration(Post, Arm)", 0.7) == approximate(5 * rate * rate, 1e-6));
  CHECK(measureAt(scene, "angular_speed(Post, Arm)", 0.7) == approximate(rate));
  CHECK(measureAt(scene, "period(Post, Arm)") == 4);
  CHECK(measureAt(scene, "speed(Post)", 0.7, {.space = "Arm"}) == approximate(5 * rate));
}

TEST_CASE("scales and mirrors do not change the angular speed") {
  const Scene scene =
      parseScene("<Transform DEF='Arm' scale='-1 2 5'/>" + makeRotation("Arm", 4) +
                 makeAnimation("Arm", "scale", "loop='true'", "0 0.5 1", "-1 2 5, -3 1 2, -1 2 5"));
  CHECK(measureAt(scene, "angular_speed(Arm)", 0.3) == approximate(fullTurn / 4));
}

TEST_CASE("corners and jumps do not disturb derivatives") {
  const Scene triangle =
      parseScene("<Transform DEF='Box'/>" + makeAnimation("Box", "translation",
                                                          "cycleInterval='2' loop='true'",
                                                          "0 0.5 1", "0 0 0, 3 0 0, 0 0 0"));
  const Scene sawtooth =
      parseScene("<Transform DEF='Box'/>" +
                 makeAnimation("Box", "translation", "loop='true'", "0 1", "0 0 0, 3 0 0"));
  for (const Scene& scene : {triangle, sawtooth}) {
    for (const double time : {0.0, 0.9999, 1.0, 1.0001, 1.00033, 2.0}) {
      CAPTURE(time);
      CHECK(measureAt(scene, "speed(Box)", time) == approximate(3));
      CHECK(measureAt(scene, "acceleration(Box)", time) == 0);
    }
  }
  CHECK(measureAt(triangle, "path_length(Box)", 3.5, {.fps = {0.3}}) == approximate(10.5, 1e-7));
}

TEST_CASE("an HAnim joint is measured at its center") {
  const Scene scene = parseScene(
      "<HAnimHumanoid><HAnimJoint DEF='Hip' containerField='skeleton' center='0 1 0'>"
      "<HAnimJoint DEF='Knee' center='3 1 4'/></HAnimJoint></HAnimHumanoid>" +
      makeRotation("Hip", 4));
  CHECK(measureAt(scene, "y(Hip)", 0.5) == approximate(1));
  CHECK(measureAt(scene, "distance(Hip, Knee)", 0.5) == approximate(5));
  CHECK(measureAt(scene, "speed(Knee)", 0.5) == approximate(5 * fullTurn / 4));
}

TEST_CASE("a period is the shortest time after which the pose repeats") {
  const std::string rows =
      "<Transform DEF='A'><Transform DEF='B' translation='1 0 0'/></Transform>";
  CHECK(measureAt(parseScene(rows + makeRotation("A", 12, 6)), "period(A)") == 2);
  CHECK(measureAt(parseScene(rows + makeRotation("A", 5000)), "period(A)") == 5000);
  CHECK(measureAt(parseScene(rows + makeRotation("A", 36.5) + makeRotation("B", 2.9)),
                  "period(B)") == approximate(1058.5));
  const auto captureCode = [](const Scene& scene, const std::string& measure) {
    return captureErrorCode([&] { measureAt(scene, measure); });
  };
  CHECK(captureCode(parseScene(rows), "period(A)") == "undefined-measure");
  CHECK(captureCode(makeRampScene(), "period(Box)") == "undefined-measure");
  CHECK(
      captureCode(parseScene(rows + makeRotation("A", 1) + makeRotation("B", std::numbers::sqrt2)),
                  "period(B)") == "undefined-measure");
}

TEST_CASE("motion that a Script computes is measured from its frames") {
  const Scene scene = makeScriptedCircleScene();
  const Options options{.fps = {10}};
  CHECK(measureAt(scene, "speed(Box)", 2, options) == approximate(3, 1e-5));
  CHECK(measureAt(scene, "acceleration(Box)", 2, options) == approximate(3, 1e-5));
  CHECK(measureAt(scene, "path_length(Box)", 2, options) == approximate(6, 1e-3));
  CHECK(measureAt(scene, "period(Box)", 0, options) == approximate(fullTurn, 1e-4));
}

TEST_CASE("a summary finds extrema between frames") {
  const Scene scene = makeCircleScene(0);
  const auto summaries = summarizeMeasures(scene, std::array<std::string, 1>{"z(Tip)"},
                                           {.fps = {0.7}}, {.duration = 9});
  CHECK(summaries[0].min == approximate(-2, 1e-12));
  CHECK(summaries[0].minTime == approximate(1, 1e-6));
  CHECK(summaries[0].max == approximate(2, 1e-12));
  CHECK(summaries[0].maxTime == approximate(3, 1e-6));
}

TEST_CASE("an invalid measure is an error") {
  const Scene scene = makeCircleScene(0);
  const auto [measure, code] = GENERATE(table<std::string, std::string>({
      {"sped(Tip)", "bad-measure"},
      {"speed", "bad-measure"},
      {"speed()", "bad-measure"},
      {"distance(Tip)", "bad-measure"},
      {"aim_error(Tip, w, Hub)", "bad-measure"},
      {"x('Tip)", "bad-measure"},
      {"field(Tip.translation)", "bad-measure"},
      {"field(Tip.translation.r)", "bad-measure"},
      {"x(Top)", "unknown-name"},
      {"aim_error(Arm, x, Hub)", "undefined-measure"},
      {"field(ArmrotationKeys.key.5)", "undefined-measure"},
  }));
  CAPTURE(measure);
  CHECK(captureErrorCode([&] { measureAt(scene, measure); }) == code);
}

TEST_CASE("measure writes a column for each measure, and takes units, dates and overrides") {
  CHECK(
      runShell("orrery measure scenes/pivots.x3d 'x(Grow, world)' 'field(Grow.scale.y)' --step "
               "500ms --end 1s")
          .out ==
      "frame,time,\"x(Grow, world)\",field(Grow.scale.y)\n0,0,3,1\n1,0.5,3.25,1.25\n2,1,3.5,1.5\n");
  CHECK(runShell("orrery measure scenes/pivots.x3d 'x(Grow)' --epoch 2000-01-01T12:00:04Z --at "
                 "2000-01-01T07:00:05-05")
            .out == "frame,time,x(Grow)\n60,1,3.5\n");
  const auto summary =
      nlohmann::json::parse(runShell("orrery measure scenes/solar_system.x3d 'period(Earth)' --set "
                                     "Year.cycleInterval=20 --summary --json")
                                .out);
  CHECK(
      summary ==
      nlohmann::json::parse(
          R"JSON([{"measure": "period(Earth)", "min": 20, "minTime": 0, "max": 20, "maxTime": 0, "mean": 20}])JSON"));
}

}  // namespace orrery::test
