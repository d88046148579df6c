// Sorted sets of rows.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "runtime/events/sorted_vector.hpp"
#include "scene/scene_graph.hpp"

namespace orrery {

/// Sorts `rows`, and removes duplicates and `invalidRow`.
inline void normaliseRows(std::vector<RowId>& rows) {
  std::erase(rows, invalidRow);
  sortAndRemoveDuplicates(rows);
}

/// Returns the normalised `rows` together with all their ancestors, ascending.
[[nodiscard]] inline std::vector<RowId> addAncestorRows(const SceneGraph& graph,
                                                        std::span<const RowId> rows) {
  std::vector<RowId> result;
  for (RowId row : rows) {
    // Rows are numbered in preorder, so ancestors up to the last result are already included.
    const auto oldSize = std::ssize(result);
    for (; row != invalidRow && (oldSize == 0 || row > result[oldSize - 1]);
         row = graph.rows[row].parent) {
      result.push_back(row);
    }
    std::reverse(result.begin() + oldSize, result.end());
  }
  return result;
}

}  // namespace orrery
