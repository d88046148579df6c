// orrery test: run suites of assertions and goldens.
#include <fmt/format.h>

#include "common.hpp"
#include "orrery/suite.hpp"

namespace orrery::cli {
namespace {

/// One character for each result, and the percentage at the end of each line.
void printProgress(const TestResult& result, std::size_t doneCount, std::size_t totalCount) {
  constexpr std::size_t lineLength = 72;
  const std::string_view mark =
      std::string_view(".FE").substr(static_cast<std::size_t>(result.status), 1);
  printMessage(doneCount % lineLength != 0 && doneCount != totalCount
                   ? std::string(mark)
                   : fmt::format("{} [{:3}%]\n", mark, 100 * doneCount / totalCount));
}

struct TestState {
  std::vector<std::string> suites;
  bool update = false;
  std::string junit;
  std::string filter;
  ThreadsOption threads;

  [[nodiscard]] ExitStatus run() const {
    const std::vector<std::filesystem::path> paths(suites.begin(), suites.end());
    const SuiteReport report = runSuites(paths, {update, filter, threads.get(), printProgress});
    print(toString(report));
    if (!junit.empty()) print(toJunitXml(report), junit, report.files);
    return report.passed() ? success : checkFailed;
  }
};

}  // namespace

Invocation makeTestCommand() {
  const auto state = std::make_shared<TestState>();
  std::vector<Option> options = {
      {"SUITE", &state->suites, "", "TOML files that list scenes, assertions and goldens", true},
      {"--update", &state->update, "", "Record the goldens instead of comparing with them"},
      {"--junit", &state->junit, "FILE", "Also write the results as JUnit XML"},
      {"--filter", &state->filter, "GLOB", "Only tests whose name or scene matches"}};
  state->threads.declare(options);
  return {std::move(options), R"(  orrery test scenes/suite.toml
  orrery test suite.toml --update
  orrery test grading.toml --filter 'solar*' --junit report.xml
)",
          [state] { return state->run(); }};
}

}  // namespace orrery::cli
