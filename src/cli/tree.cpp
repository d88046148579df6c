// orrery tree: the hierarchy, row labels, and what drives each field.
#include "common.hpp"
#include "orrery/inspect.hpp"

namespace orrery::cli {
namespace {

struct TreeState {
  std::string scene;
  std::string output;
  bool json = false;
  LoadingOptions loading;

  [[nodiscard]] ExitStatus run() const {
    const Scene loaded = loading.load(scene);
    OutputFile file(output, loaded.files());
    for (const Diagnostic& error : collectStructureErrors(loaded)) report(error);
    const auto writeFunction = json || output.ends_with(".json") ? writeTreeJson : writeTree;
    writeFunction(loaded, [&](std::string_view text) { file.write(text); });
    file.commit();
    return success;
  }
};

}  // namespace

Invocation makeTreeCommand() {
  const auto state = std::make_shared<TreeState>();
  std::vector<Option> options = {makeSceneArgument(state->scene), makeJsonOption(state->json),
                                 makeOutputOption(state->output, "Write to FILE")};
  state->loading.declare(options);
  return {std::move(options), "  orrery tree solar_system.x3d\n", [state] { return state->run(); }};
}

}  // namespace orrery::cli
