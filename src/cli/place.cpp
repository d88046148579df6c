// orrery place: the local fields that give a node a requested position or orientation.
#include "space_options.hpp"

namespace orrery::cli {
namespace {

struct PlaceState {
  SpaceOptions common;
  std::vector<double> position;
  std::vector<double> orientation;
  bool nearest = false;
  std::vector<double> move;
  std::string along;
  std::string output;

  [[nodiscard]] PlacementTarget makeTarget() const {
    PlacementTarget result{.space = common.space, .nearest = nearest};
    if (!position.empty()) result.position = toVector(position);
    if (!orientation.empty()) {
      result.orientation = {orientation[0], orientation[1], orientation[2], orientation[3]};
    }
    return result;
  }

  [[nodiscard]] ExitStatus run() const {
    if (move.empty() && !along.empty()) failUsage("--along needs --move");
    if (position.empty() && orientation.empty() && move.empty()) {
      failUsage("no target for the node", "give --position, --orientation or --move");
    }
    if (common.json && output == "-") failUsage("--json and -o - would share standard output");
    std::error_code ignored;
    if (std::filesystem::equivalent(output, common.playing.events, ignored)) {
      failUsage("-o names the event file");
    }
    const Spaces spaces = common.load();
    const LocalFields fields =
        move.empty() ? spaces.place(common.node, makeTarget())
                     : spaces.move(common.node, toVector(move), along.empty() ? worldSpace : along);
    if (!output.empty()) spaces.save(fields, output);
    ResultWriter result(common.json);
    result.add("translation", fields.translation);
    result.add("rotation", fields.rotation);
    if (output != "-") print(result.getText());
    return success;
  }
};

}  // namespace

Invocation makePlaceCommand() {
  const auto state = std::make_shared<PlaceState>();
  return {state->common.declare(
              {makeNumbersOption("--position", state->position, "X Y Z",
                                 "The position of NODE's origin"),
               makeNumbersOption("--orientation", state->orientation, "X Y Z A",
                                 "Its orientation: an axis, and an angle in radians"),
               {"--nearest", &state->nearest, "",
                "Accept axes that an ancestor's scale skews or mirrors"},
               makeNumbersOption("--move", state->move, "SX SY SZ", "Move NODE by this many metres",
                                 {"--position", "--orientation", "--in"}),
               {"--along", &state->along, "CAMERA", "The row whose axes --move follows"},
               makeOutputOption(state->output,
                                "Write the scene with only these fields changed; may be SCENE")}),
          R"(  orrery place door.x3d Knob --position 0.4 1.1 0.05
  orrery place scene.x3d Lamp --in Table --orientation 0 1 0 1.5708 -o scene.x3d
  orrery place scene.x3d Lamp --move 0 0 -2 --along Camera --json
)",
          [state] { return state->run(); }};
}

}  // namespace orrery::cli
