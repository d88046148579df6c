// Inline scenes, temporary directories and shell commands for tests.
#pragma once

#include <glm/glm.hpp>

#include "orrery/orrery.hpp"
#include "support/catch.hpp"

namespace orrery::test {

/// An XML scene whose <Scene> contains `nodes`, which start on line 1.
Scene parseScene(std::string_view nodes, std::string_view version = "4.0");
Simulation play(std::string_view nodes, Options options = {});
/// A ROUTE from "Node.field" to "Node.field".
std::string route(std::string_view from, std::string_view to);
/// A file of the project, such as "scenes/door.x3d". Tests run in the project's root directory.
std::filesystem::path getProjectPath(std::string_view relative);

glm::dvec3 samplePosition(Simulation& simulation, std::string_view label, double time);
Value sampleField(Simulation& simulation, std::string_view field, double time);
/// The largest difference between corresponding numbers.
double computeMaxAbsDifference(const glm::dvec3& a, const glm::dvec3& b);
double computeMaxAbsDifference(const glm::dmat4& a, const glm::dmat4& b);
/// The report of the Error that `action` throws; empty if it throws none.
std::string captureErrorMessage(const std::function<void()>& action);
/// The diagnostics of the Error that `action` throws; empty if it throws none.
std::vector<Diagnostic> captureDiagnostics(const std::function<void()>& action);
/// The code of the first of those diagnostics; empty if there is none.
std::string captureErrorCode(const std::function<void()>& action);
/// "CODE LINE:COLUMN" for each diagnostic, separated by "; ".
std::string formatCodesAndLocations(std::span<const Diagnostic> diagnostics);

/// A directory that the destructor removes.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Creates the file and its parent directories.
  std::filesystem::path write(const std::string& name, std::string_view bytes) const;
  [[nodiscard]] std::string read(const std::string& name) const;

 private:
  std::filesystem::path path_;
};

struct CommandResult {
  int status;
  std::string out;
  std::string err;
};

/// Runs a shell command in the project's root directory, with the built `orrery` first on the PATH.
CommandResult runShell(const std::string& command);

}  // namespace orrery::test
