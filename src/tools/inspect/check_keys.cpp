#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <numbers>

#include "math/rotation.hpp"
#include "runtime/plan/drivers.hpp"
#include "tools/inspect/formatting.hpp"
#include "tools/inspect/lint_context.hpp"

namespace orrery {
namespace {

constexpr double halfTurn = std::numbers::pi;
/// Exceeds the error of 3.14159, and of the single precision that browsers use.
constexpr double floatTolerance = 1e-5;
/// Exporters write values that should be equal with differences of this size.
constexpr double exportTolerance = 1e-4;
/// Exceeds the errors of 3.14 and 6.28.
constexpr double typedAngleTolerance = 0.01;

glm::dquat getRotationAt(const Keyframes& frames, std::size_t key) {
  return toQuaternion(frames.getValue(key).first<4>());
}

double computeAngleBetween(const glm::dquat& a, const glm::dquat& b) {
  return 2 * std::acos(std::min(std::abs(glm::dot(a, b)), 1.0));
}

/// Two consecutive key values that are angles about the same axis.
struct AxisRotationRange {
  glm::dvec3 axis;
  double from, to;
};

std::optional<AxisRotationRange> findAxisRotationRange(std::span<const double> a,
                                                       std::span<const double> b) {
  // The axis is arbitrary if the angle is 0.
  const glm::dvec3 first = toVec3(a[3] == 0 ? b : a);
  const glm::dvec3 second = toVec3(b[3] == 0 ? a : b);
  const double along = glm::dot(first, second);
  if (along * along <= (1 - 1e-9) * glm::dot(first, first) * glm::dot(second, second)) return {};
  return AxisRotationRange{first, a[3], along > 0 ? b[3] : -b[3]};
}

class KeyCheck {
 public:
  KeyCheck(const AnimationLintContext& context, NodeId node, const Keyframes& frames,
           std::vector<Diagnostic>& out)
      : context_(context),
        graph_(context.getSceneGraph()),
        node_(node),
        keyframes_(frames),
        out_(out) {}

  /// Reports only the first half or full turn, since the others have the same cause.
  bool checkRotationSteps() {
    for (std::size_t i = 1; i < keyframes_.getKeys().size(); ++i) {
      const auto a = keyframes_.getValue(i - 1);
      const auto b = keyframes_.getValue(i);
      if (std::abs(a[3]) + std::abs(b[3]) < halfTurn - typedAngleTolerance || isJump(i)) continue;
      if (checkAxisRotation(i) || checkOrthogonalQuaternions(i)) return true;
    }
    return false;
  }

  void checkSeam() {
    const std::size_t first = findNearestKey(0);
    const std::size_t last = findNearestKey(1);
    const double jump = computeDistance(first, last);
    if (jump < exportTolerance) return;
    double maxStep = 0;
    double path = 0;
    for (std::size_t i = first; i < last; ++i) {
      maxStep = std::max(maxStep, computeDistance(i, i + 1));
      path += computeDistance(i, i + 1);
    }
    // Recorded motion omits the frame that would repeat the first.
    const bool isRecorded = last - first >= 10;
    if (jump < 0.01 * path || (isRecorded && jump < 1.5 * maxStep)) return;
    if (isRotation() && jump < typedAngleTolerance) return;
    const NodeId timer = findLoopingTimer();
    if (timer == invalidNode || !drivesPose()) return;
    warn("loop-seam",
         fmt::format("jumps from {} back to {} each time '{}' loops",
                     formatShort(keyframes_.getValue(last)),
                     formatShort(keyframes_.getValue(first)), graph_.getPath(timer)),
         fmt::format("end on the first value, {}, for a smooth loop",
                     formatShort(keyframes_.getValue(first))));
  }

 private:
  [[nodiscard]] bool isRotation() const { return keyframes_.getWidth() == 4; }

  /// Whether keys `i - 1` and `i` are so close that a jump is intended.
  [[nodiscard]] bool isJump(std::size_t i) const {
    const auto keys = keyframes_.getKeys();
    return keys[i] - keys[i - 1] <= 0.011 * (keys.back() - keys.front());
  }

  bool checkAxisRotation(std::size_t i) {
    const auto turn = findAxisRotationRange(keyframes_.getValue(i - 1), keyframes_.getValue(i));
    if (!turn) return false;
    const double angle = std::abs(turn->to - turn->from);
    const auto formatIntermediateKeys = [&](int steps) {
      std::string keys;
      for (int step = 1; step < steps; ++step) {
        const double weight = static_cast<double>(step) / steps;
        keys += fmt::format("{}key {} with value {} {}", step == 1 ? "" : ", ",
                            formatKeyAt(i, weight), formatShort(turn->axis),
                            formatShort(std::lerp(turn->from, turn->to, weight)));
      }
      return "add " + keys;
    };
    if (std::abs(angle - 2 * halfTurn) < typedAngleTolerance && !isExportedWrap(i)) {
      warn("full-turn",
           describePair(i) + " a full turn apart, which is the same orientation: it will not turn",
           formatIntermediateKeys(4));
      return true;
    }
    if (angle < halfTurn - floatTolerance || angle > halfTurn + typedAngleTolerance) return false;
    warn("half-turn",
         describePair(i) + (angle > halfTurn + 1e-6
                                ? " just over a half turn apart, so it turns the other way"
                                : " a half turn apart, so rounding decides which way it turns"),
         formatIntermediateKeys(2));
    return true;
  }

  /// An exporter may write one orientation as 0 in one key and as 2π in the next. An author who
  /// intends a rotation writes only full turns.
  [[nodiscard]] bool isExportedWrap(std::size_t i) const {
    for (std::size_t other = 0; other < keyframes_.getKeys().size(); ++other) {
      if (computeDistance(other, i) > 2 * typedAngleTolerance)
        return keyframes_.getKeys().size() > 4;
    }
    return false;
  }

  bool checkOrthogonalQuaternions(std::size_t i) {
    const glm::dquat a = getRotationAt(keyframes_, i - 1);
    const glm::dquat b = getRotationAt(keyframes_, i);
    if (std::abs(glm::dot(a, b)) > floatTolerance / 2) return false;
    warn("half-turn",
         describePair(i) + " a half turn apart, so rounding decides which way it turns",
         fmt::format("add key {} with value {}", formatKeyAt(i, 0.5),
                     formatShort(toAxisAngle(slerp(a, b, 0.5)))));
    return true;
  }

  [[nodiscard]] std::string describePair(std::size_t i) const {
    return fmt::format("has values at keys {} and {} that are", formatKeyAt(i, 0),
                       formatKeyAt(i, 1));
  }
  [[nodiscard]] std::string formatKeyAt(std::size_t i, double weight) const {
    return formatShort(std::lerp(keyframes_.getKeys()[i - 1], keyframes_.getKeys()[i], weight));
  }
  [[nodiscard]] std::size_t findNearestKey(double fraction) const {
    const KeyPosition position = findKeys(keyframes_.getKeys(), fraction);
    return position.weight < 0.5 ? position.from : position.to;
  }
  [[nodiscard]] double computeDistance(std::size_t a, std::size_t b) const {
    return isRotation()
               ? computeAngleBetween(getRotationAt(keyframes_, a), getRotationAt(keyframes_, b))
               : glm::distance(toVec3(keyframes_.getValue(a)), toVec3(keyframes_.getValue(b)));
  }

  [[nodiscard]] NodeId findLoopingTimer() const {
    const FieldRef input{node_, fractionInput};
    for (const Driver& driver : findDrivers(context_.dependencies(), input)) {
      const NodeId timer = driver.source.node;
      if (!isTimer(graph_.getType(timer))) continue;
      const TimerActivation run = context_.getActivation(timer);
      if (run.startsAutomatically() && run.end - run.begin > run.cycle * (1 + 1e-9)) return timer;
    }
    return invalidNode;
  }

  /// A jump in a texture transform or a colour is usually intended.
  [[nodiscard]] bool drivesPose() const {
    const auto routes = context_.dependencies().getRoutesFrom(node_);
    return std::ranges::any_of(
        routes, [&](std::uint32_t i) { return isPoseField(graph_, graph_.routes[i].to); });
  }

  void warn(std::string code, std::string_view message, std::string help) {
    out_.push_back(
        context_.makeWarning(node_, "keyValue", std::move(code), message, std::move(help)));
  }

  const AnimationLintContext& context_;
  const SceneGraph& graph_;
  NodeId node_;
  const Keyframes& keyframes_;
  std::vector<Diagnostic>& out_;
};

}  // namespace

void checkKeys(const AnimationLintContext& context, NodeId keyed, std::vector<Diagnostic>& out) {
  if (!context.hasListeners(keyed) || context.hasInvalidValue(keyed)) return;
  InitialFieldSource fields(context.getSceneGraph());
  const NodeReader reader = fields.getReader(keyed);
  const std::optional<Keyframes> frames = readSingleValuedKeys(reader);
  if (!frames || !fields.deferredDiagnostics.empty()) return;
  // Keys that events replace are often placeholders.
  const bool isReplaced = context.canReceive(keyed, {"key", "keyValue"});
  if (frames->empty()) {
    if (isReplaced) return;
    out.push_back(context.makeWarning(keyed, "", "interpolator-no-keys",
                                      "has no keys, so it sends no value",
                                      "give it a key and a keyValue"));
    return;
  }
  if (frames->getSurplusCount() > 0 && !isReplaced) {
    const std::size_t keys = frames->getKeys().size();
    out.push_back(context.makeWarning(
        keyed, "keyValue", "surplus-values",
        fmt::format("has {} values for {} key{}, and never uses the rest",
                    keys + frames->getSurplusCount(), keys, keys == 1 ? "" : "s"),
        "give one key for each value"));
    return;
  }
  if (!isReplaced && checkKeyUnits(context, keyed, *frames, out)) return;
  // The remaining checks assume linear interpolation of axes and angles.
  if (frames->hasQuaternions() || frames->getInterpolation() != Interpolation::linear) return;
  const Element element = reader.getType().fields[reader.getType().find("keyValue")].type.element;
  KeyCheck check(context, keyed, *frames, out);
  if (element == Element::Rotation && check.checkRotationSteps()) return;
  if (!isReplaced && (element == Element::Rotation || element == Element::Vec3f)) check.checkSeam();
}

}  // namespace orrery
