// Time derivatives of poses. Each link is differentiated at a step that suits its own cycles, and
// the product rule combines them, so a slow orbit at 1 AU does not limit a fast motion on it.
#pragma once

#include "tools/measure/kinematic_chain.hpp"

namespace orrery {

/// A matrix with its first and second derivatives.
struct PoseJet {
  glm::dmat4 value{1};
  glm::dmat4 first{0};
  glm::dmat4 second{0};
};

/// The derivatives differ between the sides only at a corner or a jump.
enum class TimeSide : std::uint8_t { before, after };

class Differentiator {
 public:
  Differentiator(Scene scene, Options options)
      : scene_(std::move(scene)), options_(std::move(options)) {}

  /// Call before `load`. Returns the link's index.
  std::size_t addLink(Link link);
  void load(std::span<const Moment> moments);

  [[nodiscard]] bool isCorner(std::size_t momentIndex) const { return isCorner_[momentIndex]; }
  /// For a chain from `findChainInSpace`.
  [[nodiscard]] PoseJet computeJet(std::size_t momentIndex, const Chain<std::size_t>& chain,
                                   TimeSide side) const;

 private:
  /// Links that share a step.
  struct Group {
    LinkSampler sampler;
    double step = 0;  ///< In seconds; 0 denotes one frame.
    bool isPerpetual = false;
    /// `sampler` starts this many seconds late, since a large time has too few digits for a step.
    double timeOrigin = 0;
    std::vector<std::size_t> links{};  ///< By their index in `sampler`.
  };
  enum class Convergence : std::uint8_t { none, oneSided, complete };

  [[nodiscard]] static double chooseTimeOrigin(Group& group, double time);
  void differentiateGroup(Group& group, std::vector<std::size_t> momentIndices);
  /// Estimates the derivatives at `momentIndices` from `2 * radius + 1` samples each. Returns the
  /// indices at which the samples of some link were not smooth.
  std::vector<std::size_t> estimateJets(Group& group, double step, int radius,
                                        std::span<const std::size_t> momentIndices);

  Scene scene_;
  Options options_;
  std::map<Link, std::size_t> linkIndices_;
  std::map<std::pair<double, bool>, Group> groups_;
  std::vector<Moment> moments_;
  // In moment-major order.
  std::vector<std::array<PoseJet, 2>> jets_;
  std::vector<Convergence> convergences_;
  std::vector<bool> isCorner_;
};

}  // namespace orrery
