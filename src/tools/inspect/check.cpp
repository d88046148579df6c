#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "base/thread_pool.hpp"
#include "orrery/inspect.hpp"
#include "runtime/plan/validation.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "tools/inspect/lint_context.hpp"

namespace orrery {
namespace {

/// A browser's clock starts at the current date, at which such a timer has ended. It is valid in a
/// scene for orrery, so the file gets one note.
void addOneShotTimerNote(const AnimationLintContext& context, std::vector<Diagnostic>& out) {
  for (const NodeId timer : context.getTimers()) {
    if (!context.hasListeners(timer) || !context.dependencies().getRoutesTo(timer).empty())
      continue;
    if (context.getSceneGraph().getType(timer).find("startTime") == invalidField) continue;
    const TimerActivation run = context.getActivation(timer);
    if (!run.startsAutomatically() || std::isinf(run.end) || run.begin > 0) continue;
    if (context.getEpoch() != 0 || context.getTimerStart(timer) == TimerStart::played) continue;
    out.push_back(
        context.makeWarning(timer, "", "timer-plays-once",
                            "plays once from t = 0 here, but in a browser it ended before loading",
                            "for a browser, set loop to true, or ROUTE a time to its "
                            "startTime"));
    out.back().severity = Severity::note;
    return;
  }
}

/// One path with a jump is probably an error. Several in one file are probably particles.
void mergeLoopSeamWarnings(std::vector<Diagnostic>& diagnostics) {
  constexpr int minMergedCount = 3;
  std::map<std::string, int> seams;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.code == "loop-seam") ++seams[diagnostic.location.file];
  }
  std::set<std::string> noted;
  std::vector<Diagnostic> kept;
  for (Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.code == "loop-seam" && seams[diagnostic.location.file] >= minMergedCount) {
      if (!noted.insert(diagnostic.location.file).second) continue;
      diagnostic.severity = Severity::note;
      diagnostic.help =
          fmt::format("{} paths in this file have such a jump, which is probably intended",
                      seams[diagnostic.location.file]);
    }
    kept.push_back(std::move(diagnostic));
  }
  diagnostics = std::move(kept);
}

std::vector<Diagnostic> collectAnimationWarnings(const DependencyGraph& dependencies,
                                                 const Options& options) {
  const AnimationLintContext context(dependencies, options);
  std::vector<Diagnostic> diagnostics;
  checkConnections(context, diagnostics);
  checkConcurrentDrivers(context, diagnostics);
  checkUnits(context, diagnostics);
  for (const NodeId keyed : context.getKeyedNodes()) checkKeys(context, keyed, diagnostics);
  addOneShotTimerNote(context, diagnostics);
  return diagnostics;
}

/// A degenerate FixedRotation can be detected only by simulation.
void findDegenerateLookAts(const Scene& scene, const DependencyGraph& dependencies, Options options,
                           std::vector<Diagnostic>& out) {
  constexpr std::size_t maxPoseCount = 100'000;
  constexpr std::size_t minFrameCount = 8;
  const SceneGraph& graph = getGraph(scene);
  options.nodes.clear();
  for (RowId row = 0; row < graph.rows.size(); ++row) {
    if (dependencies.findLookAt(graph.rows[row].node) != nullptr) {
      options.nodes.push_back(graph.getLabel(row));
    }
  }
  if (options.nodes.empty()) return;
  options.fields.clear();
  options.space.clear();
  options.local = false;
  options.keepGoing = true;
  options.threads = 1;
  options.onPrint = nullptr;
  options.onWarning = [&](const Diagnostic& diagnostic) {
    if (diagnostic.code == "degenerate-aim") out.push_back(diagnostic);
  };
  const std::size_t budget = std::max(minFrameCount, maxPoseCount / options.nodes.size());
  try {
    Simulation simulation(scene, std::move(options));
    const Timeline all = simulation.timeline({});
    // A simulation with state cannot skip frames.
    const std::size_t stride = simulation.hasState() ? 1 : (all.size() + budget - 1) / budget;
    std::vector<Moment> moments;
    for (std::size_t i = 0; i < all.size() && moments.size() < budget; i += stride) {
      moments.push_back(all[i]);
    }
    simulation.run(Timeline(std::move(moments)), [](const Block&) {});
  } catch (const Error& error) {
    out.insert(out.end(), error.diagnostics().begin(), error.diagnostics().end());
  }
}

}  // namespace

std::vector<Diagnostic> check(const Scene& scene, const Options& options) {
  const DependencyGraph dependencies(getGraph(scene));
  std::vector<Diagnostic> diagnostics;
  std::vector<Diagnostic> warnings;
  // Both tasks parse every key, so they take about the same time.
  ThreadPool(options.threads).forEach(2, 10 * getGraph(scene).nodes.size(), [&](std::size_t task) {
    if (task == 0) {
      diagnostics = collectErrors(dependencies);
    } else {
      warnings = collectAnimationWarnings(dependencies, options);
      findDegenerateLookAts(scene, dependencies, options, warnings);
    }
  });
  std::ranges::move(warnings, std::back_inserter(diagnostics));
  // The instances of a PROTO or an Inline repeat its diagnostics under other names.
  sortAndDeduplicate(diagnostics);
  mergeLoopSeamWarnings(diagnostics);
  return diagnostics;
}

std::vector<Diagnostic> checkFile(const std::filesystem::path& path, const LoadOptions& loadOptions,
                                  const Options& options) {
  std::optional<Scene> scene;
  try {
    LoadOptions withFirstFrame = loadOptions;
    withFirstFrame.firstFrame = options;
    scene = Scene::fromFile(path, withFirstFrame);
  } catch (const Error& error) {
    if (error.diagnostics().front().code == "cannot-read") throw;
    return error.diagnostics();
  }
  return check(*scene, options);
}

std::string toJson(std::span<const Diagnostic> diagnostics) {
  constexpr std::array severities{"note", "warning", "error"};
  auto array = nlohmann::ordered_json::array();
  for (const auto& [severity, code, location, message, help] : diagnostics) {
    array.push_back({{"severity", severities.at(static_cast<std::size_t>(severity))},
                     {"code", code},
                     {"file", location.file},
                     {"line", location.line},
                     {"column", location.column},
                     {"message", message},
                     {"help", help},
                     {"source", location.excerpt}});
  }
  return array.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace orrery
