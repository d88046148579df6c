#include "nodes/humanoid_motion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "base/strings.hpp"
#include "nodes/motion_channels.hpp"

namespace orrery {
namespace {

constexpr FieldList motionFields{
    "enabled loop frameDuration frameIndex next previous frameIncrement "
    "startFrame endFrame joints channels channelsEnabled values frameCount cycleTime elapsedTime"};

/// The humanoids that receive each motion's values.
using MotionSubscribers = std::unordered_map<NodeId, std::vector<MotionBinding>>;

/// HAnim 2.0 renamed the root joint, and files mix the two names.
std::string_view normalizeJointName(std::string_view name) {
  return name == "HumanoidRoot" ? "humanoid_root" : name;
}

FrameRange readFrameRange(const NodeReader& motion, int frameCount) {
  const int lastFrame = std::max(frameCount - 1, 0);
  const bool isBackward = motion.get(motionFields("frameIncrement")).number() < 0;
  const int start = std::clamp(motion.get(motionFields("startFrame")).integer(), 0, lastFrame);
  int end = std::clamp(motion.get(motionFields("endFrame")).integer(), 0, lastFrame);
  // The default of 0 denotes the last frame, unless playback descends to it.
  if (end == 0 && (!isBackward || start == 0)) end = lastFrame;
  if (isBackward) return {std::max(start, end), std::abs(end - start), -1, frameCount};
  return {start, end - start + (start > end ? frameCount : 0), 1, frameCount};
}

/// A motion's table, and the frames that play.
struct MotionClip {
  explicit MotionClip(const NodeReader& motion)
      : layout(motion), values(motion.get(motionFields("values"))) {
    const std::size_t count = values.numbers().size();
    if (layout.columnCount == 0) return;
    if (count % layout.columnCount != 0) {
      motion.reportError(motionFields("values"), "bad-value",
                         fmt::format("has {} values, which is not a multiple of its {} channels",
                                     count, layout.columnCount));
    }
    range = readFrameRange(motion, static_cast<int>(count / layout.columnCount));
  }

  /// The fraction of the cycle at `frame`, which is clamped to the range.
  [[nodiscard]] double computeFraction(double frame) const {
    if (range.stepCount == 0) return 0;
    double step = (frame - range.first) * range.direction;
    const double wrappedStep = step + range.tableFrameCount;
    if (step < 0 && range.direction > 0 && wrappedStep <= range.stepCount) step = wrappedStep;
    return std::clamp(step / range.stepCount, 0.0, 1.0);
  }

  /// In seconds; 0 if the motion is paused.
  [[nodiscard]] double computePeriod(const NodeReader& motion) const {
    const double stride = std::abs(motion.get(motionFields("frameIncrement")).number());
    const double frameDuration = std::max(motion.get(motionFields("frameDuration")).number(), 0.0);
    return stride == 0 ? 0 : range.stepCount * frameDuration / stride;
  }

  void addCurveBindings(const NodeReader& motion, const MotionBinding& humanoid,
                        std::vector<CurveBinding>& bindings) const {
    for (const JointChannels& target : layout.targets) {
      const FieldRef field =
          humanoid.findJointField(motion.getSceneGraph(), target.joint, target.field);
      if (field.node == invalidNode || range.tableFrameCount == 0 ||
          std::ranges::none_of(target.channels, &JointChannels::Channel::isEnabled)) {
        continue;
      }
      const Value jointValue = motion.getNodeReader(field.node).get(field.field);
      bindings.push_back({field, motion.getNode(),
                          layout.buildCurve(target, values.numbers(), range, jointValue)});
    }
  }

  MotionLayout layout;
  Value values;
  FrameRange range;
};

class HumanoidMotion final : public CopyableBehaviour<HumanoidMotion> {
 public:
  static constexpr FieldList fields = motionFields;

  explicit HumanoidMotion(const NodeReader& reader) : clip_(std::make_shared<MotionClip>(reader)) {
    const double frameDuration = reader.get(fields("frameDuration")).number();
    if (frameDuration <= 0 && clip_->range.stepCount > 0 &&
        !reader.canChange(fields("frameDuration"))) {
      reader.reportError(
          fields("frameDuration"), "bad-value",
          fmt::format("has a frameDuration of {}, which must be above 0", frameDuration));
    }
  }

  static TimerDescription describe(const NodeReader& reader) {
    return {.cycle = MotionClip(reader).computePeriod(reader),
            .enabled = reader.get(fields("enabled")).boolean(),
            .loop = reader.get(fields("loop")).boolean(),
            .startsInFirstFrame = true};
  }

  void start(Context& context) override {
    if (const TimerStart start = context.getReader().getTimerStart();
        start != TimerStart::fromFields) {
      context.store(fields("enabled"), Value(start == TimerStart::played));
    }
    sendFrameCount(context);
    // The default frameIndex of 0 is the end of a backward range, but means its start.
    const double frameIndex = context.get(fields("frameIndex")).number();
    playFrom(context, clip_->computeFraction(frameIndex), frameIndex == 0);
  }

  void receive(Context& context, FieldIndex field, const Value& value) override {
    double fraction = getFraction(context);
    if (field == fields("frameIndex")) {
      fraction = clip_->computeFraction(value.number());
    } else if (field == fields("next") || field == fields("previous")) {
      if (!value.boolean()) return;
      fraction = computeAdjacentFraction(context, field == fields("next"));
    } else if (field >= fields("frameIncrement")) {
      const FrameRange range = clip_->range;
      double frame = range.first + range.direction * fraction * range.stepCount;
      if (frame >= range.tableFrameCount) frame -= range.tableFrameCount;
      clip_ = std::make_shared<MotionClip>(context.getReader());
      bindings_.reset();
      sendFrameCount(context);
      fraction = clip_->computeFraction(frame);
    }
    playFrom(context, fraction, field == fields("enabled") && !isEnabled_);
  }

  void tick(Context& context) override {
    if (!isEnabled_ || clip_->range.tableFrameCount == 0) return;
    const bool hasListeners = context.hasListeners(fields("frameIndex")) ||
                              context.hasListeners(fields("cycleTime")) ||
                              context.hasListeners(fields("elapsedTime"));
    if (function_.isRunning()) advance(context);
    const int frame = clip_->range.getFrame(getStep(context));
    if (frame != context.get(fields("frameIndex")).integer()) {
      context.send(fields("frameIndex"), Value(frame));
    }
    const bool hasSubscribers = sendJointValues(context);
    if (function_.isRunning() && (hasSubscribers || hasListeners)) context.scheduleNextFrame();
  }

 private:
  void sendFrameCount(Context& context) const {
    const int frameCount = clip_->range.tableFrameCount;
    if (frameCount != context.get(fields("frameCount")).integer()) {
      context.send(fields("frameCount"), Value(frameCount));
    }
  }

  [[nodiscard]] double getCycleEnd() const { return function_.origin + function_.period; }
  [[nodiscard]] bool isFinished(const Context& context) const {
    return !loops_ && context.getTickTime().hasReached(getCycleEnd());
  }
  [[nodiscard]] double getFraction(const Context& context) const {
    if (!function_.isRunning()) return function_.origin;
    return isFinished(context) ? 1 : function_.computeFraction(context.getTickTime().time);
  }
  /// The last step of the range that playback has reached.
  [[nodiscard]] int getStep(const Context& context) const {
    constexpr double stepTolerance = 1e-9;
    return static_cast<int>(getFraction(context) * clip_->range.stepCount + stepTolerance);
  }
  /// frameDuration for each frame that playback has traversed since it was enabled.
  [[nodiscard]] double computeElapsedTime(const Context& context) const {
    if (!function_.isRunning()) return elapsedBefore_;
    const double time = isFinished(context) ? getCycleEnd() : context.getTickTime().time;
    return elapsedBefore_ + (time - playedFrom_) * stride_;
  }

  /// `next` and `previous` wrap around the range, whether or not the motion loops.
  [[nodiscard]] double computeAdjacentFraction(const Context& context, bool isNext) const {
    const double stepCount = clip_->range.stepCount;
    const double step = getStep(context) + std::max(stride_, 1.0) * (isNext ? 1 : -1);
    if (stepCount == 0 || step > stepCount) return 0;
    return step < 0 ? 1 : step / stepCount;
  }

  /// With `restartsAtEnd`, a motion that would end immediately starts a new cycle.
  void playFrom(Context& context, double fraction, bool restartsAtEnd) {
    const double time = context.getTickTime().time;
    elapsedBefore_ = isEnabled_ ? computeElapsedTime(context) : 0;
    playedFrom_ = time;
    stride_ = std::abs(context.get(fields("frameIncrement")).number());
    isEnabled_ = context.get(fields("enabled")).boolean();
    loops_ = context.get(fields("loop")).boolean();
    const double period = isEnabled_ ? clip_->computePeriod(context.getReader()) : 0;
    if (restartsAtEnd && period > 0 && fraction == 1) fraction = 0;
    if (!function_.isRunning() && period > 0) {
      context.send(fields("cycleTime"), Value(context.getTickTime().getX3dTime()));
    }
    function_ = period > 0 ? TimerFunction{time - fraction * period, period, time + period}
                           : TimerFunction::holding(fraction);
    cycleIndex_ = 0;
    context.publish(function_);
    context.scheduleThisFrame();
  }

  void advance(Context& context) {
    const TickTime& now = context.getTickTime();
    const double elapsedTime = computeElapsedTime(context);
    context.send(fields("elapsedTime"), Value(elapsedTime));
    if (isFinished(context)) {
      elapsedBefore_ = elapsedTime;
      function_ = TimerFunction::holding(1);
      context.publish(function_);
    } else if (!loops_) {
      context.scheduleAt(getCycleEnd());
    } else if (now.hasReached(getCycleEnd() + cycleIndex_ * function_.period)) {
      cycleIndex_ = std::round((now.time - function_.origin) / function_.period);
      if (!now.hasReached(function_.origin + cycleIndex_ * function_.period)) --cycleIndex_;
      context.send(fields("cycleTime"),
                   Value(now.epoch + function_.origin + cycleIndex_ * function_.period));
    }
  }

  /// Returns false if there are no subscribers, as when all joints are lifted out of the cascade.
  bool sendJointValues(Context& context) {
    const std::vector<MotionBinding>& humanoids =
        context.getShared<MotionSubscribers>()[context.getNode()];
    if (!bindings_) {
      auto bindings = std::make_shared<std::vector<std::vector<CurveBinding>>>(humanoids.size());
      for (std::size_t index = 0; index < humanoids.size(); ++index) {
        clip_->addCurveBindings(context.getReader(), humanoids[index], (*bindings)[index]);
      }
      bindings_ = std::move(bindings);
    }
    const double fraction = getFraction(context);
    for (std::size_t index = 0; index < humanoids.size(); ++index) {
      if (!humanoids[index].isEnabled(context.getReader())) continue;
      for (const CurveBinding& binding : (*bindings_)[index]) {
        const std::uint32_t slot = context.findSlot(binding.target);
        if (slot == invalidIndex) {
          context.fail("unsupported", "received joints or channels that it did not have at load");
        } else {
          context.deliverToSlot(slot, EventValue::fromCurve(binding.curve, fraction));
        }
      }
    }
    return !humanoids.empty();
  }

  std::shared_ptr<const MotionClip> clip_;
  std::shared_ptr<const std::vector<std::vector<CurveBinding>>> bindings_;  ///< By subscriber.
  TimerFunction function_ = TimerFunction::holding(0);
  double playedFrom_ = 0;     ///< The time of the last `playFrom`.
  double elapsedBefore_ = 0;  ///< elapsedTime at `playedFrom_`.
  double stride_ = 1;
  double cycleIndex_ = 0;
  bool isEnabled_ = false;
  bool loops_ = false;
};

}  // namespace

MotionBinding::JointsByName MotionBinding::collectJoints(const NodeReader& humanoid) {
  const SceneGraph& graph = humanoid.getSceneGraph();
  JointsByName joints;
  std::unordered_set<NodeId> visited;
  std::vector<NodeId> pending;
  graph.appendChildren(humanoid.getNode(), pending);
  while (!pending.empty()) {
    const NodeId node = graph.resolveBuiltInNode(pending.back());
    pending.pop_back();
    if (node == invalidNode || graph.subtreeRowCounts[node] == 0 || !visited.insert(node).second) {
      continue;
    }
    if (graph.getType(node).name == "HAnimJoint") {
      const Value name = humanoid.getNodeReader(node).get("name");
      joints.emplace(normalizeJointName(trimWhitespace(name.string())), node);
    }
    if (getNodeKind(graph.getType(node)) != NodeKind::humanoid) graph.appendChildren(node, pending);
  }
  return joints;
}

std::vector<MotionBinding> MotionBinding::listAll(const NodeReader& humanoid) {
  const SceneGraph& graph = humanoid.getSceneGraph();
  std::vector<NodeId> motions;
  graph.appendNodesIn({humanoid.getNode(), humanoid.getType().find("motions")}, motions);
  std::vector<MotionBinding> bindings;
  MotionBinding binding;
  binding.motionsEnabled_ = {humanoid.getNode(), humanoid.getType().find("motionsEnabled")};
  for (; binding.index_ < motions.size(); ++binding.index_) {
    binding.motion_ = graph.resolveBuiltInNode(motions[binding.index_]);
    if (binding.motion_ == invalidNode || !isHumanoidMotion(graph.getType(binding.motion_)))
      continue;
    if (!binding.joints_) binding.joints_ = std::make_shared<JointsByName>(collectJoints(humanoid));
    bindings.push_back(binding);
  }
  return bindings;
}

std::vector<FieldRef> MotionBinding::listTargets(const NodeReader& humanoid) const {
  std::vector<FieldRef> fields;
  for (const JointChannels& target : MotionLayout(humanoid.getNodeReader(motion_)).targets) {
    const FieldRef field = findJointField(humanoid.getSceneGraph(), target.joint, target.field);
    if (field.node != invalidNode) fields.push_back(field);
  }
  return fields;
}

void MotionBinding::addAccess(const NodeReader& humanoid, AccessSet& accessSet) const {
  for (FieldIndex field = 0; field < motionFields("frameCount"); ++field) {
    accessSet.reads.push_back({motion_, field});
  }
  accessSet.writes.append_range(listTargets(humanoid));
}

void MotionBinding::addCurveBindings(const NodeReader& humanoid,
                                     std::vector<CurveBinding>& bindings) const {
  const NodeReader motion = humanoid.getNodeReader(motion_);
  const TimerStart start = motion.getTimerStart();
  if (start == TimerStart::played || (start == TimerStart::fromFields && isEnabled(humanoid) &&
                                      motion.get(motionFields("enabled")).boolean())) {
    MotionClip(motion).addCurveBindings(motion, *this, bindings);
  }
}

void MotionBinding::subscribe(Context& humanoid) const {
  humanoid.getShared<MotionSubscribers>()[motion_].push_back(*this);
}

bool MotionBinding::isEnabled(const NodeReader& anyNode) const {
  const Value flags = anyNode.getNodeReader(motionsEnabled_.node).get(motionsEnabled_.field);
  return index_ >= flags.numbers().size() || flags.numbers()[index_] != 0;
}

FieldRef MotionBinding::findJointField(const SceneGraph& graph, std::string_view joint,
                                       std::string_view field) const {
  const auto found = joints_->find(normalizeJointName(joint));
  if (found == joints_->end()) return {};
  return {found->second, graph.getType(found->second).find(field)};
}

std::vector<NodeId> findConflictingMotions(const NodeReader& humanoid, NodeId motion) {
  const std::vector<MotionBinding> bindings = MotionBinding::listAll(humanoid);
  const auto own = std::ranges::find(bindings, motion, &MotionBinding::getMotion);
  if (own == bindings.end()) return {};
  const std::vector<FieldRef> targets = own->listTargets(humanoid);
  std::vector<NodeId> conflicts;
  for (const MotionBinding& binding : bindings) {
    if (binding.getMotion() != motion &&
        std::ranges::find_first_of(targets, binding.listTargets(humanoid)) != targets.end()) {
      conflicts.push_back(binding.getMotion());
    }
  }
  return conflicts;
}

NodeDefinition makeHumanoidMotionDefinition() {
  return {.name = "HAnimMotion",
          .fields = motionFields,
          .kind = NodeKind::timer,
          .make = make<HumanoidMotion>,
          .describeTimer = HumanoidMotion::describe};
}

}  // namespace orrery
