#include "nodes/motion_channels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "base/strings.hpp"
#include "math/rotation.hpp"

namespace orrery {
namespace {

/// Drafts of the standard declared these fields as MFString, so quotes are separators too.
std::vector<std::string_view> splitMotionField(const Value& text) {
  return split(text.string(), " \t\r\n,\"");
}

/// The field that a channel such as "Xposition" sets; empty if there is no such channel.
std::string_view findChannelField(std::string_view name) {
  if (toLowerCase(name.front()) < 'x' || toLowerCase(name.front()) > 'z') return {};
  if (equalIgnoringCase(name.substr(1), "position")) return "translation";
  if (equalIgnoringCase(name.substr(1), "rotation")) return "rotation";
  return equalIgnoringCase(name.substr(1), "scale") ? "scale" : "";
}

void addChannel(std::vector<JointChannels>& targets, std::string_view joint, std::string_view name,
                std::size_t column, bool isEnabled) {
  const std::string_view field = findChannelField(name);
  auto target = targets.rbegin();
  while (target != targets.rend() && target->joint == joint && target->field != field) ++target;
  if (target == targets.rend() || target->joint != joint) {
    targets.push_back({std::string(joint), field});
    target = targets.rbegin();
  }
  target->channels.push_back({column, toLowerCase(name.front()) - 'x', isEnabled});
}

/// The Tait-Bryan angles of `rotation` by axis, for the axis order of the channels of `target`.
glm::dvec3 computeChannelAngles(const JointChannels& target, const glm::dquat& rotation) {
  const int i = target.channels.front().axis;
  const bool isAnticyclic = target.channels.size() > 1 && target.channels[1].axis == (i + 2) % 3;
  const int j = (i + (isAnticyclic ? 2 : 1)) % 3;
  const int k = 3 - i - j;
  const double sign = isAnticyclic ? -1 : 1;
  const glm::dmat3 rows = glm::transpose(glm::mat3_cast(rotation));
  const double cosine = std::hypot(rows[i][i], rows[i][j]);
  const bool isGimbalLocked = cosine < 1e-8;
  glm::dvec3 angles;
  angles[i] = isGimbalLocked ? std::atan2(sign * rows[k][j], rows[j][j])
                             : std::atan2(-sign * rows[j][k], rows[k][k]);
  angles[j] = std::atan2(sign * rows[i][k], cosine);
  angles[k] = isGimbalLocked ? 0 : std::atan2(-sign * rows[i][j], rows[i][i]);
  return angles;
}

/// The channels are degrees about their axes, and are multiplied in their listed order.
std::array<double, 4> computeRowRotation(const JointChannels& target, std::span<const double> row,
                                         const glm::dvec3& jointAngles) {
  glm::dquat rotation(1, 0, 0, 0);
  for (const auto [column, axis, isEnabled] : target.channels) {
    std::array<double, 4> axisAngle{0, 0, 0,
                                    isEnabled ? glm::radians(row[column]) : jointAngles[axis]};
    axisAngle.at(axis) = 1;
    rotation *= toQuaternion(axisAngle);
  }
  return toAxisAngle(rotation);
}

std::array<double, 3> computeRowVector(const JointChannels& target, std::span<const double> row,
                                       const glm::dvec3& jointVector) {
  std::array<double, 3> vector{jointVector.x, jointVector.y, jointVector.z};
  for (const auto [column, axis, isEnabled] : target.channels) {
    if (isEnabled) vector.at(axis) = row[column];
  }
  return vector;
}

}  // namespace

MotionLayout::MotionLayout(const NodeReader& motion) {
  const Value jointText = motion.get("joints");
  const Value channelText = motion.get("channels");
  const Value enabledFlags = motion.get("channelsEnabled");
  const std::vector<std::string_view> joints = splitMotionField(jointText);
  const auto reportError = [&](std::string_view message) {
    motion.reportError(motion.getType().find("channels"), "bad-value", message,
                       "give each joint a count and that many channels, such as "
                       "'3 Zrotation Xrotation Yrotation'");
  };

  std::size_t groupCount = 0;
  double declaredColumnCount = 0;
  bool countsMatch = true;
  for (const std::string_view word : splitMotionField(channelText)) {
    if (const auto count = parseNumber(word)) {
      countsMatch &= declaredColumnCount == static_cast<double>(columnCount);
      declaredColumnCount += *count;
      ++groupCount;
      continue;
    }
    const std::size_t column = columnCount++;
    if (findChannelField(word).empty()) {
      reportError(fmt::format("has the unknown channel '{}'", truncateText(word)));
    } else if (groupCount - 1 < joints.size() && joints[groupCount - 1] != "IGNORED") {
      addChannel(targets, joints[groupCount - 1], word, column,
                 column >= enabledFlags.numbers().size() || enabledFlags.numbers()[column] != 0);
    }
  }
  if (!countsMatch || declaredColumnCount != static_cast<double>(columnCount)) {
    reportError("has a channel count that differs from the number of names after it");
  } else if (groupCount != joints.size()) {
    reportError(fmt::format("has {} joints but channels for {}", joints.size(), groupCount));
  }
}

Curve MotionLayout::buildCurve(const JointChannels& target, std::span<const double> values,
                               const FrameRange& range, const Value& jointValue) const {
  const bool isRotation = target.field == "rotation";
  const glm::dvec3 jointComponents =
      isRotation ? computeChannelAngles(target, jointValue.rotation()) : jointValue.vec3();
  std::vector<double> keys;
  std::vector<double> numbers;
  for (int step = 0; step <= range.stepCount; ++step) {
    const auto row = values.subspan(range.getFrame(step) * columnCount, columnCount);
    keys.push_back(static_cast<double>(step) / std::max(range.stepCount, 1));
    if (isRotation) {
      numbers.append_range(computeRowRotation(target, row, jointComponents));
    } else {
      numbers.append_range(computeRowVector(target, row, jointComponents));
    }
  }
  return isRotation ? Curve::makeSlerp(keys, numbers) : Curve::makeLinear(keys, numbers, 3);
}

}  // namespace orrery
