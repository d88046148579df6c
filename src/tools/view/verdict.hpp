// The result of a comparison, in terms of the rows and scenarios of a page.
#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "tools/view/page_builder.hpp"

namespace orrery {

class VerdictWriter {
 public:
  /// Both arguments must outlive the writer. The layouts need not have rows yet.
  VerdictWriter(const Comparison& comparison, std::span<const SceneLayout> layouts);

  /// Returns the rows of one side that were compared or have no partner.
  [[nodiscard]] std::vector<RowId> listCoveredRows(std::size_t side) const;
  /// Returns the rows of one side that the page should keep, most important first. For the second
  /// side, the first layout must have its rows.
  [[nodiscard]] std::vector<RowId> listPreferredRows(std::size_t side) const;

  /// Adds `partner` and `isUnpaired` to the rows of the SceneData in `scenes`.
  void markRows(nlohmann::json& scenes) const;
  /// Returns a ScenarioComparison. `pageIndex` and `reportedPageIndex` are the page's indices of
  /// `result` and of the reported scenario.
  [[nodiscard]] nlohmann::json serialize(const Comparison::ScenarioResult& result,
                                         const RecordedScenario& recorded, std::size_t pageIndex,
                                         std::size_t reportedPageIndex, ArrayPool& pool) const;

 private:
  /// Returns the indices in both layouts of the pairs that the page contains.
  [[nodiscard]] std::vector<std::array<std::size_t, 2>> listPagePairs() const;
  /// Gives the distance and the angle of a pose difference as the page's table does.
  [[nodiscard]] std::string formatDifference(const Comparison::Difference& difference,
                                             const RecordedScenario& recorded) const;
  /// Returns the row of the first scene that differs, or that owns the mesh that does; or
  /// `invalidRow`.
  [[nodiscard]] RowId findDifferingRow(const Comparison::Difference& difference) const;
  [[nodiscard]] nlohmann::json serializeLines(const Comparison::ScenarioResult& result,
                                              const RecordedScenario& recorded,
                                              std::size_t pageIndex,
                                              std::size_t reportedPageIndex) const;

  const Comparison* comparison_;
  std::span<const SceneLayout> layouts_;
  /// For each side, the row of each of `Comparison::rows`, and the rows without a partner.
  std::array<std::vector<RowId>, 2> pairedRows_, unpairedRows_;
  std::unordered_map<std::string_view, std::size_t> pairByLabel_;
};

}  // namespace orrery
