// The results of suites, as text and as JUnit XML.
#include <fmt/format.h>

#include <algorithm>

#include "base/escape.hpp"
#include "base/strings.hpp"
#include "orrery/suite.hpp"

namespace orrery {
namespace {

using TestStatus = TestResult::Status;

std::ptrdiff_t countResults(std::span<const TestResult> results, TestStatus status) {
  return std::ranges::count(results, status, &TestResult::status);
}

std::string indentLines(std::string_view text) {
  std::string indented;
  for (const std::string_view line : split(text, "\n"))
    indented += fmt::format("  {}\n", escapeTerminal(line));
  return indented;
}

std::string joinFailures(const TestResult& result) {
  std::string text;
  for (const std::string& failure : result.failures)
    text.append(failure).append(failure.ends_with('\n') ? "" : "\n");
  return text;
}

std::string formatJunitCase(const TestResult& result) {
  std::string xml = fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.3f}">)",
                                escapeXml(result.name), escapeXml(result.scene), result.seconds);
  if (result.status != TestStatus::passed) {
    const std::string failures = joinFailures(result);
    xml += fmt::format("\n      <{0} message=\"{1}\" type=\"{0}\">{2}</{0}>\n    ",
                       result.status == TestStatus::error ? "error" : "failure",
                       escapeXml(failures.substr(0, failures.find('\n'))), escapeXml(failures));
  }
  if (!result.messages.empty())
    xml += fmt::format("<system-err>{}</system-err>", escapeXml(result.messages));
  return xml + "</testcase>\n";
}

std::string formatJunitCounts(std::span<const TestResult> results) {
  double seconds = 0;
  for (const TestResult& result : results) seconds += result.seconds;
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" time="{:.3f}")", results.size(),
                     countResults(results, TestStatus::failed),
                     countResults(results, TestStatus::error), seconds);
}

}  // namespace

std::string toString(const SuiteReport& report) {
  std::string text;
  for (const TestResult& result : report.results) {
    const std::string title = escapeTerminal(fmt::format("{}: {}", result.name, result.scene));
    if (!result.goldenUpdate.empty())
      text += fmt::format("UPDATED {}\n{}", title, indentLines(result.goldenUpdate));
    if (result.status != TestStatus::passed) {
      text += fmt::format("{} {}\n{}", result.status == TestStatus::error ? "ERROR" : "FAILED",
                          title, indentLines(joinFailures(result) + result.messages));
    }
  }
  const std::ptrdiff_t passedCount = countResults(report.results, TestStatus::passed);
  return fmt::format("{}{}{} passed, {} failed in {:.2f} s\n", text, text.empty() ? "" : "\n",
                     passedCount, std::ssize(report.results) - passedCount, report.seconds);
}

std::string toJunitXml(const SuiteReport& report) {
  std::string xml = fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n",
                                formatJunitCounts(report.results));
  for (auto first = report.results.begin(); first != report.results.end();) {
    const auto end = std::find_if(first, report.results.end(), [&](const TestResult& result) {
      return result.suite != first->suite;
    });
    xml += fmt::format("  <testsuite name=\"{}\" {} skipped=\"0\">\n", escapeXml(first->suite),
                       formatJunitCounts({first, end}));
    for (; first != end; ++first) xml += formatJunitCase(*first);
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

}  // namespace orrery
