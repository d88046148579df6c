// Validates poses before they are returned.
#pragma once

#include <set>

#include "runtime/pose/pose_block.hpp"
#include "runtime/simulation/simulation_request.hpp"

namespace orrery {

class PoseChecks {
 public:
  PoseChecks(const SceneGraph& graph, const SimulationRequest& request, DiagnosticSink& diagnostics)
      : graph_(&graph), request_(&request), diagnostics_(&diagnostics) {}

  /// Both throw if a pose is not finite, and warn of degenerate FixedRotations.
  void checkConstantPoses(const Program& program);
  void checkBlock(const PoseBlock& evaluated);

 private:
  void requireFinite(const Pose& pose, std::size_t column, double time) const;
  void warnDegenerate(RowId row, double time);

  const SceneGraph* graph_;
  const SimulationRequest* request_;
  DiagnosticSink* diagnostics_;
  std::set<NodeId> warnedNodes_;
};

}  // namespace orrery
