// Compiles a set of rows to a Program.
#pragma once

#include <span>

#include "runtime/plan/field_bindings.hpp"
#include "runtime/pose/program.hpp"

namespace orrery {

struct PoseRequest {
  /// The viewer that Billboards face. With `ignored`, as for the viewer's own pose, their local
  /// matrix is the identity.
  enum class Viewer : std::uint8_t { ignored, constant, recorded };

  std::span<const RowId> rows{};  ///< Without duplicates.
  RowId space = invalidRow;       ///< The row in whose space the poses are computed.
  bool local = false;             ///< Compute each pose in its parent's space.
  double epoch = 0;
  Viewer viewer = Viewer::ignored;
  Pose constantViewer{};
  RowId fixedViewpoint = invalidRow;  ///< The viewer's row, if no event can bind another.
};

/// The program refers to curves that `bindings` owns.
[[nodiscard]] Program compilePoses(const DependencyGraph& dependencies, FieldBindingTable& bindings,
                                   FieldSource& fields, const PoseRequest& request);

}  // namespace orrery
