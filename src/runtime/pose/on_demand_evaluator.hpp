// Poses that are evaluated during a frame, for sensors and the viewer.
#pragma once

#include <optional>
#include <tuple>

#include "runtime/pose/compile.hpp"
#include "runtime/pose/pose_block.hpp"

namespace orrery {

/// The immutable programs for a set of rows.
class OnDemandPrograms {
 public:
  /// A program and its rows, ascending.
  struct RowProgram {
    std::vector<RowId> rows;
    Program program;

    /// Throws std::logic_error if the program does not contain `row`.
    [[nodiscard]] std::size_t getColumn(RowId row) const;
    /// Returns null if the pose is not constant.
    [[nodiscard]] const Pose* findConstantPose(RowId row) const;
  };

  /// `rows` replace `request.rows`, and may contain duplicates and `invalidRow`.
  OnDemandPrograms(const DependencyGraph& dependencies, FieldBindingTable& bindings,
                   FieldSource& fields, PoseRequest request, std::vector<RowId> rows);

  [[nodiscard]] bool canMove() const { return world.program.movingColumnCount != 0; }
  /// Whether the pose of `row` relative to `ancestor` is constant.
  [[nodiscard]] bool isPoseConstant(RowId row, RowId ancestor) const;

  const SceneGraph* graph;
  RowProgram world;
  RowProgram local;  ///< For the rows and their ancestors, except those without a parent.
};

/// Evaluates OnDemandPrograms, and caches the results until the cascade or the time changes.
class OnDemandPoseEvaluator {
 public:
  OnDemandPoseEvaluator(const OnDemandPrograms& programs, InstructionSet instructionSet)
      : programs_(&programs),
        world_{{programs.world.program, instructionSet}},
        local_{{programs.local.program, instructionSet}} {}

  /// The product of the local matrices below `ancestor`, down to `row`.
  [[nodiscard]] glm::dmat4 getPoseInAncestor(RowId row, RowId ancestor, const Cascade& cascade,
                                             double time, const PoseBlock::ViewerSource& getViewer);
  /// Call when a new cascade could have the address and revision of an earlier one.
  void invalidateCache() { world_.key = local_.key = {}; }

 private:
  using CacheKey = std::tuple<const Cascade*, std::uint64_t, double>;

  struct CachedBlock {
    PoseBlock block;
    CacheKey key{};
  };

  const OnDemandPrograms* programs_;
  CachedBlock world_;
  CachedBlock local_;
};

}  // namespace orrery
