#include <fmt/format.h>

#include <glm/gtc/quaternion.hpp>

#include "support/event_fixtures.hpp"

namespace orrery::test {
namespace {

constexpr std::string_view armJoints =
    "<HAnimJoint DEF='Root' name='humanoid_root' containerField='skeleton'>"
    "<HAnimJoint DEF='Elbow' name='elbow' center='1 0 0'><HAnimSegment>"
    "<HAnimSite DEF='Tip' translation='2 0 0'/></HAnimSegment></HAnimJoint></HAnimJoint>";

std::string makeHumanoidXml(std::string_view motions, std::string_view fields = "") {
  return fmt::format("<HAnimHumanoid DEF='Figure' {}>{}{}</HAnimHumanoid>", fields, armJoints,
                     motions);
}

/// In frame n, the root is at x = n².
std::string makeWalkXml(std::string_view fields = "") {
  return fmt::format(
      "<HAnimMotion DEF='N' joints='HumanoidRoot' channels='1 Xposition' values='0 1 4 9 16' "
      "frameDuration='.5' {}/>",
      fields);
}

/// The root's x at each half second from `first`.
Value sampleRootX(std::string_view scene, std::string_view events = "", double first = 0) {
  auto run = simulateWithEvents(scene, events);
  std::array<double, 7> samples{};
  for (std::size_t i = 0; i < samples.size(); ++i)
    samples.at(i) = samplePosition(run, "Root", first + .5 * i).x;
  return Value(samples);
}

}  // namespace

TEST_CASE("a humanoid's rows are its skeleton, and a joint rotates about its centre") {
  auto run = simulateWithEvents(
      makeHumanoidXml("<HAnimJoint USE='Elbow' containerField='joints'/>", "scale='2 2 2'"),
      "0 Elbow.rotation 0 0 1 1.5707963267948966");
  CHECK(run.scene().rowCount() == 4);
  CHECK(samplePosition(run, "Tip", 0) == Numbers{{2, 2, 0}});
}

TEST_CASE("HAnim, CAD and DIS nodes compose their fields as a Transform does") {
  const std::string type =
      GENERATE("HAnimHumanoid", "HAnimJoint", "HAnimSite", "CADPart", "EspduTransform");
  auto run = play("<" + type +
                  " DEF='N' translation='0 0 5' center='1 0 0' scale='3 1 1' rotation='0 0 1 "
                  "1.5707963267948966'/>");
  CHECK(samplePosition(run, "N", 0) == Numbers{{1, -3, 5}});
}

TEST_CASE("a motion's rotations are degrees, multiplied in the order of the channels") {
  const auto computeTipPosition = [](std::string_view fields) {
    auto run = simulateWithEvents(makeHumanoidXml(
        fmt::format("<HAnimMotion joints='IGNORED elbow' values='7 90 90' {}/>", fields)));
    return samplePosition(run, "Tip", 0);
  };
  CHECK(computeTipPosition("channels='1 Xposition 2 Zrotation Xrotation'") == Numbers{{1, 1, 0}});
  CHECK(computeTipPosition("channels='1 Xposition 2 Xrotation Zrotation'") == Numbers{{1, 0, 1}});
  CHECK(computeTipPosition(
            "channels='1 Xposition 2 Xrotation Zrotation' channelsEnabled='true false'") ==
        Numbers{{1, 1, 0}});
}

TEST_CASE("a motion plays its range of frames, interpolating between them") {
  const auto sampleWalk = [](std::string_view fields, double first = 0) {
    return sampleRootX(makeHumanoidXml(makeWalkXml(fields)), "", first);
  };
  CHECK(sampleWalk("") == Numbers{{0, 1, 4, 9, 16, 16, 16}});
  CHECK(sampleWalk("", .25) == Numbers{{.5, 2.5, 6.5, 12.5, 16, 16, 16}});
  CHECK(sampleWalk("loop='true'") == Numbers{{0, 1, 4, 9, 16, 1, 4}});
  CHECK(sampleWalk("loop='true' startFrame='1' endFrame='3' frameIndex='2'") ==
        Numbers{{4, 9, 4, 9, 4, 9, 4}});
  CHECK(sampleWalk("frameIncrement='-2'") == Numbers{{16, 4, 0, 0, 0, 0, 0}});
  CHECK(sampleWalk("frameIncrement='0' frameIndex='3'") == Numbers{{9, 9, 9, 9, 9, 9, 9}});
  CHECK(sampleWalk("enabled='false' frameIndex='3'") == Numbers{{0, 0, 0, 0, 0, 0, 0}});
}

TEST_CASE("events pause, step and switch a motion") {
  const std::string figure = makeHumanoidXml(makeWalkXml());
  CHECK(sampleRootX(figure, "1 N.enabled false; 2 N.enabled true") ==
        Numbers{{0, 1, 4, 4, 4, 9, 16}});
  CHECK(sampleRootX(figure,
                    "0 N.frameIncrement 0; 1 N.next true; 2 N.frameIndex 4; 3 N.previous true") ==
        Numbers{{0, 0, 1, 1, 16, 16, 9}});
  CHECK(sampleRootX(makeHumanoidXml(makeWalkXml(), "motionsEnabled='false'"),
                    "1.2 Figure.motionsEnabled true") == Numbers{{0, 0, 0, 9, 16, 16, 16}});
}

TEST_CASE("a motion reports its frames and cycles") {
  CHECK(recordEvents(makeWalkXml(), "N.frameCount") == "0 5");
  CHECK(recordEvents(makeWalkXml(), "N.frameIndex") == "0.5 1; 1 2; 1.5 3; 2 4");
  CHECK(recordEvents(makeWalkXml("loop='true'"), "N.cycleTime") == "0 0; 2 2; 4 4");
  auto run = simulateWithEvents(makeWalkXml());
  CHECK(sampleField(run, "N.elapsedTime", 3) == Numbers{{2}});
}

TEST_CASE("a motion gives the same bits in blocks as in the cascade") {
  const std::string scene = makeHumanoidXml(fmt::format(
      "<HAnimMotion joints='humanoid_root elbow' loop='{}' frameDuration='.37' frameIndex='1' "
      "channels='2 Yposition Yrotation 2 Zrotation Xrotation' values='1 2 3 4, 5 60 70 8, 9 1 20 "
      "30'/>",
      GENERATE(true, false)));
  auto lifted = play(scene);
  auto carried = play(scene, {.tuning = {.lift = false}});
  for (const double time : {0.0, .123, .5, 1.0, 2.71}) {
    lifted.seek(time);
    carried.seek(time);
    CHECK(lifted.worldFromLocal("Tip") == carried.worldFromLocal("Tip"));
  }
}

TEST_CASE("a looping motion seeks to a late time without simulating earlier frames") {
  auto run = simulateWithEvents(makeHumanoidXml(makeWalkXml("loop='true'")));
  CHECK(samplePosition(run, "Root", 1e9 + 1) == Numbers{{4, 0, 0}, 1e-5});
}

TEST_CASE("a motion whose table is inconsistent is an error at the field") {
  const std::string fields =
      GENERATE("joints='elbow' channels='2 Xrotation Yrotation' \nvalues='1 2 3'",
               "joints='elbow' \nchannels='3 Xrotation Yrotation' values='1 2'",
               "joints='elbow' \nchannels='2 Xrotation Yrotaton' values='1 2'",
               "joints='elbow wrist' \nchannels='1 Xrotation' values='1'",
               "joints='elbow' channels='1 Xrotation' values='1 2' \nframeDuration='0'");
  const std::string scene = makeHumanoidXml("<HAnimMotion " + fields + "/>");
  CHECK(formatCodesAndLocations(captureDiagnostics([&] { play(scene); })) == "bad-value 2:1");
}

TEST_CASE("playback starts at frameIndex, and passes frame 0 if startFrame follows endFrame") {
  const auto sampleWalk = [](std::string_view fields) {
    return sampleRootX(makeHumanoidXml(makeWalkXml(fields)));
  };
  CHECK(sampleWalk("startFrame='3' endFrame='1' frameIndex='3'") ==
        Numbers{{9, 16, 0, 1, 1, 1, 1}});
  CHECK(sampleWalk("startFrame='3' endFrame='1' frameIndex='0'") == Numbers{{0, 1, 1, 1, 1, 1, 1}});
  CHECK(sampleWalk("startFrame='3' endFrame='1' frameIndex='3' frameIncrement='-1'") ==
        Numbers{{9, 4, 1, 1, 1, 1, 1}});
  CHECK(sampleWalk("startFrame='3' frameIndex='3' frameIncrement='-1'") ==
        Numbers{{9, 4, 1, 0, 0, 0, 0}});
  CHECK(sampleWalk("frameIndex='4'") == Numbers{{16, 16, 16, 16, 16, 16, 16}});
}

TEST_CASE("next and previous wrap around, even if the motion does not loop") {
  CHECK(sampleRootX(makeHumanoidXml(makeWalkXml("frameIncrement='0'")),
                    "1 N.previous true; 2 N.next true") == Numbers{{0, 0, 16, 16, 0, 0, 0}});
}

TEST_CASE("elapsedTime counts frameDuration for each traversed frame") {
  auto run = simulateWithEvents(makeWalkXml("frameIncrement='2' loop='true'"),
                                "1 N.frameIncrement 0; 2 N.frameIncrement 1");
  CHECK(sampleField(run, "N.elapsedTime", 3) == Numbers{{2 + 0 + 1}});
}

TEST_CASE("a disabled channel keeps the joint's own value") {
  const bool lift = GENERATE(true, false);
  const auto computePose = [&](std::string_view joint, std::string_view motion) {
    return play(fmt::format(
                    "<HAnimHumanoid><HAnimJoint DEF='J' name='j' containerField='skeleton' {}/>"
                    "<HAnimMotion joints='j' {}/></HAnimHumanoid>",
                    joint, motion),
                {.tuning = {.lift = lift}})
        .worldFromLocal("J");
  };
  CHECK(glm::dvec3(computePose(
            "translation='5 7 9'",
            "channels='2 Xposition Yposition' values='1 2' channelsEnabled='true false'")[3]) ==
        Numbers{{1, 7, 9}});

  // The joint's rotation is the product of 10, 20 and 30 degrees in the order of the channels.
  const std::string order = GENERATE("XYZ", "ZXY", "ZYX", "YXZ");
  const auto composeRotation = [&](const glm::dvec3& degrees) {
    glm::dquat rotation(1, 0, 0, 0);
    for (int index = 0; index < 3; ++index) {
      rotation *= glm::angleAxis(glm::radians(degrees[index]), glm::dmat3(1)[order[index] - 'X']);
    }
    return rotation;
  };
  const glm::dmat4 pose = computePose(
      fmt::format("rotation='{}'",
                  toString(Value(composeRotation({10, 20, 30})), {Element::Rotation, false})),
      fmt::format("channels='3 {}rotation {}rotation {}rotation' values='1 50 3' "
                  "channelsEnabled='false true false'",
                  order[0], order[1], order[2]));
  CHECK(computeMaxAbsDifference(pose, glm::mat4_cast(composeRotation({10, 50, 30}))) < 1e-14);
}

TEST_CASE("playing a motion enables it, and stops the motions that set the same joint field") {
  const std::string scene = makeHumanoidXml(
      makeWalkXml("enabled='false'") +
          "<HAnimMotion joints='humanoid_root' channels='1 Xposition' values='-1 -2' loop='true'/>"
          "<HAnimMotion joints='elbow' channels='1 Yposition' values='3'/>",
      "motionsEnabled='false true true'");
  auto run = play(scene, {.play = {"N"}, .tuning = {.lift = GENERATE(true, false)}});
  CHECK(samplePosition(run, "Elbow", 1) == Numbers{{4, 3, 0}});
  CHECK(samplePosition(run, "Elbow", 5) == Numbers{{16, 3, 0}});
}

}  // namespace orrery::test
