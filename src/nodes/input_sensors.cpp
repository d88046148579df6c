// Pointer and key sensors (ISO/IEC 19775-1, clauses 20 and 21). There is no pointer and no
// keyboard: external events name their outputs, as docs/behaviour.md describes.
#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "math/rotation.hpp"
#include "nodes/catalog.hpp"

namespace orrery {
namespace {

constexpr FieldList pointerFields{"enabled isActive isOver"};
constexpr FieldIndex inputEnabled = pointerFields("enabled");
constexpr FieldIndex inputIsActive = pointerFields("isActive");

void sendIfChanged(Context& context, FieldIndex field, bool flag) {
  if (context.get(field).boolean() != flag) context.send(field, Value(flag));
}

/// Disabling a sensor deactivates it. While it is enabled, `Derived::handleInput` handles external
/// events.
template <class Derived>
class InputSensor : public CopyableBehaviour<Derived> {
  friend Derived;
  InputSensor() = default;

 public:
  void receive(Context& context, FieldIndex field, const Value& value) override {
    if (field != inputEnabled || value.boolean()) return;
    sendIfChanged(context, inputIsActive, false);
    static_cast<Derived&>(*this).cancelInput(context);
  }
  void inject(Context& context, FieldIndex field, const Value& value) override {
    if (context.get(inputEnabled).boolean())
      static_cast<Derived&>(*this).handleInput(context, field, value);
  }
};

class TouchSensor final : public InputSensor<TouchSensor> {
 public:
  static void handleInput(Context& context, FieldIndex field, const Value& value) {
    context.send(field, value);
  }
  static void cancelInput(Context& context) {
    sendIfChanged(context, pointerFields("isOver"), false);
  }
};

/// The fields from index 2 up to `firstReleaseField` activate it, and those from there up to
/// `firstModifierField` deactivate it.
template <FieldIndex firstReleaseField, FieldIndex firstModifierField>
class KeyDeviceSensor final
    : public InputSensor<KeyDeviceSensor<firstReleaseField, firstModifierField>> {
 public:
  static void handleInput(Context& context, FieldIndex field, const Value& value) {
    if (field == inputIsActive) return sendIfChanged(context, inputIsActive, value.boolean());
    context.send(field, value);
    if (field < firstModifierField)
      sendIfChanged(context, inputIsActive, field < firstReleaseField);
  }
  static void cancelInput(Context& /*context*/) {}
};

constexpr FieldList keyFields{
    "enabled isActive keyPress actionKeyPress keyRelease actionKeyRelease shiftKey controlKey "
    "altKey"};
constexpr FieldList stringFields{"enabled isActive enteredText finalText"};

/// `low` above `high` means no limit.
double clampToLimits(double value, double low, double high) {
  return low > high ? value : std::clamp(value, low, high);
}

// A drag geometry converts track points into an offset, and an offset into the sensor's output.

constexpr FieldList dragFields{
    "enabled isActive isOver trackPoint_changed autoOffset offset output"};

class PlaneDrag {
 public:
  static constexpr FieldList fields{
      "enabled isActive isOver trackPoint_changed autoOffset offset translation_changed "
      "axisRotation minPosition maxPosition"};

  explicit PlaneDrag(const glm::dvec3& start) : start_(start) {}

  [[nodiscard]] Value dragTo(const Context& context, const glm::dvec3& point) const {
    const glm::dvec3 normal = getAxes(context) * glm::dvec3(0, 0, 1);
    const glm::dvec3 displacement = point - start_;
    const glm::dvec3 offset = context.get(fields("offset")).vec3();
    return computeOffset(context,
                         Value(offset + (displacement - normal * glm::dot(normal, displacement))));
  }
  [[nodiscard]] static Value computeOffset(const Context& context, const Value& translation) {
    const glm::dvec3 low = context.get(fields("minPosition")).vec3();
    const glm::dvec3 high = context.get(fields("maxPosition")).vec3();
    const glm::dvec3 onPlane = glm::conjugate(getAxes(context)) * translation.vec3();
    return Value(getAxes(context) * glm::dvec3(clampToLimits(onPlane.x, low.x, high.x),
                                               clampToLimits(onPlane.y, low.y, high.y), onPlane.z));
  }
  [[nodiscard]] static Value computeOutput(const Context& /*context*/, const Value& offset) {
    return offset;
  }

 private:
  static glm::dquat getAxes(const Context& context) {
    return context.get(fields("axisRotation")).rotation();
  }

  glm::dvec3 start_;
};

class CylinderDrag {
 public:
  static constexpr FieldList fields{
      "enabled isActive isOver trackPoint_changed autoOffset offset rotation_changed "
      "axisRotation minAngle maxAngle"};

  explicit CylinderDrag(const glm::dvec3& start) : lastPoint_(start) {}

  /// Accumulates the angle, so that a drag can exceed one revolution.
  [[nodiscard]] Value dragTo(const Context& context, const glm::dvec3& point) {
    const glm::dvec3 up = getAxis(context);
    const glm::dvec3 from = glm::cross(up, lastPoint_);
    const glm::dvec3 to = glm::cross(up, point);
    if (to != glm::dvec3(0)) lastPoint_ = point;
    if (to != glm::dvec3(0) && from != glm::dvec3(0)) {
      angle_ += std::atan2(glm::dot(up, glm::cross(from, to)), glm::dot(from, to));
    }
    return clampAngle(context, context.get(fields("offset")).number() + angle_);
  }
  [[nodiscard]] static Value computeOffset(const Context& context, const Value& rotation) {
    const double angle = rotation.numbers()[3];
    return clampAngle(context, glm::dot(rotation.vec3(), getAxis(context)) < 0 ? -angle : angle);
  }
  [[nodiscard]] static Value computeOutput(const Context& context, const Value& offset) {
    const glm::dvec3 up = getAxis(context);
    return Value(std::array{up.x, up.y, up.z, offset.number()});
  }

 private:
  static glm::dvec3 getAxis(const Context& context) {
    return context.get(fields("axisRotation")).rotation() * glm::dvec3(0, 1, 0);
  }
  static Value clampAngle(const Context& context, double angle) {
    return Value(clampToLimits(angle, context.get(fields("minAngle")).number(),
                               context.get(fields("maxAngle")).number()));
  }

  glm::dvec3 lastPoint_;
  double angle_ = 0;
};

class SphereDrag {
 public:
  static constexpr FieldList fields{
      "enabled isActive isOver trackPoint_changed autoOffset offset rotation_changed"};

  explicit SphereDrag(const glm::dvec3& start) : start_(start) {}

  [[nodiscard]] Value dragTo(const Context& context, const glm::dvec3& point) const {
    return Value(computeRotationBetween(start_, point) * context.get(fields("offset")).rotation());
  }
  [[nodiscard]] static Value computeOffset(const Context& /*context*/, const Value& rotation) {
    return rotation;
  }
  [[nodiscard]] static Value computeOutput(const Context& /*context*/, const Value& offset) {
    return offset;
  }

 private:
  glm::dvec3 start_;
};

template <class Drag>
class DragSensor final : public InputSensor<DragSensor<Drag>> {
 public:
  void handleInput(Context& context, FieldIndex field, const Value& value) {
    if (field == dragFields("output"))
      return sendOffset(context, Drag::computeOffset(context, value));
    if (field == dragFields("trackPoint_changed")) sendIfChanged(context, inputIsActive, true);
    context.send(field, value);
    if (field == dragFields("trackPoint_changed")) {
      if (!drag_) drag_.emplace(value.vec3());
      sendOffset(context, drag_->dragTo(context, value.vec3()));
    } else if (field == inputIsActive && !value.boolean()) {
      release(context);
    }
  }

  void cancelInput(Context& context) {
    TouchSensor::cancelInput(context);
    drag_.reset();
    pendingOffset_.reset();
  }

 private:
  void sendOffset(Context& context, const Value& offset) {
    pendingOffset_ = offset;
    context.send(dragFields("output"), Drag::computeOutput(context, offset));
  }

  void release(Context& context) {
    if (pendingOffset_ && context.get(dragFields("autoOffset")).boolean()) {
      context.send(dragFields("offset"), *pendingOffset_);
    }
    drag_.reset();
    pendingOffset_.reset();
  }

  std::optional<Drag> drag_;
  std::optional<Value> pendingOffset_;  // The offset that reproduces the last output.
};

template <class Drag>
constexpr NodeDefinition makeDragSensorDefinition(std::string_view name) {
  return {.name = name,
          .fields = Drag::fields,
          .kind = NodeKind::dragSensor,
          .make = make<DragSensor<Drag>>,
          .selfModifiedField = dragFields("offset")};
}

}  // namespace

Definitions getInputSensorDefinitions() {
  static constexpr std::array definitions{
      NodeDefinition{.name = "TouchSensor",
                     .fields = {"enabled isActive isOver touchTime hitPoint_changed "
                                "hitNormal_changed hitTexCoord_changed"},
                     .kind = NodeKind::touchSensor,
                     .make = make<TouchSensor>},
      NodeDefinition{.name = "GeoTouchSensor",
                     .fields = {"enabled isActive isOver touchTime hitPoint_changed "
                                "hitNormal_changed hitTexCoord_changed hitGeoCoord_changed"},
                     .kind = NodeKind::touchSensor,
                     .make = make<TouchSensor>},
      makeDragSensorDefinition<PlaneDrag>("PlaneSensor"),
      makeDragSensorDefinition<CylinderDrag>("CylinderSensor"),
      makeDragSensorDefinition<SphereDrag>("SphereSensor"),
      NodeDefinition{.name = "KeySensor",
                     .fields = keyFields,
                     .kind = NodeKind::keySensor,
                     .make = make<KeyDeviceSensor<keyFields("keyRelease"), keyFields("shiftKey")>>},
      NodeDefinition{.name = "StringSensor",
                     .fields = stringFields,
                     .kind = NodeKind::stringSensor,
                     .make = make<KeyDeviceSensor<stringFields("finalText"), invalidField>>},
  };
  return definitions;
}

}  // namespace orrery
