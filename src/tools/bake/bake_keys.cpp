#include "tools/bake/bake_keys.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/limits.hpp"
#include "tools/bake/track_fitting.hpp"

namespace orrery::bake {
namespace {

/// The relative error of a pose that is computed in double precision and written as text.
constexpr double textPrecision = 1e-13;

class KeyBaker {
 public:
  KeyBaker(const DependencyGraph& dependencies, const Playback& playback, const BakePlan& plan,
           double tolerance)
      : dependencies_(dependencies),
        graph_(dependencies.getSceneGraph()),
        playback_(playback),
        plan_(plan),
        tolerance_(tolerance),
        usages_(graph_.rows.size()),
        fields_(plan.parts.size()) {
    for (std::size_t i = 0; i < plan.parts.size(); ++i) {
      const BakedPart& part = plan.parts[i];
      const NodeId node = graph_.rows[part.row].node;
      partsByElement_[{&graph_.getSyntax(node), part.isLinear}].push_back(i);
      usages_[part.row].bakedPartCount += part.clocks.back().cycle > 0 ? 1 : 0;
      if (const FieldIndex center = graph_.getType(node).find("center"); center != invalidField) {
        usages_[part.row].pivot = graph_.parseInitialValue({node, center}).vec3();
      }
    }
  }

  std::vector<std::vector<BakedField>> bake() && {
    bakeRun(BakeClock::Run::idle, playback_.withInputs({}));
    bakeRun(BakeClock::Run::played, playback_.withInputs(plan_.playedTimers));
    bakeRun(BakeClock::Run::requested, playback_);
    setInactiveValues();
    for (std::vector<BakedField>& fields : fields_) {
      for (BakedField& field : fields) {
        const auto isInitial = [&](const BakedField::Segment& segment) {
          return segment.keys.isConstantAt(field.initialValue);
        };
        if (std::ranges::all_of(field.segments, isInitial)) field.segments.clear();
      }
    }
    return std::move(fields_);
  }

 private:
  [[nodiscard]] PoseEncoding getEncoding(const BakedPart& part) const {
    return {PoseEncoding::Form::x3d, !part.isLinear, part.isLinear, usages_[part.row].pivot};
  }

  /// The strictest budget of the rows that share one element.
  [[nodiscard]] ErrorBudget mergeBudgets(std::span<const ErrorBudget> budgets,
                                         std::span<const std::size_t> partIndices) const {
    ErrorBudget merged = budgets[plan_.parts[partIndices[0]].row];
    for (const std::size_t index : partIndices) {
      const ErrorBudget& budget = budgets[plan_.parts[index].row];
      merged.angle = std::min(merged.angle, budget.angle);
      for (const auto member :
           {&ChannelTolerance::minimum, &ChannelTolerance::maximum, &ChannelTolerance::relative}) {
        merged.translation.*member =
            std::min(merged.translation.*member, budget.translation.*member);
      }
    }
    return merged;
  }

  void bakeRun(BakeClock::Run run, Playback playback) {
    double end = -1;
    for (const BakedPart& part : plan_.parts) {
      if (part.clocks[0].run == run) end = std::max(end, part.clocks.back().end);
    }
    if (end < 0) return;
    // An orbit can last longer than the highest frame number. Its poses do not depend on the rate.
    FrameRate& rate = playback.options.fps;
    if (end >= rate.frame(limits::maxFrame).time && run == BakeClock::Run::idle) rate = {1e9, end};

    const std::vector<ErrorBudget> budgets = [&] {
      Simulation simulation = playback.simulate(playback.listAllRows());
      const bool isReplayed = simulation.hasState() && run != BakeClock::Run::requested;
      return computeErrorBudgets(simulation, 0,
                                 isReplayed ? std::min(end, rate.frame(36'000).time) : end, usages_,
                                 tolerance_, textPrecision);
    }();
    MotionSourceTable sourceTable(dependencies_, playback);
    std::vector<TrackRequest> requests;
    std::vector<std::pair<std::size_t, BakeClock>> owners;
    for (std::size_t i = 0; i < plan_.parts.size(); ++i) {
      const BakedPart& part = plan_.parts[i];
      const auto& copies =
          partsByElement_.at({&graph_.getSyntax(graph_.rows[part.row].node), part.isLinear});
      if (part.clocks[0].run != run || copies[0] != i) continue;
      const SourceSet sources = !part.hasModifier ? sourceTable.getPoseSources(part.row)
                                : part.isLinear   ? sourceTable.getLinearSources(part.row)
                                                  : sourceTable.getTranslationSources(part.row);
      for (const BakeClock& clock : part.clocks) {
        requests.push_back(makePoseRequest(graph_, part.row, sources, getEncoding(part),
                                           mergeBudgets(budgets, copies)));
        requests.back().begin = std::max(clock.origin, 0.0);
        requests.back().end = clock.end;
        owners.emplace_back(i, clock);
      }
    }
    std::vector<std::vector<KeyChannel>> tracks = fitTracks(playback, sourceTable, requests);
    for (std::size_t i = 0; i < tracks.size(); ++i)
      addSegments(owners[i].first, owners[i].second, tracks[i]);
  }

  void addSegments(std::size_t partIndex, const BakeClock& clock, std::span<KeyChannel> channels) {
    constexpr std::array<std::string_view, 4> names{"translation", "rotation", "scale",
                                                    "scaleOrientation"};
    std::vector<BakedField>& fields = fields_[partIndex];
    for (std::size_t i = 0; i < channels.size(); ++i) {
      if (i == fields.size()) {
        const std::span<const double> first = channels[i].getValue(0);
        fields.push_back({names.at(i + (plan_.parts[partIndex].isLinear ? 1 : 0)),
                          {first.begin(), first.end()}});
      }
      fields[i].segments.push_back({clock, std::move(channels[i])});
    }
  }

  /// Gives each part whose timer may never run the pose that it has before any timer starts.
  void setInactiveValues() {
    std::vector<std::size_t> partIndices;
    std::vector<RowId> rows;
    for (std::size_t i = 0; i < plan_.parts.size(); ++i) {
      if (!plan_.parts[i].mayBeInactive || fields_[i].empty()) continue;
      partIndices.push_back(i);
      rows.push_back(plan_.parts[i].row);
    }
    if (rows.empty()) return;
    Playback inactive = playback_.withInputs({});
    inactive.epoch = -limits::maxEpoch;
    Simulation simulation = inactive.simulate(std::move(rows));
    for (const std::size_t index : partIndices) {
      const PoseEncoding encoding = getEncoding(plan_.parts[index]);
      std::vector<double> firstKey, values(encoding.getWidth());
      for (const BakedField& field : fields_[index]) firstKey.append_range(field.initialValue);
      encoding.encode(simulation.worldFromLocal(plan_.parts[index].row), firstKey, values);
      auto value = values.begin();
      for (BakedField& field : fields_[index]) {
        for (double& number : field.initialValue) number = *value++;
      }
    }
  }

  const DependencyGraph& dependencies_;
  const SceneGraph& graph_;
  const Playback& playback_;
  const BakePlan& plan_;
  double tolerance_;
  std::vector<RowUsage> usages_;
  std::map<std::pair<const NodeSyntax*, bool>, std::vector<std::size_t>> partsByElement_;
  std::vector<std::vector<BakedField>> fields_;
};

}  // namespace

std::vector<std::vector<BakedField>> bakeKeys(const DependencyGraph& dependencies,
                                              const Playback& playback, const BakePlan& plan,
                                              double tolerance) {
  return KeyBaker(dependencies, playback, plan, tolerance).bake();
}

}  // namespace orrery::bake
