#include "tools/view/page_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "tools/view/embedded_page.hpp"

namespace orrery {
namespace {

constexpr std::size_t maxFrameCount = 40'000;
/// The numbers in tracks that change; 150,000 poses for a scenario.
constexpr std::size_t maxScenarioNumberCount = 3'300'000;
constexpr std::size_t maxPageNumberCount = 2 * maxScenarioNumberCount;
/// Limits the memory for tracks that seemed constant in a coarse recording, but are not.
constexpr std::size_t maxRefinementFactor = 16;

Timeline selectMoments(const PageScenario& scenario, std::size_t frameCount) {
  const Timeline selected = downsampleTimeline(scenario.timeline, frameCount);
  std::vector<Moment> moments = scenario.requiredMoments;
  for (std::size_t i = 0; i < selected.size(); ++i) moments.push_back(selected[i]);
  return buildTimeline(std::move(moments));
}

std::string_view getActionName(Scenario::Kind kind) {
  return kind == Scenario::Kind::idle ? "" : kind == Scenario::Kind::timer ? "play" : "trigger";
}

}  // namespace

PageBuilder::PageBuilder(std::span<const SceneLayout> layouts, std::size_t scenarioCount,
                         Notes& notes)
    : layouts_(layouts), scenarioCount_(scenarioCount), notes_(&notes) {
  for (const SceneLayout& layout : layouts) data_["scenes"].push_back(layout.serialize(pool_));
  data_["initialScenario"] = 0;
}

RecordedScenario PageBuilder::recordScenario(const PageScenario& scenario) {
  RecordedScenario result{scenario.timeline};
  std::size_t maxSampleSize = 0;
  for (std::size_t side = 0; side < layouts_.size(); ++side) {
    maxSampleSize += result.recorders.emplace_back(layouts_[side], scenario.options[side], *notes_)
                         .getMaxSampleSize();
  }
  const auto getFrameLimit = [&](std::size_t sampleSize) {
    const std::size_t budget =
        std::min(maxScenarioNumberCount, maxPageNumberCount / scenarioCount_);
    return std::clamp<std::size_t>(budget / (sampleSize + 1), 2, maxFrameCount);
  };
  const auto recordFrames = [&](std::size_t frameCount) {
    result.timeline = selectMoments(scenario, frameCount);
    std::size_t sampleSize = 0;
    for (ScenarioRecorder& recorder : result.recorders)
      sampleSize += recorder.record(result.timeline);
    result.hasMotion = sampleSize > 0;
    return sampleSize;
  };

  // Most rows that can move do not move in a given scenario, which leaves room for more frames.
  std::size_t frameLimit = getFrameLimit(maxSampleSize);
  const std::size_t sampleSize = recordFrames(frameLimit);
  const std::size_t refinedLimit =
      std::min(getFrameLimit(sampleSize), maxRefinementFactor * frameLimit);
  if (frameLimit < scenario.timeline.size() &&
      refinedLimit >= std::min(2 * frameLimit, scenario.timeline.size())) {
    frameLimit = refinedLimit;
    recordFrames(frameLimit);
  }
  if (frameLimit < scenario.timeline.size() && !std::exchange(hasDownsampled_, true)) {
    notes_->add(
        "thinned",
        fmt::format("showing {} of {} frames{}", result.timeline.size(), scenario.timeline.size(),
                    scenarioCount_ > 1 ? fmt::format(" of scenario '{}'", scenario.name) : ""),
        "select a shorter time range with --start and --duration");
  }

  std::vector<double> times, frames;
  for (std::size_t i = 0; i < result.timeline.size(); ++i) {
    times.push_back(result.timeline[i].time);
    frames.push_back(static_cast<double>(result.timeline[i].frame));
  }
  result.data = {{"name", scenario.name},
                 {"action", getActionName(scenario.kind)},
                 {"times", pool_.add(times)},
                 {"frames", pool_.add(frames)}};
  for (const ScenarioRecorder& recorder : result.recorders) {
    result.data["scenes"].push_back(recorder.serialize(pool_));
  }
  return result;
}

void PageBuilder::addScenario(RecordedScenario scenario) {
  nlohmann::json& scenarios = data_["scenarios"];
  if (scenario.hasMotion && !std::exchange(hasMotion_, true))
    data_["initialScenario"] = scenarios.size();
  scenarios.push_back(std::move(scenario.data));
}

std::string PageBuilder::renderPage() {
  pool_.writeTo(data_);
  std::set<std::string_view> distinctNotes;
  data_["notes"] = nlohmann::json::array();
  for (const std::string& note : notes_->messages()) {
    if (distinctNotes.insert(note).second) data_["notes"].push_back(note);
  }

  constexpr std::string_view placeholder = "@RECORDING@";
  const std::string_view player = getPlayerPage();
  const std::size_t position = player.find(placeholder);
  std::string page(player.substr(0, position));
  // Without '<', no text from a scene can end the script element.
  for (const char c : data_.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {
    c == '<' ? page += "\\u003c" : page += c;
  }
  return page.append(player.substr(position + placeholder.size()));
}

}  // namespace orrery
