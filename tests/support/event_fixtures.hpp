// Sends external events to nodes, and records their outputs.
#pragma once

#include "support/scenes.hpp"

namespace orrery::test {

/// 10 frames per second, and `events`: "TIME NODE.FIELD VALUE" entries separated by semicolons.
Options makeEventOptions(std::string_view events);
Simulation simulateWithEvents(std::string_view nodes, std::string_view events = "");

/// The value that the node named N sends from `output` for `fraction`.
Value sampleInterpolator(std::string_view nodes, std::string_view fraction,
                         const std::string& output = "value_changed");
/// Each event that `field` sends up to `endTime`, such as "0.1 true; 0.3 false".
std::string recordEvents(const Scene& scene, std::string_view field, Options options,
                         double endTime);
/// Likewise for the first five seconds.
std::string recordEvents(const Scene& scene, std::string_view field, std::string_view events = "");
std::string recordEvents(std::string_view nodes, std::string_view field,
                         std::string_view events = "");

/// A looping timer that drives `target` through an interpolator with keys 0 and 1.
std::string makeAnimationXml(std::string_view target, std::string_view interpolator,
                             std::string_view values, double seconds);

/// Compares equal to a value whose numbers are these, within a tolerance.
struct Numbers {
  std::vector<double> expected;
  double tolerance = 1e-12;

  friend bool operator==(const Value& value, const Numbers& numbers);
  friend bool operator==(const glm::dvec3& point, const Numbers& numbers) {
    return Value(point) == numbers;
  }
  friend std::ostream& operator<<(std::ostream& out, const Numbers& numbers);
};

/// Rotates `vector` by Rodrigues' formula.
glm::dvec3 rotateVector(const Value& axisAngle, const glm::dvec3& vector);

}  // namespace orrery::test

template <>
struct Catch::StringMaker<orrery::Value> {
  static std::string convert(const orrery::Value& value) {
    return toString(value, {orrery::Element::Double, true});
  }
};

template <>
struct Catch::StringMaker<glm::dvec3> {
  static std::string convert(const glm::dvec3& point) {
    return StringMaker<orrery::Value>::convert(orrery::Value(point));
  }
};
