// orrery bake: converts the motion to keyframes in standard X3D or in glTF.
#include <algorithm>
#include <cctype>
#include <iterator>
#include <utility>

#include "common.hpp"
#include "orrery/export.hpp"

namespace orrery::cli {
namespace {

struct BakeState {
  std::string scene;
  std::string output;
  std::string format;
  std::optional<double> tolerance;
  FrameOptions frames;
  PlayingOptions playing;
  LoadingOptions loading;

  /// "x3d" or "glb", from the output's extension or from --format.
  [[nodiscard]] std::string chooseFormat() const {
    const std::filesystem::path path = output;
    std::string extension = (path.extension() == ".gz" ? path.stem() : path).extension();
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char c) { return std::tolower(c); });
    if (format.empty()) {
      requireExtension(output, {".x3d", ".x3dz", ".glb"}, "bake");
      if (extension.empty()) {
        failUsage("cannot infer the format from the name '" + output + "'",
                  "use the extension .x3d or .glb, or add --format");
      }
      return extension.substr(1, 3);
    }
    if (format == "glb") {
      requireExtension(output, {".glb"}, "bake --format glb");
    } else {
      requireExtension(output, {".x3d", ".x3dz", ".xml"}, "bake --format x3d");
    }
    return format;
  }

  [[nodiscard]] ExitStatus run() const {
    const bool isGlb = chooseFormat() == "glb";
    const Options options = playing.options();
    const Scene loaded = loading.load(scene, options);
    OutputFile file(output, playing.inputs(loaded));
    if (isGlb && file.isTerminal()) failUsage("glb is binary, and the output is a terminal");
    BakeOptions baking{tolerance};
    if (file.isFile()) baking.outputDirectory = std::filesystem::path(output).parent_path();
    file.write((isGlb ? bakeGlb : bakeX3d)(loaded, options, frames.frames(), baking));
    file.commit();
    return success;
  }
};

}  // namespace

Invocation makeBakeCommand() {
  const auto state = std::make_shared<BakeState>();
  std::vector<Option> options = {
      makeSceneArgument(state->scene),
      makeOutputOption(state->output, "Write to FILE, which ends in .x3d or .glb", true),
      {.names = "--format",
       .target = &state->format,
       .valueName = "FORMAT",
       .help = "x3d or glb, if FILE has no extension",
       .choices = {"x3d", "glb"}},
      {.names = "--tolerance",
       .target = &state->tolerance,
       .valueName = "E",
       .help = "The error bound at all times, which the file records (default: 1e-5)"}};
  state->frames.declare(options);
  state->playing.declare(options);
  state->loading.declare(options);
  return {std::move(options), R"(  orrery bake roller_coaster.x3d -o plain.x3d
  orrery bake roller_coaster.x3d --tolerance 1e-3 -o small.x3d
  orrery bake door.x3d --events door.events -o door.glb
  orrery bake character.glb -o character.x3d
)",
          [state] { return state->run(); }};
}

}  // namespace orrery::cli
