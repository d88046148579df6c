// The command table, dispatch, signal handling and exit status.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "common.hpp"

namespace orrery::cli {
namespace {

constexpr auto commands = std::to_array<Command>({
    {"run", makeRunCommand, "Dump each node's world transform, frame by frame"},
    {"diff", makeDiffCommand, "Compare the motion of two scenes, goldens or dumps"},
    {"measure", makeMeasureCommand, "Compute distances, speeds, periods and other measures"},
    {"test", makeTestCommand, "Run suites of assertions and goldens"},
    {"check", makeCheckCommand, "Report errors, and why something will not move"},
    {"tree", makeTreeCommand, "Show the hierarchy, row labels and what drives each field"},
    {"explain", makeExplainCommand, "Show how a node's pose is computed, or why it is constant"},
    {"trace", makeTraceCommand, "List every event in order, with its cause"},
    {"query", makeQueryCommand, "Convert a pose, point, vector or size between spaces"},
    {"place", makePlaceCommand, "Compute the fields that give a node a requested pose"},
    {"view", makeViewCommand, "Write a web page that plays a scene, or overlays two"},
    {"plot", makePlotCommand, "Draw paths, or values against time, as SVG"},
    {"bake", makeBakeCommand, "Write the motion as plain X3D or as glTF"},
    {"schema", makeSchemaCommand, "Print an XML Schema of all nodes, for editors"},
    {"completions", makeCompletionsCommand, "Print a completion script for bash or zsh"},
    {"manual", makeManualCommand, "Print the man page, as roff"},
});

std::string formatOverview() {
  std::string text =
      "orrery plays X3D scenes without a screen, and says where each node is at any time.\n\n"
      "Usage: orrery COMMAND [OPTIONS]\n\nCommands:\n";
  for (const Command& command : commands) {
    text += fmt::format("  {:<13}{}\n", command.name, command.summary);
  }
  return text + R"(
Examples:
  orrery run scene.x3d --at 10                  print every pose at t = 10 s
  orrery diff scene.x3d scene.golden --update   record the motion
  orrery diff scene.x3d scene.golden            test that it has not changed
  orrery check scene.x3d                        find out why something does not move

'orrery COMMAND --help' lists a command's options; 'orrery --version' prints the version.
Exit status: 0 success, 1 a comparison or check failed, 2 an error.
)";
}

ExitStatus runCommand(std::string_view name, int argc, char** argv) {
  const auto command = std::ranges::find(commands, name, &Command::name);
  if (command == commands.end()) {
    std::error_code ignored;
    failUsage(fmt::format("unknown command '{}'", name),
              std::filesystem::is_regular_file(name, ignored)
                  ? fmt::format("did you mean 'orrery run {}'?", name)
                  : "'orrery --help' lists the commands");
  }
  const Invocation invocation = command->makeInvocation();
  return parseArguments(*command, invocation, argc, argv) ? invocation.run() : success;
}

ExitStatus dispatchCommand(int argc, char** argv) {
  if (argc < 2) {
    printMessage(formatOverview());
    return failure;
  }
  const std::string_view name = argv[1];
  if (name == "--version") {
    print(fmt::format("orrery {}\n", version()));
    return success;
  }
  if (name != "--help" && name != "-h" && name != "help") {
    return runCommand(name, argc - 1, argv + 1);
  }
  if (argc > 2) {
    std::string flag = "--help";
    std::array arguments{argv[2], flag.data()};
    return runCommand(argv[2], arguments.size(), arguments.data());
  }
  print(formatOverview());
  return success;
}

void handleTerminationSignal(int signal) {
  OutputFile::removeTemporaries();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void installSignalHandlers() {
  // When ignored, these two signals become write errors.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    if (std::signal(signal, handleTerminationSignal) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

}  // namespace

std::span<const Command> getCommands() { return commands; }

}  // namespace orrery::cli

int main(int argc, char** argv) {
  using namespace orrery::cli;
  installSignalHandlers();
  try {
    return dispatchCommand(argc, argv);
  } catch (const orrery::Error& error) {
    if (orrery::isClosedPipe(error)) return success;
    const std::string_view text = error.what();
    printMessage(text);
    if (!text.ends_with('\n')) printMessage("\n");
  } catch (const std::bad_alloc&) {
    printMessage("orrery: error: out of memory [out-of-memory]\n");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "orrery: error: %s\n", error.what());
  }
  return failure;
}
