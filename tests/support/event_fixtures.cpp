#include "support/event_fixtures.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/strings.hpp"
#include "runtime/events/observer.hpp"
#include "runtime/simulation/internal_access.hpp"

namespace orrery::test {
namespace {

class FieldListener final : public EventObserver {
 public:
  FieldListener(const Scene& scene, std::string_view field)
      : fieldRef_(getGraph(scene).resolveField(field)), type_(scene.fieldType(field)) {}

  void observe(const ObservedEvent& event) override {
    if (event.kind != ObservedEvent::Kind::sent || event.fieldRef != fieldRef_) return;
    log += fmt::format("{}{} {}", log.empty() ? "" : "; ", event.moment.time,
                       toString(event.value, type_));
  }

  std::string log;

 private:
  FieldRef fieldRef_;
  FieldType type_;
};

}  // namespace

Options makeEventOptions(std::string_view events) {
  Options options{.fps = {10}};
  for (const std::string_view line : split(events, ";")) {
    const auto words = split(line);
    const std::string_view value = line.substr(words.at(2).data() - line.data());
    options.events.push_back({*parseNumber(words[0]), std::string(words[1]), std::string(value)});
  }
  return options;
}

Simulation simulateWithEvents(std::string_view nodes, std::string_view events) {
  return play(nodes, makeEventOptions(events));
}

Value sampleInterpolator(std::string_view nodes, std::string_view fraction,
                         const std::string& output) {
  return simulateWithEvents(nodes, fmt::format("0 N.set_fraction {}", fraction))
      .field("N." + output);
}

std::string recordEvents(const Scene& scene, std::string_view field, Options options,
                         double endTime) {
  FieldListener listener(scene, field);
  options.fields = {std::string(field)};
  InternalAccess::makeObservedSimulation(scene, options, listener).seek(endTime);
  return listener.log;
}

std::string recordEvents(const Scene& scene, std::string_view field, std::string_view events) {
  return recordEvents(scene, field, makeEventOptions(events), 5);
}

std::string recordEvents(std::string_view nodes, std::string_view field, std::string_view events) {
  // Some outputs are computed only if they have a ROUTE.
  const std::string sink = fmt::format(
      "<ProtoDeclare name='Sink'><ProtoInterface><field name='input' accessType='inputOnly' "
      "type='{}'/>"
      "</ProtoInterface><ProtoBody><Group/></ProtoBody></ProtoDeclare>"
      "<ProtoInstance name='Sink' DEF='Sink'/>",
      parseScene(nodes).fieldType(field).name());
  return recordEvents(parseScene(std::string(nodes) + sink + route(field, "Sink.input")), field,
                      events);
}

std::string makeAnimationXml(std::string_view target, std::string_view interpolator,
                             std::string_view values, double seconds) {
  return fmt::format(
             "<TimeSensor DEF='Clock' loop='true' cycleInterval='{}'/>"
             "<{} DEF='Path' key='0 1' keyValue='{}'/>",
             seconds, interpolator, values) +
         route("Clock.fraction_changed", "Path.set_fraction") + route("Path.value_changed", target);
}

bool operator==(const Value& value, const Numbers& numbers) {
  return std::ranges::equal(value.numbers(), numbers.expected, [&](double a, double b) {
    return std::abs(a - b) <= numbers.tolerance;
  });
}

std::ostream& operator<<(std::ostream& out, const Numbers& numbers) {
  return out << Catch::StringMaker<Value>::convert(Value(numbers.expected));
}

glm::dvec3 rotateVector(const Value& axisAngle, const glm::dvec3& vector) {
  const glm::dvec3 axis = glm::normalize(axisAngle.vec3());
  const double angle = axisAngle.numbers()[3];
  return vector * std::cos(angle) + glm::cross(axis, vector) * std::sin(angle) +
         axis * glm::dot(axis, vector) * (1 - std::cos(angle));
}

}  // namespace orrery::test
