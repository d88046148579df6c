#include "nodes/keyframes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "base/strings.hpp"
#include "math/rotation.hpp"
#include "nodes/interpolator.hpp"

namespace orrery {
namespace {

Interpolation readInterpolation(const NodeReader& reader) {
  constexpr FieldIndex field = dialectFields("interpolation");
  const Value value = reader.get(field);
  const std::string_view name = trimWhitespace(value.string());
  if (name.empty() || equalIgnoringCase(name, "LINEAR")) return Interpolation::linear;
  if (equalIgnoringCase(name, "STEP")) return Interpolation::step;
  if (equalIgnoringCase(name, "CUBICSPLINE")) return Interpolation::cubicSpline;
  reader.reportError(field, "bad-value",
                     fmt::format("has the unknown interpolation '{}'", truncateText(name)),
                     "write LINEAR, STEP or CUBICSPLINE");
  return Interpolation::linear;
}

}  // namespace

Keyframes::Keyframes(const NodeReader& reader, FieldIndex keyField, FieldIndex valueField,
                     PerKey perKey)
    : keys_(reader.get(keyField)),
      values_(reader.get(valueField)),
      width_(reader.getType().fields[valueField].type.width()) {
  if (empty()) return;
  const bool hasDialects = hasDialectFields(reader.getType());
  if (hasDialects) interpolation_ = readInterpolation(reader);
  validateOrder(reader);
  validateValueCount(reader, valueField, perKey);
  if (empty() || !hasDialects) return;
  if (reader.getType().fields[valueField].type.element == Element::Rotation) {
    convertToQuaternions(reader);
  }
  if (interpolation_ == Interpolation::cubicSpline) {
    separateTangents(reader.get(dialectFields("duration")).number());
  }
}

void Keyframes::validateOrder(const NodeReader& reader) {
  const auto descent = std::ranges::is_sorted_until(getKeys());
  if (descent == getKeys().end()) return;
  reader.reportError(invalidField, "key-order",
                     fmt::format("has keys that descend: {} follows {}", *descent, *(descent - 1)),
                     "each key must be at least as large as the one before it");
  std::vector<double> sorted(getKeys().begin(), getKeys().end());
  for (std::size_t i = 1; i < sorted.size(); ++i) sorted[i] = std::max(sorted[i], sorted[i - 1]);
  keys_ = Value(sorted);
}

void Keyframes::validateValueCount(const NodeReader& reader, FieldIndex valueField, PerKey perKey) {
  const bool hasTangents = interpolation_ == Interpolation::cubicSpline;
  const std::size_t keyCount = getKeys().size();
  const std::size_t requiredCount = keyCount * (hasTangents ? 3 : 1);
  const std::size_t valueCount = values_.numbers().size() / width_;
  if (valueCount < requiredCount || (perKey == PerKey::list && valueCount % requiredCount != 0)) {
    reader.reportError(
        invalidField, "key-count",
        fmt::format("has {} key{} but {} value{} in {}", keyCount, keyCount == 1 ? "" : "s",
                    valueCount, valueCount == 1 ? "" : "s",
                    reader.getType().fields[valueField].name),
        hasTangents ? "CUBICSPLINE requires an in-tangent, a value and an out-tangent for each key"
        : perKey == PerKey::list ? "give every key the same number of values"
                                 : "give one value for each key");
  }
  if (valueCount == 0) {
    keys_ = Value();
  } else if (valueCount < requiredCount) {
    std::vector<double> padded(values_.numbers().begin(), values_.numbers().end());
    while (padded.size() < requiredCount * width_) padded.push_back(padded[padded.size() - width_]);
    values_ = Value(padded);
  } else if (perKey == PerKey::list) {
    width_ *= valueCount / requiredCount;
  }
}

void Keyframes::convertToQuaternions(const NodeReader& reader) {
  const bool isWrittenAsQuaternions =
      reader.get(orientationFields("keyValueQuaternions")).boolean();
  hasQuaternions_ = isWrittenAsQuaternions || interpolation_ != Interpolation::linear;
  if (!hasQuaternions_) return;
  // An angle UNIT has scaled each fourth number.
  const double angleUnit = reader.getSceneGraph().getDocument(reader.getNode()).radiansPerAngle;
  std::vector<double> numbers;
  numbers.reserve(values_.numbers().size());
  for (auto rest = values_.numbers(); !rest.empty(); rest = rest.subspan(4)) {
    glm::dquat rotation = isWrittenAsQuaternions
                              ? glm::dquat(rest[3] / angleUnit, rest[0], rest[1], rest[2])
                              : toQuaternion(rest.first<4>());
    if (isWrittenAsQuaternions && interpolation_ != Interpolation::cubicSpline) {
      rotation = glm::normalize(rotation);
    }
    numbers.insert(numbers.end(), {rotation.x, rotation.y, rotation.z, rotation.w});
  }
  values_ = Value(numbers);
}

void Keyframes::separateTangents(double duration) {
  const std::span<const double> times = getKeys();
  const std::span<const double> triples = values_.numbers();
  std::vector<double> inTangents;
  std::vector<double> numbers;
  std::vector<double> outTangents;
  for (std::size_t key = 0; key < times.size(); ++key) {
    const double before = key == 0 ? 0 : (times[key] - times[key - 1]) * duration;
    const double after = key + 1 == times.size() ? 0 : (times[key + 1] - times[key]) * duration;
    for (std::size_t i = 3 * key * width_; i < (3 * key + 1) * width_; ++i) {
      inTangents.push_back(triples[i] * before);
      numbers.push_back(triples[i + width_]);
      outTangents.push_back(triples[i + 2 * width_] * after);
    }
  }
  inTangents_ = Value(inTangents);
  outTangents_ = Value(outTangents);
  values_ = Value(numbers);
}

}  // namespace orrery
