#include "support/scenes.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace orrery::test {

Scene parseScene(std::string_view nodes, std::string_view version) {
  return Scene::fromString(fmt::format("<X3D version='{}'><Scene>{}</Scene></X3D>", version, nodes),
                           "test.x3d");
}

Simulation play(std::string_view nodes, Options options) {
  return Simulation(parseScene(nodes), std::move(options));
}

std::string route(std::string_view from, std::string_view to) {
  const std::size_t fromDot = from.rfind('.');
  const std::size_t toDot = to.rfind('.');
  return fmt::format("<ROUTE fromNode='{}' fromField='{}' toNode='{}' toField='{}'/>",
                     from.substr(0, fromDot), from.substr(fromDot + 1), to.substr(0, toDot),
                     to.substr(toDot + 1));
}

std::filesystem::path getProjectPath(std::string_view relative) {
  return std::filesystem::current_path() / relative;
}

glm::dvec3 samplePosition(Simulation& simulation, std::string_view label, double time) {
  simulation.seek(time);
  return simulation.worldFromLocal(label)[3];
}

Value sampleField(Simulation& simulation, std::string_view field, double time) {
  simulation.seek(time);
  return simulation.field(field);
}

double computeMaxAbsDifference(const glm::dvec3& a, const glm::dvec3& b) {
  const glm::dvec3 difference = glm::abs(a - b);
  if (glm::any(glm::isnan(difference))) return HUGE_VAL;
  return std::max({difference.x, difference.y, difference.z});
}

double computeMaxAbsDifference(const glm::dmat4& a, const glm::dmat4& b) {
  double largest = 0;
  for (int column = 0; column < 4; ++column) {
    largest =
        std::max(largest, computeMaxAbsDifference(glm::dvec3(a[column]), glm::dvec3(b[column])));
  }
  return largest;
}

std::string captureErrorMessage(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

std::vector<Diagnostic> captureDiagnostics(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.diagnostics();
  }
  return {};
}

std::string captureErrorCode(const std::function<void()>& action) {
  const std::vector<Diagnostic> diagnostics = captureDiagnostics(action);
  return diagnostics.empty() ? "" : diagnostics.front().code;
}

std::string formatCodesAndLocations(std::span<const Diagnostic> diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) {
    text += fmt::format("{}{} {}:{}", text.empty() ? "" : "; ", diagnostic.code,
                        diagnostic.location.line, diagnostic.location.column);
  }
  return text;
}

TemporaryDirectory::TemporaryDirectory() {
  std::string pattern = std::filesystem::temp_directory_path() / "orrery-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot create " + pattern);
  path_ = pattern;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TemporaryDirectory::write(const std::string& name,
                                                std::string_view bytes) const {
  std::filesystem::path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

std::string TemporaryDirectory::read(const std::string& name) const {
  std::ostringstream bytes;
  bytes << std::ifstream(path_ / name, std::ios::binary).rdbuf();
  return bytes.str();
}

CommandResult runShell(const std::string& command) {
  // Test programs are in the tests directory of the build.
  const auto build = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  const TemporaryDirectory directory;
  const auto script = directory.write("command", command);
  const std::string line = fmt::format(
      "cd '{0}' && PATH='{1}':\"$PATH\" bash '{2}' </dev/null >'{3}/out' 2>'{3}/err'",
      getProjectPath("").string(), build.string(), script.string(), directory.path().string());
  // NOLINTNEXTLINE(bugprone-command-processor): the tests are shell commands.
  const int status = std::system(line.c_str());
  return {WEXITSTATUS(status), directory.read("out"), directory.read("err")};
}

}  // namespace orrery::test
