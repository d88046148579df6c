#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "orrery/orrery.hpp"
#include "runtime/plan/duration.hpp"
#include "runtime/pose/partitioning.hpp"
#include "runtime/simulation/frame_cursor.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "runtime/simulation/pose_checks.hpp"
#include "runtime/simulation/timeline_building.hpp"

namespace orrery {

class Simulation::Impl {
 public:
  Impl(Scene loadedScene, Options runOptions, EventObserver* observer, const Selection* selection)
      : scene(std::move(loadedScene)),
        options(validateOptions(std::move(runOptions))),
        diagnostics(options, observer),
        request(getGraph(scene), options, diagnostics, selection),
        blockFields(request.fields),
        rows(request.rows.begin(), request.rows.end()),
        checks(getGraph(scene), request, diagnostics),
        threadPool(options.threads) {
    replan({0, 0}, -1);
  }

  /// The state that is rebuilt when the request is extended.
  struct Execution {
    Execution(Impl& impl, std::int64_t lastReportedFrame)
        : plan(getGraph(impl.scene), impl.options, impl.request, impl.diagnostics.hasObserver()),
          host(plan, impl.request, impl.diagnostics),
          cursor(host, impl.options.fps, impl.request.events, impl.diagnostics, lastReportedFrame),
          currentBlock(plan.getProgram(), impl.request.instructionSet),
          requestedBlock(plan.getProgram(), impl.request.instructionSet, impl.blockFields) {}

    const ExecutionPlan plan;
    SimulationHost host;
    FrameCursor cursor;
    PoseBlock currentBlock;  ///< The current moment, and possibly idle frames after it.
    bool isCurrentBlockValid = false;
    PoseBlock requestedBlock;  ///< For `Simulation::pose`.
  };

  void replan(Moment moment, std::int64_t lastReportedFrame) {
    auto replacement = std::make_unique<Execution>(*this, lastReportedFrame);
    checks.checkConstantPoses(replacement->plan.getProgram());
    replacement->cursor.moveTo(moment);
    diagnostics.isReplaying = true;  // Suppresses output from the old cascade's shutdown.
    execution = std::move(replacement);
    diagnostics.isReplaying = false;
  }

  /// Replans and replays. On failure, `fieldRefs` is truncated to `oldSize`.
  void replanOrRollBack(std::vector<FieldRef>& fieldRefs, std::size_t oldSize) {
    try {
      replan(execution->cursor.getMoment(), execution->cursor.getLastReportedFrame());
    } catch (const Error&) {
      fieldRefs.resize(oldSize);
      throw;
    }
  }

  /// Adds `fieldRef` to the request's `fields` or `inputs`. After a few such calls it also adds the
  /// same field of every node of that type in the closure, which bounds the number of replays.
  void addFieldAndReplan(std::vector<FieldRef>& fieldRefs, FieldRef fieldRef) {
    constexpr int maxSingleFieldReplans = 4;
    const SceneGraph& graph = getGraph(scene);
    const std::size_t oldSize = fieldRefs.size();
    fieldRefs.push_back(fieldRef);
    if (replanCount++ >= maxSingleFieldReplans) {
      for (const NodeId node : execution->plan.getClosure().getNodes()) {
        if (graph.nodes[node].type == &graph.getType(fieldRef.node) && graph.isReal(node)) {
          fieldRefs.push_back({node, fieldRef.field});
        }
      }
    }
    replanOrRollBack(fieldRefs, oldSize);
  }

  void sendEvent(FieldRef fieldRef, std::optional<Value> value) {
    if (!std::ranges::binary_search(execution->plan.getDependencies().getExternalInputs(),
                                    fieldRef)) {
      addFieldAndReplan(request.inputs, fieldRef);
    }
    const std::int64_t frame = execution->cursor.getMoment().frame + 1;
    request.events.insert(
        std::ranges::upper_bound(request.events, frame, {}, &ExternalEvent::frame),
        {frame, fieldRef, std::move(value)});
    execution->cursor.resetReportedFrame();
    execution->isCurrentBlockValid = false;
  }

  /// Makes `currentBlock` contain the current moment, and returns its index there.
  std::size_t updateCurrentBlock() {
    PoseBlock& block = execution->currentBlock;
    const Moment now = execution->cursor.getMoment();
    const std::span<const Moment> cached = block.getBlock().moments;
    if (execution->isCurrentBlockValid) {
      const auto index = static_cast<std::size_t>(now.frame - cached.front().frame);
      if (index < cached.size() && cached[index] == now) return index;
    }
    execution->isCurrentBlockValid = false;
    const auto evaluateFrames = [&](std::size_t maxCount) {
      execution->cursor.recordIdleFrames(block, maxCount);
      block.evaluate();
    };
    // A caller that steps will request the next frames too, and a chunk costs little more than one.
    const bool isStepping = !cached.empty() && cached.back().frame + 1 == now.frame;
    evaluateFrames(isStepping ? std::min(getFramesPerBlock(1), 4 * framesPerChunk) : 1);
    // A diagnostic for a later frame must not be reported before that frame.
    if (isStepping && (block.getStatus().mayOverflow || block.getStatus().hasDegenerate)) {
      evaluateFrames(1);
    }
    checks.checkBlock(block);
    execution->isCurrentBlockValid = true;
    return 0;
  }

  [[nodiscard]] std::size_t getFramesPerBlock(std::size_t threadCount) const {
    if (options.tuning.framesPerBlock != 0) return options.tuning.framesPerBlock;
    Cascade& cascade = execution->cursor.getCascade();
    std::size_t fieldBytes = 1;
    for (const FieldRef fieldRef : blockFields) {
      fieldBytes += sizeof(Value) + cascade.getValue(fieldRef).numbers().size_bytes();
    }
    return std::clamp<std::size_t>(maxFieldBytesPerBlock / fieldBytes, 1,
                                   chooseFramesPerBlock(execution->plan.getProgram(), threadCount));
  }

  void runTimeline(const Timeline& timeline, const std::function<void(const Block&)>& consume) {
    if (timeline.size() == 0) return;
    const Program& program = execution->plan.getProgram();
    const std::size_t framesPerBlock = getFramesPerBlock(
        threadPool.getThreadCount(timeline.size() * program.matrixOps.size() / posesPerTextRow));
    PoseBlock block(program, request.instructionSet, blockFields);
    std::size_t recordedCount = 0;
    const auto recordBlock = [&] {
      recordedCount =
          execution->cursor.recordTimeline(block, timeline, recordedCount, framesPerBlock);
    };
    recordBlock();
    for (bool isLast = false; !isLast;) {
      block.evaluate(&threadPool);
      isLast = recordedCount == timeline.size();
      // The cascade records the next block while this one is consumed.
      threadPool.forEach(isLast ? 1 : 2, 0, [&](std::size_t task) {
        if (task == 1) return recordBlock();
        checks.checkBlock(block);
        consume(block.getBlock());
      });
    }
  }

  Scene scene;
  Options options;
  DiagnosticSink diagnostics;
  SimulationRequest request;
  std::vector<FieldRef> blockFields;  ///< The fields whose values Blocks carry.
  std::vector<std::size_t> rows;
  PoseChecks checks;
  ThreadPool threadPool;
  std::unique_ptr<Execution> execution;
  int replanCount = 0;

 private:
  static Options validateOptions(Options unchecked) {
    checkFrameRate(unchecked.fps);
    return unchecked;
  }
};

Simulation::Simulation(Scene scene, Options options)
    : impl_(std::make_unique<Impl>(std::move(scene), std::move(options), nullptr, nullptr)) {}
Simulation::Simulation(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

Simulation InternalAccess::makeObservedSimulation(Scene scene, Options options,
                                                  EventObserver& observer) {
  return Simulation(
      std::make_unique<Simulation::Impl>(std::move(scene), std::move(options), &observer, nullptr));
}

Simulation InternalAccess::makeSimulation(Scene scene, Options options,
                                          const Selection& selection) {
  return Simulation(std::make_unique<Simulation::Impl>(std::move(scene), std::move(options),
                                                       nullptr, &selection));
}

Value InternalAccess::getFieldValue(Simulation& simulation, FieldRef fieldRef) {
  Simulation::Impl& impl = *simulation.impl_;
  if (!impl.execution->cursor.getCascade().isWatched(fieldRef)) {
    impl.addFieldAndReplan(impl.request.fields, fieldRef);
  }
  impl.execution->cursor.moveTo(simulation.now());
  return impl.execution->cursor.getCascade().getValue(fieldRef);
}

std::size_t InternalAccess::addBlockFields(Simulation& simulation,
                                           std::span<const FieldRef> fieldRefs) {
  Simulation::Impl& impl = *simulation.impl_;
  const std::size_t firstIndex = impl.blockFields.size();
  if (fieldRefs.empty()) return firstIndex;
  impl.request.fields.append_range(fieldRefs);
  impl.blockFields.append_range(fieldRefs);
  impl.replanOrRollBack(impl.blockFields, firstIndex);
  return firstIndex;
}

const DependencyGraph& InternalAccess::getDependencies(const Simulation& simulation) {
  return simulation.impl_->execution->plan.getDependencies();
}

const Scene& Simulation::scene() const { return impl_->scene; }
const Options& Simulation::options() const { return impl_->options; }
double Simulation::epoch() const { return impl_->request.epoch; }
std::span<const std::size_t> Simulation::rows() const { return impl_->rows; }
Moment Simulation::now() const { return impl_->execution->cursor.getMoment(); }
bool Simulation::hasState() const { return impl_->execution->plan.getCascadeConfig().hasState; }
std::size_t Simulation::framesPerBlock() const {
  return impl_->getFramesPerBlock(impl_->threadPool.getThreadCount(0));
}

void Simulation::step() { impl_->execution->cursor.moveTo(options().fps.frame(now().frame + 1)); }
void Simulation::seek(double time) { impl_->execution->cursor.moveTo(options().fps.at(time)); }

void Simulation::send(std::string_view field, std::string_view value) {
  const FieldRef fieldRef = resolveEventField(getGraph(scene()), field, {});
  impl_->sendEvent(fieldRef, parseEventValue(getGraph(scene()), fieldRef, value, {}));
}

void Simulation::send(std::string_view field, const Value& value) {
  const FieldRef fieldRef = resolveEventField(getGraph(scene()), field, {});
  const FieldType type = getGraph(scene()).getField(fieldRef).type;
  const std::span<const double> numbers = value.numbers();
  const bool isList =
      type.multiple || type.element == Element::Node || type.element == Element::Image;
  const bool matchesType = type.element == Element::String ? numbers.empty()
                           : isList ? numbers.size() % type.width() == 0 && value.strings().empty()
                                    : numbers.size() == type.width();
  if (!matchesType ||
      !std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); })) {
    throw Error("bad-event",
                fmt::format("the value for {} is not a finite {}", field, type.name()));
  }
  impl_->sendEvent(fieldRef, value);
}

Value Simulation::field(std::string_view field) {
  return InternalAccess::getFieldValue(*this, getGraph(scene()).resolveField(field));
}

glm::dmat4 Simulation::worldFromLocal(std::size_t row) {
  const std::vector<std::size_t>& selected = impl_->rows;
  std::size_t column = row;
  if (row >= selected.size() || selected[row] != row) {
    column = std::ranges::lower_bound(selected, row) - selected.begin();
    if (column == selected.size() || selected[column] != row) {
      throw Error("unknown-name", fmt::format("row {} is not selected by Options::nodes", row));
    }
  }
  const std::size_t index = impl_->updateCurrentBlock();
  return impl_->execution->currentBlock.getBlock().worldFromLocal(index, column);
}

glm::dmat4 Simulation::worldFromLocal(std::string_view label) {
  return worldFromLocal(scene().row(label));
}

double Simulation::naturalDuration() const {
  const ExecutionPlan& plan = impl_->execution->plan;
  // All rows count, so that a selection does not change the timeline.
  DependencyClosure closure = DependencyClosure::computeForAllRows(plan.getDependencies());
  for (const FieldRef fieldRef : impl_->request.fields) closure.addField(fieldRef);
  return computeNaturalDuration(closure, plan.getTimerStarts(), impl_->request.events,
                                options().fps);
}

Timeline Simulation::timeline(const Frames& frames) const {
  const FrameRate rate = options().fps;
  if (!frames.at.empty()) return buildListedTimeline(rate, frames);
  if (frames.count || frames.duration) return buildRangeTimeline(rate, frames);

  const double duration = naturalDuration();
  // With a step of minutes or days, a limit in seconds would leave hardly a frame.
  const double maxDuration =
      rate.frame(1).time >= 60 ? rate.frame(36'000).time : Frames::maxDefaultDuration;
  const bool isTruncated = duration > maxDuration;
  if (isTruncated) {
    impl_->diagnostics.reportNote(
        "cut-short",
        fmt::format("one cycle of the scene takes {:g} s, of which this is the first {:g}; "
                    "--duration sets the length",
                    duration, maxDuration),
        getGraph(scene()).documents[0]->source.getName());
  }
  Frames bounded = frames;
  bounded.count = 1 + (isTruncated ? rate.at(maxDuration).frame : rate.frameFrom(duration));
  // If `start` is beyond the default range, a range of the same length begins there.
  const std::int64_t first = rate.frameFrom(frames.start);
  if (first >= *bounded.count) *bounded.count += first;
  return buildRangeTimeline(rate, bounded);
}

void Simulation::run(const Timeline& timeline, const std::function<void(const Block&)>& consume) {
  impl_->runTimeline(timeline, consume);
}

const Block& Simulation::pose(std::span<const Moment> moments) {
  PoseBlock& block = impl_->execution->requestedBlock;
  impl_->execution->cursor.recordMoments(block, moments);
  block.evaluate(&impl_->threadPool);
  impl_->checks.checkBlock(block);
  return block.getBlock();
}

}  // namespace orrery
