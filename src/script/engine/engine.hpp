// The interface to the JavaScript library. Nothing outside this directory includes its headers.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>

#include "orrery/value.hpp"

namespace orrery::script {

class ScriptInstance;

/// Why a call into JavaScript did not complete.
struct Fault {
  enum class Kind : std::uint8_t { exception, budget };

  Kind kind = Kind::exception;
  std::string message{};
  std::uint32_t line = 0;  ///< In the Script's code, from 1; 0 if unknown.
};

/// Thrown by a HostFunction to raise a TypeError, which the Script can catch. Any other exception
/// unwinds the JavaScript stack without running `catch` or `finally`, and reaches the caller.
class HostError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The arguments and the result of a call from JavaScript.
class HostCall {
 public:
  struct State;
  explicit HostCall(State& state) : state_(&state) {}

  [[nodiscard]] std::size_t getArgumentCount() const;
  /// NaN if the argument is not a number.
  [[nodiscard]] double getNumber(std::size_t index) const;
  [[nodiscard]] std::string getString(std::size_t index) const;
  /// The argument is a Float64Array or an Array of strings.
  [[nodiscard]] Value getValue(std::size_t index) const;

  void returnNumber(double number) const;
  void returnString(std::string_view text) const;
  /// As an Array.
  void returnNumbers(std::span<const double> numbers) const;
  /// As an Array.
  void returnStrings(std::span<const std::string> strings) const;
  /// As a Float64Array that shares the memory of `value`, and so must not be modified.
  void returnSharedNumbers(const Value& value) const;

 private:
  State* state_;
};

struct HostFunction {
  const char* name;
  void (*call)(ScriptInstance& script, const HostCall& call);
};

/// The X3D classes and globals.
struct Binding {
  /// The body of a strict function of `host`, an object that holds `functions` and:
  /// - `getState()`: returns the state of the running realm;
  /// - `memoizeGetter(get, cache)`: returns a function that calls `get` once in each call of the
  ///   realm, or again after the first element of the Array `cache` has been set to -1.
  ///
  /// It defines the object `exported`, with these properties:
  /// - `globals`: the values of the global variables that a realm defines on first use;
  /// - `adaptBuiltIn(name, global)`: called when a realm first uses `Math` or `Date`;
  /// - `createState(global)`: returns the state of a new realm;
  /// - the functions for `Realm::findBindingFunction`.
  std::string_view source;
  std::span<const HostFunction> functions;
};

struct EngineLimits {
  /// Loop iterations and function calls in one call of `Realm::evaluate` or `Realm::call`.
  std::int64_t maxSteps;
  std::size_t maxStackBytes;
  std::size_t maxBytesPerRealm;  ///< The realms of an engine pool their allowances...
  std::size_t maxTotalBytes;     ///< ...up to this.
  /// CPU time in one call, and between two steps. These bound the work in built-in functions,
  /// which the engine does not report as steps.
  double maxCallSeconds;
  double maxStepSeconds;
};

/// A JavaScript function, valid as long as its Realm.
struct Function;
using Argument = std::variant<double, bool, const Function*>;

enum class Isolation : std::uint8_t {
  none,    ///< The realm shares its global object with others, so its code must not use that.
  global,  ///< It has its own global object and built-ins, and shares the binding.
  binding  ///< It also has its own instance of the binding.
};

/// The global object of one Script. Its methods must be called inside `Engine::execute`.
class Realm {
 public:
  struct State;
  explicit Realm(State& state) : state_(&state) {}

  [[nodiscard]] std::optional<Fault> evaluate(std::string_view code) const;
  /// Evaluates a function expression, once for all realms of `Isolation::none`. Null if it fails.
  [[nodiscard]] const Function* compileSharedFunction(const std::string& code) const;
  /// Calls `function` on the global object, and then the promise jobs that it queues.
  [[nodiscard]] std::optional<Fault> call(const Function& function,
                                          std::span<const Argument> arguments) const;
  /// Null if no global variable of this name is a function. With `Isolation::none`, the variables
  /// are the properties of the property `variables` of the realm's state.
  [[nodiscard]] const Function* findFunction(const std::string& name) const;
  [[nodiscard]] const Function* findBindingFunction(const std::string& name) const;
  /// Makes the realm and its functions invalid, and its memory collectable.
  void release() const;

 private:
  State* state_;
};

/// One JavaScript heap, and the thread that it is bound to.
class Engine {
 public:
  /// Loads the JavaScript library on first use, and throws an Error if that fails.
  [[nodiscard]] static std::shared_ptr<Engine> create(const EngineLimits& limits);
  [[nodiscard]] static std::optional<Fault> findSyntaxError(std::string_view code);

  Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  /// Runs `task` on the engine's thread, waits for it, and rethrows its exception. Re-entrant.
  void execute(const std::function<void()>& task);
  [[nodiscard]] bool isCurrentThread() const;

  // The following must be called inside `execute`.

  [[nodiscard]] Realm createRealm(const Binding& binding, ScriptInstance& script,
                                  Isolation isolation);
  /// Counts work of a HostFunction against `EngineLimits::maxSteps`.
  void chargeSteps(std::size_t stepCount);
  /// Counts memory that the host retains against the memory limit.
  void chargeBytes(std::size_t byteCount);
  /// The line of the running Script's code; 0 if none is running.
  [[nodiscard]] std::uint32_t getCurrentLine() const;

  struct State;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace orrery::script
