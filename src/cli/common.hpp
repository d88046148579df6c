// Option groups that commands share, and their output functions.
//
// A command stores the groups that it uses in its state, calls `declare` on each in the order of
// its help, and reads them when it runs.
#pragma once

#include <chrono>

#include "command.hpp"
#include "orrery/dump.hpp"
#include "orrery/output_file.hpp"

namespace orrery::cli {

/// The required positional SCENE.
[[nodiscard]] Option makeSceneArgument(std::string& path);
/// -o FILE. An empty `path` denotes standard output.
[[nodiscard]] Option makeOutputOption(std::string& path, std::string help, bool required = false);
/// --json
[[nodiscard]] Option makeJsonOption(bool& json);
/// --at T, for a command that evaluates one time.
[[nodiscard]] Option makeTimeOption(std::optional<double>& time);
/// "-o" and "--output"; empty for a positional argument.
[[nodiscard]] std::vector<std::string> listFlagNames(const Option& option);

/// --format
[[nodiscard]] Option makeDumpFormatOption(std::optional<DumpFormat>& format);

/// --url-map --set
struct LoadingOptions {
  std::vector<std::string> urlMap;
  std::vector<std::string> overrides;

  void declare(std::vector<Option>& options);
  [[nodiscard]] LoadOptions options() const;
  /// `firstFrame` are the options with which Scripts create nodes while the scene loads.
  [[nodiscard]] Scene load(const std::string& path, const Options& firstFrame = {}) const;
};

/// --threads
struct ThreadsOption {
  std::optional<std::int64_t> count;

  void declare(std::vector<Option>& options);
  /// 0 for all cores.
  [[nodiscard]] unsigned get() const;
};

/// --fps --step --epoch --play --events --seed --keep-going --threads
struct PlayingOptions {
  std::string fps;  ///< Also set by --step.
  std::optional<double> epoch;
  std::vector<std::string> play;
  std::string events;
  std::optional<std::int64_t> seed;
  bool keepGoing = false;
  ThreadsOption threads;

  void declare(std::vector<Option>& options);
  /// Reads the event file, so call it once. Warnings and Script output go to standard error.
  [[nodiscard]] Options options() const;
  /// The files that an output must not replace: the scene's and the event file.
  [[nodiscard]] std::vector<std::filesystem::path> inputs(const Scene& scene) const;
};

/// --frames --duration --end --start --at
struct FrameOptions {
  std::optional<std::int64_t> count;
  std::optional<double> duration;
  std::optional<double> start;
  std::vector<double> at;

  void declare(std::vector<Option>& options);
  [[nodiscard]] Frames frames() const;
};

/// --nodes --in --local
struct RowOptions {
  std::vector<std::string> nodes;
  std::string space;
  bool local = false;

  void declare(std::vector<Option>& options);
  /// Declares --nodes alone.
  void declareNodes(std::vector<Option>& options);
  /// Declares --in and --local alone.
  void declareSpace(std::vector<Option>& options);
  /// `options`, with this selection.
  [[nodiscard]] Options select(Options options) const;
};

/// --digits
struct DigitsOption {
  std::optional<std::int64_t> digits;

  void declare(std::vector<Option>& options);
  [[nodiscard]] std::optional<int> get() const;
};

/// Writes a complete result to `path`, or to standard output. A closed pipe does not change the
/// exit status. To stream, use an OutputFile.
void print(std::string_view text, const std::string& path = {},
           std::span<const std::filesystem::path> inputs = {});
/// Writes to standard error.
void printMessage(std::string_view text);
void report(const Diagnostic& diagnostic);
/// Throws the Error for an invalid command line.
[[noreturn]] void failUsage(std::string message, std::string help = {});
/// The two sides of an option's value whose `form` is like "OLD=NEW".
[[nodiscard]] std::pair<std::string, std::string> splitAtEquals(const std::string& text,
                                                                std::string_view option,
                                                                std::string_view form);
/// Seconds, from a number with an optional unit.
[[nodiscard]] double parseDurationArgument(std::string_view option, const std::string& text);
/// Throws if `path` has an extension, apart from ".gz", that is not among `extensions`.
void requireExtension(const std::string& path, std::initializer_list<std::string_view> extensions,
                      std::string_view command);

/// A progress line on standard error, if that is a terminal, after the first second.
class Progress {
 public:
  /// Pass false for `isEnabled` if the data goes to the terminal too.
  explicit Progress(bool isEnabled = true, std::string_view unit = "frame");
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void update(std::size_t doneCount, std::size_t totalCount);
  /// `update`, as a callback for the library.
  [[nodiscard]] std::function<void(std::size_t, std::size_t)> listener() {
    return [this](std::size_t done, std::size_t total) { update(done, total); };
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool isEnabled_;
  std::string_view unit_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point nextUpdate_ = start_ + std::chrono::seconds(1);
};

}  // namespace orrery::cli
