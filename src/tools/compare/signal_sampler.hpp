// The values of a list of signals over a block of moments.
#pragma once

#include "geometry/vertex_evaluator.hpp"
#include "tools/compare/scene_side.hpp"

namespace orrery {

/// A slot is an index into the list of signals, in which poses come first. Const member functions
/// may be called concurrently.
class SampleSource {
 public:
  virtual ~SampleSource() = default;

  Block block;
  std::vector<std::size_t> columns;  ///< In `block`, for each slot of a pose.

  /// The result is valid until `buffer` or the block changes.
  [[nodiscard]] virtual Numbers read(std::size_t index, std::size_t slot,
                                     std::vector<double>& /*buffer*/) const {
    return block.pose(index, columns[slot]);
  }
  [[nodiscard]] virtual bool isConstant(std::size_t slot) const {
    return block.isConstant(columns[slot]);
  }
};

/// The signals and the input of one simulation of a scene.
struct SignalRequest {
  SceneSide* side = nullptr;
  std::vector<SignalId> signals{};
  Scenario input{};
  /// Timers whose `SceneSide::activeSeconds` to update.
  std::vector<NodeId> observedTimers{};
  /// If set, the time that is sampled in place of each requested time. It must not decrease.
  std::function<double(double)> mapTime{};
  bool printsOutput = false;  ///< Whether Scripts' output is passed on.
};

class SignalSampler final : public SampleSource {
 public:
  SignalSampler(SignalRequest playback, FrameRate rate);

  [[nodiscard]] Simulation& getSimulation() { return *simulation_; }
  [[nodiscard]] std::size_t getMomentsPerBlock() const;
  /// Advances to `moments`, which are later than all earlier ones.
  void sample(std::span<const Moment> moments);

  [[nodiscard]] Numbers read(std::size_t index, std::size_t slot,
                             std::vector<double>& buffer) const override;
  [[nodiscard]] bool isConstant(std::size_t slot) const override;

 private:
  [[nodiscard]] const Value& getValue(std::size_t index, FieldRef fieldRef) const;
  void updateActiveSeconds();

  SignalRequest playback_;
  FrameRate rate_;
  std::vector<FieldRef> fields_;  // Sorted.
  std::optional<Simulation> simulation_;
  std::optional<VertexEvaluator> evaluator_;
  std::unordered_map<const SceneSide::MeshPart*, std::size_t> meshIndices_;
  const VertexBlock* vertices_ = nullptr;
  std::vector<Moment> mappedMoments_;
  std::vector<FieldRef> activityFields_;
  std::vector<double> activeSeconds_;
  double previousTime_ = 0;
};

}  // namespace orrery
