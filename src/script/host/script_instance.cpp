#include "script/host/script_instance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/strings.hpp"
#include "script/analysis/field_names.hpp"
#include "script/host/binding.hpp"
#include "script/host/budget.hpp"

namespace orrery::script {
namespace {

constexpr std::array callbackNames{"initialize", "prepareEvents", "eventsProcessed", "shutdown"};

const ScriptTable::Entry& getEntry(const SceneGraph& graph, NodeId script) {
  return graph.creationLog->scripts.getEntries().at(script);
}

std::string getHandlerName(const Field& field) {
  return std::string(field.access == Access::inputOutput ? "set_" : "").append(field.name);
}

/// Depends on the Script's name, and so neither on which others run nor on most edits to the scene.
std::string makeRandomSeed(const Context& context) {
  const SceneGraph& graph = context.getSceneGraph();
  const NodeId script = context.getNode();
  const ScopeId scope = graph.nodes[script].scope;
  const ScopeDefinition& body = graph.getScopeDefinition(script);
  std::size_t ordinal = 0;
  if (graph.findNode(scope, graph.getName(script)) != script) {
    const auto isOwn = [&](const NodeType& type) { return &type == &graph.getType(script); };
    ordinal = 1 + (std::ranges::find_if(body.declaredTypes, isOwn) - body.declaredTypes.begin());
  }
  std::string seed = fmt::format("{} {} {}", context.getSeed(), graph.getPath(script), ordinal);
  // All scopes that one Script creates have the same path.
  if (graph.scopes[scope].isCreated) {
    const auto& siblings = graph.creationLog->creationsByScript.at(graph.scopes[scope].owner);
    const NodeReference firstNode = graph.scopes[scope].firstNode;
    seed +=
        fmt::format(" {}", std::ranges::lower_bound(siblings, firstNode, {}, &Creation::firstNode) -
                               siblings.begin());
  }
  return seed;
}

Location locateLine(const SceneGraph& graph, NodeId script, std::uint32_t line) {
  return line == 0 ? graph.getLocation(script) : getEntry(graph, script).code.locate(line);
}

}  // namespace

std::optional<Diagnostic> findSyntaxError(const SceneGraph& graph, NodeId script) {
  const std::optional<Fault> fault = Engine::findSyntaxError(getEntry(graph, script).code.text);
  if (!fault) return std::nullopt;
  return Diagnostic{Severity::error, "script-error", locateLine(graph, script, fault->line),
                    fmt::format("{} has a {}", graph.describeNode(script), fault->message)};
}

Engine& startEngine(Context& context) {
  RunState& run = *getRunState(context);
  if (run.engine) return *run.engine;
  run.engine = Engine::create(budget::engineLimits);
  run.isFirstFrame = true;
  context.setExecutor(
      [engine = run.engine](const std::function<void()>& task) { engine->execute(task); });
  return *run.engine;
}

void finishFirstFrame(Context& context) {
  RunState& run = *getRunState(context);
  if (!std::exchange(run.isFirstFrame, false)) return;
  const SceneGraph& graph = context.getSceneGraph();
  if (graph.creationLog->recording != nullptr) {
    *graph.creationLog->recording = run.hierarchy.collectChanges();
    return;
  }
  const std::optional<NodeField> changed = run.hierarchy.findChangedRows();
  if (!changed) return;
  const NodeId node = run.nodes.resolve(changed->node).node;
  const bool isScene = changed->field == rootNodesField;
  context.fail(
      {Severity::error, "rows-change", graph.getLocation(isScene ? context.getNode() : node),
       fmt::format("{} has other rows at the end of frame 0 than when the scene was loaded",
                   isScene ? "the scene" : graph.describeNode(node)),
       firstFrameOptionsHelp});
}

ScriptInstance::ScriptInstance(Context& context, NodeTypeFinder findNodeType)
    : context_(&context),
      run_(script::getRunState(context).get()),
      realm_(createRealm()),
      fields_(*this, *run_),
      findNodeType_(findNodeType) {}

Realm ScriptInstance::createRealm() {
  const ScriptTable::Entry& entry = getEntry(context_->getSceneGraph(), context_->getNode());
  if (entry.sharedTemplate) {
    const Realm realm = run_->engine->createRealm(getBinding(), *this, Isolation::none);
    if (realm.compileSharedFunction(entry.sharedTemplate->text) != nullptr) return realm;
    realm.release();
  }
  return run_->engine->createRealm(
      getBinding(), *this, entry.hasPrivateBinding ? Isolation::binding : Isolation::global);
}

void ScriptInstance::beginCall(Context& context) {
  context_ = &context;
  fields_.beginCall();
}

template <class GetName>
void ScriptInstance::finishCall(const std::optional<Fault>& fault, GetName getFunctionName) {
  if (fault) reportFault(*fault, getFunctionName());
  // As in a browser, assignments before an exception take effect.
  if (std::exchange(hasEdits_, false) && !isStopped_) {
    if (collectEdits_ == nullptr) collectEdits_ = realm_.findBindingFunction("collectEdits");
    if (const auto editFault = realm_.call(*collectEdits_, {})) {
      reportFault(*editFault, getFunctionName());
    }
  }
  isStopped_ ? fields_.discardChanges() : fields_.sendChanges();
}

void ScriptInstance::evaluate(Context& context) {
  beginCall(context);
  const ScriptTable::Entry& entry = getEntry(context.getSceneGraph(), context.getNode());
  const Function* sharedCode =
      entry.sharedTemplate ? realm_.compileSharedFunction(entry.sharedTemplate->text) : nullptr;
  const Argument node = static_cast<double>(context.getNode());
  const Argument mutates = entry.summary->pattern.mutates;
  const Argument growsOnRead = entry.growsListsOnRead;
  std::optional<Fault> fault;
  if (sharedCode != nullptr) {
    fault = realm_.call(*realm_.findBindingFunction("instantiateTemplate"),
                        std::array{node, mutates, growsOnRead, Argument(sharedCode)});
    if (!fault) findFunctions();
  } else {
    const Function& defineFields = *realm_.findBindingFunction("defineFields");
    fault = realm_.call(defineFields, std::array{node, mutates, growsOnRead});
    if (!fault) fault = realm_.evaluate(entry.code.text);
    if (!fault) findFunctions();
    // A function that has the name of a field has replaced its variable.
    if (!fault) fault = realm_.call(defineFields, std::array{node, mutates, growsOnRead});
  }
  finishCall(fault, [] { return ""; });
}

void ScriptInstance::findFunctions() {
  for (std::size_t index = 0; index < callbacks_.size(); ++index) {
    callbacks_[index] = realm_.findFunction(callbackNames[index]);
  }
  const NodeType& type = context_->getSceneGraph().getType(context_->getNode());
  for (FieldIndex index = firstDeclaredField; index < type.behaviourFields; ++index) {
    const Field& field = type.fields[index];
    handlers_.push_back(isInput(field.access) ? realm_.findFunction(getHandlerName(field))
                                              : nullptr);
  }
}

void ScriptInstance::invokeCallback(Context& context, Callback callback) {
  const auto index = static_cast<std::size_t>(callback);
  if (callbacks_[index] == nullptr) return;
  beginCall(context);
  const Argument time = context.getTickTime().getX3dTime();
  finishCall(realm_.call(*callbacks_[index], {&time, 1}), [&] { return callbackNames[index]; });
}

void ScriptInstance::invokeHandler(Context& context, FieldIndex field, const Value& value) {
  const auto slot = static_cast<std::uint32_t>(field - firstDeclaredField);
  if (slot >= handlers_.size() || handlers_[slot] == nullptr) return;
  beginCall(context);
  const FieldType type = fields_.getType(slot);
  const double time = context.getTickTime().getX3dTime();
  const auto getName = [&] {
    return getHandlerName(context.getSceneGraph().getField({context.getNode(), field}));
  };
  if (!type.multiple && type.element <= Element::Time) {
    const std::array<Argument, 2> arguments{
        type.element == Element::Bool ? Argument(value.boolean()) : Argument(value.number()), time};
    return finishCall(realm_.call(*handlers_[slot], arguments), getName);
  }
  if (dispatchEvent_ == nullptr) dispatchEvent_ = realm_.findBindingFunction("dispatchEvent");
  // A vector is passed as numbers, and any other value through `getEventValue`.
  std::array<Argument, 7> arguments{handlers_[slot], static_cast<double>(slot), time};
  std::copy_n(value.numbers().begin(), std::min<std::size_t>(value.numbers().size(), 4),
              arguments.begin() + 3);
  eventValue_ = &value;
  const std::optional<Fault> fault = realm_.call(*dispatchEvent_, arguments);
  eventValue_ = nullptr;
  finishCall(fault, getName);
}

const Value& ScriptInstance::getEventValue() const {
  if (eventValue_ == nullptr) throw HostError("no event is being handled");
  return *eventValue_;
}

double ScriptInstance::generateRandomNumber() {
  if (!randomGenerator_) {
    const std::string seed = makeRandomSeed(*context_);
    const std::vector<unsigned char> bytes(seed.begin(), seed.end());
    std::seed_seq sequence(bytes.begin(), bytes.end());
    randomGenerator_ = std::make_unique<std::mt19937_64>(sequence);
  }
  // The standard specifies the output of the generator, but not that of a distribution.
  return static_cast<double>((*randomGenerator_)() >> 11U) * 0x1p-53;
}

Diagnostic ScriptInstance::makeDiagnostic(std::uint32_t line, std::string code,
                                          std::string_view message, std::string help) const {
  const SceneGraph& graph = context_->getSceneGraph();
  return {Severity::error, std::move(code), locateLine(graph, context_->getNode(), line),
          fmt::format("{}{}{}", graph.describeNode(context_->getNode()),
                      message.starts_with(',') ? "" : " ", message),
          std::move(help)};
}

void ScriptInstance::reportError(std::string code, std::string_view message, std::string help) {
  getEngine().chargeSteps(budget::stepsPerMessage);
  context_->fail(
      makeDiagnostic(getEngine().getCurrentLine(), std::move(code), message, std::move(help)));
}

void ScriptInstance::reportWarning(std::string code, std::string_view message, std::string help) {
  Diagnostic diagnostic =
      makeDiagnostic(getEngine().getCurrentLine(), std::move(code), message, std::move(help));
  diagnostic.severity = Severity::warning;
  context_->warn(std::move(diagnostic));
}

void ScriptInstance::reportFault(const Fault& fault, std::string_view functionName) {
  constexpr std::size_t maxMessageBytes = 500;
  const std::string prefix = functionName.empty() ? "" : fmt::format(", in {}(), ", functionName);
  if (fault.kind == Fault::Kind::exception) {
    std::string message =
        fault.message.size() > maxMessageBytes ? truncateText(fault.message) : fault.message;
    const ScriptTable::Entry& entry = getEntry(context_->getSceneGraph(), context_->getNode());
    if (entry.sharedTemplate) message = restoreNames(message, entry.sharedTemplate->constants);
    return context_->fail(
        makeDiagnostic(fault.line, "script-error", prefix + "threw " + message, {}));
  }
  isStopped_ = true;
  handlers_.clear();
  callbacks_ = {};
  realm_.release();
  context_->fail(makeDiagnostic(fault.line, "script-runaway",
                                prefix + "exceeded its budget of " + fault.message,
                                "look for an infinite loop or recursion"));
}

}  // namespace orrery::script
