#include "runtime/random_scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

#include "support/scenes.hpp"

namespace orrery::test {
namespace {

bool isRotationField(const std::string& field) {
  return field.ends_with("otation") || field.ends_with("Orientation");
}

std::string formatValue(const glm::dvec4& v, const std::string& field) {
  return fmt::format("{} {} {}{} ", v.x, v.y, v.z,
                     isRotationField(field) ? fmt::format(" {}", v.w) : "");
}

glm::dquat makeQuaternion(const glm::dvec4& v) {
  return glm::angleAxis(v.w, glm::normalize(glm::dvec3(v)));
}

}  // namespace

RandomScene::RandomScene(unsigned seed, int rowCount, bool hasSpecialNodes)
    : random_(seed), hasSpecialNodes_(hasSpecialNodes) {
  std::vector<int> openRows;
  for (int row = 0; row < rowCount; ++row) {
    for (; !openRows.empty() && (openRows.size() > 5 || drawBernoulli(0.45)); openRows.pop_back())
      text_ += "</Transform>";
    const std::string name = fmt::format("N{}", row);
    text_ += fmt::format("\n<Transform DEF='{}'", name);
    joints_.push_back(
        {openRows.empty() ? -1 : openRows.back(), addField(name, "translation", {0, 0, 0, 0}),
         addField(name, "rotation", {0, 0, 1, 0}), addField(name, "scale", {1, 1, 1, 0}),
         addField(name, "center", {0, 0, 0, 0}), addField(name, "scaleOrientation", {0, 0, 1, 0})});
    text_ += ">";
    if (hasSpecialNodes) addSpecialNodes(row);
    openRows.push_back(row);
  }
  for (; !openRows.empty(); openRows.pop_back()) text_ += "</Transform>";
  text_ += drivers_;
}

double RandomScene::drawUniform(double low, double high) {
  return low + (high - low) * static_cast<double>(random_()) / 4294967296.0;
}

RandomScene::FieldAnimation RandomScene::addField(const std::string& node, const std::string& field,
                                                  glm::dvec4 defaultValue) {
  if (drawBernoulli(0.45)) return {1, {0}, {defaultValue}};
  FieldAnimation animation{drawUniform(0.2, 3), {}, {}};
  const int count =
      drawBernoulli(0.6) ? 1 : static_cast<int>(drawUniform(2, drawBernoulli(0.2) ? 60 : 6));
  for (int i = 0; i < count; ++i) {
    animation.keys.push_back(drawUniform(-0.1, 1.1));
    animation.values.emplace_back(drawUniform(-1.3, 1.3), drawUniform(-1.3, 1.3),
                                  drawUniform(-1.3, 1.3), drawUniform(-7, 7));
  }
  std::ranges::sort(animation.keys);
  text_ += fmt::format(" {}='{}'", field, formatValue(animation.values[0], field));
  for (int drivers = count == 1 ? 0 : (hasSpecialNodes_ && drawBernoulli(0.1) ? 2 : 1); drivers > 0;
       --drivers) {
    addDriver(node, field, animation);
  }
  return animation;
}

void RandomScene::addDriver(const std::string& node, const std::string& field,
                            const FieldAnimation& animation) {
  const std::string timer = fmt::format("T{}", timerCount_);
  const std::string curve = fmt::format("C{}", timerCount_++);
  const bool isIrregular = hasSpecialNodes_ && drawBernoulli(0.5);
  drivers_ += fmt::format("\n<TimeSensor DEF='{}' cycleInterval='{}' loop='{}' startTime='{}'/>",
                          timer, animation.period, !isIrregular || drawBernoulli(0.3),
                          isIrregular ? drawUniform(0, 2) : 0.0);
  std::string keys;
  std::string values;
  for (const double key : animation.keys) keys += fmt::format("{} ", key);
  for (const glm::dvec4& value : animation.values) values += formatValue(value, field);
  drivers_ += fmt::format("<{}Interpolator DEF='{}' key='{}' keyValue='{}'/>",
                          isRotationField(field) ? "Orientation" : "Position", curve, keys, values);
  std::string fraction = timer + ".fraction_changed";
  if (isIrregular && drawBernoulli(0.3)) {
    drivers_ +=
        fmt::format("<ScalarInterpolator DEF='E{}' key='0 .5 1' keyValue='0 1 .2'/>", curve) +
        route(fraction, "E" + curve + ".set_fraction");
    fraction = "E" + curve + ".value_changed";
  }
  drivers_ += route(fraction, curve + ".set_fraction") +
              route(curve + ".value_changed", node + "." + field);
  if (!isIrregular) return;
  if (drawBernoulli(0.3))
    drivers_ += route(fmt::format("T{}.cycleTime", random_() % timerCount_), timer + ".startTime");
  const std::array<std::pair<const char*, const char*>, 8> inputs{{{"startTime", "now"},
                                                                   {"stopTime", "now"},
                                                                   {"pauseTime", "now"},
                                                                   {"resumeTime", "now"},
                                                                   {"enabled", "false"},
                                                                   {"enabled", "true"},
                                                                   {"loop", "false"},
                                                                   {"cycleInterval", "0.7"}}};
  while (drawBernoulli(0.7)) {
    const auto [input, value] = inputs[random_() % inputs.size()];
    events_.push_back({drawUniform(0, 4), timer + "." + input, value});
  }
}

void RandomScene::addSpecialNodes(int row) {
  if (drawBernoulli(0.15)) {
    text_ += fmt::format(
        "<KeplerTranslation semiMajorAxis='2' period='{}' eccentricity='{}' inclination='1'/>",
        drawUniform(1, 9), drawUniform(0, 1));
  }
  if (row > 0 && drawBernoulli(0.2)) {
    text_ += fmt::format(
        "<FixedRotation zAxis='N{}' yAxis='0 1 0' yAxisOrthogonal='{}' timeFrame='{}'/>",
        random_() % row, drawBernoulli(0.5), drawBernoulli(0.3) ? "0.5 2" : "");
  }
  if (drawBernoulli(0.1))
    text_ += fmt::format("<Billboard axisOfRotation='0 {} 0'/>", random_() % 2);
  if (drawBernoulli(0.05)) text_ += "<Viewpoint position='1 2 3'/>";
}

std::pair<std::size_t, double> RandomScene::FieldAnimation::findSegment(double time) const {
  const double fraction = std::fmod(time, period) / period;
  if (fraction <= keys.front()) return {0, 0};
  if (fraction >= keys.back()) return {keys.size() - 1, 0};
  std::size_t i = 0;
  while (keys[i + 1] <= fraction) ++i;
  return {i, (fraction - keys[i]) / (keys[i + 1] - keys[i])};
}

glm::dvec3 RandomScene::FieldAnimation::sampleVector(double time) const {
  const auto [i, weight] = findSegment(time);
  return weight == 0 ? values[i] : glm::mix(values[i], values[i + 1], weight);
}

glm::dmat4 RandomScene::FieldAnimation::sampleRotation(double time) const {
  const auto [i, weight] = findSegment(time);
  return glm::mat4_cast(
      weight == 0 ? makeQuaternion(values[i])
                  : glm::slerp(makeQuaternion(values[i]), makeQuaternion(values[i + 1]), weight));
}

glm::dmat4 RandomScene::getWorldPose(std::size_t row, double time) const {
  const Joint& joint = joints_[row];
  const glm::dmat4 identity(1);
  const glm::dvec3 center = joint.center.sampleVector(time);
  const glm::dmat4 stretchAxes = joint.scaleOrientation.sampleRotation(time);
  return (joint.parent < 0 ? identity : getWorldPose(joint.parent, time)) *
         glm::translate(identity, joint.translation.sampleVector(time)) *
         glm::translate(identity, center) * joint.rotation.sampleRotation(time) * stretchAxes *
         glm::scale(identity, joint.scale.sampleVector(time)) * glm::inverse(stretchAxes) *
         glm::translate(identity, -center);
}

}  // namespace orrery::test
