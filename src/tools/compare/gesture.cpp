#include "tools/compare/gesture.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "runtime/events/node_definition.hpp"

namespace orrery {
namespace {

/// Gestures are timed in steps of a tenth of a second.
constexpr double stepsPerSecond = 10;
constexpr int firstStep = 10;
constexpr double maxResponseDuration = 250;

/// A short drag, then out to both limits that the sensor may have, and back.
std::vector<std::string> listTrackPoints(const NodeType& sensor) {
  if (sensor.find("translation_changed") != invalidField) {
    return {"0 0 0",       "0.3 0.2 0.1",    "-0.2 -0.3 -0.1",
            "100 100 100", "-100 -100 -100", "0.4 0.25 0.15"};
  }
  std::vector<std::string> points;
  for (const double angle :
       {0.0, 0.4, -0.3, 2.2, 4.4, 6.6, 4.4, 2.2, 0.0, -2.2, -4.4, -6.6, -4.4, -2.2, 0.5}) {
    points.push_back(fmt::format("{:.3f} {:.2f} {:.3f}", std::sin(angle),
                                 0.02 * static_cast<double>(points.size()), std::cos(angle)));
  }
  return points;
}

/// Appends one repetition that starts at `step`, and returns the step of its release.
int appendRepetition(const NodeType& sensor, int step, std::vector<Event>& events) {
  const auto send = [&](std::string field, std::string value) {
    events.push_back({step / stepsPerSecond, std::move(field), std::move(value)});
  };
  const NodeKind kind = getNodeKind(sensor);
  if (kind == NodeKind::stringSensor) {
    send("enteredText", "\"a\"");
    ++step;
    send("finalText", "\"a\"");
    return step;
  }
  if (kind == NodeKind::keySensor) {
    const auto press = [&](const std::string& prefix, const std::string& key) {
      send(prefix + "Press", key);
      ++step;
      send(prefix + "Release", key);
      ++step;
    };
    for (const char* key : {"\"a\"", "\"w\"", "\"s\"", "\"d\"", "\" \""}) press("key", key);
    for (const char* arrowKey : {"17", "19", "18", "20"}) press("actionKey", arrowKey);
    // These come later, since one of them may end a game.
    for (const char key : std::string_view("0123456789+-bcefghijklmnoprtuvxyzq")) {
      press("key", fmt::format("\"{}\"", key));
    }
    for (int actionKey = 1; actionKey < 17; ++actionKey)
      press("actionKey", std::to_string(actionKey));
    for (const char* state : {"true", "false"}) {
      for (const char* modifier : {"shiftKey", "controlKey", "altKey"}) send(modifier, state);
      ++step;
    }
    return step;
  }
  if (kind == NodeKind::environmentalSensor) {
    // Enlarging the box brings the viewer into it, unless the viewer is there already.
    send("size", "1e15 1e15 1e15");
    ++step;
    send("position_changed", "0.3 0.2 1");
    send("orientation_changed", "0 0.6 0.8 0.5");
    return step + 1;
  }
  if (kind == NodeKind::bindable) {
    send("isBound", "true");
    send("bindTime", "now");
    return step + 1;
  }
  if (!isPointingSensor(kind)) {
    send("isActive", "true");
    send("collideTime", "now");
    ++step;
    send("isActive", "false");
    return step;
  }
  send("isOver", "true");
  if (kind == NodeKind::touchSensor) {
    send("hitPoint_changed", "0.3 0.2 1");
    send("hitNormal_changed", "0 0.6 0.8");
    send("hitTexCoord_changed", "0.65 0.6");
  }
  ++step;
  send("isActive", "true");
  if (kind == NodeKind::dragSensor) {
    for (const std::string& point : listTrackPoints(sensor)) {
      send("trackPoint_changed", point);
      ++step;
    }
  } else {
    ++step;
    send("hitPoint_changed", "0.4 0.25 1");
    ++step;
  }
  send("isActive", "false");
  if (kind == NodeKind::touchSensor) send("touchTime", "now");
  return step;
}

/// Moves the pointer or the viewer away.
void appendExit(const NodeType& sensor, int step, std::vector<Event>& events) {
  const NodeKind kind = getNodeKind(sensor);
  const double time = step / stepsPerSecond;
  if (isPointingSensor(kind)) events.push_back({time, "isOver", "false"});
  if (kind == NodeKind::environmentalSensor) events.push_back({time, "size", ""});
  if (kind == NodeKind::bindable) events.push_back({time, "isBound", "false"});
}

bool isAddressableByName(const SceneGraph& graph, NodeId node) {
  return !graph.getName(node).empty() && graph.findNode(0, graph.getName(node)) == node;
}

}  // namespace

std::vector<double> Gesture::listInputTimes() const {
  return {firstStep / stepsPerSecond, (firstStep + 1) / stepsPerSecond,
          events[firstRepetitionSize - 1].time, events.back().time};
}

bool isNavigationOutput(const SceneGraph& graph, FieldRef output) {
  const NodeType& type = graph.getType(output.node);
  if (type.definition == nullptr || graph.getField(output).access != Access::outputOnly)
    return false;
  switch (getNodeKind(type)) {
    case NodeKind::environmentalSensor:
      return type.find("targetObject") == invalidField &&
             graph.parseInitialValue({output.node, type.find("size")}).vec3() != glm::dvec3(0);
    case NodeKind::bindable:
      return type.isViewpoint() && output.node != graph.firstViewpoint &&
             (output.field == type.find("isBound") || output.field == type.find("bindTime"));
    case NodeKind::other: return type.find("collideTime") != invalidField;
    default: return false;
  }
}

Gesture makeGesture(const NodeType& sensor, double responseDuration) {
  Gesture gesture;
  int step = appendRepetition(sensor, firstStep, gesture.events);
  gesture.firstRepetitionSize = gesture.events.size();
  // The pointer stays until the motion has ended, since hovering may be what sustains it. The
  // further steps keep the repetition out of phase with a loop.
  step += static_cast<int>(std::min(responseDuration, maxResponseDuration) * stepsPerSecond) + 4;
  appendExit(sensor, step, gesture.events);
  appendExit(sensor, appendRepetition(sensor, step + 3, gesture.events) + 1, gesture.events);
  return gesture;
}

Gesture makeSequence(std::span<const SequenceStep> steps) {
  Gesture gesture;
  int step = firstStep;
  for (int repetition = 0; repetition < 2; ++repetition) {
    gesture.firstRepetitionSize = gesture.events.size();
    for (const auto& [label, sensor] : steps) {
      const std::size_t first = gesture.events.size();
      step = appendRepetition(*sensor, step, gesture.events) + 1;
      appendExit(*sensor, step++, gesture.events);
      for (Event& event : std::span(gesture.events).subspan(first))
        event.field.insert(0, label + '.');
    }
  }
  return gesture;
}

std::vector<Event> addressEvents(const SceneGraph& graph, NodeId sensor,
                                 std::span<const Event> events) {
  std::vector<Event> addressed;
  const bool hasName = isAddressableByName(graph, sensor);
  for (const Event& event : events) {
    const FieldIndex field = graph.getType(sensor).find(event.field);
    if (field == invalidField) continue;
    addressed.push_back(
        {event.time,
         hasName ? fmt::format("{}.{}", graph.getName(sensor), event.field)
                 : SceneGraph::formatFieldAddress({sensor, field}),
         !event.value.empty()
             ? event.value
             : fmt::format("{}",
                           fmt::join(graph.parseInitialValue({sensor, field}).numbers(), " "))});
  }
  return addressed;
}

std::string addressTimer(const SceneGraph& graph, NodeId timer) {
  return isAddressableByName(graph, timer) ? std::string(graph.getName(timer))
                                           : SceneGraph::formatFieldAddress({timer, 0});
}

}  // namespace orrery
