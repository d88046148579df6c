// orrery query: a pose, point, vector or bounding box in any node's space.
#include "space_options.hpp"

namespace orrery::cli {
namespace {

void addPoseFields(ResultWriter& result, const NodePose& pose) {
  result.add("translation", pose.translation);
  if (pose.rotation) {
    result.add("rotation", *pose.rotation);
  } else {
    result.add("rotation", nullptr, "none: a scale is 0");
  }
  result.add("scale", pose.scale);
  result.add("skewed", pose.skewed, pose.skewed ? "yes: only the axes give the whole pose" : "");
  result.add("xAxis", glm::dvec3(pose.spaceFromNode[0]));
  result.add("yAxis", glm::dvec3(pose.spaceFromNode[1]));
  result.add("zAxis", glm::dvec3(pose.spaceFromNode[2]));
}

struct QueryState {
  SpaceOptions common;
  std::vector<double> point;
  std::vector<double> vector;
  bool size = false;

  [[nodiscard]] ExitStatus run() const {
    const Spaces spaces = common.load();
    ResultWriter result(common.json);
    if (!point.empty()) {
      result.add("point", spaces.point(common.node, toVector(point), common.space));
    } else if (!vector.empty()) {
      result.add("vector", spaces.vector(common.node, toVector(vector), common.space));
    } else if (size) {
      const Extent extent = spaces.extent(common.node, common.space);
      result.add("size", extent.size);
      result.add("center", extent.center);
    } else {
      addPoseFields(result, spaces.pose(common.node, common.space));
    }
    print(result.getText());
    return success;
  }
};

}  // namespace

Invocation makeQueryCommand() {
  const auto state = std::make_shared<QueryState>();
  return {state->common.declare({makeNumbersOption("--point", state->point, "X Y Z",
                                                   "Convert a point of NODE's space"),
                                 makeNumbersOption("--vector", state->vector, "X Y Z",
                                                   "Convert a vector of NODE's space", {"--point"}),
                                 {.names = "--size",
                                  .target = &state->size,
                                  .valueName = "",
                                  .help = "The extent and centre of the geometry below NODE",
                                  .excludes = {"--point", "--vector"}}}),
          R"(  orrery query solar_system.x3d Moon --at 10
  orrery query solar_system.x3d world --point 0 0 0 --in Moon --at 10
  orrery query door.x3d Door --size --json
)",
          [state] { return state->run(); }};
}

}  // namespace orrery::cli
