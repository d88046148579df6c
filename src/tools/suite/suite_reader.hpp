// Reads and validates a suite file.
#pragma once

#include "orrery/compare.hpp"
#include "orrery/measure.hpp"

namespace orrery {

/// One `[[test]]` table. Its paths include the directory of the suite.
struct TestDefinition {
  struct Case {
    std::filesystem::path scene;
    std::filesystem::path golden;  ///< Empty if the test has none.
  };

  std::string suite;
  std::string name;
  Location location;
  std::vector<Case> cases;
  CompareOptions options;
  std::filesystem::path eventFile;
  Aliases aliases;
  std::vector<Assertion> assertions;
};

[[nodiscard]] std::vector<TestDefinition> readSuite(const std::filesystem::path& path);

}  // namespace orrery
