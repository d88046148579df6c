// Selects the test cases of suites, and runs them in parallel.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>
#include <mutex>

#include "base/glob.hpp"
#include "base/thread_pool.hpp"
#include "io/byte_stream.hpp"
#include "io/format_detection.hpp"
#include "orrery/suite.hpp"
#include "orrery/times.hpp"
#include "tools/suite/suite_reader.hpp"

namespace orrery {
namespace {

using Clock = std::chrono::steady_clock;

double measureSecondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

struct TestJob {
  const TestDefinition* test;
  const TestDefinition::Case* paths;
  bool updatesGolden;
};

/// A golden that is itself a scene is a reference, which `--update` never replaces.
bool isReferenceScene(const std::filesystem::path& golden) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(golden, ignored) &&
         isSceneFormat(detectFormat(ByteStream::fromFile(golden).start(), golden.string()));
}

std::vector<TestJob> selectJobs(std::span<const TestDefinition> tests,
                                const SuiteOptions& options) {
  std::vector<TestJob> jobs;
  std::map<std::filesystem::path, std::filesystem::path> scenesByGolden;
  for (const TestDefinition& test : tests) {
    for (const TestDefinition::Case& paths : test.cases) {
      const auto isMatch = [&](const std::string& name) {
        return matchesGlob(options.filter, name);
      };
      if (!options.filter.empty() && !isMatch(test.name) && !isMatch(paths.scene) &&
          !isMatch(paths.scene.filename())) {
        continue;
      }
      const bool updatesGolden =
          options.update && !paths.golden.empty() && !isReferenceScene(paths.golden);
      jobs.push_back({&test, &paths, updatesGolden});
      if (!updatesGolden) continue;
      const auto [entry, isNew] =
          scenesByGolden.emplace(std::filesystem::weakly_canonical(paths.golden), paths.scene);
      if (isNew) continue;
      throw Error("bad-suite",
                  fmt::format("--update would record both '{}' and '{}' in '{}'",
                              entry->second.string(), paths.scene.string(), paths.golden.string()),
                  test.location,
                  "use {stem}, {name} or {parent} in 'golden', or select one scene with --filter");
    }
  }
  if (jobs.empty()) {
    throw Error("unknown-name",
                fmt::format("no test name or scene matches the filter '{}'", options.filter));
  }
  return jobs;
}

void checkGolden(const TestJob& job, const Scene& scene, const CompareOptions& options,
                 TestResult& result) {
  const std::filesystem::path& golden = job.paths->golden;
  std::error_code ignored;
  if (job.updatesGolden) {
    const GoldenUpdate update = updateGolden(scene, golden, options);
    if (update.status != GoldenUpdate::Status::unchanged) result.goldenUpdate = toString(update);
  } else if (!std::filesystem::exists(golden, ignored)) {
    result.failures.push_back(
        fmt::format("the golden {} does not exist; --update records it", golden.string()));
  } else if (const Comparison comparison = compare(scene, golden, options); !comparison.alike()) {
    result.failures.push_back(toString(comparison));
  }
}

TestResult runJob(const TestJob& job, unsigned threadCount) {
  const Clock::time_point start = Clock::now();
  const TestDefinition& test = *job.test;
  TestResult result{test.suite, test.name, job.paths->scene};
  CompareOptions options = test.options;
  if (options.play.threads == 0) options.play.threads = threadCount;
  options.load.firstFrame = options.play;
  options.play.onPrint = [&](std::string_view text) {
    constexpr std::size_t maxMessageBytes = 1U << 16U;
    if (result.messages.size() > maxMessageBytes) return;
    result.messages.append(text).append(text.ends_with('\n') ? "" : "\n");
  };
  options.play.onWarning = [print = options.play.onPrint](const Diagnostic& diagnostic) {
    print(toString(diagnostic));
  };

  try {
    const Scene scene = Scene::fromFile(job.paths->scene, options.load);
    if (!test.assertions.empty()) {
      for (AssertionResult& checked :
           checkAssertions(scene, test.assertions, options.play, options.frames, test.aliases)) {
        if (checked.passed) continue;
        if (const auto epoch = options.play.epoch; epoch && !std::isnan(checked.value)) {
          checked.report += fmt::format(" (on {})", formatDate(*epoch + checked.time));
        }
        result.failures.push_back(std::move(checked.report));
      }
    }
    if (!job.paths->golden.empty()) {
      checkGolden(job, scene, options, result);
    } else if (test.assertions.empty()) {
      Simulation simulation(scene, options.play);
      simulation.run(simulation.timeline(options.frames), [](const Block&) {});
    }
    if (!result.failures.empty()) result.status = TestResult::Status::failed;
  } catch (const std::exception& error) {
    result.failures.emplace_back(error.what());
    result.status = TestResult::Status::error;
  }
  result.seconds = measureSecondsSince(start);
  return result;
}

}  // namespace

bool SuiteReport::passed() const {
  return std::ranges::all_of(results, [](const TestResult& result) {
    return result.status == TestResult::Status::passed;
  });
}

SuiteReport runSuites(std::span<const std::filesystem::path> suites, const SuiteOptions& options) {
  const Clock::time_point start = Clock::now();
  SuiteReport report{.files = {suites.begin(), suites.end()}};
  std::vector<TestDefinition> tests;
  for (const std::filesystem::path& suite : suites) tests.append_range(readSuite(suite));
  const std::vector<TestJob> jobs = selectJobs(tests, options);
  for (const TestJob& job : jobs) {
    report.files.insert(report.files.end(),
                        {job.paths->scene, job.paths->golden, job.test->eventFile});
  }
  std::erase(report.files, std::filesystem::path());

  report.results.resize(jobs.size());
  std::vector<bool> isDone(jobs.size());
  std::size_t reportedCount = 0;
  std::mutex mutex;
  const auto runAndReport = [&](std::size_t index) {
    TestResult result = runJob(jobs[index], jobs.size() == 1 ? options.threads : 1);
    const std::scoped_lock lock(mutex);
    report.results[index] = std::move(result);
    isDone[index] = true;
    for (; reportedCount < jobs.size() && isDone[reportedCount]; ++reportedCount) {
      if (options.onResult)
        options.onResult(report.results[reportedCount], reportedCount + 1, jobs.size());
    }
  };
  // The work is not known in advance, so this estimate always starts the threads.
  constexpr std::size_t estimatedRowCount = 1'000'000'000;
  ThreadPool(options.threads)
      .forEach(jobs.size(), estimatedRowCount, runAndReport, ThreadPool::Partitioner::onDemand);
  report.seconds = measureSecondsSince(start);
  return report;
}

}  // namespace orrery
