// Samples the poses and the appearance of one scene in one scenario.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "tools/export/sampling.hpp"
#include "tools/view/scene_layout.hpp"

namespace orrery {

class ScenarioRecorder {
 public:
  ScenarioRecorder(const SceneLayout& layout, const Options& options, Notes& notes);
  ScenarioRecorder(const ScenarioRecorder&) = delete;
  ScenarioRecorder& operator=(const ScenarioRecorder&) = delete;

  /// Returns how many numbers of a sample can change.
  [[nodiscard]] std::size_t getMaxSampleSize();
  /// Replaces the previous recording. Returns how many numbers of a sample belong to tracks that
  /// are not constant.
  std::size_t record(const Timeline& timeline);

  /// Returns the pose of `layout.rows[rowIndex]`, before the axis conversion.
  [[nodiscard]] const Pose& getPose(std::size_t rowIndex, std::size_t sample) const {
    return getTrackPose(poses_[rowIndex], sample);
  }
  [[nodiscard]] bool isPoseConstant(std::size_t rowIndex) const {
    return poseTracks_[rowIndex].isConstant();
  }
  /// Returns the displayed position.
  [[nodiscard]] glm::dvec3 getPosition(std::size_t rowIndex, std::size_t sample) const;
  /// Returns the displayed rotation, or nullopt if the pose is singular.
  [[nodiscard]] std::optional<glm::dquat> findRotation(std::size_t rowIndex,
                                                       std::size_t sample) const;

  /// Returns a SceneTracks.
  [[nodiscard]] nlohmann::json serialize(ArrayPool& pool) const;

 private:
  /// Numbers that are computed from fields.
  struct FieldChannel {
    std::function<std::vector<double>()> read;
    std::size_t componentCount;
    bool isDriven;
    SampleTrack track{};
  };
  /// These are indices into `channels_`.
  struct RowChannels {
    std::size_t stretchAndCenter;
    std::optional<std::size_t> fieldOfView;
  };
  struct ShapeChannels {
    std::size_t visible, material;
    std::size_t points = 0, morphWeights = 0;
  };

  std::size_t addChannel(std::function<std::vector<double>()> read);
  void addRowChannels();
  void addShapeChannels();
  std::size_t addPointChannel(const SceneLayout::Shape& shape);
  void updateVisibility();
  [[nodiscard]] SampleTrack buildPoseTrack(std::size_t rowIndex, std::size_t sampleCount) const;

  const SceneLayout* layout_;
  const SceneGraph* graph_;
  Simulation simulation_;
  AppearanceFieldSource fields_;
  std::vector<FieldChannel> channels_;
  std::vector<RowChannels> rowChannels_;
  std::vector<ShapeChannels> shapeChannels_;

  /// The driven fields that can hide a shape, and each shape's visibility for their values.
  std::vector<FieldRef> visibilityFields_;
  std::map<std::vector<double>, std::vector<bool>> visibilityByFieldValues_;
  const std::vector<bool>* isShapeVisible_ = nullptr;

  std::vector<Track> poses_;
  std::vector<SampleTrack> poseTracks_;
};

}  // namespace orrery
