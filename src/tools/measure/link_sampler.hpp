// Samples poses relative to their parents. Measures compose these from the nearest common ancestor,
// so their precision does not depend on the distance from the world origin.
#pragma once

#include <map>

#include "orrery/orrery.hpp"
#include "scene/scene_graph.hpp"

namespace orrery {

/// One factor of a world pose.
struct Link {
  RowId row;
  /// If true, the translation to the row's `center`; otherwise its pose in its parent's space.
  bool isCenter = false;

  auto operator<=>(const Link&) const = default;
};

[[nodiscard]] FieldRef getCenterField(const SceneGraph& graph, RowId row);

/// Add all links and fields before any other call.
class LinkSampler {
 public:
  LinkSampler(Scene scene, Options options)
      : scene_(std::move(scene)), options_(std::move(options)) {}

  /// Each returns the index for the accessors below.
  std::size_t addLink(Link link);
  std::size_t addField(FieldRef fieldRef);

  [[nodiscard]] Simulation& getSimulation();
  /// Restarts the simulation at another epoch.
  void setEpoch(double epoch);
  /// The number of moments for which `load` stays within a fixed memory budget.
  [[nodiscard]] std::size_t getBatchSize() const;

  /// Samples ascending, distinct `moments`. Those that the previous call sampled are reused, since
  /// a simulation with state replays from frame 0 to go back.
  void load(std::span<const Moment> moments);
  /// As `load`, for times in any order. Returns the moment index of each time.
  [[nodiscard]] std::vector<std::size_t> loadTimes(std::span<const double> times);

  [[nodiscard]] bool isMoving() {
    (void)getSimulation();
    return !movingLinks_.empty();
  }
  [[nodiscard]] bool isConstant(std::size_t linkIndex) const {
    return columns_[linkIndex].movingIndex == invalidIndex;
  }
  [[nodiscard]] glm::dmat4 getPose(std::size_t momentIndex, std::size_t linkIndex) const {
    const Column& column = columns_[linkIndex];
    return toMatrix(isConstant(linkIndex)
                        ? column.constantPose
                        : samples_.poses[momentIndex * movingLinks_.size() + column.movingIndex]);
  }
  [[nodiscard]] const Value& getField(std::size_t momentIndex, std::size_t fieldIndex) const {
    return samples_.values[momentIndex * fields_.size() + fieldIndex];
  }

 private:
  struct Column {
    Link link;
    std::size_t blockIndex = 0;  ///< A column of a Block or, for a center, a field index.
    std::uint32_t movingIndex = invalidIndex;
    Pose constantPose{};
  };
  /// In moment-major order.
  struct Samples {
    std::vector<Moment> moments;
    std::vector<Pose> poses;
    std::vector<Value> values;
  };

  [[nodiscard]] static Pose readPose(const Block& block, std::size_t index, const Column& column);

  Scene scene_;
  Options options_;
  std::map<Link, std::size_t> linkIndices_;
  std::vector<Column> columns_;
  std::vector<std::size_t> movingLinks_;
  std::vector<FieldRef> fields_;
  std::optional<Simulation> simulation_;
  Samples samples_;
};

}  // namespace orrery
