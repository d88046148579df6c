#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "orrery/orrery.hpp"
#include "runtime/plan/timer_starts.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "runtime/simulation/scene_loader.hpp"
#include "script/analysis/creation_log.hpp"

namespace orrery {
namespace {

RowId checkRowIndex(const SceneGraph& graph, std::size_t row) {
  if (row >= graph.rows.size()) {
    throw Error("unknown-name", fmt::format("row index {} is out of range: the row count is {}",
                                            row, graph.rows.size()));
  }
  return static_cast<RowId>(row);
}

}  // namespace

struct Scene::Impl {
  std::shared_ptr<const SceneGraph> graph;
};

const SceneGraph& InternalAccess::getGraph(const Scene& scene) { return *scene.impl_->graph; }

Scene InternalAccess::makeScene(std::shared_ptr<const SceneGraph> graph) {
  return Scene(std::make_shared<const Scene::Impl>(std::move(graph)));
}

std::string_view version() { return ORRERY_VERSION; }

Scene Scene::fromFile(const std::filesystem::path& path, const LoadOptions& options) {
  return InternalAccess::makeScene(loadSceneFile(path, options));
}

Scene Scene::fromString(std::string text, const std::string& name, const LoadOptions& options) {
  return InternalAccess::makeScene(loadSceneText(std::move(text), name, options));
}

std::size_t Scene::rowCount() const { return impl_->graph->rows.size(); }

std::string Scene::label(std::size_t row) const {
  return impl_->graph->getLabel(checkRowIndex(*impl_->graph, row));
}

std::size_t Scene::row(std::string_view label) const { return impl_->graph->resolveRow(label); }

std::optional<std::size_t> Scene::parent(std::size_t row) const {
  const RowId parentRow = impl_->graph->rows[checkRowIndex(*impl_->graph, row)].parent;
  return parentRow == invalidRow ? std::nullopt : std::optional<std::size_t>(parentRow);
}

Location Scene::location(std::size_t row) const {
  return impl_->graph->getLocation(impl_->graph->rows[checkRowIndex(*impl_->graph, row)].node);
}

FieldType Scene::fieldType(std::string_view field) const {
  return impl_->graph->getField(impl_->graph->resolveField(field)).type;
}

double Scene::defaultEpoch() const { return orrery::defaultEpoch(*impl_->graph); }

std::vector<std::filesystem::path> Scene::files() const {
  const SceneGraph& graph = *impl_->graph;
  std::vector<std::filesystem::path> paths;
  std::set<std::filesystem::path> listed;
  const auto addPath = [&](const std::filesystem::path& path) {
    if (!path.empty() && listed.insert(path).second) paths.push_back(path);
  };
  for (const std::unique_ptr<Document>& document : graph.documents) {
    addPath(document->path);
    std::ranges::for_each(document->referencedFiles, addPath);
  }
  if (!graph.creationLog) return paths;
  for (const auto& [node, entry] : graph.creationLog->scripts.getEntries())
    addPath(entry.code.file);
  return paths;
}

}  // namespace orrery
