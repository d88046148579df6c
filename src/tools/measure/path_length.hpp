// The distance that a row travels from frame 0.
#pragma once

#include "tools/measure/kinematic_chain.hpp"
#include "tools/measure/motion_sources.hpp"

namespace orrery {

class PathIntegrator {
 public:
  PathIntegrator(TrajectorySampler sampler, MotionSources sources)
      : sampler_(std::move(sampler)), sources_(std::move(sources)) {}

  /// The length at each of `moments`, which ascend within a call and between calls.
  [[nodiscard]] std::vector<double> integrate(std::span<const Moment> moments);

 private:
  struct Interval {
    double start;
    double end;
    std::size_t momentIndex;  ///< The first moment whose length includes it.
  };

  /// Adds the length of each interval to its element of `lengths`.
  void addChords(std::span<const Interval> intervals, std::span<double> lengths);
  void addArcs(std::vector<Interval> intervals, std::span<double> lengths);

  TrajectorySampler sampler_;
  MotionSources sources_;
  Moment previous_;
  double length_ = 0;
};

}  // namespace orrery
