#include "tools/compare/session_setup.hpp"

#include <fmt/format.h>

#include "runtime/simulation/internal_access.hpp"
#include "runtime/simulation/simulation_request.hpp"
#include "tools/compare/option_merging.hpp"
#include "tools/compare/pairing.hpp"

namespace orrery {
namespace {

/// A file that was baked with --events or --play contains their effect, but may lack their nodes.
void dropInputsWithoutTarget(const SceneGraph& graph, std::vector<Event>& events,
                             std::vector<std::string>& timers) {
  std::unordered_map<std::string, bool> results;
  const auto isUnresolved = [&](const std::string& name, const auto& resolve) {
    const auto [result, isNew] = results.try_emplace(name, false);
    try {
      if (isNew) resolve();
    } catch (const Error&) {
      result->second = true;
    }
    return result->second;
  };
  std::erase_if(events, [&](const Event& event) {
    return isUnresolved(event.field, [&] { (void)graph.resolveField(event.field); });
  });
  std::erase_if(timers, [&](const std::string& timer) {
    return isUnresolved(timer, [&] { (void)resolveTimer(graph, timer); });
  });
}

bool isBaked(const Scene& scene) { return getGraph(scene).documents[0]->statedTolerance > 0; }

}  // namespace

void validateOptions(const CompareOptions& options) {
  for (const auto& [name, value] : {std::pair{"--tolerance", options.tolerance.value_or(0)},
                                    {"--radius", options.radius},
                                    {"--position-tolerance", options.positionTolerance.value_or(0)},
                                    {"--angle-tolerance", options.angleTolerance.value_or(0)}}) {
    if (!(value >= 0) || value >= 1e100) {
      throw Error("usage", fmt::format("{} must be from 0 to below 1e100, not {}", name, value));
    }
  }
}

LoadOptions makeLoadOptions(const CompareOptions& options, FrameRate rate) {
  LoadOptions load{options.load.urlMap,
                   options.load.overrides,
                   {.fps = rate, .epoch = options.play.epoch, .seed = options.play.seed}};
  // These names may exist on one side only.
  if (!options.map.empty()) return load;
  load.firstFrame.play = options.play.play;
  for (const Event& event : options.play.events) {
    if (event.time <= 0) load.firstFrame.events.push_back(event);
  }
  return load;
}

void SceneSideOwner::addScene(Session& session, std::size_t side, Scene scene, const Scene* other) {
  const Options& given = session.options.play;
  Options options = copyWithoutEvents(given);
  options.fps = session.rate;
  options.nodes.clear();
  options.space = session.names.toSide(side, options.space);
  for (std::string& timer : options.play) timer = session.names.toSide(side, timer);
  const bool isBakedCopy = other != nullptr && isBaked(scene) && !isBaked(*other);
  std::span<const Event> events = given.events;
  if (!session.options.map.empty() || isBakedCopy) {
    for (Event& event : ownEvents_[side] = given.events) {
      const std::size_t dot = std::min(event.field.rfind('.'), event.field.size());
      event.field.replace(0, dot, session.names.toSide(side, event.field.substr(0, dot)));
    }
    if (isBakedCopy) dropInputsWithoutTarget(getGraph(scene), ownEvents_[side], options.play);
    events = ownEvents_[side];
  }
  if (given.onWarning) {
    options.onWarning = [this, &given](const Diagnostic& diagnostic) {
      const std::scoped_lock lock(mutex_);
      if (reportedWarnings_.insert(toString(diagnostic)).second) given.onWarning(diagnostic);
    };
  }
  if (given.onPrint) {
    options.onPrint = [this, &given](std::string_view text) {
      const std::scoped_lock lock(mutex_);
      given.onPrint(text);
    };
  }
  session.scenes[side] = &sides_[side].emplace(std::move(scene), std::move(options), events,
                                               session.options.posesOnly || session.hasDump);
  session.outlines[side] = &session.scenes[side]->getOutline();
}

void SceneSideOwner::addSingleScene(Session& session, Scene scene) {
  session.rate = session.options.play.fps;
  addScene(session, 0, std::move(scene), nullptr);
  session.scenes[1] = session.scenes[0];
  session.outlines[1] = session.outlines[0];
  session.tolerance.isFloat32 = session.outlines[0]->isGltf;
  buildTracks(session, pairRowsByLabel(session));
}

void requireTracks(const Session& session) {
  if (!session.tracks.empty() || !session.unpaired[0].empty() || !session.unpaired[1].empty())
    return;
  throw Error("nothing-compared",
              session.options.named ? "there is no named row to compare"
                                    : "there is no row, driven field or deforming mesh to compare");
}

}  // namespace orrery
