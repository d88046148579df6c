// Deduplicates a simulation's diagnostics and forwards them to the callbacks of its Options.
#pragma once

#include <mutex>
#include <set>
#include <tuple>

#include "orrery/options.hpp"
#include "runtime/events/observer.hpp"

namespace orrery {

class DiagnosticSink {
 public:
  explicit DiagnosticSink(const Options& options, EventObserver* observer = nullptr)
      : options_(&options), observer_(observer) {}

  /// Throws `errors`, or reports them as warnings if `keepGoing` is set.
  void reportErrors(std::vector<Diagnostic> errors);
  /// Forwards only the first diagnostic for each code and location. An error becomes a warning.
  void reportWarning(Diagnostic diagnostic);
  void reportNote(std::string code, std::string message, std::string file);
  void printText(std::string_view text) const;
  [[nodiscard]] EventObserver* getObserver() const { return isReplaying ? nullptr : observer_; }
  [[nodiscard]] bool hasObserver() const { return observer_ != nullptr; }

  /// Suppresses printing and observation of frames that have already been reported.
  bool isReplaying = false;

 private:
  const Options* options_;
  EventObserver* observer_;
  /// Guards the callbacks: the cascade and the consumer of blocks report from different threads.
  mutable std::mutex mutex_;
  std::set<std::tuple<std::string, std::string, std::uint32_t, std::uint32_t>> reportedKeys_;
};

}  // namespace orrery
