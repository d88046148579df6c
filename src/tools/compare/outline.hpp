// What one side of a comparison contains, in a form that scenes, goldens and dumps share.
#pragma once

#include <map>

#include "orrery/compare.hpp"
#include "scene/ids.hpp"

namespace orrery {

/// A signal is a list of numbers that depends on time. The first IDs are the poses of the rows.
using SignalId = std::uint32_t;
using Numbers = std::span<const double>;

struct Outline {
  struct Row {
    std::string label{};
    std::uint32_t parent = invalidIndex;
    SignalId visibility = invalidIndex;
    std::uint32_t shapeCount = 0;  ///< The instances below it that can be shown.
    bool isDriven = false;         ///< Whether its local pose can change.
  };

  /// A signal other than a pose.
  struct Signal {
    Channel channel = Channel::fields;
    std::string label{};      ///< Of its node or mesh.
    std::string fieldName{};  ///< Empty outside the fields channel.
    /// The nearest row at or above each instance, or `invalidIndex` for the world.
    std::vector<std::uint32_t> owners{};
    /// For a mesh, a hash that identifies it among the meshes of its row.
    std::vector<double> initialValue{};
    std::uint32_t vertexCount = 0;
    bool isRigid = false;  ///< A mesh that is listed only as the partner of a deforming one.
    bool isDiscrete = false;
    bool isConstant = false;  ///< It always has `initialValue`.
  };

  std::vector<Row> rows{};  ///< Depth first.
  std::vector<Signal> signals{};
  std::vector<std::string> unresolvedUrls{};
  std::uint32_t shapeCount = 0;
  double errorBound = 0;
  double epoch = 0;      ///< That of the run which a baked file contains.
  double endTime = 0;    ///< If positive, the file does not describe later motion.
  double frameRate = 0;  ///< If positive, the file describes only the frames of this rate.
  bool isGltf = false;
  bool containsGltf = false;
  bool hasOnlyPoses = false;

  [[nodiscard]] bool isPose(SignalId id) const { return id < rows.size(); }
  [[nodiscard]] std::size_t getSignalCount() const { return rows.size() + signals.size(); }
  [[nodiscard]] const Signal& getSignal(SignalId id) const { return signals[id - rows.size()]; }
  [[nodiscard]] bool isConstant(SignalId id) const {
    return !isPose(id) && getSignal(id).isConstant;
  }
  SignalId addSignal(Signal signal) {
    signals.push_back(std::move(signal));
    return static_cast<SignalId>(getSignalCount() - 1);
  }
  SignalId addConstant(std::vector<double> value) {
    return addSignal({.initialValue = std::move(value), .isConstant = true});
  }
};

using TrackId = std::uint32_t;

/// A signal of each side, which are compared with each other. Pose tracks come first.
struct ComparedTrack {
  Channel channel = Channel::pose;
  std::array<SignalId, 2> signals{};
  std::string label{};
  TrackId parent = invalidIndex;  ///< The pose track of its row, or of the nearest one above.
  std::uint32_t depth = 0;        ///< The number of matrix products in a pose.
  bool isDiscrete = false;
  bool isReindexed = false;  ///< The sides may list the vertices in different orders.
};

/// Summarises a row's motion, so that rows without distinctive labels can be paired.
struct RowSignature {
  std::uint32_t row = 0;
  Pose meanPose{};
  double otherChannels = 0;
};
using RowSignatures = std::vector<RowSignature>;

}  // namespace orrery
