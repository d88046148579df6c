// Loads the files that a scene refers to, each once.
#pragma once

#include <functional>
#include <map>

#include "scene/scene_graph.hpp"

namespace orrery {

class FileLoader {
 public:
  /// Appends each file to `graph.documents`, whose first element must be the root document.
  explicit FileLoader(SceneGraph& graph) : graph_(&graph) {}

  struct Result {
    Document* document = nullptr;             ///< Null if every URL failed.
    std::optional<Diagnostic> syntaxError{};  ///< Of the first file that is a malformed scene.
    std::string reasons{};                    ///< Why the first URLs failed.
    std::string networkUrl{};                 ///< The first network URL that failed.

    /// The error for an Inline or EXTERNPROTO, named by `subject`, that did not load.
    [[nodiscard]] Diagnostic describeFailure(std::string_view subject, Location location) const;
  };

  /// Returns why a loaded file is unsuitable, or an empty string to accept it.
  using Filter = std::function<std::string(Document&, const std::string& fragment)>;

  /// Tries each URL in turn, relative to each of `bases` in turn.
  [[nodiscard]] Result load(std::span<const std::string> urls,
                            std::span<const Document* const> bases, const Filter& filter = {});

 private:
  struct File {
    Document* document = nullptr;
    Diagnostic error{};
  };

  /// Null if there is no such file.
  const File* findFile(const std::string& url, const Document& base);
  File readFile(const std::string& name, const std::function<std::string()>& getBytes);

  SceneGraph* graph_;
  std::map<std::filesystem::path, File> filesByPath_;
  std::map<std::pair<const Document*, std::string>, std::optional<File>> filesByUrl_;
};

}  // namespace orrery
