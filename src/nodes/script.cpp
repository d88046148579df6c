// The Scripting component (ISO/IEC 19775-1, 29): the life cycle of a Script. See also src/script.
#include <fmt/format.h>

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "nodes/catalog.hpp"
#include "script/analysis/access_set.hpp"
#include "script/analysis/field_names.hpp"
#include "script/host/budget.hpp"
#include "script/host/script_instance.hpp"

namespace orrery {
namespace {

using ScriptCallback = script::ScriptInstance::Callback;

/// The default duration of a run, in seconds, if a Script acts in every frame.
constexpr double scriptActivitySeconds = 10;

const script::Code& getScriptCode(const NodeReader& reader) {
  return reader.getSceneGraph().creationLog->scripts.getEntries().at(reader.getNode()).code;
}

/// A Script between two frames: it keeps its last outputs, and ignores events.
class InertScript final : public CopyableBehaviour<InertScript> {
 public:
  bool accepts(Context& /*context*/, FieldIndex /*field*/, const Value& /*value*/) override {
    return false;
  }
};

class Script;

/// Events that reach Scripts while one is sending wait here. So all writes of a function take
/// effect before any is handled, and a long exchange uses no stack.
struct ScriptEventQueue {
  struct Event {
    Script* script;
    Context context;
    FieldIndex field;
    Value value;
  };

  std::vector<Event> events;
  bool isBlocked = false;
};

class Script final : public Behaviour {
 public:
  static constexpr FieldList fields{script::builtInFields};

  explicit Script(const NodeReader& reader) {
    const script::Code& code = getScriptCode(reader);
    if (!reader.get(fields("load")).boolean() || (code.text.empty() && !code.problem)) return;
    const std::optional<Diagnostic> problem =
        code.problem ? code.problem
                     : script::findSyntaxError(reader.getSceneGraph(), reader.getNode());
    if (problem) reader.report(*problem);
    isPending_ = !problem;
  }

  [[nodiscard]] std::unique_ptr<Behaviour> clone() const override {
    return std::make_unique<InertScript>();
  }

  void start(Context& context) override {
    if (isPending_) runAndDrainQueue(context, [&] { initialize(context); });
  }

  bool accepts(Context& context, FieldIndex field, const Value& value) override {
    if (field >= script::firstDeclaredField || value == context.get(field)) return true;
    context.fail("script-unsupported",
                 fmt::format("received an event for '{}' at t = {} s; changing 'url' or 'load' at "
                             "run time is not supported",
                             context.getSceneGraph().getField({context.getNode(), field}).name,
                             context.getTickTime().time));
    return false;
  }

  void receive(Context& context, FieldIndex field, const Value& value) override {
    if (field < script::firstDeclaredField || (!isPending_ && !instance_)) return;
    if (getQueue(context).isBlocked) {
      getQueue(context).events.push_back({this, context, field, value});
    } else {
      runAndDrainQueue(context, [&] { handleEvent(context, field, value); });
    }
  }

  void tick(Context& context) override {
    if (!hasCallback(ScriptCallback::prepareEvents)) return;
    context.scheduleNextFrame();
    invokeCallback(context, ScriptCallback::prepareEvents);
  }

  void onEventsProcessed(Context& context) override {
    invokeCallback(context, ScriptCallback::eventsProcessed);
  }

  void onFirstFrameEnd(Context& context) override { script::finishFirstFrame(context); }

  void stop(Context& context) override {
    getQueue(context).isBlocked = true;  // Permanently: no further event is handled.
    if (!hasCallback(ScriptCallback::shutdown)) return;
    engine_->execute([&] { instance_->invokeCallback(context, ScriptCallback::shutdown); });
  }

 private:
  ScriptEventQueue& getQueue(Context& context) {
    if (queue_ == nullptr) queue_ = &context.getShared<ScriptEventQueue>();
    return *queue_;
  }

  [[nodiscard]] bool hasCallback(ScriptCallback callback) const {
    return instance_ && instance_->hasCallback(callback);
  }

  void invokeCallback(Context& context, ScriptCallback callback) {
    runAndDrainQueue(context, [&] { instance_->invokeCallback(context, callback); });
  }

  /// Runs `action` on the engine's thread, and then handles the events that it sent to Scripts.
  template <class Action>
  void runAndDrainQueue(Context& context, Action action) {
    const auto run = [&] {
      ScriptEventQueue& queue = getQueue(context);
      queue.isBlocked = true;
      action();
      if (!queue.events.empty()) drainQueue(queue);
      queue.isBlocked = false;
    };
    if (engine_ == nullptr) engine_ = &script::startEngine(context);
    engine_->isCurrentThread() ? run() : engine_->execute(std::ref(run));
  }

  static void drainQueue(ScriptEventQueue& queue) {
    std::map<const Script*, std::size_t> eventCounts;
    while (!queue.events.empty()) {
      for (auto& [target, context, field, value] : std::exchange(queue.events, {})) {
        if (++eventCounts[target] <= script::budget::maxDirectEvents) {
          target->handleEvent(context, field, value);
          continue;
        }
        context.fail("script-runaway",
                     fmt::format("received more than {} direct events in one cascade at t = {} s",
                                 script::budget::maxDirectEvents, context.getTickTime().time),
                     "look for a function that writes to its own input");
      }
    }
  }

  void initialize(Context& context) {
    isPending_ = false;
    engine_ = &script::startEngine(context);
    script::ScriptInstance& instance = instance_.emplace(context, findNodeType);
    instance.evaluate(context);
    instance.invokeCallback(context, ScriptCallback::initialize);
    if (hasCallback(ScriptCallback::prepareEvents)) context.scheduleThisFrame();
  }

  void handleEvent(Context& context, FieldIndex field, const Value& value) {
    // An earlier Script can send an event before this one has started.
    if (isPending_) initialize(context);
    if (hasCallback(ScriptCallback::eventsProcessed)) context.requestEventsProcessed();
    if (instance_) instance_->invokeHandler(context, field, value);
  }

  bool isPending_ = false;  ///< It has code that has not run yet.
  ScriptEventQueue* queue_ = nullptr;
  script::Engine* engine_ = nullptr;
  std::optional<script::ScriptInstance> instance_;
};

Activity getScriptActivity(const NodeReader& reader, double /*epoch*/, TimerStart /*start*/) {
  const bool actsInEveryFrame = getScriptCode(reader).text.contains("prepareEvents");
  return {0.0, actsInEveryFrame ? scriptActivitySeconds : 0};
}

constexpr NodeDefinition scriptDefinition{.name = "Script",
                                          .fields = Script::fields,
                                          .phase = Phase::prepare,
                                          .kind = NodeKind::script,
                                          .make = make<Script>,
                                          .accessSet = script::computeAccessSet,
                                          .activity = getScriptActivity,
                                          .declaresFields = true};

}  // namespace

Definitions getScriptDefinitions() { return {&scriptDefinition, 1}; }

}  // namespace orrery
