// Options for loading and simulating a scene.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "orrery/diagnostic.hpp"
#include "orrery/timeline.hpp"

namespace orrery {

/// URLs that start with `prefix` are read from `directory`. Nothing is ever fetched from a network.
struct UrlMapping {
  std::string prefix;
  std::filesystem::path directory;
};

/// Replaces the initial value of a field, including an initializeOnly one, as if the file had it.
struct FieldOverride {
  std::string field;  ///< "NODE.FIELD".
  std::string value;  ///< In XML attribute syntax, and in the units of the node's file.
};

/// An external event, sent in the first frame at or after `time`.
struct Event {
  double time = 0;
  std::string field{};  ///< "NODE.FIELD"; an output such as "Touch.touchTime" may be named.
  std::string value{};  ///< As in a scene file; "now" is the X3D time of that frame.
  Location location{};  ///< For messages.
};

/// Reads lines of `TIME NODE.FIELD VALUE`. "-" is standard input.
[[nodiscard]] std::vector<Event> readEvents(const std::filesystem::path& path);

/// Options that affect speed and never a result.
struct PerformanceOptions {
  bool lift = true;                ///< Evaluate pure chains in blocks, outside the event cascade.
  std::size_t framesPerBlock = 0;  ///< 0 selects a value from the scene size.
  std::string instructionSet{};    ///< One of `listInstructionSets()`; empty is the widest.
};

/// The instruction sets that this processor supports, widest first: "avx512", "avx2", "neon",
/// "scalar".
[[nodiscard]] std::vector<std::string> listInstructionSets();

struct Options {
  FrameRate fps{};
  std::optional<double> epoch{};    ///< The X3D time of frame 0; else `Scene::defaultEpoch()`.
  std::vector<std::string> play{};  ///< Timers to start at frame 0.
  std::vector<Event> events{};
  std::uint64_t seed = 0;  ///< For Scripts' Math.random.

  /// Labels or globs (`*`, `?`) of the rows to pose; one that matches nothing is an error.
  /// Empty means every row, unless `fields` are given: then none.
  std::vector<std::string> nodes{};
  /// "NODE.FIELD"s that will be read. Others can be read too, at the cost of one replay each.
  std::vector<std::string> fields{};
  std::string space{};  ///< Express poses in this row's space; empty or "world" is the world.
  bool local = false;   ///< Express poses in their parents' spaces.

  bool keepGoing = false;  ///< Report errors as warnings, and recover as browsers do.
  unsigned threads = 0;    ///< 0 is all cores.
  PerformanceOptions tuning{};

  std::function<void(const Diagnostic&)> onWarning{};  ///< Warnings and notes, each once.
  std::function<void(std::string_view)> onPrint{};     ///< Receives what Scripts print.
};

struct LoadOptions {
  std::vector<UrlMapping> urlMap{};
  std::vector<FieldOverride> overrides{};  ///< For one field, the last one applies.
  /// The seed, epoch, fps, play and events with which Scripts create rows in frame 0.
  Options firstFrame{};
};

}  // namespace orrery
