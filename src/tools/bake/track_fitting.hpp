// Fits keys to poses and fields by simulating a run at the times that AdaptiveSamplers request.
#pragma once

#include <functional>

#include "math/factors.hpp"
#include "tools/bake/error_budget.hpp"
#include "tools/bake/motion_sources.hpp"

namespace orrery::bake {

/// The inputs of one track at one time.
struct TrackSample {
  const Block* block;
  std::size_t index;
  std::size_t column;
  std::size_t firstField;
  std::span<const double> previous;  ///< The track's values at the nearest earlier time, or empty.

  [[nodiscard]] glm::dmat4 getLocalPose() const { return block->worldFromLocal(index, column); }
  [[nodiscard]] const Value& getField(std::size_t fieldIndex) const {
    return block->getField(index, firstField + fieldIndex);
  }
};

/// Channels that are computed together from a row's local pose or from fields.
struct TrackRequest {
  NodeId node = invalidNode;  ///< The subject of diagnostics.
  RowId row = invalidRow;
  std::vector<FieldRef> fields{};
  SourceSet sources{};
  double begin = 0;  ///< In seconds after frame 0.
  double end = 0;
  std::vector<ChannelFormat> formats{};
  /// Writes the values of all channels, concatenated.
  std::function<void(const TrackSample&, std::span<double>)> convert{};
};

/// The channels of each request. The result does not depend on the thread count.
[[nodiscard]] std::vector<std::vector<KeyChannel>> fitTracks(
    const Playback& playback, const MotionSourceTable& sourceTable,
    std::span<const TrackRequest> requests);

/// How a local pose is represented. The channels are, in this order: translation if
/// `hasTranslation`; then rotation, scale and scale orientation if `hasLinearPart`.
struct PoseEncoding {
  enum class Form : std::uint8_t {
    gltf,  ///< T R S SO^-1 P^-1, where P is the translation by `pivot`.
    x3d,   ///< T P R SO S SO^-1 P^-1, as in a Transform whose `center` is `pivot`.
  };

  Form form = Form::gltf;
  bool hasTranslation = true;
  bool hasLinearPart = true;
  glm::dvec3 pivot{0};
  Factors initialFactors{};  ///< The first sample gets the decomposition that is nearest to this.

  [[nodiscard]] std::vector<ChannelFormat> listFormats(const ErrorBudget& budget) const;
  [[nodiscard]] std::size_t getWidth() const;
  void encode(const glm::dmat4& pose, std::span<const double> previous,
              std::span<double> result) const;
};

/// A request without a time range.
[[nodiscard]] TrackRequest makePoseRequest(const SceneGraph& graph, RowId row, SourceSet sources,
                                           const PoseEncoding& encoding, const ErrorBudget& budget);

}  // namespace orrery::bake
