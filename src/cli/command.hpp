// The declaration of a command and its options. Only argument_parser.cpp includes CLI11, which is
// slow to compile.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace orrery::cli {

enum ExitStatus : int { success = 0, checkFailed = 1, failure = 2 };

struct Option {
  /// Receives each value of the option.
  using Callback = std::function<void(const std::string&)>;
  /// A `bool` is a flag. A vector is repeatable; as a positional, it takes the remaining arguments.
  using Target =
      std::variant<bool*, std::string*, std::optional<double>*, std::optional<std::int64_t>*,
                   std::vector<std::string>*, std::vector<double>*, Callback>;
  /// How the text of a floating-point value is parsed.
  enum class Syntax : std::uint8_t {
    number,
    duration,  ///< With an optional unit.
    time,      ///< A duration, or a date, which is converted to seconds after the epoch.
    epoch,     ///< A duration, or a date as an X3D time.
  };

  std::string names;  ///< "-o,--output"; without a dash, a positional argument.
  Target target;
  std::string valueName;  ///< "FILE", for the help.
  std::string help;
  bool required = false;
  int valueCount = 1;  ///< For a vector of doubles: `--point X Y Z` has 3.
  char delimiter = 0;  ///< For vectors: `--at 1,2` has ','.
  std::vector<std::string> choices{};
  std::vector<std::string> excludes{};  ///< Names of options declared before this one.
  Syntax syntax = Syntax::number;
};

/// The option targets point into state that `run` owns.
struct Invocation {
  std::vector<Option> options;
  std::string examples;  ///< Shown at the end of the help.
  std::function<ExitStatus()> run;
};

struct Command {
  std::string_view name;
  Invocation (*makeInvocation)();
  std::string_view summary;
};

/// In the order of the help.
[[nodiscard]] std::span<const Command> getCommands();

/// Stores the arguments in the option targets. Returns false if it printed the help instead.
[[nodiscard]] bool parseArguments(const Command& command, const Invocation& invocation, int argc,
                                  char** argv);

Invocation makeBakeCommand();
Invocation makeCheckCommand();
Invocation makeCompletionsCommand();
Invocation makeDiffCommand();
Invocation makeExplainCommand();
Invocation makeManualCommand();
Invocation makeMeasureCommand();
Invocation makePlaceCommand();
Invocation makePlotCommand();
Invocation makeQueryCommand();
Invocation makeRunCommand();
Invocation makeSchemaCommand();
Invocation makeTestCommand();
Invocation makeTraceCommand();
Invocation makeTreeCommand();
Invocation makeViewCommand();

}  // namespace orrery::cli
