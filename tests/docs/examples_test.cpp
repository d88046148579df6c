// Runs the commands of the manual's `console` blocks, and compares their output with the manual.
#include <fmt/format.h>

#include <fstream>
#include <regex>

#include "support/scenes.hpp"

namespace orrery::test {
namespace {

struct CodeBlock {
  std::string language;
  std::string text;
};

std::vector<CodeBlock> readCodeBlocks(const std::filesystem::path& page) {
  std::vector<CodeBlock> blocks;
  std::ifstream lines(page);
  bool isInside = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      isInside = !isInside;
      if (isInside) blocks.push_back({line.substr(3), {}});
    } else if (isInside) {
      blocks.back().text += line + '\n';
    }
  }
  return blocks;
}

/// The transcript that the same commands give in `directory`.
std::string replayCommands(const std::string& transcript, const std::filesystem::path& directory) {
  std::istringstream lines(transcript);
  std::string replayed;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("$ ")) continue;
    // The program under test is on the PATH, whichever directory it was built in.
    const std::string command = line.substr(line.starts_with("$ build/") ? 8 : 2);
    replayed += line + '\n' +
                runShell(fmt::format("cd '{}'; exec 2>&1; {}", directory.string(), command)).out;
  }
  // Durations vary.
  static const std::regex duration(R"(failed in [0-9.]+ s)");
  return std::regex_replace(replayed, duration, "failed in 0.01 s");
}

}  // namespace

TEST_CASE("the tutorial works as it is written") {
  const TemporaryDirectory directory;
  const std::string_view mark = "    <!-- motion -->\n";
  std::string baseScene;
  int transcriptCount = 0;
  for (const auto& [language, text] : readCodeBlocks(getProjectPath("docs/tutorial.md"))) {
    if (language == "console") {
      CHECK(replayCommands(text, directory.path()) == text);
      ++transcriptCount;
    } else if (language == "toml") {
      directory.write("sky.toml", text);
    } else if (baseScene.empty()) {
      directory.write("sky.x3d", baseScene = text);
    } else {
      directory.write("sky.x3d",
                      std::string(baseScene).replace(baseScene.find(mark), mark.size(), text));
    }
  }
  CHECK(transcriptCount > 0);
  CHECK_FALSE(directory.read("change.html").empty());
}

TEST_CASE("the manual's commands print what it shows") {
  const auto* page = GENERATE("README.md", "docs/inspecting.md", "docs/measuring.md",
                              "docs/spaces.md", "docs/vertices.md");
  int transcriptCount = 0;
  for (const auto& [language, text] : readCodeBlocks(getProjectPath(page))) {
    if (language != "console") continue;
    CHECK(replayCommands(text, getProjectPath("")) == text);
    ++transcriptCount;
  }
  CHECK(transcriptCount > 0);
}

}  // namespace orrery::test
