// One Script in one run: its realm, its functions, and its connection to the scene.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "script/host/field_table.hpp"

namespace orrery::script {

using NodeTypeFinder = const NodeType* (*)(std::string_view name);

inline constexpr const char* firstFrameOptionsHelp =
    "load the scene with the run's seed, epoch, fps, play and events in LoadOptions::firstFrame";

[[nodiscard]] std::optional<Diagnostic> findSyntaxError(const SceneGraph& graph, NodeId script);

/// Creates the run's engine, unless it exists, and makes the cascade run on its thread.
Engine& startEngine(Context& context);
/// Ends the period in which rows may change. Reports the changes if the scene is loading, and
/// otherwise verifies that they are those with which it was loaded.
void finishFirstFrame(Context& context);

/// Must be used inside `Engine::execute`. The Context of each call must be the Script's.
class ScriptInstance {
 public:
  enum class Callback : std::uint8_t { initialize, prepareEvents, eventsProcessed, shutdown };

  ScriptInstance(Context& context, NodeTypeFinder findNodeType);
  ScriptInstance(const ScriptInstance&) = delete;
  ScriptInstance& operator=(const ScriptInstance&) = delete;
  ~ScriptInstance() = default;

  /// Runs the top level of the code.
  void evaluate(Context& context);
  [[nodiscard]] bool hasCallback(Callback callback) const {
    return callbacks_[static_cast<std::size_t>(callback)] != nullptr;
  }
  void invokeCallback(Context& context, Callback callback);
  void invokeHandler(Context& context, FieldIndex field, const Value& value);

  // For host functions

  [[nodiscard]] Context& getContext() const { return *context_; }
  [[nodiscard]] RunState& getRunState() const { return *run_; }
  [[nodiscard]] Engine& getEngine() const { return *run_->engine; }
  [[nodiscard]] FieldTable& getFields() { return fields_; }
  [[nodiscard]] const NodeType* findNodeType(std::string_view name) const {
    return findNodeType_(name);
  }
  /// The event that the running handler receives.
  [[nodiscard]] const Value& getEventValue() const;
  /// Requests a call of the binding's `collectEdits` when the running function returns.
  void markEdited() { hasEdits_ = true; }
  [[nodiscard]] double generateRandomNumber();
  /// "Script 'Name' <message>" at the running line. No `catch` can intercept it, and it returns
  /// only if errors are tolerated.
  void reportError(std::string code, std::string_view message, std::string help = {});
  void reportWarning(std::string code, std::string_view message, std::string help = {});

 private:
  [[nodiscard]] Diagnostic makeDiagnostic(std::uint32_t line, std::string code,
                                          std::string_view message, std::string help) const;
  [[nodiscard]] Realm createRealm();
  void findFunctions();
  void beginCall(Context& context);
  /// Reports `fault`, and sends the changes. `getFunctionName` is called only for a message.
  template <class GetName>
  void finishCall(const std::optional<Fault>& fault, GetName getFunctionName);
  void reportFault(const Fault& fault, std::string_view functionName);

  Context* context_;
  RunState* run_;
  Realm realm_;
  FieldTable fields_;
  bool hasEdits_ = false;
  bool isStopped_ = false;                 ///< It has exhausted a budget.
  std::vector<const Function*> handlers_;  ///< By slot.
  std::array<const Function*, 4> callbacks_{};
  const Function* dispatchEvent_ = nullptr;
  const Function* collectEdits_ = nullptr;
  const Value* eventValue_ = nullptr;
  NodeTypeFinder findNodeType_;
  std::unique_ptr<std::mt19937_64> randomGenerator_;
};

}  // namespace orrery::script
