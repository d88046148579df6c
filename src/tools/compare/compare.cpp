#include "orrery/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tools/compare/dump_comparison.hpp"
#include "tools/compare/golden_checker.hpp"
#include "tools/compare/option_merging.hpp"
#include "tools/compare/pairing.hpp"
#include "tools/compare/playback_comparison.hpp"
#include "tools/compare/result_summary.hpp"
#include "tools/compare/row_signatures.hpp"
#include "tools/compare/session_setup.hpp"

namespace orrery {
namespace {

using AxisConversion = std::optional<std::array<glm::dmat4, 2>>;

/// A Z-up tool converts either every node's axes, or only the world's.
std::vector<AxisConversion> listAxisConversions(const CompareOptions& options) {
  if (options.upAxis == UpAxis::y) return {std::nullopt};
  const glm::dmat4 yUpFromZUp(glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0));
  const bool isWorld =
      !options.play.local && (options.play.space.empty() || options.play.space == "world");
  return {std::array{yUpFromZUp, glm::transpose(yUpFromZUp)},
          std::array{isWorld ? yUpFromZUp : glm::dmat4(1), glm::dmat4(1)}};
}

/// In the unit of `ThreadPool::forEach`, of which one takes as long as ten bytes of a file.
std::size_t estimateLoadingWork(const Input& input) {
  std::error_code error;
  const std::uintmax_t size = input.isRegularFile ? file_size(input.path, error) : 0;
  return error ? 0 : size / 10;
}

std::array<Input, 2> openInputs(const MotionSource& a, const MotionSource& b,
                                const CompareOptions& options, ThreadPool& threadPool) {
  const auto isStandardInput = [](const MotionSource& source) {
    const auto* path = std::get_if<std::filesystem::path>(&source);
    return path != nullptr && *path == "-";
  };
  if (isStandardInput(a) && isStandardInput(b)) {
    throw Error("usage", "only one side can come from standard input");
  }
  std::array inputs{Input(a, threadPool), Input(b, threadPool)};
  if (inputs[0].isScene() || inputs[1].isScene()) return inputs;
  if (inputs[0].golden || inputs[1].golden) {
    throw Error("usage", "a golden can only be compared with a scene");
  }
  if (options.play.local || (!options.play.space.empty() && options.play.space != "world")) {
    throw Error("usage", "--in and --local require a scene, and both sides are dumps");
  }
  return inputs;
}

class Comparer {
 public:
  /// `given` are the caller's options, and `options` those merged with a golden's.
  Comparer(std::array<Input, 2>& inputs, const CompareOptions& given, const CompareOptions& options,
           ThreadPool& threadPool)
      : inputs_(inputs), given_(given), session_{.options = options, .threadPool = threadPool} {
    session_.rate = options.play.fps;
    for (const std::size_t side : {1, 0}) {
      if (inputs[side].golden) useGolden(side);
      if (inputs[side].dump) useDump(side);
    }
    const LoadOptions load = makeLoadOptions(options, session_.rate);
    const std::size_t work = estimateLoadingWork(inputs[0]) + estimateLoadingWork(inputs[1]);
    threadPool.forEach(2, work, [&](std::size_t side) { inputs[side].loadScene(load); });
    if (!options.map.empty()) {
      session_.names = NameMap(options.map, {inputs[0].listNames(), inputs[1].listNames()});
    }
    threadPool.forEach(2, work, [&](std::size_t side) {
      const std::optional<Scene>& own = inputs[side].scene;
      const std::optional<Scene>& other = inputs[1 - side].scene;
      if (own) scenes_.addScene(session_, side, *own, other ? &*other : nullptr);
    });
    for (const Outline* outline : session_.outlines) {
      if (outline->frameRate > 0 && !given.keepFps && golden_ == nullptr && !session_.hasDump) {
        session_.rate = {outline->frameRate};
      }
    }
    session_.tolerance = Tolerance::fromComparison(describeSides());
  }

  /// Tries the interpretations that the inputs leave open, until the sides are alike in one.
  Comparison compare() {
    const RowPartners byLabel = pairRowsByLabel(session_);
    std::optional<Comparison> best;
    const auto tryPartners = [&](const RowPartners& partners, bool isPreferred) {
      Comparison comparison = compareOnce(partners);
      if (!best || isPreferred || comparison.alike() ||
          comparison.differingRows < best->differingRows) {
        best = std::move(comparison);
      }
      return best->alike() || !canRepeat();
    };
    const std::vector<AxisConversion> conversions = listAxisConversions(session_.options);
    for (const AxisConversion& conversion : conversions) {
      session_.axisConversion = conversion;
      for (const double epoch : listEpochs(byLabel)) {
        setEpoch(epoch);
        if (tryPartners(canRepeat() ? byLabel : pairByMotion(), false)) return *std::move(best);
        if (const RowPartners byMotion = pairByMotion();
            byMotion != byLabel && tryPartners(byMotion, conversion == conversions.front())) {
          return *std::move(best);
        }
      }
    }
    return *std::move(best);
  }

 private:
  void useGolden(std::size_t side) {
    golden_ = inputs_[side].golden.get();
    session_.outlines[side] = &golden_->outline;
    if (const std::string options = describeOptions(golden_->options); !options.empty()) {
      fixedNotes_.push_back("the golden was recorded with " + options);
    }
  }

  void useDump(std::size_t side) {
    if (!given_.scenario.empty() && given_.scenario != "idle") {
      throw Error("unknown-scenario", "--scenario: a dump has only the scenario 'idle'");
    }
    session_.hasDump = true;
    if (!given_.keepFps) session_.rate = inputs_[side].dump->getRate();
    Outline& outline = dumpOutlines_[side];
    outline.hasOnlyPoses = true;
    for (const std::string& label : inputs_[side].dump->getLabels())
      outline.rows.push_back({label});
    session_.outlines[side] = &outline;
  }

  [[nodiscard]] bool canRepeat() const {
    return std::ranges::all_of(
        inputs_, [](const Input& input) { return !input.dump || input.isRegularFile; });
  }

  /// Without a dump, the ScenarioRunner raises the epoch to what the scenes need.
  [[nodiscard]] std::vector<double> listEpochs(const RowPartners& partners) {
    const std::size_t side = session_.getLeadingSide();
    if (session_.options.play.epoch) return {*session_.options.play.epoch};
    if (golden_ != nullptr) return {golden_->epoch};
    if (!session_.hasDump || session_.scenes[side] == nullptr) return {0};
    if (const std::optional<double> epoch = inputs_[1 - side].dump->getEpoch()) return {*epoch};
    // A text dump may be from before an unconnected timer with a calendar date was added.
    std::vector epochs{inputs_[side].scene->defaultEpoch()};
    if (epochs.front() == 0) return epochs;
    buildTracks(session_, partners);
    const double connected = MotionAnalysis(session_, side).computeDefaultEpoch();
    if (connected != epochs.front()) epochs.push_back(connected);
    return epochs;
  }

  void setEpoch(double epoch) {
    session_.epoch = epoch;
    for (SceneSide* scene : session_.scenes) {
      if (scene != nullptr) scene->getOptions().epoch = epoch;
    }
  }

  void rewindDumps() {
    for (Input& input : inputs_) {
      if (input.dump && hasReadDumps_) input.reopenDump(session_.threadPool);
    }
    hasReadDumps_ = false;
  }

  [[nodiscard]] RowPartners pairByMotion() {
    std::array<RowSignatures, 2> signatures;
    Tolerance tolerance = session_.tolerance;
    if (session_.hasDump) {
      for (const Input& input : inputs_) {
        const int digits = input.dump ? input.dump->getPrecision().digits : 0;
        if (digits != 0) tolerance.errorBound += std::pow(10.0, 1 - digits);
      }
      rewindDumps();
      signatures = computeDumpSignatures(session_, inputs_);
    } else {
      for (std::size_t side = 0; side < 2; ++side) {
        signatures[side] =
            inputs_[side].golden ? golden_->signatures : computeSceneSignatures(session_, side);
      }
    }
    return pairRowsByMotion(session_, signatures, tolerance);
  }

  [[nodiscard]] Comparison describeSides() const {
    const CompareOptions& options = session_.options;
    Comparison comparison{.tolerance = options.tolerance,
                          .radius = options.radius,
                          .positionTolerance = options.positionTolerance,
                          .angleTolerance = options.angleTolerance,
                          .epoch = session_.epoch,
                          .fps = session_.rate,
                          .notes = fixedNotes_};
    if (session_.axisConversion) comparison.axisConversion = *session_.axisConversion;
    for (std::size_t side = 0; side < 2; ++side) {
      const Input& input = inputs_[side];
      const Outline& own = *session_.outlines[side];
      const Outline& other = *session_.outlines[1 - side];
      comparison.sides[side] = {
          .name = input.name,
          .unpaired = session_.unpaired[side],
          .digits = input.dump ? input.dump->getPrecision().digits : 0,
          .errorBound = own.errorBound,
          // Two scenes that inline glTF files, or a scene and its dump, round alike.
          .isFloat32 = own.isGltf || (own.containsGltf && !other.containsGltf && !session_.hasDump),
          .space = session_.names.toSide(side, options.play.space)};
      if (!session_.hasDump) {
        std::ranges::set_difference(own.unresolvedUrls, other.unresolvedUrls,
                                    std::back_inserter(comparison.sides[side].unresolved));
      }
      std::ranges::copy(input.listFiles(), std::back_inserter(comparison.files));
    }
    return comparison;
  }

  [[nodiscard]] Comparison compareOnce(const RowPartners& partners) {
    session_.notes.clear();
    buildTracks(session_, partners);
    requireTracks(session_);
    std::optional<ScenarioRunner> runner;
    std::deque<PlannedScenario> scenarios(1);
    if (!session_.tracks.empty() && session_.hasDump) {
      rewindDumps();
      hasReadDumps_ = true;
      scenarios.front() = compareWithDump(session_, inputs_);
    } else if (!session_.tracks.empty()) {
      scenarios = runner.emplace(session_, golden_).run([&](const ScenarioBatch& batch) {
        if (golden_ != nullptr) return checkAgainstGolden(session_, *runner, *golden_, batch);
        compareScenes(session_, *runner, batch);
      });
    }

    Comparison comparison = describeSides();
    summarizeResults(session_, scenarios, comparison);
    for (std::size_t index = 0; runner && index < scenarios.size(); ++index) {
      if (scenarios[index].error && comparison.alike()) runner->requireSameReach(scenarios[index]);
      comparison.scenarios[index].inputs = {runner->makeInput(scenarios[index], 0),
                                            runner->makeInput(scenarios[index], 1)};
    }
    for (std::size_t side = 0; side < 2 && !given_.map.empty(); ++side) {
      SceneSide* scene = session_.scenes[side];
      if (scene == nullptr || scenarios.front().kind != Scenario::Kind::idle) continue;
      Scenario& input = comparison.scenarios.front().inputs[side];
      input.events.assign(scene->getEvents().begin(), scene->getEvents().end());
      input.play = scene->getOptions().play;
    }
    addNotes(comparison, scenarios[comparison.reportedScenario]);
    return comparison;
  }

  void addNotes(Comparison& comparison, const PlannedScenario& reported) const {
    std::vector<std::string>& notes = comparison.notes;
    notes.insert(notes.end(), session_.notes.begin(), session_.notes.end());
    for (std::size_t side = 0; side < 2; ++side) {
      const std::string& name = inputs_[side].name;
      if (reported.sides[side].trigger != nullptr && reported.sides[1 - side].trigger == nullptr) {
        notes.push_back(
            fmt::format("'{}' starts motion only in {}; --map pairs a renamed node, and --exclude "
                        "omits the scenario",
                        reported.name, name));
      }
      const Outline& outline = *session_.outlines[side];
      const bool isTruncated =
          outline.endTime > 0 || (outline.isGltf && !session_.outlines[1 - side]->isGltf);
      if (isTruncated && reported.coverage.timeLimit > 0 &&
          reported.coverage.endTime > reported.coverage.timeLimit * (1 + 1e-6) &&
          isOpenEnded(session_.options.frames)) {
        notes.push_back(
            fmt::format("{} describes no motion after t = {:g}, so later times are not compared",
                        name, reported.coverage.timeLimit));
      }
    }
    if (golden_ != nullptr && comparison.first &&
        comparison.first->moment.time > comparison.end.time) {
      notes.emplace_back(
          "after the golden's last time, the scene must hold or repeat its motion as the recorded "
          "one did");
    }
    if (session_.epoch != 0 && !session_.options.play.epoch) {
      notes.push_back(fmt::format("frame 0 is at the X3D time {:.0f}", session_.epoch));
    }
    if (!session_.hasDump && isOpenEnded(session_.options.frames) &&
        comparison.end.time > comparison.start.time + Frames::maxDefaultDuration + 1) {
      notes.push_back(
          fmt::format("after {:g} s, each key interval is sampled rather than each frame",
                      Frames::maxDefaultDuration));
    }
    if (comparison.first && comparison.scenarios.size() > 1) {
      comparison.reproduce = {"orrery", "diff"};
      for (const Input& input : inputs_) {
        comparison.reproduce.push_back((input.name.starts_with('-') ? "./" : "") + input.name);
      }
      std::ranges::move(formatArguments(given_), std::back_inserter(comparison.reproduce));
      comparison.reproduce.push_back("--scenario=" +
                                     comparison.scenarios[comparison.reportedScenario].name);
    }
  }

  std::array<Input, 2>& inputs_;
  const CompareOptions& given_;
  Session session_;
  SceneSideOwner scenes_;
  Golden* golden_ = nullptr;
  std::array<Outline, 2> dumpOutlines_;
  std::vector<std::string> fixedNotes_;
  bool hasReadDumps_ = false;
};

}  // namespace

Comparison compare(const MotionSource& a, const MotionSource& b, const CompareOptions& options) {
  validateOptions(options);
  ThreadPool threadPool(options.play.threads);
  std::array<Input, 2> inputs = openInputs(a, b, options, threadPool);
  const Input& other = inputs[inputs[0].golden ? 0 : 1];
  if (!other.golden) return Comparer(inputs, options, options, threadPool).compare();

  const CompareOptions merged = mergeOptions(options, other.golden->options);
  if (!haveSamePlayback(merged, other.golden->options)) {
    throw Error("golden-options",
                "the golden was recorded with other times, events, timers or coordinate space than "
                "the options request",
                {.file = other.name}, "omit those options, or record them with --update");
  }
  return Comparer(inputs, options, merged, threadPool).compare();
}

std::vector<Scenario> listScenarios(const Scene& scene, const Options& options) {
  CompareOptions compareOptions;
  compareOptions.play = options;
  ThreadPool threadPool(options.threads);
  Session session{.options = compareOptions, .threadPool = threadPool};
  SceneSideOwner owner;
  owner.addSingleScene(session, scene);
  ScenarioRunner runner(session);
  const std::deque<PlannedScenario> planned = runner.run([&](const ScenarioBatch& batch) {
    const std::vector<ComparisonPass> passes = planPasses(batch.coverage, {}, session.rate);
    // Only the timers are simulated, to find those that nothing starts.
    SignalRequest playback = runner.makePlayback(batch, 0, {}, passes.front());
    playback.printsOutput = false;
    if (!playback.observedTimers.empty()) {
      SignalSampler sampler(std::move(playback), session.rate);
      forEachBlock(session, passes.front(), sampler.getMomentsPerBlock(),
                   [&](std::size_t, std::span<const Moment> moments) { sampler.sample(moments); });
    }
    batch.storeResults(passes, {});
  });
  std::vector<Scenario> scenarios;
  for (const PlannedScenario& scenario : planned) {
    if (!scenario.error) scenarios.push_back(runner.makeInput(scenario, 0));
  }
  return scenarios;
}

}  // namespace orrery
