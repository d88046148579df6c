// Runs suites: TOML files that list scenes with their assertions and goldens (docs/suites.md).
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace orrery {

/// The result of one test for one scene.
struct TestResult {
  enum class Status : std::uint8_t {
    passed,
    failed,  ///< An assertion or the comparison with the golden failed.
    error,   ///< The scene or the golden could not be read or played.
  };

  std::string suite{};
  std::string name{};
  std::string scene{};
  Status status = Status::passed;
  std::vector<std::string> failures{};  ///< One report for each.
  std::string messages{};               ///< Warnings, and the output of Scripts.
  std::string goldenUpdate{};           ///< What `SuiteOptions::update` changed.
  double seconds = 0;
};

struct SuiteOptions {
  bool update = false;   ///< Record goldens instead of comparing with them.
  std::string filter{};  ///< A glob for the test's name, or for the scene's path or file name.
  unsigned threads = 0;  ///< 0 is all cores.
  /// Called in the order of the results, from one thread at a time.
  std::function<void(const TestResult&, std::size_t doneCount, std::size_t totalCount)> onResult{};
};

struct SuiteReport {
  std::vector<TestResult> results{};
  std::vector<std::filesystem::path> files{};  ///< The suites, scenes, goldens and event files.
  double seconds = 0;

  [[nodiscard]] bool passed() const;
};

/// Throws, before any scene is played, if a suite is invalid or no test is selected.
[[nodiscard]] SuiteReport runSuites(std::span<const std::filesystem::path> suites,
                                    const SuiteOptions& options = {});

/// Each failure, and then a line such as "28 passed, 2 failed in 0.31 s".
[[nodiscard]] std::string toString(const SuiteReport& report);
[[nodiscard]] std::string toJunitXml(const SuiteReport& report);

}  // namespace orrery
