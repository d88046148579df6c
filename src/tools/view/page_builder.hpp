// Records the scenarios of one or two scenes, and embeds them in the player.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "orrery/compare.hpp"
#include "tools/view/scenario_recorder.hpp"

namespace orrery {

/// A scenario as the page plays it.
struct PageScenario {
  std::string name;
  Scenario::Kind kind;
  std::vector<Options> options;  ///< For each scene.
  Timeline timeline;
  /// These are kept if the timeline is downsampled, and may lie beyond its end.
  std::vector<Moment> requiredMoments{};
};

struct RecordedScenario {
  Timeline timeline;
  std::deque<ScenarioRecorder> recorders{};  ///< For each scene.
  bool hasMotion = false;
  nlohmann::json data{};  ///< A ScenarioData.
};

class PageBuilder {
 public:
  /// `layouts` and `notes` must outlive the builder. The page's size limit is divided by
  /// `scenarioCount`.
  PageBuilder(std::span<const SceneLayout> layouts, std::size_t scenarioCount, Notes& notes);

  [[nodiscard]] RecordedScenario recordScenario(const PageScenario& scenario);
  /// The page opens with the first scenario that has motion.
  void addScenario(RecordedScenario scenario);
  [[nodiscard]] ArrayPool& getPool() { return pool_; }
  /// Returns the PageData.
  [[nodiscard]] nlohmann::json& getData() { return data_; }
  [[nodiscard]] std::string renderPage();

 private:
  std::span<const SceneLayout> layouts_;
  std::size_t scenarioCount_;
  Notes* notes_;
  ArrayPool pool_;
  nlohmann::json data_;
  bool hasMotion_ = false;
  bool hasDownsampled_ = false;
};

}  // namespace orrery
