// Prepares the scenes of a comparison or a recording.
#pragma once

#include <mutex>
#include <set>

#include "tools/compare/session.hpp"

namespace orrery {

/// Throws if a tolerance or the radius is out of range.
void validateOptions(const CompareOptions& options);

/// `options.load`, with the simulation options that determine the rows which Scripts create.
[[nodiscard]] LoadOptions makeLoadOptions(const CompareOptions& options, FrameRate rate);

/// Owns the scene sides of a session, and serialises and deduplicates their many simulations'
/// calls to the user's callbacks.
class SceneSideOwner {
 public:
  /// Makes `scene` a side of `session`, with the names in the options translated by --map. It may
  /// be called for both sides at once. `other` is the other side, if that is a scene.
  void addScene(Session& session, std::size_t side, Scene scene, const Scene* other);
  /// Makes `scene` both sides of `session`, and builds its tracks.
  void addSingleScene(Session& session, Scene scene);

 private:
  std::mutex mutex_;
  std::set<std::string> reportedWarnings_;
  std::array<std::vector<Event>, 2> ownEvents_;
  std::array<std::optional<SceneSide>, 2> sides_;
};

/// Throws "nothing-compared" if the session has neither a track nor an unpaired label.
void requireTracks(const Session& session);

}  // namespace orrery
