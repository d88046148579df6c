#include <random>

#include "comparison_fixtures.hpp"
#include "tools/compare/tolerance.hpp"

namespace orrery::test {

TEST_CASE("an orbit by center moves like the same orbit by a nested Transform") {
  const std::string keyValue = "0 1 0 0 0 1 0 3";
  const std::string centred = "<Transform DEF='Earth' translation='10 0 0' center='-10 0 0'/>" +
                              drive("Earth", "rotation", keyValue);
  const std::string nested =
      "<Transform DEF='Orbit'><Transform><Transform DEF='Earth' translation='10 0 0'/>"
      "</Transform></Transform>" +
      drive("Orbit", "rotation", keyValue);
  const Comparison earth = compareNodes(centred, nested, {.play = {.nodes = {"Earth"}}});
  CHECK(earth.alike());
  CHECK(earth.times == 121);

  const Comparison all = compareNodes(centred, nested);
  CHECK_FALSE(all.alike());
  CHECK(all.differingRows == 0);
  CHECK(all.sides[1].unpaired == std::vector<std::string>{"Orbit", "Transform#1"});
  CHECK(compareNodes(centred, nested, {.named = true}).sides[1].unpaired ==
        std::vector<std::string>{"Orbit"});
}

TEST_CASE("the cause is the topmost row that differs, and its descendants are counted") {
  const Comparison result = compareNodes(makeArmXml(1), makeArmXml(1.25));
  REQUIRE(result.causes.size() == 1);
  CHECK(result.causes[0].node == "Arm");
  CHECK(result.causes[0].descendants == 2);
  CHECK(result.causes[0].locations.at(1).line == 2);
  CHECK(result.first->moment.frame == 1);
  CHECK(result.worst->node == "Finger");
  CHECK(result.worst->moment.time == 2);
  // Chords of a quarter radian, at 4 m and at 1 m further out.
  CHECK(result.worst->offset == Approx(2 * 4 * std::sin(0.125)));
  CHECK(result.worst->distance == Approx(2 * 5 * std::sin(0.125)));
  CHECK(*result.worst->angle == Approx(0.25));
  CHECK_THAT(toString(result), ContainsSubstring("test.x3d:2:1"));
}

TEST_CASE("a row that differs before its parent does is a cause of its own") {
  const Comparison result =
      compareNodes(makeArmXml(1), replaceAll(makeArmXml(2), "'3 0 0'", "'3 1 0'"));
  REQUIRE(result.causes.size() == 2);
  CHECK(result.causes[0].node == "Hand");
  CHECK(result.causes[0].descendants == 1);
  CHECK(result.causes[1].node == "Arm");
}

TEST_CASE("an explicit tolerance for positions grows with the distance from the world origin") {
  const auto isAlike = [](std::string_view a, std::string_view b, double radius = 1) {
    return compareNodes(fmt::format("<Transform {}/>", a), fmt::format("<Transform {}/>", b),
                        {.tolerance = 1e-3, .radius = radius})
        .alike();
  };
  CHECK(isAlike("", "translation='0.0009 0 0'"));
  CHECK_FALSE(isAlike("", "translation='0.0011 0 0'"));
  CHECK(isAlike("translation='1000 0 0'", "translation='1000 0.9 0'"));
  CHECK_FALSE(isAlike("translation='1000 0 0'", "translation='1000 1.1 0'"));
  CHECK_FALSE(isAlike("translation='1e200 0 0'", "translation='-1e200 0 0'"));
  CHECK(isAlike("", "rotation='1 1 1 0.0009'"));
  CHECK_FALSE(isAlike("", "rotation='1 1 1 0.0011'"));
  CHECK(isAlike("", "rotation='1 1 1 0.0011'", 0.5));
  CHECK(isAlike("", "scale='-1 1 1'", 0));
  CHECK_FALSE(isAlike("translation='1000 0 0'", "translation='1000 0 0' rotation='0 1 0 0.01'"));
}

TEST_CASE("no point within the radius moves further than the reported distance") {
  std::mt19937 random(3);
  std::normal_distribution<double> normal;
  for (int trial = 0; trial < 30; ++trial) {
    Pose change{};
    for (double& number : change) number = normal(random);
    double maxDistance = 0;
    for (int i = 0; i < 2000; ++i) {
      const glm::dvec3 point =
          2.0 * glm::normalize(glm::dvec3{normal(random), normal(random), normal(random)});
      maxDistance =
          std::max(maxDistance, glm::length(glm::dvec3(toMatrix(change) * glm::dvec4(point, 1))));
    }
    const double distance = computeMaxDisplacement(change, 2);
    CHECK(distance >= maxDistance * 0.9999);
    CHECK(distance <= maxDistance * 1.01);
  }
}

TEST_CASE("a map pairs a renamed row and its instances, whichever side is older") {
  const std::string wheels = "<Transform DEF='Wheel'/><Group><Transform USE='Wheel'/></Group>";
  const std::string tyres = replaceAll(wheels, "Wheel", "Tyre");
  const CompareOptions options{.map = {{"Wheel", "Tyre"}}};
  CHECK_FALSE(compareNodes(wheels, tyres).alike());
  CHECK(compareNodes(wheels, tyres, options).alike());
  CHECK(compareNodes(tyres, wheels, options).rows == std::vector<std::string>{"Tyre", "Tyre#2"});
  const Comparison one = compareNodes(
      wheels, tyres, {.map = options.map, .named = true, .play = {.nodes = {"Tyre#2"}}});
  CHECK(one.alike());
  CHECK(one.rows == std::vector<std::string>{"Wheel#2"});
  CHECK(captureErrorCode([&] { (void)compareNodes(wheels, tyres, {.map = {{"Whel", "Tyre"}}}); }) ==
        "unknown-row");
  CHECK(captureErrorCode([] {
          (void)compareNodes(makeArmXml(), makeArmXml(), {.map = {{"Arm", "Hand"}}});
        }) == "bad-map");
}

TEST_CASE("a map applies to the space, to events and to exclusions") {
  const std::string renamed =
      replaceAll(replaceAll(makeClickedSlider(), "'Box'", "'Crate'"), "'Touch'", "'Button'");
  const std::string other = "<Transform DEF='Other'/>";
  CompareOptions options{.map = {{"Box", "Crate"}, {"Touch", "Button"}}, .play = {.space = "Box"}};
  CHECK(compareNodes(makeClickedSlider() + other, renamed + other, options).alike());
  options.play.events = {{1, "Button.touchTime", "now"}};
  CHECK(compareNodes(makeClickedSlider() + other, renamed + other, options).alike());
  options.exclude = {"Box"};
  CHECK(compareNodes(makeClickedSlider() + other, renamed + other, options).rows ==
        std::vector<std::string>{"Other"});
}

TEST_CASE("by default only rounding error is allowed, at any distance from the world origin") {
  const auto makeProbe = [](std::string_view fields) {
    return fmt::format(
        "<Transform translation='149597870700 0 0'><Transform DEF='A' {}/></Transform>", fields);
  };
  checkVerdict(false, makeProbe(""), makeProbe("translation='0 0.1 0'"));
  checkVerdict(false, makeProbe(""), makeProbe("rotation='0 1 0 1e-8'"));
  checkVerdict(false, makeProbe(""), makeProbe("scale='1 1.00000001 1'"));
  checkVerdict(false, "<Transform scale='1e-12 1e-12 1e-12'/>",
               "<Transform scale='2e-12 1e-12 1e-12'/>");
  checkVerdict(true, makeProbe(""), makeProbe("translation='0 0.1 0'"),
               {.positionTolerance = 0.11});
  checkVerdict(false, makeProbe(""), makeProbe("rotation='0 1 0 0.01'"), {.positionTolerance = 1});
  checkVerdict(true, makeProbe(""), makeProbe("rotation='0 1 0 0.01'"), {.angleTolerance = 0.011});
  checkVerdict(false, makeProbe(""), makeProbe("rotation='0 1 0 0.01'"), {.angleTolerance = 0.009});
}

TEST_CASE("differently built scenes are alike at 1 AU") {
  const std::string orbit = "1 2 3 0 1 2 3 3";
  checkVerdict(
      true,
      "<Transform DEF='Earth' translation='149597870700 0 0' center='-149597870700 0 0'/>" +
          drive("Earth", "rotation", orbit),
      "<Transform DEF='Orbit'><Transform DEF='Earth' translation='149597870700 0 0'/></Transform>" +
          drive("Orbit", "rotation", orbit),
      {.play = {.nodes = {"Earth"}}});
}

TEST_CASE("a deep chain is alike with the single rotation that it adds up to") {
  constexpr int depth = 20'000;
  std::string chain;
  for (int i = 0; i < depth; ++i) chain += "<Transform rotation='1 2 3 0.0001' center='1e6 0 0'>";
  chain += "<Transform DEF='End'/>";
  for (int i = 0; i < depth; ++i) chain += "</Transform>";
  CHECK(compareNodes(chain, "<Transform DEF='End' rotation='1 2 3 2' center='1e6 0 0'/>",
                     {.named = true})
            .alike());
}

TEST_CASE("unnamed rows and instances pair by their motion") {
  const std::string left = "<Transform translation='-1 0 0'><Shape><Box/></Shape></Transform>";
  const std::string right = "<Transform translation='1 0 0'><Transform/></Transform>";
  checkVerdict(true, left + right, right + left);
  checkVerdict(false, left + right, right + replaceAll(left, "-1 0 0", "-2 0 0"));
  checkVerdict(true,
               "<Transform DEF='L' translation='1 0 0'><Transform DEF='Wheel'/></Transform>"
               "<Transform DEF='R'><Transform USE='Wheel'/></Transform>",
               "<Transform DEF='R'><Transform DEF='Wheel'/></Transform>"
               "<Transform DEF='L' translation='1 0 0'><Transform USE='Wheel'/></Transform>");
  const Comparison inserted =
      compareNodes(left + right, "<Transform scale='2 2 2'/>" + left + right);
  CHECK(inserted.differingRows == 0);
  CHECK(inserted.sides[1].unpaired == std::vector<std::string>{"Transform#1"});
}

TEST_CASE("sensors in unnamed PROTO instances pair by what they drive") {
  const std::string door =
      "<ProtoDeclare name='Door'><ProtoInterface><field name='time' type='SFTime' "
      "accessType='inputOutput' value='1'/></ProtoInterface><ProtoBody>" +
      replaceAll(replaceAll(makeSlider("startTime='-100'"), "'-100'/>",
                            "'-100'><IS><connect nodeField='cycleInterval' "
                            "protoField='time'/></IS></TimeSensor>"),
                 "<Shape>", "<TouchSensor DEF='Touch'/><Shape>") +
      route("Touch.touchTime", "Clock.startTime") + "</ProtoBody></ProtoDeclare>";
  const auto makeDoor = [](int seconds) {
    return fmt::format(
        "<ProtoInstance name='Door'><fieldValue name='time' value='{}'/></ProtoInstance>", seconds);
  };
  checkVerdict(true, door + makeDoor(1) + makeDoor(2), door + makeDoor(2) + makeDoor(1));
  checkVerdict(false, door + makeDoor(1) + makeDoor(2), door + makeDoor(3) + makeDoor(1));
}

TEST_CASE("a Z-up scene is alike whether its tool converted every node or only the world") {
  const std::string yUp = "<Transform DEF='A' translation='1 2 3' rotation='0 1 0 0.5'/>";
  const std::string converted = "<Transform DEF='A' translation='1 -3 2' rotation='0 0 1 0.5'/>";
  const std::string rotated =
      "<Transform rotation='1 0 0 1.5707963267948966'>" + yUp + "</Transform>";
  const CompareOptions options{.named = true, .upAxis = UpAxis::z};
  CHECK(compareNodes(yUp, converted, options).alike());
  CHECK(compareNodes(yUp, rotated, options).alike());
  CHECK_FALSE(compareNodes(yUp, yUp, options).alike());
  CHECK_FALSE(compareNodes(yUp, converted).alike());
}

TEST_CASE("comparing nothing is an error") {
  CHECK_THROWS_AS(compareNodes("<Group/>", "<Group/>"), Error);
  CHECK_THROWS_AS(compareNodes("<Transform/>", "<Transform/>", {.named = true}), Error);
  CHECK_THROWS_AS(compareNodes(makeArmXml(), makeArmXml(), {.play = {.nodes = {"Leg*"}}}), Error);
  CHECK_THROWS_AS(compareNodes(makeArmXml(), makeArmXml(), {.frames = {.start = 5, .duration = 1}}),
                  Error);
  CHECK_THROWS_AS(compareNodes(makeArmXml(), makeArmXml(), {.tolerance = -1}), Error);
}

TEST_CASE("two scenes share the longer duration, and ignore the date in an unconnected timer") {
  const std::string constant = "<Transform DEF='A'/>";
  CHECK(compareNodes(constant, constant + drive("A", "translation", "0 0 0 1 0 0", 5)).end.time ==
        5);

  const std::string looping =
      replaceAll(makeArmXml(), "cycleInterval='2'", "cycleInterval='7' loop='true'");
  const std::string dated = "<TimeSensor stopTime='1e9'/>";
  checkVerdict(true, looping, looping + dated);
  checkVerdict(false, makeArmXml(1) + dated, makeArmXml(2) + dated);
}

TEST_CASE("a cycle that exceeds the default duration is sampled to its end") {
  const auto makeLateMotion = [](std::string_view end) {
    return "<Transform DEF='A'/>" +
           replaceAll(drive("A", "translation", fmt::format("0 0 0 0 0 0 {}", end), 1e6),
                      "key='0 1'", "key='0 0.9 1'");
  };
  const Comparison result =
      compareNodes(makeLateMotion("1 0 0"), makeLateMotion("2 0 0"), {.play = {.fps = {1}}});
  REQUIRE_FALSE(result.alike());
  CHECK(result.first->moment.time == Approx(9e5).margin(1000));
  CHECK(result.worst->distance == Approx(1));
}

TEST_CASE("the report is the same on any number of threads") {
  std::string nodes;
  for (int i = 0; i < 400; ++i) nodes += fmt::format("<Transform translation='{} 0 0'/>", i % 90);
  const auto formatReport = [&](unsigned threads) {
    const std::string all = "<Transform DEF='All'>" + nodes + "</Transform>";
    return toJson(compareNodes(all + drive("All", "rotation", "0 0 1 0 0 0 1 1"), all,
                               {.play = {.threads = threads}}));
  };
  CHECK(formatReport(1) == formatReport(2));
}

}  // namespace orrery::test
