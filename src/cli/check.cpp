// orrery check: report errors, and why something will not move.
#include <fmt/format.h>

#include <algorithm>

#include "common.hpp"
#include "orrery/inspect.hpp"

namespace orrery::cli {
namespace {

std::string formatCount(std::ptrdiff_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

struct CheckState {
  std::vector<std::string> scenes;
  bool json = false;
  bool strict = false;
  PlayingOptions playing;
  LoadingOptions loading;

  [[nodiscard]] ExitStatus run() const {
    const Options options = playing.options();
    const LoadOptions loadOptions = loading.options();
    std::vector<Diagnostic> allDiagnostics;
    bool hasUnreadableFile = false;
    for (const std::string& scene : scenes) {
      std::vector<Diagnostic> diagnostics;
      try {
        diagnostics = checkFile(scene, loadOptions, options);
      } catch (const Error& error) {
        diagnostics = error.diagnostics();
        hasUnreadableFile = true;
      }
      if (!json) std::ranges::for_each(diagnostics, report);
      allDiagnostics.append_range(diagnostics);
    }
    const auto errors = std::ranges::count(allDiagnostics, Severity::error, &Diagnostic::severity);
    const auto warnings =
        std::ranges::count(allDiagnostics, Severity::warning, &Diagnostic::severity);
    if (json) {
      print(toJson(allDiagnostics));
    } else if (errors + warnings > 1) {
      printMessage(fmt::format("{}{}{}\n", errors > 0 ? formatCount(errors, "error") : "",
                               errors > 0 && warnings > 0 ? " and " : "",
                               warnings > 0 ? formatCount(warnings, "warning") : ""));
    }
    if (hasUnreadableFile) return failure;
    return errors > 0 || (strict && warnings > 0) ? checkFailed : success;
  }
};

}  // namespace

Invocation makeCheckCommand() {
  const auto state = std::make_shared<CheckState>();
  std::vector<Option> options = {
      {"SCENE", &state->scenes, "", "Scene files; - is standard input", true},
      makeJsonOption(state->json),
      {"--strict", &state->strict, "", "Fail on warnings too"}};
  state->playing.declare(options);
  std::erase_if(options, [](const Option& option) { return option.names == "--keep-going"; });
  state->loading.declare(options);
  return {std::move(options), R"(  orrery check door.x3d
  orrery check --strict scenes/*.x3d
  orrery check robot.x3d --play Walk --json
)",
          [state] { return state->run(); }};
}

}  // namespace orrery::cli
