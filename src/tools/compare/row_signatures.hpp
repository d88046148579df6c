// Signatures of the rows that only their motion can tell apart.
#pragma once

#include "tools/compare/session.hpp"

namespace orrery {

/// Accumulates weighted means of poses. The weights depend on the time alone.
class PoseAverager {
 public:
  /// `rows` are the rows of the poses that `add` receives, in order.
  explicit PoseAverager(std::span<const std::uint32_t> rows);

  /// `columns` has the block's column for each row.
  void add(const Block& block, std::span<const std::size_t> columns);
  [[nodiscard]] RowSignatures finish() &&;

 private:
  RowSignatures signatures_;
  double totalWeight_ = 0;
};

/// Of the interchangeable rows of a scene, over all its scenarios at fixed times. Empty if an error
/// prevents that, since it may concern rows that are not compared.
[[nodiscard]] RowSignatures computeSceneSignatures(const Session& session, std::size_t side);

}  // namespace orrery
