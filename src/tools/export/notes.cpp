#include "tools/export/notes.hpp"

#include <filesystem>

#include "runtime/simulation/internal_access.hpp"
#include "scene/scene_graph.hpp"

namespace orrery {

std::string getSceneTitle(const Scene& scene) {
  return std::filesystem::path(getGraph(scene).documents[0]->source.getName()).filename().string();
}

Notes::Notes(const Scene& scene, const Options& options)
    : file_(getGraph(scene).documents[0]->source.getName()), onWarning_(options.onWarning) {}

void Notes::add(std::string code, std::string message, std::string help) {
  add({Severity::note, std::move(code), {file_}, std::move(message), std::move(help)});
}

void Notes::add(const Diagnostic& diagnostic) {
  messages_.push_back(diagnostic.message);
  if (onWarning_) onWarning_(diagnostic);
}

Options withoutCallbacks(Options options) {
  options.onWarning = {};
  options.onPrint = {};
  return options;
}

}  // namespace orrery
