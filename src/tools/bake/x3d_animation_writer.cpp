#include "tools/bake/x3d_animation_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "scene/unnamed.hpp"
#include "tools/bake/x3d_values.hpp"

namespace orrery::bake {
namespace {

void appendRoute(pugi::xml_node scene, const std::string& from, const char* output,
                 const std::string& to, const std::string& input) {
  appendX3dElement(scene, "ROUTE",
                   {{"fromNode", from}, {"fromField", output}, {"toNode", to}, {"toField", input}});
}

}  // namespace

pugi::xml_node appendX3dElement(
    pugi::xml_node parent, const char* name,
    std::initializer_list<std::pair<const char*, std::string>> attributes) {
  pugi::xml_node element = parent.append_child(name);
  for (const auto& [attribute, value] : attributes) {
    if (!value.empty()) element.append_attribute(attribute).set_value(value.c_str());
  }
  return element;
}

X3dAnimationWriter::X3dAnimationWriter(const Model& model)
    : model_(model), channels_(model.animations.size()), targets_(model.animations.size()) {
  for (const ModelNode& node : model.nodes) nameUseCounts_[node.name] = 1;
}

std::string X3dAnimationWriter::makeUniqueName(const std::string& baseName) {
  std::size_t& count = nameUseCounts_[baseName];
  std::string name = baseName;
  if (count++ == 0) return name;
  while (!nameUseCounts_.try_emplace(name = fmt::format("{}_{}", baseName, count), 1).second)
    ++count;
  return name;
}

void X3dAnimationWriter::addChannel(std::size_t animation, const char* nodeType,
                                    const KeyChannel& keys, std::string keyValues,
                                    pugi::xml_node target, const char* field) {
  if (!target.attribute("DEF")) {
    target.prepend_attribute("DEF").set_value(makeUniqueName(std::string(unnamedPrefix)).c_str());
  }
  const ModelAnimation& timing = model_.animations[animation];
  const std::string name = target.attribute("DEF").value();
  channels_[animation].push_back(
      {nodeType, keys.isConstant() ? "0" : formatX3dKeys(keys, timing.origin, timing.duration),
       std::move(keyValues), name, field});
  targets_[animation].emplace(name, field);
}

void X3dAnimationWriter::write(pugi::xml_node scene) {
  std::vector<std::string> timerNames(channels_.size());
  for (std::size_t i = 0; i < channels_.size(); ++i) {
    if (channels_[i].empty()) continue;
    const ModelAnimation& animation = model_.animations[i];
    const std::string& timer = timerNames[i] = makeUniqueName(animation.name);
    const bool waitsForSensor = animation.loopPeriod > 0 && startsOnLoad(animation);
    appendX3dElement(
        scene, "TimeSensor",
        {{"DEF", timer},
         {"cycleInterval",
          fmt::format("{}", animation.loopPeriod > 0 ? animation.loopPeriod
                                                     : std::max(animation.duration, 1e-6))},
         {"loop", animation.loopPeriod > 0 ? "true" : ""},
         {"startTime", waitsForSensor ? "-2" : ""},
         {"stopTime", waitsForSensor ? "-1" : ""},
         {"enabled", animation.autoplays ? "" : "false"}});
    for (Channel& channel : channels_[i]) {
      const std::string name =
          makeUniqueName(fmt::format("{}_{}_{}", timer, channel.target, channel.field));
      appendX3dElement(scene, channel.nodeType,
                       {{"DEF", name},
                        {"key", std::move(channel.keys)},
                        {"keyValue", std::move(channel.keyValues)}});
      appendRoute(scene, timer, "fraction_changed", name, "set_fraction");
      appendRoute(scene, name, "value_changed", channel.target,
                  fmt::format("set_{}", channel.field));
    }
  }
  for (std::size_t i = 0; i < channels_.size(); ++i) {
    if (!channels_[i].empty() && startsOnLoad(model_.animations[i]))
      addStartSensor(scene, i, timerNames);
  }
}

// A loop from startTime 0 is in phase only at epoch 0.
bool X3dAnimationWriter::startsOnLoad(const ModelAnimation& animation) const {
  return animation.autoplays && (animation.loopPeriod <= 0 || model_.epoch != 0);
}

bool X3dAnimationWriter::haveCommonTarget(std::size_t first, std::size_t second) const {
  return std::ranges::any_of(targets_[second],
                             [&](const auto& target) { return targets_[first].contains(target); });
}

// In a browser, a timer that plays once from startTime 0 ended in 1970. A sensor that contains the
// viewer starts it when the scene loads, unless a conflicting animation is already playing.
void X3dAnimationWriter::addStartSensor(pugi::xml_node scene, std::size_t animation,
                                        std::span<const std::string> timerNames) {
  const std::string sensor = makeUniqueName(timerNames[animation] + "_start");
  appendX3dElement(scene, "ProximitySensor", {{"DEF", sensor}, {"size", "1e30 1e30 1e30"}});
  appendRoute(scene, sensor, "enterTime", timerNames[animation], "set_startTime");
  std::string canceller;
  for (std::size_t other = 0; other < channels_.size(); ++other) {
    if (other == animation || !haveCommonTarget(animation, other)) continue;
    if (canceller.empty()) {
      canceller = makeUniqueName(timerNames[animation] + "_cancel");
      appendX3dElement(scene, "BooleanSequencer",
                       {{"DEF", canceller}, {"key", "0"}, {"keyValue", "false"}});
      appendRoute(scene, canceller, "value_changed", sensor, "set_enabled");
    }
    appendRoute(scene, timerNames[other], "fraction_changed", canceller, "set_fraction");
  }
}

}  // namespace orrery::bake
